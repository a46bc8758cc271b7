//! Regions that a raster gives: each cell holds its region's id.

use landbridge::{Control, Grid, LabelOptions, Regions};
use landbridge_io::error::{Result, bail};
use landbridge_io::message::{Warn, message};
use landbridge_io::raster::Raster;
use landbridge_io::raster::value_set::{Alphabet, ValueSet};
use landbridge_io::raster::values::{Block, Sample, each_type};
use landbridge_io::raster::window::Window;

use crate::landscape::given::as_id;
use crate::landscape::study_area::StudyArea;

/// A raster of ids that has the map's cells.
pub(in crate::landscape) struct IdRaster<'a> {
    raster: Raster<'a>,
    nodata: ValueSet,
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
        let nodata = raster.nodata.map(ValueSet::nodata).unwrap_or_default();
        Ok(Self { raster, nodata, study_area: study_area.cloned() })
    }

    pub(super) fn regions(&self, grid: Grid, options: &LabelOptions) -> Result<Regions> {
        let raster = &self.raster;
        let regions = Regions::given(grid, raster.window_shape().0, options, |first_row, ids| {
            let strip = Window { rows: first_row..first_row + ids.len() / raster.cols, cols: 0..raster.cols };
            for window in raster.windows_in(strip.rows.clone()) {
                let mut block = raster.read(&window)?;
                if let Some(area) = &self.study_area {
                    block.add_missing(area.clipped_in(&window)?);
                }
                for (row, (to, from)) in
                    window.rows.clone().zip(strip.spans(&window).zip(window.spans(&window)))
                {
                    let block = block.slice(from);
                    let copied =
                        each_type!(&block.values, values => self.copy_ids(values, &block, &mut ids[to]));
                    if let Err(index) = copied {
                        bail!(
                            "the cell at row {row}, column {} holds {}, which is neither nodata, 0, nor a whole \
                             number from 1 to {}",
                            window.cols.start + index,
                            block.values.number(index),
                            u32::MAX - 1
                        );
                    }
                }
            }
            Ok(())
        });
        regions.map_err(|error| error.in_file(&raster.name))
    }

    /// Fails with the index of the first value that is no id.
    fn copy_ids<T: Sample>(&self, values: &[T], block: &Block<'_>, ids: &mut [u32]) -> Result<(), usize> {
        let nodata = self.nodata.ranges::<T>().next();
        for (index, (&value, id)) in values.iter().zip(ids).enumerate() {
            let is_nodata = value.is_nan() || nodata.is_some_and(|(low, high)| low <= value && value <= high);
            if value.key() != 0 && !is_nodata && !block.is_missing(index) {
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
    let (rows, cols) = map.shape();
    if ids.shape() == map.shape() && ids.georeference.differs_from(&map.georeference, rows, cols).is_none() {
        // Its strips are asked for in any order.
        if ids.is_sequential() {
            ids.hold(control)?;
        }
        return Ok(ids);
    }
    if ids.georeference.transform.is_none() || map.georeference.transform.is_none() {
        bail!("it has {} x {} cells, but the map has {rows} x {cols}", ids.rows, ids.cols);
    }
    let sampled = ids.sample_at_centres_of(map, control, warn)?.raster;
    warn(message![&ids.name, ": it is not on the map's cells, so each of those takes the id at its centre"]);
    Ok(sampled)
}
