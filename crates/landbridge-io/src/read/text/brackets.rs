//! Rows in brackets, as JSON, Python and NumPy print them.

use super::Line;
use crate::error::{Result, bail};
use crate::message::quoted;

/// The text inside each innermost pair of brackets, which may run over several lines.
pub(super) fn rows(text: &str, first_line: usize) -> Result<Vec<Line<'_>>> {
    let (mut rows, mut number) = (Vec::new(), first_line);
    let (mut depth, mut row_depth) = (0, None);
    let mut open: Option<(usize, usize)> = None;
    let mut stray: Option<(usize, usize)> = None;
    let refuse = |(at, line): (usize, usize)| {
        let word =
            text[at..].split(|c: char| c.is_whitespace() || ",[]".contains(c)).next().unwrap_or_default();
        match word {
            "..." => {
                bail!(line line => "NumPy has left cells out at '...': save the array with numpy.save or numpy.savetxt")
            }
            _ => bail!(line line => "{} stands outside the brackets of a row", quoted(word)),
        }
    };
    let start = text.find('[').unwrap_or(0);
    for (at, symbol) in text.char_indices().skip_while(|&(at, _)| at < start) {
        match symbol {
            '\n' if text[..at].ends_with('\r') => {}
            '\n' | '\r' => number += 1,
            '[' => {
                stray.map_or(Ok(()), refuse)?;
                (depth, open) = (depth + 1, Some((at + 1, number)));
            }
            ']' if depth == 0 => bail!(line number => "this bracket closes nothing"),
            ']' => {
                if let Some((from, line)) = open.take() {
                    if depth > 2 || *row_depth.get_or_insert(depth) != depth {
                        bail!(line line => "the brackets do not make a map of two dimensions");
                    }
                    rows.push(Line { number: line, text: &text[from..at] });
                    stray = None;
                }
                stray.map_or(Ok(()), refuse)?;
                depth -= 1;
            }
            symbol if symbol.is_whitespace() || matches!(symbol, ',' | ';') => {}
            _ => stray = stray.or(Some((at, number))),
        }
    }
    if depth > 0 {
        bail!(line number => "the file is cut short: a bracket is not closed");
    }
    let is_ending = |&(at, _): &(usize, usize)| {
        [")", "dtype=", "shape=", "}"].iter().any(|end| text[at..].starts_with(end))
    };
    stray.filter(|stray| !is_ending(stray)).map_or(Ok(()), refuse)?;
    Ok(rows)
}
