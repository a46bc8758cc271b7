//! A request for a small array, which the targets then change.

use std::sync::Arc;

use landbridge_app::landscape::build::Keep;
use landbridge_app::landscape::request::{MapRequest, OpenMap};
use landbridge_app::options::input::{Array, Input, Place};
use landbridge_app::options::{Value, parse};
use landbridge_io::error::Result;
use landbridge_io::read::raw::ArrayLayout;

pub const KEEP: Keep = Keep { raster: true, nodata: true };

/// Opens three cells of the NumPy type `dtype`, with these options.
pub fn open(dtype: &str, options: &[(&str, &str)]) -> Result<OpenMap> {
    let array = Array {
        name: "map".into(),
        bytes: Arc::new(*b"#.="),
        layout: ArrayLayout { shape: (1, 3), dtype: dtype.into(), fortran_order: false },
        mask: None,
        place: Place::default(),
        nodata: None,
    };
    let map = ("map".into(), Value::Held(Input::Array(Box::new(array))));
    let options = options.iter().map(|&(name, text)| (name.into(), Value::Texts(vec![text.into()])));
    parse::<MapRequest>(options.chain([map]).collect())?.open(Default::default(), &drop)
}
