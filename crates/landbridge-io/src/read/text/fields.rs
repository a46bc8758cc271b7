//! Splitting a line into cells, and reading each.

use super::Line;
use crate::raster::number::Number;

/// What stands between the cells of a row.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Separator {
    /// A comma, a semicolon or a tab. Cells may be empty.
    Mark(char),
    Spaces,
    /// Each digit is a cell.
    Nothing,
}

fn is_separator(c: char) -> bool {
    c.is_whitespace() || matches!(c, ',' | ';')
}

/// A line's words, whatever separates or encloses them.
pub(super) fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c| is_separator(c) || matches!(c, '"' | '\'' | '[' | ']')).filter(|word| !word.is_empty())
}

/// How much of a line is values, from 0 to 1: by its words, or by its digits if it is one word.
pub(super) fn numeric_share(text: &str) -> f64 {
    let words: Vec<_> = words(text).take(1000).collect();
    match words[..] {
        [] => 0.0,
        [word] if value(word).is_none() => {
            word.chars().filter(char::is_ascii_digit).count() as f64 / word.chars().count() as f64
        }
        _ => words.iter().filter(|word| value(word).is_some()).count() as f64 / words.len() as f64,
    }
}

/// A cell's value; NaN for nodata.
#[inline]
pub(super) fn value(field: &str) -> Option<Number> {
    const NODATA: [&str; 8] = ["", "NA", "N/A", "#N/A", "<NA>", "null", "None", "--"];
    Number::parse(field).or_else(|| {
        NODATA.iter().any(|word| field.eq_ignore_ascii_case(word)).then_some(Number::Float(f64::NAN))
    })
}

impl Separator {
    /// The one that most of the last rows have between their cells.
    pub(super) fn of(rows: &[Line<'_>]) -> Self {
        let numeric = rows.iter().rev().filter(|row| numeric_share(row.text) >= 0.5);
        let rows: Vec<_> = numeric.take(20).map(|row| row.text.trim_matches([' ', '\u{a0}'])).collect();
        let most = |test: &dyn Fn(&str) -> bool| {
            2 * rows.iter().filter(|row| test(row)).count() >= rows.len().max(1)
        };
        let any = |test: &dyn Fn(&str) -> bool| rows.iter().any(|row| test(row));
        let inside = |mark: char| move |row: &str| row.trim_matches(is_separator).contains(mark);
        if most(&inside(';')) {
            Self::Mark(';')
        } else if most(&inside('\t'))
            && !any(&|row| row.split('\t').any(|field| field.trim().contains(' ')))
            && !most(&|row| row.contains(",\t"))
        {
            Self::Mark('\t')
        } else if most(&inside(',')) {
            Self::Mark(',')
        } else if most(&|row| row.trim_matches(is_separator).contains(char::is_whitespace)) {
            Self::Spaces
        } else if most(&|row| words(row).all(|word| word.len() > 1 && is_packed(word)))
            && !any(&|row| row.starts_with([',', ';']))
        {
            Self::Nothing
        } else {
            // One value a row, perhaps beside empty cells.
            [';', ',']
                .into_iter()
                .find(|&mark| any(&|row| row.contains(mark)))
                .map_or(Self::Spaces, Self::Mark)
        }
    }

    /// Replaces `fields` by those of a line, without their quotes and spaces.
    pub(super) fn split<'a>(self, text: &'a str, fields: &mut Vec<&'a str>) {
        fields.clear();
        let trimmed = text.trim_end_matches(is_separator).trim_start();
        match self {
            Self::Nothing => {
                let text = unquoted(trimmed);
                fields.extend(text.char_indices().map(|(at, c)| &text[at..at + c.len_utf8()]));
            }
            Self::Spaces if !text.contains(['"', '\'']) => fields.extend(trimmed.split_whitespace()),
            Self::Spaces => fields.extend(
                outside_quotes(trimmed, char::is_whitespace).filter(|field| !field.is_empty()).map(unquoted),
            ),
            Self::Mark(mark) => fields.extend(outside_quotes(text, |c| c == mark).map(unquoted)),
        }
    }
}

/// Digits, perhaps with a typo, as against one number with a sign, a point or a name.
fn is_packed(word: &str) -> bool {
    word.bytes().all(|byte| byte.is_ascii_digit()) || value(word).is_none()
}

fn outside_quotes(text: &str, is_separator: impl Fn(char) -> bool) -> impl Iterator<Item = &str> {
    let mut is_quoted = false;
    text.split(move |c| {
        is_quoted ^= c == '"';
        !is_quoted && is_separator(c)
    })
}

#[inline]
fn unquoted(field: &str) -> &str {
    let field = field.trim();
    let inside = |quote| field.strip_prefix(quote)?.strip_suffix(quote);
    inside('"').or_else(|| inside('\'')).map_or(field, str::trim)
}

/// Whether `mark` may group thousands here rather than begin a fraction, as in `1,234`.
pub(super) fn could_be_thousands(field: &str, mark: char) -> bool {
    let parts = field.trim_start_matches('-').split_once(mark);
    parts.is_some_and(|(whole, rest)| {
        (1..=3).contains(&whole.len()) && !whole.starts_with('0') && rest.len() == 3
    })
}
