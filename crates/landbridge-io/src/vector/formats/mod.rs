//! The file formats of shapes, which are told apart by their first bytes.

mod bytes;
mod dbf;
pub(super) mod geojson;
mod geopackage;
mod shapefile;
mod shp;
mod wkb;

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use landbridge_support::job::Job;

use crate::error::{Result, bail};
use crate::geo::crs::Crs;
use crate::message::quoted;
use crate::vector::shapes::{Shapes, choose, listed};

/// The extensions of the formats that are read, and then of others, which deserve the advice to convert them.
const EXTENSIONS: [&str; 12] =
    ["gpkg", "shp", "zip", "shz", "geojson", "kml", "kmz", "gml", "fgb", "gdb", "parquet", "gpx"];

enum ShapeFormat {
    GeoPackage,
    Shapefile,
    Zip,
    GeoJson,
}

impl ShapeFormat {
    fn of(path: &Path) -> Result<Option<Self>> {
        if shapefile::is_part(path) {
            return Ok(Some(Self::Shapefile));
        }
        let metadata = fs::metadata(path)?;
        if !metadata.is_file() {
            // A pipe can be read only once, and only GeoJSON needs no more.
            return Ok((!metadata.is_dir()).then_some(Self::GeoJson));
        }
        let mut start = Vec::new();
        File::open(path)?.take(1024).read_to_end(&mut start)?;
        Ok(match &start[..] {
            start if start.starts_with(b"SQLite format 3\0") => Some(Self::GeoPackage),
            [b'P', b'K', 3, 4, ..] => Some(Self::Zip),
            start if decode(start).trim_start().starts_with("{") => Some(Self::GeoJson),
            _ => None,
        })
    }
}

pub(super) fn is_shapes(path: &Path) -> bool {
    has_extension(path, &EXTENSIONS) || (path.is_file() && matches!(ShapeFormat::of(path), Ok(Some(_))))
}

/// The file, with the other parts of a shapefile.
pub(super) fn files(path: &Path) -> Vec<PathBuf> {
    if shapefile::is_part(path) { shapefile::files(path) } else { vec![path.into()] }
}

pub(super) fn read(path: &Path, layer: Option<&str>, job: &Job<'_>) -> Result<Shapes> {
    match ShapeFormat::of(path)? {
        Some(ShapeFormat::GeoPackage) => geopackage::read(path, layer, job),
        Some(ShapeFormat::Shapefile) => shapefile::read(path, job),
        Some(ShapeFormat::Zip) => shapefile::read_zipped(path, layer, job),
        Some(ShapeFormat::GeoJson) => geojson::parse(&decode(&fs::read(path)?), Crs::from_epsg(4326), job),
        None => bail!(
            "this is not a GeoPackage, a shapefile or GeoJSON. \
             GDAL converts other formats: ogr2ogr shapes.gpkg FILE"
        ),
    }
}

fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|own| extensions.iter().any(|other| own.eq_ignore_ascii_case(other)))
}

fn decode(bytes: &[u8]) -> std::borrow::Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}

/// The position of the layer that is wanted, or else of the only one.
fn choose_layer(path: &Path, wanted: Option<&str>, names: &[&str]) -> Result<usize> {
    match (wanted, names) {
        (Some(wanted), _) => choose("layer", wanted, names),
        (None, [_]) => Ok(0),
        (None, []) => bail!("it has no layer of shapes"),
        (None, [first, ..]) => {
            let example = format!("{}:{first}", path.file_name().unwrap_or_default().display());
            bail!("it has several layers, so name one, as in {}. It has {}", quoted(&example), listed(names))
        }
    }
}
