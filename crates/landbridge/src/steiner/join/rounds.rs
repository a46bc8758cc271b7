//! The order of `join`'s work: in each round, one thread looks for a cheaper tree and another for a higher
//! bound.

use fastrand::Rng;

use crate::steiner::bound::cost_bound::CostBound;
use crate::steiner::graph::{Graph, Node};
use crate::steiner::join::trees::{self, Improver};
use crate::steiner::model::Model;
use crate::steiner::search::exact::ExactSolver;
use crate::steiner::tree::Tree;
use crate::steiner::work::{self, Work};
use landbridge_support::error::Result;
use landbridge_support::job::Job;

/// For each unit of effort, no round but the first begins after the search has taken this many steps.
const STEPS: u64 = 350_000_000;
/// For each unit of effort, the work ends after this many rounds in a row without a cheaper tree.
const IDLE_ROUNDS: u64 = 24;

/// The cells of a cheap tree, and a bound on the cost of any.
pub(super) fn solve(model: &Model, graph: &Graph, effort: u64) -> Result<(Vec<Node>, u64)> {
    let control = model.land.regions.control();
    let roots = trees::roots(graph)?;
    let job = Job::new(control, "joining, and finding a bound", 50 * graph.len());
    let first_tree = || {
        let tree = trees::first(graph, &roots, &mut Work::new(&job))?;
        let network = trees::of_network(model, graph, &roots)?;
        Ok(network.filter(|network| network.cost() < tree.cost()).unwrap_or(tree))
    };
    let mut bound_work = Work::new(&job);
    let (tree, mut bound) =
        work::both(&job, graph.len(), first_tree, || CostBound::new(graph, &roots, &mut bound_work))?;
    if tree.cost() == bound.cost {
        return Ok((tree.cells()?, bound.cost));
    }
    let ascent_steps = bound_work.steps();

    let job = Job::new(control, "searching for cheaper cells", (STEPS * effort) as usize);
    let work = &mut Work::new(&job);
    if roots.len() == 1
        && ExactSolver::can_afford(graph)
        && let Some(cells) = ExactSolver::default().solve(graph, tree.cost(), &mut Rng::with_seed(0), work)?
    {
        let tree = Tree::spanning(graph, &roots, cells)?;
        return Ok((tree.cells()?, tree.cost()));
    }
    let mut improver = Improver::new(tree, &roots, bound.shares()?, work)?;
    let mut round = 0;
    let mut idle_rounds = 0;
    let mut ascent_count = 0;
    while improver.best.cost() > bound.cost
        && idle_rounds < IDLE_ROUNDS * effort
        && (round < effort || work.steps() < STEPS * effort)
    {
        let cost = improver.best.cost();
        // Where ascents are slow, the bound sits out rounds, so that it takes no longer than the search.
        let ascents = if ascent_count * ascent_steps <= work.steps() { 2 } else { 0 };
        ascent_count += ascents;
        let search = || match round {
            // Narrow balls find the easy gains soonest.
            0 => improver.search(1, work),
            1 => improver.search(2, work),
            _ if round % 2 == 0 => improver.search(3, work),
            _ => improver.restart(work),
        };
        let tighten = || (0..ascents).try_for_each(|_| bound.tighten(&mut Work::unreported(&job)));
        work::both(&job, graph.len(), search, tighten)?;
        round += 1;
        idle_rounds = if improver.best.cost() < cost { 0 } else { idle_rounds + 1 };
    }
    Ok((improver.best.cells()?, bound.cost))
}
