//! What may stand above the first row: titles, a size, and the names of the columns.

use super::Line;
use super::fields::{self, Separator};
use crate::cells::Number;
use crate::error::{bail, quoted};
use crate::{Result, Warn};

/// A first line `N` or `N M`.
#[derive(Clone, Copy)]
pub(super) struct Size {
    line: usize,
    rows: u128,
    cols: Option<u128>,
}

impl Size {
    pub(super) fn of(line: Line<'_>) -> Option<Self> {
        let size = |word: &str| word.parse().ok().filter(|_| word.starts_with(|c| ('1'..='9').contains(&c)));
        let words: Vec<_> = fields::words(line.text).take(3).collect();
        let (rows, cols) = match words[..] {
            [rows] => (size(rows)?, None),
            [rows, cols] => (size(rows)?, Some(size(cols)?)),
            _ => return None,
        };
        Some(Self { line: line.number, rows, cols })
    }

    pub(super) fn matches(self, rows: usize, cols: usize) -> bool {
        self.rows == rows as u128 && self.cols.is_none_or(|claimed| claimed == cols as u128)
    }

    /// Refuses a map that ends on `last_line` and is not of this size.
    pub(super) fn check(self, rows: usize, cols: usize, last_line: usize) -> Result<()> {
        let claim = self
            .cols
            .map_or(format!("{} rows", self.rows), |cols| format!("{} rows of {cols} cells", self.rows));
        match self.cols {
            _ if self.matches(rows, cols) => Ok(()),
            claimed if self.rows > rows as u128 && claimed.is_none_or(|claimed| claimed == cols as u128) => {
                bail!(line last_line => "the file is cut short: it ends after {rows} rows, but line {} says {claim}", self.line)
            }
            _ => bail!(line self.line => "this line says {claim}, but {rows} rows of {cols} follow"),
        }
    }
}

/// What the lines above the rows turned out to be.
#[derive(Default)]
pub(super) struct Top {
    /// How many lines are not rows.
    pub(super) lines: usize,
    pub(super) size: Option<Size>,
    /// Whether each row begins with its name or number.
    pub(super) has_index: bool,
    /// The columns that a header names, with the index.
    pub(super) named_cols: usize,
}

pub(super) struct Reader<'a> {
    pub(super) separator: Separator,
    /// The user's word on whether there is a header.
    pub(super) header: Option<bool>,
    pub(super) warn: Warn<'a>,
}

impl Reader<'_> {
    /// Reads the top of `lines`, which are not blank.
    pub(super) fn read(&self, lines: &[Line<'_>]) -> Result<Top> {
        if self.header == Some(false) {
            return Ok(Top::default());
        }
        let width = lines.last().map_or(0, |&line| self.fields(line).len());
        let is_title = |&at: &usize| {
            at + 1 < lines.len() && self.is_title(lines[at], width) && self.names(&lines[at..]).is_none()
        };
        let titles = (0..).take_while(is_title).count();
        for title in &lines[..titles] {
            (self.warn)(format!(
                "line {} is skipped as a title: {}",
                title.number,
                quoted(title.text.trim())
            ));
        }
        let (first, rest) = (lines[titles], &lines[titles + 1..]);
        let is_told = self.header == Some(true) && titles == 0;
        let mut top =
            if let Some(size) = Size::of(first).filter(|&size| self.is_size(size, first, rest, is_told)) {
                Top { lines: 1, size: Some(size), ..Top::default() }
            } else if let Some(top) = self.names(&lines[titles..]) {
                let index = if top.has_index { ", and the first column as an index" } else { "" };
                (self.warn)(format!(
                    "line {} is read as the names of the columns{index}; --header no reads it as a row",
                    first.number
                ));
                top
            } else {
                self.warn_of_doubts(&lines[titles..], is_told);
                Top { lines: is_told.into(), ..Top::default() }
            };
        top.lines += titles;
        Ok(top)
    }

    fn fields<'a>(&self, line: Line<'a>) -> Vec<&'a str> {
        let mut fields = Vec::new();
        self.separator.split(line.text, &mut fields);
        fields.truncate(fields.iter().rposition(|field| !field.is_empty()).map_or(0, |last| last + 1));
        fields
    }

    /// A line of words, as against a row with a typo.
    fn is_title(&self, line: Line<'_>, width: usize) -> bool {
        let (share, words) = (fields::numeric_share(line.text), fields::words(line.text).count());
        let is_as_wide = self.fields(line).len() == width;
        match self.separator {
            _ if is_comment(line.text) => !(is_as_wide && share >= 0.5),
            _ if share == 1.0 => false,
            Separator::Nothing if words == 1 => share < 0.5 || self.fields(line).len().abs_diff(width) > 1,
            _ if words == 1 => width > 1 || share < 0.5,
            _ => share < 0.5 || !is_as_wide && (share == 0.5 || words.abs_diff(width) > 1 && share < 0.75),
        }
    }

    fn is_size(&self, size: Size, line: Line<'_>, rest: &[Line<'_>], is_told: bool) -> bool {
        let Some(&next) = rest.first() else { return false };
        let width = rest.iter().take(20).map(|&row| self.fields(row).len()).max().unwrap_or(0);
        let (own, mut padded) = (self.fields(line), Vec::new());
        self.separator.split(line.text, &mut padded);
        if own.contains(&"") {
            return false;
        }
        // A spreadsheet pads a size with separators, and so does a row that ends in nodata.
        let could_be_row = (own.len()..=padded.len()).contains(&width)
            && (self.separator != Separator::Nothing || size.cols.is_none());
        if !could_be_row {
            // A long number above packed digits is a row of another length, not billions of rows.
            let is_digits =
                self.separator == Separator::Nothing && size.cols.is_none() && line.text.trim().len() > 1;
            return !is_digits
                || size.matches(rest.len(), width)
                || size.rows == self.fields(next).len() as u128;
        }
        let is_header =
            size.matches(rest.len(), width) && (size.cols.is_some() || size.rows == width as u128);
        let text = quoted(line.text.trim());
        if is_header && !is_told && own.len() == width {
            (self.warn)(format!(
                "line {}, {text}, is read as the map's size; --header no reads it as a row",
                line.number
            ));
        } else if !is_header && !is_told && size.cols == Some(width as u128) && size.rows > 1 {
            (self.warn)(format!(
                "line {}, {text}, is read as a row, since the rest is not of that size",
                line.number
            ));
        }
        is_header
    }

    /// The header that pandas, R or a spreadsheet puts on the first of `lines`.
    fn names(&self, lines: &[Line<'_>]) -> Option<Top> {
        let (names, rows) = (self.fields(lines[0]), &lines[1..]);
        let sample: Vec<_> = rows.iter().take(200).map(|&row| self.fields(row)).collect();
        let width = sample.iter().map(Vec::len).max()?;
        if self.separator == Separator::Nothing || names.is_empty() || is_comment(lines[0].text) {
            return None;
        }
        let first_column: Vec<_> =
            sample.iter().map(|row| row.first().copied().unwrap_or_default()).collect();
        let are_words =
            |fields: &[&str]| !fields.is_empty() && fields.iter().all(|field| loose_value(field).is_none());
        let are_names = |fields: &[&str]| are_words(fields) || counts_up(fields);
        let is_index = counts_up(&first_column)
            || are_words(&first_column) && sample.iter().all(|row| !are_words(&row[1..]));
        let top = |has_index, named_cols| Some(Top { lines: 1, size: None, has_index, named_cols });

        let index_names = ["index", "id", "row", "rows", "unnamed: 0", "x", "y", "#"];
        let is_index_name = |name: &str| index_names.iter().any(|known| name.eq_ignore_ascii_case(known));

        // R's `write.table` and a printed DataFrame give the index no name at all.
        if names.len() + 1 == width {
            let is_header = if names.len() > 1 {
                are_names(&names)
            } else {
                lines[0].text.contains('"') && are_words(&names)
            };
            return top(true, width).filter(|_| is_header && is_index);
        }
        let (corner, rest) = (names[0], &names[1..]);
        let has_index = match corner {
            "" => are_words(rest) || is_index && counts_up(rest) || is_long_count(rest, &sample),
            _ if is_index_name(corner) => is_index && are_names(rest),
            _ => is_index && are_words(&[corner]) && rest.len() > 2 && counts_up(rest),
        };
        // Words between spaces are more likely a title, and are skipped as one.
        let is_named =
            names.len() == width && width > 1 && are_words(&names) && self.separator != Separator::Spaces;
        let is_numbered = corner == "0" && is_long_count(&names, &sample);
        top(has_index, names.len()).filter(|_| names.len() >= width && (has_index || is_named || is_numbered))
    }

    /// Says so where the first row or column is kept although it may be a header or an index.
    fn warn_of_doubts(&self, rows: &[Line<'_>], is_told: bool) {
        if self.separator == Separator::Nothing {
            return;
        }
        let first = self.fields(rows[0]);
        if !is_told && first.len() > 2 && counts_up(&first) {
            (self.warn)(format!(
                "line {} counts up, but is read as a row; --header yes skips it",
                rows[0].number
            ));
        }
        let column: Vec<_> = rows[is_told.into()..]
            .iter()
            .take(200)
            .map(|&row| self.fields(row).first().copied().unwrap_or_default())
            .collect();
        if column.len() > 3 && counts_up(&column) {
            (self.warn)(
                "the first column counts up like an index, but has no header, so it is read as cells".into(),
            );
        }
    }
}

pub(super) fn is_comment(text: &str) -> bool {
    let text = text.trim_start().trim_start_matches('"');
    text.starts_with("//")
        || text.starts_with("```")
        || text.starts_with(['#', '%']) && !text.starts_with("#N/A")
}

/// A field's value, with either decimal mark.
fn loose_value(field: &str) -> Option<Number> {
    fields::value(&field.replacen(',', ".", 1))
}

/// 0, 1, 2... or 1, 2, 3...
fn counts_up(fields: &[&str]) -> bool {
    (0..2).any(|start| {
        !fields.is_empty()
            && fields.iter().zip(start..).all(|(field, count): (_, u32)| {
                !field.starts_with(char::is_alphabetic)
                    && loose_value(field) == Some(Number::Int(count.into()))
            })
    })
}

/// A count that is unlikely to be cells: it is long, or goes past the values below, or they are not integers.
fn is_long_count(names: &[&str], rows: &[Vec<&str>]) -> bool {
    let is_like_last = |field: &&str| Some(field) == names.last();
    counts_up(names) && (names.len() >= 8 || names.len() >= 3 && !rows.iter().flatten().any(is_like_last))
}
