//! Rasters that are read beside the map: of costs, or of ids.
//!
//! Readers advise options such as the band, but those apply to the map alone. For a companion, following that
//! advice would change nothing, so it is replaced.

use std::path::Path;

use landbridge_io::error::{Error, Result};
use landbridge_io::message::{Message, Setting, Warn};
use landbridge_io::raster::Raster;
use landbridge_io::read::ReadOptions;

pub(super) fn open(path: &Path, options: &ReadOptions, warn: Warn<'_>) -> Result<Raster<'static>> {
    Raster::open(path, options, &|note| warn(advice_that_works(note))).map_err(reword)
}

/// For an error in reading a companion.
pub(super) fn reword(error: Error) -> Error {
    error.map_cause(advice_that_works)
}

fn advice_that_works(message: Message) -> Message {
    let remedies = [
        (Setting::Band, ": copy the one that you want to a file of its own, as with gdal_translate -b 1"),
        (Setting::Nodata, ": set the nodata value in the file itself"),
        (Setting::Header, ""),
        (Setting::Format, ""),
    ];
    remedies.into_iter().fold(message, |message, (setting, remedy)| match message.before_advice_on(setting) {
        Some(fault) => fault.and(remedy),
        None => message,
    })
}
