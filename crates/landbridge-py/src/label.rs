//! From the arguments of `landbridge.label` to a landscape.

use std::path::{self, PathBuf};
use std::sync::Arc;

use landbridge::{Cell, Connectivity, Grid};
use landbridge_app::landscape as app;
use landbridge_app::landscape::build::Keep;
use landbridge_app::landscape::checksum::Checksum;
use landbridge_app::landscape::request::MapRequest;
use landbridge_app::landscape::source::{MapSource, MapValues};
use landbridge_app::options::input::{Array, Input, Place};
use landbridge_app::options::parse;
use landbridge_io::error::Error;
use landbridge_io::read::raw::ArrayLayout;
use numpy::{PyArray2, PyArrayMethods, PyUntypedArrayMethods};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::arrays::share;
use crate::landscape::{Landscape, SMALL_CELLS};
use crate::options::{Reading, values};
use crate::work;

const ARRAY_NAME: &str = "the array";

/// Where a landscape came from, so that a pickle can read its values again.
pub(crate) struct Origin {
    /// A [`Reading`], or just an array of bytes.
    pub(crate) reading: Py<PyAny>,
    /// The working folder at the time, which relative paths are taken from.
    pub(crate) folder: Option<PathBuf>,
    pub(crate) threads: usize,
    /// The files that an output must not replace.
    pub(crate) inputs: Arc<[PathBuf]>,
}

impl Origin {
    /// They have no stamps, since another machine may have its own copies of the files.
    pub(crate) fn values(&self, py: Python<'_>) -> PyResult<MapValues> {
        let source = if let Ok(array) = self.reading.cast_bound::<PyArray2<u8>>(py) {
            let shape = (array.shape()[0], array.shape()[1]);
            let array = Array {
                name: ARRAY_NAME.into(),
                bytes: share(&array.try_readonly()?)?,
                layout: ArrayLayout { shape, dtype: "|u1".into(), fortran_order: false },
                mask: None,
                place: Place::default(),
                nodata: None,
            };
            MapSource { map: vec![Input::Array(Box::new(array))], ..MapSource::default() }
        } else {
            let reading: Reading<'_> = self.reading.extract(py)?;
            let mut source = parse(values(&reading.keywords)?).map_err(work::raise)?;
            reading.complete(&mut source)?;
            source.in_folder(&self.folder.clone().unwrap_or_default())
        };
        Ok(MapValues::Closed(Box::new(source), Vec::new()))
    }
}

/// Labels a small C-ordered array of bytes, for which choosing a reader would take as long as the work.
/// `None` for any other array.
#[pyfunction]
pub(crate) fn label_small(
    array: &Bound<'_, PyAny>,
    corners: bool,
    threads: usize,
) -> PyResult<Option<Landscape>> {
    let bytes = array.cast::<PyArray2<u8>>().ok();
    let Some(bytes) = bytes.filter(|bytes| bytes.is_c_contiguous() && bytes.len() <= SMALL_CELLS) else {
        return Ok(None);
    };
    let (size, bytes) = (bytes.dims(), bytes.try_readonly()?);
    let connectivity = if corners { Connectivity::Eight } else { Connectivity::Four };
    let grid = Grid::from_slice(size[0], size[1], bytes.as_slice()?, |byte| Cell::land_if(byte != 0));
    let landscape = grid.map_err(Error::from).and_then(|grid| {
        app::Landscape::of_grid(ARRAY_NAME, grid, connectivity, work::interruptible(threads))
    });
    let mut landscape = landscape.map_err(work::raise)?;
    landscape.checksum = Some(Checksum::of_bytes(bytes.as_slice()?));
    let origin = Origin { reading: array.clone().unbind(), folder: None, threads, inputs: Arc::default() };
    Landscape::new(array.py(), landscape, origin).map(Some)
}

/// Reads and labels a map. `keywords` are those that `reading` lacks.
#[pyfunction]
pub(crate) fn label(reading: &Bound<'_, PyAny>, keywords: &Bound<'_, PyDict>) -> PyResult<Landscape> {
    let extracted: Reading<'_> = reading.extract()?;
    let all = values(&extracted.keywords)?.into_iter().chain(values(keywords)?);
    let mut request: MapRequest = parse(all.collect()).map_err(work::raise)?;
    extracted.complete(&mut request.source)?;
    request.costs.cost_may_be_raster = true;
    let (landscape, inputs) = work::run(reading.py(), |warn| {
        let map = request.open(work::interruptible(0), warn)?;
        let inputs: Arc<[_]> = map.inputs.iter().filter_map(|file| path::absolute(file).ok()).collect();
        Ok((map.label(Keep { raster: false, nodata: true }, warn)?, inputs))
    })?;
    let origin = Origin {
        reading: reading.clone().unbind(),
        folder: if inputs.is_empty() { None } else { std::env::current_dir().ok() },
        threads: request.threads.unwrap_or(0),
        inputs,
    };
    Landscape::new(reading.py(), landscape, origin)
}
