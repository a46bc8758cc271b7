//! Finding the regions of single cells, without painting any.

use crate::grid::cell::At;
use crate::regions::Regions;
use crate::regions::lanes::Lanes;
use crate::support::error::Result;
use crate::support::{bits, memory};

/// Where the runs of 64 cells of a lane are among the map's.
#[derive(Clone, Copy, bytemuck::Zeroable)]
pub(crate) struct WordRuns {
    pub(super) starts: u64,
    runs_before: usize,
}

impl Regions {
    /// The words of a row's land, each with its runs.
    #[inline(always)]
    pub(crate) fn land_words(&self, row: usize) -> impl Iterator<Item = (u64, WordRuns)> {
        let lane = self.lanes().of_row(row);
        let mut run = self.labels.runs_before[lane];
        self.lanes().words(lane).zip(self.grid.land.row(row)).map(
            #[inline(always)]
            move |(word, &land)| {
                let runs_before = run;
                run += bits::count(word.starts);
                (land, WordRuns { starts: word.starts, runs_before })
            },
        )
    }

    /// The region of a word's cell that is land.
    #[inline(always)]
    pub(crate) fn region_in(&self, word: WordRuns, bit: usize) -> u32 {
        self.labels.of_run[word.runs_before + bits::count(word.starts & bits::through(bit))]
    }
}

/// Finds the region of any cell in constant time, for at most two bits a cell.
pub(crate) struct Locator<'a> {
    regions: &'a Regions,
    lanes: Lanes<'a>,
    /// For each word of each lane.
    words: Vec<WordRuns>,
}

impl<'a> Locator<'a> {
    pub(crate) fn new(regions: &'a Regions) -> Result<Self> {
        let (lanes, mut words) = (regions.lanes(), Vec::new());
        let lane_count = lanes.covering(regions.grid.rows());
        memory::reserve(&mut words, lane_count * regions.grid.land.row_words())?;
        for lane in 0..lane_count {
            words.extend(regions.land_words(lanes.rows_in(lane).start).map(|(_, runs)| runs));
        }
        Ok(Self { regions, lanes, words })
    }

    /// The region of a cell; 0 if it is not land or not on the map.
    #[inline(always)]
    pub(crate) fn region_at(&self, at: At) -> u32 {
        let ((row, col), land) = (at.pair(), &self.regions.grid.land);
        if !land.get(row, col) {
            return 0;
        }
        self.regions.region_in(self.words[self.lanes.of_row(row) * land.row_words() + col / 64], col % 64)
    }
}
