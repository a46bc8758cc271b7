//! The rasters that several answers share.

use landbridge::Cell;
use landbridge_io::view::figure::Position;
use landbridge_io::view::layer::Layer;

use crate::landscape::Landscape;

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
