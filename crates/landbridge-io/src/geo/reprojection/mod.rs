//! Moving points from one CRS to another: rightly, or not at all.
//!
//! terrio-crs does the arithmetic. It chooses datum shifts as PROJ does when no grid file is installed, and it is
//! never let look for one, so that every machine gives the same cells.

mod definition;
pub(super) mod unprojection;

use std::sync::Once;

use terrio_crs::{SpatialRef, Transformer};

use crate::error::{Error, Result};
use crate::geo::crs::Crs;
use crate::geo::wkt::WktNode;
use crate::message::{Warn, message};

/// A point that moves by less than so many metres has only been rounded, between two spellings of one CRS.
const ROUNDING: f64 = 1e-4;

/// How near to its start, in metres, a point must come back. The shifts there and back may be those of
/// neighbouring areas, so this is generous; a point beyond a projection's reach misses by far more.
const ROUND_TRIP: f64 = 1e3;

/// The way from one CRS to another.
pub struct Reprojection {
    from: Crs,
    to: Crs,
    /// These lead there and back. There are none if the two CRSs are the same.
    transformers: Option<Box<[Transformer; 2]>>,
}

impl Reprojection {
    /// Fails for a CRS whose points would not surely come out right.
    pub fn new(from: &Crs, to: &Crs) -> Result<Self> {
        let transformers = if from.is_surely(to) { None } else { Some(transformers(from, to)) };
        let transformers = transformers.transpose().map_err(|error| {
            Error::data(message![
                "it cannot be reprojected from {from} to {to}: ",
                error.message(),
                ". Give both in one CRS: ogr2ogr reprojects shapes, and gdalwarp rasters"
            ])
        })?;
        Ok(Self { from: from.clone(), to: to.clone(), transformers })
    }

    /// The way to longitude and latitude on WGS 84, if there is one.
    pub fn to_wgs84(from: &Crs) -> Option<Self> {
        Self::new(from, &Crs::from_epsg(4326)?).ok()
    }

    /// Whether every point is known to stay as it is.
    pub fn is_identity(&self) -> bool {
        self.transformers.is_none()
    }

    /// Where a point goes, if the other CRS has a place for it. Longitudes come out within half a turn of 0,
    /// unless they are unchanged.
    pub fn point(&self, point: [f64; 2]) -> Option<[f64; 2]> {
        let Some([there, back]) = self.transformers.as_deref() else { return Some(point) };
        checked_image(point, there, back, &self.from)
    }

    /// Where a point of the second CRS lies in the first.
    pub fn point_back(&self, point: [f64; 2]) -> Option<[f64; 2]> {
        let Some([there, back]) = self.transformers.as_deref() else { return Some(point) };
        checked_image(point, back, there, &self.to)
    }

    /// Warns if the shift between the two datums is unknown at a point of the first CRS, or is less certain
    /// than `tolerance` metres.
    pub fn warn_of_datums(&self, [x, y]: [f64; 2], tolerance: f64, warn: Warn<'_>) {
        let Some([there, _]) = self.transformers.as_deref() else { return };
        let Ok(Some(shift)) = there.operation_at(x, y, 0.0) else { return };
        let Self { from, to, .. } = self;
        if shift.ballpark && !(has_modern_datum(from) && has_modern_datum(to)) {
            warn(message![
                "no shift is known between the datums of {from} and {to}, so none is made: \
                 places may be off by hundreds of metres"
            ]);
        } else if let Some(metres) = shift.accuracy.filter(|&metres| metres > tolerance) {
            warn(message!["the shift between the datums of {from} and {to} is only good to {metres} m"]);
        }
    }
}

fn transformers(from: &Crs, to: &Crs) -> Result<Box<[Transformer; 2]>> {
    transformers_between(&definition::of(from)?, &definition::of(to)?)
}

fn transformers_between(source: &SpatialRef, target: &SpatialRef) -> Result<Box<[Transformer; 2]>> {
    static NO_GRIDS: Once = Once::new();
    NO_GRIDS.call_once(|| {
        terrio_crs::set_grid_search_paths(Some(Vec::new()));
        terrio_crs::set_network_enabled(Some(false));
    });
    let transformer = |source, target| match Transformer::new(source, target) {
        Ok(transformer) => Ok(transformer.with_warning_handler(drop)),
        Err(_) => Err(Error::data("the projection of one is not supported")),
    };
    Ok(Box::new([transformer(source, target)?, transformer(target, source)?]))
}

/// Far from its area a projection gives finite nonsense, which is known by not leading back to the point.
fn checked_image(point: [f64; 2], there: &Transformer, back: &Transformer, crs: &Crs) -> Option<[f64; 2]> {
    let image: [f64; 2] = there.transform(point[0], point[1]).ok()?.into();
    if metres_between(point, image, crs) < ROUNDING {
        return Some(point);
    }
    let returned = back.transform(image[0], image[1]).ok()?.into();
    (metres_between(point, returned, crs) < ROUND_TRIP).then_some(image)
}

/// The distance is rough, and holds only for points that are near each other.
fn metres_between(a: [f64; 2], b: [f64; 2], crs: &Crs) -> f64 {
    let mut across = a[0] - b[0];
    if let Some(turn) = crs.full_turn() {
        across -= turn * (across / turn).round();
        across *= (std::f64::consts::TAU * a[1] / turn).cos();
    }
    across.hypot(a[1] - b[1]) * crs.metres_per_unit()
}

/// Datums on GRS 80 or WGS 84 lie within metres of each other, and a sphere, such as MODIS's, takes their
/// latitudes and longitudes as they are.
fn has_modern_datum(crs: &Crs) -> bool {
    let root = crs.to_wkt().and_then(WktNode::parse);
    let ellipsoid = root.as_ref().and_then(WktNode::ellipsoid);
    ellipsoid
        .is_some_and(|ellipsoid| ellipsoid.number(1) == Some(6378137.0) || ellipsoid.number(2) == Some(0.0))
}
