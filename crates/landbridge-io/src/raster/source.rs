//! Where a raster's values come from: a file's decoder, memory, or another source.

use std::ops::Range;
use std::sync::Arc;

use crate::error::Result;
use crate::raster::values::Block;
use crate::raster::window::{WINDOW_CELLS, Window};

/// What a format must provide. A format that can only be decoded from the top down gets it from
/// `Stream`.
pub trait Source: Send + Sync {
    /// Any rectangle of the raster, as one block for each of `bands`.
    fn read(&self, window: &Window, bands: Range<usize>) -> Result<Vec<Block<'_>>>;

    /// The rows and columns of the windows that it reads best. By default they are whole rows.
    fn window_shape(&self, cols: usize) -> (usize, usize) {
        (WINDOW_CELLS / cols.max(1), cols)
    }

    /// Cuts an area of a raster that has `cols` columns into windows, so that little is decoded twice.
    fn windows(&self, area: &Window, cols: usize) -> Vec<Window> {
        area.cut_along(self.window_shape(cols)).collect()
    }

    /// Whether it is slow unless one thread reads it from the top down.
    fn is_sequential(&self) -> bool {
        false
    }
}

/// How much work lies behind a raster that is made of others.
#[derive(Clone, Copy)]
pub(crate) struct Stacking {
    /// So many times a file is placed in it.
    pub(crate) placements: usize,
    /// So many cells are read for each of its own, on average.
    pub(crate) overlap: f64,
}

impl Default for Stacking {
    fn default() -> Self {
        Self { placements: 1, overlap: 1.0 }
    }
}

/// Values in memory.
pub(super) struct Held {
    pub(super) block: Arc<Block<'static>>,
    pub(super) whole: Window,
}

impl Source for Held {
    fn read(&self, window: &Window, _: Range<usize>) -> Result<Vec<Block<'_>>> {
        Ok(vec![self.block.crop(&self.whole, window)?])
    }
}
