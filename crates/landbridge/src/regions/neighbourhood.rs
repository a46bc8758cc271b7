//! Three painted rows that roll down the map, for questions about the neighbours of gap cells.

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

/// A value for each cell of a row, and of the rows above and below it.
pub(crate) struct Rows<T> {
    values: Vec<T>,
    /// Where the margins of the three rows begin.
    starts: [usize; 3],
    len: usize,
}

impl<T: Copy + Zeroable> Rows<T> {
    pub(crate) fn new(regions: &Regions) -> Result<Self> {
        let len = 64 * regions.grid.land.row_words();
        let values = memory::zeroed::<T>(3 * (len + 2 * MARGIN) + MARGIN)?;
        // Aligned rows keep vector stores from straddling two cache lines.
        let first = values.as_ptr().align_offset(32).min(MARGIN);
        Ok(Self { values, starts: [0, 1, 2].map(|row| first + row * (len + 2 * MARGIN)), len })
    }

    /// Moves down by a row, and lends the new row below to be painted.
    #[inline(always)]
    pub(crate) fn roll(&mut self) -> &mut [T] {
        self.starts = [self.starts[1], self.starts[2], self.starts[0]];
        &mut self.values[self.starts[2] + MARGIN..][..self.len]
    }

    /// The surroundings of the 64 cells of one word of the middle row.
    #[inline(always)]
    pub(crate) fn word(&self, index: usize) -> Surroundings<'_, T> {
        self.words()(index)
    }

    /// [`word`](Self::word), for a loop over many.
    #[inline(always)]
    pub(crate) fn words<'a>(&'a self) -> impl Fn(usize) -> Surroundings<'a, T> {
        let row = |row: usize| &self.values[self.starts[row] + MARGIN - 1..][..self.len + 2];
        let [above, level, below] = [row(0), row(1), row(2)];
        #[inline(always)]
        move |index| {
            let around = |row: &'a [T]| row[64 * index..].first_chunk().expect("rows have margins");
            Surroundings { above: around(above), level: around(level), below: around(below) }
        }
    }
}

/// The regions of three rows.
pub(crate) struct Neighbourhood<'a> {
    regions: &'a Regions,
    labels: Rows<u32>,
}

impl<'a> Neighbourhood<'a> {
    pub(crate) fn new(regions: &'a Regions) -> Result<Self> {
        Ok(Self { regions, labels: Rows::new(regions)? })
    }

    /// Rolls until `row`, which may be outside the map, is the row below.
    #[inline(always)]
    fn roll_in(&mut self, isa: Isa, row: usize) {
        let painted = self.labels.roll();
        if row < self.regions.grid.rows() {
            self.regions.paint_labels(isa, self.regions.lanes(), row, painted.as_chunks_mut().0)
        } else {
            painted.fill(0)
        }
    }

    /// Visits, in scan order, the gap cells of `rows` that touch land on two sides or more. Under
    /// connectivity 8 a corner counts with the side before it.
    #[inline(always)]
    pub(crate) fn visit_between_land(
        &mut self,
        isa: Isa,
        rows: Range<usize>,
        mut visit: impl FnMut(At, &Rows<u32>) -> Result<()>,
    ) -> Result<()> {
        let regions = self.regions;
        self.roll_in(isa, rows.start.wrapping_sub(1));
        self.roll_in(isa, rows.start);
        for row in rows {
            self.roll_in(isa, row + 1);
            let sides = regions.land_sides(row);
            for (index, gap) in regions.grid.gap_row(row).enumerate() {
                let [a, b, c, d] = sides.of_word(index);
                let two_sides = (a | b) & (c | d) | a & b | c & d;
                for bit in bits::ones(gap & two_sides) {
                    visit(At::new(row, 64 * index + bit), &self.labels)?;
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
