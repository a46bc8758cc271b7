//! Finding the regions of single cells, without painting any.

use super::{Bands, Regions};
use crate::cell::At;
use crate::{Result, bits, memory};

/// The land of 64 cells of a row, and their regions.
#[derive(Clone, Copy)]
pub(crate) struct LandWord<'a> {
    pub(crate) land: u64,
    pub(super) starts: u64,
    pub(super) runs_before: usize,
    of_run: &'a [u32],
}

impl LandWord<'_> {
    pub(crate) const EMPTY: Self = Self { land: 0, starts: 0, runs_before: 0, of_run: &[0] };

    /// The region of a cell that is land.
    #[inline(always)]
    pub(crate) fn region(self, bit: usize) -> u32 {
        self.of_run[self.runs_before + bits::count(self.starts & bits::through(bit))]
    }
}

impl Regions {
    #[inline(always)]
    pub(crate) fn land_words(&self, row: usize) -> impl Iterator<Item = LandWord<'_>> {
        let (band, of_run) = (self.bands().of_row(row), &self.labels.of_run[..]);
        let mut run = self.labels.runs_before[band];
        self.bands().words(band).zip(self.grid.land.row(row)).map(
            #[inline(always)]
            move |(word, &land)| {
                let runs_before = run;
                run += bits::count(word.starts);
                LandWord { land, starts: word.starts, runs_before, of_run }
            },
        )
    }
}

/// Finds the region of any cell in constant time, for at most two bits a cell.
pub(crate) struct Locator<'a> {
    regions: &'a Regions,
    bands: Bands<'a>,
    /// For each word of each band, its run starts and the number of runs before it.
    words: Vec<(u64, usize)>,
}

impl<'a> Locator<'a> {
    pub(crate) fn new(regions: &'a Regions) -> Result<Self> {
        let (bands, mut words) = (regions.bands(), Vec::new());
        let band_count = bands.covering(regions.grid.rows());
        memory::reserve(&mut words, band_count * regions.grid.land.row_words())?;
        for band in 0..band_count {
            words.extend(
                regions.land_words(bands.rows_in(band).start).map(|word| (word.starts, word.runs_before)),
            );
        }
        Ok(Self { regions, bands, words })
    }

    /// The region of a cell; 0 if it is not land or not on the map.
    #[inline(always)]
    pub(crate) fn region_at(&self, at: At) -> u32 {
        let ((row, col), land) = (at.pair(), &self.regions.grid.land);
        if !land.get(row, col) {
            return 0;
        }
        let (starts, runs_before) = self.words[self.bands.of_row(row) * land.row_words() + col / 64];
        LandWord { land: 0, starts, runs_before, of_run: &self.regions.labels.of_run }.region(col % 64)
    }
}
