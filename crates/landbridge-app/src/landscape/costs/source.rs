//! What a cost option names: a table, a file that holds one, or a raster.

use std::path::{Path, PathBuf};

use landbridge_io::error::Result;
use landbridge_io::message::Warn;
use landbridge_io::raster::Raster;
use landbridge_io::raster::value_set::Alphabet;
use landbridge_io::read::ReadOptions;

use crate::landscape::companion;

/// A table has a value, a cost, and perhaps an index and a name.
const MOST_TABLE_COLUMNS: usize = 4;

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

    /// A raster of costs in a file.
    pub fn of_map(path: &Path, options: &ReadOptions, warn: Warn<'_>) -> Result<Self> {
        Ok(Self::Map(Box::new(companion::open(path, options, warn)?)))
    }

    /// For a front end with one option for all costs: takes a file for a raster unless it holds a table.
    ///
    /// A `.csv` file is always a table. Other text is one unless it is a grid of the map's `shape`, or is too wide.
    pub fn or_raster(self, shape: (usize, usize), options: &ReadOptions, warn: Warn<'_>) -> Result<Self> {
        let Self::TableFile(path) = &self else { return Ok(self) };
        let has_extension = |names: &[&str]| {
            names.iter().any(|name| path.extension().unwrap_or_default().eq_ignore_ascii_case(name))
        };
        let is_table = has_extension(&["csv"])
            || match Raster::open(path, options, &drop) {
                Ok(grid) => {
                    grid.text_style.is_some()
                        && grid.shape() != shape
                        && (grid.cols <= MOST_TABLE_COLUMNS || grid.alphabet != Alphabet::Numbers)
                }
                Err(_) => has_extension(&["txt", "tsv", "tab", "dat", ""]),
            };
        if is_table { Ok(self) } else { Self::of_map(path, options, warn) }
    }

    /// The files that it is read from.
    pub fn files(&self) -> Vec<PathBuf> {
        match self {
            Self::Table(_) | Self::Pairs(_) => Vec::new(),
            Self::TableFile(path) => vec![path.clone()],
            Self::Map(raster) => raster.files.clone(),
        }
    }
}
