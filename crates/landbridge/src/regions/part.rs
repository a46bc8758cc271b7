//! Labelling consecutive lanes on one thread.
//!
//! The plain algorithm keeps a union-find of the runs. It joins each run to every run that it touches in the lane
//! above, and then numbers the sets in the order of their first cells. Most of those joins can be saved:
//!
//! ```text
//! upper    aa.bb.ccccc      a, b and c are the parents of the runs
//! lower    .####.##.##
//! first    .a....c..c.      each run takes the parent of the first run that it touches
//! further  ...b.......      b is not a, so their sets are merged
//! ```
//!
//! - At its first contact a run is still alone, so taking the upper run's parent joins them without a search.
//! - At a further contact, equal parents prove that the sets are one already. Unequal parents may be of one set too,
//!   and then the merge does nothing.
//! - Merges wait until the end of the lane. They name sets by parents, which stay in their sets, so that is safe. It
//!   also keeps every run alone until its first contact.
//!
//! A parent never comes after its child, so one forward pass of [`Numbering`] can turn the parents into numbers, in place.

use std::ops::Range;

use crate::regions::lanes::Lanes;
use crate::regions::numbering::Numbering;
use landbridge_support::error::Result;
use landbridge_support::job::{Job, pieces};
use landbridge_support::simd::Isa;
use landbridge_support::{memory, union_find};

/// A lane's parents are refreshed if it had more than one merge for so many runs.
const RUNS_FOR_A_MERGE: usize = 6;

/// Consecutive lanes that one thread labels. Its runs are counted from 0.
pub(super) struct Part<'a> {
    pub(super) lanes: Range<usize>,
    pub(super) runs_before: &'a [usize],
    /// First each run's parent in a union-find, then its region's number within the part.
    pub(super) runs: &'a mut [u32],
}

impl Part<'_> {
    #[inline(always)]
    fn runs_in(&self, lanes: Range<usize>) -> Range<usize> {
        let earlier = self.runs_before[self.lanes.start];
        self.runs_before[lanes.start] - earlier..self.runs_before[lanes.end] - earlier
    }

    /// Puts touching runs into one set.
    #[inline(always)]
    pub(super) fn link(&mut self, lanes: Lanes<'_>, strip: usize, job: &Job<'_>) -> Result<()> {
        let mut merges = Vec::new();
        for strip in pieces(self.lanes.clone(), strip) {
            job.advance(strip.len())?;
            for lane in strip {
                let own = self.runs_in(lane..lane + 1);
                for (parent, run) in self.runs[own.clone()].iter_mut().zip(own.start as u32..) {
                    *parent = run;
                }
                if lane == self.lanes.start {
                    continue;
                }
                // Each upper run has one further contact at most.
                let above = self.runs_in(lane - 1..lane);
                if merges.len() <= above.len() {
                    merges = memory::zeroed(2 * above.len() + 1)?;
                }
                link_lane(lanes, lane, above.start, own, self.runs, &mut merges);
            }
        }
        Ok(())
    }

    /// Numbers the sets in the scan order of their first cells, and gives their count.
    #[inline(always)]
    pub(super) fn number(&mut self, isa: Isa, lanes: Lanes<'_>, strip: usize, job: &Job<'_>) -> Result<u32> {
        let mut numbering = Numbering::default();
        for strip in pieces(self.lanes.clone(), strip) {
            job.advance(strip.len())?;
            for lane in strip {
                numbering.number_lane(isa, lanes, lane, self.runs_in(lane..lane + 1), self.runs)?;
            }
        }
        Ok(numbering.count)
    }
}

/// Joins the `own` runs of a lane, which are each alone, to those of the lane above, which begin at `first_above`.
#[inline(always)]
fn link_lane(
    lanes: Lanes<'_>,
    lane: usize,
    first_above: usize,
    own: Range<usize>,
    parents: &mut [u32],
    merges: &mut [[u32; 2]],
) {
    let mut merge_count = 0;
    // Contacts count runs from 1, and the part counts them from 0.
    lanes.contacts(
        lane,
        [first_above, own.start],
        #[inline(always)]
        |is_first, upper, lower| {
            let parent = parents[upper - 1];
            if is_first {
                parents[lower - 1] = parent;
            } else {
                // Whether a merge is needed cannot be predicted, so it is always written, and kept if it is.
                merges[merge_count] = [parent, parents[lower - 1]];
                merge_count += usize::from(parent != parents[lower - 1]);
            }
        },
    );
    for &[a, b] in &merges[..merge_count] {
        union_find::union(parents, a, b);
    }
    // Parents that are no longer roots would make the next lane find the same merges again. Moving each a step
    // towards its root changes no set, so this is only for speed.
    if merge_count * RUNS_FOR_A_MERGE > own.len() {
        for run in own {
            parents[run] = parents[parents[run] as usize];
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::regions::Regions;
    use crate::regions::options::LabelOptions;

    #[test]
    fn the_drawing_holds() {
        let grid = "........... ##.##.##### .####.##.##".parse().unwrap();
        let mut labels = [9; 11];
        Regions::label(grid, &LabelOptions::new()).unwrap().fill_labels(2, &mut labels).unwrap();
        assert_eq!(labels, [0, 1, 1, 1, 1, 0, 2, 2, 0, 2, 2]);
    }
}
