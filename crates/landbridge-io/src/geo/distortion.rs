//! How a projected map's cells really lie on the ground.
//!
//! A cell's two sides are measured on the ellipsoid at places all over the map. A flat cell can stand for the map's
//! cells as far as it agrees with all of those, in its area and in its lengths in every direction.

use landbridge::Geometry;

use crate::geo::crs::Crs;
use crate::geo::reprojection::unprojection::Unprojection;
use crate::geo::transform::Transform;

/// Each side of the map is sampled in so many steps.
const STEPS: usize = 16;

/// The scale at a place is measured over so many metres of the projection.
const PROBE: f64 = 10.0;

/// A cell's shape, as the dot products of its steps to the next column and the next row.
#[derive(Debug, Clone, Copy)]
pub(super) struct CellShape {
    across_squared: f64,
    down_squared: f64,
    product: f64,
}

/// The greatest shares by which a flat cell is wrong.
#[derive(Clone, Copy)]
pub(super) struct Errors {
    pub(super) length: f64,
    pub(super) area: f64,
}

impl CellShape {
    pub(super) fn of<const N: usize>(across: [f64; N], down: [f64; N]) -> Self {
        let dot = |a: [f64; N], b: [f64; N]| a.iter().zip(b).map(|(a, b)| a * b).sum();
        Self {
            across_squared: dot(across, across),
            down_squared: dot(down, down),
            product: dot(across, down),
        }
    }

    /// Steps on a plane that make this shape.
    pub(super) fn steps(self) -> [[f64; 2]; 2] {
        let width = self.across_squared.sqrt();
        [[width, 0.0], [self.product / width, self.area() / width]]
    }

    /// The rectangle of the same area and proportions.
    pub(super) fn unsheared(self) -> Self {
        let proportion = (self.across_squared / self.down_squared).sqrt();
        Self {
            across_squared: self.area() * proportion,
            down_squared: self.area() / proportion,
            product: 0.0,
        }
    }

    fn area(self) -> f64 {
        (self.across_squared * self.down_squared - self.product.powi(2)).max(0.0).sqrt()
    }

    /// The ratios of its lengths to the true ones lie between the half axes of Tissot's ellipse.
    fn errors_from(self, truth: Self) -> Errors {
        let area_ratio = self.area() / truth.area();
        let sum_of_squares = (self.across_squared * truth.down_squared
            + self.down_squared * truth.across_squared
            - 2.0 * self.product * truth.product)
            / truth.area().powi(2);
        let [sum, difference] = [2.0, -2.0].map(|sign| (sum_of_squares + sign * area_ratio).max(0.0).sqrt());
        let length = ((sum + difference) / 2.0 - 1.0).max(1.0 - (sum - difference) / 2.0);
        Errors { length, area: (area_ratio - 1.0).abs() }
    }
}

/// The true shapes of cells all over a map.
pub(super) struct Survey {
    unprojection: Unprojection,
    transform: Transform,
    /// Each with its row and column. Places beyond the rim of a world map have none.
    shapes: Vec<([f64; 2], CellShape)>,
    /// [`PROBE`] in columns and in rows.
    probe: [f64; 2],
}

impl Survey {
    /// `None` if the projection is not known, or has no place for the map.
    pub(super) fn new(crs: &Crs, transform: Transform, (rows, cols): (usize, usize)) -> Option<Self> {
        let mut survey = Self {
            unprojection: Unprojection::new(crs)?,
            transform,
            shapes: Vec::new(),
            probe: transform.cell_size().map(|side| PROBE / crs.metres_per_unit() / side),
        };
        let centres = |cells: usize| {
            (0..=STEPS).map(move |step| 0.5 + (step * cells.saturating_sub(1)) as f64 / STEPS as f64)
        };
        let places = centres(rows).flat_map(|row| centres(cols).map(move |col| [row, col]));
        survey.shapes = places.filter_map(|place| Some((place, survey.shape_at(place)?))).collect();
        (!survey.shapes.is_empty()).then_some(survey)
    }

    fn shape_at(&self, [row, col]: [f64; 2]) -> Option<CellShape> {
        let in_space = |row, col| self.unprojection.in_space(self.transform.point(row, col));
        let [cols, rows] = self.probe;
        let (here, right, below) =
            (in_space(row, col)?, in_space(row, col + cols)?, in_space(row + rows, col)?);
        let step = |to: [f64; 3], cells: f64| [0, 1, 2].map(|axis| (to[axis] - here[axis]) / cells);
        Some(CellShape::of(step(right, cols), step(below, rows))).filter(|shape| shape.area() > 0.0)
    }

    pub(super) fn errors_of(&self, flat: CellShape) -> Errors {
        let errors = self.shapes.iter().map(|&(_, truth)| flat.errors_from(truth));
        errors.fold(Errors { length: 0.0, area: 0.0 }, |a, b| Errors {
            length: a.length.max(b.length),
            area: a.area.max(b.area),
        })
    }

    /// The shape in the middle of all that were measured.
    pub(super) fn middle_shape(&self) -> CellShape {
        let middle = |part: fn(&CellShape) -> f64| {
            let values = || self.shapes.iter().map(|(_, shape)| part(shape));
            values().fold(f64::INFINITY, f64::min).midpoint(values().fold(f64::NEG_INFINITY, f64::max))
        };
        CellShape {
            across_squared: middle(|shape| shape.across_squared.sqrt()).powi(2),
            down_squared: middle(|shape| shape.down_squared.sqrt()).powi(2),
            product: middle(|shape| shape.product),
        }
    }

    /// The geometry that measures each row on the ellipsoid, if the rows are the parallels of a cylinder.
    pub(super) fn by_row(&self) -> Option<Geometry> {
        let cylinder = self.unprojection.cylinder.filter(|_| !self.transform.is_rotated())?;
        let lon_lat = |row, col| self.unprojection.lon_lat(self.transform.point(row, col));
        // Latitudes are least certain at the poles, so two inner rows place the rest.
        let [([first, col], _), ([last, _], _)] =
            [self.shapes.first()?, self.shapes.last()?].map(|&place| place);
        let (middle, reach) = (first.midpoint(last), (last - first + 1.0) / 4.0);
        let [upper, lower] = [middle - reach, middle + reach].map(|row| Some((row, lon_lat(row, col)?[1])));
        let degrees = (lon_lat(middle, col + 0.25)?[0] - lon_lat(middle, col)?[0]).abs();
        let width = 4.0 * degrees.min(360.0 - degrees);
        let (semi_major_axis, flattening) = self.unprojection.ellipsoid;
        Geometry::cylindrical(semi_major_axis, flattening, cylinder, width, [upper?, lower?]).ok()
    }
}
