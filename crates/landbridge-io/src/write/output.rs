//! Output files, which are checked before the work and appear whole or not at all.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use atomic_write_file::AtomicWriteFile;
use same_file::is_same_file;

use crate::error::{Error, ErrorKind, Result, bail};
use crate::geo::Georeference;
use crate::geo::crs::Crs;
use crate::message::Warn;
use crate::read::side_files::companions;

/// A format that can be written.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum OutputFormat {
    Csv,
    GeoJson,
    Png,
    GeoTiff,
    Npy,
    Asc,
    Text,
}

/// A file to be written.
#[derive(Debug)]
pub struct Output {
    path: PathBuf,
    /// Told by the extension.
    pub format: OutputFormat,
    overwrite: bool,
    inputs: Vec<PathBuf>,
}

impl Output {
    /// Checks that `path` can be written and is none of the `inputs`. `is_regions` says that the answer is
    /// the regions themselves.
    pub fn new(path: &Path, overwrite: bool, is_regions: bool, inputs: &[PathBuf]) -> Result<Self> {
        let refuse = |cause| Err(Error::usage(cause).in_file(path.display()));
        let extension = path.extension().and_then(|extension| extension.to_str()).unwrap_or_default();
        let format = match extension.to_ascii_lowercase().as_str() {
            "csv" => OutputFormat::Csv,
            "geojson" if is_regions => {
                return refuse(
                    "regions cannot be saved as GeoJSON: save them as .tif, or their table as .csv",
                );
            }
            "geojson" => OutputFormat::GeoJson,
            "png" => OutputFormat::Png,
            "tif" | "tiff" => OutputFormat::GeoTiff,
            "npy" => OutputFormat::Npy,
            "asc" => OutputFormat::Asc,
            "txt" => OutputFormat::Text,
            _ if is_regions => {
                return refuse("the extension picks the format: use .csv, .png, .tif, .npy, .asc or .txt");
            }
            _ => {
                return refuse(
                    "the extension picks the format: use .csv, .geojson, .png, .tif, .npy, .asc or .txt",
                );
            }
        };
        let output = Self { path: path.into(), format, overwrite, inputs: inputs.into() };
        output
            .open(path)
            .and_then(|probe| Ok(probe.discard()?))
            .map_err(|error| error.in_file(output.name()))?;
        Ok(output)
    }

    /// Its path, for messages.
    pub fn name(&self) -> String {
        self.path.display().to_string()
    }

    /// Whether two outputs would land on one file.
    pub fn is_same_as(&self, other: &Self) -> bool {
        let folder =
            |path: &Path| Path::new(".").join(path).parent().and_then(|folder| folder.canonicalize().ok());
        is_same_file(&self.path, &other.path).unwrap_or(false)
            || self.path.file_name() == other.path.file_name() && folder(&self.path) == folder(&other.path)
    }

    /// Checks that the format can hold the map's position.
    pub fn check_place(&self, place: &Georeference) -> Result<()> {
        if self.format != OutputFormat::Asc {
            return Ok(());
        }
        if place.transform.is_some_and(|transform| !transform.is_north_up()) {
            return Err(Error::data("an ESRI ASCII grid cannot hold a rotated or flipped map: use .tif")
                .in_file(self.name()));
        }
        self.stage_prj(place.crs.as_ref(), &drop).map(drop)
    }

    /// The `.prj` file that goes with an ESRI ASCII grid, unless it is there already.
    pub(super) fn stage_prj(&self, crs: Option<&Crs>, warn: Warn<'_>) -> Result<Option<Staged>> {
        let path = self.path.with_extension("prj");
        let Some(wkt) = crs.and_then(|crs| crs.prj(warn)) else {
            crs.into_iter().for_each(|crs| {
                warn(format!("the CRS {crs} cannot be written as a .prj file, and is lost").into())
            });
            if path.exists() {
                warn(format!("{} is not from this map, but will be read with it", path.display()).into());
            }
            return Ok(None);
        };
        if fs::read_to_string(&path).is_ok_and(|existing| existing.trim() == wkt) {
            return Ok(None);
        }
        self.stage_at(&path, |file| Ok(file.write_all(wkt.as_bytes())?))
            .map(Some)
            .map_err(|error| error.in_file(path.display()))
    }

    /// Clears away what GDAL kept about an earlier file of this name, and would apply to the new one.
    pub(super) fn remove_companions(&self, warn: Warn<'_>) {
        for file in companions(&self.path) {
            let is_removed = self.overwrite && !self.is_input(&file) && fs::remove_file(&file).is_ok();
            let fate = if is_removed { "is removed" } else { "will be read with the new one" };
            warn(format!("{} belongs to an earlier {}, and {fate}", file.display(), self.name()).into());
        }
    }

    fn is_input(&self, path: &Path) -> bool {
        self.inputs.iter().any(|input| is_same_file(input, path).unwrap_or(false))
    }

    pub(super) fn stage(&self, write: impl FnOnce(&mut File) -> Result<()>) -> Result<Staged> {
        self.stage_at(&self.path, write)
    }

    fn stage_at(&self, path: &Path, write: impl FnOnce(&mut File) -> Result<()>) -> Result<Staged> {
        let mut file = self.open(path)?;
        write(file.as_file_mut())?;
        // Some file systems tell of a full disk only now, which must be before any output is replaced.
        file.sync_all()?;
        Ok(Staged { file, path: path.into() })
    }

    /// On Linux the file has no name until it is committed, so not even a killed process leaves it behind.
    fn open(&self, path: &Path) -> Result<AtomicWriteFile> {
        let Ok(existing) = fs::metadata(path) else {
            return AtomicWriteFile::open(path).map_err(|error| match error.kind() {
                kind @ io::ErrorKind::NotFound => {
                    Error::new(ErrorKind::System(kind), "its folder does not exist")
                }
                _ => error.into(),
            });
        };
        if self.is_input(path) {
            bail!("this is an input, and an output never replaces one");
        }
        if !existing.is_file() {
            bail!("this exists, and is not a regular file");
        }
        if !self.overwrite {
            return Err(Error::new(
                ErrorKind::System(io::ErrorKind::AlreadyExists),
                "the file exists: add --overwrite to replace it",
            ));
        }
        // A link stays a link, to the new content.
        Ok(AtomicWriteFile::open(path.canonicalize()?)?)
    }
}

/// A complete file that does not yet have its name. Dropping it leaves nothing behind.
pub(super) struct Staged {
    file: AtomicWriteFile,
    path: PathBuf,
}

impl Staged {
    pub(super) fn commit(self) -> Result<()> {
        self.file.commit().map_err(|error| Error::from(error).in_file(self.path.display()))
    }
}
