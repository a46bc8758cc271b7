//! PNG images, by their stored values.

use std::ops::Range;

use landbridge::internal::zeroed;
use png::{ColorType, DecodingError, Limits};

use crate::error::{Error, Result, bail};
use crate::raster::Raster;
use crate::raster::format::Format;
use crate::raster::stream::{RowDecoder, Stream};
use crate::raster::values::{Block, SampleType, Values};
use crate::read::DEFLATE_RATIO;
use crate::read::check_claim;
use crate::read::input::{Input, Reader};
use crate::read::samples::{swap_bytes, unpack};

pub(super) fn open(input: Input<'static>) -> Result<Raster<'static>> {
    let Decoder { reader, .. } = Decoder::new(&input)?;
    let info = reader.info();
    let shape = (info.height as usize, info.width as usize);
    let sample_type = SampleType::Unsigned((info.bit_depth as usize).div_ceil(8));
    let mut raster =
        Raster::new(Format::Png, shape, sample_type, Stream::new(shape.1, move || Decoder::new(&input)))?;
    (raster.band_count, raster.bands) = (info.color_type.samples(), 0..colour_count(info.color_type));
    if let (ColorType::Indexed, Some(palette)) = (info.color_type, &info.palette) {
        raster.palette = palette.as_chunks().0.to_vec();
    }
    Ok(raster)
}

fn colour_count(color_type: ColorType) -> usize {
    if matches!(color_type, ColorType::Rgb | ColorType::Rgba) { 3 } else { 1 }
}

fn damaged(error: DecodingError) -> Error {
    match error {
        DecodingError::IoError(error) => error.into(),
        error => Error::data(format_args!("the PNG image is damaged: {error}")),
    }
}

struct Decoder {
    reader: png::Reader<Reader<'static>>,
    /// An interlaced image has no row until it has them all.
    whole: Vec<u8>,
}

impl Decoder {
    fn new(input: &Input<'static>) -> Result<Self> {
        let mut decoder = png::Decoder::new_with_limits(input.reader(0), Limits { bytes: usize::MAX });
        decoder.set_ignore_text_chunk(true);
        decoder.set_ignore_iccp_chunk(true);
        let info = decoder.read_header_info().map_err(damaged)?;
        let bits = u128::from(info.width) * u128::from(info.height) * info.bits_per_pixel() as u128;
        check_claim((info.height as usize, info.width as usize), bits / 8 / DEFLATE_RATIO, input.len())?;
        Ok(Self { reader: decoder.read_info().map_err(damaged)?, whole: Vec::new() })
    }

    /// The samples of some rows, a byte or two each.
    fn samples(&mut self, rows: Range<usize>) -> Result<Vec<u8>> {
        let info = self.reader.info();
        let (bits, cols, row_bytes) =
            (info.bit_depth as usize, info.width as usize, info.raw_row_length() - 1);
        let (is_interlaced, all_rows) = (info.interlaced, info.height as usize);
        if is_interlaced && rows.start == 0 {
            self.whole = zeroed(all_rows * row_bytes)?;
            self.reader.next_frame(&mut self.whole).map_err(damaged)?;
        }
        let mut samples = Vec::new();
        for row in rows.clone() {
            let stored = if is_interlaced {
                &self.whole[row * row_bytes..][..row_bytes]
            } else {
                self.reader.next_row().map_err(damaged)?.map_or(&[][..], |row| row.data())
            };
            if stored.len() != row_bytes {
                bail!("the file is cut short: it ends after {row} of its {all_rows} rows");
            }
            if bits < 8 {
                unpack(stored, bits, cols, &mut samples)
            } else {
                samples.extend_from_slice(stored)
            }
        }
        if rows.end == all_rows {
            // The last chunk's checksum comes after the last row.
            self.reader.finish().map_err(damaged)?;
        }
        if cfg!(target_endian = "little") {
            swap_bytes(&mut samples, bits / 8);
        }
        Ok(samples)
    }

    /// The cells that an alpha channel or a `tRNS` chunk makes fully transparent.
    fn transparent(&self, samples: &Values<'_>) -> Option<Vec<bool>> {
        let info = self.reader.info();
        let (channels, size) = (info.color_type.samples(), (info.bit_depth as usize).div_ceil(8));
        if channels > colour_count(info.color_type) {
            return Some(samples.band(channels - 1, channels).are_zero());
        }
        let mut key = info.trns.as_ref()?.to_vec();
        if info.color_type == ColorType::Indexed {
            return Some(
                samples.bytes().iter().map(|&index| key.get(usize::from(index)) == Some(&0)).collect(),
            );
        }
        if cfg!(target_endian = "little") {
            swap_bytes(&mut key, size);
        }
        Some(samples.bytes().chunks(channels * size).map(|colour| colour == key).collect())
    }
}

impl RowDecoder for Decoder {
    fn decode(&mut self, rows: Range<usize>, bands: Range<usize>) -> Result<Vec<Block<'static>>> {
        let (color_type, size) =
            (self.reader.info().color_type, (self.reader.info().bit_depth as usize).div_ceil(8));
        let samples = Values::from_bytes(SampleType::Unsigned(size), self.samples(rows)?.into());
        // Whoever asks for the alpha channel wants its zeros as values.
        let missing = self.transparent(&samples).filter(|_| bands.start < colour_count(color_type));
        let block = |band| Block {
            values: samples.band(band, color_type.samples()),
            missing: missing.clone().map(Into::into),
        };
        Ok(bands.map(block).collect())
    }
}
