//! What areas and lengths are measured in.

use landbridge::Geometry;

use crate::error::{Error, Result};
use crate::geo::Georeference;
use crate::geo::crs::{Crs, Measure};
use crate::message::{Remedy, Warn, message};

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
pub struct GroundScale {
    pub unit: Unit,
    pub geometry: Geometry,
    /// Width and height in the unit, or in degrees.
    pub cell_size: Option<[f64; 2]>,
    pub cell_area: Option<f64>,
    pub is_lon_lat: bool,
}

impl GroundScale {
    /// `cell_size`, in metres, replaces what the file says.
    pub fn new(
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
                return Err(Error::data(
                    message!["it is in longitude and latitude, and rotated: warp it with gdalwarp"]
                        .advising(Remedy::GiveCellSize, "makes it flat"),
                ));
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
            Some(Crs { inflating_projection: Some(projection), .. }) => {
                let example = match *projection {
                    "Mercator" => " (areas fourfold at 60 degrees)",
                    "plate carrée" => " (areas twofold at 60 degrees)",
                    _ => "",
                };
                warn(message![
                    "the map is in a {projection} projection, which inflates areas and distances away from the \
                     equator{example}: reproject it for true sizes"
                ]);
            }
            Some(crs) if unit == Unit::Map => warn(message![
                "the unit of its CRS, {crs}, is not known"].advising(Remedy::GiveCellSize, "gives metres")),
            None if transform.cell_size()[0] < 1.0
                && corners.iter().all(|[x, y]| x.abs() <= 361.0 && y.abs() <= 91.0) =>
            {
                warn(message![
                    "the map has no CRS, and its coordinates may be degrees: areas and distances are in those units. \
                 Give it a CRS"].advising(Remedy::GiveCellSize, "gives metres"))
            }
            _ => {}
        }
        let (across, down) = (scaled(transform.across, metres), scaled(transform.down, metres));
        let area = (across[0] * down[1] - across[1] * down[0]).abs();
        Ok(flat(unit, Geometry::affine(across, down)?, Some(scaled(transform.cell_size(), metres)), area))
    }
}
