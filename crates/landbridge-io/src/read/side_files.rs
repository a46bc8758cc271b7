//! Files beside a raster that say where it is: world files, `.prj`, and GDAL's `.aux.xml`.

use std::path::{Path, PathBuf};

use crate::error::{Error, Result, bail};
use crate::geo::crs::Crs;
use crate::geo::transform::Transform;
use crate::message::{Warn, message};
use crate::raster::Raster;
use crate::raster::format::Format;
use crate::raster::number::{Number, parse_decimal};
use crate::read::input::Input;
use crate::read::text::line::read_all;

/// The files that exist beside `path` and are read with it.
pub fn side_files(path: &Path) -> Vec<PathBuf> {
    [world_file(path), replaced(path, "prj"), appended(path, "aux.xml"), mask_file(path)]
        .into_iter()
        .flatten()
        .collect()
}

/// The files that GDAL keeps beside `path` about its content: position, statistics, mask and overviews.
pub fn companions(path: &Path) -> impl Iterator<Item = PathBuf> {
    ["aux.xml", "msk", "msk.ovr", "ovr"].into_iter().filter_map(|extension| appended(path, extension))
}

pub(super) fn mask_file(path: &Path) -> Option<PathBuf> {
    appended(path, "msk")
}

/// As in GDAL, `.aux.xml` overrides the raster, and the others fill in what it lacks.
pub(super) fn apply(path: &Path, raster: &mut Raster<'_>, warn: Warn<'_>) -> Result<()> {
    if let Some(file) = appended(path, "aux.xml") {
        read(&file, |text| apply_auxiliary(text, raster, warn))?;
    }
    let place = &mut raster.georeference;
    if let (None, Some(file)) = (place.transform, world_file(path)) {
        place.transform = Some(read(&file, parse_world_file)?);
    }
    if let (None, Some(file)) = (&place.crs, replaced(path, "prj")) {
        place.crs = read(&file, |text| Ok(parse_crs(text, &file.display().to_string(), warn)))?;
    }
    Ok(())
}

fn read<T>(file: &Path, parse: impl FnOnce(&str) -> Result<T>) -> Result<T> {
    Input::open(file)
        .and_then(|input| parse(&read_all(&input)?))
        .map_err(|error| error.in_file(file.display()))
}

fn existing(candidate: impl Fn(&str) -> PathBuf, extension: &str) -> Option<PathBuf> {
    [extension.to_lowercase(), extension.to_uppercase()]
        .iter()
        .map(|extension| candidate(extension))
        .find(|path| path.is_file())
}

fn replaced(path: &Path, extension: &str) -> Option<PathBuf> {
    existing(|extension| path.with_extension(extension), extension)
}

fn appended(path: &Path, extension: &str) -> Option<PathBuf> {
    existing(|extension| path.with_added_extension(extension), extension)
}

/// For `.tif`: `.tfw`, `.tifw` or `.wld`.
fn world_file(path: &Path) -> Option<PathBuf> {
    let extension = path.extension()?.to_str()?;
    let short = format!("{}{}w", extension.chars().next()?, extension.chars().last()?);
    [short, format!("{extension}w"), "wld".into()].iter().find_map(|extension| replaced(path, extension))
}

fn six_numbers<'a>(words: impl Iterator<Item = &'a str>) -> Result<[f64; 6]> {
    let numbers: Option<Vec<f64>> = words.map(|word| parse_decimal(word.trim())).collect();
    let Some(Ok(numbers)) = numbers.map(Vec::try_into) else { bail!("its transform is not six numbers") };
    Ok(numbers)
}

/// A world file gives the centre of the first cell, not its corner.
fn parse_world_file(text: &str) -> Result<Transform> {
    let [a, d, b, e, x, y] = six_numbers(text.split_whitespace())?;
    Ok(Transform::new([x, y], [a, d], [b, e])?.centred_on_origin())
}

fn parse_crs(text: &str, origin: &str, warn: Warn<'_>) -> Option<Crs> {
    let unknown = |error: Error| warn(message!["the CRS in {origin} is not used: ", error.message()]);
    text.parse().map_err(unknown).ok()
}

fn apply_auxiliary(text: &str, raster: &mut Raster<'_>, warn: Warn<'_>) -> Result<()> {
    let document = roxmltree::Document::parse(text).map_err(Error::data)?;
    let root = document.root_element();
    let text_of = |parent: roxmltree::Node<'_, '_>, name: &str| {
        let text = parent.children().find(|node| node.has_tag_name(name))?.text()?.trim();
        (!text.is_empty()).then(|| text.to_owned())
    };
    if let Some(crs) = text_of(root, "SRS").and_then(|text| parse_crs(&text, "its .aux.xml file", warn)) {
        raster.georeference.crs = Some(crs);
    }
    if let Some(text) = text_of(root, "GeoTransform") {
        let [x, a, b, y, d, e] = six_numbers(text.split(','))?;
        raster.georeference.transform = Some(Transform::new([x, y], [a, d], [b, e])?);
    }
    let band = root.children().find(|node| node.has_tag_name("PAMRasterBand"));
    let has_own_nodata = raster.format == Format::EsriAscii && raster.nodata.is_some();
    if !has_own_nodata
        && let Some(nodata) = band.and_then(|band| Number::parse(&text_of(band, "NoDataValue")?))
    {
        raster.nodata = Some(nodata);
    }
    Ok(())
}
