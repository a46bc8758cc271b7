//! Each answer as a table. CSV, GeoJSON and Python all take their columns from here.

use std::borrow::Cow;
use std::sync::Arc;

use landbridge::{Bridge, Opening, Region};
use serde_json::Value;

use crate::error::Result;
use crate::raster::number::Number;
use crate::{Answer, Landscape};

/// One entry of a table.
#[derive(Debug, Clone, Copy, PartialEq)]
#[allow(missing_docs)]
pub enum Field {
    Empty,
    Number(Number),
    Symbol(char),
}

impl From<Field> for Value {
    fn from(field: Field) -> Self {
        match field {
            Field::Empty => Self::Null,
            Field::Number(Number::Int(whole)) => {
                u64::try_from(whole).map_or((whole as i64).into(), Self::from)
            }
            Field::Number(Number::Float(float)) if float.is_finite() => float.into(),
            // JSON has no number for these.
            Field::Number(Number::Float(float)) => float.to_string().to_lowercase().into(),
            Field::Symbol(symbol) => symbol.to_string().into(),
        }
    }
}

/// What a column holds.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ColumnKind {
    /// Region numbers.
    Id,
    /// Counts, rows and columns.
    Whole,
    /// Lengths, areas and coordinates.
    Measure,
    /// Values of the map, of whatever type it has.
    Value,
}

type ByRow<'a, T> = Box<dyn Fn(usize) -> T + Send + Sync + 'a>;

/// A column, whose entries are made on request.
pub struct Column<'a> {
    /// Its name in the header.
    pub name: &'static str,
    /// What it holds.
    pub kind: ColumnKind,
    entry: ByRow<'a, Field>,
}

impl Column<'_> {
    /// The entry in a row.
    pub fn get(&self, row: usize) -> Field {
        (self.entry)(row)
    }
}

/// The rows of an answer.
pub struct Table<'a> {
    /// The number of rows.
    pub len: usize,
    /// New columns go at the end.
    pub columns: Vec<Column<'a>>,
    /// What a row is on the map: the two ends of a line, or one cell twice.
    pub(crate) ends: ByRow<'a, Option<[(usize, usize); 2]>>,
}

fn whole(value: impl TryInto<i128>) -> Field {
    value.try_into().map_or(Field::Empty, |value| Field::Number(Number::Int(value)))
}

fn measure(value: f64) -> Field {
    Field::Number(Number::Float(value))
}

fn column<'a>(
    name: &'static str,
    kind: ColumnKind,
    entry: impl Fn(usize) -> Field + Send + Sync + 'a,
) -> Column<'a> {
    Column { name, kind, entry: Box::new(entry) }
}

fn counter<'a>(name: &'static str, kind: ColumnKind) -> Column<'a> {
    column(name, kind, |row| whole(row + 1))
}

type Spec<T> = (&'static str, ColumnKind, fn(&T) -> Field);

/// Columns of the item that `item_at` gives for each row; empty where it gives none.
fn columns<'a, T: 'a>(
    specs: &[Spec<T>],
    item_at: impl Fn(usize) -> Option<T> + Clone + Send + Sync + 'a,
) -> Vec<Column<'a>> {
    let build = |&(name, kind, field): &Spec<T>| {
        let item_at = item_at.clone();
        column(name, kind, move |row| item_at(row).as_ref().map_or(Field::Empty, field))
    };
    specs.iter().map(build).collect()
}

const REGION_COLUMNS: [Spec<Region>; 9] = [
    ("cells", ColumnKind::Whole, |region| whole(region.cells())),
    ("area", ColumnKind::Measure, |region| measure(region.area())),
    ("perimeter", ColumnKind::Measure, |region| measure(region.perimeter())),
    ("min_row", ColumnKind::Whole, |region| whole(*region.rows().start())),
    ("min_col", ColumnKind::Whole, |region| whole(*region.cols().start())),
    ("max_row", ColumnKind::Whole, |region| whole(*region.rows().end())),
    ("max_col", ColumnKind::Whole, |region| whole(*region.cols().end())),
    ("centroid_row", ColumnKind::Measure, |region| measure(region.centroid().0)),
    ("centroid_col", ColumnKind::Measure, |region| measure(region.centroid().1)),
];

const BRIDGE_COLUMNS: [Spec<Bridge>; 7] = [
    ("from_id", ColumnKind::Id, |bridge| whole(bridge.from_id())),
    ("to_id", ColumnKind::Id, |bridge| whole(bridge.to_id())),
    ("length", ColumnKind::Measure, |bridge| measure(bridge.length())),
    ("start_row", ColumnKind::Whole, |bridge| whole(bridge.start().0)),
    ("start_col", ColumnKind::Whole, |bridge| whole(bridge.start().1)),
    ("end_row", ColumnKind::Whole, |bridge| whole(bridge.end().0)),
    ("end_col", ColumnKind::Whole, |bridge| whole(bridge.end().1)),
];

const OPENING_COLUMNS: [Spec<Opening>; 5] = [
    ("row", ColumnKind::Whole, |opening| whole(opening.position().0)),
    ("col", ColumnKind::Whole, |opening| whole(opening.position().1)),
    ("gain_cells", ColumnKind::Whole, |opening| whole(opening.gain_cells())),
    ("gain_area", ColumnKind::Measure, |opening| measure(opening.gain_area())),
    ("merged_cells", ColumnKind::Whole, |opening| whole(opening.merged_cells())),
];

impl<'a> Table<'a> {
    /// The table of an answer.
    pub fn new(landscape: &'a Landscape, answer: &'a Answer) -> Result<Self> {
        Ok(match answer {
            Answer::Regions => Self::of_regions(landscape)?,
            Answer::Bridge(_, bridge) => Self::of_bridges(bridge.iter().len(), |_| bridge.clone()),
            Answer::Network(_, network) => {
                Self::of_bridges(network.bridges().len(), |row| network.bridges().get(row))
            }
            Answer::Nearest(_, bridges) => {
                let mut places = landbridge::internal::zeroed::<u32>(landscape.count() as usize)?;
                bridges
                    .iter()
                    .zip(1..)
                    .for_each(|(bridge, place)| places[bridge.from_id() as usize - 1] = place);
                let places = Arc::new(places);
                let mut table = Self::of_bridges(places.len(), move |row| {
                    bridges.get(places[row].checked_sub(1)? as usize)
                });
                table.columns[0] = counter("from_id", ColumnKind::Id);
                table
            }
            Answer::Breach => Self::of_openings(landscape.regions()?.openings()?.into()),
            Answer::Plan(steps) => {
                let mut table = Self::of_openings(steps.into());
                table.columns.insert(0, counter("step", ColumnKind::Whole));
                table
            }
        })
    }

    /// One row, as JSON.
    pub fn json_row(&self, row: usize) -> serde_json::Map<String, Value> {
        self.columns.iter().map(|column| (column.name.into(), column.get(row).into())).collect()
    }

    fn of_regions(landscape: &'a Landscape) -> Result<Self> {
        let regions = Arc::new(landscape.measures()?);
        let coordinate = |name, axis: usize| {
            let (regions, transform) = (regions.clone(), landscape.georeference.transform);
            column(name, ColumnKind::Measure, move |index| {
                let (row, col) = regions[index].centroid();
                transform.map_or(Field::Empty, |transform| measure(transform.centre(row, col)[axis]))
            })
        };
        let last = [
            coordinate("centroid_x", 0),
            coordinate("centroid_y", 1),
            column("value", ColumnKind::Value, |index| landscape.class_of(index)),
        ];
        let (len, mut all) = (regions.len(), vec![counter("id", ColumnKind::Id)]);
        all.extend(columns(&REGION_COLUMNS, move |row| regions.get(row).cloned()).into_iter().chain(last));
        Ok(Self { len, columns: all, ends: Box::new(|_| None) })
    }

    fn of_bridges(
        len: usize,
        bridge_at: impl Fn(usize) -> Option<Bridge> + Clone + Send + Sync + 'a,
    ) -> Self {
        let columns = columns(&BRIDGE_COLUMNS, bridge_at.clone());
        Self {
            len,
            columns,
            ends: Box::new(move |row| bridge_at(row).map(|bridge| [bridge.start(), bridge.end()])),
        }
    }

    fn of_openings(openings: Cow<'a, [Opening]>) -> Self {
        let (len, openings) = (openings.len(), Arc::new(openings));
        let opening_at = move |row: usize| openings.get(row).copied();
        let columns = columns(&OPENING_COLUMNS, opening_at.clone());
        Self {
            len,
            columns,
            ends: Box::new(move |row| opening_at(row).map(|opening| [opening.position(); 2])),
        }
    }
}
