//! Output files, which are checked before the work and appear whole or not at all.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use atomic_write_file::AtomicWriteFile;
use landbridge_io::error::{Error, ErrorKind, Result, bail};
use landbridge_io::geo::Georeference;
use landbridge_io::geo::crs::Crs;
use landbridge_io::message::{Warn, message, quoted};
use landbridge_io::write::existing_layers::layers_of_others;
use landbridge_io::write::{OutputFormat, Placement, Writer};

use crate::save::beside::{SideChanges, journals};
use crate::save::in_use;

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

    /// Checks that the format can hold the map's position, and that the files beside it allow that.
    pub(super) fn check_position(&self, position: &Georeference) -> Result<SideChanges> {
        let check = || {
            (self.format.check_position)(position)?;
            let changes = SideChanges::of(&self.path, self.format, position, self.overwrite)?;
            for file in &changes.stale {
                let fault = format!("{} is from earlier data, and would be read with it", file.display());
                if self.is_input(file) {
                    bail!("{fault}: choose another name");
                } else if !self.overwrite {
                    let cause = message!["{fault}: add ", option!(overwrite), " to remove that"];
                    return Err(Error::new(ErrorKind::System(io::ErrorKind::AlreadyExists), cause));
                }
            }
            Ok(changes)
        };
        let changes = check().map_err(|error: Error| error.in_file(self.name()))?;
        if changes.writes_prj {
            let prj = self.path.with_extension("prj");
            self.open(&prj).map_err(|error| error.in_file(prj.display()))?.discard()?;
        }
        Ok(changes)
    }

    /// Checks that replacing it would lose no layer but its own, and those of the `tables` that take their place.
    pub(super) fn check_layers(&self, tables: &[&str]) -> Result<()> {
        if !(matches!(self.format.writer, Writer::Tables(_)) && self.path.is_file()) {
            return Ok(());
        }
        let mut layers = layers_of_others(&self.path).map_err(|error| error.in_file(self.name()))?;
        layers.retain(|layer| !tables.contains(&layer.as_str()));
        let Some(first) = layers.first() else { return Ok(()) };
        let more = if layers.len() > 1 { format!(" and {} more", layers.len() - 1) } else { String::new() };
        let cause = format!(
            "replacing it would lose its layer {}{more}, which another program wrote: choose another name",
            quoted(first)
        );
        Err(Error::data(cause).in_file(self.name()))
    }

    /// The `.prj` file that goes with it, unless it needs none or that is there already.
    pub(super) fn stage_prj(
        &self,
        crs: Option<&Crs>,
        changes: &SideChanges,
        warn: Warn<'_>,
    ) -> Result<Option<Staged>> {
        let Some(crs) = crs.filter(|_| self.format.placement == Placement::Prj) else { return Ok(None) };
        let Some(wkt) = crs.prj(warn) else {
            warn(message!["the CRS {crs} cannot be written as a .prj file, and is lost"]);
            return Ok(None);
        };
        let path = self.path.with_extension("prj");
        let staged =
            changes.writes_prj.then(|| self.stage_at(&path, |file| Ok(file.write_all(wkt.as_bytes())?)));
        staged.transpose().map_err(|error| error.in_file(path.display()))
    }

    /// Clears away what was kept about an earlier file of this name, and would be applied to the new one.
    pub(super) fn remove_stale(&self, changes: SideChanges, warn: Warn<'_>) {
        for file in
            changes.stale.into_iter().chain(journals(&link_target(&self.path))).filter(|file| file.exists())
        {
            let is_removed = !self.is_input(&file) && fs::remove_file(&file).is_ok();
            let fate = if is_removed { "is removed" } else { "could not be removed" };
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
        Ok(Staged { file, path: path.into(), must_be_new: !self.overwrite })
    }

    /// On Linux the file has no name until it is committed, so not even a killed process leaves it behind.
    fn open(&self, path: &Path) -> Result<AtomicWriteFile> {
        match fs::metadata(path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => {}
            Err(error) => return Err(error.into()),
            Ok(existing) if !existing.is_file() => bail!("this exists, and is not a regular file"),
            Ok(_) if self.is_input(path) => bail!("this is an input, and an output never replaces one"),
            Ok(_) if self.overwrite => in_use::check(path)?,
            Ok(_) => return Err(exists()),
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
    must_be_new: bool,
}

impl Staged {
    /// Gives the files their names. Another run may have taken one since it was checked, and a rename would replace
    /// that in silence. So each name that must be new is first claimed, which only one run can do.
    pub(super) fn commit_all(files: Vec<Self>) -> Result<()> {
        for Self { path, .. } in &files {
            in_use::check(path).map_err(|error| error.in_file(path.display()))?;
        }
        let mut claimed = Vec::new();
        let mut outcome = files.iter().filter(|file| file.must_be_new).try_for_each(|file| {
            let target = link_target(&file.path);
            let claim = File::create_new(&target).map(|_| claimed.push(target));
            claim.map_err(|error| {
                if error.kind() == io::ErrorKind::AlreadyExists { exists() } else { error.into() }
                    .in_file(file.path.display())
            })
        });
        for Self { file, path, .. } in files {
            outcome = outcome.and_then(|()| {
                file.commit().map_err(|error| Error::from(error).in_file(path.display()))?;
                claimed.retain(|target| *target != link_target(&path));
                Ok(())
            });
        }
        claimed.iter().for_each(|unused| _ = fs::remove_file(unused));
        outcome
    }
}

fn exists() -> Error {
    let cause = message!["the file exists: add ", option!(overwrite), " to replace it"];
    Error::new(ErrorKind::System(io::ErrorKind::AlreadyExists), cause)
}
