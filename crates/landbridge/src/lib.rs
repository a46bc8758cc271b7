//! Exact answers to connectivity questions about a grid map.
//!
//! Every cell of a [`Grid`] is land, gap or blocked. Label it once, then ask the [`Regions`]:
//!
//! ```
//! use landbridge::{BridgeOptions, Grid, LabelOptions, Regions};
//!
//! let grid: Grid = "##...#
//!                   #....#
//!                   ...#..".parse()?;
//! let regions = Regions::label(grid, &LabelOptions::new())?;
//! assert_eq!(regions.sizes()?, [3, 2, 1]);
//!
//! let network = regions.network(&BridgeOptions::new())?;
//! assert_eq!(network.group_count(), 1);
//! assert_eq!(network.bridges().total_length(), 5.0);
//! # Ok::<(), landbridge::Error>(())
//! ```
//!
//! Positions are `(row, col)`, counted from 0. Regions are numbered from 1 in the scan order of their
//! first cells. Answers are the same for any number of threads and any instruction set.
//!
//! A [`Control`] sets the threads, hears of progress, and can cancel:
//!
//! ```
//! use std::ops::ControlFlow;
//! use landbridge::{Control, Error, LabelOptions, Regions};
//!
//! let impatient = Control::new().threads(2).on_progress(|_| ControlFlow::Break(()));
//! let result = Regions::label("#.#".parse()?, &LabelOptions::new().control(impatient));
//! assert_eq!(result.err(), Some(Error::Cancelled));
//! # Ok::<(), Error>(())
//! ```

mod breach;
mod bridges;
mod current;
mod graph;
mod grid;
mod planning;
mod regions;
mod steiner;
mod terrain;
#[cfg(test)]
mod tests;

pub use breach::openings::Opening;
pub use bridges::bridge::{Bridge, Bridges};
pub use bridges::corridors::options::{Between, CorridorOptions, Slack};
pub use bridges::corridors::{Corridor, Corridors};
pub use bridges::links::Links;
pub use bridges::network::Network;
pub use bridges::options::{BridgeOptions, Route};
pub use current::flow::{Flow, FlowForecast, Pair};
pub use current::options::{Average, FlowOptions, MovingWindow};
pub use graph::comparison::{Causes, CompareOptions, ComparedMap, Comparison, HabitatPair, RegionChange};
pub use graph::habitat::{Habitat, Ranking};
pub use graph::habitat_graph::{HabitatGraph, Reachability};
pub use graph::importance::{Importance, NodeImportance};
pub use graph::options::{Index, RankOptions};
pub use graph::rank_graph;
pub use grid::Grid;
pub use grid::cell::Cell;
pub use grid::cylinder::Cylinder;
pub use grid::geometry::Geometry;
pub use grid::strip::Strip;
pub use landbridge_support::cell_count::CellCount;
pub use landbridge_support::connectivity::Connectivity;
pub use landbridge_support::control::{Control, Progress};
pub use landbridge_support::error::{Error, Result};
pub use planning::options::PriorityOptions;
pub use planning::priorities::{Candidate, Priorities};
pub use regions::Regions;
pub use regions::classes::ClassRegions;
pub use regions::options::LabelOptions;
pub use regions::outlines::Outlines;
pub use regions::outlines::views::{Outline, Polygon, Ring};
pub use regions::table::Region;
pub use steiner::answers::{Join, Restoration};
pub use steiner::options::{Budget, JoinOptions, RestoreOptions};
pub use steiner::sites::Site;
