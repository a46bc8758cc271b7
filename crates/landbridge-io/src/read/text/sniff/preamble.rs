//! What may stand above the first row of numbers: titles, and then a size or the names of the columns.
//!
//! ```text
//! North shore, 2020     a title: mostly words, or some words and not as wide as the rows
//! ,V1,V2,V3             names (see `names`); or a size, such as `2 3`
//! 1,0,1,1               the rows, here after an index
//! 2,1,0,0
//! ```
//!
//! Dropping a row would be a silent misread, while keeping a title is an error that names its line. So a line
//! is kept where there is doubt, and one that could be a row is never dropped without a warning.

use crate::message::{Remedy, quoted};
use crate::read::text::fields::{Separator, numeric_share};
use crate::read::text::layout::Size;
use crate::read::text::line::Line;
use crate::read::text::sniff::names::{ColumnNames, are_in_order, each_step, first_column};
use crate::read::text::sniff::{FEW_ROWS, Sniffer};

/// What the lines above the rows turned out to be.
#[derive(Default)]
pub(super) struct Preamble {
    pub(super) line_count: usize,
    pub(super) size: Option<Size>,
    pub(super) names: ColumnNames,
}

/// These methods take the lines from the one in question on, none of them blank.
impl Sniffer<'_> {
    pub(super) fn preamble(&self, lines: &[Line<'_>], separator: Separator) -> Preamble {
        if self.header == Some(false) {
            return Preamble::default();
        }
        // The last line is surely a row.
        let width = separator.width(lines[lines.len() - 1].text);
        let is_title = |&at: &usize| {
            is_words(lines[at], separator, width)
                && ColumnNames::sniff(&lines[at..], separator, false).is_none()
        };
        let mut titles = (0..lines.len() - 1).take_while(is_title).count();
        // The user may mean a line of names that looks like a title, unless the next is like a header too.
        let is_told = self.header == Some(true);
        let is_last_title_meant = is_told
            && titles > 0
            && separator.width(lines[titles - 1].text) == width
            && likeness_to_header(lines[titles], separator, width).is_none();
        titles -= usize::from(is_last_title_meant);
        lines[..titles].iter().for_each(|title| (self.warn)(title.skipped_as_title()));

        let (line, lines) = (lines[titles], &lines[titles..]);
        let size = Size::parse(line).filter(|&size| self.is_size(size, lines, separator));
        let names = ColumnNames::sniff(lines, separator, is_told).filter(|_| size.is_none());
        if let Some(ColumnNames { has_index, .. }) = names {
            let index = if has_index { ", and the first column as an index" } else { "" };
            self.warn_of_header(line, &format!("the names of the columns{index}"));
        } else if size.is_none() && is_told && (is_last_title_meant || separator.width(line.text) != width) {
            let (number, text) = (line.number, quoted(line.text.trim()));
            (self.warn)(
                format!("line {number}, {text}, is read as the header, and the next as a row").into(),
            );
        } else if let (None, false, Some(reason)) =
            (size, is_told, likeness_to_header(line, separator, width))
        {
            let guess = format!("line {} {reason}, but is read as a row", line.number);
            self.warn_of_guess(guess, Remedy::Header(true), "skips it");
        }
        let header_count = usize::from(is_told || size.is_some() || names.is_some());
        let mut names = names.unwrap_or_default();
        names.has_index = names.has_index || self.has_unnamed_index(&lines[header_count..], separator);
        Preamble { line_count: titles + header_count, size, names }
    }

    /// Whether a line that reads as a size is one. If it could also be a row, the rest must be of that size.
    fn is_size(&self, size: Size, lines: &[Line<'_>], separator: Separator) -> bool {
        let (line, rest) = (lines[0], &lines[1..]);
        let Some(width) = rest.iter().take(FEW_ROWS).map(|row| separator.width(row.text)).max() else {
            return false;
        };
        if separator.first_fields(line.text).contains(&"") {
            return false;
        }
        let own_width = separator.width(line.text);
        let is_packed = separator == Separator::Nothing;
        // A spreadsheet pads a size with separators, and so does a row that ends in nodata.
        let could_be_row = (own_width..=separator.split(line.text).count()).contains(&width);
        if !could_be_row || is_packed && size.cols.is_some() {
            // A long number above packed digits is a row of another length, not billions of rows.
            let is_digits = is_packed && size.cols.is_none() && own_width > 1;
            return !is_digits || size.matches(rest.len(), width) || size.rows == width as u128;
        }
        // `N` alone is the side of a square.
        let is_size = size.matches(rest.len(), width) && size.cols.unwrap_or(size.rows) == width as u128;
        if self.header.is_none() && is_size && own_width == width {
            self.warn_of_header(line, "the map's size");
        } else if self.header.is_none() && !is_size && size.cols == Some(width as u128) && size.rows > 1 {
            (self.warn)(
                format!("line {} is read as a row, since the rest is not of that size", line.number).into(),
            );
        }
        is_size
    }

    /// Whether the first column is an index although no header says so, as where R puts it alone in quotes.
    fn has_unnamed_index(&self, rows: &[Line<'_>], separator: Separator) -> bool {
        let column = first_column(rows, separator);
        let is_set_apart = |row: &Line<'_>| row.quotes_only_first_field() && separator.width(row.text) > 1;
        if separator == Separator::Nothing {
            return false;
        }
        if rows.iter().all(is_set_apart) && are_in_order(&column) {
            self.warn_of_guess(
                "the first column is read as an index",
                Remedy::Header(false),
                "reads it as cells",
            );
            return true;
        }
        if is_count(&column) {
            (self.warn)(
                "the first column counts up like an index, but has no header, so it is read as cells".into(),
            );
        }
        false
    }
}

/// Whether a line is words, as against a row of `width` cells with a typo or with a cell too many or too few.
fn is_words(line: Line<'_>, separator: Separator, width: usize) -> bool {
    let share = numeric_share(line.text);
    let slip = separator.width(line.text).abs_diff(width);
    let has_words = line.text.contains(char::is_alphabetic) && (share == 0.5 || share < 0.75 && slip > 1);
    share < 0.5 || slip > 0 && (has_words || line.is_comment())
}

/// Classes are often numbered in a row, as 41, 42, 43 are. So a count takes four, unless it begins at 0 or 1.
fn is_count(fields: &[&str]) -> bool {
    fields.len() >= 4 && each_step(fields, |step| step == 1.0)
}

/// Why the first row may be a header or a title after all.
fn likeness_to_header(line: Line<'_>, separator: Separator, width: usize) -> Option<&'static str> {
    match &separator.first_fields(line.text)[..] {
        _ if separator == Separator::Nothing => None,
        ["0", "1", "2"] | ["1", "2", "3"] => Some("counts up"),
        fields if is_count(fields) => Some("counts up"),
        ["", names @ ..]
            if names.len() > 1 && (1..names.len()).all(|at| !names[..at].contains(&names[at])) =>
        {
            Some("begins with an empty cell, as a header above an index does")
        }
        [_] if width >= 3 => Some("holds a single value"),
        _ => None,
    }
}
