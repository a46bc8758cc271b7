//! The bridges that lie in one column or one row.
//!
//! Plainly: walk along each column and each row, remember the last land, forget it at a blocked cell, and
//! offer a bridge on coming to land after gap. Three tricks make that quick.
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
//! **Gaps of one cell are masked out where they are too short.** On a busy map they are most of the gaps. In
//! a column both ends of such a gap are passed over: its top sees land in the row below, and its bottom sees
//! land two rows above. The column's last land is then out of date, but is not read before the next gap
//! renews it.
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

use crate::bridges::sweep::columns::LastLand;
use crate::bridges::sweep::rows::Sweep;
use landbridge_support::bits::{self, Ripple, left_of, right_of};
use landbridge_support::error::Result;

impl<const BENDS: bool> Sweep<'_, BENDS> {
    /// Notes where land has ended above this row, and offers the bridges that come down to it.
    #[inline(always)]
    pub(super) fn look_down(&mut self, row: usize) -> Result<()> {
        let grid = &*self.row.regions.grid;
        let [two_above, above, level, below] =
            [-2, -1, 0, 1].map(|down| grid.land.row(row.wrapping_add_signed(down)));
        let too_short = self.too_short();

        let ends = |index: usize| above[index] & !level[index] & !(below[index] & too_short);
        for &col in self.marked.list(ends)? {
            self.columns.last[col] = LastLand { gap_since: row as u32, region: self.above.region(col) };
        }

        let (blocked, open) = (grid.blocked_row(row), &mut self.columns.open[..level.len()]);
        let begins = |index: usize| {
            let was_open = open[index];
            open[index] = was_open & !blocked[index] | level[index];
            let diagonal = if BENDS { left_of(above, index) | right_of(above, index) } else { 0 };
            level[index] & !above[index] & was_open & !(two_above[index] & too_short) & !diagonal
        };
        let cols = self.marked.list(begins)?;
        let mut room = self.offered.room_for(cols.len())?;
        for &col in cols {
            room.offer(self.columns.last_land(col), self.row.land(col), self.lengths);
        }
        Ok(())
    }

    /// Offers the bridges within this row.
    #[inline(always)]
    pub(super) fn look_across(&mut self, row: usize) -> Result<()> {
        let grid = &*self.row.regions.grid;
        let [above, level, below] = [-1, 0, 1].map(|down| grid.land.row(row.wrapping_add_signed(down)));
        let too_short = self.too_short();
        let blocked = grid.blocked_row(row);
        // Its carry would pass unchanged through the words that are left out.
        let mut ripple = Ripple::default();
        let right_ends = |index: usize| {
            let (land, before) =
                (level[index], level.get(index.wrapping_sub(1)).map_or(0, |word| word >> 62));
            let (left, two_left) = (land << 1 | before >> 1, land << 2 | before);
            // A gap is a bridge if it starts after land, and the first cell after it is land, and not
            // blocked.
            let reached = ripple.first_after(left & !land, land | blocked[index]) & land;
            let diagonal = if BENDS { left_of(above, index) | left_of(below, index) } else { 0 };
            reached & !(two_left & too_short) & !diagonal
        };
        let cols = self.marked.list(right_ends)?;
        let mut room = self.offered.room_for(cols.len())?;
        for &col in cols {
            let left_end = col - bits::zeros_before(level, col) - 1;
            room.offer(self.row.land(left_end), self.row.land(col), self.lengths);
        }
        Ok(())
    }

    /// A mask for the ends of gaps of one cell: all of them if such a gap is too short, and else none.
    #[inline(always)]
    fn too_short(&self) -> u64 {
        if self.lengths.least > 1 { u64::MAX } else { 0 }
    }
}
