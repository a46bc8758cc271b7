//! Rectangles of cells.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use landbridge_support::job::pieces;

/// Enough cells to be worth a task.
pub const WINDOW_CELLS: usize = 1 << 20;

/// How many rows to give one thread when they do not begin where the source's windows of `window_rows` do.
/// Where two threads' rows meet, a row of blocks is decoded twice, and this keeps that to a quarter more work.
pub(crate) fn rows_off_blocks(window_rows: usize) -> usize {
    4 * window_rows
}

/// A rectangle of cells.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Window {
    pub rows: Range<usize>,
    pub cols: Range<usize>,
}

impl Window {
    pub fn len(&self) -> usize {
        self.rows.len() * self.cols.len()
    }

    pub fn is_empty(&self) -> bool {
        self.rows.is_empty() || self.cols.is_empty()
    }

    /// The row and column of its first cell.
    pub fn corner(&self) -> (usize, usize) {
        (self.rows.start, self.cols.start)
    }

    /// The same cells, counted from a point that lies so many rows and columns before 0.
    pub fn moved(&self, (down, across): (usize, usize)) -> Self {
        Self {
            rows: self.rows.start + down..self.rows.end + down,
            cols: self.cols.start + across..self.cols.end + across,
        }
    }

    /// The same cells, counted from a row and column that are not past its corner.
    pub fn relative_to(&self, (row, col): (usize, usize)) -> Self {
        Self {
            rows: self.rows.start - row..self.rows.end - row,
            cols: self.cols.start - col..self.cols.end - col,
        }
    }

    /// The cells that are in both. If there are none, it is an empty window at 0.
    pub fn intersection(&self, other: &Self) -> Self {
        let shared = |a: &Range<usize>, b: &Range<usize>| a.start.max(b.start)..a.end.min(b.end);
        let both = Self { rows: shared(&self.rows, &other.rows), cols: shared(&self.cols, &other.cols) };
        if both.is_empty() { Self { rows: 0..0, cols: 0..0 } } else { both }
    }

    /// Whether all of `other` is in it.
    pub fn holds(&self, other: &Self) -> bool {
        self.intersection(other) == *other
    }

    /// Where one of its cells comes in its scan order.
    #[inline]
    pub fn index(&self, row: usize, col: usize) -> usize {
        (row - self.rows.start) * self.cols.len() + col - self.cols.start
    }

    /// Where each row of a `part` of it comes in its scan order.
    pub fn spans(&self, part: &Self) -> impl Iterator<Item = Range<usize>> {
        part.rows.clone().map(|row| self.index(row, part.cols.start)..self.index(row, part.cols.end))
    }

    /// Its pieces between the rows and columns that are multiples of a shape's, in scan order.
    pub fn cut_along(&self, (rows, cols): (usize, usize)) -> impl Iterator<Item = Window> + use<> {
        let from_multiple =
            |range: &Range<usize>, step: usize| range.start - range.start % step.max(1)..range.end;
        let grown = Self { rows: from_multiple(&self.rows, rows), cols: from_multiple(&self.cols, cols) };
        let own = self.clone();
        grown.tiles((rows, cols)).map(move |tile| tile.intersection(&own)).filter(|piece| !piece.is_empty())
    }

    /// Pieces of a given shape, in scan order.
    pub fn tiles(&self, (rows, cols): (usize, usize)) -> impl Iterator<Item = Window> + use<> {
        let across = pieces(self.cols.clone(), cols);
        pieces(self.rows.clone(), rows)
            .flat_map(move |rows| across.clone().map(move |cols| Window { rows: rows.clone(), cols }))
    }

    /// Pieces of about `cells` cells that follow each other in memory: whole rows, or parts of one row.
    pub fn chunks(&self, cells: usize) -> impl Iterator<Item = Window> + use<> {
        self.tiles((cells / self.cols.len().max(1), cells))
    }
}
