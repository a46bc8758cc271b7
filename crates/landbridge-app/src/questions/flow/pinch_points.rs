//! The pinch points: the highest peaks of current that lie well apart.

use landbridge_io::error::Result;
use landbridge_io::view::figure::Position;
use landbridge_support::job::Job;
use landbridge_support::memory::{push, zeroed};

use crate::landscape::Landscape;

const MOST: usize = 20;
/// Two pinch points are apart by at least this share of the map's longer side, so a pass is named once.
const SPACING: f64 = 1.0 / 25.0;

#[derive(Clone, Copy)]
pub(super) struct PinchPoint {
    pub(super) cell: Position,
    pub(super) current: f32,
}

/// The greatest current of a cell that could be a pinch point, and the pinch points from the strongest.
///
/// Between regions only gap counts. A cell that touches just one region is no pinch point either, since current
/// crowds at the rim of any region, whatever the ground is like.
pub(super) fn find(
    currents: &[f32],
    is_between_regions: bool,
    landscape: &Landscape,
) -> Result<(Option<f32>, Vec<PinchPoint>)> {
    let (rows, cols) = landscape.shape();
    let job = Job::new(&landscape.control, "finding pinch points", rows);
    let (mut labels, mut peaks, mut largest) = (zeroed::<u32>(3 * cols)?, Vec::new(), f32::NAN);
    for row in 0..rows {
        let near_rows = row.saturating_sub(1)..rows.min(row + 2);
        if is_between_regions {
            landscape.fill_labels(near_rows.start, &mut labels[..near_rows.len() * cols])?;
        }
        let region = |(row, col): Position| labels[(row - near_rows.start) * cols + col];
        for col in (0..cols).filter(|&col| region((row, col)) == 0) {
            let current = currents[row * cols + col];
            largest = largest.max(current);
            let mut near = near_rows
                .clone()
                .flat_map(|row| (col.saturating_sub(1)..cols.min(col + 2)).map(move |col| (row, col)));
            let mut touched = near.clone().map(region).filter(|&region| region > 0);
            let is_peak = current > 0.0
                && !near.any(|cell| currents[cell.0 * cols + cell.1] > current && region(cell) == 0);
            if is_peak && touched.next().is_none_or(|first| touched.any(|other| other != first)) {
                push(&mut peaks, PinchPoint { cell: (row, col), current })?;
            }
        }
        job.advance(1)?;
    }

    let spacing = (SPACING * rows.max(cols) as f64).max(3.0);
    let mut chosen = Vec::new();
    while let Some(best) =
        peaks.iter().copied().reduce(|best, peak| if peak.current > best.current { peak } else { best })
        && chosen.len() < MOST
    {
        chosen.push(best);
        peaks.retain(|peak| {
            peak.cell.0.abs_diff(best.cell.0).max(peak.cell.1.abs_diff(best.cell.1)) as f64 >= spacing
        });
    }
    Ok((Some(largest).filter(|largest| !largest.is_nan()), chosen))
}
