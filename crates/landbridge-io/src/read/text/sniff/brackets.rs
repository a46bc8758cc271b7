//! Rows in brackets, as JSON, Python and NumPy print them.

use landbridge_support::memory::push;

use crate::error::{Result, bail};
use crate::message::quoted;
use crate::read::text::fields::{self, may_separate};
use crate::read::text::line::{Line, lines};

/// What may follow the last bracket: the rest of NumPy's `array(...)`, or of a JSON object.
const ENDINGS: [&str; 4] = [")", "dtype=", "shape=", "}"];

/// Whether a line begins a list of values, as against a title that has a bracket.
pub(super) fn opens(line: &Line<'_>) -> bool {
    let Some((before, after)) = line.text.split_once('[') else { return false };
    let is_code = before.trim().is_empty() || before.trim_end().ends_with(['(', '=']);
    is_code
        && fields::words(after).next().is_none_or(|word| fields::value(word).is_some())
        && !line.is_comment()
}

/// The text inside each innermost pair of brackets from `first_line` on. A row may run over several lines.
pub(super) fn rows(text: &str, first_line: usize) -> Result<Vec<Line<'_>>> {
    let symbols = lines(text).skip(first_line - 1).flat_map(|line| {
        let start = line.text.as_ptr().addr() - text.as_ptr().addr();
        line.text.char_indices().map(move |(at, symbol)| (line.number, start + at, symbol))
    });
    let mut rows = Vec::new();
    let mut depth = 0;
    let mut row_depth = None;
    // The line and offset after the last bracket, if that opened one.
    let mut row: Option<(usize, usize)> = None;
    // The text from the first word since the last bracket. It is stray unless that opened a row.
    let mut word: Option<Line<'_>> = None;
    for (number, at, symbol) in symbols.skip_while(|&(.., symbol)| symbol != '[') {
        match symbol {
            '[' => {
                refuse_stray(word)?;
                depth += 1;
                row = Some((number, at + 1));
            }
            ']' if depth == 0 => bail!(line number => "this bracket closes nothing"),
            ']' => {
                if let Some((number, start)) = row.take() {
                    if depth > 2 || *row_depth.get_or_insert(depth) != depth {
                        bail!(line number => "the brackets do not make a map of two dimensions");
                    }
                    push(&mut rows, Line { number, text: &text[start..at] })?;
                    word = None;
                }
                refuse_stray(word)?;
                depth -= 1;
            }
            _ if may_separate(symbol) => {}
            _ => word = word.or(Some(Line { number, text: &text[at..] })),
        }
    }
    if depth > 0 {
        bail!(line lines(text).count() => "the file is cut short: a bracket is not closed");
    }
    refuse_stray(word.filter(|word| !ENDINGS.iter().any(|ending| word.text.starts_with(ending))))?;
    Ok(rows)
}

/// Refuses the word that `stray` begins with, which is in no row.
fn refuse_stray(stray: Option<Line<'_>>) -> Result<()> {
    let Some(Line { number, text }) = stray else { return Ok(()) };
    match text.split(|c: char| c.is_whitespace() || ",[]".contains(c)).next().unwrap_or_default() {
        "..." => {
            bail!(line number => "NumPy has left cells out at '...': save the array with numpy.save or numpy.savetxt")
        }
        word => bail!(line number => "{} stands outside the brackets of a row", quoted(word)),
    }
}
