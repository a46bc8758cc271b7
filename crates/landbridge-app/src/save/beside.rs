//! The files beside an output that programs would read with it.
//!
//! One that is left from an earlier output would give the new one a wrong place, mask or CRS, so it has to go, which
//! takes `overwrite`. One that other data may depend on is never changed, and the output is refused instead.

use std::ffi::{OsStr, OsString};
use std::fs;
use std::path::{Path, PathBuf};

use landbridge_io::error::{Result, bail};
use landbridge_io::geo::Georeference;
use landbridge_io::read::side_files::{companions, own_world_files, replaced};
use landbridge_io::write::{OutputFormat, Placement};

/// The extensions of data that takes its CRS from a `.prj` file. A world file stands for the image that it places.
const READ_WITH_PRJ: [&str; 13] =
    ["shp", "asc", "bil", "bip", "bsq", "flt", "sdat", "grd", "xyz", "tfw", "pgw", "jgw", "wld"];

/// What must happen beside an output.
#[derive(Default)]
pub(super) struct SideChanges {
    /// These files are removed.
    pub(super) stale: Vec<PathBuf>,
    /// Whether it needs a new `.prj` file.
    pub(super) writes_prj: bool,
}

impl SideChanges {
    pub(super) fn of(
        path: &Path,
        format: OutputFormat,
        position: &Georeference,
        overwrite: bool,
    ) -> Result<Self> {
        let mut changes = Self { stale: companions(path).collect(), writes_prj: false };
        let is_placed = format.placement == Placement::Within && position.transform.is_some();
        if matches!(format.placement, Placement::Within | Placement::WorldFile) {
            changes.stale.extend(own_world_files(path).filter(|_| overwrite || !is_placed));
            if let Some(shared) = replaced(path, "wld").filter(|_| !is_placed) {
                bail!(
                    "{} would give it a position that is not its own: choose another name",
                    shared.display()
                );
            }
        }
        if format.placement == Placement::Prj || is_placed && position.crs.is_none() {
            changes.settle_prj(path, position)?;
        }
        Ok(changes)
    }

    fn settle_prj(&mut self, path: &Path, position: &Georeference) -> Result<()> {
        let wanted = position.crs.as_ref().and_then(|crs| crs.prj(&drop));
        let existing = replaced(path, "prj");
        let text = existing.as_ref().map(|prj| fs::read_to_string(prj).unwrap_or_default().trim().to_owned());
        if text == wanted {
            return Ok(());
        }
        let is_other_data =
            |file: &PathBuf| file.extension() != path.extension() && !self.stale.contains(file);
        let Some(owner) =
            READ_WITH_PRJ.iter().filter_map(|extension| replaced(path, extension)).find(is_other_data)
        else {
            self.writes_prj = wanted.is_some();
            self.stale.extend(existing.filter(|_| wanted.is_none()));
            return Ok(());
        };
        // One CRS has many spellings.
        let crs = text.and_then(|text| text.parse().ok()).filter(|_| wanted.is_some());
        if crs.is_none() || position.differs_from(&Georeference { crs, ..position.clone() }, 1, 1).is_some() {
            let (prj, owner) = (path.with_extension("prj"), owner.display());
            bail!(
                "it would share {} with {owner}, which is in another CRS: choose another name",
                prj.display()
            );
        }
        Ok(())
    }
}

/// The pages that SQLite has yet to copy into a database, and their index. They would corrupt a new one.
pub(super) fn journals(database: &Path) -> impl Iterator<Item = PathBuf> {
    let beside = move |suffix| PathBuf::from(OsString::from_iter([database.as_os_str(), OsStr::new(suffix)]));
    ["-wal", "-shm", "-journal"].into_iter().map(beside).filter(|journal| journal.is_file())
}
