//! Rows in brackets, as JSON, Python and NumPy print them.

use landbridge_support::memory::push;

use crate::error::{Result, bail};
use crate::message::quoted;
use crate::read::text::fields;
use crate::read::text::line::{Line, lines};

/// The rest of NumPy's `array(...)`, or of a JSON object, may follow the last bracket.
const ENDINGS: [&str; 4] = [")", "dtype=", "shape=", "}"];

/// Whether a line begins a list of values, as against a title that has a bracket.
pub(super) fn opens(line: &Line<'_>) -> bool {
    let Some((before, after)) = line.text.split_once('[') else { return false };
    let is_code = before.trim().is_empty() || before.trim_end().ends_with(['(', '=']);
    is_code && !line.is_comment() && fields::words(after).take(1).all(|word| fields::value(word).is_some())
}

/// The text inside each innermost pair of brackets, from the line `opening` of `text` on.
pub(super) fn rows<'t>(text: &'t str, opening: Line<'t>) -> Result<Vec<Line<'t>>> {
    let start = opening.text.as_ptr().addr() - text.as_ptr().addr() + opening.text.find('[').unwrap_or(0);
    let (mut rows, mut number, mut depth, mut is_in_row) = (Vec::new(), opening.number, 0, false);
    for piece in text[start..].split_inclusive(['[', ']']) {
        let first_word = |line: Line<'t>| Some((number + line.number - 1, fields::words(line.text).next()?));
        match lines(piece).find_map(first_word) {
            _ if is_in_row && piece.ends_with(']') => {
                push(&mut rows, Line { number, text: &piece[..piece.len() - 1] })?;
            }
            Some((number, word)) if depth > 0 || !ENDINGS.iter().any(|end| word.starts_with(end)) => {
                let hint = if word == "..." { ". NumPy has left cells out: use numpy.save" } else { "" };
                bail!(line number => "{} stands outside the brackets of a row{hint}", quoted(word))
            }
            _ => {}
        }
        number += lines(piece).count() - 1;
        is_in_row = piece.ends_with('[');
        depth += i32::from(is_in_row) - i32::from(piece.ends_with(']'));
        if !(0..=2).contains(&depth) {
            bail!(line number => "the brackets do not make a map of two dimensions");
        }
    }
    if depth > 0 {
        bail!(line number => "the file is cut short: a bracket is not closed");
    }
    Ok(rows)
}
