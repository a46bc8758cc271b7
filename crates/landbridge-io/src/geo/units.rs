//! What areas and lengths are measured in.

use landbridge::Geometry;

use crate::error::{Error, Result};
use crate::geo::Georeference;
use crate::geo::crs::{Crs, Measure};
use crate::geo::distortion::{CellShape, Survey};
use crate::geo::transform::Transform;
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

/// A cylindrical projection that is wrong by more than this share is measured row by row.
const CYLINDER_TOLERANCE: f64 = 0.02;
/// No size is given that may be wrong by more than this share.
const TOLERANCE: f64 = 0.05;

/// How the plain names of projections for the whole world begin, for those that cannot be surveyed: first the ones
/// that keep areas, and then the ones that keep nothing.
const EQUAL_AREA: &str = "eckertii eckertiv eckertvi goode interruptedgoode hammer craster quartic flatpolar \
                          mollweide sinusoidal equalearth bonne cylindricalequalarea behrmann";
const COMPROMISES: &str = "eckertiii eckerti eckertv mercator popularvisualisation equirectangular platecarree \
                           equidistantcylindrical miller compactmiller gall patterson vandergrinten robinson \
                           winkel naturalearth aitoff times loximuthal wagner fuller cube";

/// Which of a map's sizes are known to within 5%.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum TrueSizes {
    None,
    Areas,
    AreasAndLengths,
}

/// The size of a map's cells.
#[derive(Clone)]
pub struct GroundScale {
    pub unit: Unit,
    pub geometry: Geometry,
    /// Width and height in the unit. If each row is measured apart, they are the file's degrees or metres.
    pub cell_size: Option<[f64; 2]>,
    /// `None` if each row is measured apart.
    pub cell_area: Option<f64>,
    pub is_lon_lat: bool,
    pub true_sizes: TrueSizes,
}

impl GroundScale {
    /// `cell_size`, in metres, replaces what the file says.
    pub fn new(
        place: &Georeference,
        shape: (usize, usize),
        cell_size: Option<[f64; 2]>,
        warn: Warn<'_>,
    ) -> Result<Self> {
        if let Some([width, height]) = cell_size {
            Geometry::rectangular(width, height).map_err(Error::usage)?;
            return Self::flat(Unit::Metre, [[width, 0.0], [0.0, height]]);
        }
        let Some(transform) = place.transform else {
            return Ok(Self { cell_size: None, ..Self::flat(Unit::Cell, [[1.0, 0.0], [0.0, 1.0]])? });
        };
        match place.crs.as_ref().and_then(|crs| Some((crs, crs.measure?))) {
            Some((_, Measure::Degrees { .. })) if transform.is_rotated() => Err(Error::data(
                message!["it is in longitude and latitude, and rotated: warp it with gdalwarp"]
                    .advising(Remedy::GiveCellSize, "makes it flat"),
            )),
            Some((_, Measure::Degrees { degrees, semi_major_axis, flattening })) => {
                let [top, width, height] = [transform.origin[1], transform.across[0], transform.down[1]]
                    .map(|angle| angle * degrees);
                Ok(Self {
                    unit: Unit::Metre,
                    geometry: Geometry::lon_lat(semi_major_axis, flattening, top, width, height)?,
                    cell_size: Some([width.abs(), height.abs()]),
                    cell_area: None,
                    is_lon_lat: true,
                    true_sizes: TrueSizes::AreasAndLengths,
                })
            }
            Some((crs, Measure::Metres(metres))) => Self::projected(crs, transform, metres, shape),
            None => {
                warn_of_unknown_unit(place.crs.as_ref(), transform, shape, warn);
                Self::flat(Unit::Map, [transform.across, transform.down])
            }
        }
    }

    fn flat(unit: Unit, [across, down]: [[f64; 2]; 2]) -> Result<Self> {
        Ok(Self {
            unit,
            geometry: Geometry::affine(across, down)?,
            cell_size: Some([across, down].map(|[x, y]| x.hypot(y))),
            cell_area: Some((across[0] * down[1] - across[1] * down[0]).abs()),
            is_lon_lat: false,
            true_sizes: TrueSizes::AreasAndLengths,
        })
    }

    /// Takes the simplest account of the cells that is true enough over the whole map.
    fn projected(crs: &Crs, transform: Transform, metres: f64, shape: (usize, usize)) -> Result<Self> {
        let [across, down] = [transform.across, transform.down].map(|step| step.map(|part| part * metres));
        let face_value = Self::flat(Unit::Metre, [across, down])?;
        let Some(survey) = Survey::new(crs, transform, shape) else {
            return Ok(Self { true_sizes: true_sizes_by_name(&crs.method), ..face_value });
        };
        let errors = survey.errors_of(CellShape::of(across, down));
        if errors.length.max(errors.area) > CYLINDER_TOLERANCE
            && let Some(geometry) = survey.by_row()
        {
            return Ok(Self { geometry, cell_area: None, ..face_value });
        }
        if errors.length <= TOLERANCE {
            return Ok(face_value);
        }
        // A small part of a distorted map is distorted evenly, so one true cell can stand for all.
        let middle = survey.middle_shape();
        let is_true = |cell: &CellShape| {
            let errors = survey.errors_of(*cell);
            errors.length.max(errors.area) <= TOLERANCE
        };
        match [middle.unsheared(), middle].into_iter().find(is_true) {
            Some(cell) => Self::flat(Unit::Metre, cell.steps()),
            None if errors.area <= TOLERANCE => Ok(Self { true_sizes: TrueSizes::Areas, ..face_value }),
            None => Ok(Self { true_sizes: TrueSizes::None, ..face_value }),
        }
    }
}

/// A projection that is in neither list is a local one, which is made to be true on its own ground.
fn true_sizes_by_name(method: &str) -> TrueSizes {
    let longest =
        |starts: &str| starts.split(' ').filter(|start| method.starts_with(start)).map(str::len).max();
    match (longest(EQUAL_AREA), longest(COMPROMISES)) {
        (None, None) => TrueSizes::AreasAndLengths,
        (equal_area, compromise) if equal_area > compromise => TrueSizes::Areas,
        _ => TrueSizes::None,
    }
}

fn warn_of_unknown_unit(crs: Option<&Crs>, transform: Transform, shape: (usize, usize), warn: Warn<'_>) {
    let corners = [transform.origin, transform.point(shape.0 as f64, shape.1 as f64)];
    let may_be_degrees =
        transform.cell_size()[0] < 1.0 && corners.iter().all(|[x, y]| x.abs() <= 361.0 && y.abs() <= 91.0);
    let fault = match crs {
        Some(crs) => message!["the unit of its CRS, {crs}, is not known"],
        None if may_be_degrees => message![
            "the map has no CRS, and its coordinates may be degrees: areas and distances are in those units. \
             Give it a CRS"
        ],
        None => return,
    };
    warn(fault.advising(Remedy::GiveCellSize, "gives metres"));
}
