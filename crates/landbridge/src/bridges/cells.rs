//! The cells of a whole list of bridges.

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
        let gather = |cells: FxHashSet<At>| {
            memory::extend(&mut all, cells.into_iter())?;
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

fn cells_of_some(bridges: &Bridges, indices: std::ops::Range<usize>, job: &Job<'_>) -> Result<FxHashSet<At>> {
    let mut cells = FxHashSet::default();
    let mut is_new = |at: At| {
        cells.try_reserve(1).map_err(|_| memory::out_of_memory::<At>(cells.len()))?;
        Result::<bool>::Ok(cells.insert(at))
    };
    if let Courses::Flooded(courses) = bridges.courses() {
        for mut half in indices.clone().flat_map(|index| courses.halves(index)) {
            // The rest of a way that has been seen has been seen too.
            while let Some(at) = half.next()
                && is_new(at)?
            {}
        }
        job.advance(indices.len())?;
    } else {
        for index in indices {
            bridges.course_of(index)?.into_iter().try_for_each(|at| is_new(at).map(drop))?;
            job.advance(1)?;
        }
    }
    Ok(cells)
}

fn sort_distinct(cells: &mut Vec<At>) {
    cells.sort_unstable_by_key(|at| u64::from(at.row) << 32 | u64::from(at.col));
    cells.dedup();
}
