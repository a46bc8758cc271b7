//! Guessing the layout of a text grid. Every guess and every warning of the text reader is made here.
//!
//! The questions come in this order: is it numbers or symbols; is it quoted [`strings`]; and then, for
//! [`numbers`], is it in [`brackets`], which [`separator`] has it, and what [`preamble`] stands above the rows.
//! [`symbols`] have only padding and a size to tell from their cells.

mod brackets;
mod names;
mod numbers;
mod preamble;
mod separator;
mod strings;
mod symbols;

use landbridge_support::job::Job;
use landbridge_support::memory::gather;

use crate::error::{Result, bail};
use crate::message::{Message, Remedy, Warn};
use crate::raster::format::Format;
use crate::read::text::fields::{self, numeric_share};
use crate::read::text::layout::{Layout, Size};
use crate::read::text::line::{Line, all_lines};

/// So many rows outvote a few with typos.
const FEW_ROWS: usize = 20;

pub(super) struct Sniffer<'a> {
    /// The user may have said whether there is a header.
    pub(super) header: Option<bool>,
    pub(super) job: &'a Job<'a>,
    pub(super) warn: Warn<'a>,
}

impl Sniffer<'_> {
    /// If the rows are strings in quotes, their contents are kept in `unquoted`, each with its line.
    pub(super) fn sniff<'t>(
        &self,
        text: &'t str,
        format: Format,
        unquoted: &'t mut Vec<(usize, String)>,
    ) -> Result<Layout<'t>> {
        let lines = all_lines(text)?;
        match format {
            Format::Symbols => return self.symbols(&lines, true),
            _ if text.trim().is_empty() => bail!("the file is empty"),
            Format::Numbers => return self.numbers(text, &lines),
            _ => {}
        }
        let is_numbers = holds_numbers(&lines);
        // Quoted numbers are cells, unless they are one flat list of rows of digits.
        if !is_numbers || text.trim_start().starts_with('[') && text.matches('[').count() == 1 {
            *unquoted = strings::rows(&lines)?;
        }
        let has_only_digits =
            || unquoted.iter().all(|(_, row)| row.bytes().all(|byte| byte.is_ascii_digit()));
        if unquoted.is_empty() || is_numbers && !has_only_digits() {
            return if is_numbers { self.numbers(text, &lines) } else { self.symbols(&lines, false) };
        }
        let remedy = Remedy::ReadAs("symbols");
        self.warn_of_guess("it is read as strings in quotes", remedy, "reads the quotes as cells too");
        let lines = gather(unquoted.iter().map(|(number, text)| Line { number: *number, text }))?;
        if is_numbers { self.numbers("", &lines) } else { self.symbols(&lines, true) }
    }

    /// Says what was guessed, and what would have the other effect.
    fn warn_of_guess(&self, guess: impl Into<Message>, remedy: Remedy, effect: &'static str) {
        (self.warn)(guess.into().advising(remedy, effect));
    }

    /// Says that a line which could be a row was taken for something else.
    fn warn_of_header(&self, line: Line<'_>, taken_for: &str) {
        let guess = format!("line {} is read as {taken_for}", line.number);
        self.warn_of_guess(guess, Remedy::Header(false), "reads it as a row");
    }
}

/// Whether most rows are mostly numbers. A stray letter must be an error, not turn digits into symbols.
fn holds_numbers(lines: &[Line<'_>]) -> bool {
    let mut filled = lines.iter().filter(|line| fields::words(line.text).next().is_some());
    let Some(first) = filled.next() else { return false };
    // Titles are at the top, so the last rows tell. A size is numbers above any kind of map.
    let mut rows: Vec<_> = filled.rev().take(FEW_ROWS).collect();
    if rows.is_empty() || rows.len() < FEW_ROWS && Size::parse(*first).is_none() {
        rows.push(first);
    }
    let numeric = rows.iter().filter(|line| line.is_mostly_numbers()).count();
    // A few rows may lie below many titles. A map of symbols would have lines of one length.
    let is_ragged = rows.iter().any(|line| line.width() != rows[0].width());
    2 * numeric >= rows.len() || is_ragged && numeric_share(rows[0].text) == 1.0
}
