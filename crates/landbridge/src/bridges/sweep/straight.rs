//! The bridges that lie in one column or one row.
//!
//! Plainly: walk along each column and each row, remember the last land, forget it at a blocked cell, and offer
//! a bridge on coming to land after gap. Three tricks make that quick.
//!
//! **Only the ends of a gap are visited.** They are found 64 columns at a time, from the bits of two rows:
//!
//! ```text
//! above   ##..#.#
//! row     #.#x.##
//! ends    .#..#..    above & !row: note the land above as the column's last
//! begins  ..#..#.    row & !above: offer a bridge from the column's last land, if the column is open
//! ```
//!
//! **Gaps of one cell are masked out where they are too short.** On a busy map they are most of the gaps. In a
//! column both ends of such a gap are passed over: its top sees land in the row below, and its bottom sees land
//! two rows above. The column's last land is then out of date, but is not read before the next gap renews it.
//!
//! **Where bridges may bend, one that ends diagonally past land is left out.** Here `u` is as far from `d` as
//! from `q`, and `d` is joined to `q` by one cell, the least possible. So the bent bridges do as well:
//!
//! ```text
//! .u
//! ..
//! d.
//! .q
//! ```

use std::hint::select_unpredictable;

use crate::bridges::sweep::Sweep;
use crate::support::bits::{self, LeftShift, Ripple, left_of, right_of};
use crate::support::error::Result;

impl Sweep<'_> {
    /// Notes where land has ended above this row, and offers the bridges that come down to it.
    #[inline(always)]
    pub(super) fn look_down<const BENDS: bool>(&mut self, row: usize) -> Result<()> {
        let regions = self.regions;
        let grid = &*regions.grid;
        let [two_above, above, level, below] =
            [-2, -1, 0, 1].map(|down| grid.land.row(row.wrapping_add_signed(down)));
        let words = level.iter().zip(above).zip(grid.blocked_row(row));
        for (index, ((&land, &up), &blocked)) in words.enumerate() {
            if (land ^ up) | blocked == 0 {
                continue;
            }
            let was_open = self.open[index];
            self.open[index] = was_open & !blocked | land;

            let runs_above = self.runs_above[index];
            let land_ends = up & !land & !self.too_short(below[index]);
            for bit in bits::ones(land_ends) {
                self.gap_since[64 * index + bit] = row as u32;
                self.last_region[64 * index + bit] = regions.region_in(runs_above, bit);
            }

            let runs = self.runs[index];
            let diagonal = if BENDS { left_of(above, index) | right_of(above, index) } else { 0 };
            let land_begins = land & !up & !self.too_short(two_above[index]);
            for bit in bits::ones(land_begins & was_open & !diagonal) {
                let upper = self.last_land(64 * index + bit);
                let lower = self.endpoint_in(runs, row, 64 * index + bit);
                self.candidates.offer([upper, lower], row - upper.at.row as usize - 1)?;
            }
        }
        Ok(())
    }

    /// Offers the bridges within this row.
    #[inline(always)]
    pub(super) fn look_across<const BENDS: bool>(&mut self, row: usize) -> Result<()> {
        let grid = &*self.regions.grid;
        let [above, level, below] = [-1, 0, 1].map(|down| grid.land.row(row.wrapping_add_signed(down)));
        let mut shift = LeftShift::default();
        let mut ripple = Ripple::default();
        // The column where the last gap of the earlier words starts.
        let mut earlier_gap = 0;
        for (index, (&land, &blocked)) in level.iter().zip(grid.blocked_row(row)).enumerate() {
            let left = shift.left(land);
            if (land ^ left) | blocked == 0 {
                continue;
            }
            let gap_starts = left & !land;
            let last_of = |starts: u64| {
                select_unpredictable(starts != 0, 64 * index + bits::last_one(starts), earlier_gap)
            };
            let two_left = left << 1 | level.get(index.wrapping_sub(1)).map_or(0, |word| word >> 62 & 1);
            let diagonal = if BENDS { left_of(above, index) | left_of(below, index) } else { 0 };
            // A gap is a bridge if the first cell after it is land, and not blocked.
            let reached = ripple.first_after(gap_starts, land | blocked) & land;
            for bit in bits::ones(reached & !self.too_short(two_left) & !diagonal) {
                let gap = last_of(gap_starts & bits::through(bit));
                let col = 64 * index + bit;
                self.candidates.offer([self.endpoint(row, gap - 1), self.endpoint(row, col)], col - gap)?;
            }
            earlier_gap = last_of(gap_starts);
        }
        Ok(())
    }

    /// Of the ends of gaps of one cell, those to pass over: all or none.
    #[inline(always)]
    fn too_short(&self, gaps_of_one: u64) -> u64 {
        if self.candidates.min_length > 1 { gaps_of_one } else { 0 }
    }
}
