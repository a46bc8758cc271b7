//! The first pass of tracing: dividing regions into the pieces that become polygons.

use crate::regions::runs::{Run, touching_runs};
use landbridge_support::connectivity::Connectivity;
use landbridge_support::error::{Result, invalid};
use landbridge_support::job::Job;
use landbridge_support::{memory, union_find};

/// Runs that can be listed again and again, so that tracing need not hold them.
pub(super) struct RunSource<Rows, List> {
    /// Rising. They include each row that has runs, and the row after it.
    pub(super) rows: Rows,
    /// Appends the runs of a row, from the left. No two of one region abut.
    pub(super) list_runs: List,
}

/// The pieces whose cells are of one region and joined side to side, numbered from 1 in scan order.
pub(super) struct Pieces {
    /// The piece of each run, in scan order.
    pub(super) of_run: Vec<u32>,
    /// The region of each piece; piece `n` is at index `n - 1`.
    pub(super) regions: Vec<u32>,
}

impl Pieces {
    pub(super) fn find(
        source: &RunSource<impl Iterator<Item = usize> + Clone, impl Fn(usize, &mut Vec<Run>)>,
        job: &Job<'_>,
    ) -> Result<Self> {
        let mut parents = Vec::new();
        // The runs with nothing of their region above, and their regions. Each piece begins with one.
        let mut tops = Vec::new();
        let mut above = Vec::new();
        let mut below = Vec::new();
        for row in source.rows.clone() {
            (source.list_runs)(row, &mut below);
            let first_lower = parents.len();
            let first_upper = first_lower - above.len();
            // A run adds two edges at most, and edges are counted in 32 bits.
            if first_lower + below.len() >= 1 << 31 {
                return invalid("the outlines are too long: the limit is 2^31 runs of cells");
            }
            memory::extend(&mut parents, first_lower as u32..(first_lower + below.len()) as u32)?;
            for (upper, lower) in touching_runs(&above, &below, Connectivity::Four) {
                if above[upper].region == below[lower].region {
                    union_find::union(
                        &mut parents,
                        (first_upper + upper) as u32,
                        (first_lower + lower) as u32,
                    );
                }
            }
            for (index, run) in (first_lower..).zip(&below) {
                if parents[index] == index as u32 {
                    memory::push(&mut tops, (index as u32, run.region))?;
                }
            }
            std::mem::swap(&mut above, &mut below);
            below.clear();
            job.advance(1)?;
        }
        tops.retain(|&(run, _)| parents[run as usize] == run);
        let regions = memory::collect(tops.iter().map(|&(_, region)| region))?;
        let run_count = parents.len();
        union_find::number(&mut parents, 0..run_count, 0);
        Ok(Self { of_run: parents, regions })
    }
}
