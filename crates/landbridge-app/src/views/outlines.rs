//! Outlines as the shapes of a table.

use landbridge::{Outline, Outlines};
use landbridge_io::error::Result;
use landbridge_io::view::shape::{Shape, ShapeKind};
use landbridge_io::view::table::Table;
use landbridge_support::memory::{collect, push};

use crate::landscape::Landscape;

/// Gives each row the outline at its own index.
pub fn with_outlines<'a>(table: Table<'a>, outlines: Outlines, landscape: &'a Landscape) -> Table<'a> {
    with_outlines_at(table, outlines, |row| row, landscape)
}

/// Gives each row the outline at `index_of(row)`.
pub fn with_outlines_at<'a>(
    table: Table<'a>,
    outlines: Outlines,
    index_of: impl Fn(usize) -> usize + Send + Sync + 'a,
    landscape: &'a Landscape,
) -> Table<'a> {
    table.shapes(ShapeKind::Polygons, move |row| match outlines.get(index_of(row)) {
        Some(outline) if outline.polygons().len() > 0 => placed(outline, landscape),
        _ => Ok(Shape::Empty),
    })
}

fn placed(outline: Outline<'_>, landscape: &Landscape) -> Result<Shape> {
    // The engine's outer rings run anticlockwise where north is up. On any mirror image of that they must be
    // reversed, and the sign of the cell's area tells which it is.
    let is_mirrored = landscape.position.transform.is_none_or(|transform| {
        transform.across[0] * transform.down[1] > transform.across[1] * transform.down[0]
    });
    let mut polygons = Vec::new();
    for polygon in outline.polygons() {
        let mut rings = Vec::new();
        for ring in polygon.rings() {
            let mut points =
                collect(ring.corners().map(|(row, col)| landscape.point(row as f64, col as f64)))?;
            if is_mirrored {
                points.reverse();
            }
            push(&mut rings, points)?;
        }
        push(&mut polygons, rings)?;
    }
    Ok(Shape::Polygons(polygons))
}
