//! A map with nothing on it, for regions that are given as shapes and need no land cover.

use std::ops::Range;

use landbridge_io::error::Result;
use landbridge_io::raster::Raster;
use landbridge_io::raster::format::Format;
use landbridge_io::raster::source::Source;
use landbridge_io::raster::values::{Block, SampleType, Values};
use landbridge_io::raster::window::Window;
use landbridge_io::vector::shapes::Shapes;

/// A raster of zeros around the shapes, which takes no memory. `cell_size` is in metres.
pub(super) fn around(shapes: Shapes, cell_size: Option<[f64; 2]>) -> Result<Raster<'static>> {
    let (position, shape) = shapes.surroundings(cell_size)?;
    let blank = Raster::new(Format::Npy, shape, SampleType::BYTE, Zeros);
    let mut blank = blank.map_err(|error| error.in_file(&shapes.name))?;
    (blank.name, blank.files, blank.georeference) = (shapes.name, shapes.files, position);
    Ok(blank)
}

struct Zeros;

impl Source for Zeros {
    fn read(&self, window: &Window, _: Range<usize>) -> Result<Vec<Block<'_>>> {
        Ok(vec![Block { values: Values::zeros(SampleType::BYTE, window.len())?, missing: None }])
    }
}
