//! The places where two regions touch. Found regions do so only by corners that their connectivity ignores.

use std::ops::Range;

use crate::grid::cell::At;
use crate::regions::Regions;
use crate::regions::runs::{Run, touching_runs};
use landbridge_support::connectivity::Connectivity;
use landbridge_support::error::Result;
use landbridge_support::job::{Job, pieces};
use landbridge_support::memory;

/// Two regions, the lesser first, and a cell of each where they touch.
pub(crate) type Contact = ([u32; 2], [At; 2]);

impl Regions {
    /// One contact for each pair of regions, in order, that have cells which touch by `connectivity` and which
    /// `counts` accepts. A shared side is preferred to a corner.
    pub(crate) fn contacts(
        &self,
        connectivity: Connectivity,
        counts: impl Fn([At; 2]) -> bool + Sync,
    ) -> Result<Vec<Contact>> {
        if !self.is_given() && connectivity.neighbours() <= self.connectivity().neighbours() {
            return Ok(Vec::new());
        }
        let job = Job::new(self.control(), "finding regions that touch", self.grid.rows());
        let strips = job.map(pieces(0..self.grid.rows(), self.strip_rows()), |rows| {
            job.advance(rows.len())?;
            let mut contacts = Vec::new();
            self.visit_touching(rows, connectivity, |[a, b], [from, to]| {
                let contact = if from < to { ([from, to], [a, b]) } else { ([to, from], [b, a]) };
                if counts([a, b]) { memory::push(&mut contacts, contact) } else { Ok(()) }
            })?;
            Ok(least_of_each_pair(contacts))
        })?;
        Ok(least_of_each_pair(memory::concat(strips)?))
    }

    /// Calls `visit(cells, regions)` once for each pair of cells that touch by `connectivity`, and are
    /// of different regions. The cell that comes first in scan order is given first, and the other lies in
    /// `rows`, so strips of rows share no pair. The time follows the runs and the pairs.
    pub(crate) fn visit_touching(
        &self,
        rows: Range<usize>,
        connectivity: Connectivity,
        mut visit: impl FnMut([At; 2], [u32; 2]) -> Result<()>,
    ) -> Result<()> {
        let reach = u32::from(connectivity == Connectivity::Eight);
        let mut above = Vec::new();
        let mut runs: Vec<Run> = Vec::new();
        if rows.start > 0 {
            self.list_runs(rows.start - 1, &mut above);
        }
        for row in rows.start as u32..rows.end as u32 {
            self.list_runs(row as usize, &mut runs);
            for (left, right) in runs.iter().zip(runs.iter().skip(1)) {
                if left.end == right.start {
                    visit(
                        [At { row, col: left.end - 1 }, At { row, col: left.end }],
                        [left.region, right.region],
                    )?;
                }
            }
            for (upper, lower) in touching_runs(&above, &runs, connectivity) {
                let (upper, lower) = (above[upper], runs[lower]);
                if upper.region == lower.region {
                    continue;
                }
                for col in within_reach(lower, upper.start..upper.end, reach) {
                    for upper_col in within_reach(upper, col..col + 1, reach) {
                        visit(
                            [At { row: row - 1, col: upper_col }, At { row, col }],
                            [upper.region, lower.region],
                        )?;
                    }
                }
            }
            std::mem::swap(&mut above, &mut runs);
            runs.clear();
        }
        Ok(())
    }
}

fn least_of_each_pair(mut contacts: Vec<Contact>) -> Vec<Contact> {
    contacts.sort_unstable_by_key(|&(regions, [a, b])| (regions, a.row != b.row && a.col != b.col, [a, b]));
    contacts.dedup_by_key(|(regions, _)| *regions);
    contacts.shrink_to_fit();
    contacts
}

/// The columns of `run` that are at most `reach` from one of `cols`.
fn within_reach(run: Run, cols: Range<u32>, reach: u32) -> Range<u32> {
    run.start.max(cols.start.saturating_sub(reach))..run.end.min(cols.end + reach)
}
