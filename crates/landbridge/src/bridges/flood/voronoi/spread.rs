//! Dijkstra's algorithm within one tile, from the land that it sees or from the labels on its rim.
//!
//! A label is only ever lowered, and is always greater than that of the cell its back step leads to. So back
//! steps never form a loop, in whatever order the tiles are visited.
//!
//! A visit that corrects a tile recalls only the cells that it comes near. Those that it does not recall must
//! still follow from their back steps, so a cell's neighbours are recalled before its label changes.

use bytemuck::Zeroable;

use crate::bridges::flood::queue::Queue;
use crate::bridges::flood::voronoi::back_steps::BackSteps;
use crate::bridges::flood::voronoi::distance::Distance;
use crate::bridges::flood::voronoi::window::{CHANGED, KEPT, Label, QUEUED, STEP, Window};
use crate::grid::cell::At;
use crate::support::bits::{self, left_of, right_of};
use crate::support::connectivity::STEPS;
use crate::support::error::Result;
use crate::support::memory;

/// A thread's memory for visiting tiles, on a map whose cells have `N` neighbours.
pub(super) struct Spread<'a, D: Distance, const N: usize> {
    pub(super) window: Window<'a, D>,
    /// No longer bridge is wanted, so no cell is entered that only a longer one could use.
    pub(super) limit: D,
    queue: Queue<u32>,
    /// The cells whose labels a correction has changed.
    changed: Vec<u32>,
    /// The cells whose labels the tile keeps.
    kept: Vec<u32>,
    steps_in_order: Vec<u8>,
}

/// What a visit leaves for the tile's neighbours to see.
pub(super) struct Border<D> {
    /// Those that have changed come last.
    pub(super) labels: Vec<Label<D>>,
    pub(super) changed: usize,
}

impl<'a, D: Distance, const N: usize> Spread<'a, D, N> {
    pub(super) fn new(window: Window<'a, D>) -> Self {
        let queue = Queue::new(window.terrain);
        Self {
            window,
            limit: D::ZERO,
            queue,
            changed: Vec::new(),
            kept: Vec::new(),
            steps_in_order: Vec::new(),
        }
    }

    /// Floods the tile that has just been laid out, from its shores and from the labels on its `rim`.
    #[inline(always)]
    pub(super) fn flood(&mut self, rim: &[Label<D>]) -> Result<BackSteps> {
        self.kept.clear();
        self.seed_shores()?;
        self.spread::<false>(rim, &BackSteps::default())?;

        let Self { window, steps_in_order, .. } = self;
        steps_in_order.clear();
        memory::reserve(steps_in_order, window.states.len())?;
        window.tile.visit_gap(&window.terrain.grid, |at| steps_in_order.push(window.states[window.cell(at)]));
        BackSteps::new(&window.terrain.grid, &window.tile, steps_in_order)
    }

    /// Lowers the labels of the tile that has just been reopened, wherever those on its `rim` give better ones.
    /// Gives the number of cells that changed.
    #[inline(always)]
    pub(super) fn correct(
        &mut self,
        rim: &[Label<D>],
        kept: &[Label<D>],
        steps: &mut BackSteps,
    ) -> Result<usize> {
        self.kept.clear();
        memory::reserve(&mut self.kept, kept.len())?;
        self.kept.extend(kept.iter().map(|label| self.window.cell(label.at) as u32));
        self.changed.clear();
        self.spread::<true>(rim, steps)?;

        let window = &self.window;
        for cell in self.changed.iter().map(|&cell| cell as usize) {
            steps.set(&window.terrain.grid, &window.tile, window.position(cell), window.states[cell] & STEP);
        }
        Ok(self.changed.len())
    }

    /// The labels to keep after a visit: above all, those of the cells that touch another tile.
    pub(super) fn border(&mut self) -> Result<Border<D>> {
        let grid = &self.window.terrain.grid;
        let tile = self.window.tile.clone();
        let seams = |side: &std::ops::Range<usize>, end: usize| {
            [(side.start > 0).then_some(side.start), (side.end < end).then_some(side.end - 1)]
                .into_iter()
                .flatten()
        };
        for row in seams(&tile.rows, grid.rows()) {
            tile.cols.clone().try_for_each(|col| self.keep_if_changed(At::new(row, col)))?;
        }
        for col in seams(&tile.cols, grid.cols()) {
            tile.rows.clone().try_for_each(|row| self.keep_if_changed(At::new(row, col)))?;
        }

        let window = &self.window;
        let has_changed = |cell: u32| window.states[cell as usize] & CHANGED != 0;
        self.kept.sort_by_key(|&cell| has_changed(cell));
        let labels = memory::collect(self.kept.iter().map(|&cell| Label {
            at: window.position(cell as usize),
            region: window.regions[cell as usize],
            distance: window.distances[cell as usize],
        }))?;
        Ok(Border { changed: labels.len() - self.kept.partition_point(|&cell| !has_changed(cell)), labels })
    }

    #[inline(always)]
    fn keep_if_changed(&mut self, at: At) -> Result<()> {
        let cell = self.window.cell(at);
        if self.window.states[cell] & CHANGED != 0 { self.keep(cell) } else { Ok(()) }
    }

    fn keep(&mut self, cell: usize) -> Result<()> {
        if self.window.states[cell] & KEPT == 0 {
            self.window.states[cell] |= KEPT;
            memory::push(&mut self.kept, cell as u32)?;
        }
        Ok(())
    }

    /// Labels each gap cell that touches land, by its shortest step from there.
    #[inline(always)]
    fn seed_shores(&mut self) -> Result<()> {
        let terrain = self.window.terrain;
        let tile = self.window.tile.clone();
        for row in tile.rows.clone() {
            let land = [-1, 0, 1].map(|down| terrain.grid.land.row(row.wrapping_add_signed(down)));
            let half_steps: [f64; N] =
                std::array::from_fn(|back| terrain.half_steps(At::new(row, 0).step(back).row)[back ^ 1]);
            let mut shortest_first: [usize; N] = std::array::from_fn(|back| back);
            shortest_first.sort_by(|&a, &b| half_steps[a].total_cmp(&half_steps[b]));

            for (index, gap) in tile.gap_words(&terrain.grid, row) {
                let land_at: [u64; N] = std::array::from_fn(|back| match STEPS[back] {
                    (down, -1) => left_of(land[(1 + down) as usize], index),
                    (down, 1) => right_of(land[(1 + down) as usize], index),
                    (down, _) => land[(1 + down) as usize][index],
                });
                // The three bits of each shore cell's back step, in a word each.
                let mut step_bits = [0; 3];
                let mut shore = 0;
                for back in shortest_first {
                    let first_touch = gap & land_at[back] & !shore;
                    shore |= first_touch;
                    for (place, word) in step_bits.iter_mut().enumerate() {
                        *word |= first_touch * (back >> place & 1) as u64;
                    }
                }
                for bit in bits::ones(shore) {
                    let back =
                        (0..3).fold(0, |back, place| back | (step_bits[place] >> bit & 1) << place) as usize;
                    let cell = self.window.cell(At::new(row, 64 * index + bit));
                    let distance =
                        D::ZERO.step(half_steps[back % N], [D::Cost::zeroed(), self.window.costs[cell]]);
                    if distance < self.window.distances[cell] && distance.there_and_back() <= self.limit {
                        let region = self.window.regions[self.window.neighbour(cell, back)];
                        self.relabel(cell, back, distance, region)?;
                    }
                }
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn spread<const CORRECTS: bool>(&mut self, rim: &[Label<D>], steps: &BackSteps) -> Result<()> {
        let terrain = self.window.terrain;
        for from in rim {
            let cost = D::cost_at(terrain, from.at).unwrap_or(D::Cost::zeroed());
            for step in 0..N {
                let to = from.at.step(step);
                if self.window.tile.contains(to) {
                    let cell = self.window.cell(to);
                    if CORRECTS {
                        self.window.recall(cell, steps)?;
                    }
                    let half_step = terrain.half_steps(from.at.row)[step];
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
        let from = window.distances[cell];
        let cost = window.costs[cell];
        let region = window.regions[cell];

        // Which neighbours gain is hard to predict, so all are compared before any is acted on.
        let mut affected = 0;
        for (step, &half_step) in half_steps.iter().enumerate().take(N) {
            let next = window.neighbour(cell, step);
            let gains = from.step(half_step, [cost, window.costs[next]]) < window.distances[next];
            let follows = CORRECTS && usize::from(window.states[next] & STEP) == step ^ 1;
            affected |= u64::from(gains | follows) << step;
        }
        for step in bits::ones(affected) {
            let next = self.window.neighbour(cell, step % N);
            let distance = from.step(half_steps[step % N], [cost, self.window.costs[next]]);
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
        let known = self.window.distances[cell];
        if distance >= known {
            if !CORRECTS || usize::from(self.window.states[cell] & STEP) != back {
                return Ok(());
            }
            // The cell that this one follows has gained, but rounding has swallowed the gain. If the new chain
            // has more cells, the old distance stays, and must be kept, since it no longer follows from the step.
            if distance > known {
                self.keep(cell)?;
            }
            if region == self.window.regions[cell] {
                return Ok(());
            }
            distance = known;
        }
        if distance.there_and_back() > self.limit {
            return Ok(());
        }
        if CORRECTS {
            for step in 0..N {
                self.window.recall(self.window.neighbour(cell, step), steps)?;
            }
            if self.window.states[cell] & CHANGED == 0 {
                memory::push(&mut self.changed, cell as u32)?;
            }
        }
        self.relabel(cell, back, distance, region)
    }

    #[inline(always)]
    fn relabel(&mut self, cell: usize, back: usize, distance: D, region: u32) -> Result<()> {
        let window = &mut self.window;
        window.distances[cell] = distance;
        window.regions[cell] = region;
        window.states[cell] = window.states[cell] & KEPT | QUEUED | CHANGED | back as u8;
        self.queue.push(distance.length(), distance.cells(), cell as u32)
    }
}
