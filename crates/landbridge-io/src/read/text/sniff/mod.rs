//! Guessing the layout of a text grid. Every guess and every warning of the text reader is made here.
//!
//! The questions come in this order: is it numbers or symbols; is it quoted [`strings`]; and then, for
//! [`numbers`], is it in [`brackets`], which [`separator`] has it, and what [`preamble`] stands above the rows.
//! [`symbols`] have only padding and a size to tell from their cells.

mod brackets;
mod labels;
mod names;
mod numbers;
mod preamble;
mod sample;
mod separator;
mod strings;
mod symbols;

use landbridge_support::job::Job;
use landbridge_support::memory::gather;

use crate::error::{Result, bail};
use crate::message::{Message, Remedy, Warn, quoted};
use crate::raster::format::Format;
use crate::read::text::fields;
use crate::read::text::layout::{Layout, Size};
use crate::read::text::line::{Line, lines};
use crate::read::text::sniff::sample::{FEW_ROWS, is_mostly_numbers, numeric_share};

pub(super) struct Sniffer<'a> {
    /// The user's word on whether there is a header.
    pub(super) header: Option<bool>,
    pub(super) job: &'a Job<'a>,
    pub(super) warn: Warn<'a>,
}

impl Sniffer<'_> {
    pub(super) fn sniff<'t>(&self, text: &'t str, format: Format) -> Result<Layout<'t>> {
        let lines = gather(lines(text))?;
        if lines.iter().all(|line| line.text.is_empty())
            || format != Format::Symbols && text.trim().is_empty()
        {
            bail!("the file is empty");
        }
        match format {
            Format::Numbers => return self.numbers(text, &lines),
            Format::Symbols => return self.symbols(&lines, true),
            _ => {}
        }
        let is_numbers = holds_numbers(&lines);
        let Some(strings) = quoted_rows(text, &lines, is_numbers)? else {
            return if is_numbers { self.numbers(text, &lines) } else { self.symbols(&lines, false) };
        };
        self.warn_of_guess(
            "it is read as strings in quotes",
            Remedy::ReadAs("symbols"),
            "reads the quotes as cells too",
        );
        let lines = gather(strings.iter().map(|(number, text)| Line { number: *number, text }))?;
        if is_numbers { self.numbers("", &lines) } else { self.symbols(&lines, true) }?.into_owned()
    }

    /// Says what was guessed, and which option has the other effect.
    fn warn_of_guess(&self, guess: impl Into<Message>, remedy: Remedy, effect: &'static str) {
        (self.warn)(guess.into().advising(remedy, effect));
    }

    /// Says that a line which could be a row was taken for a header.
    fn warn_of_header(&self, guess: String) {
        self.warn_of_guess(guess, Remedy::Header(false), "reads it as a row");
    }

    fn warn_of_title(&self, title: Line<'_>) {
        (self.warn)(
            format!("line {} is skipped as a title: {}", title.number, quoted(title.text.trim())).into(),
        );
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
    let numeric = rows.iter().filter(|line| is_mostly_numbers(line.text)).count();
    // A few rows below many titles: a map of symbols would have lines of one length.
    let ends_in_numbers = numeric_share(rows[0].text) == 1.0;
    let is_ragged = rows.iter().any(|line| line.width() != rows[0].width());
    2 * numeric >= rows.len() || ends_in_numbers && is_ragged
}

/// The rows of a map that is written as strings. Quoted numbers are cells, unless they are one flat list of
/// rows of digits.
fn quoted_rows(text: &str, lines: &[Line<'_>], is_numbers: bool) -> Result<Option<Vec<(usize, String)>>> {
    if !is_numbers {
        return strings::rows(lines);
    }
    if !text.trim_start().starts_with('[') || text.matches('[').count() > 1 {
        return Ok(None);
    }
    let is_digits = |row: &str| row.bytes().all(|byte| byte.is_ascii_digit());
    Ok(strings::rows(lines)?.filter(|rows| rows.iter().all(|(_, row)| is_digits(row))))
}
