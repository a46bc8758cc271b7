//! Labelling consecutive lanes on one thread.
//!
//! The plain algorithm keeps a union-find of the runs. It joins each run to every run that it touches in the lane
//! above, and then numbers the sets in the order of their first runs. Most of those joins can be saved:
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
//! A parent never comes after its child, so one forward pass can turn the parents into numbers, in place.

use std::hint::select_unpredictable;
use std::ops::Range;

use crate::regions::lanes::Lanes;
use landbridge_support::bits::{Ripple, count, prefixes};
use landbridge_support::error::Result;
use landbridge_support::job::{Job, pieces};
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
    pub(super) fn number(&mut self, lanes: Lanes<'_>, strip: usize, job: &Job<'_>) -> Result<u32> {
        let mut count = 0;
        let mut order = Vec::new();
        for strip in pieces(self.lanes.clone(), strip) {
            job.advance(strip.len())?;
            if !lanes.is_paired() {
                let runs = self.runs_in(strip);
                count = union_find::number(self.runs, runs, count);
                continue;
            }
            for lane in strip {
                let runs = self.runs_in(lane..lane + 1);
                let earlier = count;
                count = union_find::number(self.runs, runs.clone(), count);
                if count - earlier > 1 {
                    order.clear();
                    order.resize((count - earlier) as usize + 1, 0);
                    put_top_row_first(lanes, lane, &mut self.runs[runs], earlier, &mut order);
                }
            }
        }
        Ok(count)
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

/// The regions that begin in a lane of two rows, those above `earlier`, were numbered by their leftmost
/// columns. Scan order puts those with a cell in the top row first:
///
/// ```text
/// ..2...4   becomes   ..1...2
/// 1...3..             3...4..
/// ```
///
/// Later lanes copy their numbers from this one, so nothing else needs to change. `order` is zeroed, with a slot
/// for each of these regions after one that all older regions share.
#[inline(always)]
fn put_top_row_first(lanes: Lanes<'_>, lane: usize, labels: &mut [u32], earlier: u32, order: &mut [u32]) {
    let mut last = earlier;
    let mut assign = |slot: &mut u32| {
        last += u32::from(*slot == 0);
        *slot = select_unpredictable(*slot == 0, last, *slot);
    };
    order[0] = u32::MAX;
    // First the runs with land in the top row, from the left, and then whatever is still without a number.
    let mut run = 0;
    let mut ripple = Ripple::default();
    for word in lanes.words(lane) {
        for prefix in prefixes(ripple.first_after(word.starts, word.top)) {
            let label = labels[run + count(word.starts & prefix) - 1];
            assign(&mut order[label.saturating_sub(earlier) as usize]);
        }
        run += count(word.starts);
    }
    order.iter_mut().for_each(assign);
    for label in labels {
        let renumbered = order[label.saturating_sub(earlier) as usize];
        *label = select_unpredictable(*label > earlier, renumbered, *label);
    }
}

#[cfg(test)]
mod tests {
    use crate::regions::Regions;
    use crate::regions::options::LabelOptions;
    use landbridge_support::connectivity::Connectivity;

    fn labels(drawing: &str, connectivity: Connectivity) -> String {
        let regions =
            Regions::label(drawing.parse().unwrap(), &LabelOptions::new().connectivity(connectivity))
                .unwrap();
        let mut labels = vec![0; regions.grid().cells() as usize];
        regions.fill_labels(0, &mut labels).unwrap();
        let rows = labels.chunks(regions.grid().cols()).map(|row| row.iter().map(u32::to_string).collect());
        rows.collect::<Vec<String>>().join(" ").replace('0', ".")
    }

    #[test]
    fn the_drawings_hold() {
        assert_eq!(labels("##.##.##### .####.##.##", Connectivity::Four), "11.11.22222 .1111.22.22");
        assert_eq!(labels("..#...# #...#..", Connectivity::Eight), "..1...2 3...4..");
    }
}
