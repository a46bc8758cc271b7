//! Coordinate reference systems.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::geo::geokeys::GeoKeys;

use crate::geo::epsg;
use crate::geo::wkt::{LOCAL, PROJECTED, UNITS, WktNode};
use crate::message::Warn;

/// A coordinate reference system: what its coordinates measure, and the ways in which it can be written.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Crs {
    pub name: String,
    /// There is no measure if the unit is not known.
    pub measure: Option<Measure>,
    /// The code is never one that `wkt` contradicts.
    pub epsg: Option<u32>,
    pub wkt: Option<String>,
    /// The keys are as a GeoTIFF gave them.
    pub(crate) keys: Option<GeoKeys>,
    /// The name of its projection in lower case, without spaces or underscores. It is empty if there is none.
    pub(crate) method: String,
}

/// What one unit of a coordinate is.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Measure {
    Metres(f64),
    Degrees { degrees: f64, semi_major_axis: f64, flattening: f64 },
}

impl Crs {
    /// Some programs take ESRI's codes, such as 54009, for EPSG's. Those give their CRS, but without a code.
    pub(crate) fn from_epsg(code: u32) -> Option<Self> {
        let text = epsg::definition(code).or_else(|| epsg::other_definition(code))?;
        Self::as_written(&WktNode::parse(&text)?)
    }

    /// A code in the text is kept only if it is EPSG's code for that very CRS. Outputs would otherwise carry a
    /// code that no program knows, or one that leads somewhere else.
    pub(super) fn from_wkt(text: &str) -> Option<Self> {
        let root = WktNode::parse(text)?;
        let crs = Self::as_written(&root)?;
        let Some(code) = crs.epsg else { return Some(crs) };
        let own = root.horizontal()?;
        let listed_text = epsg::definition(code);
        Some(
            match listed_text
                .as_deref()
                .and_then(WktNode::parse)
                .filter(|listed| have_same_numbers(own, listed))
            {
                // Programs that go by the text would take its missing axes for east and north.
                Some(listed) if listed.counts_westwards() && !own.counts_westwards() => {
                    Self { wkt: listed_text, ..crs }
                }
                Some(_) => crs,
                None => Self { epsg: None, wkt: Some(root.replacing(own, &own.without_code())), ..crs },
            },
        )
    }

    fn as_written(root: &WktNode<'_>) -> Option<Self> {
        let node = root.horizontal()?;
        Some(Self {
            name: node.name().into(),
            measure: measure(node),
            epsg: node.epsg_code(),
            wkt: Some(root.text.into()),
            keys: None,
            method: node.method(),
        })
    }

    /// Degrees on a datum that is not named. Like GDAL, it measures on WGS 84.
    pub(super) fn in_unnamed_degrees(name: String) -> Self {
        Self { name, measure: Self::from_epsg(4326).and_then(|crs| crs.measure), ..Self::default() }
    }

    /// Well-known text, of either version, if enough is known to write it.
    pub fn to_wkt(&self) -> Option<&str> {
        self.wkt.as_deref()
    }

    /// Whether it is a site's own grid, which says nothing of a place on the Earth.
    pub fn is_local(&self) -> bool {
        self.to_wkt().and_then(WktNode::parse).is_some_and(|root| root.is(&LOCAL))
    }

    /// How many units of longitude go once around the Earth, if the coordinates are angles.
    pub fn full_turn(&self) -> Option<f64> {
        match self.measure? {
            Measure::Degrees { degrees, .. } => Some(360.0 / degrees),
            Measure::Metres(_) => None,
        }
    }

    /// About how many metres one unit is: for angles, along the equator.
    pub fn metres_per_unit(&self) -> f64 {
        match self.measure {
            Some(Measure::Degrees { degrees, semi_major_axis, .. }) => degrees.to_radians() * semi_major_axis,
            Some(Measure::Metres(metres)) => metres,
            None => 1.0,
        }
    }

    /// Well-known text in its first version, which is all that a `.prj` file or a GeoPackage's plain column may hold.
    pub fn to_wkt1(&self) -> Option<String> {
        let is_first_version = |wkt: &String| {
            ["PROJCS", "GEOGCS", "LOCAL_CS", "COMPD_CS"].iter().any(|kind| wkt.starts_with(kind))
        };
        let own = self.wkt.clone().filter(is_first_version);
        own.or_else(|| epsg::definition(self.epsg?).filter(is_first_version))
    }

    /// The text for a `.prj` file.
    pub fn prj(&self, warn: Warn<'_>) -> Option<String> {
        self.to_wkt1().or_else(|| {
            let wkt = self.wkt.clone()?;
            let loss = "is lost to GDAL, which does not read that from a .prj file";
            warn(format!("the CRS {self} is written as WKT2, and {loss}").into());
            Some(wkt)
        })
    }

    /// Whether both have one code, or one text.
    pub(super) fn is_surely(&self, other: &Self) -> bool {
        (self.epsg.is_some() && self.epsg == other.epsg) || (self.wkt.is_some() && self.wkt == other.wkt)
    }

    /// One CRS has many spellings, so only codes and kinds of unit can tell two apart.
    pub(super) fn is_surely_not(&self, other: &Self) -> bool {
        let is_angular = |crs: &Self| crs.measure.map(|measure| matches!(measure, Measure::Degrees { .. }));
        self.epsg.zip(other.epsg).is_some_and(|(a, b)| a != b)
            || is_angular(self).zip(is_angular(other)).is_some_and(|(a, b)| a != b)
    }
}

fn measure(node: &WktNode<'_>) -> Option<Measure> {
    let unit = node.child(&UNITS).or_else(|| node.child(&["AXIS"])?.child(&UNITS));
    let size = |unit: &WktNode<'_>| unit.number(1).filter(|&size| size > 0.0);
    if node.is(&PROJECTED) || node.is(&LOCAL) {
        return size(unit?).map(Measure::Metres);
    }
    // A geocentric CRS has the keyword of a geographic one.
    let degrees = match unit {
        Some(unit) if unit.is(&["LENGTHUNIT"]) => return None,
        Some(unit) => size(unit)?.to_degrees(),
        None => 1.0,
    };
    let ellipsoid = node.ellipsoid()?;
    let metres = ellipsoid.child(&UNITS).map_or(Some(1.0), size)?;
    // The size of a degree or a second is always written rounded.
    let exact =
        [1.0, 1.0 / 60.0, 1.0 / 3600.0].into_iter().find(|exact| (degrees / exact - 1.0).abs() < 1e-9);
    Some(Measure::Degrees {
        degrees: exact.unwrap_or(degrees),
        semi_major_axis: ellipsoid.number(1)? * metres,
        flattening: ellipsoid.number(2).filter(|&inverse| inverse != 0.0).map_or(0.0, f64::recip),
    })
}

/// Whether two texts agree in their unit, their ellipsoid's size and their parameters. Dialects name and order
/// parameters differently, and leave out different ones of those that are 0, 1 or a right angle, so only the other
/// values are compared.
pub(super) fn have_same_numbers(a: &WktNode<'_>, b: &WktNode<'_>) -> bool {
    let numbers = |node: &WktNode<'_>| {
        let parameters = node.child(&["CONVERSION"]).unwrap_or(node).children.iter();
        let values = parameters.filter(|child| child.is(&["PARAMETER"])).filter_map(|child| child.number(1));
        let mut numbers: Vec<_> = values.filter(|value| ![0.0, 1.0, 90.0].contains(&value.abs())).collect();
        numbers.extend(match measure(node) {
            Some(Measure::Metres(size) | Measure::Degrees { degrees: size, .. }) => Some(size),
            None => None,
        });
        // The second version may give an ellipsoid in feet.
        numbers.extend(node.ellipsoid().and_then(|ellipsoid| {
            Some(ellipsoid.number(1)? * ellipsoid.child(&UNITS).map_or(Some(1.0), |unit| unit.number(1))?)
        }));
        numbers
    };
    let are_among = |some: &[f64], others: &[f64]| {
        some.iter().all(|one| others.iter().any(|other| (one / other - 1.0).abs() < 1e-7))
    };
    let [a, b] = [numbers(a), numbers(b)];
    are_among(&a, &b) && are_among(&b, &a)
}

impl fmt::Display for Crs {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.epsg {
            Some(code) => write!(f, "EPSG:{code}"),
            None if self.name.is_empty() => f.write_str("user-defined"),
            None => f.write_str(&self.name),
        }
    }
}
