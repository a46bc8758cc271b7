//! The cells between the ends of bridges, which are worked out only on request.

use landbridge_support::error::Result;

use crate::bridges::flood::trace::Tracer;
use crate::bridges::flood::voronoi::courses::FloodCourses;
use crate::bridges::line::LineCells;
use crate::bridges::span::Span;
use crate::grid::cell::At;

/// The courses of a list of bridges. Each runs from the end that is first in scan order, so that a bridge
/// keeps its cells when it is reversed.
pub(super) enum Courses {
    /// The gap cells of the line between the ends.
    Drawn(LineCells),
    /// A shortest chain between the ends, which is searched for again.
    Traced(Tracer),
    /// The ways back from where two floods met.
    Flooded(FloodCourses),
}

impl Courses {
    /// The course of the bridge at `index` in the list.
    pub(super) fn of(&self, index: usize, span: &Span) -> Result<Vec<At>> {
        match self {
            Self::Drawn(line) => line.gap_cells(span.ends()),
            Self::Traced(tracer) => tracer.cells(index),
            Self::Flooded(courses) => courses.cells(index),
        }
    }
}
