//! The step from each gap cell of a tile towards its nearest land, in four bits a gap cell.

use crate::bridges::flood::voronoi::tiling::Bounds;
use crate::grid::Grid;
use crate::grid::cell::At;
use crate::support::error::Result;
use crate::support::{bits, memory};

/// The step of a cell that the flood has not reached. The others are indices of `STEPS`.
pub(super) const NO_STEP: u8 = 8;

/// A cell's place in the list is the number of gap cells before it, which the grid's bits give.
#[derive(Default)]
pub(super) struct BackSteps {
    /// The gap cells before each row.
    row_starts: Vec<u32>,
    /// Two steps to a byte.
    pairs: Vec<u8>,
}

impl BackSteps {
    /// `steps` are those of the tile's gap cells, in scan order.
    #[inline(always)]
    pub(super) fn new(grid: &Grid, tile: &Bounds, steps: &[u8]) -> Result<Self> {
        let mut row_starts = memory::zeroed(tile.rows.len())?;
        let mut count = 0;
        for (row, start) in tile.rows.clone().zip(&mut row_starts) {
            *start = count;
            count += tile.gap_words(grid, row).map(|(_, gap)| gap.count_ones()).sum::<u32>();
        }
        let mut pairs = memory::zeroed(steps.len().div_ceil(2))?;
        let (whole, rest) = steps.as_chunks();
        for (pair, [first, second]) in pairs.iter_mut().zip(whole) {
            *pair = first & 15 | second << 4;
        }
        if let [last] = rest {
            pairs[whole.len()] = last & 15;
        }
        Ok(Self { row_starts, pairs })
    }

    /// Whether the tile has yet to be flooded.
    pub(super) fn is_empty(&self) -> bool {
        self.row_starts.is_empty()
    }

    /// The step of the tile's gap cell number `place`.
    #[inline(always)]
    pub(super) fn nth(&self, place: usize) -> u8 {
        self.pairs[place / 2] >> (place % 2 * 4) & 15
    }

    /// The step of a gap cell.
    #[inline(always)]
    pub(super) fn get(&self, grid: &Grid, tile: &Bounds, at: At) -> u8 {
        self.nth(self.place(grid, tile, at))
    }

    #[inline(always)]
    pub(super) fn set(&mut self, grid: &Grid, tile: &Bounds, at: At, step: u8) {
        let place = self.place(grid, tile, at);
        let shift = place % 2 * 4;
        let pair = &mut self.pairs[place / 2];
        *pair = *pair & !(15 << shift) | step << shift;
    }

    #[inline(always)]
    fn place(&self, grid: &Grid, tile: &Bounds, at: At) -> usize {
        let (row, col) = at.pair();
        let up_to_cell = Bounds { cols: tile.cols.start..col + 1, ..tile.clone() };
        let in_row: usize = up_to_cell.gap_words(grid, row).map(|(_, gap)| bits::count(gap)).sum();
        self.row_starts[row - tile.rows.start] as usize + in_row - 1
    }
}
