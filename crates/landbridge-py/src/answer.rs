//! The native side of every answer.

use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::Arc;

use landbridge::Bridge;
use landbridge_app::answer;
use landbridge_app::options::parse;
use landbridge_app::questions::bridges::one_of;
use landbridge_app::save::{Outputs, SaveOptions};
use landbridge_app::views::bridges::BridgeList;
use landbridge_io::view::figure::Position;
use landbridge_io::view::shape::Detail;
use landbridge_io::write::{geojson, picture};
use numpy::PyArray1;
use pyo3::exceptions::{PyIndexError, PyTypeError};
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict};

use crate::arrays::{bytes_of, column_array, fill, layer_array, shapes_array};
use crate::options::values;
use crate::work;

#[pyclass(frozen, module = "landbridge._native")]
pub(crate) struct Answer {
    pub(crate) answer: answer::Answer,
    /// The files that an output must not replace.
    pub(crate) inputs: Arc<[PathBuf]>,
}

impl Answer {
    fn bridges(&self) -> PyResult<&BridgeList> {
        self.answer.findings.bridges().ok_or_else(|| PyTypeError::new_err("this answer has no bridges"))
    }

    fn bridge_at(&self, index: usize) -> PyResult<Bridge> {
        self.bridges()?.get(index).ok_or_else(|| PyIndexError::new_err("there is no such bridge"))
    }
}

#[pymethods]
impl Answer {
    /// The JSON keys that follow those of the map.
    fn facts(&self, py: Python<'_>) -> PyResult<String> {
        work::run(py, |_| Ok(self.answer.findings.facts(&self.answer.landscape)?.to_string()))
    }

    fn has_bridges(&self) -> PyResult<bool> {
        Ok(!self.bridges()?.is_empty())
    }

    /// The name of its route, and the unit of that route's lengths.
    fn route(&self) -> PyResult<(&'static str, &'static str)> {
        let route = &self.bridges()?.route;
        Ok((route.name, route.length_unit))
    }

    /// One of its bridges, as an answer of its own.
    fn bridge(&self, index: usize) -> PyResult<Self> {
        let answer = one_of(&self.answer, self.bridges()?.route.clone(), self.bridge_at(index)?);
        Ok(Self { answer, inputs: self.inputs.clone() })
    }

    /// The ids, ends and length of its first bridge.
    fn first_bridge(&self) -> PyResult<(u32, u32, Position, Position, f64)> {
        let bridge = self.bridge_at(0)?;
        let [from, to] = [bridge.from_id(), bridge.to_id()].map(|number| self.answer.landscape.id_of(number));
        Ok((from, to, bridge.start(), bridge.end(), bridge.length()))
    }

    /// Row, column, row, column...
    fn first_bridge_cells<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArray1<i64>>> {
        let bridge = self.bridge_at(0)?;
        let route = &self.bridges()?.route;
        let cells = work::run(py, |_| {
            let cells = route
                .cells_of(&bridge, &self.answer.landscape)?
                .into_iter()
                .map(|(row, col)| [row as i64, col as i64]);
            Ok(landbridge_support::memory::collect(cells)?.into_flattened())
        })?;
        Ok(PyArray1::from_vec(py, cells))
    }

    /// Sets its cells in an array of zeros.
    fn mark(&self, out: &Bound<'_, PyAny>) -> PyResult<()> {
        let cols = self.answer.landscape.shape().1;
        fill(out, |out| {
            self.answer.cells()?.into_iter().for_each(|(row, col)| out[row * cols + col] = true);
            Ok(())
        })
    }

    fn layer<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        layer_array(py, &work::run(py, |_| self.answer.layer())?)
    }

    /// With `shapes`, the last column is `geometry`.
    fn table<'py>(&self, py: Python<'py>, name: Option<&str>, shapes: bool) -> PyResult<Bound<'py, PyDict>> {
        let table = work::run(py, |_| {
            self.answer.table(name, if shapes { Detail::Courses } else { Detail::Columns })
        })?;
        let columns = PyDict::new(py);
        for column in &table.columns {
            columns.set_item(&column.name, column_array(py, column, table.len)?)?;
        }
        if shapes {
            columns.set_item("geometry", shapes_array(py, &table)?)?;
        }
        Ok(columns)
    }

    fn save(&self, py: Python<'_>, keywords: &Bound<'_, PyDict>) -> PyResult<()> {
        let options = SaveOptions {
            command: format!("Regions.{}, in Python", self.answer.profile.name),
            ..parse(values(keywords)?).map_err(work::raise)?
        };
        work::run(py, |warn| {
            Outputs::new(options, &self.answer.profile, &self.inputs)?.save(&self.answer, warn)
        })
    }

    fn geojson<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyBytes>> {
        let text = work::run(py, |_| {
            let mut text = FallibleBuffer(Vec::new());
            geojson::write(
                &self.answer.table(None, Detail::Courses)?,
                &self.answer.context(&drop),
                &mut text,
            )?;
            Ok(text.0)
        })?;
        bytes_of(py, &text)
    }

    fn picture(&self, py: Python<'_>) -> PyResult<Vec<u8>> {
        work::run(py, |_| picture::png(&self.answer.figure(None)?))
    }
}

/// Writing to a plain vector would abort where there is no memory.
struct FallibleBuffer(Vec<u8>);

impl Write for FallibleBuffer {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.try_reserve(bytes.len())?;
        self.0.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
