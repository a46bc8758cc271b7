//! Labelling one strip of an image of classes, as if the rest of the map were not there.
//!
//! The plain way is to compare each land cell with its neighbours in the row above, and to join the two in a
//! union-find if their classes are equal. Here the members are runs, whole rows are compared at once into bits,
//! and those are thinned to one for each pair of runs. Two runs first overlap where the later of them starts:
//!
//! ```text
//! upper      a a b b a a a
//! lower      a a a a a b a
//! straight   # # . . # . #     equal to the cell above
//! contacts   # . . . # . #     and at the start of either run
//! ```
//!
//! Under connectivity 8, two runs may also meet at a corner alone. Then one starts just where the other has ended.

use crate::regions::cuts::{CutStrip, StripRuns};
use landbridge_support::bits::{self, Ripple, count, prefixes, right_of};
use landbridge_support::connectivity::Connectivity;
use landbridge_support::error::Result;
use landbridge_support::simd::{Isa, mark_pairs};
use landbridge_support::{memory, union_find};

/// The regions of one strip, numbered from 1 in scan order.
pub(super) struct ClassStrip {
    pub(super) runs: StripRuns,
    /// The class of each region; region `n` is at index `n - 1`.
    pub(super) classes: Vec<u64>,
}

impl ClassStrip {
    /// Writes the strip's cuts, and finds its regions. The values of cells that are not land do not matter.
    #[inline(always)]
    pub(super) fn label<T: Copy + Eq + Into<u64>>(
        isa: Isa,
        strip: &mut CutStrip<'_>,
        image: &[T],
        connectivity: Connectivity,
    ) -> Result<Self> {
        let (cols, row_words) = (strip.cols, strip.row_words);
        let values = |row: usize| &image[row * cols..][..cols];
        let mut starts = memory::zeroed(strip.rows.len() * row_words)?;
        let mut runs_before = memory::zeroed::<usize>(strip.rows.len() + 1)?;
        for (row, starts) in starts.chunks_mut(row_words).enumerate() {
            strip.cut(isa, row, values(row), starts);
            runs_before[row + 1] = runs_before[row] + starts.iter().map(|&word| count(word)).sum::<usize>();
        }
        let row = |row: usize| Row {
            values: values(row),
            land: strip.land(row),
            starts: &starts[row * row_words..][..row_words],
            runs_before: runs_before[row] as u32,
        };

        let run_count = runs_before[strip.rows.len()];
        let mut linker = Linker {
            isa,
            parents: union_find::singletons(run_count)?,
            straight: memory::zeroed(row_words)?,
            slanted: memory::zeroed(row_words)?,
        };
        for index in 1..strip.rows.len() {
            let (upper, lower) = (row(index - 1), row(index));
            linker.link_straight(upper, lower);
            if connectivity == Connectivity::Eight && cols > 1 {
                linker.link_corners(upper, lower);
                linker.link_corners(lower, upper);
            }
        }

        let mut labels = linker.parents;
        let region_count = union_find::number(&mut labels, 0..run_count, 0);
        // All the runs of a region write the same class, which is quicker than asking which is its first.
        let mut classes = memory::zeroed(region_count as usize)?;
        let mut run = 0;
        for row in (0..strip.rows.len()).map(row) {
            bits::ones_in(row.starts).for_each(|col| {
                classes[labels[run] as usize - 1] = row.values[col].into();
                run += 1;
            });
        }
        runs_before.remove(0);
        Ok(Self { runs: StripRuns { values: labels, row_ends: runs_before }, classes })
    }
}

/// One row of a strip, whose runs are counted from 0.
#[derive(Clone, Copy)]
struct Row<'a, T> {
    values: &'a [T],
    land: &'a [u64],
    starts: &'a [u64],
    runs_before: u32,
}

/// A union-find of a strip's runs, and room for comparing two rows.
struct Linker {
    isa: Isa,
    parents: Vec<u32>,
    /// The land cells of the two rows that lie over or under land of their own class.
    straight: Vec<u64>,
    slanted: Vec<u64>,
}

impl Linker {
    /// Joins the runs of one class that share a column. The lower runs must not have been joined yet.
    #[inline(always)]
    fn link_straight<T: Copy + Eq>(&mut self, upper: Row<'_, T>, lower: Row<'_, T>) {
        let Self { isa, parents, straight, .. } = self;
        mark_pairs(*isa, upper.values, lower.values, T::eq, straight);
        let mut ripple = Ripple::default();
        let mut before = [upper.runs_before, lower.runs_before];
        for (index, straight) in straight.iter_mut().enumerate() {
            *straight &= upper.land[index] & lower.land[index];
            let starts = [upper.starts[index], lower.starts[index]];
            let first = ripple.first_after(starts[1], *straight);
            // At its first contact a lower run is still alone, so it can be hung on without a search.
            for prefix in prefixes(first) {
                let [upper, lower] = runs_through(before, starts, prefix);
                parents[lower as usize - 1] = parents[upper as usize - 1];
            }
            for prefix in prefixes(*straight & starts[0] & !first) {
                let [upper, lower] = runs_through(before, starts, prefix);
                union_find::union(parents, upper - 1, lower - 1);
            }
            before = runs_through(before, starts, u64::MAX);
        }
    }

    /// Joins each run of `left` to a run of its class in `right` that starts just after it.
    #[inline(always)]
    fn link_corners<T: Copy + Eq>(&mut self, left: Row<'_, T>, right: Row<'_, T>) {
        let Self { isa, parents, straight, slanted } = self;
        mark_pairs(*isa, left.values, &right.values[1..], T::eq, slanted);
        let mut before = [left.runs_before, right.runs_before];
        for (index, &slanted) in slanted.iter().enumerate() {
            let starts = [left.starts[index], right.starts[index]];
            let starts_alone = right_of(right.starts, index) & !right_of(straight, index);
            for prefix in prefixes(slanted & left.land[index] & starts_alone) {
                let [left, right] = runs_through(before, starts, prefix);
                union_find::union(parents, left - 1, right);
            }
            before = runs_through(before, starts, u64::MAX);
        }
    }
}

/// For each of two rows, how many runs have started by the end of a prefix of a word.
#[inline(always)]
fn runs_through(before: [u32; 2], starts: [u64; 2], prefix: u64) -> [u32; 2] {
    [before[0] + (starts[0] & prefix).count_ones(), before[1] + (starts[1] & prefix).count_ones()]
}
