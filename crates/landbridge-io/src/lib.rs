//! Files in and out of landbridge, shared by its command and its Python package.
//!
//! **This crate is internal.** Its interface may change in any release; the `landbridge` crate, the command
//! line and the Python package are what is promised.
//!
//! Data goes one way: a [`Raster`] gives windows of values, a [`Selection`] turns them into cells, a
//! [`Landscape`] holds the regions with their place on the ground, and an [`Answer`] goes to an [`Output`].

mod answer;
mod cells;
mod error;
mod geo;
mod info;
mod landscape;
mod overview;
mod raster;
mod read;
mod table;
mod units;
mod write;

pub use answer::{Answer, Question};
pub use cells::{Choice, CostSource, Number, Selection};
pub use error::{Error, ErrorKind, Result, Warn, printable};
pub use geo::{Crs, Georeference, Transform};
pub use info::Info;
pub use landscape::{Landscape, Settings};
pub use overview::{Overview, Tile};
pub use raster::Raster;
pub use read::{ArrayLayout, Format, JudgeHeader, ReadOptions, read_judge_map, side_files};
pub use table::{Column, ColumnKind, Field, Table};
pub use units::{Area, Length, Unit};
pub use write::{Output, OutputFormat, picture, save, write_geojson};
