//! From the arguments of `landbridge.label` to a landscape.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use landbridge::{Cell, Connectivity, Grid};
use landbridge_app::landscape as app;
use landbridge_app::landscape::costs::source::CostSource;
use landbridge_app::landscape::given::GivenSource;
use landbridge_app::landscape::settings::{Choice, Selection, Settings};
use landbridge_io::error::Error;
use landbridge_io::raster::Raster;
use landbridge_io::raster::value_set::Alphabet;
use landbridge_io::read::ReadOptions;
use numpy::{PyArray2, PyArrayMethods, PyUntypedArrayMethods};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;

use crate::landscape::{Landscape, SMALL_CELLS};
use crate::origin::{Origin, Stamp};
use crate::source::{ARRAY_NAME, Array, Bytes, Reading, Shapes};
use crate::work;

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub(crate) struct Options<'py> {
    corners: bool,
    threads: usize,
    land: Option<Cells<'py>>,
    gap: Option<Cells<'py>>,
    block: Option<Cells<'py>>,
    nodata_as_gap: bool,
    by_class: bool,
    min_cells: u64,
    min_area: Option<String>,
    cell_size: Option<[f64; 2]>,
    regions: Option<GivenRegions<'py>>,
    id: Option<String>,
    cost: Option<Cost<'py>>,
}

#[derive(FromPyObject)]
enum Cells<'py> {
    Values(String),
    List(Vec<String>),
    Mask(Bytes<'py>, (usize, usize)),
}

impl Cells<'_> {
    /// The choice on a map of numbers, and on a map of symbols, where a comma between values might be one.
    fn choices(&self) -> PyResult<[Choice<'_>; 2]> {
        Ok(match self {
            Self::Values(text) => [text, text].map(|text| Choice::Values(text.clone())),
            Self::List(values) => [",", ""].map(|separator| Choice::Values(values.join(separator))),
            Self::Mask(mask, shape) => [mask.as_slice()?; 2].map(|mask| Choice::Mask(mask, *shape)),
        })
    }
}

#[derive(FromPyObject)]
enum GivenRegions<'py> {
    Array(Array<'py>),
    Shapes(Shapes),
}

#[derive(FromPyObject)]
enum Cost<'py> {
    Array(Array<'py>),
    Text(PyBackedStr),
    File(PathBuf),
    Pairs(Vec<(String, f64)>),
}

impl Cost<'_> {
    fn source(&self) -> PyResult<CostSource<'_>> {
        Ok(match self {
            Self::Array(array) => CostSource::Map(Box::new(array.raster("the cost array")?)),
            Self::Text(text) => CostSource::of_table(text),
            Self::File(path) => CostSource::TableFile(path.clone()),
            Self::Pairs(pairs) => CostSource::Pairs(pairs.clone()),
        })
    }
}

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
    let bytes = array.cast::<PyArray2<u8>>().ok();
    let Some(bytes) = bytes.filter(|bytes| bytes.is_c_contiguous() && bytes.len() <= SMALL_CELLS) else {
        return Ok(None);
    };
    let (size, bytes) = (bytes.dims(), bytes.try_readonly()?);
    let grid = Grid::from_slice(size[0], size[1], bytes.as_slice()?, |byte| Cell::land_if(byte != 0));
    let landscape = grid.map_err(Error::from).and_then(|grid| {
        app::Landscape::of_grid(ARRAY_NAME, grid, connectivity(corners), work::interruptible(threads))
    });
    let origin = Origin {
        reading: Arc::new(array.clone().unbind()),
        folder: None,
        cell_size: None,
        threads,
        inputs: Arc::default(),
        stamps: Arc::default(),
    };
    Ok(Some(Landscape::new(landscape.map_err(work::raise)?, origin)))
}

/// Reads and labels a map.
#[pyfunction]
pub(crate) fn label(reading: &Bound<'_, PyAny>, settings: Options<'_>) -> PyResult<Landscape> {
    let Options { corners, threads, nodata_as_gap, by_class, min_cells, cell_size, .. } = settings;
    let control = work::interruptible(threads);
    let extracted: Reading<'_> = reading.extract()?;
    let opener = extracted.opener(Path::new(""), &control)?;
    let nodata = extracted.nodata.clone();
    let [land, gap, block] = [&settings.land, &settings.gap, &settings.block]
        .map(|cells| cells.as_ref().map(Cells::choices).transpose());
    let choices = [land?, gap?, block?];
    let min_area = settings.min_area.as_deref().map(str::parse).transpose().map_err(work::raise)?;
    let costs = settings.cost.as_ref().map(Cost::source).transpose()?;
    let (id_array, shapes): (Option<Raster<'_>>, _) = match &settings.regions {
        Some(GivenRegions::Array(array)) => (Some(array.raster("the array of regions")?), None),
        Some(GivenRegions::Shapes(shapes)) => (None, Some(shapes)),
        None if settings.id.is_some() => {
            return Err(PyValueError::new_err("id names a field of regions, which is not given"));
        }
        None => (None, None),
    };
    let id = settings.id.clone();

    let (landscape, inputs, stamps) = work::run(reading.py(), |warn| {
        let (raster, edits) = opener.open(warn)?;
        let options = ReadOptions { control: control.clone(), ..ReadOptions::default() };
        let costs = costs.map(|costs| costs.or_raster(raster.shape(), &options, warn)).transpose()?;
        let given = match (id_array, shapes) {
            (Some(ids), _) => Some(GivenSource::of_raster(ids, id)?),
            (None, Some(Shapes::File(path))) => Some(GivenSource::open(path, id, &options, warn)?),
            (None, Some(shapes)) => Some(GivenSource::Shapes(shapes.source(Path::new("")), id)),
            (None, None) => None,
        };
        // A `DataArray` brings a nodata value that its owner may not know of, as a file does.
        let gives_advice = !raster.files.is_empty() || raster.nodata.is_some();
        let mut inputs = [raster.files.clone(), edits.files()].concat();
        let stamps = inputs.iter().filter_map(|file| Stamp::of(file)).collect();
        inputs.extend(
            given.iter().flat_map(GivenSource::files).chain(costs.iter().flat_map(CostSource::files)),
        );

        let edits = edits.place(&raster, cell_size, &control, warn)?;
        let mut raster = edits.apply(raster)?;
        let has_symbols = raster.alphabet != Alphabet::Numbers;
        let [land, gap, block] = choices.map(|choices| choices?.into_iter().nth(has_symbols.into()));
        let settings = Settings {
            selection: Selection { land, gap, block, nodata, nodata_as_gap },
            connectivity: connectivity(corners),
            // One cell is the default, which drops nothing.
            min_cells: if min_cells == 1 { 0 } else { min_cells },
            min_area,
            cell_size,
            by_class,
            given,
            study_area: edits.study_area,
            costs,
            keep_nodata: true,
            gives_advice,
            control,
        };
        Ok((app::Landscape::new(&mut raster, settings, warn)?, inputs, stamps))
    })?;
    let origin = Origin {
        cell_size,
        reading: Arc::new(reading.clone().unbind()),
        folder: if inputs.is_empty() { None } else { std::env::current_dir().ok() },
        threads,
        inputs: inputs.into_iter().filter_map(|file| std::path::absolute(file).ok()).collect(),
        stamps,
    };
    Ok(Landscape::new(landscape, origin))
}
