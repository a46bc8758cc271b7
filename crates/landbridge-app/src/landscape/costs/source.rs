//! What a cost option names: a table, a file that holds one, or a raster.

use std::path::{Path, PathBuf};

use clap::{Args, ValueHint};
use landbridge::Control;
use landbridge_io::error::Result;
use landbridge_io::message::Warn;
use landbridge_io::raster::Raster;
use landbridge_io::raster::value_set::Alphabet;
use landbridge_io::read::ReadOptions;

use crate::landscape::companion;
use crate::options::input::Input;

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

#[derive(Args, Clone)]
#[command(next_help_heading = "Costs")]
pub struct CostOptions {
    /// The cost of each value, as 21=5,22..24=50 or a file of values and costs
    #[arg(long, value_name = "TABLE", allow_hyphen_values = true, conflicts_with = "cost_map")]
    pub cost: Option<Input>,
    /// A raster of costs, sampled if it is on another grid; its nodata blocks a cell
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub cost_map: Option<Input>,
    /// Python's `cost` takes a raster too.
    #[arg(skip)]
    pub cost_may_be_raster: bool,
}

impl CostOptions {
    pub fn are_given(&self) -> bool {
        self.cost.is_some() || self.cost_map.is_some()
    }

    /// `shape` is the map's.
    pub(in crate::landscape) fn open(
        &self,
        shape: (usize, usize),
        control: &Control,
        warn: Warn<'_>,
    ) -> Result<Option<CostSource<'static>>> {
        let raster =
            |input| companion::open(input, control, warn).map(|costs| CostSource::Map(Box::new(costs)));
        let source = match (&self.cost_map, &self.cost) {
            (None, None) => return Ok(None),
            (None, Some(Input::Prices(pairs))) => CostSource::Pairs(pairs.clone()),
            (None, Some(input @ Input::Text(text))) => match (text.to_string_lossy(), Path::new(text)) {
                // A file that exists wins, since its name may hold a `=`.
                (table, path) if table.contains('=') && !path.exists() => CostSource::Table(table.into()),
                (_, path) if self.cost_may_be_raster && !holds_table(path, shape) => raster(input)?,
                (_, path) => CostSource::TableFile(path.into()),
            },
            (Some(input), _) | (None, Some(input)) => raster(input)?,
        };
        Ok(Some(source))
    }
}

/// A `.csv` file is always a table. Other text is one unless it is a grid of the map's `shape`, or is too wide.
fn holds_table(path: &Path, shape: (usize, usize)) -> bool {
    let has_extension = |names: &[&str]| {
        names.iter().any(|name| path.extension().unwrap_or_default().eq_ignore_ascii_case(name))
    };
    has_extension(&["csv"])
        || match Raster::open(path, &ReadOptions::default(), &drop) {
            Ok(grid) => {
                grid.text_style.is_some()
                    && grid.shape() != shape
                    && (grid.cols <= MOST_TABLE_COLUMNS || grid.alphabet != Alphabet::Numbers)
            }
            Err(_) => has_extension(&["txt", "tsv", "tab", "dat", ""]),
        }
}

impl CostSource<'_> {
    /// The files that it is read from.
    pub fn files(&self) -> Vec<PathBuf> {
        match self {
            Self::Table(_) | Self::Pairs(_) => Vec::new(),
            Self::TableFile(path) => vec![path.clone()],
            Self::Map(raster) => raster.files.clone(),
        }
    }
}
