//! Rows of numbers separated by spaces, plain or under an ESRI ASCII header.

use std::io::Write;

use super::layer::{Layer, Pixel};
use crate::error::Result;

pub(super) fn write_rows<T: Pixel>(layer: &Layer<'_, T>, out: &mut impl Write) -> Result<()> {
    let mut digits = itoa::Buffer::new();
    layer.for_each_strip(|values| {
        for row in values.chunks(layer.cols) {
            for (col, &value) in (1..).zip(row) {
                out.write_all(digits.format(value).as_bytes())?;
                out.write_all(if col == row.len() { b"\n" } else { b" " })?;
            }
        }
        Ok(())
    })
}

pub(super) fn write_esri<T: Pixel>(layer: &Layer<'_, T>, out: &mut impl Write) -> Result<()> {
    let placed =
        layer.transform().map(|transform| (transform.point(layer.rows as f64, 0.0), transform.cell_size()));
    let ([x, y], [width, height]) = placed.unwrap_or(([0.0; 2], [1.0; 2]));
    writeln!(out, "ncols {}\nnrows {}\nxllcorner {x}\nyllcorner {y}", layer.cols, layer.rows)?;
    // Few programs read `dx` and `dy`, so cells that differ only by rounding are square.
    if (width / height - 1.0).abs() < 1e-12 {
        writeln!(out, "cellsize {width}")
    } else {
        writeln!(out, "dx {width}\ndy {height}")
    }?;
    write_rows(layer, out)
}
