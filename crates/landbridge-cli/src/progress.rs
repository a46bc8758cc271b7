//! Standard error: warnings, and a progress bar if it is a terminal; or the same as events, for a program.

use std::cell::RefCell;
use std::io::{self, IsTerminal, Write};
use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};
use landbridge::{Control, Progress};
use landbridge_app::spelling::Spelling;
use landbridge_io::message::Message;

use crate::events;

/// Quick work shows no bar.
const QUIET_TIME: Duration = Duration::from_millis(400);

pub(crate) struct Console {
    bar: Option<ProgressBar>,
    started: Instant,
    /// Work that is done for two maps, or for several lengths, would give each warning again.
    warnings: RefCell<Vec<Message>>,
}

impl Console {
    pub(crate) fn new() -> Self {
        let style = || ProgressStyle::with_template("{msg:24} [{bar:30}] {percent:>3}%  {elapsed}").ok();
        let style = (io::stderr().is_terminal() && !events::are_wanted()).then(style).flatten();
        let bar = style.map(|style| ProgressBar::no_length().with_style(style.progress_chars("=> ")));
        Self { bar, started: Instant::now(), warnings: RefCell::default() }
    }

    pub(crate) fn control(&self) -> Control {
        let (bar, started) = (self.bar.clone(), self.started);
        let send = events::are_wanted().then(events::progress);
        Control::new().on_progress(move |progress| {
            // Rows are painted as a part of writing or drawing, whose progress is the one that matters.
            if progress.stage != "painting" {
                bar.iter().filter(|_| started.elapsed() > QUIET_TIME).for_each(|bar| show(bar, progress));
                send.iter().try_for_each(|send| send(progress))?;
            }
            if crate::process::is_interrupted() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        })
    }

    pub(crate) fn warn(&self, note: &Message) {
        if self.warnings.borrow().contains(note) {
            return;
        }
        self.warnings.borrow_mut().push(note.clone());
        let print = || say("warning", note);
        self.bar.as_ref().map_or_else(print, |bar| bar.suspend(print));
    }
}

impl Drop for Console {
    fn drop(&mut self) {
        self.bar.iter().for_each(ProgressBar::finish_and_clear);
    }
}

/// `kind` is `warning` or `error`.
pub(crate) fn say(kind: &str, message: &Message) {
    if events::are_wanted() {
        events::message(kind, message);
    } else {
        _ = writeln!(io::stderr(), "{kind}: {}", Spelling::Flags.spell(message));
    }
}

fn show(bar: &ProgressBar, progress: Progress) {
    if bar.length() != Some(progress.total) || bar.message() != progress.stage {
        bar.set_message(progress.stage);
        bar.set_length(progress.total);
    }
    bar.set_position(progress.done);
}
