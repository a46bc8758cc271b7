//! Moving over a map: the steps that may be taken, and what each adds to the length of a chain of cells.
//!
//! A step adds its ground length times the mean cost of its two cells, and land costs 0. On a terrain that
//! counts cells, a step adds 1 if it enters a gap cell.

use std::sync::Arc;

use landbridge_support::connectivity::{Connectivity, STEPS};
use landbridge_support::error::{Error, Result};
use landbridge_support::job::{Job, pieces};
use landbridge_support::{bits, memory};

use crate::grid::Grid;
use crate::grid::cell::At;
use crate::regions::Regions;

/// The cost of a gap cell, by its row and column. It is 0 or more, and infinity blocks the cell.
pub(crate) type CostAt = dyn Fn(usize, usize) -> f64 + Send + Sync;

/// The rules of moving, whatever the map.
#[derive(Clone, Default)]
pub(crate) struct Movement {
    /// The steps that may be taken. They are those of the map's connectivity unless this is set.
    pub(crate) moves: Option<Connectivity>,
    /// Every gap cell costs 1 unless this is set.
    pub(crate) costs: Option<Arc<CostAt>>,
}

/// A map with its rules of moving. It borrows nothing, so bridges can keep it, and is cheap to clone.
#[derive(Clone)]
pub(crate) struct Terrain {
    pub(crate) grid: Arc<Grid>,
    pub(crate) moves: Connectivity,
    counts_cells: bool,
    costs: Option<Arc<CostAt>>,
    /// Half the ground length of each step from each row. On a plane one row stands for all.
    half_steps: Arc<[[f64; 8]]>,
    /// No step from one gap cell to another adds less than this.
    pub(crate) least_step: f64,
    /// No step adds more than this.
    pub(crate) greatest_step: f64,
}

impl Terrain {
    /// Checks the cost of every gap cell, so that a wrong one is refused whether or not a search reaches it.
    pub(crate) fn new(regions: &Regions, movement: &Movement) -> Result<Self> {
        let moves = movement.moves.unwrap_or(regions.connectivity());
        let half_steps = half_steps(regions)?;
        let halves = half_steps.iter().flat_map(|row| &row[..moves.neighbours()]);
        let [least_half, greatest_half] = halves.fold(NO_RANGE, |range, &half| widen(range, [half; 2]));
        let [least_cost, greatest_cost] = match &movement.costs {
            Some(costs) => cost_range(regions, &**costs)?,
            None => [1.0; 2],
        };
        Ok(Self {
            grid: regions.grid.clone(),
            moves,
            counts_cells: false,
            costs: movement.costs.clone(),
            half_steps: half_steps.into(),
            least_step: 2.0 * least_half * least_cost.min(greatest_cost),
            greatest_step: 2.0 * greatest_half * greatest_cost,
        })
    }

    /// The terrain on which a chain's length is the number of its cells. Its steps are the connectivity's.
    pub(crate) fn counting_cells(regions: &Regions) -> Self {
        Self {
            grid: regions.grid.clone(),
            moves: regions.connectivity(),
            counts_cells: true,
            costs: None,
            half_steps: Arc::new([[0.5; 8]]),
            least_step: 1.0,
            greatest_step: 1.0,
        }
    }

    /// How many of [`STEPS`] may be taken.
    #[inline(always)]
    pub(crate) fn steps(&self) -> usize {
        self.moves.neighbours()
    }

    /// Whether a chain's length is the number of its cells.
    #[inline(always)]
    pub(crate) fn counts_cells(&self) -> bool {
        self.counts_cells
    }

    /// The cost of a gap cell, which is infinite if it blocks the cell.
    #[inline(always)]
    pub(crate) fn cost_at(&self, at: At) -> f64 {
        self.costs.as_ref().map_or(1.0, |costs| costs(at.row as usize, at.col as usize))
    }

    /// Half the ground length of each step from a cell of `row`.
    #[inline(always)]
    pub(crate) fn half_steps(&self, row: u32) -> &[f64; 8] {
        &self.half_steps[(row as usize).min(self.half_steps.len() - 1)]
    }
}

/// The least and the greatest of no values.
const NO_RANGE: [f64; 2] = [f64::INFINITY, 0.0];

fn widen(a: [f64; 2], b: [f64; 2]) -> [f64; 2] {
    [a[0].min(b[0]), a[1].max(b[1])]
}

/// The least and the greatest finite cost of a gap cell.
fn cost_range(regions: &Regions, cost_at: &CostAt) -> Result<[f64; 2]> {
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
