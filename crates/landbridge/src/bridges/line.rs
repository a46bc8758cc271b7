//! Drawing the cells between a bridge's ends.

use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::bridges::euclidean::corners::nearest_corners;
use crate::bridges::options::Route;
use crate::bridges::span::Span;
use crate::grid::Grid;
use crate::grid::cell::{At, Cell};
use crate::grid::geometry::Geometry;
use crate::regions::Regions;
use landbridge_support::connectivity::Connectivity;
use landbridge_support::error::Result;
use landbridge_support::memory;

pub(super) struct LineCells {
    grid: Arc<Grid>,
    connectivity: Connectivity,
    /// The columns that go once around the globe, for lines that may cross the date line.
    period: Option<f64>,
    /// What decides which corners are nearest, for lines that run between corners.
    corner_geometry: Option<Geometry>,
    detours: Detours,
}

impl LineCells {
    pub(super) fn new(grid: Arc<Grid>, connectivity: Connectivity, period: Option<f64>) -> Self {
        Self { grid, connectivity, period, corner_geometry: None, detours: Detours::default() }
    }

    /// The lines of a route's bridges.
    pub(super) fn of_route(regions: &Regions, route: Route) -> Self {
        let geometry = regions.options.geometry;
        let period = geometry.period().filter(|_| matches!(route, Route::Euclidean | Route::Edge));
        Self {
            corner_geometry: (route == Route::Edge).then_some(geometry),
            ..Self::new(regions.grid.clone(), regions.connectivity(), period)
        }
    }

    /// The same lines over another grid of the same size.
    pub(super) fn over(self, grid: Arc<Grid>) -> Self {
        Self { grid, ..self }
    }

    pub(super) fn with_detours(self, detours: Detours) -> Self {
        Self { detours, ..self }
    }

    /// The corners of two cells that their line runs between, if it does not run between their centres.
    pub(super) fn corners(&self, start: At, end: At) -> Option<[At; 2]> {
        Some(nearest_corners(self.corner_geometry?, start, end))
    }

    /// The [course](Self::course), with the side cells of a detour.
    pub(super) fn cells(&self, ends: [At; 2]) -> Result<Vec<At>> {
        match self.detours.ranges.get(&ends) {
            Some([_, cells]) => memory::collect(self.detours.cells[cells.clone()].iter().copied()),
            None => self.course(ends),
        }
    }

    /// The gap cells of Bresenham's line from `first` to `last`, which is not in an earlier row; or those of
    /// their detour.
    pub(super) fn course(&self, [first, last]: [At; 2]) -> Result<Vec<At>> {
        if let Some([course, _]) = self.detours.ranges.get(&[first, last]) {
            return memory::collect(self.detours.cells[course.clone()].iter().copied());
        }
        let mut across = i64::from(last.col) - i64::from(first.col);
        let wrap = self
            .period
            .filter(|period| across.abs() as f64 > period / 2.0)
            .map(|period| period.round() as i64);
        across -= across.signum() * wrap.unwrap_or(0);
        let (rows, cols) = (i64::from(last.row - first.row), across.abs());

        let mut cells = Vec::new();
        let (mut down, mut along) = (0, 0);
        while (down, along) != (rows, cols) {
            // Of the steps that are allowed, the one that stays closest to the true line.
            let drift = |(down, along): (i64, i64)| (down * cols - along * rows).abs();
            let steps = [(down, along + 1), (down + 1, along), (down + 1, along + 1)];
            let allowed = match self.connectivity {
                Connectivity::Four => [true, true, false],
                Connectivity::Eight => [cols > rows, rows > cols, true],
            };
            let steps = steps
                .into_iter()
                .zip(allowed)
                .filter(|&(to, allowed)| allowed && to.0 <= rows && to.1 <= cols);
            (down, along) = steps.map(|(to, _)| to).min_by_key(|&to| drift(to)).unwrap_or((rows, cols));

            let col = i64::from(first.col) + along * across.signum();
            let col = wrap.map_or(col, |period| col.rem_euclid(period));
            let (row, col) = ((i64::from(first.row) + down) as usize, col as usize);
            if (down, along) != (rows, cols) && self.grid.get(row, col) == Some(Cell::Gap) {
                memory::push(&mut cells, At::new(row, col))?;
            }
        }
        Ok(cells)
    }
}

/// The cells of the bridges that do not follow their lines.
#[derive(Default)]
pub(super) struct Detours {
    cells: Vec<At>,
    /// The places of each bridge's course and of all its cells, by its two ends in scan order.
    ranges: FxHashMap<[At; 2], [Range<usize>; 2]>,
}

impl Detours {
    /// The `course`, and the `cells` that hold it, run from the end that is first in scan order.
    pub(super) fn insert(&mut self, span: &Span, course: &[At], cells: &[At]) -> Result<()> {
        let mut store = |cells: &[At]| {
            memory::append(&mut self.cells, cells).map(|()| self.cells.len() - cells.len()..self.cells.len())
        };
        let of_course = store(course)?;
        let of_cells = if cells == course { of_course.clone() } else { store(cells)? };
        memory::reserve_entry(&mut self.ranges)?;
        self.ranges.insert(span.ends(), [of_course, of_cells]);
        Ok(())
    }
}
