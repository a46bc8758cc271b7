//! Good plans: grow a tree that is too large, and cut it to the budget.
//!
//! The bound is the best guide to which tree. A plan that nearly meets it has arcs whose reduced costs are
//! nearly all 0, so the tree is grown with the other arcs made dearer. Each subproblem has its own bound, and
//! so gives another plan. A promising one is then *polished*: the search of `join` finds cheaper cells for
//! the same regions, and the tree grows again to spend what was saved.

use fastrand::Rng;

use crate::steiner::bound::Duals;
use crate::steiner::graph::Node;
use crate::steiner::restore::cut;
use crate::steiner::restore::problem::Problem;
use crate::steiner::search::LocalSearch;
use crate::steiner::start;
use crate::steiner::tree::Tree;
use crate::steiner::work::Work;
use landbridge_support::error::Result;

/// How many times dearer an arc looks if the bound left it some cost.
const UNPAID_FACTOR: u64 = 4;

/// A tree within the budget, by the nodes' numbers in the whole problem.
pub(super) struct Plan {
    pub(super) root: Node,
    pub(super) cells: Vec<Node>,
    pub(super) area: u64,
}

/// Makes the plans of one subproblem.
pub(super) struct PlanMaker<'a> {
    pub(super) problem: &'a Problem,
    pub(super) root: Node,
    /// The cost that a unit of area is worth.
    pub(super) rate: f64,
    pub(super) rng: Rng,
}

impl<'a> PlanMaker<'a> {
    /// A tree of all the regions, by way of the large ones, and of the arcs that `duals` have paid for.
    pub(super) fn grow(&self, duals: Option<&Duals>, work: &mut Work) -> Result<Tree<'a>> {
        let graph = &self.problem.graph;
        let mut tree = Tree::new(graph, &[self.root])?;
        let step_cost = |from, to| match duals {
            Some(duals) if duals.reduced_cost(from, to) > 0 => graph.cost(to) * UNPAID_FACTOR,
            _ => graph.cost(to),
        };
        start::grow(&mut tree, step_cost, |region| self.worth(region, self.rate), work)?;
        Ok(tree)
    }

    /// The best part of a tree for a budget, with any other region that its cells touch.
    pub(super) fn cut(&self, tree: &mut Tree, budget: u64, work: &mut Work) -> Result<Tree<'a>> {
        let cells = cut::best_part(tree, self.root, &self.problem.areas, budget, work)?;
        Tree::spanning(&self.problem.graph, &[self.root], &cells)
    }

    /// Cuts to the budget and a random extra, of up to one part in `parts`.
    fn cut_loosely(&mut self, tree: &mut Tree, parts: u64, work: &mut Work) -> Result<Tree<'a>> {
        let extra = self.rng.u64(0..=self.problem.budget.div_ceil(parts));
        self.cut(tree, self.problem.budget + extra, work)
    }

    /// Starts from a little more of `grown` than the budget allows, since the search will save some of that,
    /// and polishes until two rounds in a row gain nothing.
    pub(super) fn polish(&mut self, grown: &mut Tree, work: &mut Work) -> Result<Tree<'a>> {
        let Problem { graph, budget, .. } = self.problem;
        let mut search = LocalSearch::new(grown, self.rng.u64(..))?;
        let mut best = self.cut(grown, *budget, work)?;
        let mut tree = self.cut_loosely(grown, 8, work)?;
        let mut idle_rounds = 0;
        while idle_rounds < 2 {
            search.round(&mut tree, work)?;
            let rate = self.rate * (0.5 + self.rng.f64());
            start::grow(&mut tree, |_, to| graph.cost(to), |region| self.worth(region, rate), work)?;
            let plan = self.cut(&mut tree, *budget, work)?;
            idle_rounds = if self.area(&plan) > self.area(&best) { 0 } else { idle_rounds + 1 };
            if self.area(&plan) >= self.area(&best) {
                best = plan;
            }
            tree = self.cut_loosely(&mut tree, 16, work)?;
        }
        Ok(best)
    }

    pub(super) fn area(&self, tree: &Tree) -> u64 {
        (0..)
            .zip(&self.problem.areas)
            .filter(|&(region, _)| tree.contains(region))
            .map(|(_, area)| area)
            .sum()
    }

    pub(super) fn plan(&self, tree: &Tree) -> Result<Plan> {
        let mut cells = tree.cells()?;
        cells.iter_mut().for_each(|cell| *cell = self.problem.origin(*cell));
        Ok(Plan { root: self.problem.origin(self.root), cells, area: self.area(tree) })
    }

    fn worth(&self, region: Node, rate: f64) -> u64 {
        (self.problem.areas[region as usize] as f64 * rate).round() as u64
    }
}
