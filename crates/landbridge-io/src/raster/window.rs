//! Rectangles of cells.

use std::ops::Range;

use landbridge::internal::pieces;

/// Enough cells to be worth a task.
pub const WINDOW_CELLS: usize = 1 << 20;

/// A rectangle of cells.
#[derive(Debug, Clone)]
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
