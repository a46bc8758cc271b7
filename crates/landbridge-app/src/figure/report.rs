//! An answer as a report: its account, its figure in finer tiles to zoom into, and its tables.

use landbridge_io::error::Result;
use landbridge_io::view::report::Report;
use landbridge_support::memory::collect;

use crate::answer::Answer;
use crate::figure::sheets::MOST_ROWS;
use crate::figure::{Drawing, Limits};
use crate::views::vocabulary::for_reader;

impl Answer {
    /// `command` is what the user ran.
    pub fn report(&self, command: &str, title: Option<&str>) -> Result<Report> {
        let landscape = &*self.landscape;
        let limits = Limits { marks: MOST_ROWS, zoom: 2.0 };
        let drawing = Drawing::new(self, landscape.window(), limits, |_, _| true)?;
        let figure = drawing.figure_of_answer(title)?;
        let whole = figure.whole.as_deref().unwrap_or(&figure);
        let account = self.findings.account(landscape)?;

        let worded = |text: &String| for_reader(text, landscape.unit());
        let terms = drawing.terms(&account, whole);
        Ok(Report {
            question: worded(&account.question),
            findings: account.findings.iter().map(worded).collect(),
            terms: terms.iter().map(|(term, meaning)| (worded(term), worded(meaning))).collect(),
            method: drawing.method(&account).iter().map(worded).collect(),
            command: command.into(),
            tile_regions: collect(drawing.tiles.iter().map(|tile| tile.region))?,
            sheets: drawing.sheets(&account, whole)?,
            figure,
        })
    }
}
