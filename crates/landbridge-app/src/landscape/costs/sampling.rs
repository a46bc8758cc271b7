//! Bringing a cost map onto the map's cells, with the costs of what is burnt into the map.

use landbridge::{Cell, Grid};
use landbridge_io::error::{Error, Result};
use landbridge_io::message::{Warn, message};
use landbridge_io::raster::Raster;
use landbridge_io::raster::number::Number;
use landbridge_io::raster::resample::{Finer, Resampling};

use crate::landscape::companion;
use crate::landscape::costs::source::CostSource;
use crate::landscape::edits::{Burnt, burn};
use crate::landscape::selection::Selection;
use crate::landscape::study_area::Site;
use crate::words::counted;

/// What is to be said of a cost map that was sampled, once the gap cells are known.
pub(in crate::landscape) struct Sampling {
    name: String,
    resampling: Resampling,
}

impl CostSource {
    /// Gives its raster, if it has one, the map's cells. A blocked cell of a finer one blocks the cell that it lies in,
    /// so that a thin barrier holds.
    pub(in crate::landscape) fn align_to(
        &mut self,
        map: &Raster<'_>,
        site: &Site<'_>,
        warn: Warn<'_>,
    ) -> Result<Option<Sampling>> {
        let Some(costs) = &mut self.raster else { return Ok(None) };
        if let Some(area) = site.study_area {
            *costs = area.crop_companion(costs.clone());
        }
        let name = costs.name.clone();
        let resampling = costs.align_to(map, Finer::Mean { nodata_as: f64::INFINITY }, site.control, warn);
        let resampling = resampling.map_err(|error| companion::reword(error).in_file(&name))?;
        Ok(resampling.map(|resampling| Sampling { name, resampling }))
    }

    /// Writes the price of each burnt value over its raster, which knows nothing of the burns.
    pub(in crate::landscape) fn price_burns(
        &mut self,
        burns: &[Burnt],
        selection: &Selection<'_>,
        map: &Raster<'_>,
    ) -> Result<()> {
        let Some(mut costs) = self.raster.take() else { return Ok(()) };
        if burns.is_empty() && self.table.is_some() {
            let cause = message![
                "beside ",
                option!(cost_map),
                ", ",
                option!(cost),
                " prices only burnt values, and there is no ",
                option!(burn)
            ];
            return Err(Error::usage(cause));
        }
        for Burnt { name, cover, value } in burns {
            let Some(price) = self.price_of(*value) else {
                if selection.kind_of(*value, map)? == Cell::Gap {
                    return Err(unpriced(
                        name,
                        map.alphabet.symbol(*value).map_or(value.to_string(), String::from),
                    ));
                }
                continue;
            };
            let price = if price.fract() == 0.0 { Number::Int(price as i128) } else { Number::Float(price) };
            if costs.nodata == Some(price) {
                let nodata = costs.nodata.take();
                costs = costs.edit(move |_, block| {
                    block.add_missing(block.values.are_nodata(nodata)?);
                    Ok(())
                });
            }
            costs = burn(costs, cover.clone(), price);
        }
        self.raster = Some(costs);
        Ok(())
    }
}

fn unpriced(name: &str, value: String) -> Error {
    Error::usage(message![
        "the cost map does not know what it costs to cross {name}, which is burnt as {value}: give its cost with ",
        option!(cost).set_to(format_args!("{value}=COST")),
        ", or block it with ",
        option!(block).set_to(&value)
    ])
}

impl Sampling {
    pub(in crate::landscape) fn warn(&self, grid: &Grid, warn: Warn<'_>) {
        let Self { name, resampling: Resampling { difference, is_outside, is_averaged } } = self;
        let is_gap = |index: usize| grid.get(index / grid.cols(), index % grid.cols()) == Some(Cell::Gap);
        let lost = match (0..is_outside.len()).filter(|&index| is_outside[index] && is_gap(index)).count() {
            0 => String::new(),
            count => format!(". It leaves out {}, which cannot be crossed", counted(count, "gap cell")),
        };
        let how = if *is_averaged { "averaged over" } else { "sampled at the centres of" };
        warn(message!["{name}: the cost map is {how} the map's cells, since {difference}{lost}"]);
    }
}
