//! GeoTIFF. The `tiff-reader` crate stays behind this module.

mod image;
mod long_strips;
mod tags;

use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use tiff_reader::source::TiffSource;
use tiff_reader::{ExtraSample, Ifd, OpenOptions, TiffError, TiffFile};

use crate::error::{Error, Result, bail};
use crate::message::Warn;
use crate::raster::Raster;
use crate::raster::format::Format;
use crate::raster::source::Source;
use crate::raster::values::Block;
use crate::raster::window::Window;
use crate::read::geotiff::image::Image;
use crate::read::input::Input;
use crate::read::side_files::mask_file;

const NEW_SUBFILE_TYPE: u16 = 254;
const OVERVIEW: u32 = 1;
const MASK: u32 = 4;

pub(super) fn open(input: Input<'static>, path: Option<&Path>, warn: Warn<'_>) -> Result<Raster<'static>> {
    let file = parse(input.clone())?;
    let of_kind = |kind: u32| {
        file.ifds().iter().enumerate().filter(move |(_, ifd)| subfile_type(ifd) & (OVERVIEW | MASK) == kind)
    };
    let (index, ifd) = of_kind(0).next().unwrap_or((0, file.ifd(0).map_err(damaged)?));
    if let pages @ 2.. = of_kind(0).count() {
        warn(format!("only the first of its {pages} images is read").into());
    }
    let nodata = tags::nodata(ifd)?;
    let image = Image::new(file.clone(), &input, index, nodata)?;

    let internal_mask =
        of_kind(MASK).find(|(_, mask)| (mask.width(), mask.height()) == (ifd.width(), ifd.height()));
    let mask = match (internal_mask, path.and_then(mask_file)) {
        (Some((index, _)), _) => Some(Image::new(file.clone(), &input, index, None)?),
        (None, Some(path)) => {
            Some(open_mask(&path, image.shape).map_err(|error| error.in_file(path.display()))?)
        }
        (None, None) => None,
    };
    let is_alpha = |sample: &ExtraSample| {
        matches!(sample, ExtraSample::AssociatedAlpha | ExtraSample::UnassociatedAlpha)
    };
    let has_alpha =
        image.band_count > 1 && ifd.extra_samples().map_err(damaged)?.last().is_some_and(is_alpha);

    let (shape, sample_type, band_count) = (image.shape, image.sample_type, image.band_count);
    let mut raster = Raster::new(Format::GeoTiff, shape, sample_type, GeoTiff { image, mask, has_alpha })?;
    (raster.band_count, raster.bands) = (band_count, 0..band_count - usize::from(has_alpha));
    raster.nodata = nodata;
    raster.palette = tags::palette(ifd);
    raster.georeference = tags::georeference(ifd, warn)?;
    Ok(raster)
}

fn subfile_type(ifd: &Ifd) -> u32 {
    ifd.tag(NEW_SUBFILE_TYPE).and_then(|tag| tag.value.as_u32()).unwrap_or(0)
}

fn open_mask(path: &Path, shape: (usize, usize)) -> Result<Image> {
    let input = Input::open(path)?;
    let mask = Image::new(parse(input.clone())?, &input, 0, None)?;
    if mask.shape != shape {
        bail!("the mask is not of its map's size");
    }
    Ok(mask)
}

fn parse(input: Input<'static>) -> Result<Arc<TiffFile>> {
    // Windows follow the blocks, so the cache serves only the further bands of a block, and its mask.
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
            Error::data(format_args!("its cells cannot be decoded: {error}. {}", image::CONVERT))
        }
        error => Error::data(format_args!("the TIFF file is damaged or cut short: {error}")),
    }
}

impl TiffSource for Input<'static> {
    fn len(&self) -> u64 {
        Input::len(self)
    }

    fn read_exact_at(&self, offset: u64, len: usize) -> Result<Vec<u8>, TiffError> {
        self.read_at(offset, len).map(Into::into).map_err(|error| TiffError::Other(error.to_string()))
    }
}

struct GeoTiff {
    image: Image,
    mask: Option<Image>,
    has_alpha: bool,
}

impl Source for GeoTiff {
    fn window_shape(&self, cols: usize) -> (usize, usize) {
        self.image.window_shape(cols)
    }

    fn is_sequential(&self) -> bool {
        self.image.is_streamed()
    }

    fn read(&self, window: &Window, bands: Range<usize>) -> Result<Vec<Block<'_>>> {
        let alpha = self.image.band_count - 1;
        let is_masked_by_alpha = self.has_alpha && bands.start != alpha;
        let mut blocks = bands.map(|band| self.image.read(window, band)).collect::<Result<Vec<_>>>()?;
        if is_masked_by_alpha {
            blocks[0].add_missing(self.image.read(window, alpha)?.values.are_zero());
        }
        if let Some(mask) = &self.mask {
            blocks[0].add_missing(mask.read(window, 0)?.values.are_zero());
        }
        Ok(blocks)
    }
}
