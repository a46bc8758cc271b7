//! The step from each gap cell of a tile towards its nearest land, in four bits a gap cell.

use crate::bridges::flood::voronoi::tiling::TileBounds;
use crate::grid::Grid;
use crate::grid::cell::At;
use landbridge_support::error::Result;
use landbridge_support::{bits, memory};

/// The step of a cell that the flood has not reached. The others are indices of `STEPS`.
pub(super) const NO_STEP: u8 = 8;

/// A cell's place in the list is the number of gap cells before it, which the grid's bits give.
#[derive(Default)]
pub(super) struct BackSteps {
    /// The gap cells before each row.
    row_starts: Vec<u32>,
    /// The steps, two to a byte.
    pairs: Vec<u8>,
}

impl BackSteps {
    /// `row_of` gives a byte for each of the tile's cells in a row, and 64 more. The low four bits are the step.
    #[inline(always)]
    pub(super) fn new<'a>(
        grid: &Grid,
        tile: &TileBounds,
        row_of: impl Fn(usize) -> &'a [u8],
    ) -> Result<Self> {
        let mut row_starts = memory::zeroed(tile.rows.len())?;
        let mut steps = memory::with_capacity(tile.cells() + 64)?;
        for (row, start) in tile.rows.clone().zip(&mut row_starts) {
            *start = steps.len() as u32;
            let cells = row_of(row);
            for (index, gap) in tile.gap_words(grid, row) {
                let firsts = bits::ones(gap & !(gap << 1));
                for (first, last) in firsts.zip(bits::ones(gap & !(gap >> 1))) {
                    // Copying a fixed length, and cutting it back, is quicker than copying each run's own.
                    let len = steps.len() + last + 1 - first;
                    steps.extend_from_slice(&cells[64 * index + first - tile.cols.start..][..64]);
                    steps.truncate(len);
                }
            }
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

    /// The step of a gap cell.
    #[inline(always)]
    pub(super) fn get(&self, grid: &Grid, tile: &TileBounds, at: At) -> u8 {
        let place = self.place(grid, tile, at);
        self.pairs[place / 2] >> (place % 2 * 4) & 15
    }

    #[inline(always)]
    pub(super) fn set(&mut self, grid: &Grid, tile: &TileBounds, at: At, step: u8) {
        let place = self.place(grid, tile, at);
        let shift = place % 2 * 4;
        let pair = &mut self.pairs[place / 2];
        *pair = *pair & !(15 << shift) | step << shift;
    }

    #[inline(always)]
    fn place(&self, grid: &Grid, tile: &TileBounds, at: At) -> usize {
        let (row, col) = at.pair();
        let up_to_cell = TileBounds { cols: tile.cols.start..col + 1, ..tile.clone() };
        let in_row: usize = up_to_cell.gap_words(grid, row).map(|(_, gap)| bits::count(gap)).sum();
        self.row_starts[row - tile.rows.start] as usize + in_row - 1
    }
}
