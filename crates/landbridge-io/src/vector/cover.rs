//! The cells of a map that some shapes hold, and which feature holds each.
//!
//! They are kept as runs along rows, so their memory follows the shapes' outlines and not their area, and any
//! window finds its own by a binary search.

use std::ops::Range;

use landbridge::Control;
use landbridge_support::job::{Job, pieces};
use landbridge_support::memory::{collect, push, reserve, zeroed};
use serde::{Deserialize, Serialize};

use crate::error::{Error, Result, bail};
use crate::geo::Georeference;
use crate::geo::crs::Crs;
use crate::message::Warn;
use crate::raster::window::Window;
use crate::vector::extent::Extent;
use crate::vector::geometry::Geometry;
use crate::vector::placing::{Frame, place};
use crate::vector::runs::{Run, between, uppermost};
use crate::vector::scan::Scanner;
use crate::vector::shapes::Shapes;

/// The map is scanned in at most so many strips. Each looks at every edge of the parts that reach into it, and
/// holds their runs before overlaps are removed: more strips would take more time, and fewer more memory.
const STRIPS: usize = 64;

/// The cells that some shapes hold. It takes 12 bytes for each run and 16 for each row.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Cover {
    /// From left to right, and none overlaps another.
    rows: Vec<Box<[Run]>>,
}

impl Cover {
    /// Reprojects shapes to a map of so many rows and columns. A later feature lies over an earlier one.
    /// Fails if they miss the map altogether.
    pub fn of_shapes(
        shapes: &Shapes,
        place_of_map: &Georeference,
        shape: (usize, usize),
        control: &Control,
        warn: Warn<'_>,
    ) -> Result<Self> {
        Ok(Self::place(shapes, &Frame::new(place_of_map, shape), later_on_top, control, warn)?.0)
    }

    /// The same, but a polygon holds every cell whose inside it overlaps, so that nothing slips through a thin one.
    pub fn of_barriers(
        shapes: &Shapes,
        place_of_map: &Georeference,
        shape: (usize, usize),
        control: &Control,
        warn: Warn<'_>,
    ) -> Result<Self> {
        let map = Frame { polygons_are_barriers: true, ..Frame::new(place_of_map, shape) };
        Ok(Self::place(shapes, &map, later_on_top, control, warn)?.0)
    }

    /// The cover of some shapes, with those shapes in the map's columns and rows.
    pub(super) fn place(
        shapes: &Shapes,
        map: &Frame<'_>,
        flatten: impl Fn(usize, Vec<Run>) -> Result<Box<[Run]>> + Sync,
        control: &Control,
        warn: Warn<'_>,
    ) -> Result<(Self, Vec<Geometry>)> {
        let cover = || {
            if shapes.geometry.parts.is_empty() {
                bail!("it holds no shape");
            }
            let placed = place(shapes, map, control, warn)?;
            let cover = Self::scan(&placed, map, flatten, control)?;
            if cover.misses(&placed, map) {
                return Err(missed(Extent::of(&shapes.geometry.points), shapes.crs.as_ref(), map));
            }
            Ok((cover, placed))
        };
        cover().map_err(|error| error.in_file(&shapes.name))
    }

    /// `flatten(row, runs)` decides what shows of the runs of a row, which may overlap.
    pub(super) fn scan(
        batches: &[Geometry],
        map: &Frame<'_>,
        flatten: impl Fn(usize, Vec<Run>) -> Result<Box<[Run]>> + Sync,
        control: &Control,
    ) -> Result<Self> {
        let mut parts = Vec::new();
        for batch in batches {
            reserve(&mut parts, batch.parts.len())?;
            parts.extend(batch.parts.iter().map(|part| (Extent::of(batch.points_of(part)), batch, part)));
        }
        let job = Job::new(control, "burning shapes", map.rows);
        let strips = job.map(pieces(0..map.rows, map.rows.div_ceil(STRIPS).max(STRIPS)), |rows| {
            let strip = Extent { min: [0.0, rows.start as f64], max: [map.cols as f64, rows.end as f64] };
            let mut scanner = Scanner::new(map, rows.clone());
            for (_, batch, part) in parts.iter().filter(|(extent, ..)| extent.overlaps(&strip)) {
                scanner.add(batch, part)?;
            }
            job.advance(rows.len())?;
            rows.zip(scanner.runs).map(|(row, runs)| flatten(row, runs)).collect::<Result<Vec<_>>>()
        })?;
        let mut rows = Vec::new();
        reserve(&mut rows, map.rows)?;
        rows.extend(strips.into_iter().flatten());
        Ok(Self { rows })
    }

    /// Whether the shapes that it was made from hold no cell, and have no vertex on the map either.
    pub(super) fn misses(&self, batches: &[Geometry], map: &Frame<'_>) -> bool {
        let whole = Extent { min: [0.0; 2], max: [map.cols as f64, map.rows as f64] };
        self.rows.iter().all(|runs| runs.is_empty())
            && !batches.iter().flat_map(|batch| &batch.points).any(|&point| whole.holds(point))
    }

    /// The smallest window around its cells, if it has any.
    pub fn bounds(&self) -> Option<Window> {
        let first_row = self.rows.iter().position(|runs| !runs.is_empty())?;
        let last_row = self.rows.iter().rposition(|runs| !runs.is_empty())?;
        let start = self.rows.iter().filter_map(|runs| runs.first()).map(|run| run.start).min()?;
        let end = self.rows.iter().filter_map(|runs| runs.last()).map(|run| run.end).max()?;
        Some(Window { rows: first_row..last_row + 1, cols: start as usize..end as usize })
    }

    /// Its cells within a window, counted from that window's corner.
    pub fn crop(&self, window: &Window) -> Result<Self> {
        let mut rows = Vec::new();
        for row in window.rows.clone() {
            let runs = self.runs_in(&Window { rows: row..row + 1, cols: window.cols.clone() });
            let runs =
                runs.map(|(cols, feature)| Run { start: cols.start as u32, end: cols.end as u32, feature });
            push(&mut rows, runs.collect())?;
        }
        Ok(Self { rows })
    }

    /// Those of its cells that another cover of the same map has too.
    pub fn within(&self, area: &Self) -> Result<Self> {
        let rows = self.rows.iter().zip(&area.rows).map(|(runs, allowed)| {
            allowed.iter().flat_map(|allowed| between(runs, allowed.start, allowed.end)).collect()
        });
        Ok(Self { rows: collect(rows)? })
    }

    pub fn cell_count(&self) -> u64 {
        self.cells_by_row().sum()
    }

    /// How many cells it has in each row.
    pub fn cells_by_row(&self) -> impl Iterator<Item = u64> {
        self.rows.iter().map(|runs| runs.iter().map(|run| u64::from(run.end - run.start)).sum())
    }

    /// The feature of each run.
    pub fn features(&self) -> impl Iterator<Item = u32> {
        self.rows.iter().flatten().map(|run| run.feature)
    }

    /// Its runs within a window, each as the indices of cells in that window's scan order, with its feature.
    pub fn runs_in(&self, window: &Window) -> impl Iterator<Item = (Range<usize>, u32)> + use<'_> {
        let Range { start: left, end: right } = window.cols;
        self.rows[window.rows.clone()].iter().enumerate().flat_map(move |(row, runs)| {
            let index = move |col: u32| row * (right - left) + col as usize - left;
            between(runs, left as u32, right as u32)
                .map(move |run| (index(run.start)..index(run.end), run.feature))
        })
    }

    /// For each cell of a window, whether no shape holds it.
    pub fn outside(&self, window: &Window) -> Result<Vec<bool>> {
        let mut outside = zeroed(window.len())?;
        outside.fill(true);
        self.runs_in(window).for_each(|(cells, _)| outside[cells].fill(false));
        Ok(outside)
    }
}

pub(super) fn later_on_top(_row: usize, runs: Vec<Run>) -> Result<Box<[Run]>> {
    uppermost(runs, |_| ())
}

pub(super) fn missed(extent: Extent, crs: Option<&Crs>, map: &Frame<'_>) -> Error {
    let in_crs = |crs: Option<&Crs>| crs.map(|crs| format!(" in {crs}")).unwrap_or_default();
    let is_misnamed =
        crs.and_then(Crs::full_turn).is_some_and(|turn| extent.max[1].max(-extent.min[1]) > turn);
    let hint =
        if is_misnamed { ". Those are not degrees, so the file does not name its true CRS" } else { "" };
    Error::data(format_args!(
        "it misses the map, which covers {}{}. It covers {extent}{}{hint}",
        map.extent,
        in_crs(map.crs),
        in_crs(crs)
    ))
}
