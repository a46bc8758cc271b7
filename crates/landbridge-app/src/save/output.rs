//! Output files, which are checked before the work and appear whole or not at all.

use std::ffi::{OsStr, OsString};
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use atomic_write_file::AtomicWriteFile;
use landbridge_io::error::{Error, ErrorKind, Result, bail};
use landbridge_io::geo::Georeference;
use landbridge_io::geo::crs::Crs;
use landbridge_io::message::{Warn, message};
use landbridge_io::read::side_files::companions;
use landbridge_io::write::OutputFormat;

/// A file to be written.
pub(super) struct Output {
    path: PathBuf,
    /// Told by the extension.
    pub(super) format: OutputFormat,
    overwrite: bool,
    inputs: Vec<PathBuf>,
}

impl Output {
    /// Checks that `path` can be written, and is none of the `inputs`.
    pub(super) fn new(path: &Path, overwrite: bool, inputs: &[PathBuf]) -> Result<Self> {
        let format = OutputFormat::of(path).map_err(|error| error.in_file(path.display()))?;
        let mut output = Self { path: path.into(), format, overwrite, inputs: Vec::new() };
        output.protect(inputs)?;
        Ok(output)
    }

    /// Checks again that it can be written, knowing of more inputs.
    pub(super) fn protect(&mut self, inputs: &[PathBuf]) -> Result<()> {
        self.inputs.extend_from_slice(inputs);
        self.open(&self.path)
            .and_then(|probe| Ok(probe.discard()?))
            .map_err(|error| error.in_file(self.name()))
    }

    /// Its path, for messages.
    pub(super) fn name(&self) -> String {
        self.path.display().to_string()
    }

    /// Whether two outputs would land on one file.
    pub(super) fn is_same_as(&self, other: &Self) -> bool {
        let place = |output: &Self| {
            let target = link_target(&output.path);
            let folder = Path::new(".").join(&target).parent()?.canonicalize().ok()?;
            Some(folder.join(target.file_name()?))
        };
        is_same_file(&self.path, &other.path) || place(self) == place(other)
    }

    /// Checks that the format can hold the map's position.
    pub(super) fn check_position(&self, position: &Georeference) -> Result<()> {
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
        if path.is_file() && fs::read_to_string(&path).is_ok_and(|existing| existing.trim() == wkt) {
            return Ok(None);
        }
        self.stage_at(&path, |file| Ok(file.write_all(wkt.as_bytes())?))
            .map(Some)
            .map_err(|error| error.in_file(path.display()))
    }

    /// Clears away what GDAL and SQLite kept about an earlier file of this name, and would apply to the new one.
    /// GDAL's notes may be someone's work, so they go only with `overwrite`. A journal would corrupt the file.
    pub(super) fn remove_companions(&self, warn: Warn<'_>) {
        let notes = companions(&self.path).map(|file| (file, self.overwrite));
        for (file, may_remove) in notes.chain(journals(&self.path).map(|file| (file, true))) {
            let is_removed = may_remove && !self.is_input(&file) && fs::remove_file(&file).is_ok();
            let fate = if is_removed { "is removed" } else { "will be read with the new one" };
            warn(format!("{} belongs to an earlier {}, and {fate}", file.display(), self.name()).into());
        }
    }

    fn is_input(&self, path: &Path) -> bool {
        self.inputs.iter().any(|input| is_same_file(input, path))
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
        match fs::metadata(path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => {}
            Err(error) => return Err(error.into()),
            Ok(existing) if !existing.is_file() => bail!("this exists, and is not a regular file"),
            Ok(_) if self.is_input(path) => bail!("this is an input, and an output never replaces one"),
            Ok(_) if self.overwrite => {}
            Ok(_) => {
                let cause = message!["the file exists: add ", option!(overwrite), " to replace it"];
                return Err(Error::new(ErrorKind::System(io::ErrorKind::AlreadyExists), cause));
            }
        }
        // A link stays a link, to the new content.
        AtomicWriteFile::open(link_target(path)).map_err(|error| match error.kind() {
            kind @ io::ErrorKind::NotFound => {
                Error::new(ErrorKind::System(kind), "its folder does not exist")
            }
            _ => error.into(),
        })
    }
}

/// The pages that SQLite has yet to copy into a database, and their index. It keeps them beside a link's target.
fn journals(path: &Path) -> impl Iterator<Item = PathBuf> {
    let database = link_target(path).into_os_string();
    let beside = move |suffix| PathBuf::from(OsString::from_iter([&*database, OsStr::new(suffix)]));
    ["-wal", "-shm", "-journal"].into_iter().map(beside).filter(|journal| journal.is_file())
}

/// Where a chain of links ends, whether or not a file is there.
fn link_target(path: &Path) -> PathBuf {
    // Systems give up on longer chains, and a loop has been refused by then.
    const LONGEST_CHAIN: usize = 64;
    let follow = |link: &PathBuf| Some(link.parent()?.join(fs::read_link(link).ok()?));
    std::iter::successors(Some(path.to_owned()), follow).take(LONGEST_CHAIN).last().unwrap_or_default()
}

/// Comparing opens both files, and opening a named pipe would wait for ever.
fn is_same_file(a: &Path, b: &Path) -> bool {
    a.is_file() && b.is_file() && same_file::is_same_file(a, b).unwrap_or(false)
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
