//! Bringing a cost map that lies on another grid onto the map's cells.

use landbridge::{Cell, Control, Grid};
use landbridge_io::error::{Error, Result, bail};
use landbridge_io::message::Warn;
use landbridge_io::raster::Raster;
use landbridge_io::raster::resample::Sampled;

use crate::words::counted;

/// What is to be said of a cost map that was sampled, once the gap cells are known.
pub(in crate::landscape) struct Sampling {
    name: String,
    /// How it differs from the map.
    difference: String,
    is_outside: Vec<bool>,
}

impl Sampling {
    /// Replaces `costs` by its values at the map's centres, unless it has the map's cells already.
    pub(in crate::landscape) fn apply(
        costs: &mut Raster<'_>,
        map: &Raster<'_>,
        control: &Control,
        warn: Warn<'_>,
    ) -> Result<Option<Self>> {
        let other_size = (costs.shape() != map.shape()).then(|| {
            format!("it has {} x {} cells, not {} x {}", costs.rows, costs.cols, map.rows, map.cols)
        });
        let other_place = costs.georeference.differs_from(&map.georeference, map.rows, map.cols);
        let Some(difference) = other_size.or(other_place) else { return Ok(None) };
        let name = costs.name.clone();
        let sample = |costs: &mut Raster<'_>| {
            if costs.georeference.transform.is_none() || map.georeference.transform.is_none() {
                bail!(
                    "the cost map does not lie on the map's cells: {difference}. It can be sampled only if both have a position"
                );
            }
            costs.sample_at_centres_of(map, control, warn)
        };
        let Sampled { raster, is_outside } = sample(costs).map_err(|error: Error| error.in_file(&name))?;
        *costs = raster;
        Ok(Some(Self { name, difference, is_outside }))
    }

    pub(in crate::landscape) fn warn(&self, grid: &Grid, warn: Warn<'_>) {
        let Self { name, difference, is_outside } = self;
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
