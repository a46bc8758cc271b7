//! `landbridge._native`: conversions between Python and the other crates, and nothing else.
//!
//! It is internal. `python/landbridge` checks arguments and holds the public names.

mod answer;
mod arrays;
mod graph;
mod label;
mod landscape;
mod options;
mod windows;
mod work;

use pyo3::prelude::*;

#[global_allocator]
static ALLOCATOR: landbridge_cli::Allocator = landbridge_cli::Allocator;

#[pymodule]
mod _native {
    use std::ffi::OsString;

    use numpy::{PyArray1, PyReadonlyArray1};
    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::answer::Answer;
    #[pymodule_export]
    use crate::graph::rank_graph;
    #[pymodule_export]
    use crate::label::{label, label_small};
    #[pymodule_export]
    use crate::landscape::{Landscape, restore_landscape};
    #[pymodule_export]
    use crate::windows::{default_stride, window_currents};

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    /// Runs the command, and gives its exit status.
    #[pyfunction]
    fn run_command(py: Python<'_>, args: Vec<OsString>) -> u8 {
        py.detach(|| landbridge_cli::run(args))
    }

    #[pyfunction]
    fn breach_needs_64_bits(shape: (usize, usize)) -> bool {
        landbridge_app::questions::breach::needs_64_bits(shape)
    }

    /// Joins `firsts[i]` with `seconds[i]`, and numbers the sets of `0..count` from 1, by their least members.
    #[pyfunction]
    fn number_sets<'py>(
        py: Python<'py>,
        count: usize,
        firsts: PyReadonlyArray1<'py, u32>,
        seconds: PyReadonlyArray1<'py, u32>,
    ) -> PyResult<Bound<'py, PyArray1<u32>>> {
        let pairs = firsts.as_slice()?.iter().copied().zip(seconds.as_slice()?.iter().copied());
        let numbers =
            crate::work::run(py, |_| Ok(landbridge_support::union_find::number_sets(count, pairs)?))?;
        Ok(PyArray1::from_vec(py, numbers))
    }
}
