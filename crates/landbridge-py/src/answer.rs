use std::path::PathBuf;

use landbridge::internal;
use landbridge_app::answer;
use landbridge_app::save::{Outputs, SaveOptions};
use landbridge_io::raster::number::Number;
use landbridge_io::view::shape::Detail;
use landbridge_io::view::table::{Column, ColumnKind, Field};
use landbridge_io::write::{Context, geojson, picture};
use numpy::PyArray1;
use pyo3::prelude::*;

use crate::landscape::fill;
use crate::work;

/// The native side of every answer that can be saved.
#[pyclass(frozen, module = "landbridge._native")]
pub(crate) struct Answer {
    pub(crate) answer: answer::Answer,
    pub(crate) inputs: Vec<PathBuf>,
}

type Position = (usize, usize);

#[pymethods]
impl Answer {
    #[getter]
    fn shape(&self) -> Position {
        self.answer.landscape.shape()
    }

    /// How many bridges or steps it has.
    #[getter]
    fn count(&self) -> PyResult<usize> {
        match self.answer.findings.bridges() {
            Some(bridges) => Ok(bridges.len()),
            None => Ok(self.answer.cells().map_err(work::raise)?.len()),
        }
    }

    #[getter]
    fn total_length(&self) -> Option<f64> {
        Some(self.answer.findings.bridges()?.total_length())
    }

    #[getter]
    fn length_unit(&self) -> Option<&'static str> {
        Some(self.answer.findings.bridges()?.route.length_unit)
    }

    /// The regions and ends of its first bridge.
    fn ends(&self) -> Option<(u32, u32, Position, Position)> {
        let bridge = self.answer.findings.bridges()?.get(0)?;
        Some((bridge.from_id(), bridge.to_id(), bridge.start(), bridge.end()))
    }

    /// Row, column, row, column...
    fn cells<'py>(&self, py: Python<'py>) -> Option<Bound<'py, PyArray1<i64>>> {
        let cells = self.answer.findings.bridges()?.get(0)?.cells();
        Some(PyArray1::from_iter(py, cells.into_iter().flat_map(|(row, col)| [row as i64, col as i64])))
    }

    /// Sets its cells in an array of zeros.
    fn mark(&self, py: Python<'_>, out: &Bound<'_, PyAny>) -> PyResult<()> {
        let cols = self.shape().1;
        fill(py, out, |out| {
            self.answer.cells()?.into_iter().for_each(|(row, col)| out[row * cols + col] = true);
            Ok(())
        })
    }

    fn table<'py>(&self, py: Python<'py>) -> PyResult<Vec<(&'static str, Bound<'py, PyAny>)>> {
        let table = work::run(py, |_| self.answer.table(None, Detail::Columns))?;
        table.columns.iter().map(|column| Ok((column.name, column_array(py, column, table.len)?))).collect()
    }

    fn save(&self, py: Python<'_>, path: PathBuf, overwrite: bool) -> PyResult<()> {
        work::run(py, |warn| {
            let options = SaveOptions { paths: vec![path], overwrite, ..SaveOptions::default() };
            Outputs::new(options, &self.answer.profile, &self.inputs)?.save(&self.answer, warn)
        })
    }

    fn geojson(&self, py: Python<'_>) -> PyResult<Vec<u8>> {
        work::run(py, |_| {
            let landscape = &self.answer.landscape;
            let context = Context { position: &landscape.position, control: &landscape.control, warn: &drop };
            let mut text = Vec::new();
            geojson::write(&self.answer.table(None, Detail::Ends)?, &context, &mut text).map(|()| text)
        })
    }

    fn picture(&self, py: Python<'_>) -> PyResult<Vec<u8>> {
        work::run(py, |_| picture::png(&self.answer.figure()?))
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
