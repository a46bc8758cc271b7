//! Choosing the candidates that add most to PC within a budget.
//!
//! The searches work on a small `model` of the graph, in which a `draft` adds and takes back candidates quickly. Few
//! candidates are searched `exhaustive`ly. Many are searched by `annealing`, which fills drafts from `offers` of
//! single candidates and of `chains`.

mod annealing;
pub(super) mod centres;
mod chains;
mod draft;
mod exhaustive;
mod model;
mod offers;

use landbridge_support::control::Control;
use landbridge_support::error::Result;
use landbridge_support::job::{Job, pieces};
use landbridge_support::memory;

use crate::planning::hierarchy::Hierarchy;
use crate::planning::parcel_graph::ParcelGraph;
use crate::planning::search::annealing::{Schedule, anneal};
use crate::planning::search::centres::Centres;
use crate::planning::search::draft::Draft;
use crate::planning::search::exhaustive::{best_of_all, has_few_sets};
use crate::planning::search::model::{LeftOut, Model};

/// Every plan is tried among so many candidates, and among more if the budget buys at most so many sets.
pub(super) const FEW_CANDIDATES: usize = 22;
const FEW_SETS: usize = 200_000;

/// More candidates make too many pairs, and too large a matrix even if few of those are affordable.
const MOST_CANDIDATES_IN_FEW_SETS: usize = 700;

/// At an effort of 1, the search among many does about so much [work](Draft::work), which takes one core several
/// seconds. A small problem stops sooner, after so many moves for each candidate.
const WORK: f64 = 1.6e10;
const MOVES_PER_CANDIDATE: f64 = 60.0;

/// A graph whose candidates are all undecided, and what may be spent on them.
pub(super) struct Problem<'a> {
    pub(super) graph: &'a ParcelGraph,
    /// Whether the graph holds every link between two candidates, without which nothing is proven.
    pub(super) has_all_links: bool,
    pub(super) land: &'a Hierarchy,
    /// This is the numerator of the land, and `gains` are what each candidate alone adds to it.
    pub(super) numerator: f64,
    pub(super) gains: &'a [f64],
    pub(super) prices: &'a [f64],
    pub(super) budget: f64,
    pub(super) centres: Centres,
    /// The search among many candidates begins on a model of so much land.
    pub(super) model_land: usize,
}

/// Some candidates, and what they add to the numerator.
#[derive(Clone, Default)]
struct Plan {
    chosen: Vec<u32>,
    gain: f64,
}

impl Plan {
    fn of(draft: &Draft<'_>) -> Self {
        Self { chosen: draft.chosen.clone(), gain: draft.gain() }
    }
}

impl Problem<'_> {
    /// The best candidates that are found, and whether no others within the budget do better.
    pub(super) fn solve(&self, effort: u32, control: &Control) -> Result<(Vec<u32>, bool)> {
        let price = |candidate: &u32| self.prices[*candidate as usize];
        let mut affordable =
            memory::gather((0..self.prices.len() as u32).filter(|one| price(one) <= self.budget))?;
        affordable.sort_by(|a, b| price(b).total_cmp(&price(a)));
        let prices = memory::collect(affordable.iter().map(price))?;
        if prices.iter().sum::<f64>() <= self.budget {
            return Ok((affordable, true));
        }
        if prices.iter().rev().take(2).sum::<f64>() > self.budget {
            let best = affordable.into_iter().max_by_key(|&one| (self.gains[one as usize].to_bits(), !one));
            return Ok((Vec::from_iter(best), true));
        }
        let is_small = affordable.len() <= FEW_CANDIDATES
            || affordable.len() <= MOST_CANDIDATES_IN_FEW_SETS
                && has_few_sets(&prices, self.budget, &mut (FEW_SETS + 1));
        if is_small && self.has_all_links {
            return best_of_all(self, &affordable, control).map(|(plan, is_proven)| (plan.chosen, is_proven));
        }
        Ok((self.search_among_many(affordable, effort, control)?.chosen, false))
    }

    /// Most of the search is on a coarse model, where moves are quick. Its plan is then polished on a finer one.
    fn search_among_many(&self, mut candidates: Vec<u32>, effort: u32, control: &Control) -> Result<Plan> {
        let rate = |one: u32| self.rate(self.gains[one as usize], self.prices[one as usize]);
        candidates.sort_by(|&a, &b| rate(b).total_cmp(&rate(a)));
        let schedule = |share: f64, first_temperature| Schedule {
            work: share * f64::from(effort) * WORK,
            moves: (share * f64::from(effort) * MOVES_PER_CANDIDATE * candidates.len() as f64) as usize,
            first_temperature,
        };
        let coarse = self.folded_model(&candidates, self.model_land, control)?;
        let plan = anneal(&coarse, &[], schedule(0.7, 0.02), control)?;
        drop(coarse);
        let fine =
            self.folded_model(&[&plan.chosen[..], &candidates].concat(), 4 * self.model_land, control)?;
        anneal(&fine, &plan.chosen, schedule(0.3, 0.002), control)
    }

    /// A model of so much land that favours the first of `candidates`, and gives every one its exact gain alone.
    fn folded_model(&self, candidates: &[u32], size: usize, control: &Control) -> Result<Model<'_>> {
        let mut ports = rustc_hash::FxHashSet::default();
        let favoured = candidates.iter().take_while(|&&candidate| {
            ports.extend(self.graph.ports_of(self.graph.pieces_of(candidate)));
            ports.len() <= 2 * size / 5
        });
        let favoured: Vec<_> = favoured.copied().collect();
        let mut model = Model::new(self, &favoured, size, LeftOut::Folded, control)?;

        let job = Job::new(control, "preparing the search", self.gains.len());
        let corrections = job.map_with(
            pieces(0..self.gains.len(), 256),
            || Draft::new(&model, 256),
            |draft, some| {
                let draft = draft.as_mut().map_err(|error| error.clone())?;
                job.advance(some.len())?;
                Ok(some.map(|one| self.gains[one] - draft.gain_of(&[one as u32])).collect())
            },
        )?;
        model.corrections = memory::concat(corrections)?;
        Ok(model)
    }

    /// What some candidates add to the numerator of the whole graph.
    pub(super) fn exact_gain(&self, candidates: &[u32], control: &Control) -> Result<f64> {
        Ok(self.graph.numerator_with(candidates, control)? - self.numerator)
    }

    /// A gain for its price. What is free counts as very cheap, so that it too has an order.
    fn rate(&self, gain: f64, price: f64) -> f64 {
        gain / (price + 1e-9 * self.budget).max(1e-100)
    }

    /// The mean price of a sample of the candidates.
    fn usual_price(&self) -> f64 {
        let some = self.prices.iter().step_by(self.prices.len().div_ceil(64));
        (some.clone().sum::<f64>() / some.len() as f64).clamp(1e-6 * self.budget, self.budget)
    }
}
