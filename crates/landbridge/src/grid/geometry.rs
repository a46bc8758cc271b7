//! The size of cells on the ground.

use geographiclib_rs::{Geodesic, InverseGeodesic};

use crate::grid::cell::At;
use crate::grid::cylinder::{Cylinder, zone};
use landbridge_support::error::{Result, invalid};

/// How cells lie on the ground. It gives areas, perimeters and the lengths of the `Euclidean`, `Edge` and
/// `Cost` routes their unit. The default is squares of side 1.
#[derive(Debug, Clone, Copy)]
pub struct Geometry(pub(crate) Surface);

#[derive(Debug, Clone, Copy)]
pub(crate) enum Surface {
    Flat { across: [f64; 2], down: [f64; 2] },
    Ellipsoid(LonLat),
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct LonLat {
    semi_major_axis: f64,
    flattening: f64,
    /// `None` if the rows are in degrees.
    cylinder: Option<Cylinder>,
    /// The outer edge of row 0, and what each row adds, in degrees or as the cylinder's ordinates.
    first_edge: f64,
    height: f64,
    /// In degrees.
    width: f64,
}

/// The measures of one cell.
#[derive(Clone, Copy)]
pub(crate) struct CellSize {
    pub(crate) area: f64,
    /// The side shared with the row before.
    pub(crate) top: f64,
    pub(crate) bottom: f64,
    pub(crate) side: f64,
}

impl Default for Geometry {
    fn default() -> Self {
        Self(Surface::Flat { across: [1.0, 0.0], down: [0.0, 1.0] })
    }
}

impl Geometry {
    /// Rectangular cells on a plane.
    pub fn rectangular(width: f64, height: f64) -> Result<Self> {
        if !(width > 0.0 && height > 0.0) {
            return invalid(format!("a cell size must be above 0, and {width} by {height} is not"));
        }
        Self::affine([width, 0.0], [0.0, height])
    }

    /// Cells on a plane, rotated or sheared too, by the `[x, y]` steps to the next column and the next row.
    pub fn affine(across: [f64; 2], down: [f64; 2]) -> Result<Self> {
        let sane = |size: f64| (1e-100..1e100).contains(&size);
        if !(sane(cross(across, down)) && sane(norm(across)) && sane(norm(down))) {
            return invalid(format!(
                "steps of {across:?} and {down:?} do not make a cell with a usable area"
            ));
        }
        Ok(Self(Surface::Flat { across, down }))
    }

    /// Longitude/latitude cells on an ellipsoid, measured in the unit of its `semi_major_axis`.
    ///
    /// `first_edge` is the latitude of the outer edge of row 0, and `height` the latitude that each row
    /// adds: negative where north is up. These and `width` are in degrees.
    pub fn lon_lat(
        semi_major_axis: f64,
        flattening: f64,
        first_edge: f64,
        width: f64,
        height: f64,
    ) -> Result<Self> {
        if !((1e-9..1e30).contains(&semi_major_axis) && (0.0..0.5).contains(&flattening)) {
            return invalid(format!(
                "an axis of {semi_major_axis} and a flattening of {flattening} make no ellipsoid"
            ));
        }
        if !((1e-12..=360.0).contains(&width.abs()) && (1e-12..=180.0).contains(&height.abs())) {
            return invalid(format!("cells of {width} by {height} degrees do not fit on the globe"));
        }
        Ok(Self(Surface::Ellipsoid(LonLat {
            semi_major_axis,
            flattening,
            cylinder: None,
            first_edge,
            width: width.abs(),
            height,
        })))
    }

    /// The area of each cell of a row.
    pub fn cell_area(&self, row: usize) -> f64 {
        self.size_in(row).area
    }

    /// A function for the ground distance between the centres of two cells, each `(row, col)`.
    pub fn distance(&self) -> impl Fn((usize, usize), (usize, usize)) -> f64 + use<> {
        let ruler = self.ruler();
        move |from, to| ruler(At::new(from.0, from.1), At::new(to.0, to.1))
    }

    /// The cells of a cylindrical projection, each `width` degrees wide, measured on its ellipsoid.
    ///
    /// Two `parallels` place the rows. Each is so many rows from the outer edge of row 0, and its latitude.
    pub fn cylindrical(
        semi_major_axis: f64,
        flattening: f64,
        cylinder: Cylinder,
        width: f64,
        parallels: [(f64, f64); 2],
    ) -> Result<Self> {
        let e = (flattening * (2.0 - flattening)).sqrt();
        let [(rows, y), (other_rows, other_y)] =
            parallels.map(|(rows, latitude)| (rows, cylinder.ordinate(latitude, e)));
        let height = (other_y - y) / (other_rows - rows);
        let mut geometry = Self::lon_lat(semi_major_axis, flattening, y - rows * height, width, height)?;
        if let Surface::Ellipsoid(globe) = &mut geometry.0 {
            globe.cylinder = Some(cylinder);
        }
        Ok(geometry)
    }

    /// Checks that a map of so many rows stays between the poles.
    pub(crate) fn check(&self, rows: usize) -> Result<()> {
        let Surface::Ellipsoid(globe @ LonLat { cylinder: None, .. }) = self.0 else { return Ok(()) };
        // A row may be centred on a pole, give or take the rounding in a file's header.
        let limit = 90.0 + 0.75 * globe.height.abs();
        let edges = [globe.first_edge, globe.first_edge + rows as f64 * globe.height];
        if edges.iter().all(|edge| edge.abs() <= limit) {
            return Ok(());
        }
        invalid(format!(
            "the map runs from latitude {} to {}, past a pole: is it really in degrees?",
            edges[0], edges[1]
        ))
    }

    /// The size that all cells share, on a plane.
    pub(crate) fn uniform_size(&self) -> Option<CellSize> {
        matches!(self.0, Surface::Flat { .. }).then(|| self.size_in(0))
    }

    pub(crate) fn size_in(&self, row: usize) -> CellSize {
        match self.0 {
            Surface::Flat { across, down } => CellSize {
                area: cross(across, down),
                top: norm(across),
                bottom: norm(across),
                side: norm(down),
            },
            Surface::Ellipsoid(globe) => globe.size_in(row as f64),
        }
    }

    /// Whether the sides of a cell are not at right angles, which the `Euclidean` and `Edge` routes refuse.
    pub fn is_sheared(&self) -> bool {
        let Surface::Flat { across, down } = self.0 else { return false };
        (across[0] * down[0] + across[1] * down[1]).abs() > 1e-9 * cross(across, down)
    }

    /// A function for the ground distance between two cell centres.
    pub(crate) fn ruler(&self) -> Box<dyn Fn(At, At) -> f64> {
        let difference = |a: u32, b: u32| f64::from(b) - f64::from(a);
        match self.0 {
            Surface::Flat { across, down } => Box::new(move |a, b| {
                let (rows, cols) = (difference(a.row, b.row), difference(a.col, b.col));
                norm([0, 1].map(|axis| rows * down[axis] + cols * across[axis]))
            }),
            Surface::Ellipsoid(globe) => {
                let geodesic = Geodesic::new(globe.semi_major_axis, globe.flattening);
                let latitude = move |at: At| globe.latitude(f64::from(at.row) + 0.5);
                Box::new(move |a, b| {
                    geodesic.inverse(latitude(a), 0.0, latitude(b), difference(a.col, b.col) * globe.width)
                })
            }
        }
    }

    /// The columns that go once around the globe, unless the cells lie on a plane.
    pub fn period(&self) -> Option<f64> {
        let Surface::Ellipsoid(globe) = self.0 else { return None };
        Some(globe.period())
    }

    /// The latitude so many rows from the outer edge of row 0, unless the cells lie on a plane.
    pub fn latitude(&self, rows: f64) -> Option<f64> {
        let Surface::Ellipsoid(globe) = self.0 else { return None };
        Some(globe.latitude(rows))
    }

    /// Whether so many columns go right round the globe, so that the last meets the first or repeats it.
    pub fn goes_round(&self, cols: usize) -> bool {
        self.period().is_some_and(|period| (0.0..=1.0).contains(&(cols as f64 - period.round())))
    }

    /// The geometry in which the centre of each cell is where this one has that cell's top left corner.
    pub(crate) fn of_corners(self) -> Self {
        let Surface::Ellipsoid(globe) = self.0 else { return self };
        Self(Surface::Ellipsoid(LonLat { first_edge: globe.first_edge - globe.height / 2.0, ..globe }))
    }
}

impl LonLat {
    /// The columns that go once around the globe.
    pub(crate) fn period(&self) -> f64 {
        360.0 / self.width
    }

    /// The latitude, in degrees, so many rows from the first edge.
    fn latitude(&self, rows: f64) -> f64 {
        let cylinder = self.cylinder.unwrap_or(Cylinder::Equidistant);
        cylinder.latitude(self.first_edge + rows * self.height, self.eccentricity_squared().sqrt())
    }

    fn eccentricity_squared(&self) -> f64 {
        self.flattening * (2.0 - self.flattening)
    }

    /// The radius of the parallel so many rows from the first edge, and its height over the equator's plane.
    fn parallel(&self, rows: f64) -> (f64, f64) {
        let (sin, cos) = self.latitude(rows).to_radians().sin_cos();
        let e2 = self.eccentricity_squared();
        let normal = self.semi_major_axis / (1.0 - e2 * sin * sin).sqrt();
        (normal * cos, normal * (1.0 - e2) * sin)
    }

    /// The area from the equator to the parallel, for one radian of longitude.
    fn zone_area(&self, rows: f64) -> f64 {
        let (sin, e2) = (self.latitude(rows).to_radians().sin(), self.eccentricity_squared());
        self.semi_major_axis.powi(2) * (1.0 - e2) / 2.0 * zone(sin, e2)
    }

    fn size_in(&self, row: f64) -> CellSize {
        let width = self.width.to_radians();
        let geodesic = Geodesic::new(self.semi_major_axis, self.flattening);
        CellSize {
            area: (self.zone_area(row + 1.0) - self.zone_area(row)).abs() * width,
            top: self.parallel(row).0 * width,
            bottom: self.parallel(row + 1.0).0 * width,
            side: geodesic.inverse(self.latitude(row), 0.0, self.latitude(row + 1.0), 0.0),
        }
    }

    /// A cell's centre in space, where distances are chords.
    pub(crate) fn centre(&self, at: At) -> [f64; 3] {
        let (radius, z) = self.parallel(f64::from(at.row) + 0.5);
        let (sin, cos) = (f64::from(at.col) * self.width).to_radians().sin_cos();
        [radius * cos, radius * sin, z]
    }
}

fn norm([x, y]: [f64; 2]) -> f64 {
    (x * x + y * y).sqrt()
}

fn cross(a: [f64; 2], b: [f64; 2]) -> f64 {
    (a[0] * b[1] - a[1] * b[0]).abs()
}
