//! Maps, shapes and costs, as `_sources.py` prepares them.
//!
//! Arrays are borrowed from Python. Each type here is turned into one of plain slices before the work lets go of
//! the GIL.

use std::path::{Path, PathBuf};

use landbridge::Control;
use landbridge_app::landscape::edits::{Burn, EditSettings};
use landbridge_app::landscape::settings::one_value;
use landbridge_app::landscape::study_area::Clip;
use landbridge_app::option;
use landbridge_io::error::Result;
use landbridge_io::geo::transform::Transform;
use landbridge_io::message::Warn;
use landbridge_io::raster::Raster;
use landbridge_io::read::ReadOptions;
use landbridge_io::read::raw::ArrayLayout;
use landbridge_io::vector::shapes::ShapeSource;
use numpy::PyReadonlyArray1;
use pyo3::prelude::*;

use crate::work;

pub(crate) type Bytes<'py> = PyReadonlyArray1<'py, u8>;

pub(crate) const ARRAY_NAME: &str = "the array";

#[derive(FromPyObject)]
pub(crate) struct Array<'py> {
    bytes: Bytes<'py>,
    dtype: String,
    shape: (usize, usize),
    fortran_order: bool,
    mask: Option<Bytes<'py>>,
    transform: Option<[f64; 6]>,
    crs: Option<String>,
    nodata: Option<String>,
}

impl Array<'_> {
    pub(crate) fn raster(&self, name: &str) -> PyResult<Raster<'_>> {
        let layout =
            ArrayLayout { shape: self.shape, dtype: self.dtype.clone(), fortran_order: self.fortran_order };
        let (bytes, mask) = (self.bytes.as_slice()?, self.mask.as_ref().map(Bytes::as_slice).transpose()?);
        let open = || {
            let mut raster = Raster::from_array(name, bytes, &layout, mask)?;
            place(&mut raster, self.transform, self.crs.as_deref())?;
            if let Some(text) = &self.nodata {
                raster.nodata = Some(one_value(text, &raster.alphabet, option!(nodata))?);
            }
            Ok(raster)
        };
        open().map_err(work::raise)
    }
}

/// `transform` has the terms of an `Affine`.
fn place(raster: &mut Raster<'_>, transform: Option<[f64; 6]>, crs: Option<&str>) -> Result<()> {
    if let Some([a, b, x, d, e, y]) = transform {
        raster.georeference.transform = Some(Transform::new([x, y], [a, d], [b, e])?);
    }
    if let Some(crs) = crs {
        raster.georeference.crs = Some(crs.parse()?);
    }
    Ok(())
}

#[derive(FromPyObject)]
pub(crate) enum Shapes {
    GeoJson { name: String, text: String, crs: Option<String> },
    File(PathBuf),
}

impl Shapes {
    /// A relative path is taken from `folder`.
    pub(crate) fn source(&self, folder: &Path) -> ShapeSource {
        match self {
            Self::GeoJson { name, text, crs } => {
                ShapeSource::GeoJson { name: name.clone(), text: text.clone(), crs: crs.clone() }
            }
            Self::File(path) => ShapeSource::File(folder.join(path)),
        }
    }
}

#[derive(FromPyObject)]
enum ClipArgument {
    Shapes(Shapes),
    Box([f64; 4]),
}

/// Extracted by hand, since a failed attempt at one variant would take longer than labelling a small map.
enum Source<'py> {
    Array(Box<Array<'py>>),
    Files(Vec<PathBuf>),
}

impl<'py> FromPyObject<'_, 'py> for Source<'py> {
    type Error = PyErr;

    fn extract(source: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        if source.is_instance_of::<pyo3::types::PyList>() {
            source.extract().map(Self::Files)
        } else {
            source.extract().map(Box::new).map(Self::Array)
        }
    }
}

/// All that opens a map.
#[derive(FromPyObject)]
pub(crate) struct Reading<'py> {
    source: Source<'py>,
    band: Option<usize>,
    format: Option<String>,
    header: Option<bool>,
    pub(crate) nodata: Option<String>,
    transform: Option<[f64; 6]>,
    crs: Option<String>,
    clip: Option<ClipArgument>,
    burns: Vec<(Shapes, String)>,
}

impl Reading<'_> {
    /// Relative paths are taken from `folder`.
    pub(crate) fn opener(&self, folder: &Path, control: &Control) -> PyResult<Opener<'_>> {
        let (array, files) = match &self.source {
            Source::Array(_) if self.format.is_some() || self.header.is_some() => {
                return Err(pyo3::exceptions::PyValueError::new_err(
                    "format and header apply to a file, not to an array",
                ));
            }
            Source::Array(array) => (Some(array.raster(ARRAY_NAME)?), Vec::new()),
            Source::Files(paths) => (None, paths.iter().map(|path| folder.join(path)).collect()),
        };
        let clip = match &self.clip {
            None => None,
            Some(ClipArgument::Box(corners)) => Some(Clip::Box(*corners)),
            Some(ClipArgument::Shapes(Shapes::File(path))) => {
                Some(match Clip::of_argument(path).map_err(work::raise)? {
                    Clip::Shapes(_) => Clip::Shapes(ShapeSource::File(folder.join(path))),
                    corners @ Clip::Box(_) => corners,
                })
            }
            Some(ClipArgument::Shapes(shapes)) => Some(Clip::Shapes(shapes.source(folder))),
        };
        let burns = self
            .burns
            .iter()
            .map(|(shapes, value)| Burn { shapes: shapes.source(folder), value: value.clone() });
        let options = ReadOptions {
            format: self.format.as_deref().map(str::parse).transpose().map_err(work::raise)?,
            header: self.header,
            band: self.band,
            nodata: self.nodata.clone(),
            control: control.clone(),
        };
        let edits = EditSettings { clip, burns: burns.collect() };
        Ok(Opener { array, files, options, transform: self.transform, crs: self.crs.as_deref(), edits })
    }
}

/// A [`Reading`] that can be used without the GIL.
pub(crate) struct Opener<'a> {
    array: Option<Raster<'a>>,
    files: Vec<PathBuf>,
    options: ReadOptions,
    transform: Option<[f64; 6]>,
    crs: Option<&'a str>,
    edits: EditSettings,
}

impl<'a> Opener<'a> {
    /// The whole map, and what to change in it.
    pub(crate) fn open(self, warn: Warn<'_>) -> Result<(Raster<'a>, EditSettings)> {
        let mut raster = match self.array {
            Some(mut array) => {
                self.options.band.map_or(Ok(()), |band| array.choose_band(band)).map(|()| array)?
            }
            None => Raster::open_all(&self.files, &self.options, warn)?,
        };
        place(&mut raster, self.transform, self.crs)?;
        Ok((raster, self.edits))
    }
}
