//! The cost of crossing each cell, from a table of the map's values or from a second raster.

use std::path::PathBuf;
use std::sync::Arc;

use landbridge::{Cell, Control, Grid};

use crate::error::{Error, Result, bail};
use crate::message::{Warn, quoted};
use crate::raster::Raster;
use crate::raster::number::Number;
use crate::raster::value_set::{Alphabet, ValueSet};
use crate::raster::values::{Block, Sample, each_type};
use crate::read::text::pairs::read_pairs;

/// Where costs come from.
pub enum CostSource<'a> {
    /// A table such as `21=5,22..24=50`.
    Table(String),
    /// A table as pairs of values and their cost.
    Pairs(Vec<(String, f64)>),
    /// A table in a two-column CSV file.
    TableFile(PathBuf),
    /// A raster of the map's shape, whose nodata blocks a cell.
    Map(Box<Raster<'a>>),
}

type Lookup = Arc<dyn Fn(usize) -> f64 + Send + Sync>;

/// A cost for each cell; NaN where there is none.
#[derive(Clone)]
pub(crate) struct Costs {
    cols: usize,
    lookup: Lookup,
    origin: Origin,
}

#[derive(Clone)]
enum Origin {
    Table(Arc<Block<'static>>, Alphabet),
    Map(String),
}

struct CostTable {
    entries: Vec<(ValueSet, f64)>,
    /// The entry named `nodata`.
    nodata: f64,
}

impl Costs {
    pub(crate) fn new(
        source: CostSource<'_>,
        map: &mut Raster<'_>,
        nodata: Option<Number>,
        control: &Control,
        warn: Warn<'_>,
    ) -> Result<Self> {
        let mut table = CostTable { entries: Vec::new(), nodata: f64::NAN };
        match source {
            CostSource::Map(raster) => {
                let name = raster.name.clone();
                return Self::from_map(*raster, map, control).map_err(|error| error.in_file(name));
            }
            CostSource::Table(text) => {
                table.add_text(&text, &map.alphabet).map_err(|error| error.in_file("--cost"))?
            }
            CostSource::Pairs(pairs) => {
                pairs.iter().try_for_each(|(values, cost)| table.add(values, *cost, &map.alphabet))?
            }
            CostSource::TableFile(path) => {
                let pairs = read_pairs(&path, warn).map_err(|error| error.in_file(path.display()))?;
                for (line, values, cost) in pairs {
                    let added = table.add(&values, cost, &map.alphabet);
                    added.map_err(|error| Error::data(error).on_line(line).in_file(path.display()))?;
                }
            }
        }
        let values = map.hold(control)?;
        let lookup = lookup_in(&values, nodata, table.nodata, Some(&table.entries));
        Ok(Self { cols: map.cols, lookup, origin: Origin::Table(values, map.alphabet.clone()) })
    }

    fn from_map(mut costs: Raster<'_>, map: &Raster<'_>, control: &Control) -> Result<Self> {
        if (costs.rows, costs.cols) != (map.rows, map.cols) {
            bail!(
                "the cost map has {} x {} cells, but the map has {} x {}",
                costs.rows,
                costs.cols,
                map.rows,
                map.cols
            );
        }
        if costs.alphabet != Alphabet::Numbers {
            bail!("a cost map holds numbers, not symbols");
        }
        if let Some(difference) = costs.georeference.differs_from(&map.georeference, map.rows, map.cols) {
            bail!(
                "the cost map is not in the map's position: {difference}. Resample it onto the map's cells first"
            );
        }
        let lookup = lookup_in(&costs.hold(control)?, costs.nodata, f64::INFINITY, None);
        Ok(Self { cols: map.cols, lookup, origin: Origin::Map(costs.name) })
    }

    pub(crate) fn cost_at(&self) -> impl Fn(usize, usize) -> f64 + Send + Sync + 'static {
        let (lookup, cols) = (self.lookup.clone(), self.cols);
        move |row, col| lookup(row * cols + col)
    }

    /// Adds to the engine's complaint about a cost what only the files can tell.
    pub(crate) fn explain(&self, error: landbridge::Error, grid: &Grid) -> Error {
        let landbridge::Error::BadCost { row, col, .. } = error else { return error.into() };
        match &self.origin {
            Origin::Map(name) => Error::from(error).in_file(name),
            Origin::Table(block, alphabet) => {
                let (index, place) =
                    (row * self.cols + col, format!("the gap cell at row {row}, column {col}"));
                let value = block.values.number(index);
                Error::data(if block.is_missing(index) || value.is_nan() {
                    format!("{place} is nodata, which has no cost: add nodata=COST to the cost table")
                } else {
                    let mut values = self.values_without_cost(block, grid, row);
                    values.retain(|&other| other != value);
                    let others: Vec<_> = values.into_iter().map(|other| alphabet.describe(other)).collect();
                    let others = if others.is_empty() {
                        String::new()
                    } else {
                        format!(". Likewise {}", others.join(", "))
                    };
                    let value = alphabet.describe(value);
                    format!(
                        "the value {value} has no cost, and {place} holds it: add it to the cost table, or to --block{others}"
                    )
                })
            }
        }
    }

    /// The first few such values of the gap cells from `first_row` on, in order.
    fn values_without_cost(&self, block: &Block<'_>, grid: &Grid, first_row: usize) -> Vec<Number> {
        const LISTED: usize = 30;
        let mut values = Vec::new();
        for index in first_row * self.cols..grid.rows() * self.cols {
            if (self.lookup)(index).is_nan() && !block.is_missing(index) {
                let value = block.values.number(index);
                if !value.is_nan()
                    && !values.contains(&value)
                    && grid.get(index / self.cols, index % self.cols) == Some(Cell::Gap)
                {
                    values.push(value);
                }
            }
            if values.len() == LISTED {
                break;
            }
        }
        values.sort_by(|a, b| a.to_f64().total_cmp(&b.to_f64()));
        values
    }
}

/// Without `entries`, the values are the costs themselves.
fn lookup_in(
    block: &Arc<Block<'static>>,
    nodata: Option<Number>,
    nodata_cost: f64,
    entries: Option<&[(ValueSet, f64)]>,
) -> Lookup {
    fn typed<T: Sample>(
        block: Arc<Block<'static>>,
        _: &[T],
        rules: Vec<(&ValueSet, f64)>,
        nodata_cost: f64,
        is_table: bool,
    ) -> Lookup {
        let rules: Vec<_> = rules
            .into_iter()
            .flat_map(|(set, cost)| set.ranges::<T>().map(move |range| (range, cost)))
            .collect();
        let cost_of =
            move |value: T| match rules.iter().find(|((low, high), _)| *low <= value && value <= *high) {
                Some(&(_, cost)) => cost,
                None if value.is_nan() => nodata_cost,
                None if is_table => f64::NAN,
                None => value.to_f64(),
            };
        let of_byte: Vec<f64> =
            (0..256).filter(|_| size_of::<T>() == 1).map(|key| cost_of(T::from_key(key))).collect();
        Arc::new(move |index| match block.values.bytes() {
            _ if block.is_missing(index) => nodata_cost,
            bytes if size_of::<T>() == 1 => of_byte[usize::from(bytes[index])],
            bytes => cost_of(bytemuck::cast_slice(bytes)[index]),
        })
    }
    // A table may name the nodata value like any other.
    let nodata = nodata.filter(|_| !nodata_cost.is_nan()).map(ValueSet::nodata);
    let entries_as_rules = entries.into_iter().flatten().map(|(set, cost)| (set, *cost));
    let rules = nodata.iter().map(|set| (set, nodata_cost)).chain(entries_as_rules).collect();
    each_type!(&block.values, values => typed(block.clone(), values, rules, nodata_cost, entries.is_some()))
}

impl CostTable {
    /// In `1,2=5,3=7`, values without a cost share the next one.
    fn add_text(&mut self, text: &str, alphabet: &Alphabet) -> Result<()> {
        let mut rest = text;
        while !rest.trim().is_empty() {
            // The first character is never the sign, so that `=` can be a symbol.
            let sign = rest.char_indices().skip(1).find(|&(_, c)| c == '=').map(|(at, _)| at);
            let Some(sign) = sign else {
                return Err(Error::usage(format_args!(
                    "{} has no cost: write a table such as 21=5,22..24=50",
                    quoted(rest)
                )));
            };
            let (values, after) = (&rest[..sign], &rest[sign + 1..]);
            let cost;
            (cost, rest) = after.split_once(',').unwrap_or((after, ""));
            let number = cost
                .trim()
                .parse()
                .map_err(|_| Error::usage(format_args!("the cost {} is not a number", quoted(cost))))?;
            self.add(values, number, alphabet)?;
        }
        Ok(())
    }

    fn add(&mut self, values: &str, cost: f64, alphabet: &Alphabet) -> Result<()> {
        if cost.is_nan() || cost < 0.0 {
            return Err(Error::usage(format_args!(
                "the value {} costs {cost}: a cost must be 0 or more, not negative",
                values.trim()
            )));
        }
        if values.trim().eq_ignore_ascii_case("nodata") {
            self.nodata = cost;
            return Ok(());
        }
        let set = ValueSet::parse(values, alphabet)?;
        let mut others = self.entries.iter().filter(|(_, other_cost)| *other_cost != cost);
        if let Some(value) = others.find_map(|(other, _)| set.shared_with(other)) {
            return Err(Error::usage(format_args!("the value {} has two costs", alphabet.describe(value))));
        }
        self.entries.push((set, cost));
        Ok(())
    }
}
