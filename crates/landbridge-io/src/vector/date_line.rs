//! Paths in longitude and latitude that cross the date line without being cut at it.
//!
//! An edge from 179° to -179° is, as written, a line nearly round the Earth. But people draw a reserve on Fiji in just
//! that way, so such an edge is taken the short way. A box around the world has such edges too, and is told by its
//! height, or by edges of a whole turn.

use crate::vector::extent::{Extent, Point};
use crate::vector::geometry::{Geometry, Kind, Part};

/// An edge that spans more than this share of a turn is taken the short way.
const LEAST_JUMP: f64 = 0.75;

/// A path that spans this share of a turn from south to north is taken as it is written.
const TALL: f64 = 0.25;

/// A part's paths with longitudes that go on past the date line, if any of them crosses it.
pub(super) fn unwrapped(geometry: &Geometry, part: &Part, turn: f64) -> Option<Vec<Vec<Point>>> {
    if part.kind == Kind::Points || Extent::of(geometry.points_of(part)).size(0) <= LEAST_JUMP * turn {
        return None;
    }
    let unwrap = |path| unwrapped_path(path, part.kind, turn);
    geometry.paths(part).find_map(unwrap)?;
    let mut paths: Vec<_> =
        geometry.paths(part).map(|path| unwrap(path).unwrap_or_else(|| path.into())).collect();
    if part.kind.has_rings() {
        gather(&mut paths, turn);
    }
    Some(paths)
}

fn unwrapped_path(path: &[Point], kind: Kind, turn: f64) -> Option<Vec<Point>> {
    let jump = |from: Point, to: Point| {
        let is_jump = (LEAST_JUMP..1.0 - 1e-9).contains(&((from[0] - to[0]).abs() / turn));
        if is_jump { turn.copysign(from[0] - to[0]) } else { 0.0 }
    };
    let mut moved = vec![path[0]];
    let mut shift = 0.0;
    for &[from, to] in path.array_windows() {
        shift += jump(from, to);
        moved.push([to[0] + shift, to[1]]);
    }
    // A ring that would not close is no shape across the date line.
    let closes = !kind.has_rings() || shift + jump(path[path.len() - 1], path[0]) == 0.0;
    (closes && moved != path && Extent::of(path).size(1) < TALL * turn).then_some(moved)
}

/// Moves paths by whole turns to lie near the first, so that a hole is on the same side of the date line as its
/// polygon.
pub(super) fn gather(paths: &mut [Vec<Point>], turn: f64) {
    let Some((first, others)) = paths.split_first_mut() else { return };
    let middle = Extent::of(&*first).middle(0);
    for path in others {
        let shift = turn * ((middle - Extent::of(&*path).middle(0)) / turn).round();
        path.iter_mut().for_each(|[x, _]| *x += shift);
    }
}
