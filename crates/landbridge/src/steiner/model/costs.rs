//! What opening a gap cell costs.

use crate::grid::cell::At;
use crate::regions::Regions;
use crate::steiner::options::JoinOptions;
use crate::terrain::CostAt;
use landbridge_support::error::{Error, Result};
use landbridge_support::memory;

/// The cost of every gap cell.
pub(in crate::steiner) enum OpeningCosts<'a> {
    Equal(f64),
    ByRow(Vec<f64>),
    Given(&'a CostAt),
}

impl<'a> OpeningCosts<'a> {
    pub(in crate::steiner) fn of(options: &'a JoinOptions) -> Self {
        options.costs.as_deref().map_or(Self::Equal(1.0), Self::Given)
    }

    /// Each cell costs its area.
    pub(in crate::steiner) fn areas(regions: &Regions) -> Result<Self> {
        let geometry = &regions.options.geometry;
        Ok(match geometry.uniform_size() {
            Some(cell) => Self::Equal(cell.area),
            None => {
                Self::ByRow(memory::collect((0..regions.grid.rows()).map(|row| geometry.size_in(row).area))?)
            }
        })
    }

    /// 0 or more, and infinite for a cell that is blocked by its cost.
    #[inline]
    pub(in crate::steiner) fn at(&self, at: At) -> Result<f64> {
        let (row, col) = at.pair();
        let cost = match self {
            Self::Equal(cost) => *cost,
            Self::ByRow(costs) => costs[row],
            Self::Given(cost_at) => cost_at(row, col),
        };
        // The sign of -0 would spoil the order of the bits, by which searches sort.
        if cost >= 0.0 { Ok(cost.abs()) } else { Err(Error::BadCost { row, col, cost }) }
    }
}
