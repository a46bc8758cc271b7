//! From the stored bytes of a strip or tile to its values.

use std::io::{self, BufReader, Read};
use std::ops::Range;
use std::sync::Arc;

use landbridge_support::memory::zeroed;
use tiff_reader::filters::fix_endianness_and_predict;
use tiff_reader::{ByteOrder, RasterLayout};

use crate::error::{Error, Result};
use crate::raster::stream::RowDecoder;
use crate::raster::values::{Block, SampleType, Values};
use crate::read::geotiff::blocks::Blocks;
use crate::read::geotiff::codec::Codec;
use crate::read::geotiff::damaged;
use crate::read::input::Input;
use crate::read::samples::unpack;

/// How the blocks of one image are stored.
#[derive(Clone)]
pub(super) struct BlockDecoder {
    pub(super) input: Input,
    pub(super) blocks: Arc<Blocks>,
    pub(super) codec: Codec,
    pub(super) layout: RasterLayout,
    pub(super) byte_order: ByteOrder,
    pub(super) sample_type: SampleType,
    /// Whether each stored byte has its bits in reverse, as fax programs write them.
    pub(super) is_reversed: bool,
}

impl BlockDecoder {
    /// The values of a block that has `rows` rows, with its bands cell by cell.
    pub(super) fn decode(&self, extent: (u64, u64), rows: usize) -> Result<Values<'static>> {
        let mut values = Values::zeros(self.sample_type, rows * self.row_samples())?;
        let mut bytes = self.open(extent)?;
        self.read_rows(&mut bytes, values.bytes_mut())?;
        check_sum(&mut bytes)?;
        Ok(values)
    }

    fn row_samples(&self) -> usize {
        self.blocks.shape.1 * self.blocks.bands
    }

    fn row_bytes(&self) -> usize {
        self.row_samples() * self.sample_type.size()
    }

    fn open(&self, (offset, len): (u64, u64)) -> Result<Box<dyn Read + Send>> {
        let stored = self.input.section(offset, len);
        let decoder = if self.is_reversed {
            self.codec.decoder(BufReader::new(Reversed(stored)))
        } else {
            self.codec.decoder(stored)
        };
        decoder.map_err(undecodable)
    }

    /// Fills `out` with the next rows, as samples of whole bytes in this machine's order.
    fn read_rows(&self, bytes: &mut dyn Read, out: &mut [u8]) -> Result<()> {
        let RasterLayout { bits_per_sample: bits, predictor, .. } = self.layout;
        if usize::from(bits) == 8 * self.sample_type.size() {
            bytes.read_exact(out).map_err(undecodable)?;
            for row in out.chunks_mut(self.row_bytes()) {
                fix_endianness_and_predict(row, bits, self.blocks.bands as u16, self.byte_order, predictor)
                    .map_err(damaged)?;
            }
        } else {
            let mut packed = zeroed((self.row_samples() * usize::from(bits)).div_ceil(8))?;
            for row in out.chunks_mut(self.row_bytes()) {
                bytes.read_exact(&mut packed).map_err(undecodable)?;
                unpack(&packed, bits.into(), row);
            }
        }
        Ok(())
    }
}

/// A codec checks its sum, if it has one, when it is asked for a byte past its last.
fn check_sum(bytes: &mut dyn Read) -> Result<()> {
    match bytes.read(&mut [0]) {
        Err(error) if error.kind() != io::ErrorKind::UnexpectedEof => Err(undecodable(error)),
        _ => Ok(()),
    }
}

fn undecodable(error: io::Error) -> Error {
    match error.kind() {
        io::ErrorKind::UnexpectedEof => {
            Error::data("the TIFF file is damaged: a block ends before its cells do")
        }
        _ if error.raw_os_error().is_some() => error.into(),
        _ => Error::data(format_args!("the TIFF file is damaged: {error}")),
    }
}

struct Reversed<R>(R);

impl<R: Read> Read for Reversed<R> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        let len = self.0.read(out)?;
        out[..len].iter_mut().for_each(|byte| *byte = byte.reverse_bits());
        Ok(len)
    }
}

/// Strips so long that they are decoded a few rows at a time. Many programs write an image as one. They must
/// all be stored, and hold all the bands.
pub(super) struct LongStrips {
    decoder: BlockDecoder,
    current: Box<dyn Read + Send>,
}

impl LongStrips {
    pub(super) fn new(decoder: BlockDecoder) -> Self {
        Self { decoder, current: Box::new(io::empty()) }
    }
}

impl RowDecoder for LongStrips {
    fn decode(&mut self, rows: Range<usize>, bands: Range<usize>) -> Result<Vec<Block<'static>>> {
        let Self { decoder, current } = self;
        let mut values = Values::zeros(decoder.sample_type, rows.len() * decoder.row_samples())?;
        for (row, out) in rows.zip(values.bytes_mut().chunks_mut(decoder.row_bytes())) {
            let strip = decoder.blocks.place((row, 0)).rows;
            if row == strip.start {
                *current = decoder.open(decoder.blocks.extent((row, 0), 0).unwrap_or_default())?;
            }
            decoder.read_rows(current, out)?;
            if row + 1 == strip.end {
                check_sum(current)?;
            }
        }
        values.into_bands(bands, decoder.blocks.bands)
    }
}
