//! The header that pandas, R or a spreadsheet puts above a grid, and the index that may come with it.
//!
//! ```text
//! pandas       without its index    R's write.table     along axes
//! ,0,1,2       0,1,2                "V1" "V2" "V3"      y,15,45,75
//! 0,1,1,0      1,1,0                "1" 1 1 0           90,1,1,0
//! 1,0,0,1      0,0,1                "2" 0 0 1           60,0,0,1
//! ```

use crate::raster::number::parse_decimal;
use crate::read::text::fields::{self, Separator};
use crate::read::text::line::Line;

/// Among so many rows, a column of cells is hardly in order by chance, and each common value occurs.
const MANY_ROWS: usize = 200;

/// What a header says of the columns.
#[derive(Clone, Copy, Default)]
pub(super) struct ColumnNames {
    /// The count includes the index, and is 0 without a header.
    pub(super) count: usize,
    pub(super) has_index: bool,
}

impl ColumnNames {
    /// Reads the first of `lines`, if it is a header. With `is_told`, the user has said that it is.
    pub(super) fn sniff(lines: &[Line<'_>], separator: Separator, is_told: bool) -> Option<Self> {
        let (line, rows) = (lines[0], &lines[1..lines.len().min(MANY_ROWS)]);
        if separator == Separator::Nothing || line.is_comment() {
            return None;
        }
        let count = separator.width(line.text);
        let names = separator.first_fields(line.text);
        let (&corner, rest) = names.split_first()?;
        let width = rows.iter().map(|row| separator.width(row.text)).max()?;
        let column = first_column(rows, separator);
        let has_numbers =
            |row: &Line<'_>| !are_words(separator.first_fields(row.text).get(1..).unwrap_or(&[]));
        let could_be_index = are_in_order(&column) || are_words(&column) && rows.iter().all(has_numbers);

        // R's `write.table` and a printed DataFrame give the index no name. Words with no quotes may be a title,
        // so it takes more than a few numbers in order to make an index below them.
        if count + 1 == width {
            let are_names = are_words(&names) && (are_words(&column) || counts_up(&column));
            let is_header =
                is_told || line.text.contains('"') || count > 1 && (are_names || are_in_order(&names));
            return (is_header && could_be_index).then_some(Self { count: width, has_index: true });
        }
        // A count is unlikely to be cells if it is long, or if its last number is not among them.
        let is_in_rows =
            |name: &str| rows.iter().any(|row| separator.split(row.text).any(|cell| cell == name));
        let is_long_count = |names: &[&str]| {
            counts_up(names) && (names.len() >= 8 || names.len() >= 3 && !is_in_rows(names[names.len() - 1]))
        };
        let has_index = match corner.to_lowercase().as_str() {
            "" => is_told || are_words(rest) || could_be_index && are_in_order(rest) || is_long_count(rest),
            "index" | "id" | "row" | "rows" | "unnamed: 0" | "x" | "y" => {
                could_be_index && (are_words(rest) || are_in_order(rest))
            }
            _ => could_be_index && are_words(&[corner]) && rest.len() >= 3 && are_in_order(rest),
        };
        // Words between spaces are more likely a title, and are skipped as one.
        let is_named = count == width && width > 1 && are_words(&names) && separator != Separator::Spaces;
        let is_numbered = corner == "0" && is_long_count(&names);
        (count >= width && (has_index || is_named || is_numbered)).then_some(Self { count, has_index })
    }
}

pub(super) fn first_column<'t>(rows: &[Line<'t>], separator: Separator) -> Vec<&'t str> {
    rows.iter().take(MANY_ROWS).map(|row| separator.split(row.text).next().unwrap_or_default()).collect()
}

fn are_words(fields: &[&str]) -> bool {
    let is_word = |field: &&str| fields::value(field).is_none() && parse_decimal(field).is_none();
    !fields.is_empty() && fields.iter().all(is_word)
}

/// Whether all are numbers, and the step from each to the next passes `test`.
pub(super) fn each_step(fields: &[&str], test: impl Fn(f64) -> bool) -> bool {
    let numbers: Option<Vec<f64>> = fields.iter().map(|field| parse_decimal(field)).collect();
    numbers.is_some_and(|numbers| numbers.windows(2).all(|pair| test(pair[1] - pair[0])))
}

/// Whether they count up from 0 or from 1.
fn counts_up(fields: &[&str]) -> bool {
    let first = fields.first().and_then(|first| parse_decimal(first));
    matches!(first, Some(0.0 | 1.0)) && each_step(fields, |step| step == 1.0)
}

/// Whether they count up, or are in order as along an axis. Any two numbers are in order, so that takes three.
pub(super) fn are_in_order(fields: &[&str]) -> bool {
    let is_monotonic = || each_step(fields, |step| step > 0.0) || each_step(fields, |step| step < 0.0);
    counts_up(fields) || fields.len() >= 3 && is_monotonic()
}
