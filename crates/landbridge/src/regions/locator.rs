//! Finding the regions of single cells, without painting any.

use crate::grid::cell::At;
use crate::regions::Regions;
use crate::regions::lanes::Lanes;
use landbridge_support::error::Result;
use landbridge_support::simd::Isa;
use landbridge_support::{bits, memory};

/// Where the runs of 64 cells of a lane are among the map's.
#[derive(Clone, Copy, bytemuck::Zeroable)]
pub(crate) struct WordRuns {
    pub(super) starts: u64,
    runs_before: usize,
}

impl WordRuns {
    /// The run of a cell that is land.
    #[inline(always)]
    pub(crate) fn run_at(self, bit: usize) -> usize {
        self.runs_before + bits::count(self.starts << (63 - bit))
    }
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
        self.labels.of_run[word.run_at(bit)]
    }
}

/// Finds the region of any cell in constant time, for at most half a bit a cell.
pub(crate) struct Locator<'a> {
    pub(crate) regions: &'a Regions,
    lanes: Lanes<'a>,
    /// For each word of each lane, the lane's runs that start before it.
    runs_before: Vec<u32>,
}

impl<'a> Locator<'a> {
    pub(crate) fn new(regions: &'a Regions) -> Result<Self> {
        let lanes = regions.lanes();
        let lane_count = lanes.covering(regions.grid.rows());
        let mut runs_before = memory::with_capacity(lane_count * regions.grid.land.row_words())?;
        regions.control().isa.run(
            #[inline(always)]
            |_| {
                for lane in 0..lane_count {
                    let mut runs = 0;
                    runs_before.extend(lanes.words(lane).map(|word| {
                        let before = runs;
                        runs += word.starts.count_ones();
                        before
                    }));
                }
            },
        );
        Ok(Self { regions, lanes, runs_before })
    }

    /// The region of a cell; 0 if it is not land or not on the map.
    #[inline(always)]
    pub(crate) fn region_at(&self, at: At) -> u32 {
        let ((row, col), land) = (at.pair(), &self.regions.grid.land);
        if !land.get(row, col) {
            return 0;
        }
        self.regions.region_in(self.word(row, col / 64), col % 64)
    }

    /// Gives each land cell of `out`, which is a part of a row from `first_col` on, its region. The other
    /// cells must be 0.
    #[inline(always)]
    pub(crate) fn paint(&self, isa: Isa, row: usize, first_col: usize, out: &mut [u32]) {
        let land = self.regions.grid.land.row(row);
        for (index, wanted) in bits::words_of(first_col..first_col + out.len()) {
            let word = self.word(row, index);
            if wanted == u64::MAX {
                let values = self.regions.labels.of_run[word.runs_before..].first_chunk();
                let out = out[64 * index - first_col..].first_chunk_mut().expect("the whole word is wanted");
                isa.spread([values.expect("labels are padded")], word.starts, [land[index]], [[out]]);
            } else {
                for bit in bits::ones(land[index] & wanted) {
                    out[64 * index + bit - first_col] = self.regions.region_in(word, bit);
                }
            }
        }
    }

    #[inline(always)]
    fn word(&self, row: usize, index: usize) -> WordRuns {
        let lane = self.lanes.of_row(row);
        let in_lane = self.runs_before[lane * self.regions.grid.land.row_words() + index];
        WordRuns {
            starts: self.lanes.starts(lane, index),
            runs_before: self.regions.labels.runs_before[lane] + in_lane as usize,
        }
    }
}
