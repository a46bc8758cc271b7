//! The connected pieces of land: finding, measuring and painting them.

mod breaks;
mod class_strip;
pub(crate) mod classes;
mod cuts;
mod given;
mod label;
mod labels;
pub(crate) mod lanes;
pub(crate) mod locator;
mod narrow;
pub(crate) mod neighbourhood;
mod numbering;
pub(crate) mod options;
pub(crate) mod outlines;
pub(crate) mod paint;
mod part;
mod prune;
pub(crate) mod renumber;
pub(crate) mod runs;
mod seam;
pub(crate) mod sizes;
pub(crate) mod sole;
pub(crate) mod table;
pub(crate) mod touching;
pub(crate) mod worth;

use std::fmt;
use std::sync::{Arc, OnceLock};

use crate::grid::Grid;
use crate::grid::plane::Plane;
use crate::regions::labels::Labels;
use crate::regions::lanes::Lanes;
use crate::regions::options::LabelOptions;
use crate::regions::runs::Run;
use crate::regions::table::Region;
use landbridge_support::bits::{self, LeftShift};
use landbridge_support::connectivity::Connectivity;
use landbridge_support::control::Control;
use landbridge_support::error::Result;

/// The connected pieces of a map's land, and every question about them.
///
/// It holds the grid and four bytes for each run of land. Images are painted only on request, into the
/// caller's rows.
///
/// ```
/// use landbridge::{Connectivity, LabelOptions, Regions};
///
/// let map = "#..#
///            .#.#";
/// let regions = Regions::label(map.parse()?, &LabelOptions::new().connectivity(Connectivity::Eight))?;
/// let mut labels = [0; 8];
/// regions.fill_labels(0, &mut labels)?;
/// assert_eq!(labels, [1, 0, 0, 2,
///                     0, 1, 0, 2]);
/// # Ok::<(), landbridge::Error>(())
/// ```
pub struct Regions {
    pub(crate) grid: Arc<Grid>,
    pub(crate) options: LabelOptions,
    pub(crate) labels: Labels,
    /// The cells whose left neighbour is land of another region, where regions may touch.
    cuts: Option<Plane>,
    given_ids: Option<Vec<u32>>,
    /// Indexed by region, from 1.
    sizes: OnceLock<Vec<u64>>,
    /// The same, once a breach map of 32 bits has needed them.
    narrow_sizes: OnceLock<Vec<u32>>,
}

impl Regions {
    /// Finds the regions, in time nearly linear in the grid's words and runs. On a map that
    /// [goes right round](crate::Geometry::goes_round) the globe, land that meets across the seam is one region.
    pub fn label(grid: Grid, options: &LabelOptions) -> Result<Self> {
        options.check(&grid)?;
        let labels = Labels::find(&grid, options.connectivity, &options.control)?;
        let mut regions = Self::new(grid, options.clone(), labels, None);
        regions.join_across_seam(|_, _| true)?;
        if options.drops_regions() {
            regions.drop_small()?;
        }
        Ok(regions)
    }

    fn new(grid: Grid, options: LabelOptions, labels: Labels, cuts: Option<Plane>) -> Self {
        Self {
            grid: Arc::new(grid),
            options,
            labels,
            cuts,
            given_ids: None,
            sizes: OnceLock::new(),
            narrow_sizes: OnceLock::new(),
        }
    }

    /// The number of regions. They are numbered from 1 to this.
    pub fn count(&self) -> u32 {
        self.labels.region_count
    }

    /// The map, with the regions that were too small made gap.
    pub fn grid(&self) -> &Grid {
        &self.grid
    }

    /// Gives the map back, to be [changed](Grid::set) and labelled again. It is copied only if bridges still use it.
    ///
    /// ```
    /// use landbridge::{Cell, LabelOptions, Regions};
    ///
    /// let regions = Regions::label("#.#".parse()?, &LabelOptions::new())?;
    /// assert_eq!([0, 1, 2].map(|col| regions.region_at(0, col)), [Some(1), None, Some(2)]);
    /// let mut grid = regions.into_grid();
    /// grid.set(0, 1, Cell::Land)?;
    /// assert_eq!(Regions::label(grid, &LabelOptions::new())?.count(), 1);
    /// # Ok::<(), landbridge::Error>(())
    /// ```
    pub fn into_grid(self) -> Grid {
        Arc::unwrap_or_clone(self.grid)
    }

    /// The region of a cell, or `None` if it is not land or not on the map. It counts the runs of the cell's row up
    /// to it, 64 cells at a time, so for most of a map's cells [`fill_labels`](Self::fill_labels) is quicker.
    pub fn region_at(&self, row: usize, col: usize) -> Option<u32> {
        if !self.grid.land.get(row, col) {
            return None;
        }
        let (_, runs) = self.land_words(row).nth(col / 64)?;
        Some(self.region_in(runs, col % 64))
    }

    /// Blocks the outermost cells that are not land, so that no later answer digs through the map's border.
    pub fn keep_border(&mut self) -> Result<()> {
        Arc::make_mut(&mut self.grid).block_border()
    }

    /// The connectivity that the map was labelled with.
    pub fn connectivity(&self) -> Connectivity {
        self.options.connectivity
    }

    /// The measures of each region; region `n` is at index `n - 1`.
    pub fn table(&self) -> Result<Vec<Region>> {
        table::measure(self)
    }

    pub(crate) fn control(&self) -> &Control {
        &self.options.control
    }

    pub(crate) fn strip_rows(&self) -> usize {
        self.control().strip_rows(self.grid.cols())
    }

    #[inline(always)]
    pub(crate) fn lanes(&self) -> Lanes<'_> {
        Lanes::new(&self.grid.land, self.cuts.as_ref(), self.connectivity())
    }

    /// Appends the stretches of one region in one row, from the left.
    pub(crate) fn list_runs(&self, row: usize, runs: &mut Vec<Run>) {
        let mut shift = LeftShift::default();
        for (index, (land, word)) in self.land_words(row).enumerate() {
            let land_on_left = shift.left(land);
            // Land begins, land ends, or one given region gives way to another.
            for bit in bits::ones(land ^ land_on_left | land & word.starts) {
                let col = (index * 64 + bit) as u32;
                if land_on_left >> bit & 1 == 1
                    && let Some(open) = runs.last_mut()
                {
                    open.end = col;
                }
                if land >> bit & 1 == 1 {
                    runs.push(Run {
                        start: col,
                        end: self.grid.cols() as u32,
                        region: self.region_in(word, bit),
                    });
                }
            }
        }
    }
}

impl fmt::Debug for Regions {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Regions")
            .field("count", &self.count())
            .field("grid", &self.grid)
            .finish_non_exhaustive()
    }
}
