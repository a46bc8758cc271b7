//! What the tiles keep between visits, and the order in which they are visited.

use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use crate::bridges::flood::terrain::Terrain;
use crate::bridges::flood::voronoi::back_steps::BackSteps;
use crate::bridges::flood::voronoi::distance::Distance;
use crate::bridges::flood::voronoi::meetings::{self, Meeting};
use crate::bridges::flood::voronoi::spread::{Border, Spread};
use crate::bridges::flood::voronoi::tiling::{Bounds, Tiling};
use crate::bridges::flood::voronoi::window::{Label, Window};
use crate::bridges::forest::Goal;
use crate::regions::Regions;
use crate::regions::locator::Locator;
use crate::support::error::Result;
use crate::support::job::{Job, pieces};
use crate::support::memory;
use crate::support::simd::Isa;

/// A bridge's length may be summed again in another order, and so be rounded otherwise.
const ROUNDING: f64 = 1e-9;

/// Visits that make one task. With fewer, a thread would cost more than it saves.
const VISITS: usize = 4;

pub(super) struct Tile<D> {
    /// Whether it has a gap cell, and is part of the search.
    is_open: bool,
    /// Whether one of its gap cells touches land.
    pub(super) has_shore: bool,
    pub(super) steps: BackSteps,
    pub(super) labels: Vec<Label<D>>,
    /// For each neighbour, how many of its last labels have changed since this tile's last visit.
    unseen: [u32; 8],
    /// The least distance of such a label on this tile's rim.
    pending: Option<D>,
    /// Its forest of meetings, shortest first; `None` if it has been visited since that was found.
    pub(super) meetings: Option<Vec<Meeting<D>>>,
}

/// The nearest region of each gap cell, as far as it is known, on a map whose cells have `N` neighbours.
pub(super) struct Diagram<'a, D: Distance, const N: usize> {
    pub(super) regions: &'a Regions,
    terrain: &'a Terrain,
    pub(super) tiling: Tiling,
    pub(super) tiles: Vec<Tile<D>>,
    /// No longer bridge is wanted.
    pub(super) limit: D,
    /// The tiles that are pending.
    waiting: Vec<usize>,
    /// The cells of the tiles that have been flooded, and those that have been corrected.
    pub(super) work: usize,
    /// Memory that the threads use in turn.
    spreads: Mutex<Vec<Spread<'a, D, N>>>,
}

/// What a visit to a tile gives.
struct Visit<D> {
    tile: usize,
    steps: BackSteps,
    border: Border<D>,
    work: usize,
}

impl<'a, D: Distance, const N: usize> Diagram<'a, D, N> {
    pub(super) fn new(regions: &'a Regions, terrain: &'a Terrain, tiling: Tiling, limit: D) -> Result<Self> {
        let tiles = memory::collect((0..tiling.count()).map(|_| Tile {
            is_open: false,
            has_shore: false,
            steps: BackSteps::default(),
            labels: Vec::new(),
            unseen: [0; 8],
            pending: None,
            meetings: Some(Vec::new()),
        }))?;
        Ok(Self {
            regions,
            terrain,
            tiling,
            tiles,
            limit,
            waiting: Vec::new(),
            work: 0,
            spreads: Mutex::default(),
        })
    }

    /// Floods each tile that has a shore, from that alone.
    ///
    /// For the shortest bridge, each one that a tile holds lowers the limit for the tiles after it, and one of
    /// the least possible length leaves them out of the search. So that the answer does not depend on which
    /// thread is first, bands learn of each other's limits only between batches, which double in size.
    pub(super) fn flood_shores(&mut self, goal: Goal) -> Result<()> {
        let job = Job::new(self.regions.control(), "finding bridges", self.tiles.len());
        let across = self.tiling.across();
        let mut done = 0;
        let mut best = D::UNREACHED;
        while done < self.tiles.len() && !self.is_unbeatable(best) {
            let end = if goal == Goal::Shortest { 2 * done + across } else { usize::MAX };
            let batch = done..end.min(self.tiles.len());
            done = batch.end;
            let mut tiles = std::mem::take(&mut self.tiles);
            let bands = pieces(batch.clone(), across).zip(tiles[batch].chunks_mut(across));
            let bests = job.map(bands, |(band, tiles)| self.flood_band(band, tiles, goal, &job))?;
            self.tiles = tiles;
            best = bests.into_iter().fold(best, D::min);
            self.limit = lowered(self.limit, best);
        }
        for tile in 0..done {
            if self.tiles[tile].has_shore {
                self.work += self.tiling.bounds(tile).cells();
                self.tell_neighbours(tile, self.tiles[tile].labels.len())?;
            }
        }
        Ok(())
    }

    /// Whether a bridge has one cell, and that of the least cost.
    fn is_unbeatable(&self, bridge: D) -> bool {
        bridge.cells() == 1 && bridge.length() <= self.terrain.least_step
    }

    /// If the goal is the shortest bridge, gives the best that one of the band's tiles holds.
    fn flood_band(&self, band: Range<usize>, tiles: &mut [Tile<D>], goal: Goal, job: &Job<'_>) -> Result<D> {
        let land = self.locator(band.start)?;
        let mut best = D::UNREACHED;
        for (number, tile) in band.zip(tiles) {
            job.advance(1)?;
            let bounds = self.tiling.bounds(number);
            (tile.is_open, tile.has_shore) = self.survey(&bounds);
            if !tile.has_shore {
                continue;
            }
            self.with_spread(
                #[inline(always)]
                |isa, spread| {
                    spread.limit = lowered(self.limit, best);
                    spread.window.lay_out(isa, bounds, Some(&land));
                    tile.steps = spread.flood(&[])?;
                    tile.labels = spread.border()?.labels;
                    tile.meetings = None;
                    if goal == Goal::Shortest {
                        let note = |meeting: Meeting<D>| best = best.min(meeting.distance);
                        meetings::visit::<D, N>(isa, &spread.window, spread.limit, note);
                    }
                    Ok(())
                },
            )?;
            if self.is_unbeatable(best) {
                break;
            }
        }
        Ok(best)
    }

    /// Whether a tile has a gap cell, and whether it has one that touches land.
    #[inline(always)]
    fn survey(&self, tile: &Bounds) -> (bool, bool) {
        let mut is_open = false;
        for row in tile.rows.clone() {
            let sides = self.regions.land_sides(row);
            for (index, gap) in tile.gap_words(&self.terrain.grid, row) {
                is_open |= gap != 0;
                if gap != 0 && sides.of_word(index).iter().any(|land| land & gap != 0) {
                    return (true, true);
                }
            }
        }
        (is_open, false)
    }

    /// The least distance that a tile has yet to hear of. Every label that is less than it is final.
    pub(super) fn least_pending(&self) -> Option<D> {
        self.waiting.iter().filter_map(|&tile| self.tiles[tile].pending).min()
    }

    /// Visits the nearer half of the pending tiles. Any order gives the same distances, but this one seldom
    /// floods a tile before the best labels have reached its rim.
    pub(super) fn visit_nearest(&mut self, job: &Job<'_>) -> Result<()> {
        self.waiting.sort_unstable_by_key(|&tile| std::cmp::Reverse((self.tiles[tile].pending, tile)));
        let nearest = self.waiting.drain(self.waiting.len() / 2..);
        let mut batch =
            memory::collect(nearest.map(|tile| (tile, std::mem::take(&mut self.tiles[tile].steps))))?;
        batch.sort_unstable_by_key(|&(tile, _)| tile);
        let visits = job.map(batch.chunks_mut(VISITS), |task| {
            job.advance(task.iter().filter(|(_, steps)| steps.is_empty()).count())?;
            task.iter_mut().map(|(tile, steps)| self.visit(*tile, std::mem::take(steps))).collect()
        })?;
        for &(tile, _) in &batch {
            let tile = &mut self.tiles[tile];
            tile.unseen = [0; 8];
            tile.pending = None;
            tile.meetings = None;
        }
        for Visit { tile, steps, border, work } in visits.into_iter().flat_map(Vec::into_iter) {
            self.tiles[tile].steps = steps;
            self.tiles[tile].labels = border.labels;
            self.tell_neighbours(tile, border.changed)?;
            self.work += work;
        }
        Ok(())
    }

    fn visit(&self, tile: usize, mut steps: BackSteps) -> Result<Visit<D>> {
        let Tile { labels, unseen, .. } = &self.tiles[tile];
        let rim = self.rim(tile, *unseen)?;
        let bounds = self.tiling.bounds(tile);
        self.with_spread(
            #[inline(always)]
            |isa, spread| {
                let mut work = bounds.cells();
                if steps.is_empty() {
                    spread.window.lay_out(isa, bounds, None);
                    steps = spread.flood(&rim)?;
                } else {
                    spread.window.reopen(bounds, labels);
                    work = spread.correct(&rim, labels, &mut steps)?;
                }
                Ok(Visit { tile, steps, border: spread.border()?, work })
            },
        )
    }

    /// The labels on a tile's rim, among the last `counts` of each neighbour's.
    pub(super) fn rim(&self, tile: usize, counts: [u32; 8]) -> Result<Vec<Label<D>>> {
        let bounds = self.tiling.bounds(tile);
        let mut rim = Vec::new();
        for (step, count) in counts.into_iter().enumerate().take(N) {
            let Some(neighbour) = self.tiling.neighbour(tile, step) else { continue };
            let labels = &self.tiles[neighbour].labels;
            for &label in &labels[labels.len().saturating_sub(count as usize)..] {
                if bounds.reaches(label.at) {
                    memory::push(&mut rim, label)?;
                }
            }
        }
        Ok(rim)
    }

    /// Makes pending the tiles whose rims hold one of the last `changed` labels of `tile`.
    fn tell_neighbours(&mut self, tile: usize, changed: usize) -> Result<()> {
        for step in 0..N {
            let Some(number) = self.tiling.neighbour(tile, step) else { continue };
            let bounds = self.tiling.bounds(number);
            let news = self.tiles[tile].labels.iter().rev().take(changed);
            let least = news.filter(|label| bounds.reaches(label.at)).map(|label| label.distance).min();
            let neighbour = &mut self.tiles[number];
            neighbour.unseen[step ^ 1] = neighbour.unseen[step ^ 1].saturating_add(changed as u32);
            if let Some(least) = least.filter(|_| neighbour.is_open) {
                if neighbour.pending.is_none() {
                    memory::push(&mut self.waiting, number)?;
                }
                neighbour.pending = Some(neighbour.pending.map_or(least, |pending| pending.min(least)));
            }
        }
        Ok(())
    }

    /// Finds the regions of the land that the band of a tile sees.
    pub(super) fn locator(&self, tile: usize) -> Result<Locator<'a>> {
        let rows = self.tiling.bounds(tile).rows;
        Locator::of_rows(
            self.regions,
            rows.start.saturating_sub(1)..self.regions.grid.rows().min(rows.end + 1),
        )
    }

    /// Runs `work`, which must be `#[inline(always)]`, for the best instruction set and with a thread's memory.
    #[inline(always)]
    pub(super) fn with_spread<R>(
        &self,
        work: impl FnOnce(Isa, &mut Spread<'a, D, N>) -> Result<R>,
    ) -> Result<R> {
        let spare = || self.spreads.lock().unwrap_or_else(PoisonError::into_inner);
        let spread = spare().pop();
        let mut spread = match spread {
            Some(spread) => spread,
            None => Spread::new(Window::new(self.terrain, self.tiling)?),
        };
        spread.limit = self.limit;
        let result = self.regions.control().isa.run(
            #[inline(always)]
            |isa| work(isa, &mut spread),
        )?;
        spare().push(spread);
        Ok(result)
    }
}

/// The limit for bridges that are to be as good as `best`, which may be none.
fn lowered<D: Distance>(limit: D, best: D) -> D {
    if best == D::UNREACHED { limit } else { limit.min(D::at_most(best.length() * (1.0 + ROUNDING))) }
}
