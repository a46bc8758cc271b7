//! Moving over a map: the steps that may be taken, and what each adds to the length of a chain of cells.
//!
//! A step adds its ground length times the mean cost of its two cells, and land costs 0. On a terrain that
//! counts cells, a step adds 1 if it enters a gap cell.
//!
//! Barriers hold: a diagonal step may not pass between two blocked cells, unless it may *squeeze*.
//!
//! ```text
//! a x      No step joins a and b.
//! x b
//! ```

mod costs;
mod side_cells;

use std::sync::Arc;

use landbridge_support::connectivity::{Connectivity, STEPS};
use landbridge_support::error::Result;
use landbridge_support::memory;

use crate::grid::Grid;
use crate::grid::cell::At;
use crate::grid::plane::Plane;
use crate::regions::Regions;
use crate::regions::touching::Contact;
pub(crate) use crate::terrain::costs::CostAt;
use crate::terrain::costs::{CostSurvey, NO_RANGE, widen};

/// The rules of moving, whatever the map.
#[derive(Clone, Default)]
pub(crate) struct Movement {
    /// The steps that may be taken. They are those of the map's connectivity unless this is set.
    pub(crate) moves: Option<Connectivity>,
    /// Whether a diagonal step may pass between two blocked cells.
    pub(crate) squeeze: bool,
    /// Every gap cell costs 1 unless this is set.
    pub(crate) costs: Option<Arc<CostAt>>,
}

/// A map with its rules of moving. It borrows nothing, so bridges can keep it, and is cheap to clone.
#[derive(Clone)]
pub(crate) struct Terrain {
    pub(crate) grid: Arc<Grid>,
    pub(crate) moves: Connectivity,
    /// Whether a chain may step between cells that do not touch, by the map's connectivity.
    cuts_corners: bool,
    /// The cells that no diagonal step passes between, unless there is no need to look.
    pub(crate) barriers: Option<Arc<Plane>>,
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
        let CostSurvey { range: [least_cost, greatest_cost], blocked } =
            CostSurvey::new(regions, movement.costs.as_deref())?;
        Ok(Self {
            grid: regions.grid.clone(),
            moves,
            cuts_corners: moves.neighbours() > regions.connectivity().neighbours(),
            barriers: blocked.filter(|_| moves == Connectivity::Eight && !movement.squeeze),
            counts_cells: false,
            costs: movement.costs.clone(),
            half_steps: half_steps.into(),
            least_step: 2.0 * least_half * least_cost.min(greatest_cost),
            greatest_step: 2.0 * greatest_half * greatest_cost,
        })
    }

    /// The terrain on which a chain's length is the number of its cells. Its steps are the connectivity's.
    pub(crate) fn counting_cells(regions: &Regions, squeeze: bool) -> Self {
        let moves = regions.connectivity();
        Self {
            grid: regions.grid.clone(),
            moves,
            cuts_corners: false,
            barriers: regions.grid.blocked.clone().filter(|_| moves == Connectivity::Eight && !squeeze),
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

    /// Whether no barrier stops the step `STEPS[step]` from a cell. It says nothing of the step's own two cells.
    #[inline(always)]
    pub(crate) fn allows(&self, from: At, step: usize) -> bool {
        step < 4 || self.allows_between([from, from.step(step)])
    }

    /// Whether no barrier stops the step between two neighbours. Each of the cells that are looked at lies beside
    /// a diagonal step, or is an end of any other.
    #[inline(always)]
    pub(crate) fn allows_between(&self, [a, b]: [At; 2]) -> bool {
        self.barriers.as_ref().is_none_or(|blocked| {
            !(blocked.get(a.row as usize, b.col as usize) && blocked.get(b.row as usize, a.col as usize))
        })
    }

    /// The pairs of regions that are one step apart. Their bridges have a length of 0.
    pub(crate) fn contacts(&self, regions: &Regions) -> Result<Vec<Contact>> {
        regions.contacts(self.moves, |cells| self.allows_between(cells))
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

fn half_steps(regions: &Regions) -> Result<Vec<[f64; 8]>> {
    let geometry = &regions.options.geometry;
    let ruler = geometry.ruler();
    let rows = if geometry.uniform_size().is_some() { 1..2 } else { 0..regions.grid.rows().max(1) };
    memory::collect(rows.map(|row| {
        STEPS.map(|(down, across)| {
            // A step off the top is never taken, but as 0 it would spoil the least step.
            let to = At::new(row.checked_add_signed(down as isize).unwrap_or(1), (1 + across) as usize);
            ruler(At::new(row, 1), to) / 2.0
        })
    }))
}
