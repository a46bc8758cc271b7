//! Bringing a cost map that lies on another grid onto the map's cells.

use landbridge::{Cell, Control, Grid};
use landbridge_io::error::Result;
use landbridge_io::message::Warn;
use landbridge_io::raster::Raster;
use landbridge_io::raster::resample::Resampling;

use crate::words::counted;

/// What is to be said of a cost map that was sampled, once the gap cells are known.
pub(in crate::landscape) struct Sampling {
    name: String,
    resampling: Resampling,
}

impl Sampling {
    /// Replaces `costs` by its values at the map's centres, unless it has the map's cells already.
    pub(in crate::landscape) fn apply(
        costs: &mut Raster<'_>,
        map: &Raster<'_>,
        control: &Control,
        warn: Warn<'_>,
    ) -> Result<Option<Self>> {
        let name = costs.name.clone();
        let resampling = costs.align_to(map, control, warn).map_err(|error| error.in_file(&name))?;
        Ok(resampling.map(|resampling| Self { name, resampling }))
    }

    pub(in crate::landscape) fn warn(&self, grid: &Grid, warn: Warn<'_>) {
        let Self { name, resampling: Resampling { difference, is_outside } } = self;
        let is_gap = |index: usize| grid.get(index / grid.cols(), index % grid.cols()) == Some(Cell::Gap);
        let lost = match (0..is_outside.len()).filter(|&index| is_outside[index] && is_gap(index)).count() {
            0 => String::new(),
            count => format!(". It leaves out {}, which cannot be crossed", counted(count, "gap cell")),
        };
        warn(
            format!(
                "{name}: the cost map is sampled at the centres of the map's cells, since {difference}{lost}"
            )
            .into(),
        );
    }
}
