//! Where a map lies on the Earth.

mod crs;
mod epsg;
mod geokeys;
mod projections;
mod wkt;

pub use crs::Crs;
pub(crate) use crs::Measure;
pub(crate) use geokeys::{GeoKeys, tag};

use crate::Result;
use crate::error::bail;

/// From a column and a row to `[x, y]`.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Transform {
    /// The outer corner of the first cell.
    pub(crate) origin: [f64; 2],
    /// The steps to the next column and to the next row.
    pub(crate) across: [f64; 2],
    pub(crate) down: [f64; 2],
}

impl Transform {
    /// From the outer corner of the first cell, and the steps to the next column and the next row.
    pub fn new(origin: [f64; 2], across: [f64; 2], down: [f64; 2]) -> Result<Self> {
        if origin.iter().any(|value| !(-1e100..1e100).contains(value)) {
            bail!("its transform has no usable origin: {origin:?}");
        }
        landbridge::Geometry::affine(across, down)?;
        Ok(Self { origin, across, down })
    }

    /// For a transform whose origin was given as the centre of the first cell.
    pub(crate) fn centred_on_origin(self) -> Self {
        Self { origin: self.point(-0.5, -0.5), ..self }
    }

    pub(crate) fn point(&self, row: f64, col: f64) -> [f64; 2] {
        [0, 1].map(|axis| self.origin[axis] + col * self.across[axis] + row * self.down[axis])
    }

    pub(crate) fn centre(&self, row: f64, col: f64) -> [f64; 2] {
        self.point(row + 0.5, col + 0.5)
    }

    pub(crate) fn cell_size(&self) -> [f64; 2] {
        [self.across, self.down].map(|[x, y]| x.hypot(y))
    }

    pub(crate) fn is_rotated(&self) -> bool {
        self.across[1] != 0.0 || self.down[0] != 0.0
    }

    pub(crate) fn is_north_up(&self) -> bool {
        !self.is_rotated() && self.across[0] > 0.0 && self.down[1] < 0.0
    }
}

/// What is known of a map's position.
#[derive(Debug, Clone, Default)]
pub struct Georeference {
    /// Its coordinates.
    pub transform: Option<Transform>,
    /// What they mean.
    pub crs: Option<Crs>,
}

impl Georeference {
    /// How two maps of the same shape fail to lie on each other, as far as both say where they are.
    pub(crate) fn differs_from(&self, other: &Self, rows: usize, cols: usize) -> Option<String> {
        if let (Some(own), Some(other)) = (&self.crs, &other.crs)
            && own.is_surely_not(other)
        {
            return Some(format!("its CRS is {own}, not {other}"));
        }
        let (own, other) = (self.transform?, other.transform?);
        let tolerance = 0.01 * own.cell_size()[0].min(own.cell_size()[1]);
        let corners = [(0, 0), (0, cols), (rows, 0)]
            .map(|(row, col)| [own, other].map(|map| map.point(row as f64, col as f64)));
        let [own, other] = corners.into_iter().find(|[a, b]| (a[0] - b[0]).hypot(a[1] - b[1]) > tolerance)?;
        Some(format!("it has a corner at {own:?}, not {other:?}"))
    }
}
