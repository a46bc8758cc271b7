//! A few painted rows that roll down the map, for questions about the neighbours of gap cells.

use std::ops::Range;

use bytemuck::Zeroable;

use crate::grid::Grid;
use crate::grid::cell::At;
use crate::regions::Regions;
use landbridge_support::bits::{self, left_of, right_of};
use landbridge_support::connectivity::Connectivity;
use landbridge_support::error::Result;
use landbridge_support::memory;
use landbridge_support::simd::Isa;
use landbridge_support::simd::surroundings::Surroundings;

/// Zeros at both ends of a row, which stand for the cells outside the map.
const MARGIN: usize = 8;

/// A value for each cell of four consecutive rows. A row takes the place of the one that is four above it.
pub(crate) struct Rows<T> {
    values: Vec<T>,
    /// Where the margin of the first place begins.
    first: usize,
    len: usize,
}

impl<T: Copy + Zeroable> Rows<T> {
    pub(crate) fn new(regions: &Regions) -> Result<Self> {
        let len = 64 * regions.grid.land.row_words();
        let values = memory::zeroed::<T>(4 * (len + MARGIN) + 2 * MARGIN)?;
        // Aligned rows keep vector stores from straddling two cache lines.
        let first = values.as_ptr().align_offset(32).min(MARGIN);
        Ok(Self { values, first, len })
    }

    #[inline(always)]
    fn start_of(&self, row: usize) -> usize {
        self.first + MARGIN + row % 4 * (self.len + MARGIN)
    }

    /// Lends an even row and the row below it, to be painted.
    #[inline(always)]
    pub(crate) fn pair_mut(&mut self, top_row: usize) -> [&mut [[T; 64]]; 2] {
        let start = self.start_of(top_row);
        let (top, bottom) = self.values[start..].split_at_mut(self.len + MARGIN);
        [top[..self.len].as_chunks_mut().0, bottom[..self.len].as_chunks_mut().0]
    }

    /// Gives the surroundings of the 64 cells of each word of a row, by the word's index.
    #[inline(always)]
    pub(crate) fn around<'a>(&'a self, row: usize) -> impl Fn(usize) -> Surroundings<'a, T> {
        let cells = |row: usize| &self.values[self.start_of(row) - 1..][..self.len + 2];
        let (above, level, below) = (cells(row.wrapping_sub(1)), cells(row), cells(row + 1));
        #[inline(always)]
        move |index| {
            let around = |row: &'a [T]| row[64 * index..].first_chunk().expect("rows have margins");
            Surroundings { above: around(above), level: around(level), below: around(below) }
        }
    }
}

/// The regions of the rows around one.
pub(crate) struct Neighbourhood<'a> {
    regions: &'a Regions,
    labels: Rows<u32>,
}

impl<'a> Neighbourhood<'a> {
    pub(crate) fn new(regions: &'a Regions) -> Result<Self> {
        Ok(Self { regions, labels: Rows::new(regions)? })
    }

    /// Paints a row, which may be outside the map.
    #[inline(always)]
    fn paint(&mut self, isa: Isa, row: usize) {
        let painted = &mut *self.labels.pair_mut(row & !1)[row & 1];
        if row < self.regions.grid.rows() {
            self.regions.paint_labels(isa, self.regions.lanes(), row, painted)
        } else {
            painted.fill([0; 64])
        }
    }

    /// Visits, in scan order, the gap cells of `rows` that touch land on two sides or more, with the regions on their
    /// sides. Under connectivity 8 a corner counts with the side before it.
    #[inline(always)]
    pub(crate) fn visit_between_land(
        &mut self,
        isa: Isa,
        rows: Range<usize>,
        mut visit: impl FnMut(At, [u32; 4]) -> Result<()>,
    ) -> Result<()> {
        let regions = self.regions;
        self.paint(isa, rows.start.wrapping_sub(1));
        self.paint(isa, rows.start);
        for row in rows {
            self.paint(isa, row + 1);
            let (sides, labels) = (regions.land_sides(row), self.labels.around(row));
            for (index, gap) in regions.grid.gap_row(row).enumerate() {
                let [a, b, c, d] = sides.of_word(index);
                let two_sides = (a | b) & (c | d) | a & b | c & d;
                for bit in bits::ones(gap & two_sides) {
                    visit(
                        At::new(row, 64 * index + bit),
                        labels(index).touched(bit, regions.connectivity()),
                    )?;
                }
            }
        }
        Ok(())
    }
}

/// The land of a row, and of the rows above and below it.
#[derive(Clone, Copy)]
pub(crate) struct LandSides<'a> {
    above: &'a [u64],
    pub(crate) level: &'a [u64],
    below: &'a [u64],
    connectivity: Connectivity,
}

impl Regions {
    #[inline(always)]
    pub(crate) fn land_sides(&self, row: usize) -> LandSides<'_> {
        LandSides::new(&self.grid, row, self.connectivity())
    }
}

impl<'a> LandSides<'a> {
    #[inline(always)]
    pub(crate) fn new(grid: &'a Grid, row: usize, connectivity: Connectivity) -> Self {
        let land = &grid.land;
        Self {
            above: land.row(row.wrapping_sub(1)),
            level: land.row(row),
            below: land.row(row + 1),
            connectivity,
        }
    }

    /// [`Surroundings::touched`] in bits: which cells of a word have land on each of their four sides.
    #[inline(always)]
    pub(crate) fn of_word(self, index: usize) -> [u64; 4] {
        let Self { above, level, below, connectivity } = self;
        let [up, right, down, left] =
            [above[index], right_of(level, index), below[index], left_of(level, index)];
        match connectivity {
            Connectivity::Four => [up, right, down, left],
            Connectivity::Eight => [
                up | right_of(above, index),
                right | right_of(below, index),
                down | left_of(below, index),
                left | left_of(above, index),
            ],
        }
    }
}
