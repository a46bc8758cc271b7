//! A bridge's course: the line from its start, through its cells, to its end.

use landbridge::Bridge;
use landbridge_io::error::Result;
use landbridge_io::view::figure::Position;
use landbridge_support::memory::push;

use crate::landscape::Landscape;
use crate::route::{LengthKind, MapRoute};

/// So many rows and columns from the map's first corner.
pub type GridPoint = (f64, f64);

/// The points between which a bridge runs.
pub fn ends(bridge: &Bridge) -> [GridPoint; 2] {
    match bridge.corners() {
        Some(corners) => corners.map(|(row, col)| (row as f64, col as f64)),
        None => [bridge.start(), bridge.end()].map(centre),
    }
}

/// The points at which a bridge's course begins, turns and ends.
pub fn turning_points(bridge: &Bridge, route: &MapRoute) -> Result<Vec<GridPoint>> {
    if route.lengths == LengthKind::Line {
        return Ok(ends(bridge).into());
    }
    let step = |from: Position, to: Position| (to.0.wrapping_sub(from.0), to.1.wrapping_sub(from.1));
    let mut points = vec![centre(bridge.start())];
    for &[before, cell, after] in chain(bridge)?.array_windows() {
        if step(before, cell) != step(cell, after) {
            push(&mut points, centre(cell))?;
        }
    }
    push(&mut points, centre(bridge.end()))?;
    Ok(points)
}

/// A function for the length of a course on the ground.
pub fn ruler<'a>(route: &'a MapRoute, landscape: &'a Landscape) -> impl Fn(&Bridge) -> Result<f64> + 'a {
    let distance = landscape.scale.geometry.distance();
    let only_sides = route.route == landbridge::Route::Straight || landscape.connectivity.neighbours() == 4;
    let step = distance((0, 0), (0, 1));
    let steps_are_alike =
        only_sides && landscape.scale.cell_area.is_some() && step == distance((0, 0), (1, 0));
    move |bridge| match route.lengths {
        LengthKind::Line => Ok(bridge.length()),
        // There is one step more than there are cells, so the course need not be traced.
        LengthKind::Cells if steps_are_alike => Ok((bridge.length() + 1.0) * step),
        LengthKind::Cells | LengthKind::Way | LengthKind::Cost => {
            Ok(chain(bridge)?.array_windows().map(|&[from, to]| distance(from, to)).sum())
        }
    }
}

/// A bridge's start, the cells that it passes through, and its end.
fn chain(bridge: &Bridge) -> Result<Vec<Position>> {
    let mut cells = bridge.course()?;
    push(&mut cells, bridge.end())?;
    push(&mut cells, bridge.start())?;
    cells.rotate_right(1);
    Ok(cells)
}

fn centre((row, col): Position) -> GridPoint {
    (row as f64 + 0.5, col as f64 + 0.5)
}
