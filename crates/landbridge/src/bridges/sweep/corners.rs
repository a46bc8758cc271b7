//! The bent bridges of the `Path` route, with connectivity 4 and nothing blocked.
//!
//! There a bridge's length is the rows plus the columns between its ends, less one. Plainly, every pair of
//! land cells would be offered. Two tricks leave few.
//!
//! **A bridge of the forest spans a rectangle with no other land in it.** Land inside would be nearer to both
//! ends, and two shorter bridges would do. So a bent bridge joins two outer corners, and the lower corner
//! finds the upper one by looking along its row, at the last land of each column:
//!
//! ```text
//! ###.....      Left of `q`, the last land comes lower and lower, like a staircase: `a`, then `b`.
//! ....a...      Only those steps span empty rectangles with `q`.
//! .b......
//! ......q#
//! ```
//!
//! **The look ends soon after a step that is no further up than across.** Every later step is nearer to that
//! one than to the corner. Once it is also further from the corner than that step is, its bridge is the
//! longest side of a triangle, which no minimum spanning forest needs.

use std::hint::select_unpredictable;

use crate::bridges::sweep::candidates::{Candidate, Endpoint};
use crate::bridges::sweep::rows::Sweep;
use landbridge_support::bits::{self, left_of, right_of};
use landbridge_support::error::Result;
use landbridge_support::simd::Isa;

impl<const BENDS: bool> Sweep<'_, BENDS> {
    /// Offers the bridges from the corners in this row to the land above them on one side: -1 is left, and 1
    /// is right.
    #[inline(always)]
    pub(super) fn look_around_corners<const WAY: isize>(&mut self, isa: Isa, row: usize) -> Result<()> {
        let land = self.regions.grid.land.row(row);
        let above = self.regions.grid.land.row(row.wrapping_sub(1));
        let beside = |words, index| if WAY < 0 { left_of(words, index) } else { right_of(words, index) };
        let corners = |index: usize| land[index] & !above[index] & !beside(land, index);

        // No step can be lower than one on the diagonal, so it is the whole staircase.
        let on_diagonal = |index| corners(index) & beside(above, index);
        let cols = self.marked.list(isa, land.len(), on_diagonal)?;
        let mut room = self.offered.room_for(cols.len())?;
        let (own, lengths) = (self.lanes.row(self.regions, row), self.lengths);
        for &col in cols {
            let from = self.columns.last[col.wrapping_add_signed(WAY)].region;
            room.offer(Candidate { from, end: own.land(col), length: 1, across: WAY as i32 }, lengths);
        }
        drop(room);

        let mut marked = std::mem::take(&mut self.marked);
        for &col in marked.list(isa, land.len(), |index| corners(index) & !beside(above, index))? {
            self.offer_staircase::<WAY>(self.lanes.row(self.regions, row).land(col), land)?;
        }
        self.marked = marked;
        Ok(())
    }

    #[inline(always)]
    fn offer_staircase<const WAY: isize>(&mut self, corner: Endpoint, land: &[u64]) -> Result<()> {
        let last = &self.columns.last[..];
        let col = corner.at.col as usize;
        // Land in the corner's own row is inside every rectangle that passes it.
        let room = if WAY < 0 {
            bits::zeros_before(land, col)
        } else {
            bits::zeros_after(land, col).min(last.len() - col - 1)
        };
        let mut reach = room.min(self.lengths.greatest as usize);
        let mut lowest = last[col].gap_since;
        let mut across = 0;
        while across < reach {
            across += 1;
            let col = col.wrapping_add_signed(WAY * across as isize);
            if last[col].gap_since > lowest {
                lowest = last[col].gap_since;
                let up = (corner.at.row + 1 - lowest) as usize;
                let (length, offset) = ((up + across - 1) as u32, (WAY * across as isize) as i32);
                let candidate = Candidate { from: last[col].region, end: corner, length, across: offset };
                self.offered.room_for(1)?.offer(candidate, self.lengths);
                reach = select_unpredictable(up <= across, reach.min(across + up - 1), reach);
            }
        }
        Ok(())
    }
}
