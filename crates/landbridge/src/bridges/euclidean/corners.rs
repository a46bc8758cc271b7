//! Where the line of a bridge runs, and how long it is on the ground.

use crate::bridges::euclidean::metric::{Parallel, points_of, turn};
use crate::bridges::options::Route;
use crate::grid::cell::At;
use crate::grid::geometry::{Geometry, Surface};

/// A function for the length of the bridge between two cells.
pub(super) fn ruler(geometry: Geometry, route: Route) -> impl Fn(At, At) -> f64 {
    let between_points = points_of(geometry, route).ruler();
    move |a, b| {
        let [a, b] = if route == Route::Edge { nearest_corners(geometry, a, b) } else { [a, b] };
        between_points(a, b)
    }
}

/// The corner of `a` and the corner of `b` that are nearest to each other. Corner `(row, col)` is the top
/// left one of that cell. The choice among equals does not depend on which cell is given first.
pub(in crate::bridges) fn nearest_corners(geometry: Geometry, a: At, b: At) -> [At; 2] {
    if b < a {
        let [b, a] = nearest_corners(geometry, b, a);
        return [a, b];
    }
    let (rows, cols) = match geometry.of_corners().0 {
        Surface::Flat { .. } => {
            let difference = |a: u32, b: u32| f64::from(a.abs_diff(b));
            (nearest_sides(a.row, b.row, difference), nearest_sides(a.col, b.col, difference))
        }
        // The least turn is the best for any two parallels, so the columns can be chosen first.
        Surface::Ellipsoid(globe) => {
            let cols = nearest_sides(a.col, b.col, |a, b| turn(globe, a.abs_diff(b)));
            let turn = turn(globe, cols[0].abs_diff(cols[1]));
            let chord = |a, b| Parallel::through(globe, a).squared_chord(Parallel::through(globe, b), turn);
            (nearest_sides(a.row, b.row, chord), cols)
        }
    };
    [0, 1].map(|end| At { row: rows[end], col: cols[end] })
}

/// Along one axis, the side of cell `a` and the side of cell `b` that are the least `distance` apart.
fn nearest_sides(a: u32, b: u32, distance: impl Fn(u32, u32) -> f64) -> [u32; 2] {
    let mut nearest = (f64::INFINITY, [a, b]);
    for sides in [[a, b], [a, b + 1], [a + 1, b], [a + 1, b + 1]] {
        let distance = distance(sides[0], sides[1]);
        if distance < nearest.0 {
            nearest = (distance, sides);
        }
    }
    nearest.1
}
