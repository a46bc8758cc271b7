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
use crate::support::bits::{self, LeftShift, Ripple, left_of, right_of};
use crate::support::error::Result;

impl<const BENDS: bool> Sweep<'_, BENDS> {
    /// Notes where land has ended above this row, and offers the bridges that come down to it.
    #[inline(always)]
    pub(super) fn look_down(&mut self, row: usize) -> Result<()> {
        let grid = &*self.row.regions.grid;
        let [two_above, above, level, below] =
            [-2, -1, 0, 1].map(|down| grid.land.row(row.wrapping_add_signed(down)));
        let too_short = self.too_short();

        let ends =
            above.iter().zip(level).zip(below).map(|((up, land), down)| up & !land & !(down & too_short));
        for &col in self.marked.list(ends)? {
            self.columns.last[col] = LastLand { gap_since: row as u32, region: self.above.region(col) };
        }

        let words =
            level.iter().zip(above).zip(two_above).zip(grid.blocked_row(row)).zip(&mut self.columns.open);
        let begins = words.enumerate().map(|(index, ((((land, up), two_up), blocked), open))| {
            let was_open = std::mem::replace(open, *open & !blocked | land);
            let diagonal = if BENDS { left_of(above, index) | right_of(above, index) } else { 0 };
            land & !up & was_open & !(two_up & too_short) & !diagonal
        });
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
        let mut one_left = LeftShift::default();
        let mut two_left = LeftShift::default();
        let mut ripple = Ripple::default();
        let right_ends =
            level.iter().zip(grid.blocked_row(row)).enumerate().map(|(index, (&land, &blocked))| {
                let left = one_left.left(land);
                // A gap is a bridge if it starts after land, and the first cell after it is land, and not
                // blocked.
                let reached = ripple.first_after(left & !land, land | blocked) & land;
                let diagonal = if BENDS { left_of(above, index) | left_of(below, index) } else { 0 };
                reached & !(two_left.left(left) & too_short) & !diagonal
            });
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
