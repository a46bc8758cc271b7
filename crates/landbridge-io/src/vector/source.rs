//! Where shapes come from, and opening them.

use std::path::{Path, PathBuf};

use landbridge::Control;
use landbridge_support::job::Job;

use crate::error::Result;
use crate::read::side_files::has_extension;
use crate::vector::formats::{self, geojson};
use crate::vector::shapes::Shapes;

/// Where shapes come from.
#[derive(Debug, Clone)]
pub enum ShapeSource {
    /// A file in any format of shapes. `FILE:LAYER` chooses a layer, and a further `:FIELD=VALUE,VALUE` features.
    File(PathBuf),
    /// GeoJSON from a program. Unlike a file's, it has no CRS unless it names one or one is given here.
    GeoJson { name: String, text: String, crs: Option<String> },
}

/// Whether a path is meant to be shapes rather than a raster. They may be in a format that is only named.
pub fn is_shapes(path: &Path) -> bool {
    formats::is_shapes(&Address::parse(path).file)
}

impl ShapeSource {
    /// The files that would be read, without reading them.
    pub fn files(&self) -> Vec<PathBuf> {
        match self {
            Self::File(path) => formats::files(&Address::parse(path).file),
            Self::GeoJson { .. } => Vec::new(),
        }
    }
}

impl Shapes {
    /// Reads every feature, with all its fields.
    pub fn open(source: &ShapeSource, control: &Control) -> Result<Self> {
        let (name, shapes) = match source {
            ShapeSource::File(path) => {
                let Address { file, layer, filter } = Address::parse(path);
                let name = path.display().to_string();
                let whole =
                    formats::read(&file, layer, control).map(|shapes| Self { name: name.clone(), ..shapes });
                match filter {
                    Some((field, values)) => (name, whole.and_then(|whole| whole.filtered(field, values))),
                    None => (name, whole),
                }
            }
            ShapeSource::GeoJson { name, text, crs } => {
                let crs = crs.as_deref().map(str::parse).transpose();
                let job = Job::new(control, formats::STAGE, 0);
                (name.clone(), crs.and_then(|crs| geojson::parse(text, crs, &job)))
            }
        };
        let shapes = shapes.map_err(|error| error.in_file(&name))?;
        Ok(Self { name, files: source.files(), ..shapes })
    }
}

/// The parts of `FILE:LAYER:FIELD=VALUE,VALUE`, of which the last two may each be left out.
struct Address<'a> {
    file: PathBuf,
    layer: Option<&'a str>,
    filter: Option<(&'a str, &'a str)>,
}

impl<'a> Address<'a> {
    /// The file is the shortest part that exists, unless a file has the very name that is given.
    fn parse(path: &'a Path) -> Self {
        let text = path.to_str().filter(|_| !path.exists()).unwrap_or_default();
        let mut cuts = text.match_indices(':').map(|(at, _)| (PathBuf::from(&text[..at]), &text[at + 1..]));
        let Some((file, rest)) = cuts.find(|(file, _)| file.extension().is_some() && file.exists()) else {
            return Self { file: path.into(), layer: None, filter: None };
        };
        let Some((names, values)) = rest.split_once('=') else {
            return Self { file, layer: Some(rest), filter: None };
        };
        // OpenStreetMap has fields such as `name:en`. After a file with layers, an empty layer must come before one.
        let has_layers = !has_extension(&file, &["geojson", "json", "csv"]);
        let (layer, field) = names.split_once(':').filter(|_| has_layers).unwrap_or(("", names));
        Self { file, layer: Some(layer).filter(|layer| !layer.is_empty()), filter: Some((field, values)) }
    }
}
