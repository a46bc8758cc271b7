//! A layer of features.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use landbridge_support::job::Job;

use crate::error::{Error, Result, bail};
use crate::geo::crs::Crs;
use crate::message::{Warn, message, quoted};
use crate::vector::field::Value;
use crate::vector::field::{Field, Fields, TextFault};
use crate::vector::geometry::Geometry;

/// The features of one layer, in their own coordinates.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Shapes {
    /// What messages call it.
    pub name: String,
    pub crs: Option<Crs>,
    /// The files that it consists of, which no output may replace.
    #[serde(skip)]
    pub files: Vec<PathBuf>,
    pub(super) fields: Fields,
    /// The count includes the features that have no shape.
    pub feature_count: u32,
    #[serde(skip)]
    pub(super) geometry: Geometry,
    /// These warnings about the file are given when its shapes are placed.
    #[serde(skip)]
    pub(super) notes: Vec<String>,
}

impl Shapes {
    /// The field of this name, in whatever case, as GIS programs find it.
    pub fn field(&self, name: &str, warn: Warn<'_>) -> Result<&Field> {
        let index = choose("field", name, &self.fields.names()).map_err(|error| error.in_file(&self.name))?;
        let (file, name) = (&self.name, quoted(self.fields.name(index)));
        match self.fields.fault(index) {
            Some(TextFault::Guessed(encoding)) => {
                warn(message!["{file} names no encoding, so the text of {name} is read as {encoding}"])
            }
            Some(TextFault::Garbled(encoding)) => {
                let cause = message![
                    "the text of {name} is not {encoding}, which it should be: save the file again as UTF-8"
                ];
                return Err(Error::data(cause).in_file(file));
            }
            None => {}
        }
        self.fields.whole(index, self.feature_count)
    }

    pub fn field_names(&self) -> Vec<&str> {
        self.fields.names()
    }

    /// One feature's value of the field at that place among the [names](Self::field_names).
    pub fn value(&self, field: usize, feature: u32) -> &Value {
        self.fields.get(field, feature)
    }

    pub fn has_polygons(&self) -> bool {
        self.geometry.parts.iter().any(|part| part.kind.has_rings())
    }

    /// Frees the vertices, and keeps the fields.
    pub fn without_shapes(self) -> Self {
        Self { geometry: Geometry::default(), ..self }
    }

    /// Counts in the next feature, whose parts `read` adds under the number that it is given.
    /// That number is returned.
    pub(super) fn add_feature(
        &mut self,
        job: &Job<'_>,
        read: impl FnOnce(&mut Geometry, u32) -> Result<()>,
    ) -> Result<u32> {
        let index = self.feature_count;
        if index == u32::MAX - 1 {
            bail!("it has more than {index} features");
        }
        job.tick(index as usize)?;
        self.feature_count += 1;
        read(&mut self.geometry, index).map_err(|error| in_feature(error, index))?;
        Ok(index)
    }

    /// Takes the CRS from the text of a `.prj` file. As in GDAL, one that makes no sense leaves the layer without.
    pub(super) fn read_prj(&mut self, prj: Option<&str>) {
        match prj.filter(|prj| !prj.trim().is_empty()).map(str::parse).transpose() {
            Ok(crs) => self.crs = crs,
            Err(error) => self.notes.push(format!("its .prj file is not used: {error}")),
        }
    }

    /// Adds the features of another part of the same layer.
    pub(super) fn append(&mut self, mut other: Self) -> Result<()> {
        if self.crs.as_ref().map(Crs::to_wkt) != other.crs.as_ref().map(Crs::to_wkt) {
            bail!("the parts of its layer differ in their CRS");
        }
        let first = self.feature_count;
        let Some(count) = first.checked_add(other.feature_count).filter(|&count| count < u32::MAX) else {
            bail!("it has too many features")
        };
        for part in &other.geometry.parts {
            self.geometry.copy_part(&other.geometry, part, first + part.feature)?;
        }
        self.feature_count = count;
        self.notes.append(&mut other.notes);
        self.fields.append(other.fields, first)
    }
}

/// Says which feature is at fault. Users count them from 1.
pub(super) fn in_feature(error: Error, index: u32) -> Error {
    let number = index + 1;
    Error::new(error.kind(), message!["feature {number}: ", error.message()])
}

/// The layer that the user has named after a file, if they have.
#[derive(Clone, Copy)]
pub(super) struct LayerChoice<'a> {
    pub(super) file: &'a Path,
    pub(super) wanted: Option<&'a str>,
}

impl LayerChoice<'_> {
    /// The position of the layer that is wanted, or else of the only one.
    pub(super) fn among(self, names: &[&str]) -> Result<usize> {
        match (self.wanted, names) {
            (Some(wanted), _) => choose("layer", wanted, names),
            (None, [_]) => Ok(0),
            (None, []) => bail!("it has no layer of shapes"),
            (None, [first, ..]) => {
                let example = format!("{}:{first}", self.file.file_name().unwrap_or_default().display());
                bail!(
                    "it has several layers, so name one, as in {}. It has {}",
                    quoted(&example),
                    listed(names)
                )
            }
        }
    }
}

/// The position of a name among those that a file offers. Case matters only where two differ in nothing else.
fn choose(what: &str, wanted: &str, names: &[&str]) -> Result<usize> {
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
