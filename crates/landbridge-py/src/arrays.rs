//! Columns, shapes and layers as NumPy arrays. A lack of memory for one is a `MemoryError`.

use std::sync::Arc;

use landbridge_io::error::Result;
use landbridge_io::raster::number::Number;
use landbridge_io::read::raw::SharedBytes;
use landbridge_io::view::layer::Layer;
use landbridge_io::view::table::{Column, ColumnKind, Field, Table};
use landbridge_io::write::wkb;
use numpy::PyReadonlyArray;
use numpy::ndarray::Dimension;
use numpy::{PyArray1, PyArray2, PyArrayMethods};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyString};

use crate::work;

/// Lends a C-ordered array to `work`.
pub(crate) fn fill<T: numpy::Element>(
    out: &Bound<'_, PyAny>,
    work: impl FnOnce(&mut [T]) -> Result<()> + Send,
) -> PyResult<()> {
    let borrowed = out.cast::<PyArray2<T>>()?.try_readwrite();
    let mut cells =
        borrowed.map_err(|error| PyValueError::new_err(format!("out cannot be filled: {error}")))?;
    let cells = cells.as_slice_mut()?;
    work::run(out.py(), |_| work(cells))
}

pub(crate) fn layer_array<'py>(py: Python<'py>, layer: &Layer<'_>) -> PyResult<Bound<'py, PyAny>> {
    let array =
        py.import("numpy")?.call_method1("zeros", ((layer.rows, layer.cols), layer.sample_type.name()))?;
    fill(&array.call_method1("view", ("uint8",))?, |bytes| layer.paint(0, bytes))?;
    Ok(array)
}

/// Each row's shape as well-known binary, or None.
pub(crate) fn shapes_array<'py>(py: Python<'py>, table: &Table<'_>) -> PyResult<Bound<'py, PyAny>> {
    objects(py, table.len, |row| {
        let mut bytes = Vec::new();
        wkb::append(&table.shape(row).map_err(work::raise)?, table.shape_kind, &mut bytes);
        Ok(if bytes.is_empty() { py.None() } else { bytes_of(py, &bytes)?.into_any().unbind() })
    })
}

/// Unlike `PyBytes::new`, it does not panic where there is no memory.
pub(crate) fn bytes_of<'py>(py: Python<'py>, bytes: &[u8]) -> PyResult<Bound<'py, PyBytes>> {
    PyBytes::new_with(py, bytes.len(), |copy| {
        copy.copy_from_slice(bytes);
        Ok(())
    })
}

fn objects(
    py: Python<'_>,
    len: usize,
    entry: impl Fn(usize) -> PyResult<Py<PyAny>>,
) -> PyResult<Bound<'_, PyAny>> {
    let array = py.import("numpy")?.call_method1("empty", (len, "object"))?;
    for row in 0..len {
        py.check_signals()?;
        array.set_item(row, entry(row)?)?;
    }
    Ok(array)
}

/// An empty entry becomes 0 for a region, -1 for another whole number, NaN for a float, and None for a name.
pub(crate) fn column_array<'py>(
    py: Python<'py>,
    column: &Column<'_>,
    len: usize,
) -> PyResult<Bound<'py, PyAny>> {
    fn array<'py, T: numpy::Element>(
        py: Python<'py>,
        len: usize,
        entry: impl Fn(usize) -> T + Sync,
    ) -> PyResult<Bound<'py, PyAny>> {
        let entries = work::run(py, |_| Ok(landbridge_support::memory::collect((0..len).map(&entry))?));
        py.check_signals()?;
        Ok(PyArray1::from_vec(py, entries?).into_any())
    }
    let whole =
        |row| if let Field::Number(Number::Int(whole)) = column.get(row) { Some(whole) } else { None };
    match (column.kind, if len > 0 { column.get(0) } else { Field::Empty }) {
        (ColumnKind::Id, _) => array(py, len, |row| whole(row).unwrap_or(0) as i64),
        (ColumnKind::Text, _) => objects(py, len, |row| match column.get(row) {
            Field::Text(text) => Ok(PyString::new(py, &text).into_any().unbind()),
            _ => Ok(py.None()),
        }),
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

/// The bytes of an array, for use without the GIL and for as long as is needed.
pub(crate) fn share<D: Dimension>(array: &PyReadonlyArray<'_, u8, D>) -> PyResult<SharedBytes> {
    Ok(Arc::new(Shared { bytes: array.as_slice()?, _owner: array.as_any().clone().unbind() }))
}

struct Shared {
    bytes: *const [u8],
    _owner: Py<PyAny>,
}

#[allow(unsafe_code)]
// SAFETY: the bytes are only read, and their owner may be dropped on any thread.
unsafe impl Send for Shared {}
#[allow(unsafe_code)]
// SAFETY: as above.
unsafe impl Sync for Shared {}

impl AsRef<[u8]> for Shared {
    #[allow(unsafe_code)]
    fn as_ref(&self) -> &[u8] {
        // SAFETY: NumPy neither frees nor moves the memory of an array that is referred to.
        unsafe { &*self.bytes }
    }
}
