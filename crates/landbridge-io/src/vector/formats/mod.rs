//! The file formats of shapes, which are told apart by their first bytes.

mod archive;
mod arcs;
mod bytes;
mod dbf;
mod foreign;
pub(super) mod geojson;
mod geopackage;
mod kml;
mod points;
mod shapefile;
mod shp;
mod wkb;

use std::io::Read;
use std::path::{Path, PathBuf};

use landbridge::Control;
use landbridge_support::job::Job;

use crate::error::{Result, bail};
use crate::geo::crs::Crs;
use crate::read::input::{Content, Input};
use crate::read::side_files::{has_extension, replaced};
use crate::read::text::line::decode;
use crate::vector::formats::archive::Archive;
use crate::vector::shapes::{LayerChoice, Shapes, listed};

/// No format says at once how many features it has, so this stage has no total.
pub(super) const STAGE: &str = "reading shapes";

const EXTENSIONS: [&str; 7] = ["gpkg", "shp", "zip", "shz", "geojson", "kml", "kmz"];

/// The formats that are one file.
#[derive(Clone, Copy, PartialEq)]
enum ShapeFormat {
    GeoPackage,
    Zip,
    GeoJson,
    Kml,
    Points,
}

impl ShapeFormat {
    fn of(head: &[u8]) -> Option<Self> {
        let text = decode(head);
        Some(match text.trim_start_matches(geojson::is_between_texts).as_bytes() {
            _ if head.starts_with(b"SQLite format 3\0") => Self::GeoPackage,
            _ if head.starts_with(b"PK\x03\x04") => Self::Zip,
            [b'{', ..] => Self::GeoJson,
            [b'<', ..] if text.contains("<kml") || text.contains("<Placemark") => Self::Kml,
            _ if !text.contains('\0') && points::has_header(&text) => Self::Points,
            _ => return None,
        })
    }

    /// `prj` is the text of a `.prj` file beside it.
    fn read(
        self,
        stream: impl Read,
        prj: Option<&str>,
        layer: LayerChoice<'_>,
        control: &Control,
    ) -> Result<Shapes> {
        let job = &Job::new(control, STAGE, 0);
        if self == Self::GeoPackage {
            return geopackage::read_stream(stream, layer, job);
        }
        let input = Input::buffered(stream, control)?;
        let bytes = input.read_at(0, input.len() as usize)?;
        match self {
            Self::Zip => read_archive(input.clone(), layer, control),
            Self::Kml => kml::read(&[&bytes], layer, job),
            _ if layer.wanted.is_some() => bail!("it has no layers to choose from"),
            Self::Points => points::read(&bytes, prj, job),
            _ => {
                let (text, encoding, is_garbled) = encoding_rs::UTF_8.decode(&bytes);
                let mut shapes = geojson::parse(&text, Crs::from_epsg(4326), job)?;
                if is_garbled {
                    shapes.fields.find_garbled(encoding.name());
                }
                Ok(shapes)
            }
        }
    }
}

pub(super) fn is_shapes(path: &Path) -> bool {
    // A pipe can be read only once, so it is not looked into.
    let head = path.is_file().then(|| Content::new(Input::open(path)?)?.head());
    let head = head.and_then(Result::ok).unwrap_or_default();
    let has_shapes = |format| {
        // Editors of games keep their maps in JSON too.
        format != ShapeFormat::GeoJson
            || ["\"Feature", "\"features\"", "\"coordinates\"", "\"Topology\""]
                .iter()
                .any(|word| decode(&head).contains(word))
    };
    has_extension(path, &EXTENSIONS)
        || shapefile::is_part(path)
        || ShapeFormat::of(&head).is_some_and(has_shapes)
        || foreign::kind_of(path, &head).is_some()
}

/// The file, with the others that are read with it.
pub(super) fn files(path: &Path) -> Vec<PathBuf> {
    if shapefile::is_part(path) {
        return shapefile::files(path);
    }
    [path.into()].into_iter().chain(prj_of_points(path)).collect()
}

fn prj_of_points(path: &Path) -> Option<PathBuf> {
    replaced(path, "prj").filter(|_| has_extension(path, &["csv", "tsv", "txt"]))
}

pub(super) fn read(path: &Path, wanted: Option<&str>, control: &Control) -> Result<Shapes> {
    let (layer, job) = (LayerChoice { file: path, wanted }, &Job::new(control, STAGE, 0));
    if path.is_dir() {
        return Err(foreign::error(path, &[]));
    }
    let input = Input::open(path)?;
    if shapefile::is_part(path) {
        layer.among(&[&path.file_stem().unwrap_or_default().to_string_lossy()])?;
        return shapefile::read(path, job);
    }
    let content = Content::new(input.clone())?;
    let head = content.head()?;
    let Some(format) = ShapeFormat::of(&head) else { return Err(foreign::error(path, &head)) };
    match format {
        ShapeFormat::GeoPackage if path.is_file() && !content.is_gzip => geopackage::read(path, layer, job),
        ShapeFormat::Zip if !content.is_gzip => read_archive(input, layer, control),
        _ => {
            let prj = prj_of_points(path).map(std::fs::read).transpose()?;
            format.read(content.limited_reader(), prj.as_deref().map(decode).as_deref(), layer, control)
        }
    }
}

/// Reads a layer of the first of these formats that an archive holds. Files beside it are mostly about it.
fn read_archive(input: Input, layer: LayerChoice<'_>, control: &Control) -> Result<Shapes> {
    const FORMATS: [&str; 7] = ["shp", "gpkg", "kml", "geojson", "json", "csv", "tsv"];
    let job = &Job::new(control, STAGE, 0);
    let mut archive = Archive::open(input, &FORMATS[..4], control)?;
    let has = |extension: &&str| !archive.files_of(extension).is_empty();
    // A table or JSON beside a format that is not read only describes that.
    let extension = match (FORMATS.into_iter().find(has), foreign::in_archive(layer.file, &archive.names())) {
        (None | Some("json" | "csv" | "tsv"), Some(error)) => return Err(error),
        (Some(extension), _) => extension,
        (None, None) => {
            bail!("it holds no shapes. If it holds a raster, unzip that. It has {}", listed(&archive.names()))
        }
    };
    let files = archive.files_of(extension);
    if extension == "kml" {
        // The first document of a KMZ may only link to the others.
        let documents = files.iter().map(|&file| archive.bytes(file)).collect::<Result<Vec<_>>>()?;
        return kml::read(&documents, layer, job);
    }
    // The name of a layer is that of a table if there is one GeoPackage, and otherwise that of a file.
    let is_one_database = extension == "gpkg" && files.len() == 1;
    let (files, mut notes) =
        if is_one_database { (files, Vec::new()) } else { archive.choose(&files, layer)? };
    let layer = LayerChoice { wanted: layer.wanted.filter(|_| is_one_database), ..layer };
    let mut read_part = |file: usize| {
        if extension == "shp" {
            return shapefile::assemble(job, |extension| archive.bytes_beside(file, extension));
        }
        let prj = archive.bytes_beside(file, "prj")?;
        let format = match extension {
            "gpkg" => ShapeFormat::GeoPackage,
            "csv" | "tsv" => ShapeFormat::Points,
            _ => ShapeFormat::GeoJson,
        };
        archive.with_stream(file, |stream| {
            format.read(stream, prj.as_deref().map(decode).as_deref(), layer, control)
        })
    };
    let mut shapes = read_part(files[0])?;
    for &file in &files[1..] {
        shapes.append(read_part(file)?)?;
    }
    shapes.notes.append(&mut notes);
    Ok(shapes)
}
