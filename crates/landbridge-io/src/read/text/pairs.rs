//! Cost tables: a value and its cost on each line.

use std::path::Path;

use super::fields::{Separator, could_be_thousands};
use super::headers::is_comment;
use crate::error::{Result, bail};
use crate::message::{Warn, quoted};
use crate::read::input::Input;

/// Each entry's line, values and cost.
pub fn read_pairs(path: &Path, warn: Warn<'_>) -> Result<Vec<(usize, String, f64)>> {
    let text = super::read_all(&Input::open(path)?)?;
    let is_blank = |text: &str| text.chars().all(|c| c.is_whitespace() || ",;\"".contains(c));
    let lines: Vec<_> = super::lines(&text).filter(|line| !is_blank(line.text)).collect();
    let last = lines
        .iter()
        .rfind(|line| !is_comment(line.text))
        .map_or("", |line| line.text.trim_end_matches([',', ';', '\t', ' ']));
    let mark = [';', '\t', ',', '='].into_iter().find(|&mark| last.trim().contains(mark));
    let separator = mark.map_or(Separator::Spaces, Separator::Mark);

    let (mut pairs, mut fields) = (Vec::new(), Vec::new());
    let (mut is_cost_first, grouping) = (false, if mark == Some(';') { '.' } else { ',' });
    for line in lines {
        separator.split(line.text, &mut fields);
        fields.retain(|field| !field.is_empty());
        if is_cost_first {
            fields.reverse();
        }
        let cost = fields.last().and_then(|cost| cost.replacen(',', ".", 1).parse::<f64>().ok());
        match (&fields[..], cost) {
            ([_, cost], Some(_)) if could_be_thousands(cost, grouping) => {
                bail!(line line.number => "the cost {} may have a thousands separator: write it without", quoted(cost))
            }
            // Beside decimal commas, a comma in the value is one too.
            ([values, _], Some(cost)) if mark == Some(';') => {
                pairs.push((line.number, values.replace(',', "."), cost))
            }
            ([values, _], Some(cost)) => pairs.push((line.number, (*values).to_owned(), cost)),
            _ if is_comment(line.text) => {}
            ([first, ..], _)
                if pairs.is_empty()
                    && first.chars().count() > 1
                    && first.starts_with(char::is_alphabetic) =>
            {
                is_cost_first = fields.len() == 2 && first.eq_ignore_ascii_case("cost");
                if fields.len() != 2 {
                    warn(format!("{}: line {} is skipped as a title", path.display(), line.number).into());
                }
            }
            ([_, cost], None) => bail!(line line.number => "the cost {} is not a number", quoted(cost)),
            _ => {
                bail!(line line.number => "a cost table has two columns, a value and its cost, and this line has {}", fields.len())
            }
        }
    }
    if pairs.is_empty() {
        bail!("the cost table has no rows of a value and its cost");
    }
    Ok(pairs)
}
