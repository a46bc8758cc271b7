//! Filling a draft greedily, with the single candidates and the chains that add most for their price.
//!
//! Scoring every offer after each pick would be slow. So each remembers its last rate, and only the best is scored
//! again before it is taken. That misses the offers that a pick has made better, and those lie near it: so a
//! pick's neighbours are scored again too.

use std::collections::BinaryHeap;

use fastrand::Rng;

use landbridge_support::control::Control;
use landbridge_support::error::Result;
use landbridge_support::job::{Job, pieces};
use landbridge_support::memory;
use rustc_hash::FxHashSet;

use crate::planning::search::draft::Draft;
use crate::planning::search::model::Model;

/// Only so many pairs, and so many chains that were found later, are remembered.
const PAIRS: usize = 1000;
const CHAINS: usize = 128;

/// Each piece is tried in a pair with so many of its nearest neighbours.
const PARTNERS: usize = 6;

/// A remembered rate falls to no less than this share at a time, since what spoils it may soon be dropped.
const SLOWEST_FALL: f32 = 0.7;

/// Offer `n` is the candidate `n`, and the chains come after those.
#[derive(Clone)]
pub(super) struct Offers {
    chains: Vec<Vec<u32>>,
    /// So many of the chains are pairs that were known at the start, and are never forgotten.
    pair_count: usize,
    /// The gain of each for its price, as a share of the best single candidate's.
    rates: Vec<f32>,
    rate_unit: f64,
}

/// One filling of a draft.
struct Round<'a, 'b> {
    offers: &'a mut Offers,
    draft: &'a mut Draft<'b>,
    budget: f64,
    /// Each offer's rate is multiplied by its own factor, so that every round picks differently.
    factors: Vec<f32>,
    /// For each offer, how many candidates the draft had when it was last scored, and the key that it got.
    scored: Vec<(u32, u32)>,
    queue: BinaryHeap<(u32, u32)>,
}

impl Offers {
    /// The single candidates, and each with the neighbour that makes the best pair, if the two help each other.
    pub(super) fn new(model: &Model<'_>, control: &Control) -> Result<Self> {
        let problem = model.problem;
        let rates = problem.gains.iter().zip(problem.prices).map(|(&gain, &price)| problem.rate(gain, price));
        let rate_unit = rates.clone().fold(f64::MIN_POSITIVE, f64::max);
        let rates = rates.map(|rate| (rate / rate_unit) as f32).collect();
        let mut offers = Self { chains: Vec::new(), pair_count: 0, rates, rate_unit };

        let job = Job::new(control, "preparing the search", problem.prices.len());
        let tasks = pieces(0..problem.prices.len(), 256);
        let mut pairs = memory::concat(job.map_with(
            tasks,
            || Draft::new(model, 256),
            |draft, some| {
                let draft = draft.as_mut().map_err(|error| error.clone())?;
                job.advance(some.len())?;
                Ok(some.filter_map(|candidate| best_pair(draft, candidate as u32)).collect())
            },
        )?)?;
        pairs.sort_by(|a, b| b.0.total_cmp(&a.0));
        let mut seen = FxHashSet::default();
        for (rate, pair) in pairs.into_iter().filter(|&(_, pair)| seen.insert(pair)).take(PAIRS) {
            offers.chains.push(pair.into());
            offers.rates.push((rate / rate_unit).min(1e30) as f32);
        }
        offers.pair_count = offers.chains.len();
        Ok(offers)
    }

    fn single_count(&self) -> usize {
        self.rates.len() - self.chains.len()
    }

    fn members<'a>(&'a self, offer: &'a u32) -> &'a [u32] {
        let chain = (*offer as usize).checked_sub(self.single_count());
        chain.map_or(std::slice::from_ref(offer), |chain| &self.chains[chain])
    }

    fn rate_of(&self, draft: &mut Draft<'_>, members: &[u32]) -> f32 {
        let price = draft.price_of(members);
        (draft.model.problem.rate(draft.gain_of(members), price) / self.rate_unit).clamp(0.0, 1e30) as f32
    }

    /// Remembers a chain, in the place of the worst if there are enough.
    pub(super) fn add_chain(&mut self, draft: &mut Draft<'_>, chain: Vec<u32>) {
        let (rate, first) = (self.rate_of(draft, &chain), self.single_count());
        let worst =
            (self.pair_count..self.chains.len()).min_by_key(|chain| self.rates[first + chain].to_bits());
        let same = self.chains.iter().position(|known| *known == chain);
        if let Some(place) = same.or(worst.filter(|_| self.chains.len() == self.pair_count + CHAINS)) {
            (self.chains[place], self.rates[first + place]) = (chain, rate);
        } else {
            self.chains.push(chain);
            self.rates.push(rate);
        }
    }

    /// The members of an offer that is not yet chosen: the best of `draws` at random.
    pub(super) fn draw(&self, draft: &Draft<'_>, draws: usize, rng: &mut Rng) -> Vec<u32> {
        let drawn = std::iter::repeat_with(|| rng.u32(..self.rates.len() as u32)).take(draws);
        let open =
            drawn.filter(|offer| self.members(offer).iter().any(|&one| !draft.is_chosen[one as usize]));
        let best = open.max_by_key(|&offer| self.rates[offer as usize].to_bits());
        best.map_or(Vec::new(), |offer| self.members(&offer).to_vec())
    }

    /// Adds offers until none fits `budget`. The candidates `changed` have just been added or dropped, and rates are
    /// shaken by up to the share `noise`.
    pub(super) fn fill(
        &mut self,
        draft: &mut Draft<'_>,
        budget: f64,
        changed: &[u32],
        noise: f32,
        rng: &mut Rng,
        job: &Job<'_>,
    ) -> Result<()> {
        let factors: Vec<_> = self.rates.iter().map(|_| 1.0 - noise * rng.f32()).collect();
        let keys = self.rates.iter().zip(&factors).map(|(rate, factor)| (rate * factor).to_bits());
        let scored: Vec<_> = keys.map(|key| (u32::MAX, key)).collect();
        let queue = scored.iter().zip(0..).map(|(&(_, key), offer)| (key, offer)).collect();
        draft.work += 150 * scored.len() as u64;
        let offer_count = self.rates.len() as u32;
        let mut round = Round { offers: self, draft, budget, factors, scored, queue };
        changed.iter().for_each(|&candidate| round.score_around(candidate));
        // A few others are scored too, so that no rate stays stale for ever.
        (0..16).for_each(|_| round.score(rng.u32(..offer_count)));
        round.run(job)
    }
}

impl Round<'_, '_> {
    fn run(&mut self, job: &Job<'_>) -> Result<()> {
        while let Some((key, offer)) = self.queue.pop() {
            let (scored_at, latest_key) = self.scored[offer as usize];
            if key != latest_key {
                continue;
            } else if self.draft.price_of(self.offers.members(&offer)) > self.budget - self.draft.cost() {
                // Near the end most offers are too dear, and it is quicker to drop them all at once.
                let mut queue = std::mem::take(&mut self.queue);
                self.draft.work += 30 * queue.len() as u64;
                queue.retain(|(_, offer)| self.fits(*offer));
                self.queue = queue;
            } else if scored_at as usize != self.draft.chosen.len() {
                self.score(offer);
            } else if key > 0 {
                let first_new = self.draft.chosen.len();
                job.advance(0)?;
                self.draft.keep(self.offers.members(&offer).iter().copied());
                (first_new..self.draft.chosen.len())
                    .for_each(|new| self.score_around(self.draft.chosen[new]));
            }
        }
        Ok(())
    }

    fn fits(&self, offer: u32) -> bool {
        let members = self.offers.members(&offer);
        members.iter().any(|&member| !self.draft.is_chosen[member as usize])
            && self.draft.price_of(members) <= self.budget - self.draft.cost()
    }

    fn score_around(&mut self, candidate: u32) {
        self.draft.model.problem.centres.neighbourhood(candidate).for_each(|neighbour| self.score(neighbour));
    }

    fn score(&mut self, offer: u32) {
        let (index, len) = (offer as usize, self.draft.chosen.len() as u32);
        if self.scored[index].0 != len && self.fits(offer) {
            let rate = self.offers.rate_of(self.draft, self.offers.members(&offer));
            self.offers.rates[index] = rate.max(SLOWEST_FALL * self.offers.rates[index]);
            self.scored[index] = (len, (rate * self.factors[index]).to_bits());
            self.queue.push((self.scored[index].1, offer));
        }
    }
}

/// The best rate of a candidate with one of its nearest neighbours, of those pairs that gain more than their parts.
fn best_pair(draft: &mut Draft<'_>, candidate: u32) -> Option<(f64, [u32; 2])> {
    let (model, problem) = (draft.model, draft.model.problem);
    let steps = model.pieces[candidate as usize]
        .clone()
        .flat_map(|piece| model.steps[piece].iter().filter(|step| !model.is_land(step.head)).take(PARTNERS));
    let mut partners: Vec<_> =
        steps.map(|step| model.owner(step.head)).filter(|&other| other != candidate).collect();
    partners.sort_unstable();
    partners.dedup();
    partners.first()?;
    draft.push(candidate);
    let pairs = partners.into_iter().filter_map(|other| {
        let added = draft.gain_of(&[other]);
        let rate = problem.rate(draft.gain() + added, draft.cost() + problem.prices[other as usize]);
        (added > 1.1 * problem.gains[other as usize])
            .then_some((rate, [candidate.min(other), candidate.max(other)]))
    });
    let best = pairs.max_by(|a, b| a.0.total_cmp(&b.0));
    draft.truncate(0);
    best
}
