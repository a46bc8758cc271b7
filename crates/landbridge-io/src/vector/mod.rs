//! Polygons, lines and points, from their files to the cells of a map.
//!
//! [`shapes::Shapes`] is a layer as its file has it. `placing` moves it into a map's rows and columns, `scan`
//! finds the cells of each shape, and a [`cover::Cover`] keeps those as runs, for any window to look up.

pub mod cover;
mod extent;
pub mod field;
mod filter;
mod formats;
mod geometry;
mod placing;
mod reach;
mod runs;
mod scan;
pub mod shapes;
pub mod source;
#[cfg(test)]
mod tests;
