//! What a cost option names: a table, a file that holds one, or a raster.

use std::path::{Path, PathBuf};

use clap::{Args, ValueHint};
use landbridge::Control;
use landbridge_io::error::{Error, Result};
use landbridge_io::message::{Warn, message};
use landbridge_io::raster::Raster;
use landbridge_io::raster::number::Number;
use landbridge_io::raster::value_set::Alphabet;
use landbridge_io::read::ReadOptions;

use crate::landscape::companion;
use crate::landscape::costs::table::CostTable;
use crate::options::input::Input;

/// A table has a value, a cost, and perhaps an index and a name.
const MOST_TABLE_COLUMNS: usize = 4;

/// Where costs come from: a table, or a raster, or a raster with a table for the values that are burnt in.
pub(in crate::landscape) struct CostSource {
    pub(super) table: Option<CostTable>,
    /// Its nodata blocks a cell.
    pub(super) raster: Option<Raster<'static>>,
    /// The files that they are read from.
    pub(in crate::landscape) files: Vec<PathBuf>,
}

#[derive(Args, Clone)]
#[command(next_help_heading = "Costs")]
pub struct CostOptions {
    /// The cost of each value, as 21=5,22..24=50 or a file of values and costs; beside a cost map, of each burnt value
    #[arg(long, value_name = "TABLE", allow_hyphen_values = true)]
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

    /// `map` has not been clipped yet.
    pub(in crate::landscape) fn open(
        &self,
        map: &Raster<'_>,
        control: &Control,
        warn: Warn<'_>,
    ) -> Result<Option<CostSource>> {
        let (mut table, mut files, mut raster) = (None, Vec::new(), self.cost_map.as_ref());
        match &self.cost {
            None => {}
            Some(Input::Prices(pairs)) => table = Some(CostTable::from_pairs(pairs, &map.alphabet)?),
            // A file that exists wins, since its name may hold a `=`.
            Some(Input::Text(text)) if text.to_string_lossy().contains('=') && !Path::new(text).exists() => {
                table = Some(CostTable::from_text(&text.to_string_lossy(), &map.alphabet)?);
            }
            Some(Input::Text(path))
                if !self.cost_may_be_raster || holds_table(path.as_ref(), map.shape()) =>
            {
                table = Some(
                    CostTable::from_file(path.as_ref(), &map.alphabet, warn).map_err(companion::reword)?,
                );
                files.push(path.into());
            }
            Some(_) if raster.is_some() => {
                return Err(Error::usage(message![
                    "beside ",
                    option!(cost_map),
                    ", ",
                    option!(cost),
                    " takes a table"
                ]));
            }
            Some(input) => raster = Some(input),
        }
        let raster = raster.map(|input| companion::open(input, control, warn)).transpose()?;
        files.extend(raster.iter().flat_map(|raster| raster.files.clone()));
        Ok(self.are_given().then_some(CostSource { table, raster, files }))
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

impl CostSource {
    /// What the table says that a value costs.
    pub(in crate::landscape) fn price_of(&self, value: Number) -> Option<f64> {
        let entries = &self.table.as_ref()?.entries;
        entries.iter().find(|(values, _)| values.holds(value)).map(|&(_, cost)| cost)
    }
}
