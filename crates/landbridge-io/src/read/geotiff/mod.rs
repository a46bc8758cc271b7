//! GeoTIFF. The `tiff-reader` crate stays behind this module: it parses the tags, and we decode the blocks.

mod blocks;
mod codec;
mod decoder;
mod image;
mod tags;

use std::sync::Arc;

use tiff_reader::source::TiffSource;
use tiff_reader::{ExtraSample, Ifd, OpenOptions, TiffError, TiffFile};

use crate::error::{Error, Result};
use crate::message::Warn;
use crate::raster::Raster;
use crate::read::auxiliary::Auxiliary;
use crate::read::input::Input;

const CONVERT: &str = "Convert it with: gdal_translate -co COMPRESS=DEFLATE -co TILED=YES in.tif out.tif";

const NEW_SUBFILE_TYPE: u16 = 254;
const OVERVIEW: u32 = 1;
const MASK: u32 = 4;

/// The nodata values in `auxiliary` are needed for the blocks that the file leaves out.
pub(super) fn open(input: Input, auxiliary: &Auxiliary, warn: Warn<'_>) -> Result<Raster<'static>> {
    let file = parse(input.clone())?;
    let of_kind = |kind: u32| {
        file.ifds().iter().enumerate().filter(move |(_, ifd)| subfile_type(ifd) & (OVERVIEW | MASK) == kind)
    };
    let (index, ifd) = of_kind(0).next().unwrap_or((0, file.ifd(0).map_err(damaged)?));
    if let pages @ 2.. = of_kind(0).count() {
        warn(format!("only the first of its {pages} images is read").into());
    }
    let nodata = tags::nodata(ifd, warn);
    let band_nodata = (0..ifd.samples_per_pixel().into()).map(|band| auxiliary.nodata(band).or(nodata));
    let mut raster = image::open(&file, &input, index, band_nodata.collect())?;
    raster.nodata = nodata;
    raster.palette = tags::palette(ifd);
    raster.band_scalings = tags::scalings(ifd);
    raster.georeference = tags::georeference(ifd, warn)?;

    let is_alpha = |sample: &ExtraSample| {
        matches!(sample, ExtraSample::AssociatedAlpha | ExtraSample::UnassociatedAlpha)
    };
    let is_same_size = |mask: &Ifd| (mask.width(), mask.height()) == (ifd.width(), ifd.height());
    let mask = of_kind(MASK).find(|(_, mask)| is_same_size(mask));
    let colour = tags::nodata_colour(ifd);
    if raster.band_count > 1 && ifd.extra_samples().map_err(damaged)?.last().is_some_and(is_alpha) {
        let declares_nodata = nodata.is_some() || mask.is_some() || !colour.is_empty();
        raster = raster.masked_by_alpha(|band| declares_nodata || auxiliary.declares_nodata(band));
    }
    raster = raster.masked_by_colour(colour);
    if let Some((index, _)) = mask {
        raster = raster.masked_by(image::open(&file, &input, index, Vec::new())?)?;
    }
    Ok(raster)
}

/// The first image of a `.msk` file.
pub(super) fn open_mask(input: Input) -> Result<Raster<'static>> {
    image::open(&parse(input.clone())?, &input, 0, Vec::new())
}

fn subfile_type(ifd: &Ifd) -> u32 {
    ifd.tag(NEW_SUBFILE_TYPE).and_then(|tag| tag.value.as_u32()).unwrap_or(0)
}

fn parse(input: Input) -> Result<Arc<TiffFile>> {
    // Windows follow the blocks, so the cache serves only the further bands of a block.
    let options = OpenOptions {
        block_cache_bytes: 4 << 20,
        decode_output_bytes: image::MAX_BLOCK_BYTES,
        ..OpenOptions::default()
    };
    Ok(Arc::new(TiffFile::from_source_with_options(Arc::new(input), options).map_err(damaged)?))
}

fn damaged(error: TiffError) -> Error {
    match error {
        TiffError::InvalidMagic => Error::data("this is not a TIFF file"),
        TiffError::DecodeOutputAllocationFailed { requested, .. } => Error::from(std::io::Error::new(
            std::io::ErrorKind::OutOfMemory,
            format!("not enough memory for a block of {} MB", requested.div_ceil(1_000_000)),
        )),
        TiffError::Other(cause) => Error::data(cause),
        // The decoder refuses infinite values, which are valid.
        error if error.to_string().contains("LERC") => {
            Error::data(format_args!("its cells cannot be decoded: {error}. {CONVERT}"))
        }
        error => Error::data(format_args!("the TIFF file is damaged or cut short: {error}")),
    }
}

impl TiffSource for Input {
    fn len(&self) -> u64 {
        Input::len(self)
    }

    fn read_exact_at(&self, offset: u64, len: usize) -> Result<Vec<u8>, TiffError> {
        self.read_at(offset, len).map(Into::into).map_err(|error| TiffError::Other(error.to_string()))
    }
}
