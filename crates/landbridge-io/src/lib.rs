//! Files in and out of landbridge, shared by its command and its Python package.
//!
//! **This crate is internal.** Its interface may change in any release; the `landbridge` crate, the command
//! line and the Python package are what is promised.
//!
//! Data goes one way: a [`Raster`] gives windows of values, a [`Selection`] turns them into cells, a
//! [`Landscape`] holds the regions with their place on the ground, and an [`Answer`] goes to an [`Output`].

#![allow(missing_docs)]

mod answer;
mod cells;
pub mod error;
pub mod geo;
mod info;
mod landscape;
pub mod message;
mod overview;
pub mod raster;
pub mod read;
mod table;
mod write;

pub use answer::{Answer, Question};
pub use cells::costs::CostSource;
pub use cells::selection::{Choice, Selection};
pub use error::{Error, ErrorKind, Result};
pub use geo::{
    Georeference,
    amount::{Area, Length},
    crs::Crs,
    transform::Transform,
    units::Unit,
};
pub use info::Info;
pub use landscape::{Landscape, Settings};
pub use message::{Warn, printable};
pub use overview::{Overview, Tile};
pub use raster::{Raster, format::Format, number::Number};
pub use read::{
    ReadOptions,
    judge::{JudgeHeader, read_judge_map},
    raw::ArrayLayout,
    side_files::side_files,
};
pub use table::{Column, ColumnKind, Field, Table};
pub use write::{Output, OutputFormat, picture, save, write_geojson};
