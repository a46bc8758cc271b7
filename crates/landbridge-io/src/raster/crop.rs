//! A rectangle of a raster as a raster of its own.

use std::ops::Range;
use std::sync::Arc;

use crate::error::Result;
use crate::raster::Raster;
use crate::raster::source::Source;
use crate::raster::values::Block;
use crate::raster::window::{Window, rows_off_blocks};

impl<'a> Raster<'a> {
    /// The cells of `window` that are in this raster, with rows and columns counted from its corner. Only the
    /// blocks under it are ever decoded; or for a sequential format, the rows down to its last.
    pub fn crop(mut self, window: &Window) -> Self {
        let place = window.intersection(&self.whole());
        if let Some(transform) = &mut self.georeference.transform {
            transform.origin = transform.point(place.rows.start as f64, place.cols.start as f64);
        }
        if let Some(footprint) = &mut self.footprint {
            let parts =
                footprint.iter().map(|part| part.intersection(&place)).filter(|part| !part.is_empty());
            *footprint = parts.map(|part| part.relative_to(place.corner())).collect();
        }
        let source_cols = self.cols;
        (self.rows, self.cols) = (place.rows.len(), place.cols.len());
        self.wrap(|source| Cropped { source, source_cols, place })
    }
}

struct Cropped<'a> {
    source: Arc<dyn Source + 'a>,
    source_cols: usize,
    place: Window,
}

impl Source for Cropped<'_> {
    fn read(&self, window: &Window, bands: Range<usize>) -> Result<Vec<Block<'_>>> {
        self.source.read(&window.moved(self.place.corner()), bands)
    }

    fn window_shape(&self, cols: usize) -> (usize, usize) {
        let (window_rows, window_cols) = self.source.window_shape(self.source_cols);
        let is_on_blocks = self.is_sequential() || self.place.rows.start.is_multiple_of(window_rows.max(1));
        (if is_on_blocks { window_rows } else { rows_off_blocks(window_rows) }, window_cols.min(cols))
    }

    fn windows(&self, area: &Window, _: usize) -> Vec<Window> {
        let windows = self.source.windows(&area.moved(self.place.corner()), self.source_cols);
        windows.iter().map(|window| window.relative_to(self.place.corner())).collect()
    }

    fn is_sequential(&self) -> bool {
        self.source.is_sequential()
    }
}
