//! What the tiles keep between visits, and the order in which they are visited.

use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use crate::bridges::flood::voronoi::distance::Distance;
use crate::bridges::flood::voronoi::tiling::{TileBounds, Tiling};
use crate::bridges::flood::voronoi::visit::{Changes, Interior, Visit, Visitor};
use crate::bridges::flood::voronoi::window::{Label, Window};
use crate::bridges::forest::Goal;
use crate::regions::Regions;
use crate::regions::locator::Locator;
use crate::regions::neighbourhood::LandSides;
use crate::terrain::Terrain;
use landbridge_support::error::Result;
use landbridge_support::job::{Job, pieces};
use landbridge_support::memory;

/// A bridge's length may be summed again in another order, and so be rounded otherwise.
const ROUNDING: f64 = 1e-9;

/// The visits that make one task. With fewer, a thread would cost more than it saves.
const VISITS: usize = 2;

/// The most visits at one time. Until they are all over, their tiles have both their old and their new labels.
const BATCH: usize = 128;

pub(super) struct Tile<D> {
    /// Whether the tile has a gap cell, and is part of the search.
    is_open: bool,
    pub(super) interior: Interior<D>,
    pub(super) labels: Vec<Label<D>>,
    /// For each neighbour, how many of its last labels may have changed since this tile's last visit.
    unseen: [u32; 8],
    /// The least distance of a label on this tile's rim that has changed since then, if any has.
    pending: D,
}

/// The nearest region of each gap cell, as far as it is known, on a map whose cells have `N` neighbours.
pub(super) struct Diagram<'a, D: Distance, const N: usize> {
    pub(super) regions: &'a Regions,
    terrain: &'a Terrain,
    land: &'a Locator<'a>,
    pub(super) tiling: Tiling,
    pub(super) tiles: Vec<Tile<D>>,
    /// No longer bridge is wanted.
    limit: D,
    /// The tiles that are pending.
    waiting: Vec<usize>,
    /// About how many cells the visits have dealt with.
    pub(super) work: usize,
    /// Memory that the threads use in turn.
    visitors: Mutex<Vec<Visitor<'a, D, N>>>,
}

impl<'a, D: Distance, const N: usize> Diagram<'a, D, N> {
    pub(super) fn new(land: &'a Locator<'a>, terrain: &'a Terrain, tiling: Tiling, limit: D) -> Result<Self> {
        let tiles = memory::collect((0..tiling.count()).map(|_| Tile {
            is_open: false,
            interior: Interior::default(),
            labels: Vec::new(),
            unseen: [0; 8],
            pending: D::UNREACHED,
        }))?;
        let regions = land.regions;
        Ok(Self {
            regions,
            terrain,
            land,
            tiling,
            tiles,
            limit,
            waiting: Vec::new(),
            work: 0,
            visitors: Mutex::default(),
        })
    }

    /// Floods each tile that has a shore, from that alone.
    ///
    /// For the shortest bridge, each one that is found lowers the limit for the tiles after it, and one that
    /// cannot be beaten leaves them out of the search. So that the answer does not depend on which thread is
    /// first, the limit changes only between batches of tiles, which double in size.
    pub(super) fn flood_shores(&mut self, goal: Goal) -> Result<()> {
        let job = Job::new(self.regions.control(), "finding bridges", self.tiles.len());
        let mut changes = Vec::new();
        let mut done = 0;
        while done < self.tiles.len() {
            let end = if goal == Goal::Shortest { 2 * done + 1 } else { usize::MAX };
            let batch = done..end.min(self.tiles.len());
            done = batch.end;
            self.flood_batch(batch.clone(), &mut changes, &job)?;
            let firsts = self.tiles[batch].iter().filter_map(|tile| tile.interior.meetings.first());
            if let Some(best) =
                firsts.map(|meeting| meeting.distance).min().filter(|_| goal == Goal::Shortest)
            {
                self.limit = self.limit.min(D::at_most(best.length() * (1.0 + ROUNDING)));
                if best.cells() == 1 && best.length() <= self.terrain.least_step {
                    break;
                }
            }
        }
        changes.iter().for_each(|(tile, changes)| self.tell_neighbours(*tile, changes));
        Ok(())
    }

    fn flood_batch(
        &mut self,
        batch: Range<usize>,
        changes: &mut Vec<(usize, Changes<D>)>,
        job: &Job<'_>,
    ) -> Result<()> {
        let mut tiles = std::mem::take(&mut self.tiles);
        let tasks = pieces(batch.clone(), VISITS).zip(tiles[batch].chunks_mut(VISITS));
        let flood = |(numbers, tiles): (Range<usize>, &mut [Tile<D>])| {
            job.advance(tiles.len())?;
            let mut changes = Vec::new();
            for (number, tile) in numbers.zip(tiles) {
                let has_shore;
                (tile.is_open, has_shore) = self.survey(&self.tiling.bounds(number));
                if has_shore {
                    let visit = self.visit(number, Interior::default(), &[], &[])?;
                    tile.interior = visit.interior;
                    tile.labels = visit.labels;
                    changes.push((number, visit.changes));
                }
            }
            Ok(changes)
        };
        job.map_in_order(tasks, flood, |found| memory::extend(changes, found.into_iter()))?;
        self.tiles = tiles;
        Ok(())
    }

    /// Whether a tile has a gap cell, and whether it has one that is a step from land.
    fn survey(&self, tile: &TileBounds) -> (bool, bool) {
        let mut is_open = false;
        for row in tile.rows.clone() {
            let sides = LandSides::new(&self.terrain.grid, row, self.terrain.moves);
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
        self.waiting.iter().map(|&tile| self.tiles[tile].pending).min()
    }

    /// Visits the nearer half of the pending tiles. Any order gives the same distances, but this one seldom
    /// floods a tile before the best labels have reached its rim.
    pub(super) fn visit_nearest(&mut self, job: &Job<'_>) -> Result<()> {
        self.waiting.sort_unstable_by_key(|&tile| std::cmp::Reverse((self.tiles[tile].pending, tile)));
        let mut nearest = memory::collect(self.waiting.drain(self.waiting.len() / 2..))?;
        nearest.sort_unstable();
        nearest.chunks(BATCH).try_for_each(|tiles| self.visit_batch(tiles, job))
    }

    fn visit_batch(&mut self, tiles: &[usize], job: &Job<'_>) -> Result<()> {
        let take = |&tile: &usize| (tile, std::mem::take(&mut self.tiles[tile].interior));
        let mut batch = memory::collect(tiles.iter().map(take))?;
        let visits: Vec<Vec<_>> = job.map(batch.chunks_mut(VISITS), |task| {
            job.advance(task.iter().filter(|(_, interior)| interior.steps.is_empty()).count())?;
            task.iter_mut()
                .map(|(tile, interior)| {
                    self.visit(
                        *tile,
                        std::mem::take(interior),
                        &self.tiles[*tile].labels,
                        &self.changes_on_rim(*tile),
                    )
                })
                .collect()
        })?;
        for &(tile, _) in &batch {
            self.tiles[tile].unseen = [0; 8];
            self.tiles[tile].pending = D::UNREACHED;
        }
        for (&(tile, _), visit) in batch.iter().zip(visits.into_iter().flatten()) {
            self.tiles[tile].interior = visit.interior;
            self.tiles[tile].labels = visit.labels;
            self.tell_neighbours(tile, &visit.changes);
            self.work += visit.work;
        }
        Ok(())
    }

    fn visit(
        &self,
        tile: usize,
        interior: Interior<D>,
        kept: &[Label<D>],
        rim: &[Label<D>],
    ) -> Result<Visit<D>> {
        let spare = || self.visitors.lock().unwrap_or_else(PoisonError::into_inner);
        let visitor = spare().pop();
        let mut visitor = match visitor {
            Some(visitor) => visitor,
            None => {
                Visitor::new(Window::new(self.terrain, self.land, self.tiling)?, self.regions.control().isa)
            }
        };
        let bounds = self.tiling.bounds(tile);
        let visit = if interior.steps.is_empty() {
            visitor.flood(bounds, rim, self.limit)?
        } else {
            visitor.correct(bounds, interior, kept, rim, self.limit)?
        };
        spare().push(visitor);
        Ok(visit)
    }

    /// The labels on a tile's rim that may have changed since its last visit.
    fn changes_on_rim(&self, tile: usize) -> Vec<Label<D>> {
        let bounds = self.tiling.bounds(tile);
        let mut rim = Vec::new();
        for (step, count) in self.tiles[tile].unseen.into_iter().enumerate() {
            let Some(neighbour) = self.tiling.neighbour(tile, step) else { continue };
            let labels = &self.tiles[neighbour].labels;
            let changed = &labels[labels.len().saturating_sub(count as usize)..];
            rim.extend(changed.iter().filter(|label| bounds.reaches(label.at)));
        }
        rim
    }

    /// Makes pending the tiles whose rims have changed.
    fn tell_neighbours(&mut self, tile: usize, changes: &Changes<D>) {
        for (step, &least) in changes.least.iter().enumerate().take(N) {
            let Some(number) = self.tiling.neighbour(tile, step) else { continue };
            let neighbour = &mut self.tiles[number];
            neighbour.unseen[step ^ 1] = neighbour.unseen[step ^ 1].saturating_add(changes.count);
            if neighbour.is_open && least < neighbour.pending {
                if neighbour.pending == D::UNREACHED {
                    self.waiting.push(number);
                }
                neighbour.pending = least;
            }
        }
    }
}
