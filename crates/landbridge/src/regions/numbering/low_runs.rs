//! Which runs of a lane are *low*: those that have no cell in its top row.
//!
//! A run is known to be low at the next start, if no top cell has been passed on the way. Those bits are then closed up,
//! from one for each column to one for each start.

use crate::regions::lanes::Lanes;
use landbridge_support::bits::{self, LeftShift, Ripple};
use landbridge_support::error::Result;
use landbridge_support::memory;

/// A bit for each run of a lane, which is set if the run is low.
pub(super) struct LowRuns {
    /// For each word of the lane, and at least one more, the starts of its runs.
    starts: Vec<[u64; 4]>,
    /// Those of them that follow a low run.
    after_low: Vec<[u64; 4]>,
    /// The lane's first start follows no run, and its bit is the last of a spare first word.
    words: Vec<u64>,
}

impl LowRuns {
    pub(super) fn new(row_words: usize) -> Result<Self> {
        let fours = row_words / 4 + 1;
        Ok(Self {
            starts: memory::zeroed(fours)?,
            after_low: memory::zeroed(fours)?,
            words: memory::zeroed(row_words + 3)?,
        })
    }

    #[inline(always)]
    pub(super) fn words(&self) -> &[u64] {
        &self.words[1..]
    }

    #[inline(always)]
    pub(super) fn find(&mut self, lanes: Lanes<'_>, lane: usize) {
        let (mut shift, mut ripple) = (LeftShift::default(), Ripple::default());
        let mut describe =
            |top: u64, starts: u64| (starts, starts & !ripple.first_after(shift.left(top), starts));
        let (starts, after_low) = (self.starts.as_flattened_mut(), self.after_low.as_flattened_mut());
        for ((word, starts), after_low) in lanes.words(lane).zip(&mut *starts).zip(&mut *after_low) {
            (*starts, *after_low) = describe(word.top, word.starts);
        }
        // A start past the end of the lane closes its last run.
        (starts[lanes.row_words()], after_low[lanes.row_words()]) = describe(0, 1);

        for (after_low, &starts) in self.after_low.iter_mut().zip(&self.starts) {
            *after_low = bits::compress(*after_low, starts);
        }
        let mut place = 63;
        for (&starts, &low) in self.starts.as_flattened().iter().zip(self.after_low.as_flattened()) {
            let low = u128::from(low) << (place % 64);
            let pair = &mut self.words[place / 64..][..2];
            (pair[0], pair[1]) = (pair[0] | low as u64, (low >> 64) as u64);
            place += bits::count(starts);
        }
    }
}
