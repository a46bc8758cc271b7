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

mod bits;
mod breach;
mod bridges;
mod cell;
mod classes;
mod control;
mod error;
mod geometry;
mod grid;
mod junction;
mod memory;
mod plan;
mod plane;
mod regions;
mod sets;
mod simd;
mod strip;
mod surroundings;
mod table;
#[cfg(test)]
mod tests;

pub use breach::CellCount;
pub use bridges::{Bridge, BridgeOptions, Bridges, Network, Route};
pub use cell::{Cell, Connectivity};
pub use classes::ClassRegions;
pub use control::{Control, Progress};
pub use error::{Error, Result};
pub use geometry::Geometry;
pub use grid::Grid;
pub use junction::Opening;
pub use regions::{LabelOptions, Regions};
pub use strip::Strip;
pub use table::Region;

/// Shared with the other landbridge crates. Not part of the public interface: it may change at any time.
#[doc(hidden)]
pub mod internal {
    pub use crate::control::{Job, pieces};
    pub use crate::memory::{push, reserve, zeroed};
    pub use crate::regions::{adopt, count_sizes};
    pub use crate::sets::number_sets;
    pub use crate::simd::vectorised;
}
