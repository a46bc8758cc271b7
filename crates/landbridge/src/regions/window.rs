//! Three painted rows that roll down the map, for questions about the neighbours of gap cells.

use std::ops::{BitOr, Range};

use bytemuck::Zeroable;

use super::Regions;
use crate::bits::{self, left_of, right_of};
use crate::cell::{At, STEPS};
use crate::simd::Isa;
use crate::{Connectivity, Result, memory};

/// Zeros at both ends of a row, which stand for the cells outside the map.
const MARGIN: usize = 8;

/// A value for each cell of a row, and of the rows above and below it.
pub(crate) struct Rows<T>([Vec<T>; 3]);

impl<T: Copy + Zeroable + BitOr<Output = T>> Rows<T> {
    pub(crate) fn new(regions: &Regions) -> Result<Self> {
        let row = || memory::zeroed(MARGIN + 64 * regions.grid.land.row_words() + MARGIN);
        Ok(Self([row()?, row()?, row()?]))
    }

    /// Moves down by a row, and lends the new row below to be painted.
    #[inline(always)]
    pub(crate) fn roll(&mut self) -> &mut [T] {
        self.0.swap(0, 1);
        self.0.swap(1, 2);
        let end = self.0[2].len() - MARGIN;
        &mut self.0[2][MARGIN..end]
    }

    #[inline(always)]
    pub(crate) fn below(&self) -> &[T] {
        &self.0[2][MARGIN..]
    }

    /// The value at the neighbour `STEPS[step]` of a cell of the middle row.
    #[inline(always)]
    pub(crate) fn neighbour(&self, col: usize, step: usize) -> T {
        let (down, across) = STEPS[step];
        self.0[(1 + down) as usize][(MARGIN + col).wrapping_add_signed(across as isize)]
    }

    /// The surroundings of the 64 cells of one word of the middle row.
    #[inline(always)]
    pub(crate) fn word(&self, index: usize) -> Surroundings<'_, T> {
        let around =
            |row: usize| self.0[row][MARGIN - 1 + 64 * index..].first_chunk().expect("rows have margins");
        Surroundings { above: around(0), level: around(1), below: around(2) }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Surroundings<'a, T> {
    above: &'a [T; 66],
    level: &'a [T; 66],
    below: &'a [T; 66],
}

impl<T: Copy + BitOr<Output = T>> Surroundings<'_, T> {
    /// The values of the at most four regions that a cell touches; 0 for none, and some may repeat.
    ///
    /// A side and the corner next to it touch each other, so they hold one region at most, and OR finds it.
    #[inline(always)]
    pub(crate) fn touched(self, bit: usize, connectivity: Connectivity) -> [T; 4] {
        let Self { above, level, below } = self;
        let [up, right, down, left] = [above[bit + 1], level[bit + 2], below[bit + 1], level[bit]];
        match connectivity {
            Connectivity::Four => [up, right, down, left],
            Connectivity::Eight => {
                [up | above[bit + 2], right | below[bit + 2], down | below[bit], left | above[bit]]
            }
        }
    }
}

/// The regions of three rows.
pub(crate) struct Window<'a> {
    regions: &'a Regions,
    pub(crate) labels: Rows<u32>,
}

impl<'a> Window<'a> {
    pub(crate) fn new(regions: &'a Regions) -> Result<Self> {
        Ok(Self { regions, labels: Rows::new(regions)? })
    }

    /// Rolls until `row`, which may be outside the map, is the row below.
    #[inline(always)]
    pub(crate) fn roll_in(&mut self, isa: Isa, row: usize) {
        let painted = self.labels.roll();
        if row < self.regions.grid.rows() {
            self.regions.paint_labels(isa, row, painted)
        } else {
            painted.fill(0)
        }
    }

    /// Visits, in scan order, the gap cells of `rows` that have at least `land_sides` sides, 1 or 2, on
    /// which they touch land.
    #[inline(always)]
    pub(crate) fn visit_shore(
        &mut self,
        isa: Isa,
        rows: Range<usize>,
        land_sides: usize,
        mut visit: impl FnMut(At, &Rows<u32>) -> Result<()>,
    ) -> Result<()> {
        let regions = self.regions;
        self.roll_in(isa, rows.start.wrapping_sub(1));
        self.roll_in(isa, rows.start);
        for row in rows {
            self.roll_in(isa, row + 1);
            for (index, gap) in regions.grid.gap_row(row).enumerate() {
                let [a, b, c, d] = regions.land_sides(row, index);
                let shore = if land_sides == 1 { a | b | c | d } else { (a | b) & (c | d) | a & b | c & d };
                for bit in bits::ones(gap & shore) {
                    visit(At::new(row, 64 * index + bit), &self.labels)?;
                }
            }
        }
        Ok(())
    }
}

impl Regions {
    /// [`Surroundings::touched`] in bits: which cells of a word have land on each of their four sides.
    #[inline(always)]
    pub(crate) fn land_sides(&self, row: usize, index: usize) -> [u64; 4] {
        let land = &self.grid.land;
        let (above, level, below) = (land.row(row.wrapping_sub(1)), land.row(row), land.row(row + 1));
        let [up, right, down, left] =
            [above[index], right_of(level, index), below[index], left_of(level, index)];
        match self.connectivity() {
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
