//! Rows of named columns, each row with a shape. Entries are made on request, so a table holds no copy of
//! its answer.

use std::sync::Arc;

use serde_json::Value;

use crate::error::Result;
use crate::raster::number::Number;
use crate::view::shape::{Shape, ShapeKind};

/// One entry of a table.
#[derive(Debug, Clone, PartialEq)]
pub enum Field {
    Empty,
    Number(Number),
    /// A value of a map of symbols.
    Symbol(char),
    /// A name from a user's file.
    Text(Arc<str>),
}

impl Field {
    pub fn whole(value: impl TryInto<i128>) -> Self {
        value.try_into().map_or(Self::Empty, |value| Self::Number(Number::Int(value)))
    }

    pub fn measure(value: f64) -> Self {
        Self::Number(Number::Float(value))
    }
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
            Field::Text(text) => (*text).into(),
        }
    }
}

/// What a column holds.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ColumnKind {
    /// The ids of regions.
    Id,
    /// Counts, rows and columns.
    Whole,
    /// Lengths, areas and coordinates.
    Measure,
    /// Values of the map, of whatever type it has.
    Value,
    /// Names.
    Text,
}

type ByRow<'a, T> = Box<dyn Fn(usize) -> T + Send + Sync + 'a>;

pub struct Column<'a> {
    /// It may be a user's text.
    pub name: String,
    pub kind: ColumnKind,
    entry: ByRow<'a, Field>,
}

impl Column<'_> {
    /// The entry in a row.
    pub fn get(&self, row: usize) -> Field {
        (self.entry)(row)
    }
}

pub struct Table<'a> {
    pub name: &'static str,
    /// The number of rows.
    pub len: usize,
    pub columns: Vec<Column<'a>>,
    pub shape_kind: ShapeKind,
    shape: ByRow<'a, Result<Shape>>,
}

impl<'a> Table<'a> {
    /// A table of `len` rows, with no columns or shapes yet.
    pub fn new(name: &'static str, len: usize) -> Self {
        let shape = Box::new(|_| Ok(Shape::Absent));
        Self { name, len, columns: Vec::new(), shape_kind: ShapeKind::Point, shape }
    }

    /// Appends a column.
    pub fn column(
        mut self,
        name: impl Into<String>,
        kind: ColumnKind,
        entry: impl Fn(usize) -> Field + Send + Sync + 'a,
    ) -> Self {
        self.columns.push(Column { name: name.into(), kind, entry: Box::new(entry) });
        self
    }

    /// Appends a column of whole numbers.
    pub fn wholes<T: TryInto<i128>>(
        self,
        name: &'static str,
        entry: impl Fn(usize) -> T + Send + Sync + 'a,
    ) -> Self {
        self.column(name, ColumnKind::Whole, move |row| Field::whole(entry(row)))
    }

    /// Appends a column of measures, each an `f64` or an `Option` of one.
    pub fn measures<T: Into<Option<f64>>>(
        self,
        name: &'static str,
        entry: impl Fn(usize) -> T + Send + Sync + 'a,
    ) -> Self {
        self.column(name, ColumnKind::Measure, move |row| {
            entry(row).into().map_or(Field::Empty, Field::measure)
        })
    }

    /// Gives the rows their shapes.
    pub fn shapes(self, kind: ShapeKind, shape: impl Fn(usize) -> Result<Shape> + Send + Sync + 'a) -> Self {
        Self { shape_kind: kind, shape: Box::new(shape), ..self }
    }

    /// What a row is on the map.
    pub fn shape(&self, row: usize) -> Result<Shape> {
        (self.shape)(row)
    }

    /// One row, as JSON.
    pub fn json_row(&self, row: usize) -> serde_json::Map<String, Value> {
        self.columns.iter().map(|column| (column.name.clone(), column.get(row).into())).collect()
    }
}
