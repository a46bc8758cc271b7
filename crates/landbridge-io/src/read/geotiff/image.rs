//! One image of a TIFF file: its blocks, which are strips or tiles.

use std::sync::Arc;

use tiff_reader::TiffFile;

use crate::error::{Error, Result, bail};
use crate::raster::number::Number;
use crate::raster::source::Source;
use crate::raster::stream::Stream;
use crate::raster::values::{Block, SampleType, Values};
use crate::raster::window::{WINDOW_CELLS, Window};
use crate::read::DEFLATE_RATIO;
use crate::read::geotiff::damaged;
use crate::read::geotiff::long_strips::{LongStrips, Strips};
use crate::read::input::Input;

pub(super) const MAX_BLOCK_BYTES: usize = 2 << 30;

pub(super) const CONVERT: &str =
    "Convert it with: gdal_translate -co COMPRESS=DEFLATE -co TILED=YES in.tif out.tif";

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Compression {
    None,
    Deflate,
    Other,
}

pub(super) struct Image {
    file: Arc<TiffFile>,
    index: usize,
    pub(super) shape: (usize, usize),
    pub(super) sample_type: SampleType,
    pub(super) band_count: usize,
    block_shape: (usize, usize),
    /// For each block, whether the file leaves it out. Where bands lie apart, each has its own blocks.
    is_sparse: Vec<bool>,
    nodata: Option<Number>,
    stream: Option<Stream<LongStrips>>,
}

impl Image {
    pub(super) fn new(
        file: Arc<TiffFile>,
        input: &Input<'static>,
        index: usize,
        nodata: Option<Number>,
    ) -> Result<Self> {
        let ifd = file.ifd(index).map_err(damaged)?;
        let (compression, best_ratio) = compression(ifd.compression())?;
        let layout = ifd.raster_layout().map_err(|error| Error::data(format_args!("{error}. {CONVERT}")))?;
        let (shape, size) = ((layout.height, layout.width), layout.bytes_per_sample);
        let sample_type = match layout.sample_format {
            1 | 4 => SampleType::Unsigned(size),
            2 if usize::from(layout.bits_per_sample) == 8 * size => SampleType::Signed(size),
            3 if usize::from(layout.bits_per_sample) == 8 * size => SampleType::Float(size),
            _ => SampleType::Float(0),
        };
        if !sample_type.is_supported() {
            bail!("its values are complex, or of an unusual size. {CONVERT} -ot Float32");
        }
        landbridge::Grid::check_size(shape.0, shape.1)?;

        let (block_shape, offsets, lengths) = match (ifd.tile_height(), ifd.tile_width()) {
            (Some(rows), Some(cols)) => {
                ((rows as usize, cols as usize), ifd.tile_offsets(), ifd.tile_byte_counts())
            }
            _ => (
                ((ifd.rows_per_strip() as usize).min(shape.0), shape.1),
                ifd.strip_offsets(),
                ifd.strip_byte_counts(),
            ),
        };
        let blocks: Vec<_> =
            offsets.unwrap_or_default().into_iter().zip(lengths.unwrap_or_default()).collect();
        let planes = if layout.planar_configuration == 2 { layout.samples_per_pixel } else { 1 };
        if block_shape.0 == 0
            || block_shape.1 == 0
            || shape.0 == 0
            || shape.1 == 0
            || layout.samples_per_pixel == 0
        {
            bail!("the TIFF file is damaged: it has no cells");
        }
        let needed = shape.0.div_ceil(block_shape.0) * shape.1.div_ceil(block_shape.1) * planes;
        if blocks.len() != needed {
            bail!(
                "the TIFF file is damaged: its header claims {} x {} cells in {needed} blocks, but lists {}",
                shape.0,
                shape.1,
                blocks.len()
            );
        }
        if let Some(end) = blocks
            .iter()
            .map(|&(offset, len)| offset.saturating_add(len))
            .max()
            .filter(|&end| end > input.len())
        {
            bail!("the file is cut short: it has {} bytes, but its cells reach to byte {end}", input.len());
        }
        let is_sparse: Vec<_> = blocks.iter().map(|&(offset, len)| offset == 0 || len == 0).collect();
        let block_cells =
            block_shape.0 as u128 * block_shape.1 as u128 * (layout.samples_per_pixel / planes) as u128;
        if !is_sparse[0] {
            let least_bytes = block_cells * u128::from(layout.bits_per_sample) / 8 / best_ratio;
            crate::read::check_claim(shape, least_bytes, blocks[0].1)?;
        }

        let is_plain = !ifd.is_tiled()
            && layout.samples_per_pixel == 1
            && usize::from(layout.bits_per_sample) == 8 * size
            && ifd.fill_order() == 1;
        let is_long = block_cells > 8 * WINDOW_CELLS as u128 && !is_sparse.contains(&true);
        let stream = (is_plain && is_long && compression != Compression::Other).then(|| {
            let (input, strip_rows, byte_order) = (input.clone(), block_shape.0, file.byte_order());
            let strips =
                Strips { input, extents: blocks, strip_rows, compression, layout, byte_order, sample_type };
            Stream::new(shape.1, move || Ok(LongStrips::new(strips.clone())))
        });
        if stream.is_none() && block_cells * size as u128 > MAX_BLOCK_BYTES as u128 {
            bail!(
                "its blocks of {} x {} cells are too large to decode. {CONVERT}",
                block_shape.0,
                block_shape.1
            );
        }
        Ok(Self {
            file,
            index,
            shape,
            sample_type,
            band_count: layout.samples_per_pixel,
            block_shape,
            is_sparse,
            nodata,
            stream,
        })
    }

    pub(super) fn is_streamed(&self) -> bool {
        self.stream.is_some()
    }

    /// Whole blocks, so that none is decoded twice.
    pub(super) fn window_shape(&self, cols: usize) -> (usize, usize) {
        let (block_rows, block_cols) = self.block_shape;
        match &self.stream {
            Some(stream) => stream.window_shape(cols),
            None if block_cols >= cols => (block_rows * (WINDOW_CELLS / (block_rows * cols)).max(1), cols),
            None => (block_rows, block_cols * (WINDOW_CELLS / 4 / (block_rows * block_cols)).max(1)),
        }
    }

    pub(super) fn read(&self, window: &Window, band: usize) -> Result<Block<'_>> {
        match &self.stream {
            Some(stream) => Ok(stream.read(window, 0..1)?.swap_remove(0)),
            None => self.read_anywhere(window, band),
        }
    }

    fn read_anywhere(&self, window: &Window, band: usize) -> Result<Block<'_>> {
        let Window { rows, cols } = window;
        let bytes = if self.band_count == 1 {
            // This copies whole rows, where picking a band copies cell by cell.
            self.file.read_window_bytes(self.index, rows.start, cols.start, rows.len(), cols.len())
        } else {
            self.file.read_band_window_bytes(self.index, band, rows.start, cols.start, rows.len(), cols.len())
        };
        let mut block = Block {
            values: Values::from_bytes(self.sample_type, bytes.map_err(damaged)?.into()),
            missing: None,
        };
        if let Some(nodata) = self.nodata {
            self.fill_sparse(window, band, nodata, &mut block);
        }
        Ok(block)
    }

    /// The decoder gives zeros for a block that the file leaves out, where GDAL means nodata.
    fn fill_sparse(&self, window: &Window, band: usize, nodata: Number, block: &mut Block<'_>) {
        let (block_rows, block_cols) = self.block_shape;
        let (down, across) = (self.shape.0.div_ceil(block_rows), self.shape.1.div_ceil(block_cols));
        let is_sparse = &self.is_sparse[band * down * across % self.is_sparse.len()..];
        for part in window.cut_along(self.block_shape) {
            if is_sparse[part.rows.start / block_rows * across + part.cols.start / block_cols] {
                for row in part.rows {
                    let start =
                        (row - window.rows.start) * window.cols.len() + part.cols.start - window.cols.start;
                    block.values.fill(start..start + part.cols.len(), nodata);
                }
            }
        }
    }
}

/// A compression, and the most that it can shrink anything.
fn compression(code: u16) -> Result<(Compression, u128)> {
    let name = match code {
        1 => return Ok((Compression::None, 1)),
        8 | 32946 => return Ok((Compression::Deflate, DEFLATE_RATIO)),
        5 | 32773 => return Ok((Compression::Other, 4096)),
        34887 | 50000 => return Ok((Compression::Other, u128::MAX)),
        2..=4 => "CCITT",
        6 | 7 => "JPEG",
        34925 => "LZMA",
        50001 => "WebP",
        _ => "unknown",
    };
    bail!("its compression ({name}, code {code}) is not supported. {CONVERT}")
}
