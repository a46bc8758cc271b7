//! What a cost option names: a table, a file that holds one, or a raster.

use std::path::{Path, PathBuf};

use landbridge_io::raster::Raster;

/// Where costs come from.
pub enum CostSource<'a> {
    /// A table such as `21=5,22..24=50`.
    Table(String),
    /// A table as pairs of values and their cost.
    Pairs(Vec<(String, f64)>),
    /// A table in a text file.
    TableFile(PathBuf),
    /// A raster of costs, whose nodata blocks a cell.
    Map(Box<Raster<'a>>),
}

impl CostSource<'_> {
    /// A table, or the name of a file that holds one. A file that exists wins, since a name may hold a `=`.
    pub fn of_table(text: &str) -> Self {
        if text.contains('=') && !Path::new(text).exists() {
            Self::Table(text.into())
        } else {
            Self::TableFile(text.into())
        }
    }
}
