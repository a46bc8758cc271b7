//! A compact index of a map's gap cells.

use crate::grid::Grid;
use crate::grid::cell::At;
use crate::support::error::Result;
use crate::support::job::pieces;
use crate::support::{bits, memory};

/// Numbers the gap cells, so that a search keeps nothing for land and blocked cells. They are numbered in
/// tiles of 8 by 8, so that a cell's neighbours are close to it in memory whichever way a front moves.
pub(crate) struct GapIndex {
    row_tiles: usize,
    /// The gap cells of each tile, a byte a row, and how many come before it. Empty tiles surround the map.
    tiles: Vec<([u8; 8], usize)>,
    pub(crate) count: usize,
}

impl GapIndex {
    pub(crate) fn new(grid: &Grid) -> Result<Self> {
        let row_tiles = grid.cols().div_ceil(8) + 1;
        let mut tiles = memory::zeroed::<([u8; 8], usize)>((grid.rows().div_ceil(8) + 2) * row_tiles + 1)?;
        let mut count = 0;
        for (rows, tiles) in pieces(0..grid.rows(), 8).zip(tiles[row_tiles + 1..].chunks_mut(row_tiles)) {
            for row in rows {
                for (gap, tiles) in grid.gap_row(row).zip(tiles.chunks_mut(8)) {
                    tiles.iter_mut().zip(gap.to_le_bytes()).for_each(|(tile, byte)| tile.0[row % 8] = byte);
                }
            }
            for (gap, before) in tiles {
                *before = count;
                count += bits::count(u64::from_le_bytes(*gap));
            }
        }
        Ok(Self { row_tiles, tiles, count })
    }

    /// Whether a cell is gap, and its number if so; if not, some number up to `count`. `at` may be one step
    /// off the map.
    #[inline(always)]
    pub(crate) fn probe(&self, at: At) -> (bool, usize) {
        let (row, col) = (at.row.wrapping_add(8) as usize, at.col.wrapping_add(8) as usize);
        let (gap, before) = self.tiles[row / 8 * self.row_tiles + col / 8];
        let (gap, bit) = (u64::from_le_bytes(gap), 1 << (row % 8 * 8 + col % 8));
        (gap & bit != 0, before + bits::count(gap & (bit - 1)))
    }

    /// The number of a gap cell.
    #[inline(always)]
    pub(crate) fn get(&self, at: At) -> Option<usize> {
        let (is_gap, number) = self.probe(at);
        is_gap.then_some(number)
    }
}
