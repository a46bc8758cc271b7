//! The native side of `Regions`.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use landbridge::Cell;
use landbridge_app::answer;
use landbridge_app::landscape::{self as app, RegionSet};
use landbridge_app::questions::Declaration;
use landbridge_app::views::regions;
use numpy::{PyArray1, PyArray2, PyArrayMethods, PyReadonlyArray1};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyTuple};

use crate::answer::Answer;
use crate::arrays::{bytes_of, fill};
use crate::label::Origin;
use crate::options::values;
use crate::work;

/// Work on so few cells takes less time than letting go of the GIL may.
pub(crate) const SMALL_CELLS: usize = 1 << 16;

#[pyclass(module = "landbridge._native")]
pub(crate) struct Landscape {
    landscape: Arc<app::Landscape>,
    origin: Origin,
    has_given_sizes: AtomicBool,
}

impl Landscape {
    pub(crate) fn new(py: Python<'_>, mut landscape: app::Landscape, origin: Origin) -> PyResult<Self> {
        if landscape.values.is_none() {
            landscape.values = Some(origin.values(py)?);
        }
        Ok(Self { landscape: Arc::new(landscape), origin, has_given_sizes: AtomicBool::new(false) })
    }
}

/// Loads a pickle.
#[pyfunction]
pub(crate) fn restore_landscape(
    py: Python<'_>,
    snapshot: &[u8],
    threads: usize,
    reading: Py<PyAny>,
    folder: Option<PathBuf>,
    inputs: Vec<PathBuf>,
) -> PyResult<Landscape> {
    let landscape = work::run(py, |_| app::Landscape::from_snapshot(snapshot, work::interruptible(threads)))?;
    Landscape::new(py, landscape, Origin { reading, folder, threads, inputs: inputs.into() })
}

#[pymethods]
impl Landscape {
    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyAny>, Bound<'py, PyTuple>)> {
        let snapshot = work::run(py, |_| self.landscape.snapshot())?;
        let snapshot = bytes_of(py, &snapshot)?;
        let Origin { reading, folder, threads, inputs, .. } = &self.origin;
        let arguments = (snapshot, threads, reading.bind(py), folder, &inputs[..]).into_pyobject(py)?;
        Ok((py.import("landbridge._native")?.getattr("restore_landscape")?, arguments))
    }

    #[getter]
    fn shape(&self) -> (usize, usize) {
        self.landscape.shape()
    }

    #[getter]
    fn count(&self) -> u32 {
        self.landscape.count()
    }

    #[getter]
    fn connectivity(&self) -> usize {
        self.landscape.connectivity.neighbours()
    }

    #[getter]
    fn unit(&self) -> &'static str {
        self.landscape.unit().name()
    }

    /// The terms of an `Affine`.
    #[getter]
    fn transform(&self) -> Option<(f64, f64, f64, f64, f64, f64)> {
        let transform = self.landscape.position.transform?;
        let ([x, y], [a, d], [b, e]) = (transform.origin, transform.across, transform.down);
        Some((a, b, x, d, e, y))
    }

    /// As well-known text. Without a transform it would describe rows and columns.
    #[getter]
    fn crs(&self) -> Option<&str> {
        let position = &self.landscape.position;
        position.transform.and(position.crs.as_ref())?.to_wkt()
    }

    /// The JSON keys that every answer has.
    fn facts(&self, py: Python<'_>) -> PyResult<String> {
        work::run(py, |_| Ok(regions::facts(&self.landscape)?.to_string()))
    }

    fn given_ids<'py>(&self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyArray1<u32>>>> {
        let Some(ids) = self.landscape.given_ids() else { return Ok(None) };
        Ok(Some(PyArray1::from_vec(
            py,
            work::run(py, |_| Ok(landbridge_support::memory::collect(ids.iter().copied())?))?,
        )))
    }

    /// A new array, indexed by region.
    ///
    /// Most programs ask once, and a copy would cost as much as the counting, so NumPy takes the first count over.
    /// Later calls copy one that is kept.
    fn sizes<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArray1<u64>>> {
        let sizes = work::run(py, |_| match &self.landscape.regions {
            RegionSet::Plain(regions) if !self.has_given_sizes.swap(true, Relaxed) => {
                Ok(regions.count_sizes::<u64>()?)
            }
            _ => {
                let (kept, mut sizes) = (self.landscape.sizes()?, vec![0]);
                landbridge_support::memory::reserve(&mut sizes, kept.len())?;
                sizes.extend_from_slice(kept);
                Ok(sizes)
            }
        })?;
        Ok(PyArray1::from_vec(py, sizes))
    }

    /// A new image, if the map is small.
    fn small_labels<'py>(&self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyArray2<u32>>>> {
        let (rows, cols) = self.shape();
        if rows * cols > SMALL_CELLS {
            return Ok(None);
        }
        let image = PyArray2::zeros(py, [rows, cols], false);
        self.landscape.fill_ids(0, image.try_readwrite()?.as_slice_mut()?).map_err(work::raise)?;
        Ok(Some(image))
    }

    fn fill_labels(&self, out: &Bound<'_, PyAny>) -> PyResult<()> {
        fill(out, |out| self.landscape.fill_ids(0, out))
    }

    fn fill_breach(&self, out: &Bound<'_, PyAny>, wide: bool) -> PyResult<()> {
        let regions = self.landscape.plain_regions().map_err(work::raise)?;
        if wide {
            fill::<u64>(out, |out| Ok(regions.fill_breach(0, out)?))
        } else {
            fill::<u32>(out, |out| Ok(regions.fill_breach(0, out)?))
        }
    }

    #[getter]
    fn nodata_became_gap(&self) -> bool {
        self.landscape.nodata_became_gap
    }

    fn has_gap(&self) -> bool {
        self.landscape.grid().count(Cell::Gap) > 0
    }

    fn has_blocked(&self) -> bool {
        self.landscape.grid().count(Cell::Blocked) > 0
    }

    fn fill_blocked(&self, out: &Bound<'_, PyAny>) -> PyResult<()> {
        let grid = self.landscape.grid();
        fill(out, |out: &mut [bool]| {
            let mut cells = vec![Cell::Gap; grid.cols()];
            for (row, out) in out.chunks_mut(grid.cols().max(1)).enumerate() {
                grid.read_rows(row, &mut cells)?;
                out.iter_mut().zip(&cells).for_each(|(out, &cell)| *out = cell == Cell::Blocked);
            }
            Ok(())
        })
    }

    /// Makes a chunk's regions parts of a larger map's. Both arrays are indexed from 1.
    fn renumber(
        &mut self,
        py: Python<'_>,
        numbers: PyReadonlyArray1<'_, u32>,
        sizes: PyReadonlyArray1<'_, u64>,
    ) -> PyResult<()> {
        let (numbers, sizes) = (numbers.as_slice()?, sizes.as_slice()?);
        let Some(app::Landscape { regions: RegionSet::Plain(regions), .. }) =
            Arc::get_mut(&mut self.landscape)
        else {
            return Err(PyValueError::new_err("these regions cannot be changed"));
        };
        work::run(py, |_| Ok(regions.renumber(numbers, sizes)?))
    }

    /// `second` is the other map, for a question about two.
    #[pyo3(signature = (question, keywords, second=None))]
    fn ask(
        &self,
        question: &str,
        keywords: &Bound<'_, PyDict>,
        second: Option<PyRef<'_, Self>>,
    ) -> PyResult<Answer> {
        let declaration =
            Declaration::named(question).ok_or_else(|| PyValueError::new_err("no such question"))?;
        let mut asked = (declaration.from_values)(values(keywords)?).map_err(work::raise)?;
        let mut inputs = self.origin.inputs.to_vec();
        if let Some(second) = second {
            asked.set_second_map(second.landscape.clone());
            inputs.extend_from_slice(&second.origin.inputs);
        }
        let asked = &*asked;
        let answer =
            work::run(keywords.py(), |warn| answer::Answer::to(asked, self.landscape.clone(), warn))?;
        let own = asked.inputs().into_iter().filter_map(|file| std::path::absolute(file).ok());
        Ok(Answer { answer, inputs: inputs.into_iter().chain(own).collect() })
    }
}
