//! The arguments of `label`, as `_arguments.py` prepares them.

use std::path::PathBuf;

use landbridge_app::landscape::costs::source::CostSource;
use landbridge_app::landscape::settings::Choice;
use landbridge_io::error::Result;
use landbridge_io::message::Warn;
use landbridge_io::raster::Raster;
use landbridge_io::read::ReadOptions;
use landbridge_io::read::raw::ArrayLayout;
use landbridge_io::read::side_files::side_files;
use numpy::PyReadonlyArray1;
use pyo3::prelude::*;
use pyo3::types::PyTuple;

type Bytes<'py> = PyReadonlyArray1<'py, u8>;

/// A path, or an array's bytes, type, shape, order and mask.
pub(crate) enum Source<'py> {
    Array(Bytes<'py>, ArrayLayout, Option<Bytes<'py>>),
    Path(PathBuf),
}

impl<'py> FromPyObject<'_, 'py> for Source<'py> {
    type Error = PyErr;

    fn extract(source: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        if !source.is_instance_of::<PyTuple>() {
            return source.extract().map(Self::Path);
        }
        let (bytes, dtype, shape, fortran_order, mask) = source.extract()?;
        Ok(Self::Array(bytes, ArrayLayout { shape, dtype, fortran_order }, mask))
    }
}

/// A [`Source`] that can be used without the GIL.
pub(crate) enum Detached<'a> {
    Array(&'a [u8], &'a ArrayLayout, Option<&'a [u8]>),
    Path(&'a PathBuf),
}

impl Source<'_> {
    pub(crate) fn detach(&self) -> PyResult<Detached<'_>> {
        Ok(match self {
            Self::Array(bytes, layout, mask) => {
                Detached::Array(bytes.as_slice()?, layout, mask.as_ref().map(Bytes::as_slice).transpose()?)
            }
            Self::Path(path) => Detached::Path(path),
        })
    }
}

impl<'a> Detached<'a> {
    pub(crate) fn open(&self, array_name: &str, warn: Warn<'_>) -> Result<Raster<'a>> {
        match *self {
            Self::Array(bytes, layout, mask) => Raster::from_array(array_name, bytes, layout, mask),
            Self::Path(path) => Raster::open(path, &ReadOptions::default(), warn),
        }
    }

    /// The files that an output must not replace.
    pub(crate) fn files(&self) -> Vec<PathBuf> {
        let Self::Path(path) = *self else { return Vec::new() };
        let files = side_files(path).into_iter().chain([path.clone()]);
        files.filter_map(|file| std::path::absolute(file).ok()).collect()
    }
}

#[derive(FromPyObject)]
pub(crate) enum Cells<'py> {
    Values(String),
    Mask(Bytes<'py>, (usize, usize)),
}

impl Cells<'_> {
    pub(crate) fn choice(cells: &Option<Self>) -> PyResult<Option<Choice<'_>>> {
        Ok(match cells {
            None => None,
            Some(Self::Values(text)) => Some(Choice::Values(text.clone())),
            Some(Self::Mask(mask, shape)) => Some(Choice::Mask(mask.as_slice()?, *shape)),
        })
    }
}

#[derive(FromPyObject)]
pub(crate) enum CostTable {
    Text(String),
    File(PathBuf),
    Pairs(Vec<(String, f64)>),
}

impl From<CostTable> for CostSource<'_> {
    fn from(table: CostTable) -> Self {
        match table {
            CostTable::Text(text) => Self::Table(text),
            CostTable::File(path) => Self::TableFile(path),
            CostTable::Pairs(pairs) => Self::Pairs(pairs),
        }
    }
}
