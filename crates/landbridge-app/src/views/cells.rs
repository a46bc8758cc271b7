//! The columns and the raster of answers that are made of single cells.

use landbridge::{Cell, Opening};
use landbridge_io::view::figure::Position;
use landbridge_io::view::layer::Layer;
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

/// Appends the columns of `openings` to a table with a row for each.
pub fn with_openings<'a>(table: Table<'a>, openings: &'a [Opening]) -> Table<'a> {
    table
        .wholes("row", |row| openings[row].position().0)
        .wholes("col", |row| openings[row].position().1)
        .wholes("gain_cells", |row| openings[row].gain_cells())
        .measures("gain_area", |row| openings[row].gain_area())
        .wholes("merged_cells", |row| openings[row].merged_cells())
}

/// 1 for land, 2 for `cells`, which are in scan order, and else 0.
pub fn land_and_cells(landscape: &Landscape, cells: Vec<Position>) -> Layer<'_> {
    let (grid, cols) = (landscape.grid(), landscape.grid().cols());
    Layer::new(landscape.shape(), move |first_row, out: &mut [u8]| {
        let mut kinds = vec![Cell::Gap; cols];
        for (row, out) in (first_row..).zip(out.chunks_mut(cols)) {
            grid.read_rows(row, &mut kinds)?;
            out.iter_mut().zip(&kinds).for_each(|(out, &kind)| *out = (kind == Cell::Land).into());
            in_row(&cells, row).iter().for_each(|&(_, col)| out[col] = 2);
        }
        Ok(())
    })
}

/// Those of `cells`, which are in scan order, that lie in one row.
pub fn in_row(cells: &[Position], row: usize) -> &[Position] {
    &cells[cells.partition_point(|cell| cell.0 < row)..cells.partition_point(|cell| cell.0 <= row)]
}
