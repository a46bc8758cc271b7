//! A bound on the cost of joining *all* the regions, which can be tightened again and again.
//!
//! Every such tree holds every region, so it costs at least the sum of all their shares. One ascent is
//! greedy: an early raise can spend arcs that several later ones needed. So a part of every raise is taken
//! back, and another ascent spends the arcs again in another order. Raises that waste little survive that
//! best.

use fastrand::Rng;

use crate::steiner::bound::{self, Duals, ENDLESS};
use crate::steiner::graph::{Graph, Node};
use crate::steiner::work::Work;
use landbridge_support::error::Result;
use landbridge_support::memory;

pub(in crate::steiner) struct CostBound<'a> {
    /// No tree that joins each region to a root costs less.
    pub(in crate::steiner) cost: u64,
    duals: Duals<'a>,
    roots: &'a [Node],
    rng: Rng,
}

impl<'a> CostBound<'a> {
    /// The bound of one ascent. Each connected part of the graph that has a region has one root.
    pub(in crate::steiner) fn new(graph: &'a Graph, roots: &'a [Node], work: &mut Work) -> Result<Self> {
        let duals = Duals::zero(graph, bound::scale_for(graph))?;
        let mut bound = Self { cost: 0, duals, roots, rng: Rng::with_seed(0) };
        bound.ascend(false, work)?;
        Ok(bound)
    }

    pub(in crate::steiner) fn tighten(&mut self, work: &mut Work) -> Result<()> {
        self.duals.take_back_a_quarter();
        self.ascend(true, work)
    }

    /// Each region's share, in whole units: about what it adds to the cost of a tree.
    pub(in crate::steiner) fn shares(&self) -> Result<Vec<u64>> {
        memory::collect(self.duals.shares.iter().map(|share| share / self.duals.scale))
    }

    fn ascend(&mut self, is_shuffled: bool, work: &mut Work) -> Result<()> {
        let prizes = memory::collect(self.duals.graph.regions().map(|_| ENDLESS))?;
        self.duals.ascend(self.roots, prizes, is_shuffled.then_some(&mut self.rng), work)?;
        // A tree's cost is whole, so the sum may be rounded up.
        self.cost = self.cost.max(self.duals.shares.iter().sum::<u64>().div_ceil(self.duals.scale));
        Ok(())
    }
}
