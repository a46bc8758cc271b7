//! What the command says to a program that runs it, such as the QGIS plug-in.
//!
//! With `LANDBRIDGE_EVENTS=1`, each line of standard error is a JSON object whose one key names an event. Messages
//! come in parts, so that the program can name the options in its own way.

use std::io::{self, Write};
use std::ops::ControlFlow;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use landbridge::Progress;
use landbridge_app::figure::stack::{Colouring, Content, Stacked};
use landbridge_app::spelling::with_advice;
use landbridge_io::message::{Mention, Message, Part, Setting, printable};
use serde_json::{Value, json};

/// Progress within one stage is sent no more often than this.
const INTERVAL: Duration = Duration::from_millis(100);

pub(crate) fn are_wanted() -> bool {
    std::env::var_os("LANDBRIDGE_EVENTS").is_some_and(|value| value == "1")
}

fn send(name: &str, content: Value) -> io::Result<()> {
    io::stderr().write_all(format!("{}\n", json!({name: content})).as_bytes())
}

/// A hook that sends progress. It cancels the work once the program has closed the pipe, which is how a program
/// on any system can stop the command and have its unfinished files removed.
pub(crate) fn progress() -> impl Fn(Progress) -> ControlFlow<()> {
    let last_sent = Mutex::new(None::<(Instant, &str)>);
    move |Progress { stage, done, total, .. }| {
        // If the lock is taken, another thread is sending.
        if let Ok(mut last_sent) = last_sent.try_lock()
            && last_sent.is_none_or(|(time, last_stage)| last_stage != stage || time.elapsed() > INTERVAL)
        {
            if send("progress", json!({"stage": stage, "done": done, "total": total})).is_err() {
                return ControlFlow::Break(());
            }
            *last_sent = Some((Instant::now(), stage));
        }
        ControlFlow::Continue(())
    }
}

pub(crate) fn message(kind: &str, message: &Message) {
    _ = send(kind, parts(message));
}

pub(crate) fn summary(lines: &[Message]) {
    _ = send("summary", lines.iter().map(parts).collect());
}

/// How to show the outputs on a map, from the bottom up.
pub(crate) fn layers(stack: Vec<Stacked>) {
    let described = |Stacked { title, content, is_shown }| match content {
        Content::Table(name) => json!({"title": title, "is_shown": is_shown, "table": name}),
        Content::Raster(colouring, stops) => {
            let colouring = match colouring {
                Colouring::Classes => "classes",
                Colouring::Ramp => "ramp",
                Colouring::Counts => "counts",
            };
            json!({"title": title, "is_shown": is_shown, "table": null, "colouring": colouring, "stops": stops})
        }
    };
    _ = send("layers", stack.into_iter().map(described).collect());
}

fn parts(message: &Message) -> Value {
    let described = |part: &Part| match part {
        Part::Text(text) => printable(text).into(),
        Part::Mention(Mention::Setting(Setting(name), value)) => {
            json!({"option": name, "value": value.as_deref().map(printable)})
        }
        Part::Mention(Mention::Question(name)) => json!({"question": name}),
    };
    with_advice(message).parts().iter().map(described).collect()
}
