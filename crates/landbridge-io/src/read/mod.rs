//! One module for each format that can be read.

mod esri;
mod geotiff;
mod input;
pub mod judge;
mod lines;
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

use std::io::Read;
use std::path::Path;

use landbridge::Control;

use crate::error::{Error, Result, bail};
use crate::message::{Message, Setting, Warn, message};
use crate::raster::Raster;
use crate::raster::format::Format;
use crate::read::input::Input;
use crate::read::text::line::{decode, read_all};

/// The most that Deflate can shrink anything.
const DEFLATE_RATIO: u128 = 1032;

/// What settles the guesses of a reader, and lets it be cancelled.
#[derive(Debug, Clone, Default)]
pub struct ReadOptions {
    /// The format, if it is not to be detected.
    pub format: Option<Format>,
    /// Whether the first line of a text grid is a header.
    pub header: Option<bool>,
    /// The band, from 1.
    pub band: Option<usize>,
    /// For the formats that are read whole as they are opened.
    pub control: Control,
}

impl Raster<'static> {
    /// Opens a file with its side files. Only text grids are read whole at this point.
    pub fn open(path: &Path, options: &ReadOptions, warn: Warn<'_>) -> Result<Self> {
        let name = path.display().to_string();
        let input = Input::open(path).map_err(|error| error.in_file(&name))?;
        Self::from_input(input, name, Some(path), options, warn)
    }

    /// Reads a stream, such as standard input, to its end.
    pub fn from_reader(reader: impl Read, name: &str, options: &ReadOptions, warn: Warn<'_>) -> Result<Self> {
        let input = Input::buffered(reader).map_err(|error| error.in_file(name))?;
        Self::from_input(input, name.into(), None, options, warn)
    }

    fn from_input(
        input: Input<'static>,
        name: String,
        path: Option<&Path>,
        options: &ReadOptions,
        warn: Warn<'_>,
    ) -> Result<Self> {
        let warn = |note: Message| warn(message!["{name}: ", note]);
        let mut raster = read(input, path, options, &warn).map_err(|error| error.in_file(&name))?;
        raster.name = name;
        if let Some(path) = path {
            raster.files.push(path.into());
            raster.files.extend(side_files::side_files(path));
        }
        options.band.map_or(Ok(()), |band| raster.choose_band(band))?;
        Ok(raster)
    }
}

/// By content, and then by extension.
fn detect_format(input: &Input<'_>, path: Option<&Path>) -> Result<Format> {
    let head = input.head()?;
    let by_extension = path.and_then(|path| path.extension()?.to_str()?.parse().ok());
    Ok(match &head[..] {
        [] => bail!("the file is empty"),
        [b'I', b'I', 42 | 43, 0, ..] | [b'M', b'M', 0, 42 | 43, ..] => Format::GeoTiff,
        [0x89, b'P', b'N', b'G', ..] => Format::Png,
        [0x93, b'N', b'U', b'M', b'P', b'Y', ..] => Format::Npy,
        [0x1f, 0x8b, ..] | [b'P', b'K', 3, 4, ..] => {
            bail!("this is a compressed archive or a workbook: unpack it, or save the sheet as CSV")
        }
        [0xff, 0xd8, 0xff, ..] => {
            bail!("this is a JPEG image, whose values are not exact: save the map as PNG")
        }
        _ => {
            let text = decode(&head);
            let mut words = text.split_whitespace().map(str::to_ascii_lowercase);
            let (first, second) = (words.next().unwrap_or_default(), words.next().unwrap_or_default());
            let is_number = second.parse::<f64>().is_ok();
            match (first.as_str(), by_extension) {
                ("p1" | "p2" | "p3" | "p4" | "p5" | "p6", _) if is_number || second.starts_with('#') => {
                    Format::Pnm
                }
                ("type", _) if second == "octile" || words.any(|word| word == "height") => Format::MovingAi,
                (start, _) if start.starts_with('{') && text.contains("\"FeatureCollection\"") => {
                    bail!("this is GeoJSON, and a map is a raster: make one with gdal_rasterize")
                }
                (key, _) if is_number && esri::is_header_key(key) => Format::EsriAscii,
                (_, Some(binary @ (Format::GeoTiff | Format::Png | Format::Npy)))
                    if text.contains(['\0', '\u{fffd}']) =>
                {
                    binary
                }
                _ => Format::Text,
            }
        }
    })
}

fn read(
    input: Input<'static>,
    path: Option<&Path>,
    options: &ReadOptions,
    warn: Warn<'_>,
) -> Result<Raster<'static>> {
    let format = options.format.map_or_else(|| detect_format(&input, path), Ok)?;
    if options.header.is_some() && !matches!(format, Format::Text | Format::Numbers | Format::Symbols) {
        return Err(Error::usage(message![
            Setting::Header,
            " is for text grids, and the format here is ",
            format.name()
        ]));
    }
    let mut raster = match format {
        Format::GeoTiff => geotiff::open(input, path, warn)?,
        Format::EsriAscii => esri::open(input)?,
        Format::Png => png::open(input)?,
        Format::Pnm => pnm::open(input)?,
        Format::Npy => return npy::open(input),
        Format::MovingAi => return moving_ai::parse(&read_all(&input)?),
        Format::Text | Format::Numbers | Format::Symbols => {
            return text::read(&read_all(&input)?, format, options.header, &options.control, warn);
        }
    };
    path.map_or(Ok(()), |path| side_files::apply(path, &mut raster, warn))?;
    Ok(raster)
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
