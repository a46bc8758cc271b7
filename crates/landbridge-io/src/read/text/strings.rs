//! Maps written as quoted strings, one for each cell or each row, as JSON, Python, NumPy and R write symbols.

use super::Line;

/// The rows without their quotes, each with its line; `None` unless the text is only such strings.
pub(super) fn rows(lines: &[Line<'_>]) -> Option<Vec<(usize, String)>> {
    // A group is the strings of one line, or of one innermost pair of brackets.
    let mut groups: Vec<Vec<(usize, String)>> = vec![Vec::new()];
    let mut depth = 0usize;
    for line in lines {
        let mut rest = line.text;
        while let Some(symbol) = rest.chars().next() {
            let mut len = symbol.len_utf8();
            match symbol {
                '"' | '\'' => {
                    let string;
                    (string, len) = first_string(rest, symbol, depth > 0)?;
                    groups.last_mut()?.push((line.number, string));
                }
                '[' => depth += 1,
                ']' => {
                    depth = depth.checked_sub(1)?;
                    groups.push(Vec::new());
                }
                ',' | ';' | ' ' | '\t' => {}
                _ => return None,
            }
            rest = &rest[len..];
        }
        if depth == 0 {
            groups.push(Vec::new());
        }
    }
    groups.retain(|group| !group.is_empty());
    if depth > 0 || groups.is_empty() {
        None
    } else if groups.iter().flatten().all(|(_, string)| string.chars().count() == 1) {
        Some(
            groups
                .iter()
                .map(|group| (group[0].0, group.iter().map(|(_, cell)| &cell[..]).collect()))
                .collect(),
        )
    } else {
        (groups.len() == 1 || groups.iter().all(|group| group.len() == 1)).then(|| groups.concat())
    }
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
