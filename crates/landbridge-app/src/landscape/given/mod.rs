//! Regions that the user gives, as shapes or as a raster of ids.

mod id_raster;
pub(super) mod register;

use std::path::PathBuf;

use landbridge::{Control, Grid, LabelOptions, Regions};
use landbridge_io::error::{Error, Result};
use landbridge_io::geo::Georeference;
use landbridge_io::message::{Warn, message};
use landbridge_io::raster::Raster;
use landbridge_io::raster::window::{WINDOW_CELLS, Window};
use landbridge_io::vector::cover::Cover;
use landbridge_io::vector::shapes::Shapes;
use landbridge_io::vector::source::{ShapeSource, is_shapes};

use crate::landscape::companion;
use crate::landscape::edits::cover_of;
use crate::landscape::given::id_raster::IdRaster;
use crate::landscape::given::register::Register;
use crate::landscape::study_area::StudyArea;
use crate::options::input::Input;

/// Where given regions come from.
pub(super) enum GivenSource<'a> {
    /// With the field that names each feature's region.
    Shapes(ShapeSource, Option<String>),
    /// Its values are the ids, and 0 and nodata are none.
    Raster(Box<Raster<'a>>),
}

impl<'a> GivenSource<'a> {
    /// A file of shapes or a raster, of which only the header is read.
    pub(super) fn open(
        input: &Input,
        id_field: Option<String>,
        control: &Control,
        warn: Warn<'_>,
    ) -> Result<Self> {
        if matches!(input, Input::Shapes(_)) || input.path().is_some_and(is_shapes) {
            return Ok(Self::Shapes(input.shapes(option!(regions))?, id_field));
        }
        let ids = companion::open(input, control, warn)?;
        if id_field.is_some() {
            let cause = message!["it is a raster, whose values are the ids: leave out ", option!(id)];
            return Err(Error::usage(cause).in_file(&ids.name));
        }
        Ok(Self::Raster(Box::new(ids)))
    }

    /// The files that will be read.
    pub(super) fn files(&self) -> Vec<PathBuf> {
        match self {
            Self::Shapes(source, _) => source.files(),
            Self::Raster(ids) => ids.files.clone(),
        }
    }
}

/// Given regions that are known to fit a map.
pub(super) enum Given<'a> {
    Shapes(Cover, Box<Register>),
    Raster(Box<IdRaster<'a>>),
}

impl<'a> Given<'a> {
    /// `map` has been cut to the study area already.
    pub(super) fn new(
        source: GivenSource<'a>,
        map: &Raster<'_>,
        position: &Georeference,
        study_area: Option<&StudyArea>,
        control: &Control,
        warn: Warn<'_>,
    ) -> Result<Self> {
        match source {
            GivenSource::Raster(ids) => {
                Ok(Self::Raster(Box::new(IdRaster::new(*ids, map, study_area, control, warn)?)))
            }
            GivenSource::Shapes(source, id_field) => {
                let shapes = Shapes::open(&source, control)?;
                let cover = cover_of(&shapes, (position, map.shape()), study_area, control, warn)?;
                let register = Register::new(shapes, id_field.as_deref(), &cover, warn)?;
                Ok(Self::Shapes(cover, Box::new(register)))
            }
        }
    }

    /// Makes the regions' cells the land of `grid`. Only shapes have a register.
    pub(super) fn into_regions(
        self,
        grid: Grid,
        options: &LabelOptions,
    ) -> Result<(Regions, Option<Register>)> {
        match self {
            Self::Raster(ids) => Ok((ids.regions(grid, options)?, None)),
            Self::Shapes(cover, register) => {
                let cols = grid.cols();
                let strip_rows = WINDOW_CELLS / size_of::<u32>() / cols.max(1);
                let regions = Regions::given(grid, strip_rows, options, |first_row, ids| {
                    let strip = Window { rows: first_row..first_row + ids.len() / cols, cols: 0..cols };
                    cover
                        .runs_in(&strip)
                        .for_each(|(cells, feature)| ids[cells].fill(register.id_of(feature)));
                    Ok::<_, Error>(())
                })?;
                Ok((regions, Some(*register)))
            }
        }
    }
}

/// The id that a number is, if it is whole and within the range of ids.
fn as_id(number: f64) -> Option<u32> {
    ((1.0..u32::MAX.into()).contains(&number) && number.fract() == 0.0).then_some(number as u32)
}
