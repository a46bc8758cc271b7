//! Splitting a line into fields, and reading the value of each.

use crate::raster::number::Number;

/// What stands between the cells of a row.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Separator {
    /// The mark is a comma, a semicolon or a tab. Cells may be empty.
    Mark(char),
    Spaces,
    /// Each digit is a cell.
    Nothing,
}

/// Guesses look at so many of a line's fields, so that they take little time and memory for any file.
const MANY_FIELDS: usize = 1000;

impl Separator {
    /// The count of a line's fields, up to the last that is not empty.
    pub(super) fn width(self, text: &str) -> usize {
        self.split(text).zip(1..).filter(|(field, _)| !field.is_empty()).last().map_or(0, |(_, count)| count)
    }

    /// The first fields of a line, without the empty ones that end it.
    pub(super) fn first_fields(self, text: &str) -> Vec<&str> {
        self.split(text).take(self.width(text).min(MANY_FIELDS)).collect()
    }

    /// The fields of a line, without their quotes and spaces.
    pub(super) fn split(self, text: &str) -> impl Iterator<Item = &str> {
        let trimmed = text.trim_end_matches(may_separate).trim_start();
        let mut rest = Some(match self {
            Self::Mark(_) => text,
            Self::Spaces => trimmed,
            Self::Nothing => unquoted(trimmed),
        });
        std::iter::from_fn(move || {
            let text = rest?;
            let field;
            (field, rest) = match self {
                Self::Mark(mark) => first_field(text, |c| c == mark),
                Self::Spaces if text.is_empty() => return None,
                Self::Spaces => first_field(text.trim_start(), char::is_whitespace),
                Self::Nothing => {
                    let (digit, after) = text.split_at(text.chars().next()?.len_utf8());
                    (digit, Some(after))
                }
            };
            Some(field)
        })
    }
}

/// The field up to the first separator that is not in quotes, and what follows that separator.
#[inline]
fn first_field(text: &str, is_separator: impl Fn(char) -> bool) -> (&str, Option<&str>) {
    let mut is_quoted = false;
    let parts = text.split_once(|c| {
        is_quoted ^= c == '"';
        !is_quoted && is_separator(c)
    });
    match parts {
        Some((field, rest)) => (unquoted(field), Some(rest)),
        None => (unquoted(text), None),
    }
}

#[inline]
fn unquoted(field: &str) -> &str {
    let field = field.trim();
    let inside = |quote| field.strip_prefix(quote)?.strip_suffix(quote);
    inside('"').or_else(|| inside('\'')).map_or(field, str::trim)
}

/// Whether a character is a separator in some grids of numbers.
pub(super) fn may_separate(c: char) -> bool {
    c.is_whitespace() || matches!(c, ',' | ';')
}

/// A line's words, whatever separates or encloses them. They serve before the separator is known.
pub(in crate::read) fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c| may_separate(c) || matches!(c, '"' | '\'' | '[' | ']')).filter(|word| !word.is_empty())
}

/// How much of a line is values, from 0 to 1: by its words, or by its digits if it is one word.
pub(super) fn numeric_share(text: &str) -> f64 {
    let words: Vec<_> = words(text).take(MANY_FIELDS).collect();
    match words[..] {
        [] => 0.0,
        [word] if value(word).is_none() => {
            word.chars().filter(char::is_ascii_digit).count() as f64 / word.chars().count() as f64
        }
        _ => words.iter().filter(|word| value(word).is_some()).count() as f64 / words.len() as f64,
    }
}

/// A cell's value, which is NaN for nodata.
#[inline]
pub(crate) fn value(field: &str) -> Option<Number> {
    const NODATA: [&str; 8] = ["", "NA", "N/A", "#N/A", "<NA>", "null", "None", "--"];
    Number::parse(field).or_else(|| {
        NODATA.iter().any(|word| field.eq_ignore_ascii_case(word)).then_some(Number::Float(f64::NAN))
    })
}

/// Whether `mark` may group thousands here rather than begin a fraction, as in `1,234`.
pub(super) fn could_be_thousands(field: &str, mark: char) -> bool {
    let parts = field.trim_start_matches('-').split_once(mark);
    parts.is_some_and(|(whole, rest)| {
        (1..=3).contains(&whole.len()) && !whole.starts_with('0') && rest.len() == 3
    })
}
