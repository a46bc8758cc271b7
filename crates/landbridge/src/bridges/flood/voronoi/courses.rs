//! The cells of the bridges that a flood has found.
//!
//! A bridge is kept as the two cells of its meeting, and the back steps lead from those to its ends. So bridges
//! that share a way share its memory.

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use rustc_hash::{FxHashMap, FxHashSet};

use crate::bridges::flood::voronoi::back_steps::BackSteps;
use crate::bridges::flood::voronoi::tiling::Tiling;
use crate::bridges::span::Span;
use crate::grid::cell::At;
use crate::terrain::Terrain;
use landbridge_support::control::Control;
use landbridge_support::error::Result;
use landbridge_support::job::Job;
use landbridge_support::memory;

/// The bridges whose ends one task finds.
const BRIDGES: usize = 1 << 14;

/// The cells of a list of bridges.
pub(in crate::bridges) struct FloodCourses {
    ways: Arc<WaysBack>,
    /// For each bridge, a cell on the side of the end that is first in scan order, and the next one.
    meetings: Vec<[At; 2]>,
}

/// The way from a gap cell back to its nearest land.
struct WaysBack {
    terrain: Terrain,
    tiling: Tiling,
    /// The back steps of each tile.
    steps: Vec<BackSteps>,
}

impl FloodCourses {
    /// `spans` come with the cells of their meetings, and leave with their ends. Only the tiles that they
    /// cross are kept.
    pub(super) fn new(
        terrain: Terrain,
        tiling: Tiling,
        steps: Vec<BackSteps>,
        spans: &mut [Span],
        control: &Control,
    ) -> Result<Self> {
        let mut ways = WaysBack { terrain, tiling, steps };
        let mut meetings = memory::collect(spans.iter().map(|span| [span.start, span.end]))?;
        let is_crossed = memory::collect((0..tiling.count()).map(|_| AtomicBool::new(false)))?;
        let job = Job::new(control, "tracing bridges", spans.len());
        job.map(spans.chunks_mut(BRIDGES).zip(meetings.chunks_mut(BRIDGES)), |(spans, meetings)| {
            let mut known = FxHashMap::default();
            for (span, meeting) in spans.iter_mut().zip(meetings) {
                span.start = ways.land_behind(span.start, &mut known, &is_crossed);
                span.end = ways.land_behind(span.end, &mut known, &is_crossed);
                if span.start > span.end {
                    meeting.reverse();
                }
            }
            job.advance(spans.len())
        })?;
        for (steps, is_crossed) in ways.steps.iter_mut().zip(is_crossed) {
            if !is_crossed.into_inner() {
                *steps = BackSteps::default();
            }
        }
        Ok(Self { ways: Arc::new(ways), meetings })
    }

    /// The courses of the bridges at `sources` in this list.
    pub(in crate::bridges) fn pick(&self, sources: &[usize]) -> Result<Self> {
        let meetings = memory::collect(sources.iter().map(|&index| self.meetings[index]))?;
        Ok(Self { ways: self.ways.clone(), meetings })
    }

    pub(in crate::bridges) fn terrain(&self) -> &Terrain {
        &self.ways.terrain
    }

    /// The course of a bridge, from the end that is first in scan order.
    pub(in crate::bridges) fn course(&self, index: usize) -> Result<Vec<At>> {
        let mut cells = Vec::new();
        for at in self.meetings[index] {
            cells.reverse();
            self.ways.steps_from(at).try_for_each(|[at, _]| memory::push(&mut cells, at))?;
        }
        Ok(cells)
    }

    /// The cells of some bridges, with their side cells, in no order. A way that they share is followed once.
    pub(in crate::bridges) fn cells_of_all(&self, indices: Range<usize>) -> Result<Vec<At>> {
        let terrain = self.terrain();
        let mut cells = Vec::new();
        let mut add = |cell: Option<At>| cell.map_or(Ok(()), |at| memory::push(&mut cells, at));
        let side_cell = |step| terrain.side_cell(step, |at| terrain.grid.at(at));
        let mut followed = FxHashSet::default();
        for &meeting in &self.meetings[indices] {
            add(side_cell(meeting))?;
            for at in meeting {
                // Ways that have met never part again.
                for step in self.ways.steps_from(at).take_while(|&[at, _]| followed.insert(at)) {
                    add(Some(step[0]))?;
                    add(side_cell(step))?;
                }
            }
        }
        Ok(cells)
    }
}

impl WaysBack {
    /// The two cells of each step on the way from a cell to land.
    fn steps_from(&self, at: At) -> impl Iterator<Item = [At; 2]> {
        let step_from = |at| Some([at, self.cell_behind(at)?]);
        std::iter::successors(step_from(at), move |&[_, at]| step_from(at))
    }

    /// The next cell on the way to land, unless this one is land.
    #[inline(always)]
    fn cell_behind(&self, at: At) -> Option<At> {
        if self.terrain.grid.land.get(at.row as usize, at.col as usize) {
            return None;
        }
        let step =
            self.steps[self.tiling.tile_at(at)].get(&self.terrain.grid, &self.tiling.bounds_around(at), at);
        Some(at.step(usize::from(step)))
    }

    /// The land at the end of a cell's way.
    ///
    /// Many bridges may share one long way. So a walk looks in `known` at each cell after its first few, and
    /// leaves its answer there for one in every few.
    fn land_behind(&self, mut at: At, known: &mut FxHashMap<At, At>, is_crossed: &[AtomicBool]) -> At {
        const FEW: usize = 64;
        let mut marks = Vec::new();
        for walked in 1.. {
            let Some(next) = self.cell_behind(at) else { break };
            is_crossed[self.tiling.tile_at(at)].store(true, Relaxed);
            if walked % FEW == 0 {
                marks.push(at);
            }
            at = if walked < FEW { next } else { known.get(&at).copied().unwrap_or(next) };
        }
        known.extend(marks.into_iter().map(|mark| (mark, at)));
        at
    }
}
