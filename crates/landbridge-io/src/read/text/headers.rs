//! What may stand above the first row: titles, a size, and the names of the columns.

use super::Line;
use super::fields::{self, Separator};
use super::labels::{are_distinct, are_labels, are_words, counts_up, is_count, is_long_count};
use crate::error::{Result, bail};
use crate::message::{Setting, Warn, message, quoted};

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
            at + 1 < lines.len()
                && (self.is_title(lines[at], width) || self.is_number_as_title(&lines[at..], width))
                && self.names(&lines[at..], false).is_none()
        };
        let titles = (0..).take_while(is_title).count();
        for title in &lines[..titles] {
            (self.warn)(
                format!("line {} is skipped as a title: {}", title.number, quoted(title.text.trim())).into(),
            );
        }
        let (first, rest) = (lines[titles], &lines[titles + 1..]);
        let is_told = self.header == Some(true) && titles == 0;
        let mut top =
            if let Some(size) = Size::of(first).filter(|&size| self.is_size(size, first, rest, is_told)) {
                Top { lines: 1, size: Some(size), ..Top::default() }
            } else if let Some(top) = self.names(&lines[titles..], is_told) {
                let index = if top.has_index { ", and the first column as an index" } else { "" };
                (self.warn)(message![
                    format!("line {} is read as the names of the columns{index}; ", first.number),
                    Setting::Header.set_to("no"),
                    " reads it as a row"
                ]);
                top
            } else {
                if !is_told {
                    self.doubt_first_row(&lines[titles..], width);
                }
                Top { lines: is_told.into(), ..Top::default() }
            };
        top.lines += titles;
        top.has_index = top.has_index || self.has_unnamed_index(&lines[top.lines..]);
        Ok(top)
    }

    fn fields<'a>(&self, line: Line<'a>) -> Vec<&'a str> {
        let mut fields = Vec::new();
        self.separator.split(line.text, &mut fields);
        fields.truncate(fields.iter().rposition(|field| !field.is_empty()).map_or(0, |last| last + 1));
        fields
    }

    /// The fields of the first rows.
    fn sample<'a>(&self, rows: &[Line<'a>]) -> Vec<Vec<&'a str>> {
        rows.iter().take(200).map(|&row| self.fields(row)).collect()
    }

    /// A line of words, as against a row with a typo.
    fn is_title(&self, line: Line<'_>, width: usize) -> bool {
        let (share, words) = (fields::numeric_share(line.text), fields::words(line.text).count());
        let is_as_wide = self.fields(line).len() == width;
        match self.separator {
            _ if is_comment(line.text) => !(is_as_wide && share >= 0.5),
            _ if share == 1.0 || is_mistyped_row(line.text, width) => false,
            Separator::Nothing if words == 1 => share < 0.5 || self.fields(line).len().abs_diff(width) > 1,
            _ if words == 1 => width > 1 || share < 0.5,
            _ => share < 0.5 || !is_as_wide && (share == 0.5 || words.abs_diff(width) > 1 && share < 0.75),
        }
    }

    /// Such as `2020,,,` above full rows that do not hold that number, and are not of that size.
    fn is_number_as_title(&self, lines: &[Line<'_>], width: usize) -> bool {
        let is_size = Size::of(lines[0]).is_some_and(|size| size.matches(lines.len() - 1, width));
        let is_new = |number: &str| {
            number.len() >= 4 && !self.sample(&lines[1..]).iter().flatten().any(|cell| *cell == number)
        };
        !is_size && self.is_lone_value(lines, width) && is_new(self.fields(lines[0])[0])
    }

    /// Whether the first of `lines` is one value and then empty cells, which no other row has.
    fn is_lone_value(&self, lines: &[Line<'_>], width: usize) -> bool {
        let mut padded = Vec::new();
        self.separator.split(lines[0].text, &mut padded);
        let is_full = |row: &Vec<&str>| row.len() == width && !row.contains(&"");
        width > 2
            && padded.len() >= width
            && self.fields(lines[0]).len() == 1
            && self.sample(&lines[1..]).iter().all(is_full)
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
            (self.warn)(message![
                format!("line {}, {text}, is read as the map's size; ", line.number),
                Setting::Header.set_to("no"),
                " reads it as a row"
            ]);
        } else if !is_header && !is_told && size.cols == Some(width as u128) && size.rows > 1 {
            (self.warn)(
                format!("line {}, {text}, is read as a row, since the rest is not of that size", line.number)
                    .into(),
            );
        }
        is_header
    }

    /// The header that pandas, R or a spreadsheet puts on the first of `lines`. With `is_told`, the user has
    /// said that there is one.
    fn names(&self, lines: &[Line<'_>], is_told: bool) -> Option<Top> {
        let (names, sample) = (self.fields(lines[0]), self.sample(&lines[1..]));
        let width = sample.iter().map(Vec::len).max()?;
        let is_row = self.separator == Separator::Nothing || is_mistyped_row(lines[0].text, width);
        if is_row || names.is_empty() || is_comment(lines[0].text) {
            return None;
        }
        let first_column = first_column(&sample);
        let are_names = |fields: &[&str]| are_words(fields) || are_labels(fields);
        let is_index = are_labels(&first_column)
            || are_words(&first_column) && sample.iter().all(|row| !are_words(&row[1..]));
        let top = |has_index, named_cols| Some(Top { lines: 1, size: None, has_index, named_cols });

        let index_names = ["index", "id", "row", "rows", "unnamed: 0", "x", "y", "#"];
        let is_index_name = |name: &str| index_names.iter().any(|known| name.eq_ignore_ascii_case(known));

        // R's `write.table` and a printed DataFrame give the index no name at all.
        if names.len() + 1 == width {
            let is_header = match (lines[0].text.contains('"'), are_words(&names)) {
                (true, true) => true,
                // These may be a title, so it takes more than a few numbers in order to make an index.
                (false, true) => {
                    names.len() > 1
                        && (!are_labels(&first_column) || counts_up(&first_column) || is_count(&first_column))
                }
                (_, false) => names.len() > 1 && are_labels(&names),
            };
            return top(true, width).filter(|_| (is_header || is_told) && is_index);
        }
        let (corner, rest) = (names[0], &names[1..]);
        let has_index = match corner {
            "" => is_told || are_words(rest) || is_index && are_labels(rest) || is_long_count(rest, &sample),
            _ if is_index_name(corner) => is_index && are_names(rest),
            _ => is_index && are_words(&[corner]) && rest.len() > 2 && are_labels(rest),
        };
        // Words between spaces are more likely a title, and are skipped as one.
        let is_named =
            names.len() == width && width > 1 && are_words(&names) && self.separator != Separator::Spaces;
        let is_numbered = corner == "0" && is_long_count(&names, &sample);
        top(has_index, names.len()).filter(|_| names.len() >= width && (has_index || is_named || is_numbered))
    }

    /// Says so where the first row is kept although it may be a header or a title.
    fn doubt_first_row(&self, rows: &[Line<'_>], width: usize) {
        let first = self.fields(rows[0]);
        let doubt = match &first[..] {
            _ if self.separator == Separator::Nothing => return,
            [_, _, _, ..] if counts_up(&first) || is_count(&first) => "counts up",
            ["", names @ ..]
                if names.len() > 1
                    && are_distinct(names)
                    && are_distinct(&first_column(&self.sample(&rows[1..])))
                    && rows.len() > 2 =>
            {
                "begins with an empty cell, as a header above an index does"
            }
            _ if rows.len() > 1 && self.is_lone_value(rows, width) => "holds a single value",
            _ => return,
        };
        (self.warn)(message![
            format!("line {} {doubt}, but is read as a row; ", rows[0].number),
            Setting::Header.set_to("yes"),
            " skips it"
        ]);
    }

    /// Whether the first column is an index although no header says so, as where R puts it alone in quotes.
    fn has_unnamed_index(&self, rows: &[Line<'_>]) -> bool {
        if self.separator == Separator::Nothing {
            return false;
        }
        let sample = self.sample(rows);
        let column = first_column(&sample);
        let is_set_apart =
            |row: &Line<'_>| row.text.trim_start().starts_with('"') && row.text.matches('"').count() == 2;
        if rows.iter().all(is_set_apart) && sample.iter().all(|row| row.len() > 1) && are_labels(&column) {
            (self.warn)(message![
                "the first column is read as an index; ",
                Setting::Header.set_to("no"),
                " reads it as cells"
            ]);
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

fn first_column<'a>(rows: &[Vec<&'a str>]) -> Vec<&'a str> {
    rows.iter().map(|row| row.first().copied().unwrap_or_default()).collect()
}

/// A digit for each cell, but with letters that look like digits, or with the wrong separator.
fn is_mistyped_row(text: &str, width: usize) -> bool {
    let cells = || text.split(|c: char| !c.is_alphanumeric()).filter(|cell| !cell.is_empty());
    let is_like_digit = |cell: &str| cell.len() == 1 && "0123456789OoIl".contains(cell);
    width > 2
        && cells().count() == width
        && cells().all(is_like_digit)
        && fields::words(text).all(|word| fields::value(word).is_none())
}

pub(super) fn is_comment(text: &str) -> bool {
    let text = text.trim_start().trim_start_matches('"');
    text.starts_with("//")
        || text.starts_with("```")
        || text.starts_with(['#', '%']) && !text.starts_with("#N/A")
}
