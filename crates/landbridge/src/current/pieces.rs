//! The pieces of a map within which current can pass, as sets of runs of open cells.

use std::ops::Range;

use landbridge_support::connectivity::Connectivity;
use landbridge_support::error::{Error, Result};
use landbridge_support::{memory, union_find};

use crate::regions::runs::{Run, touching_runs};

/// The runs of the rows so far, and a union-find over their indices.
pub(super) struct Pieces {
    connectivity: Connectivity,
    runs: Vec<Run>,
    /// The index of each row's first run, and then the number of runs.
    starts: Vec<usize>,
    parents: Vec<u32>,
}

impl Pieces {
    pub(super) fn new(connectivity: Connectivity) -> Self {
        Self { connectivity, runs: Vec::new(), starts: vec![0], parents: Vec::new() }
    }

    /// Adds the next row, in which a cell of infinite cost is blocked.
    pub(super) fn add_row(&mut self, costs: &[f64]) -> Result<()> {
        let (first, mut end) = (self.runs.len(), 0);
        while let Some(blocked) = costs[end..].iter().position(|&cost| cost < f64::INFINITY) {
            let start = end + blocked;
            end = start + costs[start..].iter().take_while(|&&cost| cost < f64::INFINITY).count();
            let index = u32::try_from(self.runs.len()).map_err(|_| Error::TooManyRegions)?;
            memory::push(&mut self.parents, index)?;
            memory::push(&mut self.runs, Run { start: start as u32, end: end as u32, region: 0 })?;
        }
        let first_above = self.starts[self.starts.len().saturating_sub(2)];
        for (upper, lower) in
            touching_runs(&self.runs[first_above..first], &self.runs[first..], self.connectivity)
        {
            union_find::union(&mut self.parents, (first_above + upper) as u32, (first + lower) as u32);
        }
        memory::push(&mut self.starts, self.runs.len())
    }

    /// The piece that holds an open cell. Its number is good until pieces are next joined.
    pub(super) fn piece_at(&mut self, row: usize, col: usize) -> u32 {
        let runs = &self.runs[self.starts[row]..self.starts[row + 1]];
        let run = self.starts[row] + runs.partition_point(|run| run.end as usize <= col);
        self.current(run as u32)
    }

    /// The number that a piece has now.
    pub(super) fn current(&mut self, piece: u32) -> u32 {
        union_find::find(&mut self.parents, piece)
    }

    pub(super) fn join(&mut self, a: u32, b: u32) {
        union_find::union(&mut self.parents, a, b);
    }

    /// The piece, the row and the columns of every run, in scan order.
    pub(super) fn runs(&mut self) -> impl Iterator<Item = (u32, usize, Range<usize>)> {
        union_find::flatten(&mut self.parents);
        let (runs, parents) = (&self.runs, &self.parents);
        self.starts.windows(2).enumerate().flat_map(move |(row, ends)| {
            (ends[0]..ends[1])
                .map(move |run| (parents[run], row, runs[run].start as usize..runs[run].end as usize))
        })
    }
}
