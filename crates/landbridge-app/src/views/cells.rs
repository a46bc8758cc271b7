//! The place of a table's rows, where each is a cell.

use landbridge_io::view::figure::Position;
use landbridge_io::view::shape::{Shape, ShapeKind};
use landbridge_io::view::table::Table;

use crate::landscape::Landscape;

/// Appends the columns `x` and `y`, which are empty for a map with no position, and makes each row a point.
pub fn with_centres<'a>(
    table: Table<'a>,
    landscape: &'a Landscape,
    cell_of: impl Fn(usize) -> Position + Clone + Send + Sync + 'a,
) -> Table<'a> {
    let centre = move |row| landscape.centre(cell_of(row));
    let is_placed = landscape.position.transform.is_some();
    let coordinate = |axis: usize| {
        let centre = centre.clone();
        move |row| is_placed.then(|| centre(row)[axis])
    };
    table
        .measures("x", coordinate(0))
        .measures("y", coordinate(1))
        .shapes(ShapeKind::Point, move |row| Ok(Shape::Point(centre(row))))
}
