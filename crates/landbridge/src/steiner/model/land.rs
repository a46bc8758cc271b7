//! The regions as nodes. Given regions that touch are joined already, and share one.

use crate::grid::cell::At;
use crate::regions::Regions;
use crate::regions::locator::Locator;
use crate::steiner::graph::Node;
use landbridge_support::error::{Error, Result};
use landbridge_support::{memory, union_find};

/// On an ellipsoid, all the land is cut into this many units of area. That is finer than an `f64` can tell.
const AREA_UNITS: f64 = (1u64 << 61) as f64;

/// The nodes of the land, numbered in the order of their first regions.
pub(in crate::steiner) struct Land<'a> {
    pub(in crate::steiner) regions: &'a Regions,
    locator: Locator<'a>,
    /// Region `n` is at index `n - 1`.
    pub(in crate::steiner) nodes: Vec<Node>,
    /// The area of each node, in whole units, and at least 1. On a plane the unit is a cell.
    pub(in crate::steiner) areas: Vec<u64>,
    area_unit: f64,
}

impl<'a> Land<'a> {
    pub(in crate::steiner) fn new(regions: &'a Regions) -> Result<Self> {
        // The other half of the numbers is for cells.
        if regions.count() > Node::MAX / 2 {
            return Err(Error::TooManyRegions);
        }
        let contacts = regions.contacts(regions.connectivity(), |_| true)?;
        let touching = contacts.into_iter().map(|([from, to], _)| (from - 1, to - 1));
        let mut nodes = union_find::number_sets(regions.count() as usize, touching)?;
        let mut areas = memory::zeroed::<u64>(nodes.iter().copied().max().unwrap_or(0) as usize)?;
        nodes.iter_mut().for_each(|node| *node -= 1);
        let area_unit = if let Some(cell) = regions.options.geometry.uniform_size() {
            nodes.iter().zip(regions.sizes()?).for_each(|(&node, cells)| areas[node as usize] += cells);
            cell.area
        } else {
            let table = regions.table()?;
            let unit = table.iter().map(|region| region.area()).sum::<f64>() / AREA_UNITS;
            for (&node, region) in nodes.iter().zip(&table) {
                areas[node as usize] += ((region.area() / unit).ceil() as u64).max(1);
            }
            unit
        };
        Ok(Self { regions, locator: Locator::new(regions)?, nodes, areas, area_unit })
    }

    pub(in crate::steiner) fn node_count(&self) -> u32 {
        self.areas.len() as u32
    }

    /// The index of the region at a cell that is land.
    #[inline(always)]
    pub(in crate::steiner) fn region_at(&self, at: At) -> Option<u32> {
        self.locator.region_at(at).checked_sub(1)
    }

    #[inline(always)]
    pub(in crate::steiner) fn node_at(&self, at: At) -> Option<Node> {
        self.region_at(at).map(|region| self.nodes[region as usize])
    }

    /// The positions that touch a cell, on the map or one step off it.
    #[inline(always)]
    pub(in crate::steiner) fn around(&self, at: At) -> impl Iterator<Item = At> + use<> {
        (0..self.regions.connectivity().neighbours()).map(move |step| at.step(step))
    }

    /// So many units of area, on the ground.
    pub(in crate::steiner) fn ground_area(&self, units: u64) -> f64 {
        units as f64 * self.area_unit
    }
}
