//! The columns of cells that would join regions.

use landbridge::Opening;
use landbridge_io::view::table::Table;

/// Appends the columns of `openings` to a table with a row for each.
pub fn with_openings<'a>(table: Table<'a>, openings: &'a [Opening]) -> Table<'a> {
    table
        .wholes("row", |row| openings[row].position().0)
        .wholes("col", |row| openings[row].position().1)
        .wholes("gain_cells", |row| openings[row].gain_cells())
        .measures("gain_area", |row| openings[row].gain_area())
        .wholes("merged_cells", |row| openings[row].merged_cells())
}
