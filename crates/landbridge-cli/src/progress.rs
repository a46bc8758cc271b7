//! Standard error: warnings, and a progress bar if it is a terminal.

use std::cell::RefCell;
use std::io::{self, IsTerminal, Write};
use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};
use landbridge::{Control, Progress};
use landbridge_app::spelling::Spelling;
use landbridge_io::message::Message;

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
        let style = io::stderr().is_terminal().then(style).flatten();
        let bar = style.map(|style| ProgressBar::no_length().with_style(style.progress_chars("=> ")));
        Self { bar, started: Instant::now(), warnings: RefCell::default() }
    }

    pub(crate) fn control(&self) -> Control {
        let (bar, started) = (self.bar.clone(), self.started);
        Control::new().on_progress(move |progress| {
            bar.iter().filter(|_| started.elapsed() > QUIET_TIME).for_each(|bar| show(bar, progress));
            if crate::process::is_interrupted() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        })
    }

    pub(crate) fn warn(&self, note: &Message) {
        if self.warnings.borrow().contains(note) {
            return;
        }
        self.warnings.borrow_mut().push(note.clone());
        let print = || _ = writeln!(io::stderr(), "warning: {}", Spelling::Flags.spell(note));
        self.bar.as_ref().map_or_else(print, |bar| bar.suspend(print));
    }
}

impl Drop for Console {
    fn drop(&mut self) {
        self.bar.iter().for_each(ProgressBar::finish_and_clear);
    }
}

fn show(bar: &ProgressBar, progress: Progress) {
    // Rows are painted as a part of writing or drawing, whose progress is the one that matters.
    if progress.stage == "painting" {
        return;
    }
    if bar.length() != Some(progress.total) || bar.message() != progress.stage {
        bar.set_message(progress.stage);
        bar.set_length(progress.total);
    }
    bar.set_position(progress.done);
}
