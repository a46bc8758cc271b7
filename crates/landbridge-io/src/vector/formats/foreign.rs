//! Formats of shapes that are known only well enough to name them and say how to convert them.

use std::path::Path;

use crate::error::Error;
use crate::read::side_files::{has_extension, replaced};
use crate::read::text::line::decode;

const BY_EXTENSION: [(&[&str], &str); 8] = [
    (&["gdb", "gdbtable"], "a file geodatabase"),
    (&["fgb"], "FlatGeobuf"),
    (&["parquet", "geoparquet"], "GeoParquet"),
    (&["mif", "mid"], "a MapInfo layer"),
    (&["gml"], "GML"),
    (&["gpx"], "GPX"),
    (&["dxf", "dgn"], "a CAD drawing"),
    (&["osm", "pbf"], "data of OpenStreetMap"),
];

/// What a file or a folder is, if it is shapes in a format that is not read. `head` is its first bytes.
pub(super) fn kind_of(path: &Path, head: &[u8]) -> Option<&'static str> {
    let text = decode(head).trim_start().to_ascii_lowercase();
    let is_beside_table = || {
        text.contains('\0') && has_extension(path, &["map", "dat", "id"]) && replaced(path, "tab").is_some()
    };
    Some(match head {
        [b'f', b'g', b'b', _, b'f', b'g', b'b', ..] => "FlatGeobuf",
        [b'P', b'A', b'R', b'1', ..] => "GeoParquet",
        _ if text.starts_with("!table") || is_beside_table() => "a MapInfo layer",
        _ if text.starts_with('<') && text.contains("opengis.net/gml") => "GML",
        _ if path.join("gdb").is_file() => "a file geodatabase",
        _ => BY_EXTENSION.iter().find(|(extensions, _)| has_extension(path, extensions))?.1,
    })
}

pub(super) fn conversion(kind: &str, source: impl std::fmt::Display) -> Error {
    Error::data(format_args!("this is {kind}: convert it with: ogr2ogr shapes.gpkg {source}"))
}

/// Why a file or a folder is not read.
pub(super) fn error(path: &Path, head: &[u8]) -> Error {
    // GDAL opens a MapInfo layer by its table.
    let main_file = [("mid", "mif"), ("map", "tab"), ("dat", "tab"), ("id", "tab")]
        .into_iter()
        .find_map(|(part, main)| replaced(path, main).filter(|_| has_extension(path, &[part])));
    match kind_of(path, head) {
        Some(kind) => conversion(kind, main_file.as_deref().unwrap_or(path).display()),
        None if path.is_dir() => Error::data("this is a folder: name a file of shapes in it"),
        None if head.is_empty() => Error::data("the file is empty"),
        None => Error::data(format_args!(
            "this is not a GeoPackage, a shapefile, GeoJSON or KML, nor a table of points with a first line such as \
             id,x,y or name,longitude,latitude. GDAL converts other formats: ogr2ogr shapes.gpkg {}",
            path.display()
        )),
    }
}

/// The error for a format that is not read, if an archive with these entries holds one.
pub(super) fn in_archive(path: &Path, entries: &[&str]) -> Option<Error> {
    // A geodatabase is a folder, which need not have an entry of its own.
    let foreign = entries.iter().flat_map(|entry| Path::new(entry).ancestors()).filter_map(|entry| {
        let is_map_info = has_extension(entry, &["tab"]);
        let by_extension = BY_EXTENSION.iter().find(|(extensions, _)| has_extension(entry, &extensions[..1]));
        Some((by_extension.map(|known| known.1).or(is_map_info.then_some("a MapInfo layer"))?, entry))
    });
    let (kind, entry) = foreign.min_by_key(|(_, entry)| entry.as_os_str().len())?;
    let source = format!("/vsizip/{}/{}", path.display(), entry.display());
    Some(conversion(&format!("{kind}, zipped"), source.trim_end_matches('/')))
}
