//! The bound on the area: a knapsack of the regions' shares.
//!
//! **Proof.** By `bound`, a plan costs at least the shares of its regions. So those shares fit in the budget,
//! and no plan has more area than the best set of regions whose shares do. To allow a fraction of a region
//! can only add to that, and then the best set is plain: take the regions by falling area per share, until
//! the budget is spent. This is in integers, and true for any shares.
//!
//! The shares are best when each region's prize is its area times one *rate*, about what a unit of area costs
//! at the edge of the best plan. At a lower rate the shares are too small to fill the budget. At a higher
//! one, regions that no good plan holds spend the arcs, and leave small shares to those that it does. The
//! rate is searched for, with floating point, which can make a bound weak but not wrong.

use crate::steiner::bound::{Duals, ENDLESS};
use crate::steiner::graph::Node;
use crate::steiner::restore::problem::Problem;
use crate::steiner::work::Work;
use landbridge_support::error::Result;
use landbridge_support::memory;

/// The most that all prizes hold together, so that no sum overflows.
const MOST_IN_PURSES: f64 = (1u64 << 61) as f64;
/// The limits of the factor by which a search changes the rate.
pub(super) const WIDEST_STEP: f64 = 4.0;
const FINEST_STEP: f64 = 1.04;

/// The shares at one rate, and what they prove.
pub(super) struct Relaxation<'a> {
    pub(super) duals: Duals<'a>,
    problem: &'a Problem,
    /// The share and the area of the regions that are required, together.
    required: (u64, u64),
    /// The sums of the required regions and the first so many others, by falling area per share.
    running_sums: Vec<(u64, u64)>,
}

impl<'a> Relaxation<'a> {
    /// `rate` is the cost that a unit of area is worth. A root is among the regions that are required.
    pub(super) fn new(
        problem: &'a Problem,
        root: Option<Node>,
        is_required: &[bool],
        rate: f64,
        work: &mut Work,
    ) -> Result<Self> {
        let purse_rate = (rate * problem.scale as f64).min(MOST_IN_PURSES / problem.total_area() as f64);
        let prizes = problem.areas.iter().zip(is_required).map(|(&area, &is_required)| {
            if is_required { ENDLESS } else { (area as f64 * purse_rate) as u64 }
        });
        let mut duals = Duals::zero(&problem.graph, problem.scale)?;
        duals.ascend(root.as_slice(), memory::collect(prizes)?, None, work)?;

        let add = |sum: (u64, u64), item: (u64, u64)| (sum.0 + item.0, sum.1 + item.1);
        let item = |region: usize| (duals.shares[region], problem.areas[region]);
        let regions = 0..problem.areas.len();
        let required = regions.clone().filter(|&region| is_required[region]).map(item).fold((0, 0), add);
        let mut running_sums = memory::gather(regions.filter(|&region| !is_required[region]).map(item))?;
        work.add(32 * running_sums.len())?;
        running_sums.sort_unstable_by(|a, b| product(a.0, b.1).cmp(&product(b.0, a.1)));
        let mut sum = required;
        for item in &mut running_sums {
            sum = add(sum, *item);
            *item = sum;
        }
        Ok(Self { duals, problem, required, running_sums })
    }

    /// The most area of regions, the required among them, whose shares fit in `room`; 0 if none do.
    fn most_area(&self, room: u64) -> u64 {
        let fitting = self.running_sums.partition_point(|&(share, _)| share <= room);
        let (share, area) = fitting.checked_sub(1).map_or(self.required, |last| self.running_sums[last]);
        match self.running_sums.get(fitting) {
            _ if share > room => 0,
            Some(next) => area + (product(next.1 - area, room - share) / u128::from(next.0 - share)) as u64,
            None => area,
        }
    }

    fn budget(&self) -> u64 {
        self.problem.budget * self.problem.scale
    }

    /// No plan from the root has more area.
    pub(super) fn bound(&self) -> u64 {
        self.most_area(self.budget())
    }

    /// No plan that lacks `region` has more area: with the region added, its shares fit in that much more
    /// room.
    pub(super) fn bound_without(&self, region: Node) -> u64 {
        let room = self.budget() + self.duals.shares[region as usize];
        self.most_area(room).saturating_sub(self.problem.areas[region as usize])
    }

    /// After an ascent with no root, no plan that holds `region` has more area. Take the region for the
    /// plan's root: the proof in `bound` then fails only for the sets that held it, so their raises are added
    /// to the room.
    pub(super) fn bound_from(&self, region: Node) -> u64 {
        self.most_area(self.budget() + self.duals.raised_around[region as usize])
    }

    /// The most that the reduced costs of a plan with more than `area` add up to. They take room from its
    /// shares.
    pub(super) fn slack(&self, area: u64) -> u64 {
        let mut enough = self.budget();
        let mut least = 0;
        while least < enough {
            let room = least.midpoint(enough);
            if self.most_area(room) > area { enough = room } else { least = room + 1 }
        }
        self.budget() - enough
    }

    /// The Lagrangian bound at this rate, less the total area, when `extra_room` is added to the budget. The
    /// knapsack is never worse, but is flat over wide ranges of the rate, where this still shows the way.
    pub(super) fn lagrangian(&self, rate: f64, extra_room: u64) -> f64 {
        let shares = self.running_sums.last().unwrap_or(&self.required).0;
        ((self.budget() + extra_room) as f64 - shares as f64) / (rate * self.problem.scale as f64)
    }
}

fn product(a: u64, b: u64) -> u128 {
    u128::from(a) * u128::from(b)
}

/// Where the search for the rate stands. A subproblem goes on from that of its parent.
#[derive(Clone, Copy)]
pub(super) struct RateSearch {
    pub(super) rate: f64,
    pub(super) step: f64,
}

impl RateSearch {
    /// Multiplies or divides the rate by the step for as long as `score` falls, or until it gives none. If
    /// the rate hardly moved, the next search takes smaller steps.
    pub(super) fn descend(&mut self, mut score: impl FnMut(f64) -> Result<Option<f64>>) -> Result<()> {
        const MOST_MOVES: usize = 6;
        let Some(mut least) = score(self.rate)? else { return Ok(()) };
        let mut moves = 0;
        for factor in [self.step, 1.0 / self.step] {
            while moves < MOST_MOVES {
                let Some(next) = score(self.rate * factor)? else { return Ok(()) };
                if next >= least {
                    break;
                }
                least = next;
                self.rate = (self.rate * factor).clamp(1e-100, 1e100);
                moves += 1;
            }
            if moves > 0 {
                break;
            }
        }
        let step = if moves < 2 { self.step.sqrt() } else { self.step * self.step.sqrt() };
        self.step = step.clamp(FINEST_STEP, WIDEST_STEP);
        Ok(())
    }
}
