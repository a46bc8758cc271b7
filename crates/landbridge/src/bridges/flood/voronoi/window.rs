//! One tile laid out in full, with a rim of one cell around it, so that a thread can work on it.
//!
//! Between visits a tile keeps only its back steps, and the labels of its border. All else is worked out again:
//! follow the back steps from a cell to land or to a kept label, and add up the steps on the way back.

use bytemuck::Zeroable;

use crate::bridges::flood::terrain::Terrain;
use crate::bridges::flood::voronoi::back_steps::{BackSteps, NO_STEP};
use crate::bridges::flood::voronoi::distance::Distance;
use crate::bridges::flood::voronoi::tiling::{Bounds, Tiling};
use crate::grid::cell::{At, Cell};
use crate::regions::locator::Locator;
use crate::support::connectivity::STEPS;
use crate::support::error::Result;
use crate::support::memory;
use crate::support::simd::Isa;

/// A cell's nearest region, as far as is known, and its distance from it.
#[derive(Clone, Copy)]
pub(super) struct Label<D> {
    pub(super) at: At,
    pub(super) region: u32,
    pub(super) distance: D,
}

/// The low bits of a cell's state are its back step.
pub(super) const STEP: u8 = 15;
/// The cell waits in the queue.
pub(super) const QUEUED: u8 = 1 << 4;
/// Its label has changed during this visit.
pub(super) const CHANGED: u8 = 1 << 5;
/// Its label is one that the tile keeps.
pub(super) const KEPT: u8 = 1 << 6;
/// Its step and its cost have not been looked up, nor its label, unless that is kept.
const UNKNOWN: u8 = 1 << 7;

/// The cells from one row of a window to the next. A spare column keeps the two ends of the rim apart.
pub(super) fn stride(tiling: Tiling) -> usize {
    tiling.bounds(0).cols.len() + 3
}

/// Where a cell of a tile's window is on the map.
#[inline(always)]
pub(super) fn position(tile: &Bounds, stride: usize, cell: usize) -> At {
    At {
        row: (tile.rows.start as u32 + cell as u32 / stride as u32).wrapping_sub(1),
        col: (tile.cols.start as u32 + cell as u32 % stride as u32).wrapping_sub(1),
    }
}

/// A *cell* here is an index of the four lists. Cells that cannot be entered have the distance zero, which
/// nothing improves: land, blocked cells and the rim.
pub(super) struct Window<'a, D: Distance> {
    pub(super) terrain: &'a Terrain,
    pub(super) tile: Bounds,
    pub(super) stride: usize,
    /// From a cell to each of its neighbours.
    pub(super) offsets: [isize; 8],
    pub(super) distances: Vec<D>,
    /// 0 for a cell that is blocked or not reached.
    pub(super) regions: Vec<u32>,
    pub(super) costs: Vec<D::Cost>,
    pub(super) states: Vec<u8>,
    /// The cells on the way back to one whose label is known.
    trail: Vec<usize>,
}

impl<'a, D: Distance> Window<'a, D> {
    pub(super) fn new(terrain: &'a Terrain, tiling: Tiling) -> Result<Self> {
        let largest = tiling.bounds(0);
        let stride = stride(tiling);
        // A spare row lets loops read in whole words.
        let len = (largest.rows.len() + 3) * stride + 64;
        Ok(Self {
            terrain,
            tile: largest,
            stride,
            offsets: STEPS.map(|(down, across)| down as isize * stride as isize + across as isize),
            distances: memory::zeroed(len)?,
            regions: memory::zeroed(len)?,
            costs: memory::zeroed(len)?,
            states: memory::zeroed(len)?,
            trail: Vec::new(),
        })
    }

    /// The cell at a position in the tile or on its rim.
    #[inline(always)]
    pub(super) fn cell(&self, at: At) -> usize {
        let row = at.row.wrapping_add(1) as usize - self.tile.rows.start;
        let col = at.col.wrapping_add(1) as usize - self.tile.cols.start;
        row * self.stride + col
    }

    #[inline(always)]
    pub(super) fn position(&self, cell: usize) -> At {
        position(&self.tile, self.stride, cell)
    }

    #[inline(always)]
    pub(super) fn neighbour(&self, cell: usize, step: usize) -> usize {
        cell.wrapping_add_signed(self.offsets[step])
    }

    /// Half the ground length of each step from a cell.
    #[inline(always)]
    pub(super) fn half_steps(&self, cell: usize) -> &'a [f64; 8] {
        if D::COUNTS_CELLS { &[0.5; 8] } else { self.terrain.half_steps(self.position(cell).row) }
    }

    /// The cost of a cell that has been reached, or of land.
    #[inline(always)]
    pub(super) fn cost(&self, cell: usize) -> D::Cost {
        if self.distances[cell] == D::ZERO { D::Cost::zeroed() } else { self.costs[cell] }
    }

    /// Lays out a tile in which nothing is reached. Without `land`, the window must show none.
    #[inline(always)]
    pub(super) fn lay_out(&mut self, isa: Isa, tile: Bounds, land: Option<&Locator<'_>>) {
        let grid = &*self.terrain.grid;
        self.tile = tile.clone();
        self.distances.fill(D::zeroed());
        self.states.fill(NO_STEP);
        self.regions.fill(0);
        if let Some(land) = land {
            let cols = tile.cols.start.saturating_sub(1)..grid.cols().min(tile.cols.end + 1);
            for row in tile.rows.start.saturating_sub(1)..grid.rows().min(tile.rows.end + 1) {
                let first = self.cell(At::new(row, cols.start));
                land.paint(isa, row, cols.start, &mut self.regions[first..][..cols.len()]);
            }
        }
        tile.visit_gap(
            grid,
            #[inline(always)]
            |at| {
                if let Some(cost) = D::cost_at(self.terrain, at) {
                    let cell = self.cell(at);
                    self.distances[cell] = D::UNREACHED;
                    self.costs[cell] = cost;
                }
            },
        );
    }

    /// Gives a tile that has been laid out the labels that it had, and its rim those of its neighbours.
    #[inline(always)]
    pub(super) fn restore(&mut self, steps: &BackSteps, kept: impl Iterator<Item = Label<D>>) -> Result<()> {
        for label in kept {
            let cell = self.cell(label.at);
            self.distances[cell] = label.distance;
            self.regions[cell] = label.region;
            if !self.tile.contains(label.at) {
                self.costs[cell] = D::cost_at(self.terrain, label.at).unwrap_or(D::Cost::zeroed());
            }
        }
        let tile = self.tile.clone();
        let mut place = 0;
        tile.visit_gap(
            &self.terrain.grid,
            #[inline(always)]
            |at| {
                let cell = self.cell(at);
                self.states[cell] = steps.nth(place);
                place += 1;
            },
        );
        memory::reserve(&mut self.trail, place)?;
        tile.visit_gap(
            &self.terrain.grid,
            #[inline(always)]
            |at| {
                let mut cell = self.cell(at);
                while self.regions[cell] == 0 && self.states[cell] != NO_STEP {
                    self.trail.push(cell);
                    cell = self.neighbour(cell, usize::from(self.states[cell] % 8));
                }
                self.label_trail(cell);
            },
        );
        Ok(())
    }

    /// Takes up a tile again, knowing only its kept labels: [`Self::recall`] finds the rest when it is needed.
    pub(super) fn reopen(&mut self, tile: Bounds, kept: &[Label<D>]) {
        self.tile = tile;
        self.states.fill(UNKNOWN);
        for label in kept {
            let cell = self.cell(label.at);
            self.distances[cell] = label.distance;
            self.regions[cell] = label.region;
            self.states[cell] = UNKNOWN | KEPT;
        }
    }

    /// Makes sure that a cell of a tile that was reopened is known. Land, and the cells that lead back to it,
    /// are given the region 0.
    #[inline(always)]
    pub(super) fn recall(&mut self, mut cell: usize, steps: &BackSteps) -> Result<()> {
        while self.states[cell] & UNKNOWN != 0 {
            let Some(step) = self.look_up(cell, steps) else { break };
            memory::push(&mut self.trail, cell)?;
            cell = self.neighbour(cell, step);
        }
        self.label_trail(cell);
        Ok(())
    }

    /// Fills in what the map and the tile say of a cell. Gives its back step, if its label depends on that.
    #[inline(always)]
    fn look_up(&mut self, cell: usize, steps: &BackSteps) -> Option<usize> {
        let grid = &*self.terrain.grid;
        let at = self.position(cell);
        let is_gap = self.tile.contains(at) && grid.get(at.row as usize, at.col as usize) == Some(Cell::Gap);
        let cost = if is_gap { D::cost_at(self.terrain, at) } else { None };
        let step = if is_gap { steps.get(grid, &self.tile, at) } else { NO_STEP };
        let kept = self.states[cell] & KEPT;
        self.states[cell] = step | kept;
        self.costs[cell] = cost.unwrap_or(D::Cost::zeroed());
        if kept != 0 {
            return None;
        }
        self.distances[cell] = if cost.is_some() { D::UNREACHED } else { D::ZERO };
        self.regions[cell] = 0;
        (step != NO_STEP).then_some(usize::from(step))
    }

    /// Labels the cells of the trail, whose last leads back to `parent`.
    #[inline(always)]
    fn label_trail(&mut self, mut parent: usize) {
        while let Some(cell) = self.trail.pop() {
            let step = usize::from(self.states[cell] % 8) ^ 1;
            let half_step = self.half_steps(parent)[step];
            self.distances[cell] =
                self.distances[parent].step(half_step, [self.cost(parent), self.costs[cell]]);
            self.regions[cell] = self.regions[parent];
            parent = cell;
        }
    }
}
