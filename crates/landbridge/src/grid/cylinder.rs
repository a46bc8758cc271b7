//! How the cylindrical projections space their parallels. The formulas are those of Snyder's "Map Projections: A
//! Working Manual", less each one's constant factor.

/// A projection whose columns are evenly spaced meridians, and whose rows are parallels.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Cylinder {
    /// Plate carrée.
    Equidistant,
    /// Mercator on the ellipsoid.
    Mercator,
    /// The sphere's Mercator, applied to the ellipsoid's latitudes, as in EPSG:3857.
    WebMercator,
    /// Lambert's, Behrmann's and EASE-Grid's.
    EqualArea,
    /// Miller's.
    Miller,
    /// Gall's stereographic.
    Gall,
}

/// Each round gains at least two digits on an ellipsoid like the Earth's.
const ROUNDS: usize = 7;

impl Cylinder {
    /// How far from the equator a latitude in degrees is drawn, for an ellipsoid of eccentricity `e`.
    pub(super) fn ordinate(self, latitude: f64, e: f64) -> f64 {
        let angle = latitude.to_radians();
        match self {
            Self::Equidistant => latitude,
            Self::Mercator => angle.tan().asinh() - e * (e * angle.sin()).atanh(),
            Self::WebMercator => angle.tan().asinh(),
            Self::EqualArea => zone(angle.sin(), e * e),
            Self::Miller => (0.8 * angle).tan().asinh(),
            Self::Gall => (angle / 2.0).tan(),
        }
    }

    /// The inverse of [`ordinate`](Self::ordinate). What is drawn beyond a pole is at the pole.
    pub(super) fn latitude(self, y: f64, e: f64) -> f64 {
        let angle = match self {
            Self::Equidistant => return y.clamp(-90.0, 90.0),
            Self::Mercator => {
                (0..ROUNDS).fold(0.0, |angle: f64, _| (y + e * (e * angle.sin()).atanh()).sinh().atan())
            }
            Self::WebMercator => y.sinh().atan(),
            Self::EqualArea => {
                let newton_step = |sin: f64| (y - zone(sin, e * e)) * (1.0 - (e * sin).powi(2)).powi(2) / 2.0;
                (0..ROUNDS).fold(0.0, |sin: f64, _| (sin + newton_step(sin)).clamp(-1.0, 1.0)).asin()
            }
            Self::Miller => y.sinh().atan() / 0.8,
            Self::Gall => 2.0 * y.atan(),
        };
        angle.to_degrees().clamp(-90.0, 90.0)
    }
}

/// A multiple of the area from the equator to the parallel with this sine. `e2` is the eccentricity squared.
pub(super) fn zone(sin: f64, e2: f64) -> f64 {
    let stretched = if e2 == 0.0 { sin } else { (e2.sqrt() * sin).atanh() / e2.sqrt() };
    sin / (1.0 - e2 * sin * sin) + stretched
}

#[cfg(test)]
mod tests {
    use super::Cylinder::*;

    #[test]
    fn an_ordinate_leads_back_to_its_latitude() {
        for cylinder in [Equidistant, Mercator, WebMercator, EqualArea, Miller, Gall] {
            for (latitude, e) in [(-89.0, 0.0818), (-12.5, 0.0), (0.0, 0.0818), (70.0, 0.0818)] {
                let found = cylinder.latitude(cylinder.ordinate(latitude, e), e);
                assert!((found - latitude).abs() < 1e-10, "{cylinder:?} {latitude} {found}");
            }
        }
    }
}
