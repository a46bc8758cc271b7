//! The moving window on one tile of a larger map, for `landbridge.dask`.

use std::ops::Range;

use landbridge::{Average, Connectivity, FlowOptions, Grid, LabelOptions, MovingWindow, Regions};
use landbridge_support::memory::collect;
use numpy::{PyArray1, PyReadonlyArray2};
use pyo3::prelude::*;

use crate::work;

#[derive(FromPyObject)]
pub(crate) struct Window {
    radius: f64,
    stride: usize,
    averages_conductance: bool,
    has_corners: bool,
    squeeze: bool,
}

/// The stride of a window whose radius is so many cells, unless another is asked for.
#[pyfunction]
pub(crate) fn default_stride(radius: f64) -> usize {
    MovingWindow::default_stride(radius)
}

/// The current of each cell, summed over the windows whose centres are in `rows` and `cols`.
#[pyfunction]
pub(crate) fn window_currents<'py>(
    costs: PyReadonlyArray2<'py, f64>,
    sources: PyReadonlyArray2<'py, f64>,
    window: Window,
    rows: (usize, usize),
    cols: (usize, usize),
) -> PyResult<Bound<'py, PyArray1<f64>>> {
    let (py, (height, width)) = (costs.py(), costs.as_array().dim());
    let (costs, sources) = (costs.as_slice()?, sources.as_slice()?);
    let [rows, cols]: [Range<usize>; 2] = [rows, cols].map(|(start, end)| start..end);
    let currents = work::run(py, |_| {
        let lookup = |values: &[f64]| {
            collect(values.iter().copied()).map(|values| move |row, col| values[row * width + col])
        };
        let options = FlowOptions::new()
            .costs(lookup(costs)?)
            .moves(if window.has_corners { Connectivity::Eight } else { Connectivity::Four })
            .squeeze(window.squeeze)
            .average(if window.averages_conductance { Average::Conductance } else { Average::Resistance })
            .everywhere(MovingWindow::new(window.radius).stride(window.stride).sources(lookup(sources)?));
        let regions =
            Regions::label(Grid::new(height, width)?, &LabelOptions::new().control(work::interruptible(1)))?;
        Ok(regions.window_currents(&options, rows, cols)?)
    })?;
    Ok(PyArray1::from_vec(py, currents))
}
