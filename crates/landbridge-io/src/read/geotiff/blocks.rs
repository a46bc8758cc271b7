//! The strips or tiles of a TIFF image: where they lie, in the image and in the file.

use tiff_reader::{Ifd, RasterLayout};

use crate::error::{Result, bail};
use crate::raster::window::{WINDOW_CELLS, Window};

pub(super) struct Blocks {
    /// The rows and columns of each.
    pub(super) shape: (usize, usize),
    /// How many bands each holds: all, cell by cell, or one.
    pub(super) bands: usize,
    image_rows: usize,
    /// How many there are down the image, and across it.
    counts: (usize, usize),
    /// The offset and length of each in the file: in scan order, and one band after another if they lie apart.
    extents: Vec<(u64, u64)>,
}

impl Blocks {
    pub(super) fn new(ifd: &Ifd, layout: &RasterLayout, file_len: u64) -> Result<Self> {
        let (rows, cols) = (layout.height, layout.width);
        let (shape, offsets, lengths) = match (ifd.tile_height(), ifd.tile_width()) {
            (Some(rows), Some(cols)) => {
                ((rows as usize, cols as usize), ifd.tile_offsets(), ifd.tile_byte_counts())
            }
            _ => (
                ((ifd.rows_per_strip() as usize).min(rows), cols),
                ifd.strip_offsets(),
                ifd.strip_byte_counts(),
            ),
        };
        if shape.0 == 0 || shape.1 == 0 {
            bail!("the TIFF file is damaged: it has no cells");
        }
        let bands = if layout.planar_configuration == 2 { 1 } else { layout.samples_per_pixel };
        let counts = (rows.div_ceil(shape.0), cols.div_ceil(shape.1));
        let extents: Vec<_> =
            offsets.unwrap_or_default().into_iter().zip(lengths.unwrap_or_default()).collect();
        let needed = counts.0 * counts.1 * (layout.samples_per_pixel / bands);
        if extents.len() < needed {
            let listed = extents.len();
            bail!(
                "the TIFF file is damaged: its header claims {rows} x {cols} cells in {needed} blocks, but lists {listed}"
            );
        }
        let end = extents.iter().map(|&(offset, len)| offset.saturating_add(len)).max().unwrap_or(0);
        if end > file_len {
            bail!("the file is cut short: it has {file_len} bytes, but its cells reach to byte {end}");
        }
        Ok(Self { shape, bands, image_rows: rows, counts, extents })
    }

    /// The block that holds a cell. The last strip may be shorter, but a tile keeps its width past the image.
    pub(super) fn place(&self, (row, col): (usize, usize)) -> Window {
        let (top, left) = (row - row % self.shape.0, col - col % self.shape.1);
        Window { rows: top..(top + self.shape.0).min(self.image_rows), cols: left..left + self.shape.1 }
    }

    /// The offset and length of the block that holds a cell of a band, unless the file leaves it out.
    pub(super) fn extent(&self, (row, col): (usize, usize), band: usize) -> Option<(u64, u64)> {
        let plane = band / self.bands;
        let index = (plane * self.counts.0 + row / self.shape.0) * self.counts.1 + col / self.shape.1;
        Some(self.extents[index]).filter(is_stored)
    }

    /// The length of the shortest block that is stored and has all its rows.
    pub(super) fn least_len(&self) -> Option<u64> {
        let whole_rows = (self.image_rows / self.shape.0).max(1);
        self.extents[..whole_rows * self.counts.1].iter().copied().filter(is_stored).map(|(_, len)| len).min()
    }

    pub(super) fn is_sparse(&self) -> bool {
        !self.extents.iter().all(is_stored)
    }

    /// Whole blocks, so that none is decoded twice.
    pub(super) fn window_shape(&self, cols: usize) -> (usize, usize) {
        let (block_rows, block_cols) = self.shape;
        if block_cols >= cols {
            (block_rows * (WINDOW_CELLS / (block_rows * cols)).max(1), cols)
        } else {
            // Few enough tiles to be still in the cache when they are used.
            (block_rows, block_cols * (WINDOW_CELLS / 4 / (block_rows * block_cols)).max(1))
        }
    }
}

fn is_stored(&(offset, len): &(u64, u64)) -> bool {
    offset > 0 && len > 0
}
