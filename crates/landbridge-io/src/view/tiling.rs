//! A map cut into tiles: the rectangles of cells that each become one pixel, or one character.

use std::ops::Range;

use crate::raster::window::Window;
use crate::view::figure::Position;

/// The rows or the columns of a map, shared evenly among tiles.
#[derive(Debug, Clone, Copy)]
pub struct Axis {
    /// The map's row or column at which the first tile begins.
    pub first: usize,
    pub cells: usize,
    pub tiles: usize,
    /// The cells that the tiles would hold if the last were as long as the others.
    span: usize,
}

impl Axis {
    /// So many tiles, or one for each cell if the cells are fewer.
    pub fn at_most(range: Range<usize>, tiles: usize) -> Self {
        let cells = range.len();
        Self { first: range.start, cells, tiles: tiles.max(1).min(cells), span: cells }
    }

    /// Tiles of `step` cells each.
    pub fn in_steps(cells: usize, step: usize) -> Self {
        Self { first: 0, cells, tiles: cells.div_ceil(step), span: cells.next_multiple_of(step) }
    }

    pub fn range(&self) -> Range<usize> {
        self.first..self.first + self.cells
    }

    pub fn cells_per_tile(&self) -> f64 {
        self.span.max(1) as f64 / self.tiles.max(1) as f64
    }

    pub fn tile_of(&self, cell: usize) -> usize {
        ((cell - self.first) as u64 * self.tiles as u64 / self.span as u64) as usize
    }

    /// The cells whose [`tile_of`](Self::tile_of) is `tile`. There is at least one.
    pub fn cells_of(&self, tile: usize) -> Range<usize> {
        let start = |tile: usize| (tile as u64 * self.span as u64).div_ceil(self.tiles as u64) as usize;
        self.first + start(tile)..self.first + start(tile + 1).min(self.cells)
    }

    pub fn middle_of(&self, tile: usize) -> usize {
        let cells = self.cells_of(tile);
        cells.start + cells.len() / 2
    }
}

/// Tiles are counted in scan order.
#[derive(Debug, Clone, Copy)]
pub struct Tiling {
    pub rows: Axis,
    pub cols: Axis,
}

impl Tiling {
    pub fn tile_count(&self) -> usize {
        self.rows.tiles * self.cols.tiles
    }

    pub fn tile_of(&self, (row, col): Position) -> usize {
        self.rows.tile_of(row) * self.cols.tiles + self.cols.tile_of(col)
    }

    pub fn cells_of(&self, tile: usize) -> Window {
        Window {
            rows: self.rows.cells_of(tile / self.cols.tiles),
            cols: self.cols.cells_of(tile % self.cols.tiles),
        }
    }

    /// The tiles that share a side with one.
    pub fn neighbours(&self, tile: usize) -> impl Iterator<Item = usize> + use<> {
        let cols = self.cols.tiles;
        let above = tile.checked_sub(cols);
        let left = (!tile.is_multiple_of(cols)).then(|| tile - 1);
        let right = (!(tile + 1).is_multiple_of(cols)).then_some(tile + 1);
        let below = (tile + cols < self.tile_count()).then_some(tile + cols);
        [above, left, right, below].into_iter().flatten()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_cell_is_in_the_one_tile_that_claims_it() {
        for (cells, size) in (1..40).flat_map(|cells| (1..45).map(move |size| (cells, size))) {
            for axis in [
                Axis::at_most(0..cells, size),
                Axis::at_most(7..7 + cells, size),
                Axis::in_steps(cells, size),
            ] {
                let claimed =
                    (0..axis.tiles).flat_map(|tile| axis.cells_of(tile).map(move |cell| (cell, tile)));
                assert!(claimed.eq(axis.range().map(|cell| (cell, axis.tile_of(cell)))));
                assert!((0..axis.tiles).all(|tile| axis.tile_of(axis.middle_of(tile)) == tile));
            }
        }
    }
}
