//! Polygons, lines and points, from their files to the cells of a map.
//!
//! [`shapes::Shapes`] is a layer as its file has it. `placing` moves it into a map's rows and columns, `scan`
//! finds the cells of each shape, and a [`cover::Cover`] keeps those as runs, for any window to look up. [`regions`]
//! and [`clip`] also account for what the map does not show of their shapes.

pub mod clip;
pub mod cover;
mod date_line;
mod extent;
pub mod field;
mod filter;
mod formats;
mod geometry;
mod placing;
mod reach;
pub mod regions;
mod runs;
mod scan;
pub mod shapes;
pub mod source;
mod surroundings;
#[cfg(test)]
mod tests;
