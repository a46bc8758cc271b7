//! Rasters that are read beside the map: of costs, or of ids.
//!
//! Readers advise options such as the band, but those apply to the map alone. For a companion, following that
//! advice would change nothing, so it is replaced.

use std::path::Path;

use landbridge::Control;
use landbridge_io::error::{Error, Result};
use landbridge_io::message::{Message, Remedy, Warn};
use landbridge_io::raster::Raster;
use landbridge_io::read::ReadOptions;

use crate::options::input::Input;

type OpenFile = fn(&Path, &ReadOptions, Warn<'_>) -> Result<Raster<'static>>;

pub(super) fn open(input: &Input, control: &Control, warn: Warn<'_>) -> Result<Raster<'static>> {
    open_with(Raster::open, input, control, warn)
}

/// Ids are names, to which a scale does not apply.
pub(super) fn open_ids(input: &Input, control: &Control, warn: Warn<'_>) -> Result<Raster<'static>> {
    open_with(Raster::open_unscaled, input, control, warn)
}

fn open_with(open: OpenFile, input: &Input, control: &Control, warn: Warn<'_>) -> Result<Raster<'static>> {
    let options = ReadOptions { control: control.clone(), ..ReadOptions::default() };
    match input {
        Input::Array(array) => array.raster(),
        Input::Text(path) => open(path.as_ref(), &options, &|note| warn(for_companion(note))).map_err(reword),
        _ => Err(Error::usage("a raster is a file or an array")),
    }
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
