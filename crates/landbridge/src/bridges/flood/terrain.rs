//! The steps that a chain of gap cells may take, and what each adds to its length.
//!
//! On the `Path` route a step adds 1 if it enters a gap cell. On the `Cost` route it adds its ground length
//! times the mean cost of its two cells, and land costs 0.

use std::panic::RefUnwindSafe;
use std::sync::Arc;

use crate::bridges::options::{BridgeOptions, Costs, Route};
use crate::grid::Grid;
use crate::grid::cell::At;
use crate::regions::Regions;
use landbridge_support::connectivity::{Connectivity, STEPS};
use landbridge_support::error::{Error, Result};
use landbridge_support::job::{Job, pieces};
use landbridge_support::{bits, memory};

/// A map as the `Path` or the `Cost` route measures it. It borrows nothing, so bridges can keep it.
#[derive(Clone)]
pub(in crate::bridges) struct Terrain {
    pub(in crate::bridges) grid: Arc<Grid>,
    pub(in crate::bridges) connectivity: Connectivity,
    /// `None` on the `Path` route.
    costs: Option<Arc<Costs>>,
    /// For each row; on a plane one row stands for all.
    half_steps: Vec<[f64; 8]>,
    /// No step from one gap cell to another adds less.
    pub(in crate::bridges) least_step: f64,
    /// No step adds more.
    pub(in crate::bridges) greatest_step: f64,
}

/// Bridges hold a terrain, and are promised to be unwind safe. A terrain never changes, so a panic in the caller's
/// costs leaves nothing of it half done.
impl RefUnwindSafe for Terrain {}

impl Terrain {
    /// Checks the cost of every gap cell, so that a wrong one is refused whether or not a search reaches it.
    pub(in crate::bridges) fn new(regions: &Regions, options: &BridgeOptions) -> Result<Self> {
        let mut terrain = Self {
            grid: regions.grid.clone(),
            connectivity: regions.connectivity(),
            costs: None,
            half_steps: vec![[0.5; 8]],
            least_step: 1.0,
            greatest_step: 1.0,
        };
        if let (Route::Cost, Some(costs)) = (options.route, &options.costs) {
            terrain.costs = Some(costs.clone());
            terrain.half_steps = half_steps(regions)?;
            let halves = terrain.half_steps.iter().flat_map(|row| &row[..terrain.steps()]);
            let [least_half, greatest_half] = halves.fold(NO_RANGE, |range, &half| widen(range, [half; 2]));
            let [least_cost, greatest_cost] = cost_range(regions, &**costs)?;
            terrain.least_step = 2.0 * least_half * least_cost.min(greatest_cost);
            terrain.greatest_step = 2.0 * greatest_half * greatest_cost;
        }
        Ok(terrain)
    }

    /// How many of [`STEPS`] may be taken.
    #[inline(always)]
    pub(in crate::bridges) fn steps(&self) -> usize {
        self.connectivity.neighbours()
    }

    /// Whether a chain's length is the number of its cells.
    #[inline(always)]
    pub(in crate::bridges) fn counts_cells(&self) -> bool {
        self.costs.is_none()
    }

    /// The cost of a gap cell: infinite if that blocks it, and 1 on the `Path` route.
    #[inline(always)]
    pub(in crate::bridges) fn cost_at(&self, at: At) -> f64 {
        self.costs.as_ref().map_or(1.0, |costs| costs(at.row as usize, at.col as usize))
    }

    /// Half the ground length of each step from a cell of `row`.
    #[inline(always)]
    pub(in crate::bridges) fn half_steps(&self, row: u32) -> &[f64; 8] {
        &self.half_steps[(row as usize).min(self.half_steps.len() - 1)]
    }
}

/// The least and the greatest of no values.
const NO_RANGE: [f64; 2] = [f64::INFINITY, 0.0];

fn widen(a: [f64; 2], b: [f64; 2]) -> [f64; 2] {
    [a[0].min(b[0]), a[1].max(b[1])]
}

/// The least and the greatest finite cost of a gap cell.
fn cost_range(regions: &Regions, cost_at: &Costs) -> Result<[f64; 2]> {
    let job = Job::new(regions.control(), "checking costs", regions.grid.rows());
    let ranges = job.map(pieces(0..regions.grid.rows(), regions.strip_rows()), |rows| {
        let mut range = NO_RANGE;
        for row in rows.clone() {
            for (index, gap) in regions.grid.gap_row(row).enumerate() {
                for col in bits::ones(gap).map(|bit| 64 * index + bit) {
                    let cost = cost_at(row, col);
                    if cost.is_nan() || cost < 0.0 {
                        return Err(Error::BadCost { row, col, cost });
                    }
                    if cost.is_finite() && !(range[0]..=range[1]).contains(&cost) {
                        range = widen(range, [cost; 2]);
                    }
                }
            }
        }
        job.advance(rows.len())?;
        Ok(range)
    })?;
    Ok(ranges.into_iter().fold(NO_RANGE, widen))
}

fn half_steps(regions: &Regions) -> Result<Vec<[f64; 8]>> {
    let geometry = &regions.options.geometry;
    let ruler = geometry.ruler();
    let rows = if geometry.uniform_size().is_some() { 1..2 } else { 0..regions.grid.rows().max(1) };
    memory::collect(rows.map(|row| {
        STEPS.map(|(down, across)| {
            let to = At::new(row.saturating_add_signed(down as isize), (1 + across) as usize);
            ruler(At::new(row, 1), to) / 2.0
        })
    }))
}
