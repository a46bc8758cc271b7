//! The cells of a whole list of bridges.

use std::ops::Range;

use rustc_hash::FxHashSet;

use crate::bridges::bridge::Bridges;
use crate::bridges::courses::Courses;
use crate::grid::cell::At;
use landbridge_support::control::Control;
use landbridge_support::error::Result;
use landbridge_support::job::{Job, pieces};
use landbridge_support::memory;

/// The most bridges in one task.
const BRIDGES: usize = 1 << 12;

impl Bridges {
    /// Does at once, in parallel and with progress, the searches that asking for the cells of each
    /// [link](crate::Regions::links) would do in turn.
    pub fn trace(&self, control: &Control) -> Result<()> {
        match self.courses() {
            Courses::Traced(tracer) => tracer.trace_all(control),
            _ => Ok(()),
        }
    }

    /// The `(row, col)` of every cell that is on a bridge, once, in scan order. Memory follows their number,
    /// however many bridges share them.
    pub fn cells(&self, control: &Control) -> Result<Vec<(usize, usize)>> {
        self.trace(control)?;
        let job = Job::new(control, "tracing bridges", self.len());
        let tasks = pieces(0..self.len(), BRIDGES.min(self.len() / 16));
        let mut all = Vec::new();
        let mut distinct = 0;
        let gather = |cells: Vec<At>| {
            memory::append(&mut all, &cells)?;
            if all.len() > 4 * distinct {
                sort_distinct(&mut all);
                distinct = all.len();
            }
            Ok(())
        };
        job.map_in_order(tasks, |indices| cells_of_some(self, indices, &job), gather)?;
        sort_distinct(&mut all);
        memory::collect(all.into_iter().map(At::pair))
    }
}

fn cells_of_some(bridges: &Bridges, indices: Range<usize>, job: &Job<'_>) -> Result<Vec<At>> {
    if let Courses::Flooded(courses) = bridges.courses() {
        job.advance(indices.len())?;
        return courses.cells_of_all(indices);
    }
    let mut cells = FxHashSet::default();
    for index in indices {
        let own = bridges.courses().cells(index, &bridges.spans()[index])?;
        cells.try_reserve(own.len()).map_err(|_| memory::out_of_memory::<At>(cells.len()))?;
        cells.extend(own);
        job.advance(1)?;
    }
    memory::collect(cells.into_iter())
}

fn sort_distinct(cells: &mut Vec<At>) {
    cells.sort_unstable_by_key(|at| u64::from(at.row) << 32 | u64::from(at.col));
    cells.dedup();
}
