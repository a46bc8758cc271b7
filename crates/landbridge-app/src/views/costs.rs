//! What a summary says of costs that the user did not give.

use landbridge::Cell;
use landbridge_io::error::Result;
use landbridge_io::message::{Message, message};
use landbridge_io::raster::window::WINDOW_CELLS;
use landbridge_support::job::{Job, pieces};

use crate::landscape::Landscape;
use crate::landscape::costs::Costs;
use crate::words::rounded;

/// A line that gives the range of the `costs` that an answer used, if they are the map's own values. Codes of land
/// cover that were taken for resistances then show themselves.
pub fn own_values_line(landscape: &Landscape, costs: Option<&Costs>) -> Result<Option<Message>> {
    let Some(costs) = costs.filter(|_| landscape.costs().is_none()) else { return Ok(None) };
    let (rows, cols) = landscape.shape();
    let job = Job::new(&landscape.control, "checking costs", rows);
    let ranges = job.map(pieces(0..rows, WINDOW_CELLS / cols.max(1)), |rows| {
        job.advance(rows.len())?;
        let cells = rows.flat_map(|row| (0..cols).map(move |col| (row, col)));
        let gap = cells.filter(|&(row, col)| landscape.grid().get(row, col) == Some(Cell::Gap));
        let finite = gap.map(|(row, col)| costs.get(row, col)).filter(|cost| cost.is_finite());
        Result::<_>::Ok(finite.map(|cost| [cost; 2]).reduce(widen))
    })?;
    let range = ranges.into_iter().flatten().reduce(widen).map(|range| range.map(rounded));
    Ok(range.map(|[least, greatest]| {
        message!["The map's own values, from {least} to {greatest}, are taken as the costs."]
    }))
}

fn widen(a: [f64; 2], b: [f64; 2]) -> [f64; 2] {
    [a[0].min(b[0]), a[1].max(b[1])]
}
