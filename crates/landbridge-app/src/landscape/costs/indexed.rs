//! The costs that a table gives a map, in a few bits a cell.
//!
//! The plain way is to keep the map's values, and to look each one up in the table. But a table has few
//! distinct costs, so a cell keeps only the index of its own among them, packed into words:
//!
//! ```text
//! table    21=5,31..95=2,11=9        costs  [none, 2, 5, 9]: two bits a cell
//! values   41  21  12  82
//! indices   1   2   0   1
//! ```
//!
//! With 2, 4, 16 or 256 costs, the one index for none would double the bits. Then the last cost shares that index,
//! and the cells with no cost are marked apart. Unmarked memory is never touched, and so takes no room; and blocked
//! values need no mark, since their cost is never asked for.
//!
//! Threads fill different windows of the map at once. Two windows may share a word, so words are atomic, and
//! since they start as 0 it is enough to OR each index in.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use landbridge_io::error::Result;
use landbridge_io::raster::number::Number;
use landbridge_io::raster::value_set::ValueSet;
use landbridge_io::raster::values::{Block, Sample, each_type};
use landbridge_io::raster::window::Window;
use landbridge_support::memory::zeroed;
use landbridge_support::simd::vectorised;
use serde::{Deserialize, Serialize};

use crate::landscape::costs::table::CostTable;

#[derive(Serialize, Deserialize)]
pub(super) struct IndexedCosts {
    indices: Packed,
    /// The cost that each index stands for: NaN for the values that have none.
    pub(super) costs: Vec<f64>,
    /// A bit for each cell that has no cost, if the indices have no room to say so.
    marks: Option<Packed>,
    has_marks: AtomicBool,
}

/// A few bits for each cell.
#[derive(Serialize, Deserialize)]
struct Packed {
    /// A power of two, so that no cell straddles two words.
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
        blocked: Option<&ValueSet>,
        shape: (usize, usize),
    ) -> Result<(Self, IndexRules)> {
        let mut costs: Vec<_> = table.entries.iter().map(|&(_, cost)| cost).chain(table.nodata).collect();
        costs.sort_by(f64::total_cmp);
        costs.dedup();
        let index_of = |cost: f64| 1 + costs.partition_point(|&other| other < cost) as u32;

        // Without an entry for nodata, a table may name the nodata value like any other.
        let nodata_rule = nodata.zip(table.nodata).map(|(value, cost)| (ValueSet::nodata(value), cost));
        let sets = nodata_rule.into_iter().chain(table.entries).map(|(set, cost)| (set, index_of(cost)));
        let mut rules = IndexRules { sets: sets.collect(), missing: table.nodata.map_or(0, index_of) };

        let bits = (costs.len().max(2).next_power_of_two().ilog2() as usize).next_power_of_two();
        let is_full = costs.len() == 1 << bits;
        costs.insert(0, f64::NAN);
        if is_full {
            costs.swap_remove(0);
            // Nodata may be gap even if its value is blocked.
            rules.sets.extend(nodata.map(|value| (ValueSet::nodata(value), 0)));
            rules.sets.extend(blocked.map(|set| (set.clone(), 1)));
        }
        let indices = Packed::new(bits, shape)?;
        let marks = is_full.then(|| Packed::new(1, shape)).transpose()?;
        Ok((Self { indices, costs, marks, has_marks: AtomicBool::new(false) }, rules))
    }

    #[inline]
    pub(super) fn get(&self, row: usize, col: usize) -> f64 {
        let is_marked = |marks: &Packed| marks.get(row, col) == 1;
        if self.has_marks.load(Relaxed) && self.marks.as_ref().is_some_and(is_marked) {
            return f64::NAN;
        }
        self.costs[self.indices.get(row, col)]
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
            self.indices.store(row, window.cols.start, &indices);
            if let Some(marks) = self.marks.as_ref().filter(|_| indices.contains(&0)) {
                indices.iter_mut().for_each(|index| *index = u32::from(*index == 0));
                marks.store(row, window.cols.start, &indices);
                self.has_marks.store(true, Relaxed);
            }
        }
    }
}

impl Packed {
    fn new(bits: usize, (rows, cols): (usize, usize)) -> Result<Self> {
        let row_words = (cols * bits).div_ceil(64);
        Ok(Self { bits, row_words, words: zeroed(rows * row_words)? })
    }

    #[inline]
    fn get(&self, row: usize, col: usize) -> usize {
        let first_bit = col * self.bits;
        let word = self.words[row * self.row_words + first_bit / 64].load(Relaxed);
        (word >> (first_bit % 64) & ((1 << self.bits) - 1)) as usize
    }

    /// Stores the low bits of each value.
    fn store(&self, row: usize, first_col: usize, mut values: &[u32]) {
        let bits = self.bits;
        let mut bit = 64 * row * self.row_words + first_col * bits;
        vectorised(
            #[inline(always)]
            || {
                while !values.is_empty() {
                    let in_this_word;
                    (in_this_word, values) = values.split_at(values.len().min((64 - bit % 64) / bits));
                    let mut packed = 0;
                    for (place, &value) in in_this_word.iter().enumerate() {
                        packed |= (u64::from(value) & ((1 << bits) - 1)) << (place * bits);
                    }
                    self.words[bit / 64].fetch_or(packed << (bit % 64), Relaxed);
                    bit += in_this_word.len() * bits;
                }
            },
        )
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
        let (costs, rules) = IndexedCosts::new(
            table,
            nodata,
            Some(&ValueSet::parse("999", &Alphabet::Numbers).unwrap()),
            shape,
        )
        .unwrap();
        for window in (Window { rows: 0..shape.0, cols: 0..cols }).tiles(tile) {
            let rows = window.rows.clone().map(|row| &values[row * cols..][window.cols.clone()]);
            let values = Values::U16(rows.flatten().copied().collect());
            costs.fill(&rules, &window, &Block { values, missing: None });
        }
        costs
    }

    #[test]
    fn the_drawing_holds() {
        let costs = filled("21=5,31..95=2,11=9", None, &[41, 21, 12, 82], 4, (1, 4));
        assert_eq!((costs.indices.bits, costs.indices.words[0].load(Relaxed)), (2, 0b01_00_10_01));
        assert_eq!([0, 1, 3].map(|col| costs.get(0, col)), [2.0, 5.0, 2.0]);
        assert!(costs.get(0, 2).is_nan());
    }

    #[test]
    fn two_costs_take_one_bit_and_only_values_that_may_be_gap_are_marked() {
        let costs = filled("1=2,2=5", None, &[1, 2, 999], 3, (1, 3));
        assert_eq!((costs.indices.bits, costs.has_marks.load(Relaxed)), (1, false));
        for (unpriced, nodata) in [(7, None), (999, Some(Number::Int(999)))] {
            let costs = filled("1=2,2=5", nodata, &[1, 2, unpriced], 3, (1, 2));
            assert_eq!([0, 1].map(|col| costs.get(0, col)), [2.0, 5.0]);
            assert!(costs.get(0, 2).is_nan());
        }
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
