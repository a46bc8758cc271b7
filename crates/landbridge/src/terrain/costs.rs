//! One look at the cost of every gap cell, which checks them all and notes what a search must know beforehand.

use std::ops::Range;
use std::sync::Arc;

use landbridge_support::bits;
use landbridge_support::error::{Error, Result};
use landbridge_support::job::{Job, pieces};

use crate::grid::Grid;
use crate::grid::plane::Plane;
use crate::regions::Regions;

/// The cost of a gap cell, by its row and column. It is 0 or more, and infinity blocks the cell.
pub(crate) type CostAt = dyn Fn(usize, usize) -> f64 + Send + Sync;

/// The least and the greatest of no values.
pub(super) const NO_RANGE: [f64; 2] = [f64::INFINITY, 0.0];

pub(super) fn widen(a: [f64; 2], b: [f64; 2]) -> [f64; 2] {
    [a[0].min(b[0]), a[1].max(b[1])]
}

pub(super) struct CostSurvey {
    /// The least and the greatest finite cost of a gap cell.
    pub(super) range: [f64; 2],
    /// The cells that the map or their costs block, if there may be any.
    pub(super) blocked: Option<Arc<Plane>>,
}

impl CostSurvey {
    pub(super) fn new(regions: &Regions, costs: Option<&CostAt>) -> Result<Self> {
        let grid = &*regions.grid;
        let Some(cost_at) = costs else { return Ok(Self { range: [1.0; 2], blocked: grid.blocked.clone() }) };
        // The pages of this plane take no memory unless a cost is infinite.
        let mut blocked = Plane::new(grid.rows(), grid.cols())?;
        let strip_words = regions.strip_rows() * blocked.row_words();
        let strips = pieces(0..grid.rows(), regions.strip_rows())
            .zip(blocked.rows_mut(0..grid.rows()).chunks_mut(strip_words));
        let job = Job::new(regions.control(), "checking costs", grid.rows());
        let strips = job.map(strips, |(rows, infinite)| {
            job.advance(rows.len())?;
            survey_strip(grid, rows, cost_at, infinite)
        })?;
        let range = strips.iter().fold(NO_RANGE, |range, &(own, _)| widen(range, own));
        if !strips.iter().any(|&(_, has_infinite)| has_infinite) {
            return Ok(Self { range, blocked: grid.blocked.clone() });
        }
        if let Some(by_map) = &grid.blocked {
            let words = blocked.rows_mut(0..grid.rows()).iter_mut();
            words.zip(by_map.rows(0..grid.rows())).for_each(|(word, by_map)| *word |= by_map);
        }
        Ok(Self { range, blocked: Some(Arc::new(blocked)) })
    }
}

/// Marks the cells whose cost is `infinite`, and gives the range of the other costs and whether any was marked.
fn survey_strip(
    grid: &Grid,
    rows: Range<usize>,
    cost_at: &CostAt,
    infinite: &mut [u64],
) -> Result<([f64; 2], bool)> {
    let mut range = NO_RANGE;
    let mut has_infinite = false;
    for (row, infinite) in rows.zip(infinite.chunks_mut(grid.land.row_words())) {
        for (index, gap) in grid.gap_row(row).enumerate() {
            for bit in bits::ones(gap) {
                let col = 64 * index + bit;
                match cost_at(row, col) {
                    cost if (range[0]..=range[1]).contains(&cost) => {}
                    f64::INFINITY => {
                        infinite[index] |= 1 << bit;
                        has_infinite = true;
                    }
                    cost @ 0.0.. => range = widen(range, [cost; 2]),
                    cost => return Err(Error::BadCost { row, col, cost }),
                }
            }
        }
    }
    Ok((range, has_infinite))
}
