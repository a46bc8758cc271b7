//! Guessing what stands between the fields of a line.

use crate::read::text::fields::{self, Separator, may_separate};
use crate::read::text::line::Line;
use crate::read::text::sniff::FEW_ROWS;

/// The separator that most of the last rows have between their numbers. Semicolons and tabs are tried before commas,
/// which beside them are decimal marks.
pub(super) fn of_numbers(rows: &[Line<'_>]) -> Separator {
    let numeric = rows.iter().rev().filter(|row| row.is_mostly_numbers());
    let rows: Vec<_> = numeric.take(FEW_ROWS).map(|row| row.text.trim_matches([' ', '\u{a0}'])).collect();
    let most =
        |test: &dyn Fn(&str) -> bool| 2 * rows.iter().filter(|row| test(row)).count() >= rows.len().max(1);
    let any = |test: &dyn Fn(&str) -> bool| rows.iter().any(|row| test(row));
    let inside = |mark: char| move |row: &str| row.trim_matches(may_separate).contains(mark);
    // Tabs among spaces, or after commas, only line the columns up.
    let tabs_align = || {
        any(&|row| row.split('\t').any(|field| field.trim().contains(' ')))
            || most(&|row| row.contains(",\t"))
    };
    if most(&inside(';')) {
        Separator::Mark(';')
    } else if most(&inside('\t')) && !tabs_align() {
        Separator::Mark('\t')
    } else if most(&inside(',')) {
        Separator::Mark(',')
    } else if most(&|row| row.trim_matches(may_separate).contains(char::is_whitespace)) {
        Separator::Spaces
    } else if most(&|row| fields::words(row).all(is_packed)) && !any(&|row| row.starts_with([',', ';'])) {
        Separator::Nothing
    } else {
        // One value a row, perhaps beside empty cells.
        first_present(&[';', ','], &rows)
    }
}

/// Whether a word is several digits, perhaps with a typo, as against one number with a sign, a point or a name.
fn is_packed(word: &str) -> bool {
    word.len() > 1 && (word.bytes().all(|byte| byte.is_ascii_digit()) || fields::value(word).is_none())
}

/// The first of `marks` that any of the lines has; or else spaces.
pub(super) fn first_present(marks: &[char], lines: &[&str]) -> Separator {
    let found = marks.iter().find(|&&mark| lines.iter().any(|line| line.contains(mark)));
    found.map_or(Separator::Spaces, |&mark| Separator::Mark(mark))
}
