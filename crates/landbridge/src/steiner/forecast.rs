//! How long a search will take, which follows the gap cells within its reach.

use crate::grid::cell::Cell;
use crate::regions::Regions;
use landbridge_support::error::Result;
use landbridge_support::job::SHORT_SECONDS;

/// One core searches about so many cells of land cover in a second, at an effort of 1.
const CELLS_PER_SECOND: f64 = 1.3e5;

/// `cells_in_reach` takes some time too, so it is asked only if the whole gap would be a long job.
pub(super) fn seconds(
    regions: &Regions,
    effort: u32,
    cells_in_reach: impl FnOnce() -> Result<usize>,
) -> Result<f64> {
    let seconds_for = |cells: f64| f64::from(effort) * cells / CELLS_PER_SECOND;
    let bound = seconds_for(regions.grid().count(Cell::Gap) as f64);
    Ok(if bound < SHORT_SECONDS { bound } else { seconds_for(cells_in_reach()? as f64) })
}
