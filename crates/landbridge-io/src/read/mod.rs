//! Opening rasters, with one module for each format that can be read.

mod auxiliary;
mod detect;
mod esri;
mod foreign;
mod geotiff;
pub(crate) mod input;
pub mod judge;
mod lines;
mod mosaic;
mod moving_ai;
mod npy;
mod png;
mod pnm;
pub mod raw;
mod samples;
pub mod side_files;
#[cfg(test)]
mod tests;
pub mod text;
pub(crate) mod xml;

use std::io::Read;
use std::path::{Path, PathBuf};

use landbridge::Control;

use crate::error::{Error, ErrorKind, Result, bail};
use crate::message::{Message, Warn, message};
use crate::raster::Raster;
use crate::raster::format::Format;
use crate::raster::number::Number;
use crate::read::detect::detect;
use crate::read::input::{Content, Input};
use crate::read::side_files::{SideFiles, side_files, without_gz};
use crate::read::text::line::read_all;

/// The most that Deflate can shrink anything.
const DEFLATE_RATIO: u128 = 1032;

/// What settles the guesses of a reader, and lets it be cancelled.
#[derive(Debug, Clone, Default)]
pub struct ReadOptions {
    /// The format, if it is not to be detected.
    pub format: Option<Format>,
    /// Whether a text grid has a header.
    pub header: Option<bool>,
    /// The band, from 1.
    pub band: Option<usize>,
    /// What the user has named in place of the files' nodata value. It decides where one tile shows through another.
    pub nodata: Option<String>,
    /// This cancels the formats that are read whole as they are opened.
    pub control: Control,
}

impl ReadOptions {
    /// NaN is always nodata, so naming it replaces nothing.
    fn nodata_value(&self) -> Option<Number> {
        Number::parse(self.nodata.as_ref()?.trim()).filter(|value| !value.is_nan())
    }
}

impl Raster<'static> {
    /// Opens a file with its side files. Only text grids and what is compressed are read whole at this point.
    pub fn open(path: &Path, options: &ReadOptions, warn: Warn<'_>) -> Result<Self> {
        Opener::new(options, warn).open(path)?.with_options(options)
    }

    /// Opens a file of one band whose numbers are taken as they are stored, with no scale or offset.
    pub fn open_unscaled(path: &Path, options: &ReadOptions, warn: Warn<'_>) -> Result<Self> {
        Opener::new(options, warn).open(path)
    }

    /// Opens one or more files as one map. A later one lies over an earlier one, except where it is nodata.
    pub fn open_all(paths: &[PathBuf], options: &ReadOptions, warn: Warn<'_>) -> Result<Self> {
        match &expand(paths)?[..] {
            [] => Err(Error::usage("no map is named")),
            [path] => Self::open(path, options, warn),
            paths => mosaic::lattice::open(paths, Opener::new(options, warn))?.with_options(options),
        }
    }

    /// Reads a stream, such as standard input, to its end.
    pub fn from_reader(reader: impl Read, name: &str, options: &ReadOptions, warn: Warn<'_>) -> Result<Self> {
        Opener::new(options, warn)
            .read(Input::buffered(reader, &options.control), name, None)?
            .with_options(options)
    }

    fn with_options(mut self, options: &ReadOptions) -> Result<Self> {
        options.band.map_or(Ok(()), |band| self.choose_band(band))?;
        self.scaled(options.nodata_value())
    }
}

/// Replaces each pattern such as `tiles/*.tif` by the files that it matches, in order of name, as a shell does.
/// Those of Windows leave that to the program.
fn expand(paths: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    let options = glob::MatchOptions {
        case_sensitive: !cfg!(windows),
        require_literal_leading_dot: true,
        ..glob::MatchOptions::new()
    };
    for path in paths {
        let Some(pattern) = path.to_str().filter(|text| text.contains(['*', '?']) && !path.exists()) else {
            files.push(path.clone());
            continue;
        };
        let matches =
            glob::glob_with(pattern, options).map_err(|error| Error::usage(error).in_file(pattern))?;
        let count = files.len();
        for file in matches {
            files.push(file.map_err(|error| Error::from(std::io::Error::from(error)).in_file(pattern))?);
        }
        if files.len() == count {
            return Err(Error::new(ErrorKind::System(std::io::ErrorKind::NotFound), "no file matches this")
                .in_file(pattern));
        }
    }
    Ok(files)
}

/// What opening one file needs to know.
#[derive(Clone, Copy)]
struct Opener<'a> {
    options: &'a ReadOptions,
    /// A tile that is opened again has had its warnings, and gives none.
    warn: Option<Warn<'a>>,
    /// How many mosaics the file lies within.
    depth: usize,
}

impl<'a> Opener<'a> {
    fn new(options: &'a ReadOptions, warn: Warn<'a>) -> Self {
        Self { options, warn: Some(warn), depth: 0 }
    }

    fn warn(self, note: Message) {
        if let Some(warn) = self.warn {
            warn(note);
        }
    }

    fn open(self, path: &Path) -> Result<Raster<'static>> {
        let input = if path.is_dir() { Err(foreign::folder_error(path)) } else { Input::open(path) };
        let mut raster = self.read(input, &path.display().to_string(), Some(path))?;
        raster.files.splice(0..0, [path.into()].into_iter().chain(side_files(path)));
        Ok(raster)
    }

    /// Reads an input, and names it in the raster, in errors and in warnings.
    fn read(self, input: Result<Input>, name: &str, path: Option<&Path>) -> Result<Raster<'static>> {
        let warn = |note: Message| self.warn(message!["{name}: ", note]);
        let named = Opener { warn: self.warn.and(Some(&warn)), ..self };
        let read = input.and_then(|input| named.read_content(Content::new(input)?, path));
        let mut raster = read.map_err(|error| error.in_file(name))?;
        raster.name = name.into();
        Ok(raster)
    }

    fn read_content(self, content: Content, path: Option<&Path>) -> Result<Raster<'static>> {
        let ReadOptions { header, control, .. } = self.options;
        let warn = &|note| self.warn(note);
        let format = match self.options.format {
            Some(format) => format,
            None => detect(&content.head()?, path.and_then(without_gz).as_deref().or(path))?,
        };
        if header.is_some() && !matches!(format, Format::Text | Format::Numbers | Format::Symbols) {
            let format = format.name();
            return Err(Error::usage(message![
                "only a text grid may be said to have a header or none, and the format here is {format}"
            ]));
        }
        let input = || content.unpacked(control);
        let side_files = path.map(SideFiles::find).unwrap_or_default();
        match format {
            Format::GeoTiff => side_files.open(warn, |auxiliary| geotiff::open(input()?, auxiliary, warn)),
            Format::EsriAscii => esri::open(content.clone(), &side_files, warn),
            Format::Png => side_files.open(warn, |auxiliary| png::open(input()?, auxiliary)),
            Format::Pnm => side_files.open(warn, |_| pnm::open(input()?)),
            Format::Npy => npy::open(input()?),
            Format::Vrt => mosaic::vrt::open(&read_all(&input()?)?, path, self),
            Format::MovingAi => moving_ai::parse(&read_all(&input()?)?),
            Format::Text | Format::Numbers | Format::Symbols => {
                let text = read_all(&input()?)?;
                text::read(&text, format, *header, control, warn)
            }
        }
    }
}

/// Refuses a header that claims more cells than its file can hold, before anything is allocated for them.
fn check_claim((rows, cols): (usize, usize), least_bytes: u128, file_bytes: u64) -> Result<()> {
    if least_bytes > file_bytes.into() {
        bail!(
            "the file is cut short: its header claims {rows} x {cols} cells, more than its {file_bytes} bytes of data can hold"
        );
    }
    Ok(landbridge::Grid::check_size(rows, cols)?)
}
