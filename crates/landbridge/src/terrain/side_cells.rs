//! The cells that make a chain hold together where it steps across corners that do not join land.
//!
//! ```text
//! # . .      # s .      With 8 moves and connectivity 4, opening the chain's one cell c would join nothing.
//! . c .      . c s      So each diagonal step also opens a *side cell*.
//! . . #      . . #
//! ```

use landbridge_support::error::Result;
use landbridge_support::memory;
use rustc_hash::FxHashSet;

use crate::grid::cell::{At, Cell};
use crate::terrain::Terrain;

impl Terrain {
    /// The side cell of a step that needs one: the first in scan order that is gap, as `cell_at` has the map.
    pub(crate) fn side_cell(&self, [a, b]: [At; 2], cell_at: impl Fn(At) -> Option<Cell>) -> Option<At> {
        if !self.cuts_corners || a.row == b.row || a.col == b.col {
            return None;
        }
        let [upper, lower] = [a.min(b), a.max(b)];
        let sides = [At { row: upper.row, col: lower.col }, At { row: lower.row, col: upper.col }];
        sides.into_iter().find(|&at| cell_at(at) == Some(Cell::Gap) && self.cost_at(at).is_finite())
    }

    /// The `course` of gap cells between two ends, with the side cells of its steps. No cell is listed twice.
    pub(crate) fn with_side_cells(
        &self,
        [first, last]: [At; 2],
        course: Vec<At>,
        cell_at: impl Fn(At) -> Option<Cell>,
    ) -> Result<Vec<At>> {
        if !self.cuts_corners {
            return Ok(course);
        }
        let mut listed: FxHashSet<At> = course.iter().copied().collect();
        let mut cells = memory::with_capacity(2 * course.len() + 2)?;
        let mut before = first;
        for at in course.into_iter().chain([last]) {
            cells.extend(self.side_cell([before, at], &cell_at).filter(|&side| listed.insert(side)));
            cells.push(at);
            before = at;
        }
        cells.pop();
        Ok(cells)
    }
}
