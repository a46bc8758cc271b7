//! Where a map's values come from: its files or its array, and the edits to them.

use std::io;
use std::path::{self, Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::SystemTime;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, ValueHint};
use landbridge::Control;
use landbridge_io::error::{Error, Result};
use landbridge_io::geo::units::GroundScale;
use landbridge_io::message::{Warn, message};
use landbridge_io::raster::Raster;
use landbridge_io::raster::format::Format;
use landbridge_io::read::ReadOptions;
use landbridge_io::vector::shapes::Shapes;

use crate::amount;
use crate::landscape::blank;
use crate::landscape::edits::{Burnt, EditOptions, burn_all};
use crate::landscape::study_area::StudyArea;
use crate::options::input::{Input, Place, one_value};
use crate::options::whole;

#[derive(Args, Clone, Default)]
#[command(next_help_heading = "Reading the map")]
pub struct MapSource {
    /// A GeoTIFF, VRT, ESRI ASCII, PNG, PBM, PGM, .npy, Moving AI or text file; several tiles; - for standard input; or shapes, as regions on a blank map
    #[arg(value_name = "MAP", required = true, value_hint = ValueHint::FilePath, help_heading = None)]
    pub map: Vec<Input>,
    /// Replaces the file's nodata value
    #[arg(long, value_name = "VALUE", allow_hyphen_values = true)]
    pub nodata: Option<String>,
    /// The band to read, from 1
    #[arg(long, value_name = "N", value_parser = whole::<usize>(1))]
    pub band: Option<usize>,
    /// The size of a cell, as S or W,H, in metres or such as 5mm; replaces the file's
    #[arg(long, value_name = "SIZE", value_parser = amount::cell_size)]
    pub cell_size: Option<[f64; 2]>,
    /// Settles the format: geotiff, vrt, asc, png, pnm, npy, movingai, text, numbers or symbols
    #[arg(long)]
    pub format: Option<Format>,
    /// Settles whether the first line of a text grid is a header
    #[arg(long, value_name = "ANSWER", value_parser = PossibleValuesParser::new(["yes", "no"]).map(|answer| answer == "yes"))]
    pub header: Option<bool>,
    #[command(flatten)]
    pub edits: EditOptions,
    #[arg(skip)]
    pub place: Place,
}

impl MapSource {
    /// The paths that name the map.
    pub fn paths(&self) -> Vec<PathBuf> {
        let files = self.map.iter().filter_map(Input::path);
        files.map(|path| if path == "-" { "/dev/stdin".into() } else { path.into() }).collect()
    }

    /// The shapes that stand in the place of a map. What says how to read a grid makes a text file one.
    pub(super) fn shapes(&self) -> Option<&Input> {
        let [input] = &self.map[..] else { return None };
        Some(input).filter(|input| input.is_shapes() && self.format.is_none() && self.header.is_none())
    }

    /// The size that makes `raster`, which it opened, a flat map. On a blank map the size has made the cells, and must
    /// not also hide that a projection such as Mercator stretches them.
    pub(super) fn flat_cell_size(&self, raster: &Raster<'_>) -> Result<Option<[f64; 2]>> {
        let is_stretched = self.shapes().is_some()
            && GroundScale::new(&raster.georeference, raster.shape(), None, &drop)?.cell_area.is_none();
        Ok(self.cell_size.filter(|_| !is_stretched))
    }

    /// All the files that `raster`, which it opened, is made from.
    pub(super) fn files(&self, raster: &Raster<'_>) -> Vec<PathBuf> {
        [self.paths(), raster.files.clone(), self.edits.files()].concat()
    }

    /// The map before its edits.
    pub(super) fn open_whole(&self, control: &Control, warn: Warn<'_>) -> Result<Raster<'static>> {
        let Self { format, header, band, .. } = *self;
        let options =
            ReadOptions { format, header, band, nodata: self.nodata.clone(), control: control.clone() };
        let mut raster = match &self.map[..] {
            [input] if self.shapes().is_some() => {
                blank::around(Shapes::open(&input.shapes(option!(map))?, control)?, self.cell_size)?
            }
            [Input::Array(_)] if format.is_some() || header.is_some() => {
                let cause =
                    message![option!(format), " and ", option!(header), " apply to a file, not to an array"];
                return Err(Error::usage(cause));
            }
            [Input::Array(array)] => {
                let mut raster = array.raster()?;
                band.map_or(Ok(()), |band| raster.choose_band(band))?;
                raster
            }
            [input] if input.is_standard_input() => {
                Raster::from_reader(io::stdin().lock(), "standard input", &options, warn)?
            }
            inputs if inputs.iter().any(Input::is_standard_input) => {
                return Err(Error::usage("standard input cannot be one of several files of a map"));
            }
            _ => Raster::open_all(&self.paths(), &options, warn)?,
        };
        self.place.apply(&mut raster)?;
        self.replace_nodata(&mut raster)?;
        Ok(raster)
    }

    /// NaN is always nodata, so naming it replaces nothing.
    pub fn replace_nodata(&self, raster: &mut Raster<'_>) -> Result<()> {
        let named = self.nodata.as_ref().map(|text| one_value(text, &raster.alphabet, option!(nodata)));
        let named = named.transpose().map_err(|error| error.in_file(&raster.name))?;
        // A scaled band has had its nodata taken out, since that is a stored number.
        let named = named.filter(|_| raster.stored.is_none());
        raster.nodata = named.filter(|value| !value.is_nan()).or(raster.nodata);
        Ok(())
    }

    /// The same source, for use after the working folder may have changed from `folder`.
    pub fn in_folder(mut self, folder: &Path) -> Self {
        let clip = self.edits.clip.iter_mut().filter(|clip| !clip.path().is_some_and(StudyArea::is_box));
        for input in self.map.iter_mut().chain(clip) {
            if let Input::Text(path) = input {
                *path = folder.join(&path).into();
            }
        }
        self
    }
}

/// The way back to a map's values, which a landscape does not hold. Only a few calls need them.
#[derive(Clone)]
pub enum MapValues {
    Open(Arc<Mutex<Raster<'static>>>),
    /// The stamps show whether its files have changed.
    Closed(Box<MapSource>, Vec<Stamp>),
}

impl MapValues {
    pub(super) fn closed(source: &MapSource, raster: &Raster<'_>) -> Self {
        let stamps = source.files(raster).iter().filter_map(|file| Stamp::of(file)).collect();
        let folder = std::env::current_dir().unwrap_or_default();
        Self::Closed(Box::new(source.clone().in_folder(&folder)), stamps)
    }

    pub(super) fn lend<T>(
        &self,
        burns: &[Burnt],
        control: &Control,
        work: impl FnOnce(&mut Raster<'_>) -> Result<T>,
    ) -> Result<T> {
        match self {
            Self::Open(raster) => work(&mut raster.lock().unwrap_or_else(PoisonError::into_inner)),
            Self::Closed(source, stamps) => {
                if let Some(stamp) = stamps.iter().find(|stamp| stamp.is_outdated()) {
                    return Err(
                        Error::data("it has changed since it was labelled").in_file(stamp.path.display())
                    );
                }
                // Its warnings were given when it was first read.
                let (map, _) = source.edits.clip(
                    source.open_whole(control, &drop)?,
                    source.cell_size,
                    control,
                    &drop,
                )?;
                work(&mut burn_all(map, burns))
            }
        }
    }
}

/// What shows that a file has been written to.
#[derive(Clone, PartialEq)]
pub struct Stamp {
    path: PathBuf,
    len: u64,
    modified: SystemTime,
}

impl Stamp {
    fn of(path: &Path) -> Option<Self> {
        let metadata = path.metadata().ok()?;
        Some(Self {
            path: path::absolute(path).ok()?,
            len: metadata.len(),
            modified: metadata.modified().ok()?,
        })
    }

    /// A file that is gone gets the error of opening it.
    fn is_outdated(&self) -> bool {
        Self::of(&self.path).is_some_and(|now| now != *self)
    }
}
