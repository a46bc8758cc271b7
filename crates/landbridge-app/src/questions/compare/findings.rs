//! The keys, tables and raster of a comparison.

use std::sync::{Arc, OnceLock};

use landbridge::{Causes, ComparedMap, Comparison, Region, RegionChange};
use landbridge_io::error::Result;
use landbridge_io::message::Message;
use landbridge_io::view::figure::Position;
use landbridge_io::view::layer::Layer;
use landbridge_io::view::shape::Detail;
use landbridge_io::view::table::Table;
use landbridge_support::memory::{collect, zeroed};

use crate::answer::Findings;
use crate::facts::Facts;
use crate::habitat::Species;
use crate::landscape::Landscape;
use crate::route::MapRoute;
use crate::views::account::Account;
use crate::views::bridges::BridgeList;
use crate::views::depiction::{Depiction, Shading};
use crate::views::{no_such_table, regions};

pub(super) struct Compared {
    pub(super) comparison: Comparison,
    /// The first is before, and the second after.
    pub(super) sides: [Side; 2],
    pub(super) after: Arc<Landscape>,
    pub(super) species: Species,
    /// They take searches of their own, and only words need them.
    pub(super) causes: OnceLock<Causes>,
}

/// The links of one of the two maps.
pub(super) struct Side {
    bridges: BridgeList,
    /// The group of each region, by the links up to the dispersal distance.
    groups: Vec<u32>,
}

impl Side {
    pub(super) fn new(state: &ComparedMap, mut route: MapRoute, dispersal: f64) -> Result<Self> {
        let links = state.habitat().links();
        route.limit_to(state.habitat().max_length());
        Ok(Self {
            bridges: BridgeList::new(route, links.bridges().clone()),
            groups: links.groups_within(dispersal)?,
        })
    }

    pub(super) fn group_count(&self) -> u32 {
        self.groups.iter().copied().max().unwrap_or(0)
    }

    fn regions_table<'a>(&self, landscape: &'a Landscape, detail: Detail) -> Result<Table<'a>> {
        regions::table(landscape, Some(collect(self.groups.iter().copied())?), detail)
    }
}

pub(super) fn land_area(landscape: &Landscape) -> Result<f64> {
    Ok(landscape.measures()?.iter().map(Region::area).fold(0.0, |sum, area| sum + area))
}

impl Compared {
    /// Before, and after.
    pub(super) fn equivalent_areas(&self) -> [f64; 2] {
        [self.comparison.before(), self.comparison.after()]
            .map(|state| state.reachability().equivalent_area())
    }

    fn changes_table<'a>(&'a self, before: &'a Landscape, detail: Detail) -> Result<Table<'a>> {
        let changes: &[RegionChange] = self.comparison.changes();
        Ok(self.sides[0]
            .regions_table(before, detail)?
            .measures("lost_area", |row| changes[row].lost_area)
            .wholes("pieces", |row| changes[row].pieces)
            .measures("reachable_before", |row| changes[row].reachable_before)
            .measures("reachable_after", |row| changes[row].reachable_after)
            .measures("loss", |row| changes[row].loss))
    }
}

impl Findings for Compared {
    fn facts(&self, before: &Landscape) -> Result<Facts> {
        let [equivalent_before, equivalent_after] = self.equivalent_areas();
        Ok(self
            .species
            .facts()
            .with("region_count_after", self.after.count())
            .with("area_before", land_area(before)?)
            .with("area_after", land_area(&self.after)?)
            .with("equivalent_area_before", equivalent_before)
            .with("equivalent_area_after", equivalent_after)
            .with("group_count_before", self.sides[0].group_count())
            .with("group_count_after", self.sides[1].group_count()))
    }

    fn summary(&self, before: &Landscape) -> Result<Vec<Message>> {
        self.lines(before)
    }

    fn account(&self, before: &Landscape) -> Result<Account> {
        self.told(before)
    }

    fn table<'a>(&'a self, before: &'a Landscape, name: &str, detail: Detail) -> Result<Table<'a>> {
        let renamed = |name, mut table: Table<'a>| {
            table.name = name;
            table
        };
        match name {
            "regions" => self.changes_table(before, detail),
            "regions_after" => {
                Ok(renamed("regions_after", self.sides[1].regions_table(&self.after, detail)?))
            }
            "bridges" => self.sides[0].bridges.table(before),
            "bridges_after" => Ok(renamed("bridges_after", self.sides[1].bridges.table(&self.after)?)),
            _ => Err(no_such_table(name)),
        }
    }

    fn cells(&self, _: &Landscape) -> Result<Vec<Position>> {
        Ok(Vec::new())
    }

    /// The change in each cell's reachable area, and nodata where there is land at neither time.
    fn layer<'a>(&'a self, before: &'a Landscape) -> Result<Layer<'a>> {
        let (was, now) = (self.comparison.before(), self.comparison.after());
        Ok(Layer::new(before.shape(), move |first_row, out: &mut [f32]| {
            let mut new_numbers = zeroed(out.len())?;
            self.after.fill_labels(first_row, &mut new_numbers)?;
            // The old numbers are painted in place, and each is then exchanged for its cell's change.
            before.fill_labels(first_row, bytemuck::cast_slice_mut(out))?;
            for (cell, new) in out.iter_mut().zip(new_numbers) {
                *cell = match (cell.to_bits(), new) {
                    (0, 0) => f32::NAN,
                    (old, new) => (now.reachable_from(new) - was.reachable_from(old)) as f32,
                };
            }
            Ok(())
        }))
    }

    fn depiction(&self, before: &Landscape) -> Depiction {
        let dispersal = self.species.route.describe_with_distance(self.species.dispersal, before);
        Depiction::new(format!(
            "The change in the land within reach, for a dispersal distance of {dispersal}"
        ))
        .layer("Change in the land that an animal there can reach", Shading::Change)
        .within(self.species.quality.as_ref())
        .naming(self.most_changed())
    }

    fn route(&self) -> Option<&MapRoute> {
        Some(&self.species.route)
    }

    fn after(&self) -> Option<&Landscape> {
        Some(&self.after)
    }
}
