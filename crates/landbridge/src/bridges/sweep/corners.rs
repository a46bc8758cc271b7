//! The bent bridges of the `Path` route, with connectivity 4 and nothing blocked.
//!
//! There a bridge's length is the rows plus the columns between its ends, less one. Plainly, every pair of land
//! cells would be offered. Two tricks leave few.
//!
//! **A bridge of the forest spans a rectangle with no other land in it.** Land inside would be nearer to both
//! ends, and two shorter bridges would do. So a bent bridge joins two outer corners, and the lower corner finds
//! the upper one by looking along its row, at the last land of each column:
//!
//! ```text
//! ###.....      Left of `q`, the last land comes lower and lower, like a staircase: `a`, then `b`.
//! ....a...      Only those steps span empty rectangles with `q`.
//! .b......
//! ......q#
//! ```
//!
//! **The look ends soon after a step that is no further up than across.** Every later step is nearer to that one
//! than to the corner. Once it is also further from the corner than that step is, its bridge is the longest side
//! of a triangle, which no minimum spanning forest needs.

use std::hint::select_unpredictable;

use crate::bridges::sweep::Sweep;
use crate::bridges::sweep::candidates::Endpoint;
use crate::support::bits::{self, left_of, right_of};
use crate::support::error::Result;

impl Sweep<'_> {
    /// Offers the bridges whose lower end is a corner in this row.
    #[inline(always)]
    pub(super) fn look_around_corners(&mut self, row: usize) -> Result<()> {
        let land = self.regions.grid.land.row(row);
        let above = self.regions.grid.land.row(row.wrapping_sub(1));
        for (index, tops) in land.iter().zip(above).map(|(land, up)| land & !up).enumerate() {
            if tops == 0 {
                continue;
            }
            let runs = self.runs[index];
            for (beside, way) in [(left_of(land, index), -1), (right_of(land, index), 1)] {
                let corners = tops & !beside;
                let diagonal = if way < 0 { left_of(above, index) } else { right_of(above, index) };
                // No step can be lower than one on the diagonal, so it is the whole staircase.
                for col in bits::ones(corners & diagonal).map(|bit| 64 * index + bit) {
                    let step = self.last_land(col.wrapping_add_signed(way));
                    self.candidates.offer([step, self.endpoint_in(runs, row, col)], 1)?;
                }
                for col in bits::ones(corners & !diagonal).map(|bit| 64 * index + bit) {
                    self.offer_staircase(self.endpoint_in(runs, row, col), land, way)?;
                }
            }
        }
        Ok(())
    }

    /// Offers the bridges from a corner to the steps on one side of it: -1 is left, and 1 is right.
    #[inline(always)]
    fn offer_staircase(&mut self, corner: Endpoint, land: &[u64], way: isize) -> Result<()> {
        let col = corner.at.col as usize;
        // Land in the corner's own row is inside every rectangle that passes it.
        let room = if way < 0 {
            bits::zeros_before(land, col)
        } else {
            bits::zeros_after(land, col).min(self.gap_since.len() - col - 1)
        };
        let mut reach = room.min(self.candidates.max_length as usize);
        let mut lowest = self.gap_since[col];
        let mut across = 0;
        while across < reach {
            across += 1;
            let col = col.wrapping_add_signed(way * across as isize);
            if self.gap_since[col] > lowest {
                lowest = self.gap_since[col];
                let up = (corner.at.row + 1 - lowest) as usize;
                self.candidates.offer([self.last_land(col), corner], across + up - 1)?;
                reach = select_unpredictable(up <= across, reach.min(across + up - 1), reach);
            }
        }
        Ok(())
    }
}
