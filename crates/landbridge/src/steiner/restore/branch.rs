//! The branch and bound: which subproblems are taken next, and when to stop.
//!
//! Every plan that is better than the best so far is in some subproblem that waits or was left undecided. So
//! the highest of their bounds is a bound for the whole, at any time, and to lower it the highest are taken
//! first.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::steiner::graph::Node;
use crate::steiner::restore::largest;
use crate::steiner::restore::plans::Plan;
use crate::steiner::restore::problem::Problem;
use crate::steiner::restore::subproblem::{StepOptions, Subproblem};
use crate::steiner::work::{self, Work};
use landbridge_support::control::Control;
use landbridge_support::error::Result;
use landbridge_support::job::Job;

/// For each unit of effort, no round begins after this many steps, unless there have been fewer than
/// `LEAST_ROUNDS`. On a large map those few are what brings the rate and the plan near their best.
const STEPS: u64 = 500_000_000;
const LEAST_ROUNDS: u64 = 4;
/// The subproblems of one round, which run side by side. It does not follow the threads, so no answer does.
const ROUND_SIZE: usize = 4;
/// A round takes no further subproblem once it has this many nodes, which keeps memory to that of one.
const ROUND_NODES: usize = 4_000_000;

/// The best plan that was found, and a bound on the area of any.
pub(super) fn solve(
    problem: &Arc<Problem>,
    start: Option<Node>,
    effort: u64,
    control: &Control,
) -> Result<(Plan, u64)> {
    let root = start.unwrap_or_else(|| largest(&problem.areas));
    let mut best = Plan { root, cells: Vec::new(), area: problem.areas[root as usize] };
    let [with_root, without_root] = Subproblem::whole(problem)?.split(root)?;
    // By bound, and then the latest first. The other roots wait until there is a plan to compare them with.
    let mut waiting = BTreeMap::new();
    if start.is_none() {
        waiting.insert((without_root.bound, 0), without_root);
    }
    let mut round = vec![with_root];

    let job = Job::new(control, "searching for the best plan", (STEPS * effort) as usize);
    let mut undecided_bound = 0;
    let mut serial = 0;
    let mut rounds = 0;
    let mut steps = 0;
    let mut polishing_steps = 0;
    while !round.is_empty() {
        let may_polish = rounds > 0 && polishing_steps <= steps / 3;
        let step = |(index, subproblem): (usize, Subproblem)| {
            let options = StepOptions { best_area: best.area, may_polish, seed: serial + index as u64 };
            let mut work = Work::new(&job);
            let outcome = subproblem.step(&options, &mut work)?;
            work.report()?;
            Ok((outcome, work.steps()))
        };
        let size = round.iter().map(Subproblem::size).sum();
        for (outcome, its_steps) in work::map(&job, size, round.drain(..).enumerate(), step)? {
            steps += its_steps;
            polishing_steps += outcome.polishing_steps;
            undecided_bound = undecided_bound.max(outcome.undecided_bound);
            if let Some(plan) = outcome.plan.filter(|plan| plan.area > best.area) {
                best = plan;
            }
            for child in outcome.children {
                serial += 1;
                waiting.insert((child.bound, serial), child);
            }
        }
        waiting = waiting.split_off(&(best.area + 1, 0));
        rounds += 1;
        if rounds < LEAST_ROUNDS * effort || steps < STEPS * effort {
            while round.len() < ROUND_SIZE
                && round.iter().map(Subproblem::size).sum::<usize>() < ROUND_NODES
                && let Some((_, subproblem)) = waiting.pop_last()
            {
                round.push(subproblem);
            }
        }
    }
    let bound = waiting.into_keys().map(|(bound, _)| bound).fold(best.area.max(undecided_bound), u64::max);
    Ok((best, bound))
}
