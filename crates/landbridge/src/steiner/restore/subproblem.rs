//! A set of plans. One step of the branch and bound bounds it, looks for a good plan, and splits the rest in
//! two.
//!
//! **No better plan is ever lost.** A step discards only the plans that its bound shows to be no better than
//! one already known. It splits the others by whether they hold one region, so each is in exactly one child.

use std::sync::Arc;

use crate::steiner::graph::Node;
use crate::steiner::ranked::Ranked;
use crate::steiner::restore::plans::Plan;
use crate::steiner::restore::problem::Problem;
use crate::steiner::restore::relaxation::RateSearch;
use crate::steiner::restore::{rooted, unrooted};
use crate::steiner::work::Work;
use landbridge_support::bit_set::BitSet;
use landbridge_support::error::Result;
use landbridge_support::memory;

/// The plans that use only the `kept` nodes of a problem, and hold the `required` regions.
pub(super) struct Subproblem {
    pub(super) problem: Arc<Problem>,
    pub(super) kept: BitSet,
    /// These regions have their numbers in the whole problem. The first is the root, if there is one.
    pub(super) required: Vec<Node>,
    pub(super) rates: Option<RateSearch>,
    /// None of its plans has more area.
    pub(super) bound: u64,
}

/// What a step needs to know of the whole search.
pub(super) struct StepOptions {
    /// The area of the best plan so far.
    pub(super) best_area: u64,
    /// A bound that is no higher is not worth more than the least work. It is at least `best_area`.
    pub(super) near_enough: u64,
    pub(super) may_polish: bool,
    pub(super) seed: u64,
}

/// What a step found.
#[derive(Default)]
pub(super) struct Outcome {
    pub(super) plan: Option<Plan>,
    /// The rate of the tightest bound, if the step had a root.
    pub(super) rate: Option<f64>,
    pub(super) children: Vec<Subproblem>,
    /// The bound of plans that could not be ruled out, and have no region left to be split by.
    pub(super) undecided_bound: u64,
    pub(super) polishing_steps: u64,
}

impl Subproblem {
    /// All the plans.
    pub(super) fn whole(problem: &Arc<Problem>) -> Result<Self> {
        let (kept, bound) = (problem.all_nodes()?, problem.total_area());
        Ok(Self { problem: problem.clone(), kept, required: Vec::new(), rates: None, bound })
    }

    /// The nodes that a step on it may have to look at.
    pub(super) fn size(&self) -> usize {
        self.problem.graph.len()
    }

    pub(super) fn kept_count(&self) -> usize {
        self.kept.words().iter().map(|word| word.count_ones() as usize).sum()
    }

    /// The plans that hold a region, which has this number in the whole problem, and those that do not.
    pub(super) fn split(mut self, origin: Node) -> Result<[Self; 2]> {
        let mut without = Self {
            problem: self.problem.clone(),
            kept: self.kept.try_clone()?,
            required: memory::collect(self.required.iter().copied())?,
            ..self
        };
        if let Some(region) = self.problem.find(origin) {
            self.problem.exclude(region, &mut without.kept);
        }
        memory::push(&mut self.required, origin)?;
        Ok([self, without])
    }

    pub(super) fn step(self, options: &StepOptions, work: &mut Work) -> Result<Outcome> {
        match self.required.first() {
            Some(&root) => rooted::step(self, root, options, work),
            None => unrooted::step(self, options, work),
        }
    }

    /// Keeps only the `kept` nodes of `part`, which is the nodes `in_part`. Waiting subproblems share one
    /// graph and hold a bit for each of its nodes, until they are much smaller than it.
    pub(super) fn narrow(&mut self, part: Problem, in_part: &Ranked, kept: BitSet) -> Result<()> {
        if part.graph.len() < self.size() / 3 {
            self.problem = Arc::new(part);
            self.kept = kept;
        } else {
            let nodes = in_part.iter().enumerate().filter(|&(rank, _)| kept.contains(rank));
            self.kept = BitSet::of(self.size(), nodes.map(|(_, node)| node))?;
        }
        Ok(())
    }
}
