use std::path::PathBuf;
use std::sync::Arc;

use landbridge::{Cell, Connectivity, Grid, internal};
use landbridge_io::{self as io, CostSource, Error, Question, Selection, Settings, Transform};
use numpy::{PyArray1, PyArray2, PyArrayMethods, PyReadonlyArray1, PyUntypedArrayMethods};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::answer::Answer;
use crate::source::{Cells, CostTable, Detached, Source};
use crate::work;

/// A labelled map, and the files that it came from.
pub(crate) struct Map {
    pub(crate) landscape: io::Landscape,
    pub(crate) inputs: Vec<PathBuf>,
}

impl Map {
    /// An array's owner can see what is in it, and an empty one is often no mistake.
    fn doubt(&self, needs_gap: bool) -> Option<String> {
        if self.inputs.is_empty() { None } else { self.landscape.doubt(needs_gap) }
    }
}

#[derive(FromPyObject)]
pub(crate) struct Options<'py> {
    land: Option<Cells<'py>>,
    gap: Option<Cells<'py>>,
    block: Option<Cells<'py>>,
    nodata: Option<String>,
    nodata_as_gap: bool,
    band: Option<usize>,
    by_class: bool,
    min_cells: u64,
    min_area: Option<String>,
    cell_size: Option<[f64; 2]>,
    transform: Option<[f64; 6]>,
    crs: Option<String>,
    cost_table: Option<CostTable>,
    cost_map: Option<Source<'py>>,
}

/// Work on so few cells takes less time than letting go of the GIL may.
const SMALL_CELLS: usize = 1 << 16;

const ARRAY_NAME: &str = "the array";

fn connectivity(corners: bool) -> Connectivity {
    if corners { Connectivity::Eight } else { Connectivity::Four }
}

/// Labels a small C-ordered array of bytes, for which choosing a reader would take as long as the work.
/// `None` for any other array.
#[pyfunction]
pub(crate) fn label_small(
    array: &Bound<'_, PyAny>,
    corners: bool,
    threads: usize,
) -> PyResult<Option<Landscape>> {
    let array = array.cast::<PyArray2<u8>>().ok();
    let Some(array) = array.filter(|array| array.is_c_contiguous() && array.len() <= SMALL_CELLS) else {
        return Ok(None);
    };
    let (size, bytes) = (array.dims(), array.try_readonly()?);
    let grid = Grid::from_slice(size[0], size[1], bytes.as_slice()?, |byte| Cell::land_if(byte != 0));
    let landscape = grid.map_err(Error::from).and_then(|grid| {
        io::Landscape::of_grid(ARRAY_NAME, grid, connectivity(corners), work::interruptible(threads))
    });
    Ok(Some(Landscape(Arc::new(Map { landscape: landscape.map_err(work::raise)?, inputs: Vec::new() }))))
}

/// Reads and labels a map.
#[pyfunction]
pub(crate) fn label(
    py: Python<'_>,
    source: Source<'_>,
    corners: bool,
    threads: usize,
    options: Options<'_>,
) -> PyResult<Landscape> {
    let Options {
        land,
        gap,
        block,
        nodata,
        nodata_as_gap,
        band,
        by_class,
        min_cells,
        min_area,
        cell_size,
        transform,
        crs,
        cost_table,
        cost_map,
    } = options;
    let selection = Selection {
        land: Cells::choice(&land)?,
        gap: Cells::choice(&gap)?,
        block: Cells::choice(&block)?,
        nodata,
        nodata_as_gap,
    };
    let (source, cost_map) = (source.detach()?, cost_map.as_ref().map(Source::detach).transpose()?);
    let map = work::run(py, |warn| {
        let mut raster = source.open(ARRAY_NAME, warn)?;
        band.map_or(Ok(()), |band| raster.choose_band(band))?;
        if let Some([a, b, x, d, e, y]) = transform {
            raster.georeference.transform = Some(Transform::new([x, y], [a, d], [b, e])?);
        }
        if let Some(crs) = crs {
            raster.georeference.crs = Some(crs.parse()?);
        }
        let mut inputs: Vec<_> = cost_map.iter().chain([&source]).flat_map(Detached::files).collect();
        let costs = match (cost_map, cost_table.map(CostSource::from)) {
            (Some(costs), _) => Some(CostSource::Map(Box::new(costs.open("the cost array", warn)?))),
            (None, table) => table,
        };
        if let Some(CostSource::TableFile(path)) = &costs {
            inputs.extend(std::path::absolute(path));
        }
        let settings = Settings {
            selection,
            connectivity: connectivity(corners),
            min_cells,
            min_area: min_area.map(|area| area.parse()).transpose()?,
            cell_size,
            by_class,
            costs,
            keep_nodata: true,
            control: work::interruptible(threads),
        };
        let map = Map { landscape: io::Landscape::new(raster, settings, warn)?, inputs };
        map.doubt(false).into_iter().map(Into::into).for_each(warn);
        Ok(map)
    })?;
    Ok(Landscape(Arc::new(map)))
}

/// The native side of `Regions`.
#[pyclass(module = "landbridge._native")]
pub(crate) struct Landscape(Arc<Map>);

#[pymethods]
impl Landscape {
    #[getter]
    fn shape(&self) -> (usize, usize) {
        (self.0.landscape.grid().rows(), self.0.landscape.grid().cols())
    }

    #[getter]
    fn count(&self) -> u32 {
        self.0.landscape.count()
    }

    #[getter]
    fn connectivity(&self) -> usize {
        self.0.landscape.connectivity().neighbours()
    }

    #[getter]
    fn unit(&self) -> &'static str {
        self.0.landscape.unit().name()
    }

    /// Indexed by region. NumPy takes the vector over, since a copy would cost as much as the counting.
    fn sizes<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArray1<u64>>> {
        let sizes = work::run(py, |_| match self.0.landscape.regions() {
            Ok(regions) => Ok(internal::count_sizes(regions)?),
            Err(_) => Ok([&[0], self.0.landscape.sizes()?].concat()),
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
        self.0.landscape.fill_labels(0, image.try_readwrite()?.as_slice_mut()?).map_err(work::raise)?;
        Ok(Some(image))
    }

    fn fill_labels(&self, py: Python<'_>, out: &Bound<'_, PyAny>) -> PyResult<()> {
        fill(py, out, |out| self.0.landscape.fill_labels(0, out))
    }

    fn fill_breach(&self, py: Python<'_>, out: &Bound<'_, PyAny>, wide: bool) -> PyResult<()> {
        let regions = self.0.landscape.regions().map_err(work::raise)?;
        if wide {
            fill::<u64>(py, out, |out| Ok(regions.fill_breach(0, out)?))
        } else {
            fill::<u32>(py, out, |out| Ok(regions.fill_breach(0, out)?))
        }
    }

    fn has_blocked(&self) -> bool {
        self.0.landscape.grid().count(Cell::Blocked) > 0
    }

    fn fill_blocked(&self, py: Python<'_>, out: &Bound<'_, PyAny>) -> PyResult<()> {
        let grid = self.0.landscape.grid();
        fill(py, out, |out: &mut [bool]| {
            let mut cells = vec![Cell::Gap; grid.cols()];
            for (row, out) in out.chunks_mut(grid.cols().max(1)).enumerate() {
                grid.read_rows(row, &mut cells)?;
                out.iter_mut().zip(&cells).for_each(|(out, &cell)| *out = cell == Cell::Blocked);
            }
            Ok(())
        })
    }

    /// Makes a chunk's regions parts of a larger map's. Both arrays are indexed from 1.
    fn adopt(
        &mut self,
        py: Python<'_>,
        numbers: PyReadonlyArray1<'_, u32>,
        sizes: PyReadonlyArray1<'_, u64>,
    ) -> PyResult<()> {
        let (numbers, sizes) = (numbers.as_slice()?, sizes.as_slice()?);
        let regions = Arc::get_mut(&mut self.0).and_then(|map| map.landscape.regions_mut());
        let regions = regions.ok_or_else(|| PyValueError::new_err("these regions cannot be changed"))?;
        work::run(py, |_| Ok(internal::renumber(regions, numbers, sizes)?))
    }

    fn regions(&self) -> Answer {
        Answer::new(&self.0, io::Answer::Regions)
    }

    fn plan(&self, py: Python<'_>, steps: usize) -> PyResult<Answer> {
        Ok(Answer::new(&self.0, work::run(py, |_| self.0.landscape.plan(steps))?))
    }

    fn ask(
        &self,
        py: Python<'_>,
        kind: &str,
        route: &str,
        min_length: Option<u64>,
        max_length: Option<&str>,
    ) -> PyResult<Answer> {
        let answer = work::run(py, |warn| {
            let question = Question {
                route: Question::parse_route(route)?,
                min_length,
                max_length: max_length.map(str::parse).transpose()?,
            };
            let landscape = &self.0.landscape;
            let answer = match kind {
                "bridge" => landscape.bridge(&question),
                "nearest" => landscape.nearest(&question),
                "network" => landscape.network(&question),
                _ => Err(Error::usage("there is no such question")),
            }?;
            self.0
                .doubt(!answer.is_euclidean())
                .filter(|_| self.0.doubt(false).is_none())
                .into_iter()
                .map(Into::into)
                .for_each(warn);
            Ok(answer)
        })?;
        Ok(Answer::new(&self.0, answer))
    }
}

/// Lends a C-ordered array to `work`.
pub(crate) fn fill<T: numpy::Element>(
    py: Python<'_>,
    out: &Bound<'_, PyAny>,
    work: impl FnOnce(&mut [T]) -> io::Result<()> + Send,
) -> PyResult<()> {
    let borrowed = out.cast::<PyArray2<T>>()?.try_readwrite();
    let mut out =
        borrowed.map_err(|error| PyValueError::new_err(format!("out cannot be filled: {error}")))?;
    let out = out.as_slice_mut()?;
    work::run(py, |_| work(out))
}
