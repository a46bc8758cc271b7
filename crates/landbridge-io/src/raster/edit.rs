//! Rasters whose values are changed as they are read.

use std::ops::Range;

use crate::error::Result;
use crate::raster::Raster;
use crate::raster::source::Source;
use crate::raster::values::{Block, SampleType};
use crate::raster::window::Window;

impl<'a> Raster<'a> {
    /// Passes every block that is read through `edit`, with its window. That may be any rectangle, and come
    /// more than once and from any thread.
    pub fn edit(self, edit: impl Fn(&Window, &mut Block<'_>) -> Result<()> + Send + Sync + 'a) -> Self {
        self.edit_bands(move |window, _, block| edit(window, block))
    }

    /// As [`edit`](Self::edit), with the band of each block, from 0.
    pub(crate) fn edit_bands(
        self,
        edit: impl Fn(&Window, usize, &mut Block<'_>) -> Result<()> + Send + Sync + 'a,
    ) -> Self {
        self.wrap(|source| Edited { source, edit })
    }

    /// The same values in a type that also holds those of `other`.
    pub fn widen(mut self, other: SampleType) -> Self {
        let wider = self.sample_type.union(other);
        if wider == self.sample_type {
            return self;
        }
        self.sample_type = wider;
        self.edit(move |_, block| block.values.convert(wider))
    }
}

struct Edited<'a, F> {
    source: Box<dyn Source + 'a>,
    edit: F,
}

impl<F: Fn(&Window, usize, &mut Block<'_>) -> Result<()> + Send + Sync> Source for Edited<'_, F> {
    fn read(&self, window: &Window, bands: Range<usize>) -> Result<Vec<Block<'_>>> {
        let mut blocks = self.source.read(window, bands.clone())?;
        bands.zip(&mut blocks).try_for_each(|(band, block)| (self.edit)(window, band, block))?;
        Ok(blocks)
    }

    fn window_shape(&self, cols: usize) -> (usize, usize) {
        self.source.window_shape(cols)
    }

    fn windows(&self, area: &Window, cols: usize) -> Vec<Window> {
        self.source.windows(area, cols)
    }

    fn is_sequential(&self) -> bool {
        self.source.is_sequential()
    }
}
