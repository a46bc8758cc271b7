//! Files beside a raster that say more of it: world files, `.prj`, and GDAL's `.aux.xml` and `.msk`.
//!
//! One that makes no sense is left out, with a warning. A mask is the exception, since without it nodata would
//! become land.

use std::path::{Path, PathBuf};

use crate::error::{Error, Result};
use crate::geo::transform::Transform;
use crate::message::{Message, Warn, message};
use crate::raster::Raster;
use crate::raster::format::Format;
use crate::read::auxiliary::{Auxiliary, parse_crs, six_numbers};
use crate::read::geotiff;
use crate::read::input::Input;
use crate::read::text::line::read_all;

/// The files that exist beside `path` and are read with it.
pub fn side_files(path: &Path) -> Vec<PathBuf> {
    let SideFiles { world, prj, auxiliary, mask } = SideFiles::find(path);
    [world, prj, auxiliary, mask].into_iter().flatten().collect()
}

/// The files that GDAL keeps beside `path` about its content: position, statistics, mask and overviews.
pub fn companions(path: &Path) -> impl Iterator<Item = PathBuf> {
    ["aux.xml", "msk", "msk.ovr", "ovr"].into_iter().filter_map(|extension| appended(path, extension))
}

#[derive(Default)]
pub(super) struct SideFiles {
    world: Option<PathBuf>,
    prj: Option<PathBuf>,
    auxiliary: Option<PathBuf>,
    mask: Option<PathBuf>,
}

impl SideFiles {
    /// The side files of `map.asc.gz` may also be named after `map.asc`.
    pub(super) fn find(path: &Path) -> Self {
        let unpacked = without_gz(path);
        let find = |find: &dyn Fn(&Path) -> Option<PathBuf>| find(path).or_else(|| find(unpacked.as_ref()?));
        Self {
            world: find(&world_file),
            prj: find(&|path| replaced(path, "prj")),
            auxiliary: find(&|path| appended(path, "aux.xml")),
            mask: find(&|path| appended(path, "msk")),
        }
    }

    /// Calls `open`, and completes its raster. As in GDAL, `.aux.xml` overrides the raster, and the world file
    /// and `.prj` fill in what it lacks.
    pub(super) fn open(
        &self,
        warn: Warn<'_>,
        open: impl FnOnce(&Auxiliary) -> Result<Raster<'static>>,
    ) -> Result<Raster<'static>> {
        let auxiliary = read(&self.auxiliary, warn, |input, warn| Auxiliary::parse(&read_all(&input)?, warn));
        let mut auxiliary = auxiliary.unwrap_or_default();
        auxiliary.has_mask_file = self.mask.is_some();
        let raster = open(&auxiliary)?;
        let keeps_nodata = raster.format == Format::EsriAscii;
        let mut raster = auxiliary.apply(raster, keeps_nodata);

        let position = &mut raster.georeference;
        if position.transform.is_none() {
            position.transform = read(&self.world, warn, |input, _| parse_world_file(&read_all(&input)?));
        }
        if position.crs.is_none() {
            position.crs =
                read(&self.prj, warn, |input, warn| Ok(parse_crs(&read_all(&input)?, warn))).flatten();
        }
        let Some(path) = &self.mask else { return Ok(raster) };
        let name = path.display().to_string();
        let masked = Input::open(path).and_then(geotiff::open_mask).and_then(|mut mask| {
            mask.name.clone_from(&name);
            raster.masked_by(mask)
        });
        masked.map_err(|error| {
            let cause = message![
                "its mask {name} cannot be used: ",
                error.message(),
                ". Make it again, or delete it"
            ];
            Error::new(error.kind(), cause)
        })
    }
}

/// What `parse` makes of a file, if there is one and it can. Its warnings name the file.
fn read<T>(
    file: &Option<PathBuf>,
    warn: Warn<'_>,
    parse: impl FnOnce(Input, Warn<'_>) -> Result<T>,
) -> Option<T> {
    let file = file.as_ref()?;
    let name = file.file_name()?.display();
    let parsed =
        Input::open(file).and_then(|input| parse(input, &|note: Message| warn(message!["{name}: ", note])));
    parsed.map_err(|error| warn(message!["{name} is not used: ", error.message()])).ok()
}

/// The path without its last extension, if that is `.gz`.
pub(super) fn without_gz(path: &Path) -> Option<PathBuf> {
    path.extension()?.eq_ignore_ascii_case("gz").then(|| path.with_extension(""))
}

pub(crate) fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|own| extensions.iter().any(|other| own.eq_ignore_ascii_case(other)))
}

fn existing(candidate: impl Fn(&str) -> PathBuf, extension: &str) -> Option<PathBuf> {
    [extension.to_lowercase(), extension.to_uppercase()]
        .iter()
        .map(|extension| candidate(extension))
        .find(|path| path.is_file())
}

/// The file that has `extension` in place of that of `path`, in either case.
pub fn replaced(path: &Path, extension: &str) -> Option<PathBuf> {
    existing(|extension| path.with_extension(extension), extension)
}

/// The file that has `extension` after that of `path`, in either case.
pub(super) fn appended(path: &Path, extension: &str) -> Option<PathBuf> {
    existing(|extension| path.with_added_extension(extension), extension)
}

/// The world file of a `.tif` is a `.tfw`, `.tifw` or `.wld`.
fn world_file(path: &Path) -> Option<PathBuf> {
    own_world_files(path).next().or_else(|| replaced(path, "wld"))
}

/// The world files that are named after the format of `path`, and so place no file of another.
pub fn own_world_files(path: &Path) -> impl Iterator<Item = PathBuf> {
    let extension = path.extension().and_then(|extension| extension.to_str()).unwrap_or_default();
    let short =
        extension.chars().next().zip(extension.chars().last()).map(|(first, last)| format!("{first}{last}w"));
    short.into_iter().chain([format!("{extension}w")]).filter_map(|extension| replaced(path, &extension))
}

/// A world file gives the centre of the first cell, not its corner. Some programs add lines of their own.
fn parse_world_file(text: &str) -> Result<Transform> {
    let [a, d, b, e, x, y] = six_numbers(text.split_whitespace().take(6))?;
    Ok(Transform::new([x, y], [a, d], [b, e])?.centred_on_origin())
}
