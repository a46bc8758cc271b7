//! Answers as plain data, which is all that a writer sees: tables, their shapes, raster layers, figures and
//! reports.

pub mod colour;
pub mod date_line;
pub mod figure;
pub mod frame;
pub mod layer;
pub mod report;
pub mod shape;
pub mod table;
pub mod table_style;
pub mod tiling;
