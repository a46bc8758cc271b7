//! Gap cells that touch two or more regions, and what opening one gains.

use std::ops::Range;

use crate::grid::cell::At;
use crate::regions::Regions;
use crate::regions::neighbourhood::Neighbourhood;
use landbridge_support::error::Result;
use landbridge_support::job::{Job, pieces};
use landbridge_support::memory;

/// A gap cell that would join regions if it became land.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Opening {
    at: At,
    gain_cells: u64,
    gain_area: f64,
    merged_cells: u64,
}

impl Opening {
    /// The cell's `(row, col)`.
    pub fn position(&self) -> (usize, usize) {
        self.at.pair()
    }

    /// The cells of the regions that it touches, less those of the region of largest area.
    pub fn gain_cells(&self) -> u64 {
        self.gain_cells
    }

    /// The ground area of the regions that it touches, less the largest of them.
    pub fn gain_area(&self) -> f64 {
        self.gain_area
    }

    /// The size of the region that it would make: its value in the breach map.
    pub fn merged_cells(&self) -> u64 {
        self.merged_cells
    }
}

impl Regions {
    /// Every gap cell that touches two or more regions, in scan order.
    pub fn openings(&self) -> Result<Vec<Opening>> {
        self.refuse_given("the list of openings")?;
        let areas = RegionAreas::new(self)?;
        let job = Job::new(self.control(), "opening cells", self.grid.rows());
        let mut all = Vec::new();
        job.map_in_order(
            pieces(0..self.grid.rows(), self.strip_rows()),
            |rows| {
                job.advance(rows.len())?;
                self.map_openings(rows, |at, touched| areas.opening(at, touched))
            },
            |strip| memory::extend(&mut all, strip.into_iter()),
        )?;
        Ok(all)
    }

    /// Gives `describe(cell, its regions)` for every gap cell of `rows` that touches two or more, in scan order.
    pub(crate) fn map_openings<T>(
        &self,
        rows: Range<usize>,
        describe: impl Fn(At, Touched) -> T,
    ) -> Result<Vec<T>> {
        let mut neighbourhood = Neighbourhood::new(self)?;
        let mut found = Vec::new();
        self.control().isa.run(
            #[inline(always)]
            |isa| {
                neighbourhood.visit_between_land(isa, rows, |at, sides| {
                    let touched = Touched::new(sides);
                    if touched.joins_regions() {
                        memory::push(&mut found, describe(at, touched))
                    } else {
                        Ok(())
                    }
                })
            },
        )?;
        Ok(found)
    }
}

/// The distinct regions that a cell touches: never more than four.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Touched {
    regions: [u32; 4],
    len: usize,
}

impl Touched {
    /// From the regions of a cell's neighbours, with repeats and zeros.
    #[inline(always)]
    pub(crate) fn new(neighbours: impl IntoIterator<Item = u32>) -> Self {
        let mut touched = Self { regions: [0; 4], len: 0 };
        for region in neighbours {
            if region != 0 && !touched.regions.contains(&region) {
                touched.regions[touched.len] = region;
                touched.len += 1;
            }
        }
        touched
    }

    /// In rising order, so that equal sets compare equal.
    pub(crate) fn sorted(mut self) -> Self {
        self.regions[..self.len].sort_unstable();
        self
    }

    pub(crate) fn joins_regions(self) -> bool {
        self.len >= 2
    }

    pub(crate) fn iter(self) -> impl Iterator<Item = u32> {
        self.regions.into_iter().take(self.len)
    }
}

/// Area as a whole number, so that sums, and so ties, do not depend on the order of adding.
pub(crate) type ExactArea = u128;

/// The size and area of each region, indexed from 1.
pub(crate) struct RegionAreas {
    cells: Vec<u64>,
    weights: Vec<ExactArea>,
    /// A cell's weight in each row; empty on a plane, where it is 1.
    row_weights: Vec<u64>,
    area_of_weight: f64,
}

impl RegionAreas {
    pub(crate) fn new(regions: &Regions) -> Result<Self> {
        let geometry = &regions.options.geometry;
        let cells = memory::collect(regions.sizes_by_id()?.iter().copied())?;
        if let Some(cell) = geometry.uniform_size() {
            let weights = memory::collect(cells.iter().map(|&cells| cells.into()))?;
            return Ok(Self { cells, weights, row_weights: Vec::new(), area_of_weight: cell.area });
        }
        let areas = memory::collect((0..regions.grid.rows()).map(|row| geometry.size_in(row).area))?;
        let area_of_weight = areas.iter().copied().fold(f64::MIN_POSITIVE, f64::max) / (1u64 << 52) as f64;
        let row_weights = memory::collect(areas.iter().map(|area| (area / area_of_weight).round() as u64))?;
        let (mut weights, mut runs) = (memory::zeroed::<ExactArea>(cells.len())?, Vec::new());
        for (row, &weight) in row_weights.iter().enumerate() {
            regions.list_runs(row, &mut runs);
            for run in runs.drain(..) {
                weights[run.region as usize] +=
                    ExactArea::from(run.end - run.start) * ExactArea::from(weight);
            }
        }
        Ok(Self { cells, weights, row_weights, area_of_weight })
    }

    /// The touched region of most area, and among those of most cells.
    pub(crate) fn largest(&self, touched: Touched) -> u32 {
        let extent = |&region: &u32| (self.weights[region as usize], self.cells[region as usize]);
        touched.iter().max_by_key(extent).unwrap_or(0)
    }

    pub(crate) fn gain(&self, touched: Touched) -> ExactArea {
        let weights = || touched.iter().map(|region| self.weights[region as usize]);
        weights().sum::<ExactArea>() - weights().max().unwrap_or(0)
    }

    pub(crate) fn opening(&self, at: At, touched: Touched) -> Opening {
        let cells: u64 = touched.iter().map(|region| self.cells[region as usize]).sum();
        Opening {
            at,
            gain_cells: cells - self.cells[self.largest(touched) as usize],
            gain_area: self.gain(touched) as f64 * self.area_of_weight,
            merged_cells: cells + 1,
        }
    }

    /// Gives `merged` the extent of the touched regions and of the opened cell.
    pub(crate) fn merge(&mut self, merged: u32, at: At, touched: Touched) {
        let own_weight = ExactArea::from(self.row_weights.get(at.row as usize).copied().unwrap_or(1));
        let weight: ExactArea = touched.iter().map(|region| self.weights[region as usize]).sum();
        self.cells[merged as usize] = self.opening(at, touched).merged_cells;
        self.weights[merged as usize] = weight + own_weight;
    }
}
