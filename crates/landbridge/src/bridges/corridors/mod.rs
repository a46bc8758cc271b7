//! The band of nearly shortest ways around each bridge, and its narrowest place.

mod detours;
mod neck;
pub(crate) mod options;

use crate::bridges::bridge::Bridges;
use crate::bridges::corridors::options::{Between, CorridorOptions};
use crate::bridges::options::{BridgeOptions, Route};
use crate::grid::cell::At;
use crate::grid::geometry::Geometry;
use crate::regions::Regions;
use landbridge_support::error::{Result, invalid};
use landbridge_support::memory;

/// The gap cells on the nearly shortest ways between two regions. Regions that are one step apart have none.
#[derive(Debug, Clone, PartialEq)]
pub struct Corridor {
    cells: Vec<At>,
    detours: Vec<f64>,
    neck: Vec<At>,
    area: f64,
}

impl Corridor {
    const EMPTY: Self = Self { cells: Vec::new(), detours: Vec::new(), neck: Vec::new(), area: 0.0 };

    /// The `(row, col)` of its cells, in scan order.
    pub fn cells(&self) -> impl ExactSizeIterator<Item = (usize, usize)> + Clone + '_ {
        self.cells.iter().map(|at| at.pair())
    }

    /// For each of its cells, how much longer than the bridge the shortest way through that cell is. A way may
    /// double back.
    pub fn detours(&self) -> impl ExactSizeIterator<Item = f64> + Clone + '_ {
        self.detours.iter().copied()
    }

    /// A smallest set of its cells whose blocking cuts every chain of its cells between the two regions, in
    /// scan order. Which of several equals is chosen may change from one release to the next.
    pub fn neck(&self) -> impl ExactSizeIterator<Item = (usize, usize)> + Clone + '_ {
        self.neck.iter().map(|at| at.pair())
    }

    /// Its area on the ground.
    pub fn area(&self) -> f64 {
        self.area
    }
}

/// Some bridges, and the corridor of each.
#[derive(Debug, Clone)]
pub struct Corridors {
    bridges: Bridges,
    corridors: Vec<Corridor>,
    /// Each cell of any corridor is here once, in scan order.
    least_detours: Vec<(At, f64)>,
    group_count: u32,
    area: f64,
}

impl Corridors {
    /// The bridges of the network, or the links, in their own order.
    pub fn bridges(&self) -> &Bridges {
        &self.bridges
    }

    /// The sets of regions that the bridges join; a region with no bridge is one.
    pub fn group_count(&self) -> u32 {
        self.group_count
    }

    /// The corridor of each bridge.
    pub fn corridors(&self) -> &[Corridor] {
        &self.corridors
    }

    /// The `(row, col)` of each cell that is in a corridor, in scan order, with its least detour in any.
    pub fn least_detours(&self) -> impl ExactSizeIterator<Item = ((usize, usize), f64)> + Clone + '_ {
        self.least_detours.iter().map(|&(at, detour)| (at.pair(), detour))
    }

    /// The area of those cells on the ground.
    pub fn area(&self) -> f64 {
        self.area
    }
}

impl Regions {
    /// The corridor around each bridge, for [`Route::Path`], [`Route::Ground`] and [`Route::Cost`].
    ///
    /// Each search stops at the bridge's length plus the slack, so time and working memory follow the area
    /// within that reach. The answer holds up to 32 bytes for each cell of each corridor.
    ///
    /// ```
    /// use landbridge::{BridgeOptions, CorridorOptions, LabelOptions, Regions, Slack};
    ///
    /// let map = "#..x..#
    ///            #.....#
    ///            #..x..#";
    /// let regions = Regions::label(map.parse()?, &LabelOptions::new())?;
    /// let found = regions.corridors(&BridgeOptions::new(), &CorridorOptions::new().slack(Slack::Length(1.0)))?;
    /// let corridor = &found.corridors()[0];
    /// assert_eq!((corridor.cells().len(), corridor.neck().len()), (13, 1));
    /// # Ok::<(), landbridge::Error>(())
    /// ```
    pub fn corridors(&self, bridges: &BridgeOptions, options: &CorridorOptions) -> Result<Corridors> {
        options.check()?;
        if !matches!(bridges.route, Route::Path | Route::Ground | Route::Cost) {
            return invalid("corridors need the path, the ground or the cost route");
        }
        let (chosen, group_count) = match options.between {
            Between::Network => {
                self.network(bridges).map(|found| (found.bridges().clone(), found.group_count()))?
            }
            Between::Links => {
                self.links(bridges).map(|found| (found.bridges().clone(), found.group_count()))?
            }
        };
        let corridors = detours::corridors(self, &bridges.terrain(self)?, chosen.spans(), options)?;
        let least_detours = least_detours(&corridors)?;
        let area = area(&self.options.geometry, &least_detours, |(at, _)| at.row);
        Ok(Corridors { bridges: chosen, corridors, least_detours, group_count, area })
    }
}

/// The area of cells that are in scan order.
fn area<T>(geometry: &Geometry, cells: &[T], row_of: impl Fn(&T) -> u32) -> f64 {
    if let Some(size) = geometry.uniform_size() {
        return size.area * cells.len() as f64;
    }
    let rows = cells.chunk_by(|a, b| row_of(a) == row_of(b));
    rows.fold(0.0, |area, row| area + geometry.size_in(row_of(&row[0]) as usize).area * row.len() as f64)
}

fn least_detours(corridors: &[Corridor]) -> Result<Vec<(At, f64)>> {
    let mut all = memory::with_capacity(corridors.iter().map(|corridor| corridor.cells.len()).sum())?;
    for corridor in corridors {
        all.extend(corridor.cells.iter().copied().zip(corridor.detours()));
    }
    // The bits of detours sort as the detours do, since none is negative.
    all.sort_unstable_by_key(|&(at, detour)| (at, detour.to_bits()));
    all.dedup_by_key(|&mut (at, _)| at);
    all.shrink_to_fit();
    Ok(all)
}
