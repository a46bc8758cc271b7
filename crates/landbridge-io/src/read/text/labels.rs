//! Telling the labels of rows or columns from cells.

use std::collections::HashSet;

use super::fields;
use crate::raster::number::Number;

/// A field's value, with either decimal mark.
fn loose_value(field: &str) -> Option<Number> {
    fields::value(&field.replacen(',', ".", 1))
}

/// The fields as numbers, if all are written as such.
fn numbers(fields: &[&str]) -> Option<Vec<f64>> {
    let number = |field: &&str| loose_value(field).filter(|_| !field.starts_with(char::is_alphabetic));
    fields.iter().map(|field| number(field).map(Number::to_f64)).collect()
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

/// Four or more numbers in a row, from anywhere.
pub(super) fn is_count(fields: &[&str]) -> bool {
    fields.len() > 3 && each_step(fields, |step| step == 1.0)
}

/// A count, or three or more numbers in order, as in a part of a table or along an axis.
pub(super) fn are_labels(fields: &[&str]) -> bool {
    counts_up(fields)
        || fields.len() > 2 && (each_step(fields, |step| step > 0.0) || each_step(fields, |step| step < 0.0))
}

/// A count that is unlikely to be cells: it is long, or goes past the values below, or they are not integers.
pub(super) fn is_long_count(names: &[&str], rows: &[Vec<&str>]) -> bool {
    let is_like_last = |field: &&str| Some(field) == names.last();
    counts_up(names) && (names.len() >= 8 || names.len() >= 3 && !rows.iter().flatten().any(is_like_last))
}
