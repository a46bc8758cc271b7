//! Regions that a raster gives: each cell holds its region's id.

use landbridge::Control;
use landbridge_io::error::{Result, bail};
use landbridge_io::message::{Warn, message};
use landbridge_io::raster::Raster;
use landbridge_io::raster::nodata::Nodata;
use landbridge_io::raster::resample::Finer;
use landbridge_io::raster::value_set::Alphabet;
use landbridge_io::raster::values::{Block, Sample, each_type};
use landbridge_io::raster::window::Window;

use crate::landscape::companion;
use crate::landscape::given::as_id;
use crate::landscape::study_area::StudyArea;

/// A raster of ids that has the map's cells.
pub(in crate::landscape) struct IdRaster<'a> {
    raster: Raster<'a>,
    study_area: Option<StudyArea>,
}

impl<'a> IdRaster<'a> {
    pub(super) fn new(
        raster: Raster<'a>,
        map: &Raster<'_>,
        study_area: Option<&StudyArea>,
        control: &Control,
        warn: Warn<'_>,
    ) -> Result<Self> {
        let name = raster.name.clone();
        let raster = match study_area {
            Some(area) => area.crop_companion(raster),
            None => raster,
        };
        let raster = on_cells_of(raster, map, control, warn).map_err(|error| error.in_file(name))?;

        Ok(Self { raster, study_area: study_area.cloned() })
    }

    /// The rows that are best read at a time.
    pub(super) fn strip_rows(&self) -> usize {
        self.raster.window_shape().0
    }

    pub(super) fn fill_ids(&self, area: &Window, ids: &mut [u32]) -> Result<()> {
        let windows = self.raster.windows_in(area.rows.clone()).map(|window| window.intersection(area));
        let copied = windows
            .filter(|window| !window.is_empty())
            .try_for_each(|window| self.copy_window(&window, area, ids));
        copied.map_err(|error| companion::reword(error).in_file(&self.raster.name))
    }

    fn copy_window(&self, window: &Window, area: &Window, ids: &mut [u32]) -> Result<()> {
        let mut block = self.raster.read(window)?;
        if let Some(study_area) = &self.study_area {
            block.add_missing(study_area.clipped_in(window)?);
        }
        for (row, (to, from)) in window.rows.clone().zip(area.spans(window).zip(window.spans(window))) {
            let block = block.slice(from);
            if let Err(index) =
                each_type!(&block.values, values => self.copy_ids(values, &block, &mut ids[to]))
            {
                bail!(
                    "the cell at row {row}, column {} holds {}, which is neither nodata, 0, nor a whole number from 1 to {}",
                    window.cols.start + index,
                    block.values.number(index),
                    u32::MAX - 1
                );
            }
        }
        Ok(())
    }

    /// Fails with the index of the first value that is no id.
    fn copy_ids<T: Sample>(&self, values: &[T], block: &Block<'_>, ids: &mut [u32]) -> Result<(), usize> {
        let nodata = Nodata::among(values, self.raster.nodata);
        for (index, (&value, id)) in values.iter().zip(ids).enumerate() {
            if value.key() != 0 && !nodata.holds(value) && !block.is_missing(index) {
                *id = as_id(value.to_f64()).ok_or(index)?;
            }
        }
        Ok(())
    }
}

/// The ids themselves if they lie on the map's cells, and otherwise those at the centres of its cells.
fn on_cells_of<'a>(
    mut ids: Raster<'a>,
    map: &Raster<'_>,
    control: &Control,
    warn: Warn<'_>,
) -> Result<Raster<'a>> {
    if ids.alphabet != Alphabet::Numbers {
        bail!("a raster of ids holds numbers, not symbols");
    }
    let has_other_shape = ids.shape() != map.shape();
    if ids.text_style.is_some() && ids.cols <= 3 && has_other_shape {
        bail!(
            "it is no grid of the map's size. If it is a list of points, give it a first line such as id,x,y"
        );
    }
    if ids.align_to(map, Finer::Centre, control, warn)?.is_some() {
        warn(message![
            &ids.name,
            ": it is not on the map's cells, so each of those takes the id at its centre"
        ]);
    } else if ids.is_sequential() {
        // Its strips are asked for in any order.
        ids.hold(control)?;
    }
    Ok(ids)
}
