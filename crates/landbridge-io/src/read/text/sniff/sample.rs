//! The part of a grid that guesses are made from, so that they take little time and memory for any file.

use crate::read::text::fields::{self, Separator};
use crate::read::text::line::Line;

/// Enough rows to outvote a few with typos.
pub(super) const FEW_ROWS: usize = 20;
/// Enough rows that a column of cells is hardly in order by chance, and that each common value occurs.
const MANY_ROWS: usize = 200;
/// The fields of a line that are looked at.
const MANY_FIELDS: usize = 1000;

/// How much of a line is values, from 0 to 1: by its words, or by its digits if it is one word.
pub(super) fn numeric_share(text: &str) -> f64 {
    let words: Vec<_> = fields::words(text).take(MANY_FIELDS).collect();
    match words[..] {
        [] => 0.0,
        [word] if fields::value(word).is_none() => {
            word.chars().filter(char::is_ascii_digit).count() as f64 / word.chars().count() as f64
        }
        _ => words.iter().filter(|word| fields::value(word).is_some()).count() as f64 / words.len() as f64,
    }
}

/// Whether at least half of a line is values.
pub(super) fn is_mostly_numbers(text: &str) -> bool {
    numeric_share(text) >= 0.5
}

/// A line, split into fields.
pub(super) struct SplitLine<'a> {
    /// The first of them, without the empty ones that end the line.
    pub(super) fields: Vec<&'a str>,
    /// How many there are, up to the last that is not empty.
    pub(super) width: usize,
    /// How many there are in all. A spreadsheet pads every line to the width of the longest.
    pub(super) padded_width: usize,
}

impl<'a> SplitLine<'a> {
    pub(super) fn new(line: Line<'a>, separator: Separator) -> Self {
        let mut split = Self { fields: Vec::new(), width: 0, padded_width: 0 };
        for field in separator.split(line.text) {
            split.padded_width += 1;
            if !field.is_empty() {
                split.width = split.padded_width;
            }
            if split.fields.len() < MANY_FIELDS {
                split.fields.push(field);
            }
        }
        split.fields.truncate(split.width);
        split
    }
}

/// The first rows of a grid.
pub(super) struct Sample<'a>(pub(super) Vec<SplitLine<'a>>);

impl<'a> Sample<'a> {
    pub(super) fn new(rows: &[Line<'a>], separator: Separator) -> Self {
        Self(rows.iter().take(MANY_ROWS).map(|&row| SplitLine::new(row, separator)).collect())
    }

    /// That of the widest row, if there are rows.
    pub(super) fn width(&self) -> Option<usize> {
        self.0.iter().map(|row| row.width).max()
    }

    pub(super) fn first_column(&self) -> Vec<&'a str> {
        self.0.iter().map(|row| row.fields.first().copied().unwrap_or_default()).collect()
    }

    pub(super) fn contains(&self, field: &str) -> bool {
        self.0.iter().any(|row| row.fields.contains(&field))
    }
}
