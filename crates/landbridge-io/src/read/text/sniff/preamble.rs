//! What may stand above the first row of numbers: titles, and then a size or the names of the columns.
//!
//! ```text
//! North shore, 2020     a title: mostly words, or not as wide as the rows
//! ,V1,V2,V3             names (see `names`); or a size, such as `2 3`
//! 1,0,1,1               the rows, here after an index
//! 2,1,0,0
//! ```
//!
//! Dropping a row would be a silent misread, while keeping a title is an error that names its line. So a line
//! is kept where there is doubt, and one that could be a row is never dropped without a warning.

use crate::message::{Remedy, quoted};
use crate::read::text::fields::{self, Separator};
use crate::read::text::layout::Size;
use crate::read::text::line::Line;
use crate::read::text::sniff::Sniffer;
use crate::read::text::sniff::labels::{are_distinct, are_labels, counts_up, is_count, is_mistyped_row};
use crate::read::text::sniff::names::ColumnNames;
use crate::read::text::sniff::sample::{FEW_ROWS, Sample, SplitLine, numeric_share};

/// A line with a smaller share of numbers than this is words.
const HALF: f64 = 0.5;
/// A line far from the rows' width is a title if it has a smaller share of numbers than this: `Survey 12 2020`
/// is one, but a row with one typo in four cells is not.
const MOST: f64 = 0.75;
/// A lone number may be a title if it has the digits of a year. Classes and counts are shorter.
const YEAR_DIGITS: usize = 4;
/// In a narrower grid, any row may look like a count, or like one value before empty cells.
const TELLING_WIDTH: usize = 3;

/// What the lines above the rows turned out to be.
#[derive(Default)]
pub(super) struct Preamble {
    /// How many lines are not rows.
    pub(super) lines: usize,
    pub(super) size: Option<Size>,
    pub(super) names: ColumnNames,
}

/// Its methods take the lines from the one in question on, none of them blank.
pub(super) struct PreambleSniffer<'a> {
    sniffer: &'a Sniffer<'a>,
    separator: Separator,
    /// That of the last line, which is surely a row.
    width: usize,
}

impl<'a> PreambleSniffer<'a> {
    pub(super) fn new(sniffer: &'a Sniffer<'a>, separator: Separator, lines: &[Line<'_>]) -> Self {
        let width = lines.last().map_or(0, |&line| SplitLine::new(line, separator).width);
        Self { sniffer, separator, width }
    }

    pub(super) fn sniff(&self, lines: &[Line<'_>]) -> Preamble {
        if self.sniffer.header == Some(false) {
            return Preamble::default();
        }
        let titles = (0..lines.len() - 1).take_while(|&at| self.is_title(&lines[at..])).count();
        let mut skipped = &lines[..titles];
        let mut is_told = self.sniffer.header == Some(true);
        // The user may mean a line of names that was taken for the last title, unless the next is like a header too.
        let names = skipped.last().filter(|&&title| {
            is_told
                && self.split(title).width == self.width
                && self.likeness_to_header(&lines[titles..]).is_none()
        });
        if names.is_some() {
            skipped = &skipped[..titles - 1];
            is_told = false;
        }
        skipped.iter().for_each(|&title| self.sniffer.warn_of_title(title));
        names.into_iter().for_each(|&names| self.warn_of_odd_header(names));
        let mut preamble = self.header(&lines[titles..], is_told);
        preamble.lines += titles;
        preamble.names.has_index =
            preamble.names.has_index || self.has_unnamed_index(&lines[preamble.lines..]);
        preamble
    }

    /// The line after the titles. With `is_told`, the user has said that it is a header.
    fn header(&self, lines: &[Line<'_>], is_told: bool) -> Preamble {
        if let Some(size) = Size::parse(lines[0]).filter(|&size| self.is_size(size, lines, is_told)) {
            return Preamble { lines: 1, size: Some(size), ..Preamble::default() };
        }
        if let Some(names) = ColumnNames::sniff(lines, self.separator, is_told) {
            let index = if names.has_index { ", and the first column as an index" } else { "" };
            let guess = format!("line {} is read as the names of the columns{index}", lines[0].number);
            self.sniffer.warn_of_header(guess);
            return Preamble { lines: 1, size: None, names };
        }
        if !is_told && let Some(reason) = self.likeness_to_header(lines) {
            let guess = format!("line {} {reason}, but is read as a row", lines[0].number);
            self.sniffer.warn_of_guess(guess, Remedy::Header(true), "skips it");
        }
        if is_told && self.split(lines[0]).width != self.width {
            self.warn_of_odd_header(lines[0]);
        }
        Preamble { lines: is_told.into(), ..Preamble::default() }
    }

    /// For a line that is taken on the user's word, but may be a title above the header that they meant.
    fn warn_of_odd_header(&self, line: Line<'_>) {
        let note = format!("line {}, {}, is read as the header", line.number, quoted(line.text.trim()));
        (self.sniffer.warn)(format!("{note}, and the next as a row").into());
    }

    fn split<'t>(&self, line: Line<'t>) -> SplitLine<'t> {
        SplitLine::new(line, self.separator)
    }

    fn is_title(&self, lines: &[Line<'_>]) -> bool {
        (self.is_words(lines[0]) || self.is_year(lines))
            && ColumnNames::sniff(lines, self.separator, false).is_none()
    }

    /// A line of words, as against a row with a typo.
    fn is_words(&self, line: Line<'_>) -> bool {
        let share = numeric_share(line.text);
        let words = fields::words(line.text).count();
        let own_width = self.split(line).width;
        // One cell more or less is a slip in a row.
        let is_far_from_width = |count: usize| count.abs_diff(self.width) > 1;
        match self.separator {
            _ if line.is_comment() => share < HALF || own_width != self.width,
            _ if share == 1.0 || is_mistyped_row(line.text, self.width) => false,
            _ if share < HALF => true,
            Separator::Nothing if words == 1 => is_far_from_width(own_width),
            _ if words == 1 => self.width > 1,
            _ => own_width != self.width && (share == HALF || share < MOST && is_far_from_width(words)),
        }
    }

    /// Such as `2020,,,` above full rows that do not hold that number, and are not of that size.
    fn is_year(&self, lines: &[Line<'_>]) -> bool {
        let is_size = Size::parse(lines[0]).is_some_and(|size| size.matches(lines.len() - 1, self.width));
        let is_new = |number: &str| !Sample::new(&lines[1..], self.separator).contains(number);
        !is_size && self.lone_value(lines).is_some_and(|number| number.len() >= YEAR_DIGITS && is_new(number))
    }

    /// The line's one value, if empty cells follow it, and the rows below have none.
    fn lone_value<'t>(&self, lines: &[Line<'t>]) -> Option<&'t str> {
        let first = self.split(lines[0]);
        let is_full = |row: &SplitLine<'_>| row.width == self.width && !row.fields.contains(&"");
        let is_lone = self.width >= TELLING_WIDTH
            && first.width == 1
            && first.padded_width >= self.width
            && Sample::new(&lines[1..], self.separator).0.iter().all(is_full);
        is_lone.then(|| first.fields[0])
    }

    /// Whether a line that reads as a size is one. If it could also be a row, the rest must be of that size.
    fn is_size(&self, size: Size, lines: &[Line<'_>], is_told: bool) -> bool {
        let (line, rest) = (lines[0], &lines[1..]);
        let own = self.split(line);
        let Some(width) = rest.iter().take(FEW_ROWS).map(|&row| self.split(row).width).max() else {
            return false;
        };
        if own.fields.contains(&"") {
            return false;
        }
        let is_packed = self.separator == Separator::Nothing;
        // A spreadsheet pads a size with separators, and so does a row that ends in nodata.
        let could_be_row =
            (own.width..=own.padded_width).contains(&width) && !(is_packed && size.cols.is_some());
        if !could_be_row {
            // A long number above packed digits is a row of another length, not billions of rows.
            let is_digits = is_packed && size.cols.is_none() && line.text.trim().len() > 1;
            return !is_digits
                || size.matches(rest.len(), width)
                || size.rows == self.split(rest[0]).width as u128;
        }
        // `N` alone is the side of a square.
        let is_size = size.matches(rest.len(), width) && (size.cols.is_some() || size.rows == width as u128);
        let subject = format!("line {}, {},", line.number, quoted(line.text.trim()));
        if is_size && !is_told && own.width == width {
            self.sniffer.warn_of_header(format!("{subject} is read as the map's size"));
        } else if !is_size && !is_told && size.cols == Some(width as u128) && size.rows > 1 {
            (self.sniffer.warn)(
                format!("{subject} is read as a row, since the rest is not of that size").into(),
            );
        }
        is_size
    }

    /// Why the first row may be a header or a title after all.
    fn likeness_to_header(&self, rows: &[Line<'_>]) -> Option<&'static str> {
        let first = self.split(rows[0]).fields;
        let is_above_index = |names: &[&str]| {
            let index = Sample::new(&rows[1..], self.separator).first_column();
            [names, &index].iter().all(|labels| labels.len() > 1 && are_distinct(labels))
        };
        match &first[..] {
            _ if self.separator == Separator::Nothing => None,
            _ if first.len() >= TELLING_WIDTH && (counts_up(&first) || is_count(&first)) => Some("counts up"),
            ["", names @ ..] if is_above_index(names) => {
                Some("begins with an empty cell, as a header above an index does")
            }
            _ if rows.len() > 1 && self.lone_value(rows).is_some() => Some("holds a single value"),
            _ => None,
        }
    }

    /// Whether the first column is an index although no header says so, as where R puts it alone in quotes.
    fn has_unnamed_index(&self, rows: &[Line<'_>]) -> bool {
        if self.separator == Separator::Nothing {
            return false;
        }
        let sample = Sample::new(rows, self.separator);
        let column = sample.first_column();
        let is_set_apart = rows.iter().all(Line::quotes_only_first_field);
        if is_set_apart && sample.0.iter().all(|row| row.width > 1) && are_labels(&column) {
            let no_header = Remedy::Header(false);
            self.sniffer.warn_of_guess(
                "the first column is read as an index",
                no_header,
                "reads it as cells",
            );
            return true;
        }
        if is_count(&column) {
            let note = "the first column counts up like an index, but has no header, so it is read as cells";
            (self.sniffer.warn)(note.into());
        }
        false
    }
}
