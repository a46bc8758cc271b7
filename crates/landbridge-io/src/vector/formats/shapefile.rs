//! Putting a shapefile together from its parts, which lie in a folder or in a zip archive.

use std::fs::{self, File};
use std::io::{BufReader, Read};
use std::path::{Path, PathBuf};

use landbridge_support::job::Job;
use zip::ZipArchive;
use zip::result::ZipError;

use crate::error::{Error, Result, bail};
use crate::message::message;
use crate::vector::formats::{choose_layer, dbf, decode, has_extension, shp};
use crate::vector::shapes::{Shapes, listed};

/// The shapes, their index, their table, their CRS, and the encoding of the table.
const PARTS: [&str; 5] = ["shp", "shx", "dbf", "prj", "cpg"];

/// Users pick any of the parts that a shapefile must have.
pub(super) fn is_part(path: &Path) -> bool {
    has_extension(path, &PARTS[..3])
}

pub(super) fn files(path: &Path) -> Vec<PathBuf> {
    PARTS.iter().filter_map(|extension| part_beside(path, extension)).collect()
}

/// ArcGIS writes some extensions in upper case.
fn part_beside(path: &Path, extension: &str) -> Option<PathBuf> {
    let spellings = [extension.into(), extension.to_ascii_uppercase()];
    spellings.into_iter().map(|extension| path.with_extension(extension)).find(|part| part.is_file())
}

pub(super) fn read(path: &Path, job: &Job<'_>) -> Result<Shapes> {
    fs::metadata(path)?;
    assemble(job, |extension| Ok(part_beside(path, extension).map(fs::read).transpose()?))
}

pub(super) fn read_zipped(path: &Path, wanted: Option<&str>, job: &Job<'_>) -> Result<Shapes> {
    let unreadable = |error: ZipError| Error::data(format_args!("it cannot be unzipped: {error}"));
    let mut archive = ZipArchive::new(BufReader::new(File::open(path)?)).map_err(unreadable)?;
    let entries = archive.file_names().map(|name| Ok(name.map_err(unreadable)?.into_owned()));
    let entries: Vec<String> = entries.collect::<Result<_>>()?;
    // macOS adds a folder of files that have the same names, but hold only icons and the like.
    let is_layer =
        |entry: &&String| has_extension(entry.as_ref(), &["shp"]) && !entry.starts_with("__MACOSX");
    let stems: Vec<_> =
        entries.iter().filter(is_layer).map(|entry| &entry[..entry.len() - ".shp".len()]).collect();
    if stems.is_empty() {
        let entries: Vec<_> = entries.iter().map(String::as_str).collect();
        bail!("it holds no shapefile, so unzip it first. It has {}", listed(&entries));
    }
    let stem = stems[choose_layer(path, wanted, &layer_names(&stems))?];
    assemble(job, |extension| {
        let name = format!("{stem}.{extension}");
        let Some(index) = entries.iter().position(|entry| entry.eq_ignore_ascii_case(&name)) else {
            return Ok(None);
        };
        let mut bytes = Vec::new();
        archive.by_index(index).map_err(unreadable)?.read_to_end(&mut bytes)?;
        Ok(Some(bytes))
    })
}

/// A layer is called as its file is, and by its folder too if another has the same name.
fn layer_names<'a>(stems: &[&'a str]) -> Vec<&'a str> {
    let mut names: Vec<_> = stems.iter().map(|stem| stem.rsplit('/').next().unwrap_or(stem)).collect();
    if names.iter().collect::<std::collections::HashSet<_>>().len() < names.len() {
        names = stems.to_vec();
    }
    names
}

/// `part` gives the content of the part with an extension, if there is one.
fn assemble(job: &Job<'_>, mut part: impl FnMut(&str) -> Result<Option<Vec<u8>>>) -> Result<Shapes> {
    let in_part = |extension| {
        move |error: Error| Error::new(error.kind(), message!["its .{extension} file: ", error.message()])
    };
    let Some(shp) = part("shp")? else { bail!("its .shp file is missing") };
    let records = shp::records(&shp, part("shx")?.as_deref())?;
    let code_page = part("cpg")?;
    let code_page = code_page.as_deref().map(decode);
    let table = match part("dbf")? {
        Some(dbf) => dbf::read(&dbf, code_page.as_deref()).map_err(in_part("dbf"))?,
        None => dbf::DbfTable { fields: Vec::new(), is_deleted: vec![false; records.len()] },
    };
    if table.is_deleted.len() != records.len() {
        bail!("it has {} shapes, but its .dbf file has {} records", records.len(), table.is_deleted.len());
    }
    let prj = part("prj")?.filter(|prj| !prj.trim_ascii().is_empty());
    let crs = prj.map(|prj| decode(&prj).parse()).transpose().map_err(in_part("prj"))?;

    let mut shapes = Shapes { crs, fields: table.fields, ..Shapes::default() };
    for (record, is_deleted) in records.into_iter().zip(table.is_deleted) {
        if !is_deleted {
            shapes.add_feature(job, |geometry, feature| shp::read(record, geometry, feature))?;
        }
    }
    Ok(shapes)
}
