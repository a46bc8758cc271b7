//! From Python's keywords, as `_arguments.py` and `_sources.py` prepare them, to the app's options.

use std::ffi::OsString;
use std::path::PathBuf;

use landbridge_app::landscape::edits::Burn;
use landbridge_app::landscape::source::MapSource;
use landbridge_app::options::Value;
use landbridge_app::options::input::{self, Input, Place};
use landbridge_io::read::raw::ArrayLayout;
use landbridge_io::vector::source::ShapeSource;
use numpy::PyReadonlyArray1;
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyDict, PyList};

use crate::arrays::share;

/// Those that are None are left to their defaults.
pub(crate) fn values(keywords: &Bound<'_, PyDict>) -> PyResult<Vec<(String, Value)>> {
    let given = keywords.iter().filter(|(_, value)| !value.is_none());
    given.map(|(name, given)| Ok((name.extract()?, value(&given)?))).collect()
}

fn value(given: &Bound<'_, PyAny>) -> PyResult<Value> {
    if given.is_instance_of::<PyBool>() {
        return given.extract().map(Value::Switch);
    }
    if given.is_instance_of::<PyList>() {
        return Ok(Value::Texts(given.extract::<Vec<PathBuf>>()?.into_iter().map(OsString::from).collect()));
    }
    Ok(match given.extract::<Data<'_>>()?.into_input()? {
        Input::Text(text) => Value::Texts(vec![text]),
        held => Value::Held(held),
    })
}

#[derive(FromPyObject)]
enum Data<'py> {
    Text(String),
    Array(Array<'py>),
    Values { values: Vec<String> },
    Path(PathBuf),
    GeoJson { name: String, text: String, crs: Option<String> },
    Prices { prices: Vec<(String, f64)> },
    Numbers { numbers: Vec<f64> },
}

#[derive(FromPyObject)]
struct Array<'py> {
    name: String,
    bytes: PyReadonlyArray1<'py, u8>,
    dtype: String,
    shape: (usize, usize),
    fortran_order: bool,
    mask: Option<PyReadonlyArray1<'py, u8>>,
    transform: Option<[f64; 6]>,
    crs: Option<String>,
    nodata: Option<String>,
}

impl Data<'_> {
    fn into_input(self) -> PyResult<Input> {
        Ok(match self {
            Self::Text(text) => Input::Text(text.into()),
            Self::Path(path) => Input::Text(path.into()),
            Self::Values { values } => Input::Values(values),
            Self::GeoJson { name, text, crs } => Input::Shapes(ShapeSource::GeoJson { name, text, crs }),
            Self::Prices { prices } => Input::Prices(prices),
            Self::Numbers { numbers } => Input::Numbers(numbers),
            Self::Array(Array { name, bytes, dtype, shape, fortran_order, mask, transform, crs, nodata }) => {
                Input::Array(Box::new(input::Array {
                    name,
                    bytes: share(&bytes)?,
                    layout: ArrayLayout { shape, dtype, fortran_order },
                    mask: mask.as_ref().map(share).transpose()?,
                    place: Place { transform, crs },
                    nodata,
                }))
            }
        })
    }
}

/// All that opens a map: its keywords, and those that have no form as text.
#[derive(FromPyObject)]
pub(crate) struct Reading<'py> {
    pub(crate) keywords: Bound<'py, PyDict>,
    transform: Option<[f64; 6]>,
    crs: Option<String>,
    burns: Vec<(Data<'py>, String)>,
}

impl Reading<'_> {
    /// Completes a source that was parsed from the keywords.
    pub(crate) fn complete(self, source: &mut MapSource) -> PyResult<()> {
        source.place = Place { transform: self.transform, crs: self.crs };
        for (shapes, value) in self.burns {
            source.edits.burn.push(Burn { shapes: shapes.into_input()?, value });
        }
        Ok(())
    }
}
