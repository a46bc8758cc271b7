//! Circular arcs, as lines.

use std::f64::consts::TAU;

use crate::vector::extent::Point;

/// A chord over one degree strays from its arc by 0.004% of the radius.
const STEP: f64 = TAU / 360.0;

/// Adds the arc from `start`, with which `path` ends, through `middle` to `end`.
///
/// The points are the same whichever way an arc is run through, so that neighbours that share one leave no sliver.
pub(super) fn add_arc([start, middle, end]: [Point; 3], path: &mut Vec<Point>) {
    let first = path.len();
    if end < start {
        path.extend(inner_points([end, middle, start]));
        path[first..].reverse();
    } else {
        path.extend(inner_points([start, middle, end]));
    }
    path.push(end);
}

/// The points between the ends. An arc that ends where it starts is a whole circle, with `middle` opposite.
fn inner_points([start, middle, end]: [Point; 3]) -> Vec<Point> {
    // Counting from the start keeps the digits that large coordinates would lose.
    let [[bx, by], [cx, cy]] = [middle, end].map(|[x, y]| [x - start[0], y - start[1]]);
    let (b2, c2, turn) = (bx * bx + by * by, cx * cx + cy * cy, bx * cy - by * cx);
    let (centre, sweep) = if start == end {
        ([bx / 2.0, by / 2.0], TAU)
    } else if turn.abs() > 1e-9 * (b2 * c2).sqrt() {
        let [x, y] = [(cy * b2 - by * c2) / (2.0 * turn), (bx * c2 - cx * b2) / (2.0 * turn)];
        let angle = (cy - y).atan2(cx - x) - (-y).atan2(-x);
        ([x, y], (angle * turn.signum()).rem_euclid(TAU).copysign(turn))
    } else {
        return vec![middle];
    };
    // A short arc of a great circle still bends, so it has several steps.
    let steps = ((sweep.abs() / STEP).ceil() as usize).max(8);
    let point = |step: usize| {
        let (sine, cosine) = (sweep * step as f64 / steps as f64).sin_cos();
        let [x, y] = centre;
        [start[0] + x - x * cosine + y * sine, start[1] + y - x * sine - y * cosine]
    };
    (1..steps).map(point).collect()
}
