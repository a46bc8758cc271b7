//! Cost tables: what crossing a cell of each value costs.

use std::path::Path;

use landbridge_io::error::{Error, ErrorKind, Result};
use landbridge_io::message::{Warn, quoted};
use landbridge_io::raster::value_set::{Alphabet, ValueSet};
use landbridge_io::read::text::cost_table::{CostEntry, parse_cost, read_cost_table};

/// Sets of values, which overlap only where their costs agree.
#[derive(Default)]
pub(super) struct CostTable {
    pub(super) entries: Vec<(ValueSet, f64)>,
    /// The entry named `nodata`.
    pub(super) nodata: Option<f64>,
}

impl CostTable {
    /// Reads `21=5,22..24=50`. In `1,2=5,3=7`, values without a cost share the next one.
    pub(super) fn from_text(text: &str, alphabet: &Alphabet) -> Result<Self> {
        let mut table = Self::default();
        table.add_text(text, alphabet).map_err(|error| error.in_setting(option!(cost)))?;
        Ok(table)
    }

    pub(super) fn from_pairs(pairs: &[(String, f64)], alphabet: &Alphabet) -> Result<Self> {
        let mut table = Self::default();
        pairs.iter().try_for_each(|(values, cost)| table.add(values, *cost, alphabet))?;
        Ok(table)
    }

    pub(super) fn from_file(path: &Path, alphabet: &Alphabet, warn: Warn<'_>) -> Result<Self> {
        let mut table = Self::default();
        let in_file = |error: Error| error.in_file(path.display());
        for CostEntry { line, values, cost } in read_cost_table(path, alphabet, warn).map_err(in_file)? {
            let added = table.add(&values, cost, alphabet);
            added.map_err(|error| in_file(error.with_kind(ErrorKind::Data).on_line(line)))?;
        }
        Ok(table)
    }

    fn add_text(&mut self, text: &str, alphabet: &Alphabet) -> Result<()> {
        let mut rest = text;
        while !rest.trim().is_empty() {
            // The first character is never the sign, so that `=` can be a symbol.
            let Some((sign, _)) = rest.char_indices().skip(1).find(|&(_, c)| c == '=') else {
                return Err(Error::usage(format_args!(
                    "{} has no cost: write a table such as 21=5,22..24=50",
                    quoted(rest)
                )));
            };
            let (values, after) = (&rest[..sign], &rest[sign + 1..]);
            let (cost, next) = after.split_once(',').unwrap_or((after, ""));
            let Some(number) = parse_cost(cost.trim()).filter(|_| !cost.trim().is_empty()) else {
                return Err(Error::usage(format_args!("the cost {} is not a number", quoted(cost))));
            };
            self.add(values, number, alphabet)?;
            rest = next;
        }
        Ok(())
    }

    fn add(&mut self, values: &str, cost: f64, alphabet: &Alphabet) -> Result<()> {
        if cost.is_nan() || cost < 0.0 {
            return Err(Error::usage(format_args!(
                "the value {} costs {cost}: a cost must be 0 or more, not negative",
                values.trim()
            )));
        }
        if values.trim().eq_ignore_ascii_case("nodata") {
            self.nodata = Some(cost);
            return Ok(());
        }
        let set = ValueSet::parse(values, alphabet)?;
        let mut others = self.entries.iter().filter(|(_, other_cost)| *other_cost != cost);
        if let Some(value) = others.find_map(|(other, _)| set.shared_with(other)) {
            return Err(Error::usage(format_args!("the value {} has two costs", alphabet.describe(value))));
        }
        self.entries.push((set, cost));
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn entries(text: &str, alphabet: &Alphabet) -> Vec<(Vec<(u8, u8)>, f64)> {
        let table = CostTable::from_text(text, alphabet).unwrap();
        table.entries.iter().map(|(set, cost)| (set.ranges().collect(), *cost)).collect()
    }

    #[test]
    fn values_without_a_cost_share_the_next() {
        let expected = [(vec![(1, 1), (2, 2)], 5.0), (vec![(3, 9)], f64::INFINITY)];
        assert_eq!(entries("1,2=5, 3..9=inf,nodata=2", &Alphabet::Numbers), expected);
        assert_eq!(CostTable::from_text("NoData=2", &Alphabet::Numbers).unwrap().nodata, Some(2.0));
    }

    #[test]
    fn the_sign_may_be_a_symbol() {
        let symbols = Alphabet::Symbols(vec!['=', '#']);
        assert_eq!(entries("==2,#=3", &symbols), [(vec![(b'=', b'=')], 2.0), (vec![(b'#', b'#')], 3.0)]);
    }

    #[test]
    fn a_table_that_makes_no_sense_names_its_fault() {
        for (text, cause) in [
            ("1=2,3", "'3' has no cost"),
            ("1=x", "the cost 'x' is not a number"),
            ("1=-2", "must be 0 or more"),
            ("1..5=2,5=3", "the value 5 has two costs"),
        ] {
            let error = CostTable::from_text(text, &Alphabet::Numbers).err().unwrap().to_string();
            assert!(error.starts_with("cost: ") && error.contains(cause), "{error}");
        }
    }
}
