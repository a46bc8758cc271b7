//! The bound: Wong's dual ascent, which gives each region a *share* that any tree holding it must pay.
//!
//! Direct a tree away from its root, and let an arc cost what its head does: the tree then costs the sum of
//! its arcs. Take a set W of nodes that holds a region t and not the root. To *raise* W by d is to take d off
//! every arc that enters W, and add d to t's share. What is left of an arc's cost is its *reduced cost*, and
//! no raise may make that negative.
//!
//! **Proof.** A tree that holds t has an arc into W, so that raise took d from the tree's arcs at least once.
//! Summing over all the raises,
//!
//! ```text
//! the tree's cost  >=  the shares of its regions  +  the reduced costs of its arcs.
//! ```
//!
//! That holds whichever sets were raised, and all of it is in integers. `ascent` only chooses good sets.
//!
//! ```text
//! R 1 1 1 A     Every cell costs 1, and R is the root. Arcs into a region are free, so the sets of A and B
//! x x 1 x x     each first take in a cell. If A's is then raised three times, it reaches R. B's is raised
//! x x B x x     once, and meets arcs that A has paid for. The shares are 3 and 1, and the tree costs 4.
//! ```

mod ascent;
pub(super) mod cost_bound;

use crate::steiner::graph::{Graph, Node};
use landbridge_support::error::Result;
use landbridge_support::memory;

/// The prize of a region that must be joined.
pub(super) const ENDLESS: u64 = u64::MAX;

/// The most parts that a unit of cost is cut into.
const FINEST_SCALE: u64 = 1 << 12;

/// The parts to a unit of cost: as many as 32 bits allow for the dearest arc.
pub(super) fn scale_for(graph: &Graph) -> u64 {
    let dearest = graph.cells().map(|cell| graph.cost(cell)).fold(1, u64::max);
    (u64::from(u32::MAX) / dearest).min(FINEST_SCALE)
}

/// The result of an ascent. All its amounts are in units of `1 / scale` of a cost.
pub(super) struct Duals<'a> {
    graph: &'a Graph,
    scale: u64,
    /// What has been taken off the arcs into each cell, in the order of its neighbours, `stride` to a cell.
    paid: Vec<u32>,
    stride: usize,
    /// For each region, its share.
    pub(super) shares: Vec<u64>,
    /// For each region, the raises of all the sets that held it, whoever paid.
    pub(super) raised_around: Vec<u64>,
    states: Vec<State>,
}

#[derive(Clone, Copy, PartialEq)]
enum State {
    Growing,
    WaitingFor(Node),
    /// A root reaches it by arcs of reduced cost 0.
    Connected,
    GaveUp,
}

impl<'a> Duals<'a> {
    /// The duals before any raise.
    pub(super) fn zero(graph: &'a Graph, scale: u64) -> Result<Self> {
        let stride = graph.cells().map(|cell| graph.degree(cell)).max().unwrap_or(0);
        Ok(Self {
            graph,
            scale,
            paid: memory::zeroed(graph.cells().len() * stride)?,
            stride,
            shares: memory::zeroed(graph.regions().len())?,
            raised_around: memory::zeroed(graph.regions().len())?,
            states: memory::collect(graph.regions().map(|_| State::Growing))?,
        })
    }

    /// Takes back a quarter of every raise. The arcs get back no more than that, and the shares lose no less,
    /// so the proof still holds.
    fn take_back_a_quarter(&mut self) {
        self.paid.iter_mut().filter(|paid| **paid > 0).for_each(|paid| *paid -= *paid / 4);
        self.shares.iter_mut().for_each(|share| *share -= share.div_ceil(4));
    }

    pub(super) fn is_connected(&self, region: Node) -> bool {
        self.states[region as usize] == State::Connected
    }

    /// The reduced cost of the arc between two neighbours.
    #[inline]
    pub(super) fn reduced_cost(&self, from: Node, to: Node) -> u64 {
        if self.graph.is_region(to) {
            return 0;
        }
        let mut arcs = self.graph.neighbours(to).zip(&self.paid[self.first_arc(to)..]);
        let paid = arcs.find(|&(tail, _)| tail == from).map_or(0, |(_, &paid)| paid);
        self.graph.cost(to) * self.scale - u64::from(paid)
    }

    #[inline(always)]
    fn first_arc(&self, cell: Node) -> usize {
        (cell - self.graph.cells().start) as usize * self.stride
    }
}
