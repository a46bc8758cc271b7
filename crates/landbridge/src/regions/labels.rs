//! The region of every run, which is all that labelling keeps.

use std::ops::Range;

use crate::regions::cuts::StripRuns;
use landbridge_support::error::Result;
use landbridge_support::job::Job;
use landbridge_support::memory;
use landbridge_support::simd::REACH;

/// The runs that one task renumbers.
pub(super) const SLICE_RUNS: usize = 1 << 18;

/// The region of every run.
pub(crate) struct Labels {
    /// For each lane, and once more for the end, how many runs come before it.
    pub(crate) runs_before: Vec<usize>,
    /// Indexed by run, from 1, and padded for painting.
    pub(crate) of_run: Vec<u32>,
    pub(crate) region_count: u32,
}

impl Labels {
    /// No lanes yet. They are added with [`append`](Self::append).
    pub(super) fn empty() -> Self {
        Self { runs_before: vec![0], of_run: vec![0; 1 + REACH], region_count: 0 }
    }

    /// Adds the rows of a strip, whose runs get their values plus `offset`.
    pub(super) fn append(&mut self, strip: &StripRuns, offset: u32) -> Result<()> {
        let earlier = self.run_count();
        memory::reserve(&mut self.of_run, strip.values.len())?;
        self.of_run.truncate(1 + earlier);
        self.of_run.extend(strip.values.iter().map(|value| value + offset));
        self.of_run.extend([0; REACH]);
        memory::extend(&mut self.runs_before, strip.row_ends.iter().map(|end| earlier + end))
    }

    /// Replaces each run's value by `number_of` it, which is at most `region_count`.
    pub(super) fn renumber(
        &mut self,
        region_count: u32,
        job: &Job<'_>,
        number_of: impl Fn(u32) -> u32 + Sync,
    ) -> Result<()> {
        self.region_count = region_count;
        let run_count = self.run_count();
        job.map(self.of_run[1..][..run_count].chunks_mut(SLICE_RUNS), |runs| {
            runs.iter_mut().for_each(|run| *run = number_of(*run));
            job.advance(0)
        })
        .map(drop)
    }

    pub(super) fn run_count(&self) -> usize {
        self.runs_before[self.runs_before.len() - 1]
    }

    /// The runs of a lane.
    #[inline(always)]
    pub(crate) fn runs_in(&self, lane: usize) -> Range<usize> {
        self.runs_before[lane] + 1..self.runs_before[lane + 1] + 1
    }

    /// The regions of a lane's runs, from index 1, and of all the runs after them.
    #[inline(always)]
    pub(crate) fn since_lane(&self, lane: usize) -> &[u32] {
        &self.of_run[self.runs_before[lane]..]
    }
}
