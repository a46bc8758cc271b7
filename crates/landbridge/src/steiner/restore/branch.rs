//! The branch and bound: which subproblems are taken next, and when to stop.
//!
//! Every plan that is better than the best so far is in some subproblem that waits or was left undecided. So
//! the highest of their bounds is a bound for the whole, at any time, and to lower it the highest are taken
//! first.
//!
//! One step on a *large* problem takes as long as a whole search of a small one. So its plan and its rate are first
//! sought on its [`skeleton`]. On the whole it then takes only the steps that bring the bound near that plan.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::steiner::graph::Node;
use crate::steiner::restore::largest;
use crate::steiner::restore::plans::Plan;
use crate::steiner::restore::problem::Problem;
use crate::steiner::restore::relaxation::{RateSearch, WIDEST_STEP};
use crate::steiner::restore::skeleton::skeleton;
use crate::steiner::restore::subproblem::{Outcome, StepOptions, Subproblem};
use crate::steiner::work::{self, Work};
use landbridge_support::control::Control;
use landbridge_support::error::Result;
use landbridge_support::job::Job;

/// For each unit of effort, no round of small subproblems begins once those have taken this many steps.
const STEPS: u64 = 500_000_000;
/// For each unit of effort, the steps on large subproblems pass over about so many nodes in all.
const LARGE_STEP_NODES: u64 = 15_000_000;
/// The least and the most of those steps. Two give a bound to the plans with the first root and to those without.
const LARGE_STEPS: (u64, u64) = (2, 10);
/// At an effort of 1, a large subproblem is left once its bound is within this share of the best plan's gain.
const NEAR_ENOUGH: f64 = 0.01;
/// The small subproblems of one round, which run side by side. It does not follow the threads, so no answer does.
/// A large one runs alone, which keeps memory to that of one.
const ROUND_SIZE: usize = 4;

/// How far a search goes.
#[derive(Clone, Copy)]
pub(super) struct Limits {
    pub(super) effort: u64,
    /// A subproblem that keeps more nodes is large.
    pub(super) large_nodes: usize,
}

/// The best plan that was found, and a bound on the area of any.
pub(super) fn solve(
    problem: &Arc<Problem>,
    start: Option<Node>,
    limits: Limits,
    control: &Control,
) -> Result<(Plan, u64)> {
    let root = start.unwrap_or_else(|| largest(&problem.areas));
    let area_before = problem.areas[root as usize];
    let best = Plan { root, cells: Vec::new(), area: area_before };
    let mut search = Search { is_rooted: start.is_some(), limits, control, area_before, best, rate: None };
    if problem.graph.len() > limits.large_nodes {
        let job = Job::new(control, "finding likely cells", 24 * problem.graph.len());
        let skeleton = Arc::new(skeleton(problem, &mut Work::new(&job))?);
        search.run(&skeleton)?;
    }
    let bound = search.run(problem)?;
    Ok((search.best, bound))
}

struct Search<'a> {
    /// Whether every plan must hold the root of the best.
    is_rooted: bool,
    limits: Limits,
    control: &'a Control,
    area_before: u64,
    best: Plan,
    /// The last rate that a step with a root came to.
    rate: Option<f64>,
}

/// What the steps of one run have taken.
#[derive(Default)]
struct Spent {
    rounds: u64,
    large_rounds: u64,
    small_steps: u64,
    steps: u64,
    polishing_steps: u64,
}

impl Search<'_> {
    /// Searches a problem, and gives a bound on the area of its plans.
    fn run(&mut self, problem: &Arc<Problem>) -> Result<u64> {
        let most_steps = STEPS * self.limits.effort;
        let large_steps = LARGE_STEP_NODES / problem.graph.len().max(1) as u64;
        let most_large_steps = large_steps.clamp(LARGE_STEPS.0, LARGE_STEPS.1) * self.limits.effort;
        let rates = self.rate.map(|rate| RateSearch { rate, step: WIDEST_STEP.sqrt() });
        let whole = Subproblem { rates, ..Subproblem::whole(problem)? };
        let [with_root, without_root] = whole.split(self.best.root)?;
        // By bound, and then the latest first. The other roots wait until there is a plan to compare them with.
        let mut waiting = BTreeMap::new();
        if !self.is_rooted {
            waiting.insert((without_root.bound, 0), without_root);
        }
        let mut round = vec![with_root];

        let job = Job::new(self.control, "searching for the best plan", most_steps as usize);
        let mut undecided_bound = 0;
        let mut serial = 0;
        let mut spent = Spent::default();
        while let Some(first) = round.first() {
            let is_large = self.is_large(first);
            let may_polish = spent.rounds > 0 && spent.polishing_steps <= spent.steps / 3;
            for (outcome, steps) in self.take_steps(&mut round, may_polish, serial, &job)? {
                spent.steps += steps;
                spent.small_steps += if is_large { 0 } else { steps };
                spent.polishing_steps += outcome.polishing_steps;
                undecided_bound = undecided_bound.max(outcome.undecided_bound);
                if let Some(plan) = outcome.plan.filter(|plan| plan.area > self.best.area) {
                    self.best = plan;
                }
                self.rate = outcome.rate.or(self.rate);
                for child in outcome.children {
                    serial += 1;
                    waiting.insert((child.bound, serial), child);
                }
            }
            waiting = waiting.split_off(&(self.best.area + 1, 0));
            spent.rounds += 1;
            spent.large_rounds += u64::from(is_large);

            while round.len() < ROUND_SIZE
                && let Some(next) = waiting.last_entry()
            {
                if self.is_large(next.get()) {
                    let has_time = spent.large_rounds < most_large_steps;
                    if round.is_empty() && has_time && next.get().bound > self.near_enough() {
                        round.push(next.remove());
                    }
                    break;
                }
                if spent.small_steps >= most_steps {
                    break;
                }
                round.push(next.remove());
            }
        }
        Ok(waiting.into_keys().map(|(bound, _)| bound).fold(self.best.area.max(undecided_bound), u64::max))
    }

    /// Takes a step on each subproblem of a round, and gives its outcome and its work.
    fn take_steps(
        &self,
        round: &mut Vec<Subproblem>,
        may_polish: bool,
        first_seed: u64,
        job: &Job<'_>,
    ) -> Result<Vec<(Outcome, u64)>> {
        let step = |(index, subproblem): (usize, Subproblem)| {
            let best_area = self.best.area;
            let near_enough = if self.is_large(&subproblem) { self.near_enough() } else { best_area };
            let options = StepOptions { best_area, near_enough, may_polish, seed: first_seed + index as u64 };
            let mut work = Work::new(job);
            let outcome = subproblem.step(&options, &mut work)?;
            work.report()?;
            Ok((outcome, work.steps()))
        };
        let size = round.iter().map(Subproblem::size).sum();
        work::map(job, size, round.drain(..).enumerate(), step)
    }

    fn is_large(&self, subproblem: &Subproblem) -> bool {
        subproblem.kept_count() > self.limits.large_nodes
    }

    /// The bound that is not worth lowering by a large step.
    fn near_enough(&self) -> u64 {
        let gain = (self.best.area - self.area_before) as f64;
        self.best.area + (gain * NEAR_ENOUGH / (self.limits.effort as f64).powi(2)) as u64
    }
}
