//! The vertices of all of a layer's shapes, in three flat lists whatever the format.

use std::ops::Range;

use landbridge_support::memory::{push, reserve};

use crate::error::{Result, bail};
use crate::vector::extent::Point;

/// What a part's paths stand for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    /// Each vertex stands alone.
    Points,
    Lines,
    /// Rings, closed or not and in any order. A place is inside if an odd number of them are around it.
    Polygon,
    /// The rings of any number of polygons, which may overlap. A hole turns the other way than the ring around it,
    /// so a place is inside unless as many rings turn one way around it as the other.
    OrientedRings,
}

impl Kind {
    pub(super) fn has_rings(self) -> bool {
        matches!(self, Self::Polygon | Self::OrientedRings)
    }
}

/// One polygon, or some lines or points. A feature may have several parts, or none.
#[derive(Debug, Clone)]
pub(super) struct Part {
    pub(super) kind: Kind,
    /// Counted from 0.
    pub(super) feature: u32,
    paths: Range<usize>,
}

/// Parts made of paths, which are made of points. They are added from the inside out.
#[derive(Debug, Default)]
pub(super) struct Geometry {
    pub(super) points: Vec<Point>,
    path_ends: Vec<usize>,
    pub(super) parts: Vec<Part>,
}

impl Geometry {
    /// Adds a path to the part that is being built.
    pub(super) fn add_path(&mut self, points: impl ExactSizeIterator<Item = Point>) -> Result<()> {
        if points.len() == 0 {
            return Ok(());
        }
        reserve(&mut self.points, points.len())?;
        for point in points {
            // The limit keeps every product of two coordinates finite.
            if !point.iter().all(|coordinate| coordinate.abs() < 1e100) {
                bail!("it has a vertex at {point:?}");
            }
            self.points.push(point);
        }
        Ok(push(&mut self.path_ends, self.points.len())?)
    }

    /// Makes a part of the paths that were added since the last one, if there are any.
    pub(super) fn end_part(&mut self, kind: Kind, feature: u32) -> Result<()> {
        let paths = self.parts.last().map_or(0, |part| part.paths.end)..self.path_ends.len();
        if !paths.is_empty() {
            push(&mut self.parts, Part { kind, feature, paths })?;
        }
        Ok(())
    }

    /// Adds a part of other shapes, as a part of `feature`.
    pub(super) fn copy_part(&mut self, other: &Self, part: &Part, feature: u32) -> Result<()> {
        other.paths(part).try_for_each(|path| self.add_path(path.iter().copied()))?;
        self.end_part(part.kind, feature)
    }

    /// None of a part's paths is empty.
    pub(super) fn paths(&self, part: &Part) -> impl Iterator<Item = &[Point]> {
        part.paths.clone().map(|path| self.points_in(path..path + 1))
    }

    pub(super) fn points_of(&self, part: &Part) -> &[Point] {
        self.points_in(part.paths.clone())
    }

    fn points_in(&self, paths: Range<usize>) -> &[Point] {
        let start = paths.start.checked_sub(1).map_or(0, |before| self.path_ends[before]);
        &self.points[start..self.path_ends[paths.end - 1]]
    }
}

/// The two ends of each edge of a path. A ring's last edge leads back to its first point.
pub(super) fn edges(path: &[Point], is_ring: bool) -> impl Iterator<Item = [Point; 2]> {
    let closing = if is_ring { path.last().zip(path.first()) } else { None };
    path.array_windows().copied().chain(closing.map(|(&last, &first)| [last, first]))
}
