//! The choices that are made when a map is labelled.

use crate::grid::Grid;
use crate::grid::geometry::Geometry;
use landbridge_support::connectivity::Connectivity;
use landbridge_support::control::Control;
use landbridge_support::error::{Result, invalid};

/// How a map is labelled. The choices hold for every later question to its regions.
#[derive(Debug, Clone, Default)]
pub struct LabelOptions {
    pub(crate) connectivity: Connectivity,
    pub(crate) geometry: Geometry,
    pub(crate) control: Control,
    min_cells: u64,
    min_area: f64,
}

impl LabelOptions {
    /// Connectivity 4, square cells of side 1, regions of every size, and all cores.
    pub fn new() -> Self {
        Self::default()
    }

    /// Which cells touch.
    pub fn connectivity(mut self, connectivity: Connectivity) -> Self {
        self.connectivity = connectivity;
        self
    }

    /// How cells lie on the ground.
    pub fn geometry(mut self, geometry: Geometry) -> Self {
        self.geometry = geometry;
        self
    }

    /// Threads, progress and cancellation.
    pub fn control(mut self, control: Control) -> Self {
        self.control = control;
        self
    }

    /// Regions of fewer cells become gap before regions are numbered.
    pub fn min_cells(mut self, cells: u64) -> Self {
        self.min_cells = cells;
        self
    }

    /// Regions of less area, in the geometry's unit squared, become gap before regions are numbered.
    pub fn min_area(mut self, area: f64) -> Self {
        self.min_area = area;
        self
    }

    pub(crate) fn check(&self, grid: &Grid) -> Result<()> {
        if self.min_area.is_nan() || self.min_area < 0.0 {
            return invalid(format!("the least area must be 0 or more, not {}", self.min_area));
        }
        self.geometry.check(grid.rows())
    }

    pub(crate) fn drops_regions(&self) -> bool {
        self.min_cells > 1 || self.min_area > 0.0
    }

    /// From each region's cells and area, its number once the small ones are gone, or 0. Indexed from 1.
    pub(crate) fn survivors(&self, regions: impl ExactSizeIterator<Item = (u64, f64)>) -> Result<Vec<u32>> {
        // A region of just the least area stays, although 0.81 ha is a hair more than 8100 m² in binary.
        let min_area = self.min_area * (1.0 - 1e-12);
        let (mut numbers, mut count) = (landbridge_support::memory::zeroed(regions.len() + 1)?, 0);
        for (number, (cells, area)) in numbers[1..].iter_mut().zip(regions) {
            if cells >= self.min_cells && area >= min_area {
                count += 1;
                *number = count;
            }
        }
        Ok(numbers)
    }
}
