//! What the searches from all regions at once share.
//!
//! Each gap cell is claimed by its nearest region. Where the claims of two regions meet there is a bridge,
//! and the spanning forest of those bridges is that of all bridges (Mehlhorn 1988).

pub(super) mod bfs;
pub(super) mod coasts;
pub(super) mod dijkstra;
pub(super) mod links;
pub(super) mod search;
pub(super) mod terrain;
mod tiles;
mod trace;

use crate::bridges::bridge::{CellLists, Span};
use crate::bridges::forest::Forest;
use crate::grid::Grid;
use crate::grid::cell::At;
use crate::grid::gap_index::GapIndex;
use crate::regions::Regions;
use crate::regions::neighbourhood::{Neighbourhood, Rows};
use crate::support::error::Result;
use crate::support::job::{Job, pieces};
use crate::support::memory;

/// What is known of a gap cell, in five bytes.
#[derive(Clone, Copy, bytemuck::Zeroable)]
#[repr(C, packed)]
pub(super) struct Claim {
    /// 0 until the cell is reached.
    pub(super) region: u32,
    /// The step that leads back to the region in the low three bits, and the search's own flag above them.
    marks: u8,
}

impl Claim {
    #[inline(always)]
    pub(super) fn new(region: u32, step_back: usize, flag: bool) -> Self {
        Self { region, marks: step_back as u8 | u8::from(flag) << 3 }
    }

    #[inline(always)]
    pub(super) fn step_back(self) -> usize {
        usize::from(self.marks & 7)
    }

    #[inline(always)]
    pub(super) fn flag(self) -> bool {
        self.marks >> 3 == 1
    }
}

/// A cell, gap or land, on each side of the border between two regions' claims.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Meeting {
    pub(super) cells: [At; 2],
    pub(super) regions: [u32; 2],
}

pub(super) struct Flood<'a> {
    pub(super) forest: &'a mut Forest,
    pub(super) gaps: GapIndex,
    pub(super) claims: Vec<Claim>,
    pub(super) cells: CellLists,
    trail: Vec<At>,
}

impl<'a> Flood<'a> {
    pub(super) fn new(grid: &Grid, forest: &'a mut Forest) -> Result<Self> {
        let gaps = GapIndex::new(grid)?;
        let claims = memory::zeroed(gaps.count + 1)?;
        Ok(Self { forest, gaps, claims, cells: CellLists::default(), trail: Vec::new() })
    }

    /// Calls `seed(self, cell, its number, the regions around)` for each gap cell that touches land, until
    /// the forest is complete.
    #[inline(always)]
    pub(super) fn seed(
        &mut self,
        regions: &Regions,
        mut seed: impl FnMut(&mut Self, At, usize, &Rows<u32>) -> Result<()>,
    ) -> Result<()> {
        let job = Job::new(regions.control(), "finding shores", regions.grid.rows());
        let mut neighbourhood = Neighbourhood::new(regions)?;
        for rows in pieces(0..regions.grid.rows(), regions.strip_rows().div_ceil(4)) {
            if self.forest.is_complete() {
                break;
            }
            job.advance(rows.len())?;
            regions.control().isa.run(
                #[inline(always)]
                |isa| {
                    neighbourhood.visit_shore(
                        isa,
                        rows,
                        1,
                        #[inline(always)]
                        |at, around| seed(self, at, self.gaps.probe(at).1, around),
                    )
                },
            )?;
        }
        Ok(())
    }

    /// Adds the bridge through a meeting to the forest, if it is needed.
    #[inline(always)]
    pub(super) fn join(&mut self, meeting: Meeting, length: f64) -> Result<()> {
        let [from, to] = meeting.regions;
        if self.forest.are_apart(from, to) { self.trace(meeting, length) } else { Ok(()) }
    }

    fn trace(&mut self, Meeting { cells, regions: [from, to] }: Meeting, length: f64) -> Result<()> {
        self.trail.clear();
        let [start, end] = cells.map(|mut at| {
            self.trail.reverse();
            while let Some(gap) = self.gaps.get(at) {
                self.trail.push(at);
                at = at.step(self.claims[gap].step_back());
            }
            at
        });
        if start > end {
            self.trail.reverse();
        }
        if self.forest.join(Span { from, to, start, end, length }) {
            self.cells.push(&self.trail)
        } else {
            Ok(())
        }
    }
}
