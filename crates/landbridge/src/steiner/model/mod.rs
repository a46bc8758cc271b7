//! From the map to a graph with whole-number costs.

pub(super) mod costs;
pub(super) mod land;
pub(super) mod reach;
pub(super) mod scale;

use crate::grid::cell::At;
use crate::steiner::graph::{Graph, Node};
use crate::steiner::model::costs::OpeningCosts;
use crate::steiner::model::land::Land;
use crate::steiner::model::reach::CandidateCells;
use landbridge_support::error::Result;
use landbridge_support::job::Job;
use landbridge_support::memory;

/// What the nodes of a graph stand for: first the land's nodes, then the cells within reach in scan order.
pub(super) struct Model<'a> {
    pub(super) land: Land<'a>,
    pub(super) costs: OpeningCosts<'a>,
    pub(super) reach: CandidateCells,
}

impl Model<'_> {
    /// Makes the graph. `whole` turns a cell's cost into that of its node.
    pub(super) fn graph(&self, whole: impl Fn(f64) -> u32) -> Result<Graph> {
        let job = Job::new(self.land.regions.control(), "linking cells", self.reach.len());
        let mut graph = Graph::default();
        graph.reset(self.land.node_count(), self.reach.len())?;
        for (step, at) in self.reach.cells().enumerate() {
            job.tick(step)?;
            let neighbours =
                self.land.around(at).filter_map(|at| self.cell_node(at).or_else(|| self.land.node_at(at)));
            graph.push_cell(whole(self.costs.at(at)?), neighbours)?;
        }
        graph.finish()?;
        Ok(graph)
    }

    /// The costs of the cells within reach, without those that repeat the one before.
    pub(super) fn cell_costs(&self) -> Result<Vec<f64>> {
        let job = Job::new(self.land.regions.control(), "reading costs", self.reach.len());
        let mut costs = Vec::new();
        for (step, at) in self.reach.cells().enumerate() {
            job.tick(step)?;
            let cost = self.costs.at(at)?;
            if costs.last() != Some(&cost) {
                memory::push(&mut costs, cost)?;
            }
        }
        Ok(costs)
    }

    /// The node of a gap cell that is within reach.
    #[inline(always)]
    pub(super) fn cell_node(&self, at: At) -> Option<Node> {
        self.reach.rank(at).map(|rank| self.land.node_count() + rank)
    }

    pub(super) fn position(&self, cell: Node) -> At {
        self.reach.cell(cell - self.land.node_count())
    }

    /// The true costs of some cells.
    pub(super) fn costs_of(&self, cells: &[Node]) -> Result<Vec<f64>> {
        self.costs_at(cells.iter().map(|&cell| self.position(cell)))
    }

    pub(super) fn costs_at(&self, mut positions: impl Iterator<Item = At>) -> Result<Vec<f64>> {
        let mut costs = Vec::new();
        positions.try_for_each(|at| memory::push(&mut costs, self.costs.at(at)?))?;
        Ok(costs)
    }
}
