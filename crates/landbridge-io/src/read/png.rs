//! PNG images, by their stored values.

use std::ops::Range;

use landbridge_support::memory::{collect, zeroed};
use png::{ColorType, DecodingError, Limits};

use crate::error::{Error, Result, bail};
use crate::raster::Raster;
use crate::raster::format::Format;
use crate::raster::stream::{RowDecoder, Stream};
use crate::raster::values::{Block, SampleType, Values};
use crate::read::DEFLATE_RATIO;
use crate::read::auxiliary::Auxiliary;
use crate::read::check_claim;
use crate::read::input::{Input, Reader};
use crate::read::samples::{swap_bytes, unpack};

pub(super) fn open(input: Input, auxiliary: &Auxiliary) -> Result<Raster<'static>> {
    let PngDecoder { reader, .. } = PngDecoder::new(&input)?;
    let info = reader.info();
    let shape = (info.height as usize, info.width as usize);
    let sample_type = SampleType::Unsigned((info.bit_depth as usize).div_ceil(8));
    let stream = Stream::new(shape.1, move || PngDecoder::new(&input));
    let mut raster =
        Raster::new(Format::Png, shape, sample_type, stream)?.with_bands(info.color_type.samples());
    if let (ColorType::Indexed, Some(palette)) = (info.color_type, &info.palette) {
        raster.palette = palette.as_chunks().0.to_vec();
    }
    raster.bit_depth = Some(info.bit_depth as u8).filter(|&bits| bits < 8);
    let has_alpha = matches!(info.color_type, ColorType::GrayscaleAlpha | ColorType::Rgba);
    Ok(if has_alpha { raster.masked_by_alpha(|band| auxiliary.declares_nodata(band)) } else { raster })
}

fn damaged(error: DecodingError) -> Error {
    match error {
        DecodingError::IoError(error) => error.into(),
        error => Error::data(format_args!("the PNG image is damaged: {error}")),
    }
}

struct PngDecoder {
    reader: png::Reader<Reader>,
    /// An interlaced image has no row until it has them all.
    whole: Vec<u8>,
}

impl PngDecoder {
    fn new(input: &Input) -> Result<Self> {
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
        let unpacked_bytes = if bits < 8 { cols } else { row_bytes };
        let mut samples = zeroed(rows.len() * unpacked_bytes)?;
        for (row, out) in rows.clone().zip(samples.chunks_mut(unpacked_bytes)) {
            let stored = if is_interlaced {
                &self.whole[row * row_bytes..][..row_bytes]
            } else {
                self.reader.next_row().map_err(damaged)?.map_or(&[][..], |row| row.data())
            };
            if stored.len() != row_bytes {
                bail!("the file is cut short: it ends after {row} of its {all_rows} rows");
            }
            if bits < 8 { unpack(stored, bits, out) } else { out.copy_from_slice(stored) }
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

    /// The cells that a `tRNS` chunk makes fully transparent.
    fn transparent(&self, samples: &Values<'_>) -> Result<Option<Vec<bool>>> {
        let info = self.reader.info();
        let Some(mut key) = info.trns.as_deref().map(<[u8]>::to_vec) else { return Ok(None) };
        if info.color_type == ColorType::Indexed {
            let is_clear = |&index: &u8| key.get(usize::from(index)) == Some(&0);
            return Ok(Some(collect(samples.bytes().iter().map(is_clear))?));
        }
        let size = samples.sample_type().size();
        if cfg!(target_endian = "little") {
            swap_bytes(&mut key, size);
        }
        let colours = samples.bytes().chunks(info.color_type.samples() * size);
        Ok(Some(collect(colours.map(|colour| colour == key))?))
    }
}

impl RowDecoder for PngDecoder {
    fn decode(&mut self, rows: Range<usize>, bands: Range<usize>) -> Result<Vec<Block<'static>>> {
        let size = (self.reader.info().bit_depth as usize).div_ceil(8);
        let samples = Values::from_bytes(SampleType::Unsigned(size), self.samples(rows)?.into());
        let missing = self.transparent(&samples)?;
        let mut blocks = samples.into_bands(bands, self.reader.info().color_type.samples())?;
        blocks[0].missing = missing.map(Into::into);
        Ok(blocks)
    }
}
