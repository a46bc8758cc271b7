//! Maps written as quoted strings, one for each cell or each row, as JSON, Python, NumPy and R write symbols.

use landbridge_support::memory::{gather, push};

use crate::error::Result;
use crate::read::text::line::Line;

/// One string in quotes.
struct Quoted {
    /// The strings of one line, or of one innermost pair of brackets, share a group.
    group: usize,
    line: usize,
    content: String,
}

/// The rows without their quotes, each with its line. There are none unless the text is only such strings.
pub(super) fn rows(lines: &[Line<'_>]) -> Result<Vec<(usize, String)>> {
    let strings = strings(lines)?;
    let groups = strings.chunk_by(|a, b| a.group == b.group);
    if strings.iter().all(|string| string.content.chars().count() == 1) {
        let row = |cells: &[Quoted]| (cells[0].line, cells.iter().map(|cell| &cell.content[..]).collect());
        return Ok(gather(groups.map(row))?);
    }
    // Longer strings are rows: all in one list, or one on each line.
    if ![1, strings.len()].contains(&groups.count()) {
        return Ok(Vec::new());
    }
    Ok(gather(strings.into_iter().map(|string| (string.line, string.content)))?)
}

fn strings(lines: &[Line<'_>]) -> Result<Vec<Quoted>> {
    let mut strings = Vec::new();
    let mut group = 0;
    let mut depth = 0;
    for line in lines {
        let mut rest = line.text;
        while let Some(symbol) = rest.chars().next() {
            let mut len = symbol.len_utf8();
            match symbol {
                '"' | '\'' if let Some((content, end)) = first_string(rest, symbol, depth > 0) => {
                    push(&mut strings, Quoted { group, line: line.number, content })?;
                    len = end;
                }
                '[' => depth += 1,
                ']' if depth > 0 => {
                    depth -= 1;
                    group += 1;
                }
                ',' | ';' | ' ' | '\t' => {}
                _ => return Ok(Vec::new()),
            }
            rest = &rest[len..];
        }
        group += usize::from(depth == 0);
    }
    Ok(if depth == 0 { strings } else { Vec::new() })
}

/// The string that `text` begins with, and its length there. In code, a backslash escapes.
fn first_string(text: &str, quote: char, is_code: bool) -> Option<(String, usize)> {
    let mut is_escaped = false;
    let end = 1 + text[1..].find(|symbol| {
        let is_end = symbol == quote && !is_escaped;
        is_escaped = is_code && symbol == '\\' && !is_escaped;
        is_end
    })?;
    let inside = &text[1..end];
    let string = if is_code && inside.contains('\\') {
        serde_json::from_str(&format!("\"{inside}\"")).ok()?
    } else {
        inside.to_owned()
    };
    (!string.is_empty()).then_some((string, end + 1))
}
