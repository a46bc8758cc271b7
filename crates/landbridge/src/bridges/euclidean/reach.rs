//! What keeps the forest of a large map in little memory: most bridges are short, and long ones need open
//! ground.
//!
//! A bridge no longer than the *strip radius*, about a hundred cells, lies within a strip of rows and its *halo*,
//! the rows within that radius below it. So those bridges are found one strip at a time.
//!
//! A longer bridge of the forest has no land nearer to both its ends than they are to each other, or two
//! shorter bridges would do. Take the point `m` on it, a little more than a square's diagonal from its end
//! `p`:
//!
//! ```text
//! ####.....|........|....
//! ####p----|---m----|------------q
//! ###......|........|....
//! ```
//!
//! All of that point's square is nearer to both ends, so the square is empty. Only coast that is so near to
//! an empty square, or to the edge of the map, is *exposed* to long bridges, and a busy map has little of it.

use std::ops::Range;

use crate::bridges::euclidean::bounds::Bounds;
use crate::bridges::euclidean::leaves::SQUARE;
use crate::bridges::euclidean::metric::Metric;
use crate::grid::cell::At;
use crate::grid::plane::Plane;
use crate::regions::Regions;
use landbridge_support::error::Result;
use landbridge_support::job::pieces;

/// How far `m` is from `p`, in diagonals. It must be over 1, and the rest allows for the curve of an
/// ellipsoid.
const CLEARANCE: f64 = 1.25;

pub(super) struct StripRadius<'a> {
    regions: &'a Regions,
    metric: &'a Metric,
    /// The greatest diagonal of a square.
    diagonal: f64,
}

impl<'a> StripRadius<'a> {
    pub(super) fn new(regions: &'a Regions, metric: &'a Metric) -> Self {
        let sizes = (0..regions.grid.rows()).map(|row| regions.options.geometry.size_in(row));
        let of_cell = sizes.map(|cell| cell.side.hypot(cell.top.max(cell.bottom))).fold(0.0, f64::max);
        Self { regions, metric, diagonal: of_cell * SQUARE as f64 }
    }

    /// The squared radius. Past it, all of the square of `m` is nearer to `p` than `q` is.
    pub(super) fn squared(&self) -> f64 {
        ((CLEARANCE + 1.0) * self.diagonal).powi(2)
    }

    /// Strips that are tall beside their halos.
    pub(super) fn strips(&self) -> impl ExactSizeIterator<Item = Range<usize>> + use<> {
        let halo = self.with_halo(0..1).len();
        let rows = self.regions.control().forced_strip_rows.unwrap_or(8 * halo);
        pieces(0..self.regions.grid.rows(), rows.next_multiple_of(SQUARE))
    }

    pub(super) fn with_halo(&self, rows: Range<usize>) -> Range<usize> {
        let all_rows = self.regions.grid.rows();
        let is_out_of_reach = |&row: &usize| {
            self.metric.between_cells(At::new(rows.end - 1, 0), At::new(row, 0)) > self.squared()
        };
        rows.start..(rows.end..all_rows).find(is_out_of_reach).unwrap_or(all_rows)
    }

    /// A function that tells whether the square with a top left cell is exposed.
    pub(super) fn exposed_squares(&self) -> Result<impl Fn(At) -> bool + Sync> {
        let enclosing = self.enclosing_squares()?;
        let grid = &self.regions.grid;
        let bounds = move |[band, square]: [usize; 2]| Bounds {
            first: At::new(band * SQUARE, square * SQUARE),
            last: At::new(
                grid.rows().min((band + 1) * SQUARE) - 1,
                grid.cols().min((square + 1) * SQUARE) - 1,
            ),
        };
        let clearance = (CLEARANCE * self.diagonal).powi(2);
        Ok(move |corner: At| {
            let own = [corner.row, corner.col].map(|cells| cells as usize / SQUARE);
            let is_near =
                |other: &[usize; 2]| self.metric.lower_bound(bounds(own), bounds(*other)) <= clearance;
            // No square on the edge of the map encloses, so each walk ends before it leaves the map.
            let walk = |[band, square]: [usize; 2], [down, across]: [isize; 2]| {
                let at = move |step: isize| {
                    [band.wrapping_add_signed(step * down), square.wrapping_add_signed(step * across)]
                };
                (0..).map(at).take_while(is_near)
            };
            let in_column = [[-1, 0], [1, 0]].into_iter().flat_map(|way| walk(own, way));
            let mut near =
                in_column.flat_map(|from| [[0, -1], [0, 1]].into_iter().flat_map(move |way| walk(from, way)));
            near.any(|[band, square]| !enclosing.get(band, square))
        })
    }

    /// A bit for each square that has land and is not on the edge of the map.
    fn enclosing_squares(&self) -> Result<Plane> {
        let grid = &self.regions.grid;
        let [bands, squares] = [grid.rows(), grid.cols()].map(|cells| cells.div_ceil(SQUARE));
        let mut enclosing = Plane::new(bands, squares)?;
        for band in 1..bands.saturating_sub(1) {
            let rows: [_; SQUARE] = std::array::from_fn(|row| grid.land.row(band * SQUARE + row));
            for square in 1..squares.saturating_sub(1) {
                let col = square * SQUARE;
                if rows.iter().any(|words| (words[col / 64] >> (col % 64)) as u32 != 0) {
                    enclosing.set(band, square..square + 1);
                }
            }
        }
        Ok(enclosing)
    }
}
