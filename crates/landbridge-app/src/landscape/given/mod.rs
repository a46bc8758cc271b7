//! Regions that the user gives, as shapes or as a raster of ids.

mod id_raster;
pub mod losses;
mod pieces;
pub(super) mod register;

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use landbridge::{Control, Grid, LabelOptions, Regions};
use landbridge_io::error::{Error, Result};
use landbridge_io::message::{Warn, message};
use landbridge_io::raster::Raster;
use landbridge_io::raster::window::Window;
use landbridge_io::vector::cover::Cover;
use landbridge_io::vector::shapes::Shapes;
use landbridge_io::vector::source::ShapeSource;

use crate::landscape::companion;
use crate::landscape::edits::Burnt;
use crate::landscape::given::id_raster::IdRaster;
use crate::landscape::given::register::Register;
use crate::landscape::study_area::Site;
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
        if input.is_shapes() {
            return Ok(Self::Shapes(input.shapes(option!(regions))?, id_field));
        }
        let ids = companion::open_ids(input, control, warn)?;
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
    Shapes(Cover, Arc<Register>),
    Raster(Box<IdRaster<'a>>),
}

impl<'a> Given<'a> {
    /// `map` has been cut to the study area already.
    pub(super) fn new(
        source: GivenSource<'a>,
        map: &Raster<'_>,
        site: &Site<'_>,
        warn: Warn<'_>,
    ) -> Result<Self> {
        match source {
            GivenSource::Raster(ids) => {
                Ok(Self::Raster(Box::new(IdRaster::new(*ids, map, site.study_area, site.control, warn)?)))
            }
            GivenSource::Shapes(source, id_field) => {
                let (cover, register) =
                    Register::place(Shapes::open(&source, site.control)?, id_field.as_deref(), site, warn)?;
                Ok(Self::Shapes(cover, Arc::new(register)))
            }
        }
    }

    /// Only shapes have a register.
    pub(super) fn register(&self) -> Option<Arc<Register>> {
        if let Self::Shapes(_, register) = self { Some(register.clone()) } else { None }
    }

    /// Writes the id of each cell of a window that is in a region. `ids` is zeroed.
    pub(super) fn fill_ids(&self, window: &Window, ids: &mut [u32]) -> Result<()> {
        match self {
            Self::Raster(raster) => raster.fill_ids(window, ids)?,
            Self::Shapes(cover, register) => {
                cover.runs_in(window).for_each(|(cells, feature)| ids[cells].fill(register.id_of(feature)));
            }
        }
        Ok(())
    }

    /// Makes the regions' cells the land of `grid`, but for those that are burnt. With the regions come the ids of
    /// those that the burns have cut into more pieces.
    pub(super) fn regions(
        &self,
        grid: Grid,
        burns: &[Burnt],
        options: &LabelOptions,
    ) -> Result<(Regions, Vec<u32>)> {
        let (rows, cols) = (grid.rows(), grid.cols());
        let strip_rows = match self {
            Self::Raster(ids) => ids.strip_rows(),
            Self::Shapes(..) => pieces::strip_rows(cols),
        };
        let loses_cells = AtomicBool::new(false);
        let without = |burns: &[Burnt], grid| {
            Regions::given(grid, strip_rows, options, |first_row, ids| {
                let strip = Window { rows: first_row..first_row + ids.len() / cols.max(1), cols: 0..cols };
                self.fill_ids(&strip, ids)?;
                for (cells, _) in burns.iter().flat_map(|burnt| burnt.cover.runs_in(&strip)) {
                    loses_cells.fetch_or(ids[cells.clone()].iter().any(|&id| id != 0), Relaxed);
                    ids[cells].fill(0);
                }
                Ok::<_, Error>(())
            })
        };
        let after = without(burns, grid)?;
        if !loses_cells.load(Relaxed) {
            return Ok((after, Vec::new()));
        }
        let cut = pieces::cut_ids(&without(&[], Grid::new(rows, cols)?)?, &after, options)?;
        Ok((after, cut))
    }
}

/// The id that a number is, if it is whole and within the range of ids.
fn as_id(number: f64) -> Option<u32> {
    ((1.0..u32::MAX.into()).contains(&number) && number.fract() == 0.0).then_some(number as u32)
}
