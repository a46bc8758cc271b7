//! The regions of the land in the sweep's row, and in the row above it.

use crate::bridges::sweep::candidates::Endpoint;
use crate::grid::cell::At;
use crate::regions::Regions;
use crate::regions::locator::WordRuns;
use landbridge_support::error::Result;
use landbridge_support::memory;

/// Where the runs are in each word of two lanes. A lane takes the place of the one that is two above it.
pub(super) struct RecentLanes {
    words: [Vec<WordRuns>; 2],
    latest: Option<usize>,
}

impl RecentLanes {
    pub(super) fn new(regions: &Regions) -> Result<Self> {
        let words = || memory::zeroed(regions.grid.land.row_words());
        Ok(Self { words: [words()?, words()?], latest: None })
    }

    #[inline(always)]
    pub(super) fn move_to(&mut self, regions: &Regions, row: usize) {
        let lane = regions.lanes().of_row(row);
        if self.latest.replace(lane) != Some(lane) {
            for (slot, (_, runs)) in self.words[lane % 2].iter_mut().zip(regions.land_words(row)) {
                *slot = runs;
            }
        }
    }

    /// The row that was last moved to, or the one above it.
    #[inline(always)]
    pub(super) fn row<'a>(&'a self, regions: &'a Regions, row: usize) -> Row<'a> {
        Row { row, words: &self.words[regions.lanes().of_row(row) % 2], of_run: &regions.labels.of_run }
    }
}

/// The regions of one row's land.
#[derive(Clone, Copy)]
pub(super) struct Row<'a> {
    row: usize,
    words: &'a [WordRuns],
    of_run: &'a [u32],
}

impl Row<'_> {
    /// The region in a column that has land.
    #[inline(always)]
    pub(super) fn region(self, col: usize) -> u32 {
        self.of_run[self.words[col / 64].run_at(col % 64)]
    }

    /// The cell in a column that has land.
    #[inline(always)]
    pub(super) fn land(self, col: usize) -> Endpoint {
        Endpoint { at: At::new(self.row, col), region: self.region(col) }
    }
}
