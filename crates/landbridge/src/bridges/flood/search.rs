//! Dijkstra's algorithm from some land cells, over gap cells, as far as its caller lets it go.
//!
//! Of two chains the better is the shorter, and of equally short ones that with fewer steps. Past that,
//! the direction of the last step decides, so the order in which chains are tried has no effect. Land ends a
//! chain: it is reached, but never left. Time and memory follow the cells reached, not the map.

use bytemuck::Zeroable;

use crate::bridges::flood::queue::CellQueue;
use crate::bridges::flood::tiles::Tiles;
use crate::grid::cell::{At, Cell};
use crate::terrain::Terrain;
use landbridge_support::connectivity::Connectivity;
use landbridge_support::error::Result;
use landbridge_support::job::Job;

/// The best chain yet to a cell.
#[derive(Clone, Copy)]
pub(crate) struct Arrival {
    pub(crate) at: At,
    pub(crate) is_land: bool,
    /// Infinite if the sum overflows.
    pub(crate) length: f64,
    pub(crate) steps: u32,
}

#[derive(Clone, Copy, PartialEq, Zeroable)]
#[repr(u8)]
enum CellState {
    /// The cell has not yet been looked up in the map.
    Unknown = 0,
    Gap,
    Land,
    /// A gap cell whose chain is final.
    Settled,
    /// A source, or a cell that cannot be entered.
    Closed,
}

#[derive(Clone, Copy, Zeroable)]
struct BestChain {
    length: f64,
    cost: f64,
    /// 0 for a source, and [`UNREACHED`] until a chain arrives.
    steps: u32,
    step_back: u8,
    state: CellState,
}

const UNREACHED: u32 = u32::MAX;

impl BestChain {
    #[inline(always)]
    fn look_up(terrain: &Terrain, at: At, cell: Option<Cell>) -> Self {
        let (state, cost) = match cell {
            Some(Cell::Gap) => (CellState::Gap, terrain.cost_at(at)),
            Some(Cell::Land) => (CellState::Land, 0.0),
            _ => (CellState::Closed, 0.0),
        };
        let state = if cost.is_finite() { state } else { CellState::Closed };
        Self { length: f64::INFINITY, cost, steps: UNREACHED, step_back: 0, state }
    }
}

/// One search after another, in the same memory.
pub(crate) struct Search<'a> {
    terrain: &'a Terrain,
    nodes: Tiles<BestChain>,
}

impl<'a> Search<'a> {
    pub(crate) fn new(terrain: &'a Terrain) -> Self {
        Self { terrain, nodes: Tiles::new(&terrain.grid) }
    }

    /// Searches from `sources`. `admit` hears of each chain that is better than the last to its cell, and the
    /// chain is dropped unless it agrees. `job` is asked only whether to go on.
    pub(crate) fn run(
        &mut self,
        sources: &[At],
        job: &Job<'_>,
        admit: impl FnMut(Arrival) -> bool,
    ) -> Result<()> {
        let grid = &*self.terrain.grid;
        self.run_over(|at| grid.at(at), sources, job, admit)
    }

    /// [`run`](Self::run), where `cell_at` says what each cell is, in place of the terrain's grid.
    pub(crate) fn run_over(
        &mut self,
        cell_at: impl Fn(At) -> Option<Cell> + Copy,
        sources: &[At],
        job: &Job<'_>,
        admit: impl FnMut(Arrival) -> bool,
    ) -> Result<()> {
        match self.terrain.moves {
            Connectivity::Four => self.run_with::<4>(cell_at, sources, job, admit),
            Connectivity::Eight => self.run_with::<8>(cell_at, sources, job, admit),
        }
    }

    /// The length of the best chain to a cell, if the last search reached it.
    pub(crate) fn length_to(&self, at: At) -> Option<f64> {
        let node = self.nodes.get(at)?;
        (node.state != CellState::Unknown && node.steps != UNREACHED).then_some(node.length)
    }

    /// The best chain to each cell that the last search reached, but for its sources, in no order.
    pub(crate) fn arrivals(&self) -> impl Iterator<Item = Arrival> {
        let reached =
            self.nodes.values.iter().enumerate().filter(|(_, node)| ![0, UNREACHED].contains(&node.steps));
        reached.map(|(place, node)| Arrival {
            at: self.nodes.cell(place),
            is_land: node.state == CellState::Land,
            length: node.length,
            steps: node.steps,
        })
    }

    /// The steps of the best chain to a cell, from that cell back to a source. None, if it was not reached.
    pub(crate) fn steps_back(&self, mut at: At) -> impl Iterator<Item = u8> {
        std::iter::from_fn(move || {
            let node = self.nodes.get(at).filter(|node| ![0, UNREACHED].contains(&node.steps))?;
            at = at.step(usize::from(node.step_back));
            Some(node.step_back)
        })
    }

    fn run_with<const STEPS: usize>(
        &mut self,
        cell_at: impl Fn(At) -> Option<Cell> + Copy,
        sources: &[At],
        job: &Job<'_>,
        mut admit: impl FnMut(Arrival) -> bool,
    ) -> Result<()> {
        let mut queue = CellQueue::new(self.terrain);
        self.nodes.clear();
        for &source in sources {
            let place = self.nodes.place(source)?;
            self.nodes.values[place] = BestChain { state: CellState::Closed, ..BestChain::zeroed() };
            self.leave::<STEPS>(cell_at, place, &mut queue, &mut admit)?;
        }
        let mut settled = 0u32;
        let mut places = Vec::new();
        while queue.pop_nearest(&mut places)? {
            for &place in &places {
                if std::mem::replace(&mut self.nodes.values[place].state, CellState::Settled)
                    != CellState::Settled
                {
                    self.leave::<STEPS>(cell_at, place, &mut queue, &mut admit)?;
                    settled = settled.wrapping_add(1);
                    if settled.is_multiple_of(1 << 16) {
                        job.advance(0)?;
                    }
                }
            }
        }
        Ok(())
    }

    /// Tries each step from the source or the settled cell at `place`.
    #[inline(always)]
    fn leave<const STEPS: usize>(
        &mut self,
        cell_at: impl Fn(At) -> Option<Cell>,
        place: usize,
        queue: &mut CellQueue<usize>,
        admit: &mut impl FnMut(Arrival) -> bool,
    ) -> Result<()> {
        let terrain = self.terrain;
        let from = self.nodes.values[place];
        let from_cell = self.nodes.cell(place);
        let half_steps = terrain.half_steps(from_cell.row);
        for (step, place) in self.nodes.neighbours::<STEPS>(place)?.into_iter().enumerate() {
            let at = from_cell.step(step);
            let node = &mut self.nodes.values[place];
            if node.state == CellState::Unknown {
                *node = BestChain::look_up(terrain, at, cell_at(at));
            }
            let is_land = node.state == CellState::Land;
            if !(node.state == CellState::Gap || is_land && from.steps != 0) {
                continue;
            }
            let added =
                if terrain.counts_cells() { node.cost } else { half_steps[step] * (from.cost + node.cost) };
            let arrival = Arrival { at, is_land, length: from.length + added, steps: from.steps + 1 };
            let step_back = step as u8 ^ 1;
            if arrival.length > node.length || !terrain.allows(from_cell, step) {
                continue;
            }
            if (arrival.length, arrival.steps) == (node.length, node.steps) {
                node.step_back = node.step_back.min(step_back);
            } else if (arrival.length < node.length || arrival.steps < node.steps) && admit(arrival) {
                *node = BestChain { length: arrival.length, steps: arrival.steps, step_back, ..*node };
                if !is_land {
                    queue.push(arrival.length, arrival.steps, place)?;
                }
            }
        }
        Ok(())
    }
}
