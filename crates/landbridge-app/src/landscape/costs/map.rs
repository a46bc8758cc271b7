//! Costs that are the values of a raster.

use std::sync::Arc;

use landbridge::Control;
use landbridge_io::error::{Result, bail};
use landbridge_io::raster::Raster;
use landbridge_io::raster::nodata::Nodata;
use landbridge_io::raster::number::Number;
use landbridge_io::raster::value_set::Alphabet;
use landbridge_io::raster::values::{Block, Sample, each_type};
use serde::{Deserialize, Serialize};

/// A raster's values, held in their own type. Its nodata blocks a cell.
#[derive(Serialize, Deserialize)]
pub(super) struct CostMap {
    pub(super) name: String,
    cols: usize,
    block: Arc<Block<'static>>,
    nodata: Nodata<f64>,
}

impl CostMap {
    pub(super) fn new(costs: &mut Raster<'_>, nodata: Option<Number>, control: &Control) -> Result<Self> {
        if costs.alphabet != Alphabet::Numbers {
            bail!("a cost map holds numbers, not symbols");
        }
        let block = costs.hold(control)?;
        let nodata = each_type!(&block.values, values => Nodata::among(values, nodata).to_f64());
        Ok(Self { name: costs.name.clone(), cols: costs.cols, block, nodata })
    }

    #[inline]
    pub(super) fn get(&self, row: usize, col: usize) -> f64 {
        let index = row * self.cols + col;
        let value = each_type!(&self.block.values, values => values[index].to_f64());
        if self.nodata.holds(value) || self.block.is_missing(index) { f64::INFINITY } else { value }
    }
}
