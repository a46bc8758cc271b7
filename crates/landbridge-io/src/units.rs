//! What areas and lengths are measured in.

use std::str::FromStr;

use landbridge::Geometry;

use crate::error::{bail, quoted};
use crate::geo::Measure;
use crate::{Error, Georeference, Result, Warn};

/// The unit of a map's lengths, and squared of its areas.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Unit {
    /// The CRS or the user gives ground sizes.
    Metre,
    /// The file has a cell size, but no known unit.
    Map,
    /// Nothing gives a cell's size.
    Cell,
}

impl Unit {
    /// As the JSON key `unit` has it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Metre => "m",
            Self::Map => "map",
            Self::Cell => "cell",
        }
    }
}

/// The size of a map's cells.
pub(crate) struct Ground {
    pub(crate) unit: Unit,
    pub(crate) geometry: Geometry,
    /// Width and height in the unit, or in degrees.
    pub(crate) cell_size: Option<[f64; 2]>,
    pub(crate) cell_area: Option<f64>,
    pub(crate) is_lon_lat: bool,
}

impl Ground {
    /// `cell_size`, in metres, replaces what the file says.
    pub(crate) fn new(
        place: &Georeference,
        shape: (usize, usize),
        cell_size: Option<[f64; 2]>,
        warn: Warn<'_>,
    ) -> Result<Self> {
        let flat = |unit, geometry, cell_size, area| Self {
            unit,
            geometry,
            cell_size,
            cell_area: Some(area),
            is_lon_lat: false,
        };
        if let Some([width, height]) = cell_size {
            return Ok(flat(
                Unit::Metre,
                Geometry::rectangular(width, height).map_err(Error::usage)?,
                cell_size,
                width * height,
            ));
        }
        let Some(transform) = place.transform else {
            return Ok(flat(Unit::Cell, Geometry::default(), None, 1.0));
        };
        let scaled = |pair: [f64; 2], factor: f64| pair.map(|value| value * factor);
        let (unit, metres) = match place.crs.as_ref().and_then(|crs| crs.measure) {
            Some(Measure::Degrees { .. }) if transform.is_rotated() => {
                bail!(
                    "it is in longitude and latitude, and rotated: warp it with gdalwarp, or give --cell-size"
                )
            }
            Some(Measure::Degrees { degrees, semi_major_axis, flattening }) => {
                let [top, width, height] = [transform.origin[1], transform.across[0], transform.down[1]]
                    .map(|angle| angle * degrees);
                let geometry = Geometry::lon_lat(semi_major_axis, flattening, top, width, height)?;
                return Ok(Self {
                    unit: Unit::Metre,
                    geometry,
                    cell_size: Some([width.abs(), height.abs()]),
                    cell_area: None,
                    is_lon_lat: true,
                });
            }
            Some(Measure::Metres(metres)) => (Unit::Metre, metres),
            None => (Unit::Map, 1.0),
        };
        let corners = [transform.origin, transform.point(shape.0 as f64, shape.1 as f64)];
        match &place.crs {
            Some(crs) if crs.is_mercator => warn(
                "the map is in a Mercator projection, which inflates areas and distances away from the equator \
                 (areas fourfold at 60 degrees): reproject it for true sizes"
                    .into(),
            ),
            Some(crs) if unit == Unit::Map => warn(format!("the unit of its CRS, {crs}, is not known: give --cell-size for metres")),
            None if transform.cell_size()[0] < 1.0 && corners.iter().all(|[x, y]| x.abs() <= 361.0 && y.abs() <= 91.0) => warn(
                "the map has no CRS, and its coordinates may be degrees: areas and distances are in those units. \
                 Give it a CRS, or --cell-size"
                    .into(),
            ),
            _ => {}
        }
        let (across, down) = (scaled(transform.across, metres), scaled(transform.down, metres));
        let area = (across[0] * down[1] - across[1] * down[0]).abs();
        Ok(flat(unit, Geometry::affine(across, down)?, Some(scaled(transform.cell_size(), metres)), area))
    }
}

/// A number in the map's unit, or in metres if it came with a unit of its own.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Amount {
    value: f64,
    pub(crate) is_metric: bool,
}

impl Amount {
    fn parse(text: &str, units: &[(&str, f64)], example: &str) -> Result<Self> {
        let lower = text.trim().to_lowercase().replace('²', "2");
        let with_unit = units.iter().find_map(|&(unit, factor)| Some((lower.strip_suffix(unit)?, factor)));
        let (number, factor) = with_unit.unwrap_or((&lower, 1.0));
        // Scaling in decimal keeps 1.1km from becoming 1100.0000000000002 m.
        let scaled = format!("{}e{}", number.trim(), factor.log10().round()).parse();
        match scaled.or_else(|_| number.trim().parse().map(|value: f64| value * factor)) {
            Ok(value) if value >= 0.0 => Ok(Self { value, is_metric: with_unit.is_some() }),
            _ => Err(Error::usage(format_args!(
                "{} is not an amount of 0 or more, such as {example}",
                quoted(text)
            ))),
        }
    }

    pub(crate) fn in_unit(self, unit: Unit, option: &str) -> Result<f64> {
        if self.is_metric && unit != Unit::Metre {
            return Err(Error::usage(format_args!(
                "{option} is in ground units, but the map's cells have no size in metres: give the map a CRS or --cell-size, or give a plain number"
            )));
        }
        Ok(self.value)
    }
}

/// Such as `5ha`, `2km2`, `900m2`, or a plain number in the map's unit squared.
#[derive(Debug, Clone, Copy)]
pub struct Area(pub(crate) Amount);

impl FromStr for Area {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Amount::parse(text, &[("ha", 1e4), ("km2", 1e6), ("m2", 1.0)], "5ha, 2km2 or 900m2").map(Self)
    }
}

/// Such as `500m`, `2km`, or a plain number in the route's unit.
#[derive(Debug, Clone, Copy)]
pub struct Length(pub(crate) Amount);

impl FromStr for Length {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Amount::parse(text, &[("km", 1e3), ("m", 1.0)], "12, 500m or 2km").map(Self)
    }
}
