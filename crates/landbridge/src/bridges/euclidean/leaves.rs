//! The coast of a map, packed as bits.
//!
//! A *coast* cell is land with a side that does not face its own region. No other cell can be a region's
//! nearest to anything outside it. A *block* is 8 by 8 cells, and a *leaf* is the coast of one region in one
//! block:
//!
//! ```text
//! block       leaf of 1   leaf of 2
//! ........    ........    ........
//! .111....    .###....    ........
//! .111..22    .#.#....    ......##
//! .111..2.    .###....    ......#.
//! ```

use std::ops::Range;

use crate::bridges::euclidean::bounds::Bounds;
use crate::grid::cell::At;
use crate::grid::plane::Plane;
use crate::regions::Regions;
use crate::regions::locator::WordRuns;
use landbridge_support::bits::{self, left_of, right_of};
use landbridge_support::error::Result;
use landbridge_support::memory;

const BLOCK: usize = 8;
/// The side of the *squares* that leaves are placed in. A row of squares is a *band*.
pub(super) const SQUARE: usize = 32;

#[derive(Clone, Copy)]
pub(super) struct Leaf {
    /// A byte for each row of the block.
    pub(super) cells: u64,
    /// The leaf's region, until a tree takes the leaf and numbers that anew.
    pub(super) region: u32,
    /// The first row and column, and the last, counted from the corner of the square.
    bounds: [u8; 4],
}

impl Leaf {
    /// `top` and `left` place the block in its square.
    #[inline(always)]
    fn new(cells: u64, region: u32, top: usize, left: usize) -> Self {
        let cols = u64::from(cells.to_le_bytes().into_iter().fold(0, |cols, row| cols | row));
        let bounds = [
            top + cells.trailing_zeros() as usize / BLOCK,
            left + cols.trailing_zeros() as usize,
            top + bits::last_one(cells) / BLOCK,
            left + bits::last_one(cols),
        ];
        Self { cells, region, bounds: bounds.map(|offset| offset as u8) }
    }

    /// The top left cell of its block, given any cell of its square.
    #[inline(always)]
    pub(super) fn block(&self, in_square: At) -> At {
        round_down(self.bounds(in_square).first, BLOCK)
    }

    /// The leaf's bounds on the map, given any cell of its square.
    #[inline(always)]
    pub(super) fn bounds(&self, in_square: At) -> Bounds {
        let corner = round_down(in_square, SQUARE);
        let at = |row: u8, col: u8| At { row: corner.row + u32::from(row), col: corner.col + u32::from(col) };
        let [top, left, bottom, right] = self.bounds;
        Bounds { first: at(top, left), last: at(bottom, right) }
    }
}

/// The positions of a leaf's `cells`, given any cell of its block.
#[inline(always)]
pub(super) fn positions(cells: u64, in_block: At) -> impl Iterator<Item = At> {
    let (top, left) = round_down(in_block, BLOCK).pair();
    bits::ones(cells).map(move |bit| At::new(top + bit / BLOCK, left + bit % BLOCK))
}

#[inline(always)]
fn round_down(at: At, side: usize) -> At {
    At { row: at.row - at.row % side as u32, col: at.col - at.col % side as u32 }
}

/// Calls `visit(corner, leaves)` for each square of a band that has any coast, and is wanted.
#[inline(always)]
pub(super) fn visit_squares(
    regions: &Regions,
    rows: Range<usize>,
    is_wanted: impl Fn(At) -> bool,
    mut visit: impl FnMut(At, &[Leaf]) -> Result<()>,
) -> Result<()> {
    let coast = coast(regions, rows.clone())?;
    let mut runs = memory::zeroed::<WordRuns>(rows.len() * coast.row_words())?;
    for (row, runs) in rows.clone().zip(runs.chunks_mut(coast.row_words())) {
        runs.iter_mut().zip(regions.land_words(row)).for_each(|(slot, (_, runs))| *slot = runs);
    }
    let mut leaves = Vec::new();
    for index in 0..coast.row_words() {
        let words: [u64; SQUARE] = std::array::from_fn(|row| coast.row(row)[index]);
        let cols_with_coast = words.iter().fold(0, |all, word| all | word);
        for first_bit in [0, SQUARE] {
            let corner = At::new(rows.start, 64 * index + first_bit);
            if (cols_with_coast >> first_bit) as u32 == 0 || !is_wanted(corner) {
                continue;
            }
            for top in (0..SQUARE).step_by(BLOCK) {
                for left in (0..SQUARE).step_by(BLOCK) {
                    let bit = first_bit + left;
                    let cells =
                        u64::from_le_bytes(std::array::from_fn(|row| (words[top + row] >> bit) as u8));
                    let region_of = |cell: usize| {
                        let runs = runs[(top + cell / BLOCK) * coast.row_words() + index];
                        regions.region_in(runs, bit + cell % BLOCK)
                    };
                    split_by_region(cells, region_of, |own, region| {
                        leaves.push(Leaf::new(own, region, top, left));
                    });
                }
            }
            visit(corner, &leaves)?;
            leaves.clear();
        }
    }
    Ok(())
}

/// Calls `visit(own, region)` for each region that has some of these cells.
#[inline(always)]
fn split_by_region(mut cells: u64, region_of: impl Fn(usize) -> u32, mut visit: impl FnMut(u64, u32)) {
    while cells != 0 {
        let region = region_of(cells.trailing_zeros() as usize);
        let own = bits::ones(cells).fold(0, |own, cell| own | u64::from(region_of(cell) == region) << cell);
        visit(own, region);
        cells &= !own;
    }
}

/// The coast cells of some rows, which are numbered from 0.
#[inline(always)]
fn coast(regions: &Regions, rows: Range<usize>) -> Result<Plane> {
    let land = &regions.grid.land;
    let mut coast = Plane::new(rows.len(), regions.grid.cols())?;
    for (row, words) in rows.clone().zip(coast.rows_mut(0..rows.len()).chunks_mut(land.row_words())) {
        let [above, level, below] = [-1, 0, 1].map(|down| land.row(row.wrapping_add_signed(down)));
        for (index, word) in words.iter_mut().enumerate() {
            let inland = above[index] & below[index] & left_of(level, index) & right_of(level, index);
            *word = level[index] & !inland;
        }
    }
    // Given regions may touch, and the bits do not show where.
    regions.visit_touching(
        rows.start..regions.grid.rows().min(rows.end + 1),
        regions.connectivity(),
        |cells, _| {
            for (row, col) in cells.map(At::pair).into_iter().filter(|(row, _)| rows.contains(row)) {
                coast.set(row - rows.start, col..col + 1);
            }
            Ok(())
        },
    )?;
    Ok(coast)
}
