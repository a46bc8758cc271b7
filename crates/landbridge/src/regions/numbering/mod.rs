//! Numbering the sets of runs in the scan order of their first cells.
//!
//! The runs of a lane are taken in turn: a root gets the next number, and any other run copies its parent's. That numbers
//! the regions that begin in the lane by their leftmost columns, but scan order puts those with a cell in the top row
//! first, so they are then numbered again:
//!
//! ```text
//! ..2...4   becomes   ..1...2
//! 1...3..             3...4..
//! ```
//!
//! Later lanes copy their numbers from this one, so nothing else needs to change. A lane of many runs gets the same
//! numbers more quickly [`by_kinds`].

mod by_kinds;
mod low_runs;

use std::hint::select_unpredictable;
use std::ops::Range;

use crate::regions::lanes::Lanes;
use crate::regions::numbering::by_kinds::ByKinds;
use landbridge_support::bits::{Ripple, count, prefixes};
use landbridge_support::error::Result;
use landbridge_support::simd::Isa;
use landbridge_support::union_find;

/// The fewest runs that repay being sorted into kinds.
const MANY_RUNS: usize = 48;

/// Turns parents into numbers, a lane at a time from the top.
#[derive(Default)]
pub(super) struct Numbering {
    /// The sets that have been numbered.
    pub(super) count: u32,
    by_kinds: Option<ByKinds>,
}

impl Numbering {
    /// Replaces the parents of a lane's `runs` by their numbers, given that those of earlier lanes are replaced.
    #[inline(always)]
    pub(super) fn number_lane(
        &mut self,
        isa: Isa,
        lanes: Lanes<'_>,
        lane: usize,
        runs: Range<usize>,
        slots: &mut [u32],
    ) -> Result<()> {
        let earlier = self.count;
        if runs.len() >= MANY_RUNS {
            let by_kinds = match &mut self.by_kinds {
                Some(by_kinds) => by_kinds,
                none => none.insert(ByKinds::new(lanes)?),
            };
            self.count = by_kinds.number(isa, lanes, lane, runs, slots, earlier)?;
        } else {
            self.count = union_find::number(slots, runs.clone(), earlier);
            if self.count - earlier > 1 {
                put_top_row_first(lanes, lane, &mut slots[runs], earlier, self.count);
            }
        }
        Ok(())
    }
}

/// Numbers the regions that begin in a lane, which are those after `earlier` and up to `latest`, again.
#[inline(always)]
fn put_top_row_first(lanes: Lanes<'_>, lane: usize, labels: &mut [u32], earlier: u32, latest: u32) {
    // There is a slot for each of these regions, after one that all older regions share.
    let mut order = [0; MANY_RUNS];
    order[0] = u32::MAX;
    let mut last = earlier;
    let mut assign = |slot: &mut u32| {
        last += u32::from(*slot == 0);
        *slot = select_unpredictable(*slot == 0, last, *slot);
    };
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
    order[1..=(latest - earlier) as usize].iter_mut().for_each(assign);
    for label in labels {
        let renumbered = order[label.saturating_sub(earlier) as usize];
        *label = select_unpredictable(*label > earlier, renumbered, *label);
    }
}

#[cfg(test)]
mod tests {
    use super::MANY_RUNS;
    use crate::regions::Regions;
    use crate::regions::options::LabelOptions;
    use landbridge_support::connectivity::Connectivity;

    /// A comb on the right gives a lane many runs. Its teeth come after the drawing's regions in scan order.
    #[test]
    fn the_drawings_hold_in_lanes_of_few_runs_and_of_many() {
        for drawing in ["..1...2 3...4..", "....1.2 3.2...2 ..22222"] {
            for (teeth, connectivity) in [0, MANY_RUNS]
                .into_iter()
                .flat_map(|teeth| [(teeth, Connectivity::Four), (teeth, Connectivity::Eight)])
            {
                let rows = drawing.split(' ').enumerate().map(|(row, cells)| {
                    cells.replace(char::is_numeric, "#") + &(if row == 1 { ".#" } else { ".." }).repeat(teeth)
                });
                let grid = rows.collect::<Vec<_>>().join(" ").parse().unwrap();
                let regions = Regions::label(grid, &LabelOptions::new().connectivity(connectivity)).unwrap();
                for (row, cells) in drawing.split(' ').enumerate() {
                    for (col, cell) in cells.chars().enumerate() {
                        assert_eq!(regions.region_at(row, col), cell.to_digit(10));
                    }
                }
            }
        }
    }
}
