use crate::geo::crs::Measure;
use crate::{Answer, Landscape};

/// Where a longitude/latitude map's two edges meet, for the bridges that may cross there.
#[derive(Clone, Copy)]
pub(super) struct DateLine {
    /// Its x on the western side.
    pub(super) west: f64,
    /// Once around the globe, in x and in columns.
    pub(super) turn: f64,
    pub(super) turn_cols: f64,
}

impl DateLine {
    pub(super) fn of(landscape: &Landscape, answer: &Answer) -> Option<Self> {
        let place =
            Some(&landscape.georeference).filter(|_| landscape.ground.is_lon_lat && answer.is_euclidean())?;
        let (transform, Measure::Degrees { degrees, .. }) = (place.transform?, place.crs.as_ref()?.measure?)
        else {
            return None;
        };
        let (turn, edges) =
            (360.0 / degrees, [0, landscape.grid().cols()].map(|col| transform.point(0.0, col as f64)[0]));
        // A map that runs from 0 to 360 degrees has its seam at its own edge.
        let is_centred = edges.iter().all(|edge| edge.abs() <= turn / 2.0);
        let west = if is_centred { -turn / 2.0 } else { edges[0].min(edges[1]) };
        Some(Self { west, turn, turn_cols: turn / transform.across[0].abs() })
    }

    pub(super) fn is_crossed_by(&self, [start, end]: [(usize, usize); 2]) -> bool {
        start.1.abs_diff(end.1) as f64 > self.turn_cols / 2.0
    }
}
