use std::path::PathBuf;
use std::sync::Arc;

use landbridge::{Cell, Connectivity, Grid, internal};
use landbridge_app::answer::{self, Question};
use landbridge_app::landscape::costs::source::CostSource;
use landbridge_app::landscape::settings::{Selection, Settings};
use landbridge_app::landscape::{self as app, RegionSet};
use landbridge_app::questions::{
    bridge::Bridge, label::Label, nearest::Nearest, network::Network, plan::Plan,
};
use landbridge_app::route::{NamedRoute, RouteSettings};
use landbridge_io::error::{Error, Result};
use landbridge_io::geo::transform::Transform;
use numpy::{PyArray1, PyArray2, PyArrayMethods, PyReadonlyArray1, PyUntypedArrayMethods};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::answer::Answer;
use crate::source::{Cells, CostTable, Detached, Source};
use crate::work;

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
        app::Landscape::of_grid(ARRAY_NAME, grid, connectivity(corners), work::interruptible(threads))
    });
    Ok(Some(Landscape { landscape: Arc::new(landscape.map_err(work::raise)?), inputs: Vec::new() }))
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
    work::run(py, |warn| {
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
            given: None,
            study_area: None,
            costs,
            keep_nodata: true,
            gives_advice: !inputs.is_empty(),
            control: work::interruptible(threads),
        };
        Ok(Landscape { landscape: Arc::new(app::Landscape::new(&mut raster, settings, warn)?), inputs })
    })
}

/// The native side of `Regions`.
#[pyclass(module = "landbridge._native")]
pub(crate) struct Landscape {
    landscape: Arc<app::Landscape>,
    /// The files that it came from.
    inputs: Vec<PathBuf>,
}

impl Landscape {
    fn answer(&self, py: Python<'_>, question: &(dyn Question + Sync)) -> PyResult<Answer> {
        let answer = work::run(py, |warn| answer::Answer::to(question, self.landscape.clone(), warn))?;
        Ok(Answer { answer, inputs: self.inputs.clone() })
    }
}

#[pymethods]
impl Landscape {
    #[getter]
    fn shape(&self) -> (usize, usize) {
        (self.landscape.grid().rows(), self.landscape.grid().cols())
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

    /// Indexed by region. NumPy takes the vector over, since a copy would cost as much as the counting.
    fn sizes<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArray1<u64>>> {
        let sizes = work::run(py, |_| match self.landscape.plain_regions() {
            Ok(regions) => Ok(internal::count_sizes(regions)?),
            Err(_) => Ok([&[0], self.landscape.sizes()?].concat()),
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
        self.landscape.fill_labels(0, image.try_readwrite()?.as_slice_mut()?).map_err(work::raise)?;
        Ok(Some(image))
    }

    fn fill_labels(&self, py: Python<'_>, out: &Bound<'_, PyAny>) -> PyResult<()> {
        fill(py, out, |out| self.landscape.fill_labels(0, out))
    }

    fn fill_breach(&self, py: Python<'_>, out: &Bound<'_, PyAny>, wide: bool) -> PyResult<()> {
        let regions = self.landscape.plain_regions().map_err(work::raise)?;
        if wide {
            fill::<u64>(py, out, |out| Ok(regions.fill_breach(0, out)?))
        } else {
            fill::<u32>(py, out, |out| Ok(regions.fill_breach(0, out)?))
        }
    }

    fn has_blocked(&self) -> bool {
        self.landscape.grid().count(Cell::Blocked) > 0
    }

    fn fill_blocked(&self, py: Python<'_>, out: &Bound<'_, PyAny>) -> PyResult<()> {
        let grid = self.landscape.grid();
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
        let Some(app::Landscape { regions: RegionSet::Plain(regions), .. }) =
            Arc::get_mut(&mut self.landscape)
        else {
            return Err(PyValueError::new_err("these regions cannot be changed"));
        };
        work::run(py, |_| Ok(internal::renumber(regions, numbers, sizes)?))
    }

    fn regions(&self, py: Python<'_>) -> PyResult<Answer> {
        self.answer(py, &Label)
    }

    fn plan(&self, py: Python<'_>, steps: usize) -> PyResult<Answer> {
        self.answer(py, &Plan { steps })
    }

    fn ask(
        &self,
        py: Python<'_>,
        kind: &str,
        route: &str,
        min_length: Option<u64>,
        max_length: Option<&str>,
    ) -> PyResult<Answer> {
        let settings = RouteSettings {
            route: NamedRoute::parse(route).map_err(work::raise)?,
            min_length: min_length.map(|cells| cells.to_string().parse()).transpose().map_err(work::raise)?,
            max_length: max_length.map(str::parse).transpose().map_err(work::raise)?,
        };
        match kind {
            "bridge" => self.answer(py, &Bridge(settings)),
            "nearest" => self.answer(py, &Nearest(settings)),
            "network" => self.answer(py, &Network(settings)),
            _ => Err(PyValueError::new_err("there is no such question")),
        }
    }
}

/// Lends a C-ordered array to `work`.
pub(crate) fn fill<T: numpy::Element>(
    py: Python<'_>,
    out: &Bound<'_, PyAny>,
    work: impl FnOnce(&mut [T]) -> Result<()> + Send,
) -> PyResult<()> {
    let borrowed = out.cast::<PyArray2<T>>()?.try_readwrite();
    let mut out =
        borrowed.map_err(|error| PyValueError::new_err(format!("out cannot be filled: {error}")))?;
    let out = out.as_slice_mut()?;
    work::run(py, |_| work(out))
}
