//! Squared distances between cells, and lower bounds on them between rectangles.
//!
//! A cell's *points* are its centre on the `Euclidean` route, and its four corners on the `Edge` route.
//! Either way they lie on a lattice, on which cell `(row, col)` has the points from `(row, col)` to `(row +
//! extent, col + extent)`, with an extent of 0 or 1.

use std::f64::consts::PI;

use crate::bridges::euclidean::bounds::Bounds;
use crate::bridges::options::Route;
use crate::grid::cell::At;
use crate::grid::geometry::{Geometry, LonLat, Surface};
use crate::regions::Regions;
use landbridge_support::connectivity::Connectivity;
use landbridge_support::error::Result;
use landbridge_support::memory;

pub(super) struct Metric {
    extent: u32,
    lattice: Lattice,
}

enum Lattice {
    Flat {
        height: f64,
        width: f64,
    },
    Ellipsoid(Chords),
    /// The cells of a `Path` that nothing blocks.
    Steps(Connectivity),
}

impl Metric {
    pub(super) fn new(regions: &Regions, route: Route) -> Result<Self> {
        let extent = usize::from(route == Route::Edge);
        let points = points_of(regions.options.geometry, route);
        let lattice = match points.0 {
            _ if route == Route::Path => Lattice::Steps(regions.connectivity()),
            Surface::Flat { .. } => {
                let cell = points.size_in(0);
                Lattice::Flat { height: cell.side, width: cell.top }
            }
            Surface::Ellipsoid(globe) => Lattice::Ellipsoid(Chords::new(
                globe,
                regions.grid.rows() + extent,
                regions.grid.cols() + extent,
            )?),
        };
        Ok(Self { extent: extent as u32, lattice })
    }

    /// The squared distance between the nearest points of two cells.
    #[inline(always)]
    pub(super) fn between_cells(&self, a: At, b: At) -> f64 {
        match &self.lattice {
            Lattice::Flat { .. } | Lattice::Steps(_) => self.lower_bound(Bounds::of(a), Bounds::of(b)),
            Lattice::Ellipsoid(chords) => chords.between_cells(a, b, self.extent),
        }
    }

    /// At most the squared distance between any cell of `a` and any cell of `b`.
    #[inline(always)]
    pub(super) fn lower_bound(&self, a: Bounds, b: Bounds) -> f64 {
        match &self.lattice {
            Lattice::Flat { height, width } => {
                let [rows, cols] = a.apart(b).map(|cells| f64::from(cells.saturating_sub(self.extent)));
                (rows * height).powi(2) + (cols * width).powi(2)
            }
            Lattice::Ellipsoid(chords) => chords.lower_bound(self.points(a), self.points(b)),
            Lattice::Steps(connectivity) => {
                let [rows, cols] = a.apart(b);
                let steps = if *connectivity == Connectivity::Four { rows + cols } else { rows.max(cols) };
                f64::from(steps.saturating_sub(1)).powi(2)
            }
        }
    }

    #[inline(always)]
    fn points(&self, Bounds { first, last }: Bounds) -> Bounds {
        Bounds { first, last: At { row: last.row + self.extent, col: last.col + self.extent } }
    }
}

/// The geometry whose cell centres are a route's points.
pub(super) fn points_of(geometry: Geometry, route: Route) -> Geometry {
    if route == Route::Edge { geometry.of_corners() } else { geometry }
}

/// A circle of latitude.
#[derive(Clone, Copy)]
pub(super) struct Parallel {
    radius: f64,
    /// The circle's height over the plane of the equator.
    height: f64,
}

impl Parallel {
    pub(super) fn through(globe: LonLat, row: u32) -> Self {
        let [radius, _, height] = globe.centre(At { row, col: 0 });
        Self { radius, height }
    }

    /// The squared chord to a point of another parallel, by the law of cosines. `turn` is their [`turn`].
    #[inline(always)]
    pub(super) fn squared_chord(self, other: Self, turn: f64) -> f64 {
        (self.height - other.height).powi(2)
            + (self.radius - other.radius).powi(2)
            + self.radius * other.radius * turn
    }
}

/// The squared chord of a unit circle between two longitudes that are so many columns apart.
pub(super) fn turn(globe: LonLat, cols: u32) -> f64 {
    let circles = f64::from(cols) / globe.period();
    (2.0 * (PI * (circles - circles.round())).sin()).powi(2)
}

/// Straight lines through an ellipsoid, from tables, so that the search needs no trigonometry.
struct Chords {
    /// The parallel of each row of points.
    parallels: Vec<Parallel>,
    /// The row nearest to the equator. Radii grow towards it from both sides.
    widest: u32,
    /// The [`turn`] of each difference in columns.
    turns: Vec<f64>,
    period: f64,
}

impl Chords {
    fn new(globe: LonLat, rows: usize, cols: usize) -> Result<Self> {
        let parallels = memory::collect((0..rows as u32).map(|row| Parallel::through(globe, row)))?;
        let widest = (0..).zip(&parallels).max_by(|a, b| a.1.radius.total_cmp(&b.1.radius));
        Ok(Self {
            widest: widest.map_or(0, |(row, _)| row),
            turns: memory::collect((0..cols as u32).map(|cols| turn(globe, cols)))?,
            period: globe.period(),
            parallels,
        })
    }

    #[inline(always)]
    fn between_cells(&self, a: At, b: At, extent: u32) -> f64 {
        let cols = a.col.abs_diff(b.col);
        let turns = &self.turns[cols.saturating_sub(extent) as usize..=(cols + extent) as usize];
        let turn = turns.iter().copied().fold(f64::INFINITY, lesser);
        let parallels = |row: u32| &self.parallels[row as usize..=(row + extent) as usize];
        let mut least = f64::INFINITY;
        for one in parallels(a.row) {
            for &other in parallels(b.row) {
                least = lesser(least, one.squared_chord(other, turn));
            }
        }
        least
    }

    /// Each term of [`Parallel::squared_chord`] at its least.
    #[inline(always)]
    fn lower_bound(&self, a: Bounds, b: Bounds) -> f64 {
        // The tables are in order only up to rounding.
        const MARGIN: f64 = 1.0 - 1e-12;
        let lower_top = a.first.row.max(b.first.row);
        let upper_bottom = a.last.row.min(b.last.row).min(lower_top);
        let rise = self.parallels[lower_top as usize].height - self.parallels[upper_bottom as usize].height;
        let [a_least, a_most] = self.radii(a);
        let [b_least, b_most] = self.radii(b);
        let widening = greater(greater(a_least - b_most, b_least - a_most), 0.0);
        (rise.powi(2) + widening.powi(2) + a_least * b_least * self.least_turn(a, b)) * MARGIN
    }

    /// The least and the greatest radius.
    #[inline(always)]
    fn radii(&self, Bounds { first, last }: Bounds) -> [f64; 2] {
        let radius = |row: u32| self.parallels[row as usize].radius;
        [lesser(radius(first.row), radius(last.row)), radius(self.widest.max(first.row).min(last.row))]
    }

    /// A turn rises and falls once in each circle, so within one circle it is least at an end of the range.
    #[inline(always)]
    fn least_turn(&self, a: Bounds, b: Bounds) -> f64 {
        let [_, least] = a.apart(b);
        let most = a.last.col.saturating_sub(b.first.col).max(b.last.col.saturating_sub(a.first.col));
        let circles = |cols: u32| (f64::from(cols) / self.period).floor();
        if f64::from(most) > self.period && circles(least) != circles(most) {
            return 0.0;
        }
        lesser(self.turns[least as usize], self.turns[most as usize])
    }
}

// Unlike `f64::min` and `max`, these need no care for NaN, and so are one instruction each.
#[inline(always)]
pub(super) fn lesser(a: f64, b: f64) -> f64 {
    if a < b { a } else { b }
}

#[inline(always)]
fn greater(a: f64, b: f64) -> f64 {
    if a > b { a } else { b }
}
