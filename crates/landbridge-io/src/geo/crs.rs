//! Coordinate reference systems.

use std::fmt;
use std::str::FromStr;

use super::epsg;
use super::wkt::Node;
use crate::error::{Error, Result, bail};
use crate::geo::geokeys::GeoKeys;
use crate::geo::reprojection::definition;
use crate::message::{Warn, quoted};

/// A coordinate reference system: what its coordinates measure, and the ways in which it can be written.
#[derive(Debug, Clone, Default)]
pub struct Crs {
    pub name: String,
    pub measure: Option<Measure>,
    pub epsg: Option<u32>,
    pub wkt: Option<String>,
    /// As a GeoTIFF gave it.
    pub(crate) keys: Option<GeoKeys>,
    /// Whether its projection inflates sizes away from the equator.
    pub is_mercator: bool,
}

/// What one unit of a coordinate is.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Measure {
    Metres(f64),
    Degrees { degrees: f64, semi_major_axis: f64, flattening: f64 },
}

pub(super) const PROJECTED: [&str; 6] =
    ["PROJCS", "PROJCRS", "PROJECTEDCRS", "LOCAL_CS", "ENGCRS", "ENGINEERINGCRS"];
pub(super) const GEOGRAPHIC: [&str; 5] = ["GEOGCS", "GEOGCRS", "GEOGRAPHICCRS", "GEODCRS", "GEODETICCRS"];
const LOCAL: [&str; 3] = ["LOCAL_CS", "ENGCRS", "ENGINEERINGCRS"];
const UNITS: [&str; 3] = ["UNIT", "LENGTHUNIT", "ANGLEUNIT"];

impl Crs {
    pub(crate) fn from_epsg(code: u32) -> Option<Self> {
        Some(Self { epsg: Some(code), ..Self::from_wkt(&epsg::definition(code)?)? })
    }

    pub(super) fn from_wkt(text: &str) -> Option<Self> {
        let root = Node::parse(text)?;
        // A compound or bound CRS holds the horizontal one first.
        let node = root.find(&|node| node.is(&PROJECTED) || node.is(&GEOGRAPHIC))?;
        let unit = node.child(&UNITS).or_else(|| node.child(&["AXIS"])?.child(&UNITS));
        let unit = unit.and_then(|unit| unit.number(1)).filter(|&size| size > 0.0);
        let measure =
            if node.is(&PROJECTED) { unit.map(Measure::Metres) } else { angular_measure(node, unit) };
        let method =
            node.find(&|node| node.is(&["PROJECTION", "METHOD"])).map_or("", Node::name).to_ascii_lowercase();
        Some(Self {
            name: node.name().into(),
            measure,
            epsg: node.epsg_code(),
            wkt: Some(root.text.into()),
            keys: None,
            is_mercator: method.starts_with("mercator") || method.contains("pseudo mercator"),
        })
    }

    /// `EPSG:4326`, `ESRI:54009`, or the OGC's longer forms such as `urn:ogc:def:crs:EPSG::4326`.
    fn from_code(text: &str) -> Option<Self> {
        let words: Vec<_> = text.split([':', '/']).map(str::to_ascii_uppercase).collect();
        let (last, before) = words.split_last()?;
        if last == "CRS84" {
            return Self::from_epsg(4326);
        }
        let code =
            last.parse().ok().filter(|_| before.iter().any(|word| word == "EPSG" || word == "ESRI"))?;
        Self::from_epsg(code).or_else(|| Self::from_wkt(&definition::of_other_code(code)?))
    }

    /// The keyword lines that ArcInfo writes to `.prj` files. They tell the unit, and no more is kept.
    fn from_arcinfo(text: &str) -> Option<Self> {
        let text = text.to_ascii_uppercase();
        let value = |key: &str| text.lines().find_map(|line| Some(line.trim().strip_prefix(key)?.trim()));
        let name = value("PROJECTION")?;
        let measure = match (name, value("UNITS")) {
            ("GEOGRAPHIC", Some("DD") | None) if value("DATUM") == Some("WGS84") => {
                return Self::from_epsg(4326);
            }
            ("GEOGRAPHIC", Some("DD") | None) => Self::from_epsg(4326)?.measure,
            (_, Some("METERS")) => Some(Measure::Metres(1.0)),
            (_, Some("FEET")) => Some(Measure::Metres(1200.0 / 3937.0)),
            _ => None,
        };
        Some(Self { name: name.into(), measure, is_mercator: name == "MERCATOR", ..Self::default() })
    }

    /// Well-known text, of either version, if enough is known to write it.
    pub fn to_wkt(&self) -> Option<&str> {
        self.wkt.as_deref()
    }

    /// Whether it is a site's own grid, which says nothing of a place on the Earth.
    pub fn is_local(&self) -> bool {
        self.wkt.as_deref().and_then(Node::parse).is_some_and(|root| root.is(&LOCAL))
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

    /// The text for a `.prj` file, of which GDAL reads only the first version of well-known text.
    pub fn prj(&self, warn: Warn<'_>) -> Option<String> {
        let is_first_version = |wkt: &String| {
            ["PROJCS", "GEOGCS", "LOCAL_CS", "COMPD_CS"].iter().any(|kind| wkt.starts_with(kind))
        };
        let own = self.wkt.clone().filter(is_first_version);
        own.or_else(|| epsg::definition(self.epsg?).filter(is_first_version)).or_else(|| {
            let wkt = self.wkt.clone()?;
            warn(format!("the CRS {self} is written as WKT2, and is lost to GDAL, which does not read that from a .prj file").into());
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

fn angular_measure(node: &Node<'_>, radians: Option<f64>) -> Option<Measure> {
    let ellipsoid = node.ellipsoid()?;
    let metres = ellipsoid.child(&UNITS).and_then(|unit| unit.number(1)).unwrap_or(1.0);
    let degrees = radians.map_or(1.0, f64::to_degrees);
    Some(Measure::Degrees {
        // The size of a degree is always written rounded.
        degrees: if (degrees - 1.0).abs() < 1e-9 { 1.0 } else { degrees },
        semi_major_axis: ellipsoid.number(1)? * metres,
        flattening: ellipsoid.number(2).filter(|&inverse| inverse != 0.0).map_or(0.0, f64::recip),
    })
}

impl FromStr for Crs {
    type Err = Error;

    /// Reads `EPSG:32633` or well-known text.
    fn from_str(text: &str) -> Result<Self> {
        let text = text.trim();
        match Self::from_code(text).or_else(|| Self::from_wkt(text)).or_else(|| Self::from_arcinfo(text)) {
            Some(crs) => Ok(crs),
            None => bail!("{} is not a known EPSG code, nor a CRS in well-known text", quoted(text)),
        }
    }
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
