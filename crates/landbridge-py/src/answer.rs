use std::path::PathBuf;
use std::sync::Arc;

use landbridge::{Bridge, internal};
use landbridge_io::{self as io, Column, ColumnKind, Field, Number, Output, Table};
use numpy::PyArray1;
use pyo3::prelude::*;

use crate::landscape::{Map, fill};
use crate::work;

/// The native side of every answer that can be saved.
#[pyclass(frozen, module = "landbridge._native")]
pub(crate) struct Answer {
    map: Arc<Map>,
    answer: io::Answer,
}

impl Answer {
    pub(crate) fn new(map: &Arc<Map>, answer: io::Answer) -> Self {
        Self { map: map.clone(), answer }
    }
}

type Position = (usize, usize);

#[pymethods]
impl Answer {
    #[getter]
    fn shape(&self) -> Position {
        (self.map.landscape.grid().rows(), self.map.landscape.grid().cols())
    }

    /// How many bridges or steps it has.
    #[getter]
    fn count(&self) -> usize {
        match &self.answer {
            io::Answer::Plan(steps) => steps.len(),
            answer => answer.bridges().size_hint().0,
        }
    }

    #[getter]
    fn total_length(&self) -> f64 {
        match &self.answer {
            io::Answer::Nearest(_, bridges) => bridges.total_length(),
            io::Answer::Network(_, network) => network.bridges().total_length(),
            answer => answer.bridges().map(|bridge| bridge.length()).sum(),
        }
    }

    #[getter]
    fn length_unit(&self) -> &'static str {
        self.answer.question().map_or("cell", |question| question.length_unit(self.map.landscape.unit()))
    }

    /// The regions and ends of its first bridge.
    fn ends(&self) -> Option<(u32, u32, Position, Position)> {
        self.answer
            .bridges()
            .next()
            .map(|bridge: Bridge| (bridge.from_id(), bridge.to_id(), bridge.start(), bridge.end()))
    }

    /// Row, column, row, column...
    fn cells<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArray1<i64>>> {
        let cells = work::run(py, |_| {
            Ok(self.answer.cells().flat_map(|(row, col)| [row as i64, col as i64]).collect())
        })?;
        Ok(PyArray1::from_vec(py, cells))
    }

    /// Sets its cells in an array of zeros.
    fn mark(&self, py: Python<'_>, out: &Bound<'_, PyAny>) -> PyResult<()> {
        let cols = self.shape().1;
        fill(py, out, |out| {
            self.answer.cells().for_each(|(row, col)| out[row * cols + col] = true);
            Ok(())
        })
    }

    fn table<'py>(&self, py: Python<'py>) -> PyResult<Vec<(&'static str, Bound<'py, PyAny>)>> {
        let table = work::run(py, |_| Table::new(&self.map.landscape, &self.answer))?;
        table.columns.iter().map(|column| Ok((column.name, column_array(py, column, table.len)?))).collect()
    }

    fn save(&self, py: Python<'_>, path: PathBuf, overwrite: bool) -> PyResult<()> {
        work::run(py, |warn| {
            let output =
                Output::new(&path, overwrite, matches!(self.answer, io::Answer::Regions), &self.map.inputs)?;
            io::save(&self.map.landscape, &self.answer, &[output], warn)
        })
    }

    fn geojson(&self, py: Python<'_>) -> PyResult<Vec<u8>> {
        work::run(py, |_| {
            let mut text = Vec::new();
            io::write_geojson(&self.map.landscape, &self.answer, &mut text, &drop).map(|()| text)
        })
    }

    fn picture(&self, py: Python<'_>) -> PyResult<Vec<u8>> {
        work::run(py, |_| io::picture(&self.map.landscape, &self.answer))
    }
}

/// An empty entry becomes 0 for a region, -1 for another whole number, and NaN for a float.
fn column_array<'py>(py: Python<'py>, column: &Column<'_>, len: usize) -> PyResult<Bound<'py, PyAny>> {
    fn array<'py, T: numpy::Element>(
        py: Python<'py>,
        len: usize,
        entry: impl Fn(usize) -> T + Sync,
    ) -> PyResult<Bound<'py, PyAny>> {
        let entries = work::run(py, |_| {
            let mut entries = Vec::new();
            internal::reserve(&mut entries, len)?;
            entries.extend((0..len).map(&entry));
            Ok(entries)
        });
        py.check_signals()?;
        Ok(PyArray1::from_vec(py, entries?).into_any())
    }
    let whole =
        |row| if let Field::Number(Number::Int(whole)) = column.get(row) { Some(whole) } else { None };
    match (column.kind, if len > 0 { column.get(0) } else { Field::Empty }) {
        (ColumnKind::Id, _) => array(py, len, |row| whole(row).unwrap_or(0) as i64),
        (ColumnKind::Value, Field::Symbol(_)) => {
            let codes = array(py, len, |row| {
                if let Field::Symbol(symbol) = column.get(row) { u32::from(symbol) } else { 0 }
            })?;
            codes.call_method1("view", ("U1",))
        }
        (ColumnKind::Value, Field::Number(Number::Int(_)))
            if (0..len).any(|row| whole(row) > Some(i64::MAX.into())) =>
        {
            array(py, len, |row| whole(row).unwrap_or(0) as u64)
        }
        (ColumnKind::Whole, _) | (ColumnKind::Value, Field::Number(Number::Int(_))) => {
            array(py, len, |row| whole(row).unwrap_or(-1) as i64)
        }
        _ => array(py, len, |row| {
            if let Field::Number(number) = column.get(row) { number.to_f64() } else { f64::NAN }
        }),
    }
}
