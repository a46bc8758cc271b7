//! Which candidates to plant or to protect, so that the equivalent connected area is greatest.
//!
//! The map is cut into `parts`, and their `links` are measured once. The `survey` gathers those into a
//! `parcel_graph`, whose shortest ways are the map's for every choice of candidates. To protect is to lose all the
//! candidates and buy some back, so both questions are one. `gains` scores each candidate exactly, with the sweeps of a
//! `hierarchy`, and the `search` chooses among them. Its plan is then scored exactly too.

mod gains;
mod hierarchy;
mod links;
pub(crate) mod options;
mod parcel_graph;
mod parts;
pub(crate) mod priorities;
mod search;
mod survey;

use landbridge_support::error::{Result, invalid};
use landbridge_support::memory;

use crate::bridges::options::BridgeOptions;
use crate::graph::habitat_graph::checked_sum;
use crate::graph::options::RankOptions;
use crate::planning::gains::gains;
use crate::planning::hierarchy::Hierarchy;
use crate::planning::options::PriorityOptions;
use crate::planning::parts::Parts;
use crate::planning::priorities::{Candidate, Priorities};
use crate::planning::search::centres::Centres;
use crate::planning::search::{FEW_CANDIDATES, Problem};
use crate::planning::survey::{CrossLinks, Survey};
use crate::regions::Regions;
use crate::regions::table::Region;

impl Regions {
    /// Scores each of the `candidates`, and chooses those that make the equivalent connected area greatest within
    /// a budget. That area is the one that [`rank`](Self::rank) gives for the changed map, by PC with no cutoff.
    ///
    /// The candidates are the regions of another map of the same size, such as [given](Self::given) parcels. Each is
    /// taken whole or not at all. Planting one makes its gap and blocked cells land, which joins all that it touches.
    /// The plan is proven best if the budget can buy at most 22 of the candidates.
    ///
    /// ```
    /// use landbridge::{BridgeOptions, LabelOptions, PriorityOptions, RankOptions, Regions};
    ///
    /// let label = |map: &str| Regions::label(map.parse()?, &LabelOptions::new());
    /// let forest = label("####.....####...")?;
    /// let fields = label(".....#.#.......#")?;
    /// let bridges = BridgeOptions::new().max_length(1.0);
    /// let found = forest.prioritize(&fields, &bridges, &RankOptions::new(10.0), &PriorityOptions::new().budget(2.0))?;
    /// // The two stepping stones join the woods.
    /// assert!(found.candidates().iter().map(|field| field.is_chosen()).eq([true, true, false]));
    /// assert!(found.is_optimal() && found.equivalent_area_after() > 9.0);
    /// # Ok::<(), landbridge::Error>(())
    /// ```
    pub fn prioritize(
        &self,
        candidates: &Regions,
        bridges: &BridgeOptions,
        species: &RankOptions,
        options: &PriorityOptions,
    ) -> Result<Priorities> {
        let max_length = species.max_length(bridges)?;
        bridges.check(&self.options.geometry)?;
        if !species.is_plain_pc() || bridges.min_length.is_some() {
            return invalid("priorities are by PC alone, with no cutoff, least length or weights of regions");
        }
        if (candidates.grid.rows(), candidates.grid.cols()) != (self.grid.rows(), self.grid.cols()) {
            return invalid("the candidates must be on a map of the same size");
        }
        let candidate_count = candidates.count() as usize;
        let prices = options.checked_prices(candidate_count)?;
        let parts = Parts::new(self, candidates, options)?;
        checked_sum(&parts.weights)?;
        let survey = Survey {
            parts,
            candidate_count,
            bridges,
            max_length,
            decay: species.decay(),
            limits: options.limits,
        };

        let all = memory::collect(0..candidates.count())?;
        let Choice { before, gains, mut chosen, is_optimal } =
            choose(&survey, &all, candidates, &prices, options)?;
        let (today, gains) = if options.protects { survey.losses_of(&all)? } else { (before, gains) };
        let (after, losses) =
            if chosen.is_empty() { (before, Vec::new()) } else { settle(&survey, &mut chosen)? };
        let candidates = all.iter().zip(prices).zip(gains).map(|((candidate, price), gain)| Candidate {
            price,
            gain: rise_of_root(if options.protects { today - gain } else { today }, gain),
            gain_in_plan: chosen.binary_search(candidate).ok().map(|_| {
                let loss = losses[*candidate as usize];
                rise_of_root(after - loss, loss)
            }),
        });
        let [before, today, after] = [before, today, after].map(f64::sqrt);
        Ok(Priorities { candidates: memory::collect(candidates)?, before, today, after, is_optimal })
    }

    /// Roughly how many seconds of one core [`prioritize`](Self::prioritize) will take, beside finding links. Each
    /// candidate needs a few sweeps over all the regions, and more where it shortens many ways.
    pub fn prioritize_seconds(&self, candidates: &Regions) -> f64 {
        const SECONDS_PER_PAIR: f64 = 4e-7;
        let regions = f64::from(self.count());
        SECONDS_PER_PAIR * regions * (f64::from(candidates.count()) + regions / hierarchy::LANES as f64)
    }
}

/// The numerator with nothing chosen, what each candidate adds to that, and the search's answer.
struct Choice {
    before: f64,
    gains: Vec<f64>,
    chosen: Vec<u32>,
    is_optimal: bool,
}

fn choose(
    survey: &Survey<'_>,
    all: &[u32],
    candidates: &Regions,
    prices: &[f64],
    options: &PriorityOptions,
) -> Result<Choice> {
    let control = survey.parts.map.control();
    let (graph, has_all_links) = match options.budget {
        None if options.protects => survey.graph_of(&[], CrossLinks::Unneeded),
        None => survey.graph_of(all, CrossLinks::Unneeded),
        Some(_) if all.len() <= FEW_CANDIDATES => survey.graph_of(all, CrossLinks::All),
        Some(_) => survey.graph_of(all, CrossLinks::Shortest),
    }?;
    let land = Hierarchy::new(&graph)?;
    let before = land.numerator(control)?;
    let gains = gains(&graph, &land, all.len(), before, control)?;
    let Some(budget) = options.budget else {
        return Ok(Choice { before, gains, chosen: Vec::new(), is_optimal: false });
    };
    let problem = Problem {
        graph: &graph,
        has_all_links,
        land: &land,
        numerator: before,
        gains: &gains,
        prices,
        budget: budget * (1.0 + 1e-12),
        centres: Centres::new(candidates.table()?.iter().map(Region::centroid))?,

        model_land: options.limits.model_land,
    };
    let (mut chosen, is_optimal) = problem.solve(options.effort, control)?;
    chosen.sort_unstable();
    Ok(Choice { before, gains, chosen, is_optimal })
}

/// Scores a plan: gives its numerator, and what that loses without each candidate. First it drops the candidates that
/// add nothing, which only those of no weight can be. Two of them may stand in for each other, so they go a few at a time.
fn settle(survey: &Survey<'_>, chosen: &mut Vec<u32>) -> Result<(f64, Vec<f64>)> {
    const ROUNDING: f64 = 1e-13;
    let (numerator, losses) = survey.losses_of(chosen)?;
    let mut is_idle = memory::collect(losses.iter().map(|&loss| loss <= ROUNDING * numerator))?;
    for (&owner, _) in
        survey.parts.owners.iter().zip(&survey.parts.weights).filter(|&(_, &weight)| weight > 0.0)
    {
        is_idle.get_mut(owner as usize).into_iter().for_each(|is_idle| *is_idle = false);
    }
    let idle = memory::gather(chosen.iter().copied().filter(|&candidate| is_idle[candidate as usize]))?;
    if idle.is_empty() {
        return Ok((numerator, losses));
    }
    let (graph, _) = survey.graph_of(chosen, CrossLinks::Shortest)?;
    let mut doubtful = vec![&idle[..]];
    while let Some(some) = doubtful.pop() {
        let rest = memory::gather(chosen.iter().copied().filter(|one| some.binary_search(one).is_err()))?;
        if graph.numerator_with(&rest, survey.parts.map.control())? >= numerator * (1.0 - ROUNDING) {
            *chosen = rest;
        } else if some.len() > 1 {
            doubtful.extend(some.chunks(some.len().div_ceil(2)));
        }
    }
    survey.losses_of(chosen)
}

/// `√(from + rise) - √from`, without the subtraction, which would lose a small rise.
fn rise_of_root(from: f64, rise: f64) -> f64 {
    let from = from.max(0.0);
    if rise > 0.0 { rise / ((from + rise).sqrt() + from.sqrt()) } else { 0.0 }
}
