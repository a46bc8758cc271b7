//! Leaving out what lies far from a map, before it is reprojected.
//!
//! A projection is true only around its own area. On the far side of the Earth, a UTM zone tears a small polygon
//! into one that covers the whole map. So shapes are first cut, in their own CRS, to a box that lies well around
//! the map. A shape within that box, which is nearly every one that matters, keeps just the vertices that it has.
//!
//! A cut adds a vertex to an edge, and so bends its image, by more the longer it is. Where the map lies must not
//! decide where a shape does, so the box grows to hold the edges that come into it. Only those that are too long for
//! that are cut, in steps so short that they follow the line that they have in their own CRS.

use crate::geo::crs::Crs;
use crate::vector::extent::{Extent, Point};
use crate::vector::geometry::{Kind, edges};

/// How far around the map shapes stay as they are, in metres.
const MARGIN: f64 = 1e6;

/// How much further the box may grow, in metres. A UTM zone is still true so far from its middle.
const GROWTH: f64 = 6e6;

/// Into how many steps each side of the map is cut, to find where the map lies in the shapes' CRS.
pub(super) const SAMPLE_STEPS: usize = 32;

/// Into how many steps an edge as long as the box is cut, if the box has made or shortened it.
const SIDE_STEPS: f64 = 256.0;

/// The boxes that shapes are cut to, given the places in their CRS of evenly spread points of the map. Longitudes
/// repeat, so they may need several.
pub(super) fn boxes(samples: &[Option<Point>], crs: &Crs) -> Vec<Extent> {
    let mut points: Vec<Point> = samples.iter().flatten().copied().collect();
    let turn = crs.full_turn();
    if let (Some(turn), Some(&[middle, _])) = (turn, points.get(points.len() / 2)) {
        // So that a map across the date line has a narrow box.
        points.iter_mut().for_each(|[x, _]| *x -= turn * ((*x - middle) / turn).round());
    }
    let mut reach = Extent::of(&points);
    for axis in 0..2 {
        let margin = MARGIN / crs.metres_per_unit() + 2.0 * reach.size(axis).max(0.0) / SAMPLE_STEPS as f64;
        reach.min[axis] -= margin;
        reach.max[axis] += margin;
    }
    let Some(turn) = turn else { return vec![reach] };
    reach = short_of_poles(reach, turn);
    // Near the rim of a world map, longitudes change too quickly for the samples to follow.
    if reach.size(0) >= turn || points.len() < samples.len() {
        reach.min[0] = -2.0 * turn;
        reach.max[0] = 2.0 * turn;
        return vec![reach];
    }
    [-turn, 0.0, turn].map(|distance| reach.moved_east(distance)).into()
}

/// Mercator has no place for the poles themselves. This latitude is a centimetre short of them.
fn near_pole(turn: f64) -> f64 {
    turn / 4.0 - 1e-7
}

fn short_of_poles(mut reach: Extent, turn: f64) -> Extent {
    reach.min[1] = reach.min[1].max(-near_pole(turn));
    reach.max[1] = reach.max[1].min(near_pole(turn));
    reach
}

/// A box that also holds both ends of each of the `edges` that comes into it, unless one is too far away.
pub(super) fn grown(reach: &Extent, edges: impl Iterator<Item = [Point; 2]>, crs: &Crs) -> Extent {
    let limit = reach.widened(GROWTH / crs.metres_per_unit());
    let is_held =
        |edge: &[Point; 2]| Extent::of(edge).overlaps(reach) && edge.iter().all(|&end| limit.holds(end));
    // A metre more keeps those ends off the sides, where they would pass for cuts.
    let around = |edge: [Point; 2]| Extent::of(&edge).widened(1.0 / crs.metres_per_unit());
    let grown =
        edges.filter(is_held).map(around).fold(*reach, |a, b| Extent::of(&[a.min, a.max, b.min, b.max]));
    crs.full_turn().map_or(grown, |turn| short_of_poles(grown, turn))
}

/// A path within a box. Where a line or a ring leaves the box, it follows the box's sides until it comes back.
pub(super) fn cut(path: &[Point], kind: Kind, reach: &Extent, crs: &Crs) -> Vec<Point> {
    if kind == Kind::Points || path.iter().all(|&point| reach.holds(point)) {
        return path.iter().copied().filter(|&point| reach.holds(point)).collect();
    }
    let is_ring = kind.has_rings();
    with_cuts_in_steps(&within(path, is_ring, reach), is_ring, reach, crs)
}

/// The same, with no more vertices than it takes.
pub(super) fn within(path: &[Point], is_ring: bool, reach: &Extent) -> Vec<Point> {
    let mut path = path.to_vec();
    for axis in 0..2 {
        path = cut_at(&path, is_ring, axis, reach.min[axis], |value| value >= reach.min[axis]);
        path = cut_at(&path, is_ring, axis, reach.max[axis], |value| value <= reach.max[axis]);
    }
    path
}

/// One step of Sutherland and Hodgman's algorithm: keeps the vertices on one side of a line, and adds one wherever
/// an edge crosses it.
fn cut_at(path: &[Point], is_ring: bool, axis: usize, limit: f64, keeps: impl Fn(f64) -> bool) -> Vec<Point> {
    let mut kept: Vec<_> = path.iter().take(1).copied().filter(|first| keeps(first[axis])).collect();
    for [from, to] in edges(path, is_ring) {
        if keeps(from[axis]) != keeps(to[axis]) {
            let mut crossing = between(from, to, (limit - from[axis]) / (to[axis] - from[axis]));
            crossing[axis] = limit;
            kept.push(crossing);
        }
        if keeps(to[axis]) {
            kept.push(to);
        }
    }
    kept
}

fn with_cuts_in_steps(path: &[Point], is_ring: bool, reach: &Extent, crs: &Crs) -> Vec<Point> {
    let is_on_side = |end: &Point| (0..2).any(|axis| [reach.min[axis], reach.max[axis]].contains(&end[axis]));
    // An edge that ends at a pole has lost next to nothing.
    let is_cut = |end: &Point| is_on_side(end) && crs.full_turn().map(near_pole) != Some(end[1].abs());
    let mut stepped: Vec<_> = path.iter().take(1).copied().collect();
    for ends @ [from, to] in edges(path, is_ring) {
        if ends.iter().all(is_on_side) || ends.iter().any(is_cut) {
            let [across, up] = [0, 1].map(|axis| (to[axis] - from[axis]).abs() / reach.size(axis));
            let steps = (SIDE_STEPS * across.max(up)).ceil();
            stepped.extend((1..steps as usize).map(|step| between(from, to, step as f64 / steps)));
        }
        stepped.push(to);
    }
    stepped
}

/// The point that lies a share of the way from one to another.
pub(super) fn between(from: Point, to: Point, share: f64) -> Point {
    [0, 1].map(|axis| from[axis] + share * (to[axis] - from[axis]))
}
