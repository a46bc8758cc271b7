//! Bridges from one sweep down the map, which remembers only the last land in each column.
//!
//! The plain algorithm is Kruskal's: list every bridge, sort them by length, and take each that joins two
//! groups. The sweep lists few enough for that to be quick:
//!
//! - [`straight`] offers the runs of gap, in a row or a column, that have land at both ends. Those are all the
//!   bridges of the `Straight` route.
//! - [`corners`] adds the bent bridges that the `Path` route can need, with connectivity 4 and nothing blocked.
//! - [`candidates`] sorts what is offered, and chooses.

mod candidates;
mod corners;
mod straight;
#[cfg(test)]
mod tests;

use crate::bridges::forest::Forest;
use crate::bridges::sweep::candidates::{Candidates, Endpoint};
use crate::grid::cell::At;
use crate::regions::Regions;
use crate::regions::locator::WordRuns;
use crate::support::error::Result;
use crate::support::job::{Job, pieces};
use crate::support::memory;

/// Grows the forest of the `Straight` route.
pub(super) fn grow_straight(regions: &Regions, min_length: u64, forest: &mut Forest) -> Result<()> {
    Sweep::new(regions, min_length, forest)?.run::<false>()
}

/// Grows the forest of the `Path` route, with connectivity 4 and nothing blocked.
pub(super) fn grow_bent(regions: &Regions, forest: &mut Forest) -> Result<()> {
    Sweep::new(regions, 1, forest)?.run::<true>()
}

struct Sweep<'a> {
    regions: &'a Regions,
    candidates: Candidates<'a>,
    /// For each word of the row above, and of this row.
    runs_above: Vec<WordRuns>,
    runs: Vec<WordRuns>,
    /// For each column, the row after its last land (0 before any), and that land's region. They are written
    /// where land ends, so a run of land that goes on down costs nothing.
    gap_since: Vec<u32>,
    last_region: Vec<u32>,
    /// The columns that have had land since their last blocked cell.
    open: Vec<u64>,
}

impl<'a> Sweep<'a> {
    fn new(regions: &'a Regions, min_length: u64, forest: &'a mut Forest) -> Result<Self> {
        let (cols, row_words) = (regions.grid.cols(), regions.grid.land.row_words());
        Ok(Self {
            regions,
            candidates: Candidates::new(forest, min_length),
            runs_above: memory::zeroed(row_words)?,
            runs: memory::zeroed(row_words)?,
            gap_since: memory::zeroed(cols)?,
            last_region: memory::zeroed(cols)?,
            open: memory::zeroed(row_words)?,
        })
    }

    /// With `BENDS`, bridges may turn a corner.
    fn run<const BENDS: bool>(mut self) -> Result<()> {
        let regions = self.regions;
        let job = Job::new(regions.control(), "finding bridges", regions.grid.rows());
        for rows in pieces(0..regions.grid.rows(), regions.strip_rows()) {
            job.advance(rows.len())?;
            regions.control().isa.run(
                #[inline(always)]
                |_| {
                    for row in rows {
                        if self.candidates.are_needed() {
                            self.move_to(row);
                            self.look_down::<BENDS>(row)?;
                            self.look_across::<BENDS>(row)?;
                            if BENDS {
                                self.look_around_corners(row)?;
                            }
                        }
                    }
                    Ok(())
                },
            )?;
        }
        self.candidates.choose(regions.control())
    }

    #[inline(always)]
    fn move_to(&mut self, row: usize) {
        std::mem::swap(&mut self.runs_above, &mut self.runs);
        for (slot, (_, runs)) in self.runs.iter_mut().zip(self.regions.land_words(row)) {
            *slot = runs;
        }
    }

    /// A land cell of this row.
    #[inline(always)]
    fn endpoint(&self, row: usize, col: usize) -> Endpoint {
        self.endpoint_in(self.runs[col / 64], row, col)
    }

    /// A land cell whose word has these runs.
    #[inline(always)]
    fn endpoint_in(&self, runs: WordRuns, row: usize, col: usize) -> Endpoint {
        Endpoint { at: At::new(row, col), region: self.regions.region_in(runs, col % 64) }
    }

    /// The last land of a column that has had some.
    #[inline(always)]
    fn last_land(&self, col: usize) -> Endpoint {
        Endpoint { at: At { row: self.gap_since[col] - 1, col: col as u32 }, region: self.last_region[col] }
    }
}
