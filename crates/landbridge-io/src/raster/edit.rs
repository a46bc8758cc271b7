//! Rasters whose cells are changed or masked as they are read.

use std::ops::Range;
use std::sync::Arc;

use crate::error::{Result, bail};
use crate::raster::Raster;
use crate::raster::number::Number;
use crate::raster::source::Source;
use crate::raster::values::{Block, SampleType};
use crate::raster::window::Window;

impl<'a> Raster<'a> {
    /// Passes every block that is read through `edit`, with its window. That may be any rectangle, and come
    /// more than once and from any thread.
    pub fn edit(self, edit: impl Fn(&Window, &mut Block<'_>) -> Result<()> + Send + Sync + 'a) -> Self {
        self.read_through(false, move |source, window, bands| {
            let mut blocks = source.read(window, bands)?;
            blocks.iter_mut().try_for_each(|block| edit(window, block))?;
            Ok(blocks)
        })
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

    /// Makes the cells missing where `mask` is 0. It has one band for all, or one for each.
    pub(crate) fn masked_by(mut self, mut mask: Raster<'a>) -> Result<Self> {
        if mask.shape() != self.shape() {
            bail!(
                "the mask has {} x {} cells, but its map has {} x {}",
                mask.rows,
                mask.cols,
                self.rows,
                self.cols
            );
        }

        self.files.append(&mut mask.files);
        Ok(self.read_through(mask.is_sequential(), move |source, window, bands| {
            let mut blocks = source.read(window, bands.clone())?;
            let band = if bands.start < mask.band_count { bands.start } else { 0 };
            let read = mask.read_band(window, band);
            let read =
                read.map_err(|error| if mask.name.is_empty() { error } else { error.in_file(&mask.name) })?;
            blocks[0].add_missing(read.values.are_zero()?);
            Ok(blocks)
        }))
    }

    /// Takes the last band for opacity. Whoever asks for that band gets its zeros as values.
    ///
    /// GDAL calls the last of any four bands of bytes alpha. So as in GDAL, alpha masks only the bands for which
    /// nothing else says what is nodata: those for which `has_own_nodata` is false.
    pub(crate) fn masked_by_alpha(mut self, has_own_nodata: impl Fn(usize) -> bool) -> Self {
        let alpha = self.band_count - 1;
        self.bands = 0..alpha;
        let is_masked: Vec<_> = (0..=alpha).map(|band| band < alpha && !has_own_nodata(band)).collect();
        self.read_through(false, move |source, window, bands| {
            if !is_masked[bands.start] {
                return source.read(window, bands);
            }
            // One call reads them all, since the bands may share their blocks.
            let mut blocks = source.read(window, bands.start..alpha + 1)?;
            let is_clear = blocks[alpha - bands.start].values.are_zero()?;
            blocks[0].add_missing(is_clear);
            blocks.truncate(bands.len());
            Ok(blocks)
        })
    }

    /// Makes the cells missing where each band has its value in `colour`, if that has one for each.
    pub(crate) fn masked_by_colour(self, colour: Vec<Number>) -> Self {
        if colour.len() != self.band_count {
            return self;
        }
        self.read_through(false, move |source, window, bands| {
            let mut blocks = source.read(window, 0..colour.len())?;
            let mut is_colour = blocks[0].values.are_nodata(Some(colour[0]))?;
            for (block, &value) in blocks.iter().zip(&colour).skip(1) {
                let is_value = block.values.are_nodata(Some(value))?;
                is_colour.iter_mut().zip(is_value).for_each(|(all, one)| *all &= one);
            }
            blocks[bands.start].add_missing(is_colour);
            Ok(blocks.drain(bands).collect())
        })
    }

    /// Has `read` stand between it and its source. With `is_sequential`, that is so whatever the source is.
    fn read_through<F>(self, is_sequential: bool, read: F) -> Self
    where
        F: for<'s> Fn(&'s dyn Source, &Window, Range<usize>) -> Result<Vec<Block<'s>>> + Send + Sync + 'a,
    {
        self.wrap(|source| Edited { source, read: Box::new(read), is_sequential })
    }
}

type Read<'a> =
    dyn for<'s> Fn(&'s dyn Source, &Window, Range<usize>) -> Result<Vec<Block<'s>>> + Send + Sync + 'a;

struct Edited<'a> {
    source: Arc<dyn Source + 'a>,
    read: Box<Read<'a>>,
    is_sequential: bool,
}

impl Source for Edited<'_> {
    fn read(&self, window: &Window, bands: Range<usize>) -> Result<Vec<Block<'_>>> {
        (self.read)(&*self.source, window, bands)
    }

    fn window_shape(&self, cols: usize) -> (usize, usize) {
        self.source.window_shape(cols)
    }

    fn windows(&self, area: &Window, cols: usize) -> Vec<Window> {
        self.source.windows(area, cols)
    }

    fn is_sequential(&self) -> bool {
        self.is_sequential || self.source.is_sequential()
    }
}
