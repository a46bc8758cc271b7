//! The cells of one shape, found row by row. Points are `[column, row]`, and a cell's centre is at its halves.
//!
//! A polygon holds the cells whose centres are inside it. Along the line through a row's centres, its edges cross
//! an even number of times, and the inside lies between the first crossing and the second, the third and the
//! fourth, and so on. The rounding, and so the fate of a centre that is exactly on an edge, is GDAL's.
//! A polygon that is a barrier also holds the cells through whose insides its edges pass.
//!
//! A line holds every cell that it passes through. Where it goes from one row to the next, both rows get the
//! column in which it does so. So its cells are joined side to side, even through a corner:
//!
//! ```text
//! from (0, 0) to (3, 3)    # # . .
//!                          . # # .
//!                          . . # #
//!                          . . . #
//! ```

use std::ops::Range;

use landbridge_support::memory::{push, reserve};

use crate::error::Result;
use crate::vector::extent::Point;
use crate::vector::geometry::{Geometry, Kind, Part, edges};
use crate::vector::placing::Frame;
use crate::vector::runs::Run;

/// Where an edge crosses the line through a row's centres.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Crossing {
    row: u32,
    col: u32,
    /// What it adds to the count of the [`Kind::OrientedRings`] around a place, going to the right.
    winding: i32,
}

/// Gathers the runs of shapes within some rows of a map.
pub(super) struct Scanner {
    rows: Range<usize>,
    cols: usize,
    /// Whether a ring that is clockwise in the map's coordinates is so too when row 0 is drawn at the top.
    is_upright: bool,
    polygons_are_barriers: bool,
    /// Those of the polygon at hand.
    crossings: Vec<Crossing>,
    /// For each of the rows. They are in no order, and may overlap.
    pub(super) runs: Vec<Vec<Run>>,
}

impl Scanner {
    pub(super) fn new(map: &Frame<'_>, rows: Range<usize>) -> Self {
        Self {
            runs: vec![Vec::new(); rows.len()],
            rows,
            cols: map.cols,
            is_upright: map.transform.determinant() < 0.0,
            polygons_are_barriers: map.polygons_are_barriers,
            crossings: Vec::new(),
        }
    }

    pub(super) fn add(&mut self, geometry: &Geometry, part: &Part) -> Result<()> {
        for path in geometry.paths(part) {
            match part.kind {
                Kind::Polygon => self.add_ring(path, part.feature)?,
                Kind::OrientedRings => self.add_oriented_ring(path, part.feature)?,
                Kind::Lines if path.len() > 1 => {
                    edges(path, false).try_for_each(|edge| self.add_segment(edge, part.feature))?
                }
                Kind::Lines | Kind::Points => {
                    path.iter().try_for_each(|&point| self.add_segment([point; 2], part.feature))?
                }
            }
        }
        self.crossings.sort_unstable();
        // Where oriented rings overlap, only the crossings that lead in from outside, or out again, count.
        let mut winding = 0;
        self.crossings.retain(|crossing| {
            winding += crossing.winding;
            winding == 0 || winding == crossing.winding
        });
        for [enters, leaves] in self.crossings.as_chunks().0 {
            if enters.col < leaves.col {
                let run = Run { start: enters.col, end: leaves.col, feature: part.feature };
                push(&mut self.runs[enters.row as usize - self.rows.start], run)?;
            }
        }
        self.crossings.clear();
        Ok(())
    }

    fn add_oriented_ring(&mut self, ring: &[Point], feature: u32) -> Result<()> {
        let earlier = self.crossings.len();
        self.add_ring(ring, feature)?;
        let own = &mut self.crossings[earlier..];
        own.sort_unstable();
        let turn = if own.is_empty() || twice_area(ring) > 0.0 { 1 } else { -1 };
        for [enters, leaves] in own.as_chunks_mut().0 {
            (enters.winding, leaves.winding) = (turn, -turn);
        }
        Ok(())
    }

    /// An edge counts at its upper end but not at its lower one, so a vertex on a row's line is crossed once where
    /// the ring passes through, and twice or never where it turns back.
    fn add_ring(&mut self, ring: &[Point], feature: u32) -> Result<()> {
        let mut is_clockwise = None;
        for [from, to] in edges(ring, true) {
            if self.polygons_are_barriers {
                self.add_insides([from, to], feature)?;
            }
            if from[1] == to[1] && from[1].fract() == 0.5 {
                // That rule would leave out a bottom edge that runs along the centres, which GDAL holds.
                let is_clockwise =
                    *is_clockwise.get_or_insert_with(|| (twice_area(ring) > 0.0) == self.is_upright);
                if (to[0] < from[0]) == is_clockwise {
                    let [left, right] = ordered(from[0], to[0]).map(|x| x + 0.5);
                    for row in self.rows_within(from[1], from[1] + 1.0) {
                        self.add_run(row, left..right, feature)?;
                    }
                }
            }
            let [top, bottom] = if from[1] < to[1] { [from, to] } else { [to, from] };
            let rows = self.rows_within((top[1] - 0.5).ceil(), (bottom[1] - 0.5).ceil());
            reserve(&mut self.crossings, rows.len())?;
            for row in rows {
                let col = self.col_at(x_at(top, bottom, row as f64 + 0.5) + 0.5);
                self.crossings.push(Crossing { row: row as u32, col, winding: 0 });
            }
        }
        Ok(())
    }

    fn add_segment(&mut self, [from, to]: [Point; 2], feature: u32) -> Result<()> {
        let [top, bottom] = if from[1] < to[1] { [from, to] } else { [to, from] };
        for row in self.rows_within(top[1], bottom[1].floor() + 1.0) {
            let [above, below] = [row as f64, row as f64 + 1.0];
            let enters = if above <= top[1] { top[0] } else { x_at(top, bottom, above) };
            let leaves = if below > bottom[1] { bottom[0] } else { x_at(top, bottom, below) };
            let [left, right] = ordered(enters, leaves);
            self.add_run(row, left..right.floor() + 1.0, feature)?;
        }
        Ok(())
    }

    /// Adds the cells that an edge enters. One that runs along a cell's side, or through its corner, does not.
    fn add_insides(&mut self, [from, to]: [Point; 2], feature: u32) -> Result<()> {
        /// An edge that is less than this share of a cell inside it has only been rounded.
        const MARGIN: f64 = 1e-6;
        let [top, bottom] = if from[1] < to[1] { [from, to] } else { [to, from] };
        for row in self.rows_within(top[1] + MARGIN, (bottom[1] - MARGIN).ceil()) {
            let [above, below] = [row as f64, row as f64 + 1.0];
            let enters = if above <= top[1] { top[0] } else { x_at(top, bottom, above) };
            let leaves = if below >= bottom[1] { bottom[0] } else { x_at(top, bottom, below) };
            let [left, right] = ordered(enters, leaves);
            self.add_run(row, left + MARGIN..(right - MARGIN).ceil(), feature)?;
        }
        Ok(())
    }

    fn add_run(&mut self, row: usize, cols: Range<f64>, feature: u32) -> Result<()> {
        let run = Run { start: self.col_at(cols.start), end: self.col_at(cols.end), feature };
        if run.start < run.end {
            push(&mut self.runs[row - self.rows.start], run)?;
        }
        Ok(())
    }

    /// A cast rounds down, and makes a negative number 0.
    fn rows_within(&self, start: f64, end: f64) -> Range<usize> {
        self.rows.start.max(start as usize)..self.rows.end.min(end as usize)
    }

    /// What lies beside the map is moved to its side, which keeps the order of crossings.
    fn col_at(&self, x: f64) -> u32 {
        (x as usize).min(self.cols) as u32
    }
}

fn x_at(top: Point, bottom: Point, y: f64) -> f64 {
    (y - top[1]) * (bottom[0] - top[0]) / (bottom[1] - top[1]) + top[0]
}

fn ordered(a: f64, b: f64) -> [f64; 2] {
    [a.min(b), a.max(b)]
}

/// Positive for a ring that is clockwise when row 0 is at the top.
pub(super) fn twice_area(ring: &[Point]) -> f64 {
    edges(ring, true).map(|[from, to]| (from[0] - to[0]) * (from[1] + to[1])).sum()
}
