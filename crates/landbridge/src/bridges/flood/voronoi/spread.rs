//! Dijkstra's algorithm within one tile, from the cells in its queue and the labels on its rim.
//!
//! A label is only ever lowered, and is always greater than that of the cell its back step leads to. So back
//! steps never form a loop, in whatever order the tiles are visited.
//!
//! A correction recalls only the cells that it comes near. Those that it has not recalled must still follow from
//! their back steps, so a cell's neighbours are recalled before its label changes.

use crate::bridges::flood::queue::CellQueue;
use crate::bridges::flood::voronoi::back_steps::BackSteps;
use crate::bridges::flood::voronoi::distance::Distance;
use crate::bridges::flood::voronoi::window::{CHANGED, KEPT, Label, QUEUED, STEP, Window};
use landbridge_support::bits;
use landbridge_support::connectivity::STEPS;
use landbridge_support::error::Result;

/// A search on a map whose cells have `N` neighbours. Where its methods have `CORRECTS`, the window has been
/// reopened, and `steps` are the tile's.
pub(super) struct Spread<'a, D: Distance, const N: usize> {
    pub(super) window: Window<'a, D>,
    pub(super) queue: CellQueue<u32>,
    /// The cells whose labels a correction has changed.
    pub(super) changed: Vec<u32>,
    /// No longer bridge is wanted, so no cell is entered that only a longer one could use.
    pub(super) limit: D,
}

impl<'a, D: Distance, const N: usize> Spread<'a, D, N> {
    pub(super) fn new(window: Window<'a, D>) -> Self {
        Self { queue: CellQueue::new(window.terrain), window, changed: Vec::new(), limit: D::ZERO }
    }

    pub(super) fn start(&mut self, limit: D) {
        self.changed.clear();
        self.limit = limit;
    }

    #[inline(always)]
    pub(super) fn run<const CORRECTS: bool>(&mut self, rim: &[Label<D>], steps: &BackSteps) -> Result<()> {
        for from in rim {
            let half_steps = self.window.terrain.half_steps(from.at.row);
            let cost = self.window.cost_at(from.at);
            for (step, &half_step) in half_steps.iter().enumerate().take(N) {
                let to = from.at.step(step);
                if self.window.tile.contains(to) && self.window.terrain.allows(from.at, step) {
                    let cell = self.window.cell(to);
                    if CORRECTS {
                        self.window.recall(cell, steps);
                    }
                    let distance = from.distance.step(half_step, [cost, self.window.costs[cell]]);
                    self.offer::<CORRECTS>(cell, step ^ 1, distance, from.region, steps)?;
                }
            }
        }
        let mut cells = Vec::new();
        while self.queue.pop_nearest(&mut cells)? {
            for &cell in &cells {
                self.leave::<CORRECTS>(cell as usize, steps)?;
            }
        }
        Ok(())
    }

    /// Offers a cell's label to its neighbours.
    #[inline(always)]
    fn leave<const CORRECTS: bool>(&mut self, cell: usize, steps: &BackSteps) -> Result<()> {
        let window = &mut self.window;
        if window.states[cell] & QUEUED == 0 {
            return Ok(());
        }
        window.states[cell] &= !QUEUED;
        let half_steps = window.half_steps(cell);
        let region = window.regions[cell];
        let distances = Block::around(&window.distances, cell, window.stride);
        let costs = Block::around(&window.costs, cell, window.stride);
        let from = distances.centre();
        let cost = costs.centre();

        // Which neighbours gain is hard to predict, so all are compared before any is acted on.
        let mut affected = 0;
        for (step, &half_step) in half_steps.iter().enumerate().take(N) {
            let gains = from.step(half_step, [cost, costs.get(step)]) < distances.get(step);
            let follows =
                CORRECTS && usize::from(window.states[window.neighbour(cell, step)] & STEP) == step ^ 1;
            affected |= u64::from(gains | follows) << step;
        }
        for step in bits::ones(affected).map(|step| step % N) {
            if step >= 4 && !self.window.allows(cell, step) {
                continue;
            }
            let next = self.window.neighbour(cell, step);
            let distance = from.step(half_steps[step], [cost, self.window.costs[next]]);
            self.offer::<CORRECTS>(next, step ^ 1, distance, region, steps)?;
        }
        Ok(())
    }

    /// Offers a cell the label that it would have with the back step `back`.
    #[inline(always)]
    fn offer<const CORRECTS: bool>(
        &mut self,
        cell: usize,
        back: usize,
        mut distance: D,
        region: u32,
        steps: &BackSteps,
    ) -> Result<()> {
        let window = &mut self.window;
        let known = window.distances[cell];
        let follows = CORRECTS && usize::from(window.states[cell] & STEP) == back;
        if follows && distance >= known {
            // The cell that this one follows has gained, but rounding has swallowed the gain. If the new chain
            // has more cells, the old distance stays, and must be kept, since it no longer follows from the step.
            if distance > known {
                window.keep(cell);
            }
            if region == window.regions[cell] {
                return Ok(());
            }
            distance = known;
        } else if distance >= known || CORRECTS && !follows && distance.gains_only_by_rounding(known) {
            return Ok(());
        }
        if distance.there_and_back() > self.limit {
            return Ok(());
        }
        let mut kept = 0;
        if CORRECTS {
            for step in 0..N {
                window.recall(window.neighbour(cell, step), steps);
            }
            if window.states[cell] & CHANGED == 0 {
                self.changed.push(cell as u32);
            }
            kept = window.states[cell] & KEPT;
        }
        window.distances[cell] = distance;
        window.regions[cell] = region;
        window.states[cell] = kept | QUEUED | CHANGED | back as u8;
        self.queue.push(distance.length(), distance.cells(), cell as u32)
    }
}

/// The values of a cell and of the eight around it.
struct Block<'a, T>([&'a [T; 3]; 3]);

impl<'a, T: Copy> Block<'a, T> {
    #[inline(always)]
    fn around(values: &'a [T], cell: usize, stride: usize) -> Self {
        let row = |middle: usize| values[middle - 1..].first_chunk().expect("a window has a rim");
        Self([row(cell - stride), row(cell), row(cell + stride)])
    }

    #[inline(always)]
    fn centre(&self) -> T {
        self.0[1][1]
    }

    #[inline(always)]
    fn get(&self, step: usize) -> T {
        let (down, across) = STEPS[step];
        self.0[(1 + down) as usize][(1 + across) as usize]
    }
}
