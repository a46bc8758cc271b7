//! Output files, which are checked before the work and appear whole or not at all.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use atomic_write_file::AtomicWriteFile;
use landbridge_io::error::{Error, ErrorKind, Result, bail};
use landbridge_io::geo::Georeference;
use landbridge_io::geo::crs::Crs;
use landbridge_io::message::{Setting, Warn, message};
use landbridge_io::read::side_files::companions;
use landbridge_io::view::shape::Detail;
use landbridge_io::write::{OutputFormat, Writer};
use same_file::is_same_file;

use crate::answer::Profile;

/// A file to be written.
pub struct Output {
    path: PathBuf,
    /// Told by the extension.
    pub format: OutputFormat,
    overwrite: bool,
    inputs: Vec<PathBuf>,
}

impl Output {
    /// Checks that `path` can be written, and is none of the `inputs`.
    pub fn new(path: &Path, overwrite: bool, profile: &Profile, inputs: &[PathBuf]) -> Result<Self> {
        let format = OutputFormat::of(path).map_err(|error| error.in_file(path.display()))?;
        if matches!(format.writer, Writer::Table(Detail::Ends, _)) && profile.tables[0] == "regions" {
            let cause = "regions cannot be saved as GeoJSON: save them as .tif, or their table as .csv";
            return Err(Error::usage(cause).in_file(path.display()));
        }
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
    pub fn check_position(&self, position: &Georeference) -> Result<()> {
        (self.format.check_position)(position).map_err(|error| error.in_file(self.name()))?;
        self.stage_prj(position.crs.as_ref(), &drop).map(drop)
    }

    /// The `.prj` file that goes with it, unless it needs none or that is there already.
    pub(super) fn stage_prj(&self, crs: Option<&Crs>, warn: Warn<'_>) -> Result<Option<Staged>> {
        if !self.format.has_prj {
            return Ok(None);
        }
        let path = self.path.with_extension("prj");
        let Some(wkt) = crs.and_then(|crs| crs.prj(warn)) else {
            if let Some(crs) = crs {
                warn(message!["the CRS {crs} cannot be written as a .prj file, and is lost"]);
            }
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
                message!["the file exists: add ", Setting::Overwrite, " to replace it"],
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
