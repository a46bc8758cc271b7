//! Telling the labels of rows or columns from cells. The longer a pattern, the less likely that cells make it.

use std::collections::HashSet;

use crate::raster::number::{Number, parse_decimal};
use crate::read::text::fields;
use crate::read::text::sniff::sample::Sample;

/// Any two different numbers are in order, so it takes three to show anything.
pub(super) const ORDER_LEN: usize = 3;
/// Classes are often numbered in a row, as 41, 42, 43 are. So a count from anywhere takes four.
const COUNT_LEN: usize = 4;
/// A count of this length is a header even if the cells hold all its values.
const LONG_COUNT_LEN: usize = 8;

/// A field's value, with either decimal mark.
fn loose_value(field: &str) -> Option<f64> {
    fields::value(field).map(Number::to_f64).or_else(|| parse_decimal(field))
}

/// The fields as numbers, if all are written as such.
fn numbers(fields: &[&str]) -> Option<Vec<f64>> {
    fields
        .iter()
        .map(|field| loose_value(field).filter(|_| !field.starts_with(char::is_alphabetic)))
        .collect()
}

fn each_step(fields: &[&str], test: impl Fn(f64) -> bool) -> bool {
    numbers(fields).is_some_and(|numbers| numbers.windows(2).all(|pair| test(pair[1] - pair[0])))
}

pub(super) fn are_words(fields: &[&str]) -> bool {
    !fields.is_empty() && fields.iter().all(|field| loose_value(field).is_none())
}

pub(super) fn are_distinct(fields: &[&str]) -> bool {
    !fields.contains(&"") && HashSet::<_>::from_iter(fields).len() == fields.len()
}

/// 0, 1, 2... or 1, 2, 3...
pub(super) fn counts_up(fields: &[&str]) -> bool {
    let first = fields.get(..1).and_then(numbers);
    matches!(first.as_deref(), Some([0.0 | 1.0])) && each_step(fields, |step| step == 1.0)
}

/// Numbers in a row, from anywhere.
pub(super) fn is_count(fields: &[&str]) -> bool {
    fields.len() >= COUNT_LEN && each_step(fields, |step| step == 1.0)
}

/// A count, or numbers in order, as in a part of a table or along an axis.
pub(super) fn are_labels(fields: &[&str]) -> bool {
    let is_ordered = || each_step(fields, |step| step > 0.0) || each_step(fields, |step| step < 0.0);
    counts_up(fields) || fields.len() >= ORDER_LEN && is_ordered()
}

/// A count that is unlikely to be cells: it is long, or its last number is not written in the rows below.
pub(super) fn is_long_count(names: &[&str], rows: &Sample<'_>) -> bool {
    let len = names.len();
    counts_up(names) && (len >= LONG_COUNT_LEN || len >= ORDER_LEN && !rows.contains(names[len - 1]))
}

/// A digit for each of three or more cells, but with letters that look like digits, or the wrong separator.
pub(super) fn is_mistyped_row(text: &str, width: usize) -> bool {
    let cells = || text.split(|c: char| !c.is_alphanumeric()).filter(|cell| !cell.is_empty());
    let is_like_digit = |cell: &str| cell.len() == 1 && "0123456789OoIl".contains(cell);
    width >= 3
        && cells().count() == width
        && cells().all(is_like_digit)
        && fields::words(text).all(|word| fields::value(word).is_none())
}
