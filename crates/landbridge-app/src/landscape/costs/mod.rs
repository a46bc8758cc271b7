//! The cost of crossing each cell, from a table of the map's values or from a second raster.

mod indexed;
mod map;
pub(super) mod missing;
pub(super) mod sampling;
pub mod source;
mod table;

use std::sync::Arc;

use landbridge::{Cell, Control};
use landbridge_io::error::Result;
use landbridge_io::raster::Raster;
use landbridge_io::raster::number::Number;
use landbridge_io::raster::value_set::ValueSet;
use landbridge_io::raster::values::Block;
use landbridge_io::raster::window::Window;
use serde::{Deserialize, Serialize};

use crate::landscape::costs::indexed::{IndexRules, IndexedCosts};
use crate::landscape::costs::map::CostMap;
use crate::landscape::costs::source::CostSource;

/// A cost for each cell: NaN where there is none, and infinite where it blocks. It is cheap to clone.
#[derive(Clone, Serialize, Deserialize)]
pub struct Costs(Arc<Storage>);

#[derive(Serialize, Deserialize)]
enum Storage {
    Table(IndexedCosts, #[serde(skip)] IndexRules),
    Map(CostMap),
}

impl Costs {
    /// A cost map must have the map's cells. A table's costs are complete only once all the map's values have been [added](Self::add_values).
    pub(super) fn new(
        source: CostSource,
        map: &Raster<'_>,
        nodata: Option<Number>,
        blocked: Option<&ValueSet>,
        control: &Control,
    ) -> Result<Self> {
        if let Some(mut costs) = source.raster {
            let nodata = costs.nodata;
            return Self::of_values(&mut costs, nodata, control);
        }
        let table = source.table.unwrap_or_default();
        let (costs, rules) = IndexedCosts::new(table, nodata, blocked, map.shape())?;
        Ok(Self(Arc::new(Storage::Table(costs, rules))))
    }

    /// The values of a raster, as costs.
    pub(super) fn of_values(
        raster: &mut Raster<'_>,
        nodata: Option<Number>,
        control: &Control,
    ) -> Result<Self> {
        let costs = CostMap::new(raster, nodata, control).map_err(|error| error.in_file(&raster.name))?;
        Ok(Self(Arc::new(Storage::Map(costs))))
    }

    /// Prices one window of the map.
    pub(super) fn add_values(&self, window: &Window, block: &Block<'_>) {
        if let Storage::Table(costs, rules) = &*self.0 {
            costs.fill(rules, window, block);
        }
    }

    #[inline]
    pub fn get(&self, row: usize, col: usize) -> f64 {
        match &*self.0 {
            Storage::Table(costs, _) => costs.get(row, col),
            Storage::Map(costs) => costs.get(row, col),
        }
    }

    /// Whether an infinite cost might block some cell.
    pub fn may_block(&self) -> bool {
        match &*self.0 {
            Storage::Table(costs, _) => costs.costs.contains(&f64::INFINITY),
            Storage::Map(_) => true,
        }
    }

    /// Makes the gap cells of one row blocked where their cost is infinite.
    pub fn block(&self, row: usize, cells: &mut [Cell]) {
        for (col, cell) in cells.iter_mut().enumerate() {
            if *cell == Cell::Gap && self.get(row, col) == f64::INFINITY {
                *cell = Cell::Blocked;
            }
        }
    }

    /// The costs as the engine takes them.
    pub fn lookup(&self) -> impl Fn(usize, usize) -> f64 + Send + Sync + 'static {
        let costs = self.clone();
        move |row, col| costs.get(row, col)
    }

    /// The name of the raster that they come from, unless they come from a table.
    pub fn map_name(&self) -> Option<&str> {
        match &*self.0 {
            Storage::Table(..) => None,
            Storage::Map(costs) => Some(&costs.name),
        }
    }
}
