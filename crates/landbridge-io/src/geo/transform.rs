//! The affine map between cells and coordinates.

use serde::{Deserialize, Serialize};

use crate::error::{Result, bail};

/// The affine map from a column and a row to `[x, y]`.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Transform {
    /// The outer corner of the first cell.
    pub origin: [f64; 2],
    /// The steps to the next column and to the next row.
    pub across: [f64; 2],
    pub down: [f64; 2],
}

impl Transform {
    /// Builds it from the outer corner of the first cell, and the steps to the next column and the next row.
    pub fn new(origin: [f64; 2], across: [f64; 2], down: [f64; 2]) -> Result<Self> {
        if origin.iter().any(|value| !(-1e100..1e100).contains(value)) {
            bail!("its transform has no usable origin: {origin:?}");
        }
        landbridge::Geometry::affine(across, down)?;
        Ok(Self { origin, across, down })
    }

    /// Corrects a transform whose origin was given as the centre of the first cell.
    pub fn centred_on_origin(self) -> Self {
        Self { origin: self.point(-0.5, -0.5), ..self }
    }

    pub fn point(&self, row: f64, col: f64) -> [f64; 2] {
        [0, 1].map(|axis| self.origin[axis] + col * self.across[axis] + row * self.down[axis])
    }

    /// The column and the row of a point, with their fractions. The arithmetic is in GDAL's order, so that a
    /// point on a cell's centre or side is rounded to the same side of it.
    pub fn locate(&self, [x, y]: [f64; 2]) -> [f64; 2] {
        let [x0, y0] = self.origin;
        let [a, d] = self.across;
        let [b, e] = self.down;
        if !self.is_rotated() {
            return [-x0 / a + x * a.recip(), -y0 / e + y * e.recip()];
        }
        let scale = self.determinant().recip();
        [
            (b * y0 - x0 * e) * scale + x * (e * scale) + y * (-b * scale),
            (x0 * d - a * y0) * scale + x * (-d * scale) + y * (a * scale),
        ]
    }

    /// The area of a cell, which is negative if the map is drawn the usual way, with north at the top.
    pub fn determinant(&self) -> f64 {
        self.across[0] * self.down[1] - self.across[1] * self.down[0]
    }

    pub fn centre(&self, row: f64, col: f64) -> [f64; 2] {
        self.point(row + 0.5, col + 0.5)
    }

    pub fn cell_size(&self) -> [f64; 2] {
        [self.across, self.down].map(|[x, y]| x.hypot(y))
    }

    pub fn is_rotated(&self) -> bool {
        self.across[1] != 0.0 || self.down[0] != 0.0
    }

    pub fn is_north_up(&self) -> bool {
        !self.is_rotated() && self.across[0] > 0.0 && self.down[1] < 0.0
    }
}
