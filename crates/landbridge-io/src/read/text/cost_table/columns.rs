//! Telling which columns of a cost table hold the values and the costs.

use crate::error::{Result, bail};
use crate::message::quoted;
use crate::raster::number::parse_decimal;
use crate::read::text::cost_table::{Row, Table, is_none};
use crate::read::text::fields::Separator;

/// Parts of the names that a header gives to the costs.
const COST_NAMES: [&str; 5] = ["cost", "resist", "friction", "impedance", "weight"];
/// Parts of those that it gives to the values, the surest first.
const VALUE_NAMES: [&str; 5] = ["value", "code", "class", "cover", "id"];
/// What pandas, R and ArcGIS call an index.
const INDEX_NAMES: [&str; 9] = ["", "unnamed: 0", "index", "x", "...1", "oid", "oid_", "objectid", "rowid"];

impl Table<'_> {
    /// The header's names in lower case, if the lines above the rows end in one. The other lines are titles.
    pub(super) fn column_names(&self, above: &[Row<'_>], rows: &[Row<'_>]) -> Vec<String> {
        let width = rows.iter().map(Row::width).max().unwrap_or(0);
        let is_header = |line: &&Row<'_>| {
            // A line with a number may be a row with a typo, unless it counts the columns as pandas does.
            let is_count = line.filled().zip(0..).all(|(name, number)| name.parse() == Ok(number));
            let is_words = line.filled().all(|name| parse_decimal(name).is_none());
            line.width() >= 2 && line.width().abs_diff(width) <= 1 && (is_words || is_count)
        };
        let header = above.last().filter(is_header);
        for Row { line, .. } in &above[..above.len() - usize::from(header.is_some())] {
            (self.warn)(
                format!("line {} is skipped as a title: {}", line.number, quoted(line.text.trim())).into(),
            );
        }
        let Some(header) = header else { return Vec::new() };
        let mut names: Vec<_> = header.fields.iter().map(|name| name.to_lowercase()).collect();
        // R's `write.table` and a printed DataFrame give the index no name.
        let may_have_index = self.separator == Separator::Spaces || header.line.text.starts_with('"');
        if may_have_index && rows.iter().all(|row| row.width() == header.width() + 1) {
            names.insert(0, String::new());
        }
        names
    }

    /// The columns of the values and of the costs.
    pub(super) fn columns(&self, rows: &[Row<'_>], names: &[String]) -> Result<(usize, usize)> {
        let name = |column: usize| names.get(column).map_or("", String::as_str);
        let width = rows.iter().map(Row::width).max().unwrap_or(0);
        let mut candidates: Vec<_> =
            (0..width).filter(|&column| rows.iter().any(|row| !row.field(column).is_empty())).collect();
        let has_more = candidates.len() > 2;
        if has_more {
            candidates.retain(|&column| self.holds_numbers(rows, column, name(column)));
        }
        if candidates.len() > 2 && candidates[0] == 0 && has_index(rows, names) {
            candidates.remove(0);
        }

        let is_cost = |&column: &usize| COST_NAMES.iter().any(|part| name(column).contains(part));
        let (costs, others): (Vec<_>, Vec<_>) = candidates.iter().copied().partition(is_cost);
        let named_value =
            VALUE_NAMES.iter().find_map(|part| others.iter().find(|&&column| name(column).contains(part)));
        let all_are_named = candidates.iter().skip(1).all(|&column| !name(column).is_empty());
        match (&candidates[..], &costs[..], named_value) {
            ([_, _], &[cost], _) => Ok((others[0], cost)),
            (&[value, cost], ..) => {
                if has_more && !name(cost).is_empty() {
                    (self.warn)(format!("the column {} is read as the costs", quoted(name(cost))).into());
                }
                Ok((value, cost))
            }
            (_, &[cost], Some(&value)) if all_are_named => Ok((value, cost)),
            ([_, _, .., last], ..) => {
                let row = rows.iter().find(|row| self.is_number(row.field(*last))).unwrap_or(&rows[0]);
                bail!(line row.line.number =>
                    "a cost table has two columns, a value and its cost, and this line has {} of numbers: \
                     keep two, or name them 'value' and 'cost' in a header", candidates.len())
            }
            _ => Err(rows[0].lacks_a_column()),
        }
    }

    /// Whether a column may be the values or the costs, as against names.
    fn holds_numbers(&self, rows: &[Row<'_>], column: usize, name: &str) -> bool {
        let fields = || rows.iter().map(|row| row.field(column));
        let words = fields().filter(|field| !is_none(field) && !self.is_number(field)).count();
        // A class may be called "barrier" or "none". Under no name, one number may be a slip that shifts its row.
        let numbers = fields().filter(|field| !is_none(field) && self.is_number(field)).count();
        numbers >= words || numbers > 0 && name.is_empty()
    }
}

/// Whether the first column only counts the rows. With no header, R shows that by putting it alone in quotes.
fn has_index(rows: &[Row<'_>], names: &[String]) -> bool {
    match names.first() {
        Some(first) => INDEX_NAMES.contains(&first.as_str()),
        None => rows.iter().all(|row| row.line.quotes_only_first_field()),
    }
}
