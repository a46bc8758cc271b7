//! The cells of a map that some shapes hold, and which feature holds each.
//!
//! They are kept as runs along rows, so their memory follows the shapes' outlines and not their area, and any
//! window finds its own by a binary search. A later feature lies over an earlier one.

use std::ops::Range;

use landbridge::Control;
use landbridge_support::job::{Job, pieces};
use landbridge_support::memory::{collect, push, reserve, zeroed};

use crate::error::{Error, Result, bail};
use crate::geo::Georeference;
use crate::geo::crs::Crs;
use crate::message::Warn;
use crate::raster::window::Window;
use crate::vector::extent::Extent;
use crate::vector::geometry::{Geometry, Kind};
use crate::vector::placing::{Frame, place};
use crate::vector::runs::{Run, between, uppermost};
use crate::vector::scan::Scanner;
use crate::vector::shapes::Shapes;

/// The map is scanned in at most so many strips. Each looks at every edge of the parts that reach into it, and
/// holds their runs before overlaps are removed: more strips would take more time, and fewer more memory.
const STRIPS: usize = 64;

/// The cells that some shapes hold. It takes 12 bytes for each run and 16 for each row.
#[derive(Debug, Clone)]
pub struct Cover {
    /// From left to right, and none overlaps another.
    rows: Vec<Box<[Run]>>,
}

impl Cover {
    /// Reprojects shapes to a map of so many rows and columns. Fails if they miss it altogether.
    pub fn of_shapes(
        shapes: &Shapes,
        place_of_map: &Georeference,
        shape: (usize, usize),
        control: &Control,
        warn: Warn<'_>,
    ) -> Result<Self> {
        let map = Frame::new(place_of_map, shape);
        let cover = || {
            if shapes.geometry.parts.is_empty() {
                bail!("it holds no shape");
            }
            let placed = place(shapes, &map, control, warn)?;
            Self::scan(&placed, &map, control)?
                .ok_or_else(|| missed(Extent::of(&shapes.geometry.points), shapes.crs.as_ref(), &map))
        };
        cover().map_err(|error| error.in_file(&shapes.name))
    }

    /// Of a box in the map's coordinates: the least x and y, and then the greatest.
    pub fn of_box(
        [west, south, east, north]: [f64; 4],
        place_of_map: &Georeference,
        shape: (usize, usize),
        control: &Control,
    ) -> Result<Self> {
        let map = Frame::new(place_of_map, shape);
        let corners = [[west, south], [west, north], [east, north], [east, south]];
        let mut placed = Geometry::default();
        placed.add_path(corners.into_iter().map(|corner| map.transform.locate(corner)))?;
        placed.end_part(Kind::Polygon, 0)?;
        Self::scan(&[placed], &map, control)?.ok_or_else(|| missed(Extent::of(&corners), None, &map))
    }

    /// `None` if the shapes hold no cell, and have no vertex on the map either.
    fn scan(batches: &[Geometry], map: &Frame<'_>, control: &Control) -> Result<Option<Self>> {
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
            scanner.runs.into_iter().map(uppermost).collect::<Result<Vec<_>>>()
        })?;
        let mut rows = Vec::new();
        reserve(&mut rows, map.rows)?;
        rows.extend(strips.into_iter().flatten());

        let whole = Extent { min: [0.0; 2], max: [map.cols as f64, map.rows as f64] };
        let touches_map = rows.iter().any(|runs| !runs.is_empty())
            || batches.iter().flat_map(|batch| &batch.points).any(|&point| whole.holds(point));
        Ok(touches_map.then_some(Self { rows }))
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
        self.rows.iter().flatten().map(|run| u64::from(run.end - run.start)).sum()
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

fn missed(extent: Extent, crs: Option<&Crs>, map: &Frame<'_>) -> Error {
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
