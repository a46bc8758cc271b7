//! Cost tables: a value and its cost on each line.

use std::path::Path;

use crate::error::{Result, bail};
use crate::message::{Warn, quoted};
use crate::raster::number::parse_decimal;
use crate::read::input::Input;
use crate::read::text::fields::{Separator, could_be_thousands};
use crate::read::text::line::{gather, lines, read_all};
use crate::read::text::sniff::separator::first_present;

/// Each entry's line, values and cost.
pub fn read_pairs(path: &Path, warn: Warn<'_>) -> Result<Vec<(usize, String, f64)>> {
    let text = read_all(&Input::open(path)?)?;
    let lines = gather(lines(&text).filter(|line| !line.is_blank()))?;
    let last = lines
        .iter()
        .rfind(|line| !line.is_comment())
        .map_or("", |line| line.text.trim_end_matches([',', ';', '\t', ' ']));
    let separator = first_present(&[';', '\t', ',', '='], &[last.trim()]);

    let mut pairs = Vec::new();
    let (mut is_cost_first, grouping) = (false, if separator == Separator::Mark(';') { '.' } else { ',' });
    for line in lines {
        let mut fields = gather(separator.split(line.text).filter(|field| !field.is_empty()))?;
        if is_cost_first {
            fields.reverse();
        }
        let cost = fields.last().and_then(|cost| parse_decimal(cost));
        match (&fields[..], cost) {
            ([_, cost], Some(_)) if could_be_thousands(cost, grouping) => {
                bail!(line line.number => "the cost {} may have a thousands separator: write it without", quoted(cost))
            }
            // Beside decimal commas, a comma in the value is one too.
            ([values, _], Some(cost)) if separator == Separator::Mark(';') => {
                pairs.push((line.number, values.replace(',', "."), cost))
            }
            ([values, _], Some(cost)) => pairs.push((line.number, (*values).to_owned(), cost)),
            _ if line.is_comment() => {}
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
