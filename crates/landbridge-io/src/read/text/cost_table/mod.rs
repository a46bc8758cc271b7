//! Cost tables, as people keep them: a value and its cost on each line, perhaps beside other columns.
//!
//! ```text
//! Resistance for deer        a title, which is skipped
//! ,value,name,cost           a header: needed only where more than two columns hold numbers
//! 0,71,Grass,2               an index and names, which are passed over
//! 1,11,Water,NA              no cost, and so blocked
//! ```

#[cfg(test)]
mod tests;

use std::path::Path;

use landbridge_support::memory::gather;

use crate::error::{Result, bail};
use crate::message::{Message, Warn, message, quoted};
use crate::raster::number::parse_decimal;
use crate::raster::value_set::{Alphabet, ValueSet};
use crate::read::input::Input;
use crate::read::text::fields::{self, Separator, could_be_thousands};
use crate::read::text::line::{Line, all_lines, read_all};
use crate::read::text::table::{Record, records};

/// These words block a value, as those for nodata in a grid do.
const BLOCKED: [&str; 4] = ["missing", "nodata", "blocked", "barrier"];
const COST_NAMES: [&str; 6] = ["cost", "costs", "resistance", "friction", "impedance", "weight"];
/// The surest name comes first.
const VALUE_NAMES: [&str; 7] = ["value", "values", "code", "gridcode", "class", "cover", "symbol"];
/// These are what pandas, R and ArcGIS call an index.
const INDEX_NAMES: [&str; 9] = ["", "unnamed: 0", "index", "x", "...1", "oid", "oid_", "objectid", "rowid"];

const TWO_COLUMNS: &str = "a cost table has two columns, a value and its cost";

/// One line of a table.
pub struct CostEntry {
    pub line: usize,
    /// The values are written as an option would name them, or as `nodata`.
    pub values: String,
    /// The cost is infinite where they are blocked.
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
    let warn = &|note: Message| warn(message![path.display(), ": ", note]);
    parse_cost_table(&read_all(&Input::open(path)?)?, alphabet, warn)
}

/// Does what [`read_cost_table`] does, from text.
pub fn parse_cost_table(text: &str, alphabet: &Alphabet, warn: Warn<'_>) -> Result<Vec<CostEntry>> {
    let lines = all_lines(text)?;
    let parser = CostParser { separator: separator(&lines), alphabet, warn };
    let mut rows = gather(records(text, parser.separator))?;
    let line_of = |row: &Record| lines[row.line - 1];
    // `#` may also be a symbol with a cost.
    rows.retain(|row| {
        !line_of(row).is_comment() || parser.is_value(row.field(0)) && parser.numbers_in(row) > 1
    });
    let width = rows.last().map_or(0, Record::width);
    let Some(first) = rows.iter().position(|row| parser.is_entry(row, width)) else {
        bail!("the cost table has no rows of a value and its cost")
    };
    let (above, rows) = rows.split_at_mut(first);
    if parser.separator == ' ' {
        // The words of a name are one column.
        let begins_column = |before: Option<&str>, own: &str| {
            parser.is_number(own) || before.is_none_or(|before| parser.is_number(before))
        };
        rows.iter_mut().for_each(|row| row.retain(begins_column));
    }
    let width = rows.iter().map(Record::width).max().unwrap_or(0);
    let header = above.last().filter(|last| last.width() >= 2 && last.width().abs_diff(width) <= 1);
    above[..first - usize::from(header.is_some())]
        .iter()
        .for_each(|title| warn(line_of(title).skipped_as_title()));

    let mut names: Vec<_> = header.iter().flat_map(|header| header.fields()).map(str::to_lowercase).collect();
    // R and a printed DataFrame give the index no name. With no header at all, R puts it alone in quotes.
    let has_unnamed_index = match header {
        Some(header) => {
            (parser.separator == ' ' || line_of(header).text.starts_with('"'))
                && rows.iter().all(|row| row.width() == header.width() + 1)
        }
        None => rows.iter().all(|row| line_of(row).quotes_only_first_field()),
    };
    if has_unnamed_index {
        names.insert(0, String::new());
    } else if parser.separator == ' ' && names.len() > width {
        // A name of several words has shifted the others.
        names.clear();
    }
    let columns = parser.columns(rows, &names, width)?;
    rows.iter().map(|row| parser.entry(row, columns)).collect()
}

/// The first mark with which most of the last lines have a cost after their first field; or else two fields.
fn separator(lines: &[Line<'_>]) -> char {
    let filled = || lines.iter().rev().filter(|line| !line.is_blank());
    // Where `#` is a symbol, every line may look like a comment.
    let last: Vec<_> = filled().filter(|line| !line.is_comment()).chain(filled().take(1)).take(5).collect();
    let count = |mark: char, test: fn(&str) -> bool| {
        let fields = |line: &&&Line<'_>| {
            Separator::Mark(mark).split(line.text).filter(|field| !field.is_empty()).skip(1).any(test)
        };
        last.iter().filter(fields).count()
    };
    // Of equals, the last is taken.
    let merit =
        |&mark: &char| (count(mark, |field| parse_cost(field).is_some()), count(mark, |_| true).min(1));
    [' ', '=', ',', '\t', ';'].into_iter().max_by_key(merit).unwrap_or(' ')
}

struct CostParser<'a> {
    separator: char,
    alphabet: &'a Alphabet,
    warn: Warn<'a>,
}

impl CostParser<'_> {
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

    fn numbers_in(&self, row: &Record) -> usize {
        row.fields().filter(|field| self.is_number(field)).count()
    }

    /// Whether a line is an entry of a table of `width` columns, perhaps with a typo, and so no title or header.
    fn is_entry(&self, row: &Record, width: usize) -> bool {
        let is_pandas_header = row.width() > 2 && row.fields().take(3).eq(["", "0", "1"]);
        let begins_with_digit = |field: &str| field.starts_with(|c: char| c.is_ascii_digit());
        match self.numbers_in(row) {
            0 => false,
            // Between spaces, a title such as `Costs in 2020` may be as wide as the table.
            1 if self.separator == ' ' => self.is_value(row.field(0)) || begins_with_digit(row.field(0)),
            1 => self.is_value(row.field(0)) || row.width() == width,
            _ => !is_pandas_header,
        }
    }

    /// The columns of the values and of the costs. `names` are the header's, in lower case.
    fn columns(&self, rows: &[Record], names: &[String], width: usize) -> Result<[usize; 2]> {
        let name = |column: usize| names.get(column).map_or("", String::as_str);
        let cells = |column: usize| rows.iter().map(move |row| row.field(column));
        let mut columns: Vec<_> =
            (0..width).filter(|&column| cells(column).any(|cell| !cell.is_empty())).collect();
        let has_more = columns.len() > 2;
        // A class may be called "barrier" or "none". Under no name, one number may be a slip that shifts its row.
        columns.retain(|&column| {
            let given = cells(column).filter(|cell| !is_none(cell));
            let (numbers, words): (Vec<_>, Vec<_>) = given.partition(|cell| self.is_number(cell));
            let is_numbers = numbers.len() >= words.len() || !numbers.is_empty() && name(column).is_empty();
            !has_more || is_numbers || COST_NAMES.contains(&name(column))
        });
        if columns.len() > 2
            && columns[0] == 0
            && names.first().is_some_and(|first| INDEX_NAMES.contains(&&**first))
        {
            columns.remove(0);
        }
        let costs: Vec<_> =
            columns.iter().copied().filter(|&column| COST_NAMES.contains(&name(column))).collect();
        let value = VALUE_NAMES
            .iter()
            .find_map(|known| columns.iter().copied().find(|&column| name(column) == *known));
        match (&columns[..], value, &costs[..]) {
            (&[first, second], ..) => {
                // Of two columns the value comes first, unless the header says the opposite.
                let speaks_of_cost =
                    |column| name(column).split([' ', '_', '.']).any(|word| COST_NAMES.contains(&word));
                let [value, cost] = if speaks_of_cost(first) && !speaks_of_cost(second) {
                    [second, first]
                } else {
                    [first, second]
                };
                if has_more && !name(cost).is_empty() && !speaks_of_cost(cost) {
                    (self.warn)(format!("the column {} is read as the costs", quoted(name(cost))).into());
                }
                Ok([value, cost])
            }
            ([_, rest @ ..], Some(value), &[cost]) if rest.iter().all(|&at| !name(at).is_empty()) => {
                Ok([value, cost])
            }
            ([_, _, .., last], ..) => {
                let row = rows.iter().find(|row| self.is_number(row.field(*last))).unwrap_or(&rows[0]);
                bail!(line row.line => "{TWO_COLUMNS}, and this line has {} of numbers: \
                    keep two, or name them 'value' and 'cost' in a header", columns.len())
            }
            _ => bail!(line rows[0].line => "{TWO_COLUMNS}, and this line lacks one"),
        }
    }

    fn entry(&self, row: &Record, columns: [usize; 2]) -> Result<CostEntry> {
        let (line, [values, text]) = (row.line, columns.map(|column| row.field(column)));
        if values.is_empty() || columns[1] >= row.fields().count() {
            bail!(line line => "{TWO_COLUMNS}, and this line lacks one");
        }
        let Some(cost) = parse_cost(text) else {
            bail!(line line => "the cost {} is not a number", quoted(text))
        };
        // Semicolons come with decimal commas, in the values too.
        let has_decimal_commas = self.separator == ';';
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
