//! The search among few candidates, which proves its plan the best.
//!
//! The plain way is to score every set that the budget can buy. These shorten it:
//!
//! - More land never connects less, so only the sets that have no room for another candidate count.
//! - No way to finish a plan beats taking all the undecided candidates, less the weight of those that must go.
//! - Sets are scored in a model that leaves light land out. What that land adds to any plan is at most what it adds
//!   to all the candidates together, the *slack*. So only the sets within the slack of the best need exact scores.

use landbridge_support::control::Control;
use landbridge_support::error::Result;
use landbridge_support::job::Job;
use landbridge_support::memory;

use crate::planning::search::annealing::{Schedule, anneal};
use crate::planning::search::draft::Draft;
use crate::planning::search::model::{LeftOut, Model};
use crate::planning::search::{Plan, Problem};

/// A model of so much land is tried if a small one leaves too many sets in doubt.
const LARGE_MODEL: usize = 3500;

/// Exact scores may take the time of so many pairs of nodes.
const EXACT_PAIRS: f64 = 4e9;

/// The first so many decisions divide the search into tasks.
const TASK_DEPTH: usize = 6;

/// Plans whose gains are within this share of each other are equal but for rounding.
const ROUNDING: f64 = 1e-12;

/// The best set of `candidates`, which are the dearest first, and whether that is proven.
pub(super) fn best_of_all(
    problem: &Problem<'_>,
    candidates: &[u32],
    control: &Control,
) -> Result<(Plan, bool)> {
    let exact_scores = (EXACT_PAIRS / (problem.graph.land_count as f64).powi(2)).max(8.0) as usize;
    let mut best = Plan::default();
    for size in [4 * problem.model_land, LARGE_MODEL] {
        let model = Model::new(problem, candidates, size, LeftOut::Dropped, control)?;
        let is_whole = model.land_count == problem.graph.land_count;

        let slack = if is_whole {
            0.0
        } else {
            let mut all = Draft::new(&model, usize::MAX)?;
            all.reset_to(candidates.iter().copied());
            (problem.exact_gain(candidates, control)? - all.gain()).max(0.0)
        };
        let mut contenders = contenders(&model, candidates, slack, control)?;
        if is_whole {
            return Ok((contenders.swap_remove(0), true));
        }
        if contenders.len() > exact_scores && size < LARGE_MODEL {
            continue;
        }
        for (index, Plan { chosen, gain }) in contenders.into_iter().enumerate() {
            if gain + slack <= best.gain * (1.0 + ROUNDING) {
                break;
            } else if index == exact_scores {
                return Ok((best, false));
            }
            let gain = problem.exact_gain(&chosen, control)?;
            if gain > best.gain {
                best = Plan { chosen, gain };
            }
        }
        break;
    }
    Ok((best, true))
}

/// The best plan of a model, and then those within `slack` of it, the best first.
fn contenders(model: &Model<'_>, candidates: &[u32], slack: f64, control: &Control) -> Result<Vec<Plan>> {
    let start = anneal(model, &[], Schedule::BRIEF, control)?;
    let depth = TASK_DEPTH.min(candidates.len());
    let job = Job::new(control, "trying every plan", 1 << depth);
    let found = job.map_with(
        0..1usize << depth,
        || Draft::new(model, usize::MAX),
        |draft, decisions| {
            let draft = draft.as_mut().map_err(|error| error.clone())?;
            let is_taken = |index: &usize| decisions >> index & 1 == 1;
            draft.reset_to((0..depth).filter(is_taken).map(|index| candidates[index]));
            let last_left = (0..depth).rfind(|index| !is_taken(index));
            let mut branch = Branching { draft, slack, best_gain: start.gain, found: Vec::new(), job: &job };
            if branch.room() >= 0.0 {
                let cheapest_left = last_left.map_or(f64::INFINITY, |index| branch.price(candidates[index]));
                branch.finish(&candidates[depth..], cheapest_left)?;
            }
            job.advance(1).map(|()| branch.found)
        },
    )?;
    let mut plans = memory::concat(vec![vec![start], memory::concat(found)?])?;
    plans.sort_by(|a, b| b.gain.total_cmp(&a.gain));
    plans.truncate(plans.partition_point(|plan| plan.gain + slack >= plans[0].gain));
    Ok(plans)
}

struct Branching<'a, 'b> {
    draft: &'a mut Draft<'b>,
    slack: f64,
    best_gain: f64,
    found: Vec<Plan>,
    job: &'a Job<'a>,
}

impl Branching<'_, '_> {
    fn price(&self, candidate: u32) -> f64 {
        self.draft.model.problem.prices[candidate as usize]
    }

    fn room(&self) -> f64 {
        self.draft.model.problem.budget - self.draft.cost()
    }

    fn may_win(&self, gain: f64) -> bool {
        gain + self.slack > self.best_gain * (1.0 + ROUNDING)
    }

    /// Tries every way to finish the draft from the `undecided`. The cheapest candidate that has been left out costs
    /// `cheapest_left`, and a full plan has no room for it.
    fn finish(&mut self, mut undecided: &[u32], mut cheapest_left: f64) -> Result<()> {
        self.job.advance(0)?;
        let room = self.room();
        undecided = &undecided[undecided.partition_point(|&candidate| self.price(candidate) > room)..];
        let mut total: f64 = undecided.iter().map(|&candidate| self.price(candidate)).sum();
        while let [next, rest @ ..] = undecided
            && total > room
        {
            // The bound adds every undecided candidate, which pays only where many plans hang on it.
            let is_worth_a_bound =
                (5..=24).contains(&rest.len()) && room > 3.0 * self.price(rest[rest.len() / 2]);
            let bound = if is_worth_a_bound { self.bound(undecided, total - room) } else { f64::INFINITY };
            if !self.may_win(bound) {
                return Ok(());
            }
            self.draft.push(*next);
            self.finish(rest, cheapest_left)?;
            self.draft.truncate(self.draft.chosen.len() - 1);
            (undecided, cheapest_left) = (rest, self.price(*next));
            total = rest.iter().map(|&candidate| self.price(candidate)).sum();
        }
        if room - total <= cheapest_left {
            let gain = self.draft.gain() + self.draft.gain_of(undecided);
            if self.may_win(gain) {
                self.best_gain = self.best_gain.max(gain);
                memory::push(
                    &mut self.found,
                    Plan { chosen: [&self.draft.chosen, undecided].concat(), gain },
                )?;
            }
        }
        Ok(())
    }

    /// No plan gains more, if candidates of the price `excess` must be left out of the `undecided`.
    fn bound(&mut self, undecided: &[u32], mut excess: f64) -> f64 {
        let priced = undecided.iter().map(|&one| (self.draft.least_gain_of(one), self.price(one)));
        let mut worst_first: Vec<_> = priced.filter(|&(_, price)| price > 0.0).collect();
        worst_first.sort_by(|a, b| (a.0 / a.1).total_cmp(&(b.0 / b.1)));
        let mut bound = self.draft.gain() + self.draft.gain_of(undecided);
        for (gain, price) in worst_first {
            bound -= gain * (excess / price).clamp(0.0, 1.0);
            excess -= price;
        }
        bound
    }
}

/// Whether `budget` buys at most `limit` sets of candidates with these prices, which are the dearest first.
pub(super) fn has_few_sets(prices: &[f64], budget: f64, limit: &mut usize) -> bool {
    let affordable = &prices[prices.partition_point(|&price| price > budget)..];
    // The cheapest are tried first, so the recursion is no deeper than the logarithm of the limit.
    limit.checked_sub(1).map(|rest| *limit = rest).is_some()
        && (0..affordable.len())
            .rev()
            .all(|first| has_few_sets(&affordable[first + 1..], budget - affordable[first], limit))
}
