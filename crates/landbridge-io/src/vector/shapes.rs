//! A layer of features, and where it comes from.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use landbridge::Control;
use landbridge_support::job::Job;

use crate::error::{Error, Result, bail};
use crate::geo::crs::Crs;
use crate::message::{Warn, message, quoted};
use crate::vector::field::Field;
use crate::vector::formats::{self, geojson};
use crate::vector::geometry::Geometry;

/// Where shapes come from.
#[derive(Debug, Clone)]
pub enum ShapeSource {
    /// A GeoPackage, a shapefile, a zip archive of shapefiles, or GeoJSON. `file.gpkg:LAYER` chooses a layer.
    File(PathBuf),
    /// GeoJSON from a program. Unlike a file's, it has no CRS unless it names one or one is given here.
    GeoJson { name: String, text: String, crs: Option<String> },
}

/// The features of one layer, in their own coordinates.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Shapes {
    /// What messages call it.
    pub name: String,
    pub crs: Option<Crs>,
    /// The files that it consists of, which no output may replace.
    #[serde(skip)]
    pub files: Vec<PathBuf>,
    pub fields: Vec<Field>,
    /// The count includes the features that have no shape.
    pub feature_count: u32,
    #[serde(skip)]
    pub(super) geometry: Geometry,
}

/// Whether a path is meant to be shapes rather than a raster.
pub fn is_shapes(path: &Path) -> bool {
    formats::is_shapes(&split_layer(path).0)
}

impl ShapeSource {
    /// The files that would be read, without reading them.
    pub fn files(&self) -> Vec<PathBuf> {
        match self {
            Self::File(path) => formats::files(&split_layer(path).0),
            Self::GeoJson { .. } => Vec::new(),
        }
    }
}

impl Shapes {
    /// Reads every feature, with all its fields.
    pub fn open(source: &ShapeSource, control: &Control) -> Result<Self> {
        // No format says at once how many features it has.
        let job = Job::new(control, "reading shapes", 0);
        let (name, shapes) = match source {
            ShapeSource::File(path) => {
                let (file, layer) = split_layer(path);
                (path.display().to_string(), formats::read(&file, layer, &job))
            }
            ShapeSource::GeoJson { name, text, crs } => {
                let crs = crs.as_deref().map(str::parse).transpose();
                (name.clone(), crs.and_then(|crs| geojson::parse(text, crs, &job)))
            }
        };
        let shapes = shapes.map_err(|error| error.in_file(&name))?;
        Ok(Self { name, files: source.files(), ..shapes })
    }

    /// The field of this name, in whatever case, as GIS programs find it.
    pub fn field(&self, name: &str, warn: Warn<'_>) -> Result<&Field> {
        let names: Vec<_> = self.fields.iter().map(|field| &*field.name).collect();
        let index = choose("field", name, &names).map_err(|error| error.in_file(&self.name))?;
        let field = &self.fields[index];
        if field.has_guessed_text {
            let file = &self.name;
            warn(message![
                "{file} names no known encoding in a .cpg file, so its text is read as Windows-1252"
            ]);
        }
        Ok(field)
    }

    pub fn has_polygons(&self) -> bool {
        self.geometry.parts.iter().any(|part| part.kind.has_rings())
    }

    /// Frees the vertices, and keeps the fields.
    pub fn without_shapes(self) -> Self {
        Self { geometry: Geometry::default(), ..self }
    }

    /// Counts in the next feature, whose parts `read` adds under the number that it is given.
    pub(super) fn add_feature(
        &mut self,
        job: &Job<'_>,
        read: impl FnOnce(&mut Geometry, u32) -> Result<()>,
    ) -> Result<()> {
        let index = self.feature_count;
        if index == u32::MAX - 1 {
            bail!("it has more than {index} features");
        }
        job.tick(index as usize)?;
        self.feature_count += 1;
        read(&mut self.geometry, index).map_err(|error| in_feature(error, index))
    }
}

/// Says which feature is at fault. Users count them from 1.
pub(super) fn in_feature(error: Error, index: u32) -> Error {
    let number = index + 1;
    Error::new(error.kind(), message!["feature {number}: ", error.message()])
}

/// Cuts `file.gpkg:LAYER` in two, unless a file has that very name.
fn split_layer(path: &Path) -> (PathBuf, Option<&str>) {
    if let Some(text) = path.to_str().filter(|_| !path.exists()) {
        let lower = text.to_ascii_lowercase();
        let colon =
            [".gpkg:", ".zip:"].iter().find_map(|ending| Some(lower.find(ending)? + ending.len() - 1));
        if let Some(colon) = colon {
            return (text[..colon].into(), Some(&text[colon + 1..]));
        }
    }
    (path.into(), None)
}

/// The position of a name among those that a file offers. Case matters only where two differ in nothing else.
pub(super) fn choose(what: &str, wanted: &str, names: &[&str]) -> Result<usize> {
    let exact = names.iter().position(|name| *name == wanted);
    match exact.or_else(|| names.iter().position(|name| name.to_lowercase() == wanted.to_lowercase())) {
        Some(index) => Ok(index),
        None if names.is_empty() => bail!("it has no {what} {}, nor any other", quoted(wanted)),
        None => bail!("it has no {what} {}. It has {}", quoted(wanted), listed(names)),
    }
}

/// Names to choose from, and not too many.
pub(super) fn listed(names: &[&str]) -> String {
    const MOST: usize = 100;
    let shown: Vec<_> = names.iter().take(MOST).map(|name| format!("'{name}'")).collect();
    let more = if names.len() > MOST { format!(" and {} more", names.len() - MOST) } else { String::new() };
    shown.join(", ") + &more
}
