//! Where a map lies on the Earth.

mod arcinfo;
pub mod crs;
mod distortion;
mod epsg;
pub(crate) mod geokeys;
mod parsing;
pub mod reprojection;
#[cfg(test)]
mod tests;
pub mod transform;
pub mod units;
mod wkt;

use serde::{Deserialize, Serialize};

use crate::geo::crs::Crs;
use crate::geo::reprojection::Reprojection;
use crate::geo::transform::Transform;

/// What is known of a map's position.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Georeference {
    /// The transform gives each cell its coordinates.
    pub transform: Option<Transform>,
    /// The CRS says what those coordinates mean.
    pub crs: Option<Crs>,
}

impl Georeference {
    /// How two maps of the same shape fail to lie on each other, as far as both say where they are.
    pub fn differs_from(&self, other: &Self, rows: usize, cols: usize) -> Option<String> {
        if let (Some(own), Some(other)) = (&self.crs, &other.crs)
            && self.is_not_in(other, rows, cols)
        {
            return Some(format!("its CRS is {own}, not {other}"));
        }
        let (own, other) = (self.transform?, other.transform?);
        let tolerance = 0.01 * own.cell_size()[0].min(own.cell_size()[1]);
        let corners = [(0, 0), (0, cols), (rows, 0)]
            .map(|(row, col)| [own, other].map(|map| map.point(row as f64, col as f64)));
        let [own, other] = corners.into_iter().find(|[a, b]| (a[0] - b[0]).hypot(a[1] - b[1]) > tolerance)?;
        Some(format!("it has a corner at {own:?}, not {other:?}"))
    }

    /// Whether the coordinates of a map of this size would mean other places in `crs`. One CRS has many
    /// spellings, so the test is whether its cells move.
    pub(crate) fn is_not_in(&self, crs: &Crs, rows: usize, cols: usize) -> bool {
        let Some(own) = &self.crs else { return false };
        let (Some(transform), Ok(reprojection)) = (self.transform, Reprojection::new(own, crs)) else {
            return own.is_surely_not(crs);
        };
        let moves = |share: f64| {
            let (row, col) = (share * rows as f64, share * cols as f64);
            let [new_col, new_row] = transform.locate(reprojection.point(transform.point(row, col))?);
            Some((new_col - col).hypot(new_row - row) > 0.01)
        };
        let verdicts = [0.3, 0.5, 0.9].into_iter().filter_map(moves);
        verdicts.reduce(|a, b| a || b).unwrap_or_else(|| own.is_surely_not(crs))
    }
}
