//! Where the region changes from one run to the next.
//!
//! On most maps, the runs of a word are usually all of one region, and sizes and the breach map then have little
//! to do. With one bit for each run, found by a vectorised comparison, that is known without a loop or a branch.
//!
//! ```text
//! regions  4 4 4 9 4 4
//! breaks   . . # # .      the run after this one is of another region
//! ```

use std::ops::Range;

use crate::regions::labels::Labels;
use landbridge_support::bits;
use landbridge_support::error::Result;
use landbridge_support::memory;
use landbridge_support::simd::{Isa, mark_pairs};

/// The breaks among the runs of some lanes, and the run just before them.
pub(super) struct Breaks {
    first_run: usize,
    /// Followed by zeros, so that 64 bits can be read from any run on.
    words: Vec<u64>,
}

impl Breaks {
    #[inline(always)]
    pub(super) fn new(isa: Isa, labels: &Labels, lanes: Range<usize>) -> Result<Self> {
        let first_run = labels.runs_before[lanes.start];
        let regions = &labels.of_run[first_run..=labels.runs_before[lanes.end]];
        let mut words = memory::zeroed(regions.len() / 64 + 2)?;
        if labels.region_count > 1 {
            mark_pairs(isa, regions, &regions[1..], u32::ne, &mut words);
        }
        Ok(Self { first_run, words })
    }

    /// Whether `run` and so many runs after it, at most 64, are all of one region.
    #[inline(always)]
    pub(super) fn is_unbroken(&self, run: usize, followers: usize) -> bool {
        bits::word_from(&self.words, run - self.first_run).trailing_zeros() as usize >= followers
    }
}
