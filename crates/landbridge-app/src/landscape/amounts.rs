//! An amount for each cell, from a second raster: the strength of sources, or the quality of habitat.

use std::sync::Arc;

use landbridge_io::error::Result;
use landbridge_io::message::{Warn, message};
use landbridge_io::raster::resample::Finer;

use crate::landscape::costs::Costs;
use crate::landscape::{Landscape, companion};
use crate::options::input::Input;

/// The amount in a row and a column.
pub type AmountAt = Arc<dyn Fn(usize, usize) -> f64 + Send + Sync>;

impl Landscape {
    /// The values of a raster on the map's cells, which it is brought onto as a cost map is. Its nodata is 0.
    pub fn amounts(&self, input: &Input, warn: Warn<'_>) -> Result<AmountAt> {
        let mut raster = companion::open(input, &self.control, warn)?;
        if let Some(area) = &self.study_area {
            raster = area.crop_companion(raster);
        }
        let name = raster.name.clone();
        let resampling = self.with_values(|map| {
            raster
                .align_to(map, Finer::Mean { nodata_as: 0.0 }, &self.control, warn)
                .map_err(|error| companion::reword(error).in_file(&name))
        })?;
        if let Some(resampling) = resampling {
            warn(message![&name, ": it is brought onto the map's cells, since ", resampling.difference]);
        }
        let nodata = raster.nodata;
        let values = Costs::of_values(&mut raster, nodata, &self.control).map_err(companion::reword)?;
        Ok(Arc::new(move |row, col| {
            Some(values.get(row, col)).filter(|value| value.is_finite()).unwrap_or(0.0)
        }))
    }
}
