//! Answers as plain data, which is all that a writer sees: tables, their shapes, raster layers and figures.

pub mod date_line;
pub mod figure;
pub mod layer;
pub mod shape;
pub mod table;
