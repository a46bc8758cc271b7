//! A value for each cell of a map, with memory only for the tiles that have been asked for.

use bytemuck::Zeroable;
use rustc_hash::FxHashMap;

use crate::grid::Grid;
use crate::grid::cell::At;
use landbridge_support::connectivity::STEPS;
use landbridge_support::error::Result;
use landbridge_support::memory;

/// The rows and columns of a tile, unless the map has fewer.
const SIDE: usize = 32;

/// Values that start as zeros. A cell's *place* is the index of its value, and stays until [`Self::clear`].
///
/// Tiles are laid from one cell above and left of the map, so the cells just outside it have places too.
pub(super) struct Tiles<T> {
    pub(super) values: Vec<T>,
    /// The base 2 logarithms of a tile's rows and columns.
    row_bits: u32,
    col_bits: u32,
    /// The first cell of each tile, in the order of their places.
    corners: Vec<At>,
    first_places: FxHashMap<At, usize>,
}

impl<T: Zeroable + Copy> Tiles<T> {
    pub(super) fn new(grid: &Grid) -> Self {
        let bits = |cells: usize| (cells + 2).min(SIDE).next_power_of_two().ilog2();
        Self {
            values: Vec::new(),
            row_bits: bits(grid.rows()),
            col_bits: bits(grid.cols()),
            corners: Vec::new(),
            first_places: FxHashMap::default(),
        }
    }

    /// Forgets every value, and keeps the memory.
    pub(super) fn clear(&mut self) {
        self.values.clear();
        self.corners.clear();
        self.first_places.clear();
    }

    /// The value of a cell, if its tile has been made.
    #[inline(always)]
    pub(super) fn get(&self, at: At) -> Option<&T> {
        let (corner, offset) = self.locate(at);
        self.first_places.get(&corner).map(|first| &self.values[first + offset])
    }

    /// The place of a cell, whose tile is made if need be.
    #[inline(always)]
    pub(super) fn place(&mut self, at: At) -> Result<usize> {
        let (corner, offset) = self.locate(at);
        match self.first_places.get(&corner) {
            Some(first) => Ok(first + offset),
            None => Ok(self.add_tile(corner)? + offset),
        }
    }

    /// Adds a tile, and gives its first place.
    #[cold]
    fn add_tile(&mut self, corner: At) -> Result<usize> {
        let first = self.values.len();
        let len = 1 << (self.row_bits + self.col_bits);
        memory::reserve(&mut self.values, len)?;
        self.values.resize(first + len, T::zeroed());
        self.corners.push(corner);
        self.first_places.insert(corner, first);
        Ok(first)
    }

    /// The cell that has a place.
    #[inline(always)]
    pub(super) fn cell(&self, place: usize) -> At {
        let corner = self.corners[place >> (self.row_bits + self.col_bits)];
        let (row, col) = self.within_tile(place);
        At { row: corner.row.wrapping_add(row), col: corner.col.wrapping_add(col) }
    }

    /// The places of the first `N` neighbours of the cell at `place`. Only those in other tiles are looked up.
    #[inline(always)]
    pub(super) fn neighbours<const N: usize>(&mut self, place: usize) -> Result<[usize; N]> {
        let mut places = std::array::from_fn(|step| {
            let (down, across) = STEPS[step];
            place.wrapping_add_signed(((down << self.col_bits) + across) as isize)
        });
        let (row, col) = self.within_tile(place);
        let is_inside = |(down, across)| {
            row.wrapping_add_signed(down) >> self.row_bits | col.wrapping_add_signed(across) >> self.col_bits
                == 0
        };
        if !(is_inside((-1, -1)) && is_inside((1, 1))) {
            let outside: [bool; N] = std::array::from_fn(|step| !is_inside(STEPS[step]));
            for step in (0..N).filter(|&step| outside[step]) {
                places[step] = self.place(self.cell(place).step(step))?;
            }
        }
        Ok(places)
    }

    #[inline(always)]
    fn within_tile(&self, place: usize) -> (u32, u32) {
        (low_bits(place as u32 >> self.col_bits, self.row_bits), low_bits(place as u32, self.col_bits))
    }

    /// The corner of a cell's tile, and the cell's offset in it.
    #[inline(always)]
    fn locate(&self, at: At) -> (At, usize) {
        let row = low_bits(at.row.wrapping_add(1), self.row_bits);
        let col = low_bits(at.col.wrapping_add(1), self.col_bits);
        let corner = At { row: at.row.wrapping_sub(row), col: at.col.wrapping_sub(col) };
        (corner, (row << self.col_bits | col) as usize)
    }
}

#[inline(always)]
fn low_bits(value: u32, count: u32) -> u32 {
    value & ((1 << count) - 1)
}
