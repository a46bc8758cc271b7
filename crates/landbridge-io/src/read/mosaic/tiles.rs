//! The files of a mosaic, of which only a few are open at a time.

use std::cell::Cell;
use std::collections::{HashMap, VecDeque};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use landbridge_support::job::Job;

use crate::error::{Result, bail};
use crate::geo::Georeference;
use crate::raster::Raster;
use crate::raster::format::Format;
use crate::raster::number::Number;
use crate::raster::scaling::Scaling;
use crate::raster::source::Stacking;
use crate::raster::value_set::Alphabet;
use crate::raster::values::SampleType;
use crate::read::{Opener, ReadOptions};

/// How many tiles stay open: in a map, in a VRT within it, and so on. Deeper VRTs are refused, and with them
/// one that names itself.
const OPEN_TILES: [usize; 4] = [32, 3, 1, 1];
/// Tiles tend to share their faults, so only the first few warnings are given.
const MOST_WARNINGS: usize = 5;

/// What is known of a tile while it is closed.
pub(super) struct TileFacts {
    pub(super) path: PathBuf,
    pub(super) format: Format,
    pub(super) shape: (usize, usize),
    pub(super) sample_type: SampleType,
    /// Each band has its own nodata value.
    pub(super) nodata: Vec<Option<Number>>,
    pub(super) scalings: Vec<Option<Scaling>>,
    /// These are the bands that are not alpha.
    pub(super) bands: Range<usize>,
    pub(super) position: Georeference,
    pub(super) palette: Vec<[u8; 3]>,
    pub(super) window_shape: (usize, usize),
    pub(super) stacking: Stacking,
    is_sequential: bool,
    files: Vec<PathBuf>,
}

pub(super) struct Tiles {
    facts: Vec<TileFacts>,
    indices: HashMap<PathBuf, usize>,
    options: ReadOptions,
    /// How many mosaics lie around this one.
    depth: usize,
    /// The open tiles have their indices, and the one that was used last is at the back.
    open: Mutex<VecDeque<(usize, Arc<Raster<'static>>)>>,
}

impl Tiles {
    /// Opens each file once, to learn what it holds, and closes it. `format` is theirs, if it is known.
    pub(super) fn new(paths: &[PathBuf], format: Option<Format>, opener: Opener<'_>) -> Result<Self> {
        if opener.depth >= OPEN_TILES.len() {
            bail!("it names itself, or VRTs lie more than {} deep within each other", OPEN_TILES.len());
        }
        let options = ReadOptions { format, ..opener.options.clone() };
        let warnings = Cell::new(0);
        let warn = |note| {
            if warnings.replace(warnings.get() + 1) < MOST_WARNINGS {
                opener.warn(note);
            }
        };
        let inner = Opener { options: &options, warn: opener.warn.and(Some(&warn)), depth: opener.depth + 1 };
        let job = Job::new(&opener.options.control, "opening", paths.len());
        let mut facts = Vec::new();
        let mut indices = HashMap::new();
        // One file may be named in many ways.
        let mut real_indices = HashMap::new();
        for path in paths {
            let index =
                *real_indices.entry(path.canonicalize().unwrap_or(path.clone())).or_insert(facts.len());
            if index == facts.len() {
                facts.push(TileFacts::read(path, inner).map_err(|error| error.in_file(path.display()))?);
            }
            indices.insert(path.to_owned(), index);
            job.advance(1)?;
        }
        if let more @ 1.. = warnings.get().saturating_sub(MOST_WARNINGS) {
            opener.warn(format!("{more} more warnings about the tiles are left out").into());
        }
        Ok(Self { facts, indices, options, depth: opener.depth, open: Mutex::default() })
    }

    /// The index of one of the paths that were given.
    pub(super) fn index(&self, path: &Path) -> usize {
        self.indices[path]
    }

    pub(super) fn facts(&self, index: usize) -> &TileFacts {
        &self.facts[index]
    }

    pub(super) fn files(&self) -> Vec<PathBuf> {
        self.facts.iter().flat_map(|tile| tile.files.clone()).collect()
    }

    pub(super) fn any_is_sequential(&self) -> bool {
        self.facts.iter().any(|tile| tile.is_sequential)
    }

    /// A tile, which is opened if it is not open. That may close the one that has gone unused for longest.
    pub(super) fn get(&self, index: usize) -> Result<Arc<Raster<'static>>> {
        let open = &mut *self.open.lock().unwrap_or_else(PoisonError::into_inner);
        let tile = match open.iter().position(|&(other, _)| other == index).and_then(|at| open.remove(at)) {
            Some((_, tile)) => tile,
            None => {
                let opener = Opener { options: &self.options, warn: None, depth: self.depth + 1 };
                Arc::new(opener.open(&self.facts[index].path)?)
            }
        };
        if open.len() == OPEN_TILES[self.depth] {
            open.pop_front();
        }
        open.push_back((index, tile.clone()));
        Ok(tile)
    }
}

impl TileFacts {
    fn read(path: &Path, opener: Opener<'_>) -> Result<Self> {
        // A pipe could not be opened again, and a device might never end.
        if !path.metadata()?.is_file() && !path.is_dir() {
            bail!("a part of a map must be an ordinary file");
        }
        let tile = opener.open(path)?;
        if tile.alphabet != Alphabet::Numbers {
            bail!("a map of symbols cannot be a part of a larger map");
        }
        Ok(Self {
            path: path.into(),
            format: tile.format,
            shape: tile.shape(),
            sample_type: tile.sample_type,
            nodata: (0..tile.band_count).map(|band| tile.nodata_of(band)).collect(),
            scalings: (0..tile.band_count).map(|band| tile.scaling_of(band)).collect(),
            bands: tile.bands.clone(),
            window_shape: tile.window_shape(),
            stacking: tile.stacking,
            is_sequential: tile.is_sequential(),
            position: tile.georeference,
            palette: tile.palette,
            files: tile.files,
        })
    }
}
