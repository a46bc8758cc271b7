//! A step on plans that hold a root: bound them, look for a good one, drop the nodes that no better one can
//! use, and split by a region that the bound is unsure of.

use fastrand::Rng;

use crate::steiner::bound::cost_bound::CostBound;
use crate::steiner::graph::Node;
use crate::steiner::ranked::Ranked;
use crate::steiner::restore::plans::PlanMaker;
use crate::steiner::restore::problem::Problem;
use crate::steiner::restore::relaxation::{RateSearch, Relaxation, WIDEST_STEP};
use crate::steiner::restore::subproblem::{Outcome, StepOptions, Subproblem};
use crate::steiner::search::exact::ExactSolver;
use crate::steiner::tree::Tree;
use crate::steiner::work::Work;
use landbridge_support::bit_set::BitSet;
use landbridge_support::error::Result;
use landbridge_support::memory;

/// A subproblem that still shrinks is not split while its rate is searched in steps wider than this.
const WIDEST_STEP_TO_SPLIT: f64 = 1.5;
/// The ascents that try to rule out a set of regions that is too large to solve exactly.
const LAST_ASCENTS: usize = 10;

/// `root` is a number in the whole problem.
pub(super) fn step(
    mut subproblem: Subproblem,
    root: Node,
    options: &StepOptions,
    work: &mut Work,
) -> Result<Outcome> {
    let problem = &subproblem.problem;
    let Some(root) = problem.find(root) else { return Ok(Outcome::default()) };
    let cost = |_, to| problem.graph.cost(to);
    let within = Ranked::new(problem.within(&subproblem.kept, root, problem.budget, cost, work)?)?;
    let part = problem.part(&within, work)?;
    let mut is_required = memory::zeroed(part.areas.len())?;
    for &origin in &subproblem.required {
        let Some(region) = part.find(origin) else { return Ok(Outcome::default()) };
        is_required[region as usize] = true;
    }
    let root = within.count_below(root as usize);
    let mut step = Step {
        part: &part,
        planner: PlanMaker { problem: &part, root, rate: 0.0, rng: Rng::with_seed(options.seed) },
        is_doubtful: memory::zeroed(is_required.len())?,
        is_required,
        best_area: options.best_area,
        near_enough: options.near_enough,
        bound: subproblem.bound.min(part.total_area()),
        outcome: Outcome::default(),
    };
    let Some((kept, rates)) = step.run(subproblem.rates, options.may_polish, work)? else {
        return Ok(step.outcome);
    };

    let required = part.graph.regions().filter(|&region| step.is_required[region as usize] && region != root);
    subproblem.required =
        memory::gather([root].into_iter().chain(required).map(|region| part.origin(region)))?;
    subproblem.rates = Some(rates);
    subproblem.bound = step.bound;
    let has_shrunk = kept.iter().count() < part.graph.len();
    let free = (0..part.areas.len()).filter(|&region| kept.contains(region) && !step.is_required[region]);
    let split_by = free.max_by_key(|&region| (step.is_doubtful[region], part.areas[region]));
    if split_by.is_none() && !has_shrunk {
        step.decide_whether_all_fit(work)?;
        return Ok(step.outcome);
    }
    let mut outcome = step.outcome;
    let split_by = split_by.map(|region| part.origin(region as Node));
    subproblem.narrow(part, &within, kept)?;
    match split_by {
        Some(region) if rates.step <= WIDEST_STEP_TO_SPLIT || !has_shrunk => {
            outcome.children.extend(subproblem.split(region)?)
        }
        _ => outcome.children.push(subproblem),
    }
    Ok(outcome)
}

/// The work on the part of a subproblem that the budget reaches from its root.
struct Step<'a> {
    part: &'a Problem,
    planner: PlanMaker<'a>,
    is_required: Vec<bool>,
    /// For each region, whether the ascents and the plan disagree about joining it.
    is_doubtful: Vec<bool>,
    best_area: u64,
    near_enough: u64,
    bound: u64,
    outcome: Outcome,
}

impl<'a> Step<'a> {
    /// The nodes that a better plan could use, and the rates; none if there is no better plan.
    fn run(
        &mut self,
        rates: Option<RateSearch>,
        may_polish: bool,
        work: &mut Work,
    ) -> Result<Option<(BitSet, RateSearch)>> {
        if self.is_settled() {
            return Ok(None);
        }
        let mut rates = rates.map_or_else(|| self.first_rates(work), Ok)?;
        let Some(relaxation) = self.tightest_relaxation(&mut rates, work)? else { return Ok(None) };
        self.planner.rate = rates.rate;
        self.outcome.rate = Some(rates.rate);
        if self.bound > self.near_enough {
            self.look_for_a_plan(&relaxation, may_polish, work)?;
        }
        if self.is_settled() {
            return Ok(None);
        }
        Ok(self.reduce(&relaxation, work)?.map(|kept| (kept, rates)))
    }

    fn is_settled(&self) -> bool {
        self.bound <= self.best_area
    }

    fn offer(&mut self, tree: &Tree) -> Result<()> {
        if self.planner.area(tree) > self.best_area {
            self.best_area = self.planner.area(tree);
            self.outcome.plan = Some(self.planner.plan(tree)?);
        }
        Ok(())
    }

    /// Begins at what a unit of area costs in a first plan.
    fn first_rates(&mut self, work: &mut Work) -> Result<RateSearch> {
        let Problem { budget, areas, .. } = self.part;
        let root_area = areas[self.planner.root as usize];
        let rate_for = |area: u64| (budget + 1) as f64 / (area - root_area + 1) as f64;
        self.planner.rate = rate_for(self.part.total_area());
        let tree = self.planner.cut(&mut self.planner.grow(None, work)?, *budget, work)?;
        self.offer(&tree)?;
        Ok(RateSearch { rate: rate_for(self.planner.area(&tree)), step: WIDEST_STEP })
    }

    /// Searches the rate, and lowers the bound. None if that settles the subproblem.
    fn tightest_relaxation(
        &mut self,
        rates: &mut RateSearch,
        work: &mut Work,
    ) -> Result<Option<Relaxation<'a>>> {
        let mut tightest: Option<(f64, Relaxation)> = None;
        rates.descend(|rate| {
            if self.is_settled() || (tightest.is_some() && self.bound <= self.near_enough) {
                return Ok(None);
            }
            let relaxation =
                Relaxation::new(self.part, Some(self.planner.root), &self.is_required, rate, work)?;
            self.bound = self.bound.min(relaxation.bound());
            if let Some((_, other)) = &tightest {
                self.note_doubts(&relaxation, |region| other.duals.is_connected(region));
            }
            let score = relaxation.lagrangian(rate, 0);
            if tightest.as_ref().is_none_or(|&(least, _)| score < least) {
                tightest = Some((score, relaxation));
            }
            Ok(Some(score))
        })?;
        Ok(tightest.filter(|_| !self.is_settled()).map(|(_, relaxation)| relaxation))
    }

    fn note_doubts(&mut self, relaxation: &Relaxation, is_joined: impl Fn(Node) -> bool) {
        for (region, is_doubtful) in (0..).zip(&mut self.is_doubtful) {
            *is_doubtful |= relaxation.duals.is_connected(region) != is_joined(region);
        }
    }

    fn look_for_a_plan(&mut self, relaxation: &Relaxation, may_polish: bool, work: &mut Work) -> Result<()> {
        let mut grown = self.planner.grow(Some(&relaxation.duals), work)?;
        let mut tree = self.planner.cut(&mut grown, self.part.budget, work)?;
        if may_polish && self.planner.area(&tree) < self.bound {
            let steps = work.steps();
            tree = self.planner.polish(&mut grown, work)?;
            self.outcome.polishing_steps = work.steps() - steps;
        }
        self.note_doubts(relaxation, |region| tree.contains(region));
        self.offer(&tree)
    }

    /// Requires the regions that every better plan holds, and gives the nodes that one could use; none if
    /// those contradict each other.
    fn reduce(&mut self, relaxation: &Relaxation, work: &mut Work) -> Result<Option<BitSet>> {
        let reduced_cost = |from, to| relaxation.duals.reduced_cost(from, to);
        let slack = relaxation.slack(self.best_area);
        let kept = self.part.within(&self.part.all_nodes()?, self.planner.root, slack, reduced_cost, work)?;
        for (region, is_required) in (0..).zip(&mut self.is_required) {
            *is_required = *is_required || relaxation.bound_without(region) <= self.best_area;
            if *is_required && !kept.contains(region as usize) {
                return Ok(None);
            }
        }
        Ok(Some(kept))
    }

    /// Once every region is required, all that is left is whether `join` could do it within the budget.
    fn decide_whether_all_fit(&mut self, work: &mut Work) -> Result<()> {
        let Problem { graph, budget, .. } = self.part;
        let roots = [self.planner.root];
        if ExactSolver::can_afford(graph) {
            if let Some(cells) = ExactSolver::default().solve(graph, *budget, &mut self.planner.rng, work)? {
                self.offer(&Tree::spanning(graph, &roots, cells)?)?;
            }
            return Ok(());
        }
        let mut least = CostBound::new(graph, &roots, work)?;
        for _ in 0..LAST_ASCENTS {
            if least.cost > *budget {
                return Ok(());
            }
            least.tighten(work)?;
        }
        self.outcome.undecided_bound = self.bound;
        Ok(())
    }
}
