//! Strips so long that they must be decoded a few rows at a time. Many programs write an image as one.

use std::io::Read;
use std::ops::Range;

use flate2::bufread::ZlibDecoder;
use tiff_reader::filters::fix_endianness_and_predict;
use tiff_reader::{ByteOrder, RasterLayout};

use crate::error::Result;
use crate::raster::stream::RowDecoder;
use crate::raster::values::{Block, SampleType, Values};
use crate::read::geotiff::damaged;
use crate::read::geotiff::image::Compression;
use crate::read::input::Input;

/// What is needed to decode an image of one band, in whole bytes, with Deflate or no compression.
#[derive(Clone)]
pub(super) struct Strips {
    pub(super) input: Input<'static>,
    /// The offset and length of each strip.
    pub(super) extents: Vec<(u64, u64)>,
    pub(super) strip_rows: usize,
    pub(super) compression: Compression,
    pub(super) layout: RasterLayout,
    pub(super) byte_order: ByteOrder,
    pub(super) sample_type: SampleType,
}

pub(super) struct LongStrips {
    strips: Strips,
    current: Box<dyn Read + Send>,
}

impl LongStrips {
    pub(super) fn new(strips: Strips) -> Self {
        Self { strips, current: Box::new(std::io::empty()) }
    }
}

impl RowDecoder for LongStrips {
    fn decode(&mut self, rows: Range<usize>, _: Range<usize>) -> Result<Vec<Block<'static>>> {
        let Strips { input, extents, strip_rows, compression, layout, byte_order, sample_type } =
            &self.strips;
        let row_bytes = layout.width * sample_type.size();
        let mut bytes = landbridge::internal::zeroed(rows.len() * row_bytes)?;
        for (row, bytes) in rows.zip(bytes.chunks_mut(row_bytes)) {
            if row % strip_rows == 0 {
                let (offset, len) = extents[row / strip_rows];
                let stored = input.reader(offset).take(len);
                self.current = if *compression == Compression::Deflate {
                    Box::new(ZlibDecoder::new(stored))
                } else {
                    Box::new(stored)
                };
            }
            self.current.read_exact(bytes)?;
            fix_endianness_and_predict(bytes, layout.bits_per_sample, 1, *byte_order, layout.predictor)
                .map_err(damaged)?;
            if (row + 1) % strip_rows == 0 || row + 1 == layout.height {
                // Reaching the end of a Deflate stream checks its sum.
                std::io::copy(&mut self.current, &mut std::io::sink())?;
            }
        }
        Ok(vec![Block { values: Values::from_bytes(*sample_type, bytes.into()), missing: None }])
    }
}
