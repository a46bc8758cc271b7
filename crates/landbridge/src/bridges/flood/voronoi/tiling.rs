//! The map cut into square tiles, numbered in scan order.

use std::ops::Range;

use crate::grid::Grid;
use crate::grid::cell::At;
use landbridge_support::bits;
use landbridge_support::connectivity::STEPS;

#[derive(Clone, Copy)]
pub(super) struct Tiling {
    rows: usize,
    cols: usize,
    /// The base 2 logarithm of a tile's side.
    side_bits: u32,
    /// The tiles of one band, which is a row of tiles.
    across: usize,
}

/// The cells of one tile.
#[derive(Clone, Default)]
pub(super) struct TileBounds {
    pub(super) rows: Range<usize>,
    pub(super) cols: Range<usize>,
}

impl Tiling {
    /// `side` is a power of two.
    pub(super) fn new(grid: &Grid, side: usize) -> Self {
        Self {
            rows: grid.rows(),
            cols: grid.cols(),
            side_bits: side.ilog2(),
            across: grid.cols().div_ceil(side),
        }
    }

    pub(super) fn count(&self) -> usize {
        self.rows.div_ceil(1 << self.side_bits) * self.across
    }

    #[inline(always)]
    pub(super) fn bounds(&self, tile: usize) -> TileBounds {
        self.bounds_around(At::new(
            (tile / self.across) << self.side_bits,
            (tile % self.across) << self.side_bits,
        ))
    }

    /// The bounds of the tile that holds a cell.
    #[inline(always)]
    pub(super) fn bounds_around(&self, at: At) -> TileBounds {
        let side = 1 << self.side_bits;
        let [row, col] = [at.row, at.col].map(|place| place as usize & !(side - 1));
        TileBounds { rows: row..self.rows.min(row + side), cols: col..self.cols.min(col + side) }
    }

    /// The tile that holds a cell.
    #[inline(always)]
    pub(super) fn tile_at(&self, at: At) -> usize {
        (at.row >> self.side_bits) as usize * self.across + (at.col >> self.side_bits) as usize
    }

    /// The next tile in the direction `STEPS[step]`, unless the map ends there.
    pub(super) fn neighbour(&self, tile: usize, step: usize) -> Option<usize> {
        let (down, across) = STEPS[step];
        let band = (tile / self.across).checked_add_signed(down as isize)?;
        let place = (tile % self.across).checked_add_signed(across as isize)?;
        Some(band * self.across + place).filter(|&next| place < self.across && next < self.count())
    }
}

impl TileBounds {
    pub(super) fn cells(&self) -> usize {
        self.rows.len() * self.cols.len()
    }

    #[inline(always)]
    pub(super) fn contains(&self, at: At) -> bool {
        self.rows.contains(&(at.row as usize)) && self.cols.contains(&(at.col as usize))
    }

    /// Whether a cell of the map is in the tile or touches it, if only by a corner.
    #[inline(always)]
    pub(super) fn reaches(&self, at: At) -> bool {
        let is_near =
            |side: &Range<usize>, place: u32| (side.start..side.end + 2).contains(&(place as usize + 1));
        is_near(&self.rows, at.row) && is_near(&self.cols, at.col)
    }

    /// A bit for each side and corner, in the order of `STEPS`, that a cell of the tile lies on.
    #[inline(always)]
    pub(super) fn sides_at(&self, at: At) -> u64 {
        let (row, col) = at.pair();
        let is_at_end = |side: &Range<usize>, place, way| match way {
            -1 => place == side.start,
            1 => place + 1 == side.end,
            _ => true,
        };
        (0..8).fold(0, |sides, step| {
            let (down, across) = STEPS[step];
            sides | u64::from(is_at_end(&self.rows, row, down) & is_at_end(&self.cols, col, across)) << step
        })
    }

    /// The index of each word of a row that the tile overlaps, and the tile's gap cells in it.
    #[inline(always)]
    pub(super) fn gap_words(&self, grid: &Grid, row: usize) -> impl Iterator<Item = (usize, u64)> {
        let land = grid.land.row(row);
        let blocked = grid.blocked_row(row);
        bits::words_of(self.cols.clone()).map(
            #[inline(always)]
            move |(index, inside)| (index, inside & !(land[index] | blocked[index])),
        )
    }
}
