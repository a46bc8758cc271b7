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

use crate::bridges::sweep::candidates::Candidate;
use crate::bridges::sweep::columns::LastLand;
use crate::bridges::sweep::rows::Sweep;
use landbridge_support::bits::{self, Ripple, left_of, right_of};
use landbridge_support::error::Result;
use landbridge_support::simd::Isa;

impl<const BENDS: bool> Sweep<'_, BENDS> {
    /// Notes where land has ended above this row, and offers the bridges that come down to it.
    #[inline(always)]
    pub(super) fn look_down(&mut self, isa: Isa, row: usize) -> Result<()> {
        let grid = &*self.regions.grid;
        let (two_above, above) = (grid.land.row(row.wrapping_sub(2)), grid.land.row(row.wrapping_sub(1)));
        let (level, below) = (grid.land.row(row), grid.land.row(row + 1));
        let too_short = self.too_short();

        let ends = |index: usize| above[index] & !level[index] & !(below[index] & too_short);
        let (row_above, last) =
            (self.lanes.row(self.regions, row.wrapping_sub(1)), &mut self.columns.last[..]);
        for &col in self.marked.list(isa, level.len(), ends)? {
            last[col] = LastLand { gap_since: row as u32, region: row_above.region(col) };
        }

        let (blocked, open) = (&grid.blocked_row(row)[..level.len()], &mut self.columns.open[..level.len()]);
        let begins = |index: usize| {
            let was_open = open[index];
            open[index] = was_open & !blocked[index] | level[index];
            let diagonal = if BENDS { left_of(above, index) | right_of(above, index) } else { 0 };
            level[index] & !above[index] & was_open & !(two_above[index] & too_short) & !diagonal
        };
        let cols = self.marked.list(isa, level.len(), begins)?;
        let mut room = self.offered.room_for(cols.len())?;
        let (own, lengths) = (self.lanes.row(self.regions, row), self.lengths);
        for &col in cols {
            let LastLand { gap_since, region } = last[col];
            room.offer(
                Candidate { from: region, end: own.land(col), length: row as u32 - gap_since, across: 0 },
                lengths,
            );
        }
        Ok(())
    }

    /// Offers the bridges within this row.
    #[inline(always)]
    pub(super) fn look_across(&mut self, isa: Isa, row: usize) -> Result<()> {
        let grid = &*self.regions.grid;
        let (above, level, below) =
            (grid.land.row(row.wrapping_sub(1)), grid.land.row(row), grid.land.row(row + 1));
        let too_short = self.too_short();
        let right_ends = |index: usize| {
            let (land, before) =
                (level[index], level.get(index.wrapping_sub(1)).map_or(0, |word| word >> 62));
            let (left, two_left) = (land << 1 | before >> 1, land << 2 | before);
            let diagonal = if BENDS { left_of(above, index) | left_of(below, index) } else { 0 };
            land & !left & !(two_left & too_short) & !diagonal
        };
        let cols = if grid.may_have_blocked() {
            let (blocked, mut ripple) = (grid.blocked_row(row), Ripple::default());
            // A gap is a bridge if it starts after land, and the first cell after it is land, and not blocked.
            self.marked.list(isa, level.len(), |index| {
                let land = level[index];
                right_ends(index) & ripple.first_after(left_of(level, index) & !land, land | blocked[index])
            })?
        } else {
            self.marked.list(isa, level.len(), right_ends)?
        };
        // The row's first land ends no bridge.
        let first_land = cols.first().filter(|&&col| bits::zeros_before(level, col) == col);
        let cols = &cols[usize::from(first_land.is_some())..];
        let mut room = self.offered.room_for(cols.len())?;
        let (own, lengths) = (self.lanes.row(self.regions, row), self.lengths);
        for &col in cols {
            let length = bits::zeros_before(level, col) as u32;
            let from = own.region(col - length as usize - 1);
            room.offer(Candidate { from, end: own.land(col), length, across: -(length as i32) - 1 }, lengths);
        }
        Ok(())
    }

    /// A mask for the ends of gaps of one cell: all of them if such a gap is too short, and else none.
    #[inline(always)]
    fn too_short(&self) -> u64 {
        if self.lengths.least > 1 { u64::MAX } else { 0 }
    }
}
