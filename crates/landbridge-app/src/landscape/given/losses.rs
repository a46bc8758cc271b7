//! Placing shapes as regions, with a warning of the area that they lose on the way.

use landbridge_io::error::Result;
use landbridge_io::geo::units::{GroundScale, TrueSizes, Unit};
use landbridge_io::message::{Warn, message};
use landbridge_io::vector::cover::Cover;
use landbridge_io::vector::regions::RegionCells;
use landbridge_io::vector::shapes::Shapes;

use crate::landscape::study_area::Site;
use crate::words;

/// Less than this share of a cell is only the rounding of an outline that follows the map's edge.
const LEAST_LOSS: f64 = 1e-3;

/// The cells of regions, where `ids` has the region of each feature.
pub fn place_regions(layer: &Shapes, ids: &[u32], site: &Site<'_>, warn: Warn<'_>) -> Result<Cover> {
    let RegionCells { cover, overlapped, beyond_edge, too_small } =
        RegionCells::new(layer, ids, site.whole(), site.control, warn)?;
    let mut clipped: Vec<_> = cover.cells_by_row().map(|cells| cells as f64).collect();
    let cover = site.kept(cover)?;
    let first_row = site.study_area.map_or(0, |area| area.window.rows.start);
    clipped[first_row..].iter_mut().zip(cover.cells_by_row()).for_each(|(all, kept)| *all -= kept as f64);

    let losses = [
        (overlapped, "where they overlap, since the smaller lies on top"),
        (beyond_edge, "beyond the map's edge"),
        (clipped, "outside the clip"),
        (too_small, "in shapes too small to hold a cell's centre"),
    ];
    let losses: Vec<_> =
        losses.iter().filter(|(by_row, _)| by_row.iter().sum::<f64>() > LEAST_LOSS).collect();
    if !losses.is_empty() {
        let (position, shape) = site.whole();
        let scale = GroundScale::new(position, shape, site.cell_size, &drop)?;
        let losses: Vec<_> =
            losses.iter().map(|(by_row, cause)| format!("{} {cause}", describe(by_row, &scale))).collect();
        warn(message![&layer.name, ": its shapes lose ", losses.join("; ")]);
    }
    Ok(cover)
}

/// The area of so many cells in each row.
fn describe(by_row: &[f64], scale: &GroundScale) -> String {
    let rows = by_row.iter().enumerate().filter(|(_, cells)| **cells > 0.0);
    let area = rows.map(|(row, cells)| cells * scale.geometry.cell_area(row)).sum();
    let area = words::area(area, scale.unit).filter(|_| scale.true_sizes >= TrueSizes::Areas);
    area.unwrap_or_else(|| words::length(by_row.iter().sum(), Unit::Cell.name()))
}
