//! Cost tables, as people keep them: a value and its cost on each line, perhaps beside other columns.
//!
//! ```text
//! Resistance for deer        a title, which is skipped
//! ,value,name,cost           a header: needed only where more than two columns hold numbers
//! 0,71,Grass,2               an index and names, which are passed over
//! 1,11,Water,NA              no cost, and so blocked
//! ```

mod columns;
#[cfg(test)]
mod tests;

use std::path::Path;

use landbridge_support::memory::gather;

use crate::error::{Error, Result, bail};
use crate::message::{Message, Warn, message, quoted};
use crate::raster::number::parse_decimal;
use crate::raster::value_set::{Alphabet, ValueSet};
use crate::read::input::Input;
use crate::read::text::fields::{self, Separator, could_be_thousands};
use crate::read::text::line::{Line, lines, read_all};

/// Besides what a grid takes for nodata.
const BLOCKED: [&str; 4] = ["missing", "nodata", "blocked", "barrier"];

/// One line of a table.
pub struct CostEntry {
    pub line: usize,
    /// As an option would name them, or `nodata`.
    pub values: String,
    /// Infinite where they are blocked.
    pub cost: f64,
}

/// A cost as tables write it. Any word for "none" is infinity: the cell cannot be crossed.
pub fn parse_cost(text: &str) -> Option<f64> {
    if is_none(text) { Some(f64::INFINITY) } else { parse_decimal(text) }
}

fn is_none(text: &str) -> bool {
    fields::value(text).is_some_and(|value| value.is_nan())
        || BLOCKED.iter().any(|word| text.eq_ignore_ascii_case(word))
}

/// Reads the table of a map that is written in `alphabet`.
pub fn read_cost_table(path: &Path, alphabet: &Alphabet, warn: Warn<'_>) -> Result<Vec<CostEntry>> {
    parse_cost_table(&read_all(&Input::open(path)?)?, alphabet, &|note: Message| {
        warn(message![path.display(), ": ", note])
    })
}

/// A line with its fields.
struct Row<'a> {
    line: Line<'a>,
    fields: Vec<&'a str>,
}

impl<'a> Row<'a> {
    fn field(&self, column: usize) -> &'a str {
        self.fields.get(column).copied().unwrap_or_default()
    }

    fn filled(&self) -> impl Iterator<Item = &'a str> {
        self.fields.iter().copied().filter(|field| !field.is_empty())
    }

    fn lacks_a_column(&self) -> Error {
        let cause = "a cost table has two columns, a value and its cost, and this line lacks one";
        Error::data(cause).on_line(self.line.number)
    }

    /// How many fields it has, up to the last that is not empty.
    fn width(&self) -> usize {
        self.fields.iter().rposition(|field| !field.is_empty()).map_or(0, |last| last + 1)
    }
}

/// As [`read_cost_table`], from text.
pub fn parse_cost_table(text: &str, alphabet: &Alphabet, warn: Warn<'_>) -> Result<Vec<CostEntry>> {
    let lines = gather(lines(text).filter(|line| !line.is_blank()))?;
    let table = Table { separator: separator(&lines), alphabet, warn };
    let mut rows = gather(lines.into_iter().map(|line| table.split(line)))?;
    // `#` may also be a symbol with a cost.
    rows.retain(|row| !row.line.is_comment() || table.is_value(row.field(0)) && table.is_entry(row));
    let first = rows.iter().enumerate().position(|(at, row)| table.begins_entries(row, rows.get(at + 1)));
    let Some((preamble, rows)) = first.map(|first| rows.split_at(first)) else {
        bail!("the cost table has no rows of a value and its cost")
    };
    let names = table.column_names(preamble, rows);
    let columns = table.columns(rows, &names)?;
    rows.iter().map(|row| table.entry(row, columns)).collect()
}

/// The first with which one of the last lines has a cost after its first field; or failing that, two fields.
fn separator(lines: &[Line<'_>]) -> Separator {
    // Where `#` is a symbol, every line may look like a comment.
    let last = || lines.iter().rev().filter(|line| !line.is_comment()).chain(lines.last()).take(3);
    let later_fields = |separator: Separator| {
        last().flat_map(move |line| separator.split(line.text).filter(|field| !field.is_empty()).skip(1))
    };
    let candidates = || [';', '\t', ',', '='].map(Separator::Mark).into_iter().chain([Separator::Spaces]);
    candidates()
        .find(|&separator| later_fields(separator).any(|field| parse_cost(field).is_some()))
        .or_else(|| candidates().find(|&separator| later_fields(separator).next().is_some()))
        .unwrap_or(Separator::Spaces)
}

/// What it takes to tell the fields of one table apart.
struct Table<'a> {
    separator: Separator,
    alphabet: &'a Alphabet,
    warn: Warn<'a>,
}

impl Table<'_> {
    fn split<'t>(&self, line: Line<'t>) -> Row<'t> {
        let mut fields: Vec<_> = self.separator.split(line.text).collect();
        if self.separator == Separator::Spaces && fields.iter().any(|field| self.is_number(field)) {
            // The words of a name are one column.
            fields.dedup_by(|word, before| !self.is_number(word) && !self.is_number(before));
        }
        Row { line, fields }
    }

    fn is_value(&self, field: &str) -> bool {
        match self.alphabet {
            _ if field.is_empty() => false,
            _ if is_none(field) => true,
            Alphabet::Numbers => ValueSet::parse(field, self.alphabet).is_ok(),
            // A word is a name, unless the map has all its letters.
            Alphabet::Symbols(present) => {
                field.chars().count() == 1
                    || field.chars().all(|c| !c.is_alphabetic() || present.contains(&c))
            }
        }
    }

    /// Whether a field is a value or a cost, as against a name.
    fn is_number(&self, field: &str) -> bool {
        self.is_value(field) || !field.is_empty() && parse_cost(field).is_some()
    }

    fn is_entry(&self, row: &Row<'_>) -> bool {
        row.filled().filter(|field| self.is_number(field)).count() >= 2
            && row.filled().any(|field| parse_cost(field).is_some())
    }

    /// Whether the titles and the header are over. A row with a typo is not one of them, but pandas's `,0,1` is.
    fn begins_entries(&self, row: &Row<'_>, next: Option<&Row<'_>>) -> bool {
        let is_above_index = row.field(0).is_empty() && next.is_some_and(|next| !next.field(0).is_empty());
        let has_typo = match row.filled().collect::<Vec<_>>()[..] {
            [first, second] => {
                parse_decimal(first).is_some()
                    || parse_decimal(second).is_some() && !first.starts_with(char::is_alphabetic)
            }
            _ => false,
        };
        !is_above_index && (self.is_entry(row) || has_typo)
    }

    fn entry(&self, row: &Row<'_>, (value_column, cost_column): (usize, usize)) -> Result<CostEntry> {
        let line = row.line.number;
        let (values, text) = (row.field(value_column), row.field(cost_column));
        if values.is_empty() || cost_column >= row.fields.len() {
            return Err(row.lacks_a_column());
        }
        let Some(cost) = parse_cost(text) else {
            bail!(line line => "the cost {} is not a number", quoted(text))
        };
        // Semicolons come with decimal commas, in the values too.
        let has_decimal_commas = self.separator == Separator::Mark(';');
        if could_be_thousands(text, if has_decimal_commas { '.' } else { ',' }) {
            bail!(line line => "the cost {} may have a thousands separator: write it without", quoted(text));
        }
        if text.is_empty() {
            (self.warn)(format!("line {line} has no cost, so {} is blocked", quoted(values)).into());
        }
        let values = match self.alphabet {
            Alphabet::Numbers if is_none(values) => "nodata".into(),
            Alphabet::Numbers if has_decimal_commas => values.replace(',', "."),
            _ => values.into(),
        };
        Ok(CostEntry { line, values, cost })
    }
}
