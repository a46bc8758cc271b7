//! Rasters that are read beside the map: of costs, or of ids.
//!
//! Readers advise options such as the band, but those apply to the map alone. For a companion, following that
//! advice would change nothing, so it is replaced.

use std::path::Path;

use landbridge_io::error::{Error, Result};
use landbridge_io::message::{Message, Remedy, Warn};
use landbridge_io::raster::Raster;
use landbridge_io::read::ReadOptions;

pub(super) fn open(path: &Path, options: &ReadOptions, warn: Warn<'_>) -> Result<Raster<'static>> {
    Raster::open(path, options, &|note| warn(for_companion(note))).map_err(reword)
}

/// For an error in reading a companion.
pub(super) fn reword(error: Error) -> Error {
    error.map_cause(for_companion)
}

fn for_companion(mut message: Message) -> Message {
    match message.advice.take().map(|advice| advice.remedy) {
        Some(Remedy::ChooseBand) => {
            message.and(": copy the one that you want to a file of its own, as with gdal_translate -b 1")
        }
        Some(Remedy::Nodata(_)) => message.and(": set the nodata value in the file itself"),
        _ => message,
    }
}
