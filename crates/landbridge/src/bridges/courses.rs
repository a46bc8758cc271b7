//! The cells between the ends of bridges, which are worked out only on request.

use landbridge_support::error::Result;

use crate::bridges::flood::straightest;
use crate::bridges::flood::trace::Tracer;
use crate::bridges::flood::voronoi::courses::FloodCourses;
use crate::bridges::line::LineCells;
use crate::bridges::span::Span;
use crate::grid::cell::At;
use crate::terrain::Terrain;

/// The courses of a list of bridges. Each runs from the end that is first in scan order, so that a bridge
/// keeps its cells when it is reversed.
pub(super) enum Courses {
    /// The gap cells of the line between the ends.
    Drawn(LineCells),
    /// The shortest chain of a `Path` bridge that is nearest to the line between the ends.
    Straightest(Terrain),
    /// The chain of a link, whose search is run again.
    Traced(Tracer),
    /// The ways back from where two floods met.
    Flooded(FloodCourses),
}

impl Courses {
    /// The gap cells that the bridge at `index` in the list passes through.
    pub(super) fn course(&self, index: usize, span: &Span) -> Result<Vec<At>> {
        match self {
            Self::Drawn(line) => line.course(span.ends()),
            Self::Straightest(terrain) => straightest::course(terrain, span),
            Self::Traced(tracer) => tracer.course(index),
            Self::Flooded(courses) => courses.course(index),
        }
    }

    /// That course, with its side cells.
    pub(super) fn cells(&self, index: usize, span: &Span) -> Result<Vec<At>> {
        let terrain = match self {
            Self::Drawn(line) => return line.cells(span.ends()),
            Self::Straightest(terrain) => terrain,
            Self::Traced(tracer) => &tracer.terrain,
            Self::Flooded(courses) => courses.terrain(),
        };
        terrain.with_side_cells(span.ends(), self.course(index, span)?, |at| terrain.grid.at(at))
    }
}
