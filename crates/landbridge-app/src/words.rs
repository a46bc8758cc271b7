//! Numbers as people read them.

use landbridge_io::geo::units::Unit;
use landbridge_io::message::Message;

/// `1234567` as `1,234,567`.
pub fn grouped(number: impl ToString) -> String {
    let digits = number.to_string();
    let groups: Vec<_> = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
    groups.join(",")
}

/// `1 region`, `2 regions`.
pub fn counted(count: impl ToString, noun: &str) -> String {
    with_noun(grouped(count), noun)
}

/// To four significant digits, or to a whole number if that has more.
pub fn rounded(value: f64) -> String {
    let decimals = if value == 0.0 { 0 } else { (3.0 - value.log10().floor()).clamp(0.0, 20.0) as usize };
    let text = format!("{value:.decimals$}");
    match text.split_once('.').map(|(whole, fraction)| (whole, fraction.trim_end_matches('0'))) {
        None => grouped(text),
        Some((whole, "")) => grouped(whole),
        Some((whole, fraction)) => format!("{}.{fraction}", grouped(whole)),
    }
}

/// Rounds up to four significant digits, unless the value is past them only by its own rounding.
pub fn at_least(value: f64) -> f64 {
    let step = 10f64.powf(value.log10().floor() - 3.0);
    if step.is_normal() { (value / step * (1.0 - 1e-13)).ceil() * step } else { value }
}

/// `5 minutes`, `3 hours` or `40 days`.
pub fn duration(seconds: f64) -> String {
    match (seconds / 60.0).round() {
        minutes @ ..120.0 => counted(minutes, "minute"),
        minutes @ ..4320.0 => counted((minutes / 60.0).round(), "hour"),
        minutes => counted((minutes / 1440.0).round(), "day"),
    }
}

pub fn percent(part: u64, whole: u64) -> String {
    format!("{:.1}%", 100.0 * part as f64 / whole.max(1) as f64)
}

/// A loss of fewer per cent than this is only rounding.
pub const NO_LOSS: f64 = 1e-12;

/// A number of per cent, to two decimals. What is more than nothing never reads as nothing.
pub fn per_cent(value: f64) -> String {
    match value.abs() {
        ..NO_LOSS => "0.00%".into(),
        ..0.005 if value > 0.0 => "<0.01%".into(),
        _ => format!("{value:.2}%"),
    }
}

/// `None` where an area would only repeat the number of cells.
pub fn area(area: f64, unit: Unit) -> Option<String> {
    match unit {
        Unit::Metre => Some(format!("{} ha", rounded(area / 1e4))),
        Unit::Map => Some(format!("{} square map units", rounded(area))),
        Unit::Cell => None,
    }
}

/// `1.8 ha`, or on a map with no unit, `20 cells`.
pub fn size(ground_area: f64, unit: Unit) -> String {
    area(ground_area, unit).unwrap_or_else(|| length(ground_area, "cell"))
}

/// `20 cells (1.8 ha)`.
pub fn cells_and_area(cells: u64, ground_area: f64, unit: Unit) -> String {
    counted(cells, "cell") + &area(ground_area, unit).map_or(String::new(), |area| format!(" ({area})"))
}

/// `unit` is a `length_unit`.
pub fn length(length: f64, unit: &str) -> String {
    match unit {
        "cell" => with_noun(rounded(length), "cell"),
        "map" => with_noun(rounded(length), "map unit"),
        "cost" => with_noun(rounded(length), "cost unit"),
        _ if length >= 1e4 => format!("{} km", rounded(length / 1e3)),
        _ => format!("{} m", rounded(length)),
    }
}

/// A `length_unit`, as a legend names it.
pub fn unit_name(unit: &str) -> &str {
    match unit {
        "cell" => "cells",
        "map" => "map units",
        "cost" => "cost units",
        _ => unit,
    }
}

fn with_noun(amount: String, noun: &str) -> String {
    format!("{amount} {noun}{}", if amount == "1" { "" } else { "s" })
}

pub fn position((row, col): (usize, usize)) -> String {
    format!("row {row}, column {col}")
}

/// A file's name without its folders, as either Windows or Unix writes them.
pub fn without_folder(path: &str) -> &str {
    path.rsplit(['/', '\\']).find(|part| !part.is_empty()).unwrap_or(path)
}

/// The indices and values of the `count` greatest values, greatest first; of equals, the earliest.
pub fn greatest(values: impl Iterator<Item = f64>, count: usize) -> Vec<(usize, f64)> {
    let mut top: Vec<(usize, f64)> = Vec::new();
    for (index, value) in values.enumerate() {
        top.insert(top.partition_point(|&(_, other)| other >= value), (index, value));
        top.truncate(count);
    }
    top
}

/// Indented lines, with each column aligned to the right.
pub fn table<const N: usize>(header: [&str; N], rows: impl IntoIterator<Item = [String; N]>) -> Vec<Message> {
    aligned([header.map(String::from)].into_iter().chain(rows).map(Vec::from).collect())
}

/// The same for rows of any one length, of which the first is the header.
pub fn aligned(mut rows: Vec<Vec<String>>) -> Vec<Message> {
    // An entry may be a name from the user's file, of any length.
    const MOST_LETTERS: usize = 60;
    for entry in rows.iter_mut().flatten() {
        if let Some((cut, _)) = entry.char_indices().nth(MOST_LETTERS) {
            entry.replace_range(cut.., "...");
        }
    }
    let width = |column: usize| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
    let widths: Vec<_> = (0..rows[0].len()).map(width).collect();
    let line = |row: &Vec<String>| -> String {
        row.iter().zip(&widths).map(|(entry, width)| format!("  {entry:>width$}")).collect()
    };
    rows.iter().map(|row| line(row).into()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_rounded_and_grouped() {
        let values = [0.0, 0.09, 1.0, 42.4264, 999.99, 1234.5678, 3805452.488];
        assert_eq!(values.map(rounded), ["0", "0.09", "1", "42.43", "1,000", "1,235", "3,805,452"]);
        let limits = [0.0, 0.1 + 0.2, 5.0, 941.54, 12341.0].map(|value| rounded(at_least(value)));
        assert_eq!(limits, ["0", "0.3", "5", "941.6", "12,350"]);
        assert_eq!([counted(1, "cell"), counted(1000, "cell")], ["1 cell", "1,000 cells"]);
        assert_eq!([length(9999.0, "m"), length(12346.0, "m")], ["9,999 m", "12.35 km"]);
    }
}
