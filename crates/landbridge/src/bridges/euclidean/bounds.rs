//! Rectangles of cells.

use crate::grid::cell::At;

/// The cells from a top left one to a bottom right one, both included.
#[derive(Clone, Copy)]
pub(super) struct Bounds {
    pub(super) first: At,
    pub(super) last: At,
}

impl Bounds {
    #[inline(always)]
    pub(super) fn of(cell: At) -> Self {
        Self { first: cell, last: cell }
    }

    pub(super) fn union(self, other: Self) -> Self {
        Self {
            first: At { row: self.first.row.min(other.first.row), col: self.first.col.min(other.first.col) },
            last: At { row: self.last.row.max(other.last.row), col: self.last.col.max(other.last.col) },
        }
    }

    /// The rectangle's rows plus its columns, less two.
    #[inline(always)]
    pub(super) fn size(self) -> u32 {
        (self.last.row - self.first.row) + (self.last.col - self.first.col)
    }

    /// The least difference in rows, and in columns, between a cell of this and a cell of the other.
    #[inline(always)]
    pub(super) fn apart(self, other: Self) -> [u32; 2] {
        [
            self.first.row.max(other.first.row).saturating_sub(self.last.row.min(other.last.row)),
            self.first.col.max(other.first.col).saturating_sub(self.last.col.min(other.last.col)),
        ]
    }
}
