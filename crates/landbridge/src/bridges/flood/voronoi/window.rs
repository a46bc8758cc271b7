//! One tile laid out in full, with a rim of one cell around it, so that a thread can work on it.
//!
//! Between visits a tile keeps only its back steps, and the labels of its border. All else is worked out again:
//! follow the back steps from a cell to land or to a kept label, and add up the steps on the way back.

use bytemuck::Zeroable;

use crate::bridges::flood::voronoi::back_steps::{BackSteps, NO_STEP};
use crate::bridges::flood::voronoi::distance::Distance;
use crate::bridges::flood::voronoi::tiling::{TileBounds, Tiling};
use crate::grid::cell::{At, Cell};
use crate::regions::locator::Locator;
use crate::terrain::Terrain;
use landbridge_support::connectivity::STEPS;
use landbridge_support::error::Result;
use landbridge_support::memory;
use landbridge_support::simd::Isa;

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
/// The cell's label has changed during this visit.
pub(super) const CHANGED: u8 = 1 << 5;
/// The cell's label is one that the tile keeps.
pub(super) const KEPT: u8 = 1 << 6;
/// The cell's step and cost have not been looked up, nor its label, unless that is kept.
const UNKNOWN: u8 = 1 << 7;

/// The cells from one row of a window to the next. A spare column keeps the two ends of the rim apart.
pub(super) fn stride(tiling: Tiling) -> usize {
    tiling.bounds(0).cols.len() + 3
}

/// Where a cell of a tile's window is on the map.
#[inline(always)]
pub(super) fn position(tile: &TileBounds, stride: usize, cell: usize) -> At {
    At {
        row: (tile.rows.start as u32 + cell as u32 / stride as u32).wrapping_sub(1),
        col: (tile.cols.start as u32 + cell as u32 % stride as u32).wrapping_sub(1),
    }
}

/// A *cell* here is an index of the four lists. Cells that cannot be entered have the distance zero, which
/// nothing improves: land, blocked cells and the rim.
pub(super) struct Window<'a, D: Distance> {
    pub(super) terrain: &'a Terrain,
    land: &'a Locator<'a>,
    pub(super) tile: TileBounds,
    pub(super) stride: usize,
    /// The offset from a cell to each of its neighbours.
    pub(super) offsets: [isize; 8],
    pub(super) distances: Vec<D>,
    /// 0 for a cell that is blocked or not reached.
    pub(super) regions: Vec<u32>,
    pub(super) costs: Vec<D::Cost>,
    pub(super) states: Vec<u8>,
    /// The cells whose labels the tile is to keep.
    pub(super) kept: Vec<u32>,
    /// The cells on the way back to one whose label is known.
    trail: Vec<usize>,
}

/// A window's lists as slices of one length, for loops that would otherwise look each up at every turn.
pub(super) struct Lists<'a, D: Distance> {
    pub(super) distances: &'a mut [D],
    pub(super) regions: &'a mut [u32],
    pub(super) costs: &'a mut [D::Cost],
    pub(super) states: &'a mut [u8],
}

impl<'a, D: Distance> Window<'a, D> {
    pub(super) fn new(terrain: &'a Terrain, land: &'a Locator<'a>, tiling: Tiling) -> Result<Self> {
        let largest = tiling.bounds(0);
        let stride = stride(tiling);
        // A spare row lets loops read in whole words.
        let len = (largest.rows.len() + 3) * stride + 64;
        Ok(Self {
            terrain,
            land,
            tile: largest,
            stride,
            offsets: STEPS.map(|(down, across)| down as isize * stride as isize + across as isize),
            distances: memory::zeroed(len)?,
            regions: memory::zeroed(len)?,
            costs: memory::zeroed(len)?,
            states: memory::zeroed(len)?,
            kept: Vec::new(),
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

    /// Where the words that the tile overlaps begin in a row. The first may begin before the window does.
    #[inline(always)]
    pub(super) fn first_of_words(&self, row: usize) -> usize {
        self.cell(At::new(row, self.tile.cols.start)).wrapping_sub(self.tile.cols.start % 64)
    }

    #[inline(always)]
    pub(super) fn position(&self, cell: usize) -> At {
        position(&self.tile, self.stride, cell)
    }

    #[inline(always)]
    pub(super) fn neighbour(&self, cell: usize, step: usize) -> usize {
        cell.wrapping_add_signed(self.offsets[step])
    }

    /// Whether no barrier stops a step from a cell.
    #[inline(always)]
    pub(super) fn allows(&self, cell: usize, step: usize) -> bool {
        self.terrain.barriers.is_none() || self.terrain.allows(self.position(cell), step)
    }

    /// Half the ground length of each step from a cell.
    #[inline(always)]
    pub(super) fn half_steps(&self, cell: usize) -> &'a [f64; 8] {
        if D::COUNTS_CELLS { &[0.5; 8] } else { self.terrain.half_steps(self.position(cell).row) }
    }

    /// The cost of a cell that has been reached, or of land.
    #[inline(always)]
    pub(super) fn cost(&self, cell: usize) -> D::Cost {
        std::hint::select_unpredictable(
            self.distances[cell].cells() == 0,
            D::Cost::zeroed(),
            self.costs[cell],
        )
    }

    /// The cost of a gap cell that has been reached, which may be on the rim.
    #[inline(always)]
    pub(super) fn cost_at(&self, at: At) -> D::Cost {
        D::cost_at(self.terrain, at).unwrap_or(D::Cost::zeroed())
    }

    #[inline(always)]
    pub(super) fn lists(&mut self) -> Lists<'_, D> {
        let len = self.states.len();
        Lists {
            distances: &mut self.distances[..len],
            regions: &mut self.regions[..len],
            costs: &mut self.costs[..len],
            states: &mut self.states,
        }
    }

    /// Lays out the land of a tile. No cell can be entered yet.
    #[inline(always)]
    pub(super) fn lay_out(&mut self, isa: Isa, tile: TileBounds) {
        let grid = &*self.terrain.grid;
        self.tile = tile.clone();
        self.kept.clear();
        bytemuck::fill_zeroes(&mut self.distances);
        self.states.fill(NO_STEP);
        self.regions.fill(0);
        let cols = tile.cols.start.saturating_sub(1)..grid.cols().min(tile.cols.end + 1);
        for row in tile.rows.start.saturating_sub(1)..grid.rows().min(tile.rows.end + 1) {
            let first = self.cell(At::new(row, cols.start));
            self.land.paint(isa, row, cols.start, &mut self.regions[first..][..cols.len()]);
        }
    }

    /// The back steps of a tile that was laid out.
    #[inline(always)]
    pub(super) fn back_steps(&self) -> Result<BackSteps> {
        let row_of = |row| &self.states[self.cell(At::new(row, self.tile.cols.start))..];
        BackSteps::new(&self.terrain.grid, &self.tile, row_of)
    }

    /// Puts labels on the rim, as changed. The flood must be over, or it would enter their cells.
    #[inline(always)]
    pub(super) fn show_rim(&mut self, rim: &[Label<D>]) {
        for label in rim {
            let cell = self.cell(label.at);
            self.distances[cell] = label.distance;
            self.regions[cell] = label.region;
            self.costs[cell] = self.cost_at(label.at);
            self.states[cell] = NO_STEP | CHANGED;
        }
    }

    pub(super) fn keep(&mut self, cell: usize) {
        if self.states[cell] & KEPT == 0 {
            self.states[cell] |= KEPT;
            self.kept.push(cell as u32);
        }
    }

    /// Takes up a tile again, knowing only its kept labels: [`Self::recall`] finds the rest when it is needed.
    pub(super) fn reopen(&mut self, tile: TileBounds, kept: &[Label<D>]) {
        self.tile = tile;
        self.kept.clear();
        self.states.fill(UNKNOWN);
        for label in kept {
            let cell = self.cell(label.at);
            self.distances[cell] = label.distance;
            self.regions[cell] = label.region;
            self.keep(cell);
        }
    }

    /// Makes sure that a cell of a tile that was reopened is known.
    #[inline(always)]
    pub(super) fn recall(&mut self, mut cell: usize, steps: &BackSteps) {
        while self.states[cell] & UNKNOWN != 0 {
            let Some(step) = self.look_up(cell, steps) else { break };
            self.trail.push(cell);
            cell = self.neighbour(cell, step);
        }
        self.label_trail(cell);
    }

    /// Fills in what the map and the tile say of a cell. Gives its back step, if its label depends on that.
    #[inline(always)]
    fn look_up(&mut self, cell: usize, steps: &BackSteps) -> Option<usize> {
        let grid = &*self.terrain.grid;
        let at = self.position(cell);
        let is_gap = self.tile.contains(at) && grid.at(at) == Some(Cell::Gap);
        let cost = if is_gap { D::cost_at(self.terrain, at) } else { None };
        let step = if is_gap { steps.get(grid, &self.tile, at) } else { NO_STEP };
        let kept = self.states[cell] & KEPT;
        self.states[cell] = step | kept;
        self.costs[cell] = cost.unwrap_or(D::Cost::zeroed());
        if kept != 0 {
            return None;
        }
        self.distances[cell] = if cost.is_some() { D::UNREACHED } else { D::ZERO };
        self.regions[cell] = if is_gap { 0 } else { self.land.region_at(at) };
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
