//! The parts of [`Outlines`], borrowed from it: an outline has polygons, which have rings, which have corners.

use std::ops::Range;

use crate::grid::cell::At;
use crate::regions::outlines::Outlines;

/// The outline of one region or set of cells: a multipolygon.
#[derive(Debug, Clone, Copy)]
pub struct Outline<'a> {
    all: &'a Outlines,
    index: usize,
}

impl<'a> Outline<'a> {
    pub(super) fn new(all: &'a Outlines, index: usize) -> Self {
        Self { all, index }
    }

    /// A polygon for each piece whose cells are joined side to side, in the scan order of their first cells.
    pub fn polygons(self) -> impl ExactSizeIterator<Item = Polygon<'a>> + Clone {
        let all = self.all;
        members(&all.outline_starts, self.index).map(move |index| Polygon { all, index })
    }
}

/// One piece of an [`Outline`].
#[derive(Debug, Clone, Copy)]
pub struct Polygon<'a> {
    all: &'a Outlines,
    index: usize,
}

impl<'a> Polygon<'a> {
    /// The exterior, and then the holes. With row 0 at the top, the exterior runs anticlockwise and the holes
    /// clockwise, so the piece is always on the left.
    pub fn rings(self) -> impl ExactSizeIterator<Item = Ring<'a>> + Clone {
        let all = self.all;
        members(&all.polygon_starts, self.index)
            .map(move |index| Ring { turns: &all.corners[members(&all.ring_starts, index)] })
    }
}

/// A closed line along the sides of cells, which does not touch itself.
#[derive(Debug, Clone, Copy)]
pub struct Ring<'a> {
    /// Every second corner. The one between two of them has the column of the first and the row of the second.
    turns: &'a [At],
}

impl Ring<'_> {
    /// The points at which the ring turns, and the first again at the end. The point `(row, col)` is the top
    /// left corner of that cell.
    pub fn corners(self) -> impl ExactSizeIterator<Item = (usize, usize)> + DoubleEndedIterator + Clone {
        let turn = move |index: usize| *self.turns.get(index).unwrap_or(&self.turns[0]);
        (0..2 * self.turns.len() + 1)
            .map(move |corner| (turn(corner.div_ceil(2)).row as usize, turn(corner / 2).col as usize))
    }
}

fn members(starts: &[usize], index: usize) -> Range<usize> {
    starts[index]..starts[index + 1]
}
