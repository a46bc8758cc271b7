//! The value of an option that names data: on the command line it is text, and a program may hand over the data itself.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use landbridge_io::error::{Error, Result};
use landbridge_io::geo::transform::Transform;
use landbridge_io::message::{Setting, message, quoted};
use landbridge_io::raster::Raster;
use landbridge_io::raster::number::Number;
use landbridge_io::raster::value_set::Alphabet;
use landbridge_io::read::raw::{ArrayLayout, SharedBytes};
use landbridge_io::vector::source::{ShapeSource, is_shapes};

/// It is cheap to clone, but for lists and GeoJSON.
#[derive(Clone)]
pub enum Input {
    /// A path, or values as they are typed.
    Text(OsString),
    Array(Box<Array>),
    Shapes(ShapeSource),
    /// Values or symbols, one by one.
    Values(Vec<String>),
    /// Values with their costs.
    Prices(Vec<(String, f64)>),
    /// A number for each region.
    Numbers(Vec<f64>),
}

impl From<OsString> for Input {
    fn from(text: OsString) -> Self {
        Self::Text(text)
    }
}

impl Input {
    pub fn path(&self) -> Option<&Path> {
        if let Self::Text(text) = self { Some(Path::new(text)) } else { None }
    }

    pub fn is_standard_input(&self) -> bool {
        self.path() == Some(Path::new("-"))
    }

    /// Whether it holds shapes, or names a file of them.
    pub fn is_shapes(&self) -> bool {
        matches!(self, Self::Shapes(_)) || self.path().is_some_and(is_shapes)
    }

    /// The shapes that it holds, or that are in the file that it names.
    pub fn shapes(&self, setting: Setting) -> Result<ShapeSource> {
        match self {
            Self::Text(path) => Ok(ShapeSource::File(path.into())),
            Self::Shapes(shapes) => Ok(shapes.clone()),
            _ => Err(Error::usage(message![setting, " takes shapes"])),
        }
    }

    /// The files that it is read from, if it is shapes.
    pub fn shape_files(&self) -> Vec<PathBuf> {
        self.shapes(Setting("")).map(|shapes| shapes.files()).unwrap_or_default()
    }
}

/// A raster in a program's memory.
#[derive(Clone)]
pub struct Array {
    /// What messages call it.
    pub name: String,
    pub bytes: SharedBytes,
    pub layout: ArrayLayout,
    /// A byte for each cell, in scan order, which is not 0 for nodata.
    pub mask: Option<SharedBytes>,
    pub place: Place,
    pub nodata: Option<String>,
}

impl Array {
    pub fn raster(&self) -> Result<Raster<'static>> {
        let mut raster = Raster::from_array(&self.name, self.bytes.clone(), &self.layout, self.mask.clone())?;
        self.place.apply(&mut raster)?;
        if let Some(text) = &self.nodata {
            raster.nodata = Some(one_value(text, &raster.alphabet, option!(nodata))?);
        }
        Ok(raster)
    }
}

/// A position that a program gives, in place of a raster's own.
#[derive(Clone, Default)]
pub struct Place {
    /// The terms a to f of an affine transform.
    pub transform: Option<[f64; 6]>,
    pub crs: Option<String>,
}

impl Place {
    pub fn apply(&self, raster: &mut Raster<'_>) -> Result<()> {
        if let Some([a, b, x, d, e, y]) = self.transform {
            raster.georeference.transform = Some(Transform::new([x, y], [a, d], [b, e])?);
        }
        if let Some(crs) = &self.crs {
            raster.georeference.crs = Some(crs.parse()?);
        }
        Ok(())
    }
}

/// The number or the symbol that an option names.
pub fn one_value(text: &str, alphabet: &Alphabet, setting: Setting) -> Result<Number> {
    let (value, kind) = match alphabet {
        Alphabet::Numbers => (Number::parse(text.trim()), "a number"),
        Alphabet::Symbols(_) => {
            (text.parse::<char>().ok().map(|symbol| Number::Int(u32::from(symbol).into())), "a symbol")
        }
    };
    value.ok_or_else(|| {
        Error::usage(message![setting, " takes one value, which on this map is {kind}, not ", quoted(text)])
    })
}
