//! One image of a TIFF file, as a source of values.

use std::ops::Range;
use std::sync::Arc;

use landbridge_support::job::pieces;
use tiff_reader::{ByteOrder, RasterLayout, TiffFile};

use crate::error::{Error, Result, bail};
use crate::raster::Raster;
use crate::raster::format::Format;
use crate::raster::number::Number;
use crate::raster::source::Source;
use crate::raster::stream::Stream;
use crate::raster::values::{Block, SampleType, Values};
use crate::raster::window::Window;
use crate::read::check_claim;
use crate::read::geotiff::blocks::Blocks;
use crate::read::geotiff::codec::Codec;
use crate::read::geotiff::decoder::{BlockDecoder, LongStrips};
use crate::read::geotiff::{CONVERT, damaged};
use crate::read::input::Input;
use crate::read::samples::swap_bytes;

/// The largest block that is decoded whole.
pub(super) const MAX_BLOCK_BYTES: usize = 2 << 30;
/// Longer strips are decoded a few rows at a time, by one thread.
const LONG_STRIP_BYTES: u128 = 16 << 20;

const LERC: u16 = 34887;
const Y_CB_CR: u16 = 6;

/// The image at `index`, with no place. Blocks that the file leaves out hold their band's `nodata`, or else 0.
pub(super) fn open(
    file: &Arc<TiffFile>,
    input: &Input,
    index: usize,
    nodata: Vec<Option<Number>>,
) -> Result<Raster<'static>> {
    let ifd = file.ifd(index).map_err(damaged)?;
    let codec = (ifd.compression() != LERC).then(|| Codec::from_code(ifd.compression())).transpose()?;
    let layout = ifd.raster_layout().map_err(|error| Error::data(format_args!("{error}. {CONVERT}")))?;
    let shape = (layout.height, layout.width);
    let sample_type = sample_type(&layout)?;
    landbridge::Grid::check_size(shape.0, shape.1)?;
    let blocks = Arc::new(Blocks::new(ifd, &layout, input.len())?);

    // Colours whose channels differ in resolution are left to the library, as LERC is.
    let codec = codec.filter(|_| ifd.photometric_interpretation() != Some(Y_CB_CR));
    let block_samples = blocks.shape.0.min(shape.0) as u128 * blocks.shape.1 as u128 * blocks.bands as u128;
    if let (Some(codec), Some(len)) = (codec, blocks.least_len()) {
        check_claim(shape, block_samples * u128::from(layout.bits_per_sample) / 8 / codec.best_ratio(), len)?;
    }
    let decoder = codec.map(|codec| BlockDecoder {
        input: input.clone(),
        blocks: blocks.clone(),
        codec,
        layout,
        byte_order: file.byte_order(),
        sample_type,
        is_reversed: ifd.fill_order() == 2,
    });
    let block_bytes = block_samples * sample_type.size() as u128;
    let can_stream = !ifd.is_tiled() && blocks.bands == layout.samples_per_pixel && !blocks.is_sparse();
    let decoding = match decoder {
        Some(decoder) if can_stream && block_bytes > LONG_STRIP_BYTES => {
            let stream = Stream::new(shape.1, move || Ok(LongStrips::new(decoder.clone())));
            return Ok(Raster::new(Format::GeoTiff, shape, sample_type, stream)?
                .with_bands(layout.samples_per_pixel));
        }
        _ if block_bytes > MAX_BLOCK_BYTES as u128 => {
            bail!(
                "its blocks of {} x {} cells are too large to decode. {CONVERT}",
                blocks.shape.0,
                blocks.shape.1
            )
        }
        Some(decoder) => Decoding::Own(decoder),
        None => {
            // libtiff puts values in the file's byte order before LERC sees them.
            let is_swapped = ifd.compression() == LERC && file.byte_order() == ByteOrder::BigEndian;
            Decoding::Library { file: file.clone(), index, is_swapped }
        }
    };
    let image = Image { blocks, sample_type, nodata, decoding };
    Ok(Raster::new(Format::GeoTiff, shape, sample_type, image)?.with_bands(layout.samples_per_pixel))
}

fn sample_type(layout: &RasterLayout) -> Result<SampleType> {
    let size = layout.bytes_per_sample;
    let is_whole_bytes = usize::from(layout.bits_per_sample) == 8 * size;
    let found = match layout.sample_format {
        1 if is_whole_bytes || size <= 2 => Some(SampleType::Unsigned(size)),
        2 if is_whole_bytes => Some(SampleType::Signed(size)),
        3 if is_whole_bytes => Some(SampleType::Float(size)),
        _ => None,
    };
    match found {
        Some(sample_type) if sample_type.is_supported() => Ok(sample_type),
        _ => bail!("its values are complex, or of an unusual size. {CONVERT} -ot Float32"),
    }
}

/// An image whose blocks are decoded whole, in any order.
struct Image {
    blocks: Arc<Blocks>,
    sample_type: SampleType,
    nodata: Vec<Option<Number>>,
    decoding: Decoding,
}

enum Decoding {
    Own(BlockDecoder),
    Library { file: Arc<TiffFile>, index: usize, is_swapped: bool },
}

impl Image {
    /// A window that holds `part`, which lies within one block, and its cells in `bands`, which that block has.
    fn read_part(&self, part: Window, bands: Range<usize>) -> Result<(Window, Vec<Block<'static>>)> {
        let blocks = match (self.blocks.extent(part.corner(), bands.start), &self.decoding) {
            (Some(extent), Decoding::Own(decoder)) => {
                let place = self.blocks.place(part.corner());
                let first = bands.start % self.blocks.bands;
                let values = decoder.decode(extent, place.rows.len())?;
                return Ok((place, values.into_bands(first..first + bands.len(), self.blocks.bands)?));
            }
            (Some(_), Decoding::Library { file, index, is_swapped }) => bands
                .map(|band| {
                    let (row, col) = part.corner();
                    let read =
                        file.read_band_window_bytes(*index, band, row, col, part.rows.len(), part.cols.len());
                    let mut bytes = read.map_err(damaged)?;
                    if *is_swapped {
                        swap_bytes(&mut bytes, self.sample_type.size());
                    }
                    Ok(Values::from_bytes(self.sample_type, bytes.into()).into())
                })
                .collect::<Result<_>>()?,
            (None, _) => bands.map(|band| self.left_out(band, part.len())).collect::<Result<_>>()?,
        };
        Ok((part, blocks))
    }

    fn left_out(&self, band: usize, len: usize) -> Result<Block<'static>> {
        let mut block = Block::zeros(self.sample_type, len)?;
        if let Some(&Some(nodata)) = self.nodata.get(band) {
            block.values.fill(0..len, nodata);
        }
        Ok(block)
    }
}

impl Source for Image {
    fn read(&self, window: &Window, bands: Range<usize>) -> Result<Vec<Block<'_>>> {
        let mut read = Vec::new();
        // The bands that share blocks are decoded together.
        for bands in pieces(bands, self.blocks.bands) {
            let zeros = bands.clone().map(|_| Block::zeros(self.sample_type, window.len()));
            let mut wholes = zeros.collect::<Result<Vec<_>>>()?;
            for part in window.cut_along(self.blocks.shape) {
                let (place, blocks) = self.read_part(part, bands.clone())?;
                for (whole, block) in wholes.iter_mut().zip(&blocks) {
                    whole.paste(window, block, &place)?;
                }
            }
            read.extend(wholes);
        }
        Ok(read)
    }

    fn window_shape(&self, cols: usize) -> (usize, usize) {
        self.blocks.window_shape(cols)
    }
}
