//! The costs that a table gives a map, in a few bits a cell.
//!
//! The plain way is to keep the map's values, and to look each one up in the table. But a table has few
//! distinct costs, so a cell keeps only the index of its own among them, packed into words:
//!
//! ```text
//! table    21=5,31..95=2        costs  [none, 2, 5]: two bits a cell
//! values   41  21  11  82
//! indices   1   2   0   1
//! ```
//!
//! Threads fill different windows of the map at once. Two windows may share a word, so words are atomic, and
//! since they start as 0 it is enough to OR each index in.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use landbridge::internal::zeroed;
use landbridge_io::error::Result;
use landbridge_io::raster::number::Number;
use landbridge_io::raster::value_set::ValueSet;
use landbridge_io::raster::values::{Block, Sample, each_type};
use landbridge_io::raster::window::Window;
use serde::{Deserialize, Serialize};

use crate::landscape::costs::table::CostTable;

#[derive(Serialize, Deserialize)]
pub(super) struct IndexedCosts {
    /// The distinct costs in rising order, after a NaN for the values that have none.
    pub(super) costs: Vec<f64>,
    /// A power of two, so that no index straddles two words.
    bits: usize,
    row_words: usize,
    words: Vec<AtomicU64>,
}

/// A table, as the index that each set of values takes. The first rule that fits holds.
#[derive(Default)]
pub(super) struct IndexRules {
    sets: Vec<(ValueSet, u32)>,
    /// For NaN and masked cells.
    missing: u32,
}

impl IndexedCosts {
    /// Room for a map's costs, and the rules by which to [`fill`](Self::fill) it.
    pub(super) fn new(
        table: CostTable,
        nodata: Option<Number>,
        (rows, cols): (usize, usize),
    ) -> Result<(Self, IndexRules)> {
        let mut costs: Vec<_> = table.entries.iter().map(|&(_, cost)| cost).chain(table.nodata).collect();
        costs.sort_by(f64::total_cmp);
        costs.dedup();
        let index_of = |cost: f64| 1 + costs.partition_point(|&other| other < cost) as u32;

        // Without an entry for nodata, a table may name the nodata value like any other.
        let nodata_rule = nodata.zip(table.nodata).map(|(value, cost)| (ValueSet::nodata(value), cost));
        let sets = nodata_rule.into_iter().chain(table.entries).map(|(set, cost)| (set, index_of(cost)));
        let rules = IndexRules { sets: sets.collect(), missing: table.nodata.map_or(0, index_of) };

        let bits = (costs.len().max(1).ilog2() as usize + 1).next_power_of_two();
        let row_words = (cols * bits).div_ceil(64);
        costs.insert(0, f64::NAN);
        Ok((Self { costs, bits, row_words, words: zeroed(rows * row_words)? }, rules))
    }

    #[inline]
    pub(super) fn get(&self, row: usize, col: usize) -> f64 {
        let first_bit = col * self.bits;
        let word = self.words[row * self.row_words + first_bit / 64].load(Relaxed);
        self.costs[(word >> (first_bit % 64) & ((1 << self.bits) - 1)) as usize]
    }

    pub(super) fn fill(&self, rules: &IndexRules, window: &Window, block: &Block<'_>) {
        each_type!(&block.values, values => self.fill_values(rules, window, values, block.missing.as_deref()))
    }

    fn fill_values<T: Sample>(
        &self,
        rules: &IndexRules,
        window: &Window,
        values: &[T],
        missing: Option<&[bool]>,
    ) {
        let ranges: Vec<_> = rules
            .sets
            .iter()
            .flat_map(|(set, index)| set.ranges::<T>().map(|range| (range, *index)))
            .collect();
        let index_of = |value: T| match ranges.iter().find(|((low, high), _)| *low <= value && value <= *high)
        {
            Some(&(_, index)) => index,
            None if value.is_nan() => rules.missing,
            None => 0,
        };
        // Bytes have few enough values to look them all up beforehand.
        let index_of_byte: Option<[u32; 256]> =
            (size_of::<T>() == 1).then(|| std::array::from_fn(|byte| index_of(T::from_key(byte as u64))));

        let width = window.cols.len();
        let mut indices = vec![0; width];
        for (line, row) in window.rows.clone().enumerate() {
            let cells = indices.iter_mut().zip(&values[line * width..]);
            match &index_of_byte {
                Some(table) => cells.for_each(|(index, value)| *index = table[value.key() as u8 as usize]),
                None => cells.for_each(|(index, &value)| *index = index_of(value)),
            }
            if let Some(missing) = missing {
                let cells = indices.iter_mut().zip(&missing[line * width..]);
                cells.filter(|(_, is_missing)| **is_missing).for_each(|(index, _)| *index = rules.missing);
            }
            self.store(row, window.cols.start, &indices);
        }
    }

    fn store(&self, row: usize, first_col: usize, mut indices: &[u32]) {
        let mut bit = 64 * row * self.row_words + first_col * self.bits;
        while !indices.is_empty() {
            let in_this_word;
            (in_this_word, indices) = indices.split_at(indices.len().min((64 - bit % 64) / self.bits));
            let packed = in_this_word.iter().rfold(0, |word, &index| word << self.bits | u64::from(index));
            self.words[bit / 64].fetch_or(packed << (bit % 64), Relaxed);
            bit += in_this_word.len() * self.bits;
        }
    }
}

#[cfg(test)]
mod tests {
    use landbridge_io::raster::value_set::Alphabet;
    use landbridge_io::raster::values::Values;

    use super::*;

    fn filled(
        table: &str,
        nodata: Option<Number>,
        values: &[u16],
        cols: usize,
        tile: (usize, usize),
    ) -> IndexedCosts {
        let shape = (values.len() / cols, cols);
        let table = CostTable::from_text(table, &Alphabet::Numbers).unwrap();
        let (costs, rules) = IndexedCosts::new(table, nodata, shape).unwrap();
        for window in (Window { rows: 0..shape.0, cols: 0..cols }).tiles(tile) {
            let rows = window.rows.clone().map(|row| &values[row * cols..][window.cols.clone()]);
            let values = Values::U16(rows.flatten().copied().collect());
            costs.fill(&rules, &window, &Block { values, missing: None });
        }
        costs
    }

    #[test]
    fn the_drawing_holds() {
        let costs = filled("21=5,31..95=2", None, &[41, 21, 11, 82], 4, (1, 4));
        assert_eq!((costs.bits, costs.words[0].load(Relaxed)), (2, 0b01_00_10_01));
        assert_eq!([0, 1, 3].map(|col| costs.get(0, col)), [2.0, 5.0, 2.0]);
        assert!(costs.get(0, 2).is_nan());
    }

    #[test]
    fn an_entry_for_nodata_overrides_its_value() {
        let nodata = Some(Number::Int(9));
        assert_eq!(filled("1..9=2", nodata, &[9], 1, (1, 1)).get(0, 0), 2.0);
        assert_eq!(filled("1..9=2,nodata=7", nodata, &[9], 1, (1, 1)).get(0, 0), 7.0);
    }

    #[test]
    fn every_width_of_index_and_window_keeps_the_costs() {
        let mut rng = fastrand::Rng::with_seed(1);
        for count in [1, 2, 3, 4, 15, 16, 255, 256, 300] {
            let table: Vec<_> = (0..count).map(|value| format!("{value}={}", count - value)).collect();
            let values: Vec<u16> = (0..5 * 150).map(|_| rng.u16(..count)).collect();
            let costs = filled(&table.join(","), None, &values, 150, (2, rng.usize(1..150)));
            for (index, value) in values.into_iter().enumerate() {
                assert_eq!(costs.get(index / 150, index % 150), f64::from(count - value));
            }
        }
    }
}
