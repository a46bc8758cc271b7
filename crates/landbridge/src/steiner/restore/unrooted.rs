//! A step on plans that may be anywhere: bound those that hold each region, and split by the most hopeful.
//!
//! One ascent with no root gives a bound for every region at once, so most are ruled out without a step of
//! their own. A region's bound is also at most the area of its connected part, once far cells are left out.

use crate::steiner::graph::Node;
use crate::steiner::ranked::Ranked;
use crate::steiner::restore::relaxation::{RateSearch, Relaxation, WIDEST_STEP};
use crate::steiner::restore::subproblem::{Outcome, StepOptions, Subproblem};
use crate::steiner::work::Work;
use landbridge_support::bit_set::BitSet;
use landbridge_support::error::Result;
use landbridge_support::memory;

pub(super) fn step(mut subproblem: Subproblem, options: &StepOptions, work: &mut Work) -> Result<Outcome> {
    let near = Ranked::new(subproblem.problem.near_regions(&subproblem.kept, work)?)?;
    let part = subproblem.problem.part(&near, work)?;
    let regions = 0..part.areas.len();
    let components = part.graph.components()?;
    let mut totals = memory::zeroed::<u64>(regions.len() + 1)?;
    components.iter().zip(&part.areas).for_each(|(&component, area)| totals[component as usize] += area);
    let total_at = |node: usize| totals.get(components[node] as usize).copied().unwrap_or(0);
    let mut bounds = memory::collect(regions.clone().map(|region| total_at(region).min(subproblem.bound)))?;

    let rate = (part.budget + 1) as f64 / options.best_area as f64;
    let mut rates = subproblem.rates.unwrap_or(RateSearch { rate, step: WIDEST_STEP });
    let none_required = memory::zeroed(regions.len())?;
    rates.descend(|rate| {
        if bounds.iter().all(|&bound| bound <= options.best_area) {
            return Ok(None);
        }
        let relaxation = Relaxation::new(&part, None, &none_required, rate, work)?;
        (0..).zip(&mut bounds).for_each(|(region, bound)| *bound = relaxation.bound_from(region).min(*bound));
        let most_raised = relaxation.duals.raised_around.iter().copied().max().unwrap_or(0);
        Ok(Some(relaxation.lagrangian(rate, most_raised)))
    })?;

    let is_hopeful = |region: &usize| bounds[*region] > options.best_area;
    let Some(root) =
        regions.clone().filter(is_hopeful).max_by_key(|&region| (bounds[region], part.areas[region]))
    else {
        return Ok(Outcome::default());
    };
    let mut kept = BitSet::of(
        part.graph.len(),
        (0..part.graph.len()).filter(|&node| total_at(node) > options.best_area),
    )?;
    regions.filter(|region| !is_hopeful(region)).for_each(|region| part.exclude(region as Node, &mut kept));
    let origin = part.origin(root as Node);
    subproblem.bound = bounds[root];
    subproblem.rates = Some(rates);
    subproblem.narrow(part, &near, kept)?;
    Ok(Outcome { children: subproblem.split(origin)?.into(), ..Outcome::default() })
}
