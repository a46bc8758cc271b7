use std::ops::Range;

use super::{Bands, Regions};
use crate::cell::At;
use crate::{Result, bits, memory};

/// Finds the region of single cells in constant time, for at most two bits a cell of the rows it covers.
pub(crate) struct Locator<'a> {
    regions: &'a Regions,
    bands: Bands<'a>,
    first_band: usize,
    /// For each word of each band, its run starts and the number of runs before it.
    words: Vec<(u64, usize)>,
}

/// The regions along one row.
#[derive(Clone, Copy)]
pub(crate) struct RowRegions<'a> {
    words: &'a [(u64, usize)],
    of_run: &'a [u32],
}

impl<'a> Locator<'a> {
    /// Covers some rows; those outside the map are left out.
    #[inline(always)]
    pub(crate) fn new(regions: &'a Regions, rows: Range<usize>) -> Result<Self> {
        let bands = regions.bands();
        let covered = bands.of_row(rows.start)..bands.covering(rows.end.min(regions.grid.rows()));
        let mut words = Vec::new();
        memory::reserve(&mut words, covered.len() * regions.grid.land.row_words())?;
        let mut run = regions.labels.runs_before[covered.start];
        for band in covered.clone() {
            for word in bands.words(band) {
                words.push((word.starts, run));
                run += bits::count(word.starts);
            }
        }
        Ok(Self { regions, bands, first_band: covered.start, words })
    }

    #[inline(always)]
    pub(crate) fn row(&self, row: usize) -> RowRegions<'_> {
        let first_word = (self.bands.of_row(row) - self.first_band) * self.regions.grid.land.row_words();
        RowRegions { words: &self.words[first_word..], of_run: &self.regions.labels.of_run }
    }

    /// The region of a cell; 0 if it is not land or not on the map.
    #[inline(always)]
    pub(crate) fn region_at(&self, at: At) -> u32 {
        let (row, col) = at.pair();
        if self.regions.grid.land.get(row, col) { self.row(row).of_land(col) } else { 0 }
    }
}

impl RowRegions<'_> {
    /// The region of a cell that is known to be land.
    #[inline(always)]
    pub(crate) fn of_land(self, col: usize) -> u32 {
        let (starts, before) = self.words[col / 64];
        self.of_run[before + bits::count(starts & bits::through(col % 64))]
    }
}
