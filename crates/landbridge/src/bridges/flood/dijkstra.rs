//! The `Cost` route: Dijkstra's algorithm from all regions at once.
//!
//! A meeting that is found on settling a cell at distance *d* makes a bridge of at least 2*d*. So the
//! shorter ones found before are final, and the search ends as soon as they complete the forest.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::bridges::bridge::CellLists;
use crate::bridges::flood::{Claim, Flood, Meeting};
use crate::bridges::forest::Forest;
use crate::bridges::options::Costs;
use crate::grid::cell::At;
use crate::regions::Regions;
use crate::regions::locator::Locator;
use crate::support::connectivity::STEPS;
use crate::support::error::{Error, Result};
use crate::support::job::{Job, pieces};
use crate::support::radix_heap::RadixHeap;
use crate::support::{bits, memory};

pub(in crate::bridges) fn grow(regions: &Regions, cost_at: &Costs, forest: &mut Forest) -> Result<CellLists> {
    check_costs(regions, cost_at)?;
    if forest.is_complete() {
        return Ok(CellLists::default());
    }
    let flood = Flood::new(&regions.grid, forest)?;
    let mut search = Search {
        cost_at,
        steps: regions.connectivity().neighbours(),
        half_steps: half_steps(regions)?,
        locator: Locator::new(regions)?,
        distances: memory::zeroed(flood.gaps.count)?,
        flood,
        cells: RadixHeap::new(),
        meetings: BinaryHeap::new(),
    };
    search.seed(regions)?;
    regions.control().isa.run(
        #[inline(always)]
        |_| search.run(regions),
    )?;
    Ok(search.flood.cells)
}

/// Every gap cell is checked, so that a wrong cost is refused whether or not the search would reach it.
fn check_costs(regions: &Regions, cost_at: &Costs) -> Result<()> {
    let job = Job::new(regions.control(), "checking costs", regions.grid.rows());
    job.map(pieces(0..regions.grid.rows(), regions.strip_rows()), |rows| {
        for row in rows.clone() {
            for (index, gap) in regions.grid.gap_row(row).enumerate() {
                for col in bits::ones(gap).map(|bit| 64 * index + bit) {
                    let cost = cost_at(row, col);
                    if cost.is_nan() || cost < 0.0 {
                        return Err(Error::BadCost { row, col, cost });
                    }
                }
            }
        }
        job.advance(rows.len())
    })
    .map(drop)
}

/// Half the ground length of each step, for each row; on a plane one row stands for all.
fn half_steps(regions: &Regions) -> Result<Vec<[f64; 8]>> {
    let geometry = &regions.options.geometry;
    let (ruler, is_flat) = (geometry.ruler(), geometry.uniform_size().is_some());
    let rows = if is_flat { 1..2 } else { 0..regions.grid.rows() };
    memory::collect(rows.map(|row| {
        STEPS.map(|(down, across)| {
            let to = At::new(row.saturating_add_signed(down as isize), (1 + across) as usize);
            ruler(At::new(row, 1), to) / 2.0
        })
    }))
}

/// The bits of floats of 0 or more sort as the floats do.
#[inline(always)]
fn key(length: f64) -> u64 {
    length.abs().to_bits()
}

/// A claim's flag says that its cell is settled.
struct Search<'a> {
    flood: Flood<'a>,
    locator: Locator<'a>,
    cost_at: &'a Costs,
    steps: usize,
    half_steps: Vec<[f64; 8]>,
    distances: Vec<f64>,
    cells: RadixHeap<At>,
    meetings: BinaryHeap<Reverse<(u64, Meeting)>>,
}

impl Search<'_> {
    fn seed(&mut self, regions: &Regions) -> Result<()> {
        self.flood.seed(regions, |flood, at, gap, around| {
            let halves = self.half_steps[(at.row as usize).min(self.half_steps.len() - 1)];
            let to_land = (0..self.steps).filter(|&step| around.neighbour(at.col as usize, step) != 0);
            let step = to_land.min_by(|&a, &b| halves[a].total_cmp(&halves[b])).unwrap_or(0);
            let distance = halves[step] * (self.cost_at)(at.row as usize, at.col as usize);
            if !distance.is_finite() {
                return Ok(());
            }
            flood.claims[gap] = Claim::new(around.neighbour(at.col as usize, step), step, false);
            self.distances[gap] = distance;
            self.cells.push(key(distance), at)
        })
    }

    #[inline(always)]
    fn run(&mut self, regions: &Regions) -> Result<()> {
        let job = Job::new(regions.control(), "finding bridges", self.flood.gaps.count);
        let furthest = self.flood.forest.max_length / 2.0;
        let mut settled = 0;
        while !self.flood.forest.is_complete()
            && let Some((bits, at)) = self.cells.pop()?
            && bits <= key(furthest)
        {
            let distance = f64::from_bits(bits);
            if let Some(gap) = self.flood.gaps.get(at).filter(|&gap| !self.flood.claims[gap].flag()) {
                self.join_meetings(2.0 * distance)?;
                self.settle(at, gap, distance)?;
                job.tick(settled)?;
                settled += 1;
            }
        }
        self.join_meetings(f64::MAX)
    }

    #[inline(always)]
    fn settle(&mut self, at: At, gap: usize, distance: f64) -> Result<()> {
        let claim = self.flood.claims[gap];
        let region = claim.region;
        self.flood.claims[gap] = Claim::new(region, claim.step_back(), true);
        let halves = self.half_steps[(at.row as usize).min(self.half_steps.len() - 1)];
        let cost_at = |at: At| (self.cost_at)(at.row as usize, at.col as usize);
        let own_cost = cost_at(at);
        for (step, half) in halves.into_iter().enumerate().take(self.steps) {
            let neighbour = at.step(step);
            let (other, length) = match self.flood.gaps.get(neighbour) {
                None => (self.locator.region_at(neighbour), distance + half * own_cost),
                Some(next) => {
                    let claim = self.flood.claims[next];
                    if claim.flag() && claim.region == region {
                        continue;
                    }
                    let arrival = distance + half * (own_cost + cost_at(neighbour));
                    if !claim.flag() {
                        if arrival.is_finite() && (claim.region == 0 || arrival < self.distances[next]) {
                            self.flood.claims[next] = Claim::new(region, step ^ 1, false);
                            self.distances[next] = arrival;
                            self.cells.push(key(arrival), neighbour)?;
                        }
                        continue;
                    }
                    (claim.region, arrival + self.distances[next])
                }
            };
            if other != 0 && other != region && self.flood.forest.are_apart(region, other) {
                // Rounding must not put a bridge before one that has been taken.
                let meeting = Meeting { cells: [at, neighbour], regions: [region, other] };
                self.meetings.push(Reverse((key(length.max(2.0 * distance)), meeting)));
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn join_meetings(&mut self, up_to: f64) -> Result<()> {
        while let Some(&Reverse((bits, meeting))) = self.meetings.peek()
            && bits <= key(up_to)
        {
            self.meetings.pop();
            self.flood.join(meeting, f64::from_bits(bits))?;
        }
        Ok(())
    }
}
