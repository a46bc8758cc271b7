//! The `Path`, `Ground` and `Cost` routes, whose bridges are chains of gap cells.
//!
//! [`voronoi`] floods from all regions at once, for the spanning forest. [`search`] floods from one, for the
//! questions about a pair.

pub(crate) mod coasts;
pub(super) mod links;
mod queue;
pub(crate) mod search;
pub(super) mod straightest;
mod tiles;
pub(super) mod trace;
pub(super) mod voronoi;
