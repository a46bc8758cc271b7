//! The search among many candidates: several walkers, which each spoil a part of their plan and fill it again.
//!
//! A walker accepts a worse plan now and then, less often as the search goes on. Walkers borrow parts of each
//! other's plans, and after each stage the worst takes over that of the best. Walkers have their own seeds and
//! count their own work, so threads change nothing.

use fastrand::Rng;
use landbridge_support::control::Control;
use landbridge_support::error::Result;
use landbridge_support::job::Job;

use crate::planning::search::Plan;
use crate::planning::search::chains::ChainFinder;
use crate::planning::search::draft::Draft;
use crate::planning::search::model::Model;
use crate::planning::search::offers::Offers;

const WALKERS: usize = 8;
const STAGES: usize = 12;

/// The last stage's temperature is this share of the first's.
const COOLING: f64 = 0.02;

/// So often does a move look for new chains; force an offer in, and drop others to pay for it; and overspend before
/// it drops the least useful.
const CHANCE_OF_CHAINS: f64 = 0.3;
const CHANCE_OF_FORCING: f64 = 0.3;
const CHANCE_OF_OVERSPENDING: f64 = 0.1;

/// So many pieces of a plan are scored exactly.
const PIECE_SLOTS: usize = 1000;

/// Of a plan with more candidates than this, only so many are weighed for dropping at a time.
const MOST_DOUBTFUL: usize = 100;

/// A search ends after so much [work](Draft::work) or so many moves, whichever comes first.
#[derive(Clone, Copy)]
pub(super) struct Schedule {
    pub(super) work: f64,
    pub(super) moves: usize,
    /// At first, a move is allowed to lose this share of the best gain, on average.
    pub(super) first_temperature: f64,
}

impl Schedule {
    /// One move for each walker at each stage.
    pub(super) const BRIEF: Self = Self { work: 1e9, moves: STAGES * WALKERS, first_temperature: 0.02 };
}

#[derive(Clone)]
struct Walker {
    plan: Plan,
    best: Plan,
    offers: Offers,
    rng: Rng,
    work: u64,
}

/// A thread's memory.
struct Desk<'a> {
    draft: Draft<'a>,
    finder: ChainFinder,
    job: &'a Job<'a>,
}

/// The best plan that is found from the candidates `start`, or if there are none from scratch.
pub(super) fn anneal(
    model: &Model<'_>,
    start: &[u32],
    schedule: Schedule,
    control: &Control,
) -> Result<Plan> {
    let offers = Offers::new(model, control)?;
    let new_walker = |seed| Walker {
        plan: Plan::default(),
        best: Plan::default(),
        offers: offers.clone(),
        work: 0,
        rng: Rng::with_seed(seed),
    };
    let mut walkers: Vec<_> = (0..WALKERS as u64).map(new_walker).collect();
    let job = Job::new(control, "searching for a plan", STAGES * WALKERS);
    let new_desk =
        || Ok(Desk { draft: Draft::new(model, PIECE_SLOTS)?, finder: ChainFinder::default(), job: &job });
    for stage in 0..STAGES {
        let temperature = schedule.first_temperature * COOLING.powf(stage as f64 / (STAGES - 1) as f64);
        let rivals: Vec<_> = walkers.iter().map(|walker| walker.best.chosen.clone()).collect();
        job.map_with(walkers.iter_mut().enumerate(), new_desk, |desk: &mut Result<_>, (index, walker)| {
            let desk = desk.as_mut().map_err(|error| error.clone())?;
            let counted = desk.draft.work;
            if stage == 0 {
                walker.start(desk, start, index)?;
            }
            let allowed = schedule.work * (stage + 1) as f64 / (STAGES * WALKERS) as f64;
            for _ in 0..schedule.moves.div_ceil(STAGES * WALKERS) {
                if (walker.work + desk.draft.work - counted) as f64 >= allowed {
                    break;
                }
                job.advance(0)?;
                walker.step(desk, &rivals, temperature)?;
            }
            walker.work += desk.draft.work - counted;
            job.advance(1)
        })?;
        walkers.sort_by(|a, b| b.best.gain.total_cmp(&a.best.gain));
        if stage >= 2 {
            let Walker { best, offers, .. } = walkers[0].clone();
            let worst = &mut walkers[WALKERS - 1];
            (worst.plan, worst.best, worst.offers) = (best.clone(), best, offers);
        }
    }
    Ok(walkers.swap_remove(0).best)
}

impl Walker {
    /// Fills the budget. The first walker is plainly greedy. The others know chains too, and every second one looks
    /// for more at each quarter of the budget.
    fn start(&mut self, desk: &mut Desk<'_>, start: &[u32], index: usize) -> Result<()> {
        let budget = desk.draft.model.problem.budget;
        desk.draft.reset_to(start.iter().copied());
        for quarter in 1..=4 {
            for _ in 0..if index == 0 || !start.is_empty() { 0 } else { 8 } {
                let chains = self.find_chains(desk, &[]);
                chains.into_iter().for_each(|chain| self.offers.add_chain(&mut desk.draft, chain));
            }
            let share = if index.is_multiple_of(2) { 1.0 } else { f64::from(quarter) / 4.0 };
            self.offers.fill(
                &mut desk.draft,
                share * budget,
                &[],
                0.03 * index as f32,
                &mut self.rng,
                desk.job,
            )?;
        }
        self.plan = Plan::of(&desk.draft);
        self.best = self.plan.clone();
        Ok(())
    }

    fn step(&mut self, desk: &mut Desk<'_>, rivals: &[Vec<u32>], temperature: f64) -> Result<()> {
        let budget = desk.draft.model.problem.budget;
        let mut kept = self.plan.chosen.clone();
        let clusters = 0..self.rng.u32(1..=2);
        let mut changed: Vec<_> = clusters.flat_map(|_| self.take_cluster(&mut kept, &desk.draft)).collect();
        desk.draft.reset_to(kept);

        let mut chains = Vec::new();
        if self.rng.f64() < CHANCE_OF_CHAINS {
            chains = self.find_chains(desk, &changed);
        }
        let draft = &mut desk.draft;
        if self.rng.f64() < CHANCE_OF_FORCING {
            let draws = 1 << self.rng.u32(3..10);
            let borrowed =
                (self.rng.f64() < 0.4).then(|| self.borrow(rivals, draft)).filter(|some| !some.is_empty());
            let forced = borrowed.or_else(|| self.rng.choice(&chains).cloned());
            let forced = forced.unwrap_or_else(|| self.offers.draw(draft, draws, &mut self.rng));
            if draft.price_of(&forced) <= budget {
                draft.keep(forced.iter().copied());
                changed.extend(&forced);
                changed.extend(drop_least_useful(draft, &forced, &mut self.rng));
            }
        }
        chains.into_iter().for_each(|chain| self.offers.add_chain(draft, chain));
        let noise = 0.6 * self.rng.f32();
        if self.rng.f64() < CHANCE_OF_OVERSPENDING {
            let excess = 0.2 * self.rng.f64() * (MOST_DOUBTFUL as f64 / draft.chosen.len() as f64).min(1.0);
            self.offers.fill(draft, budget * (1.0 + excess), &changed, noise, &mut self.rng, desk.job)?;
            changed = drop_least_useful(draft, &[], &mut self.rng);
        }
        self.offers.fill(draft, budget, &changed, noise, &mut self.rng, desk.job)?;

        let allowed_loss = -temperature * self.best.gain * self.rng.f64().ln();
        if draft.cost() <= budget && draft.gain() >= self.plan.gain - allowed_loss {
            self.plan = Plan::of(draft);
            if self.plan.gain > self.best.gain {
                self.best = self.plan.clone();
            }
        }
        Ok(())
    }

    /// Takes one of the `candidates` out at random, with those nearest to it: mostly few, and at times many.
    fn take_cluster(&mut self, candidates: &mut Vec<u32>, draft: &Draft<'_>) -> Vec<u32> {
        let Some(&centre) = self.rng.choice(&*candidates) else { return Vec::new() };
        candidates
            .sort_by_key(|&other| std::cmp::Reverse(draft.model.problem.centres.separation(centre, other)));
        let most = (self.plan.chosen.len() as f64 / 2.0).max(3.0);
        let count = most.powf(self.rng.f64().powf(1.5)) as usize;
        candidates.split_off(candidates.len().saturating_sub(count))
    }

    /// A few candidates that lie together in another walker's plan, and are not in this one's.
    fn borrow(&mut self, rivals: &[Vec<u32>], draft: &Draft<'_>) -> Vec<u32> {
        let rival = self.rng.choice(rivals).into_iter().flatten().copied();
        let mut lacking: Vec<_> = rival.filter(|&one| !draft.is_chosen[one as usize]).collect();
        self.take_cluster(&mut lacking, draft)
    }

    /// Looks for chains from a neighbour of one of the candidates `dropped`, or from anywhere on heavy land.
    fn find_chains(&mut self, desk: &mut Desk<'_>, dropped: &[u32]) -> Vec<Vec<u32>> {
        let (model, rng) = (desk.draft.model, &mut self.rng);
        let near = rng.choice(dropped).filter(|_| rng.bool()).into_iter();
        let steps =
            near.flat_map(|&one| model.pieces[one as usize].clone()).flat_map(|piece| &model.steps[piece]);
        let near: Vec<_> = steps
            .map(|step| step.head)
            .filter(|&node| desk.draft.places[node as usize].is_some())
            .take(4)
            .collect();
        let land = &model.weights[..model.land_count];
        let mut share = rng.f64() * land.iter().sum::<f64>();
        let heavy = land.iter().position(|weight| {
            share -= weight;
            share < 0.0
        });
        let Some(source) = rng.choice(near).or(heavy.map(|node| node as u32)) else { return Vec::new() };

        // A chain that is worth about its price would trade a length of 1 for all of that price.
        let (dearest, cheapest) = (model.problem.budget, model.problem.usual_price());
        let price = dearest * (cheapest / dearest).powf(rng.f64());
        desk.finder.chains_from(&mut desk.draft, source, 1.0 / price, model.problem.budget, 3)
    }
}

/// Drops the candidates that lose least for their price until the draft fits the budget, and gives them. Those that
/// are `spared` stay.
fn drop_least_useful(draft: &mut Draft<'_>, spared: &[u32], rng: &mut Rng) -> Vec<u32> {
    let problem = draft.model.problem;
    let price = |candidate: &u32| problem.prices[*candidate as usize];
    let mut excess = draft.cost() - problem.budget;
    if excess <= 0.0 {
        return Vec::new();
    }
    let (spared, mut doubtful): (Vec<_>, Vec<_>) = draft.chosen.iter().partition(|one| spared.contains(one));
    rng.shuffle(&mut doubtful);
    draft.reset_to(doubtful.drain(MOST_DOUBTFUL.min(doubtful.len())..).chain(spared));
    let mut dropped = Vec::new();
    while excess > 0.0 && !doubtful.is_empty() {
        let mut losses = Vec::new();
        draft.list_losses(&doubtful, &mut losses);
        let rates = doubtful.iter().zip(losses).map(|(one, loss)| (problem.rate(loss, price(one)), *one));
        let mut worst_first: Vec<_> = rates.collect();
        worst_first.sort_by(|a, b| a.0.total_cmp(&b.0));
        doubtful.clear();
        // Each drop changes the other losses. So only a part of the excess goes at once, and the candidates that
        // are clearly worth keeping are settled, which makes the next count short.
        let (first_excess, mut passed) = (excess, 0.0);
        for (index, (_, candidate)) in worst_first.into_iter().enumerate() {
            if passed < first_excess / 4.0 {
                excess -= price(&candidate);
                dropped.push(candidate);
            } else if passed < 3.0 * first_excess || index < 4 {
                doubtful.push(candidate);
            } else {
                draft.keep([candidate]);
            }
            passed += price(&candidate);
        }
    }
    draft.keep(doubtful);
    dropped
}
