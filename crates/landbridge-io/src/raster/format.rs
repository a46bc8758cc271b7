//! The formats that a raster can come from.

use std::str::FromStr;

use crate::error::{Error, Result};
use crate::message::quoted;

/// A format that can be read.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Format {
    GeoTiff,
    EsriAscii,
    Png,
    Pnm,
    Npy,
    MovingAi,
    Vrt,
    /// A text grid of numbers or of symbols, whichever it holds.
    Text,
    Numbers,
    Symbols,
}

impl Format {
    /// Each format with its name, and then the other spellings that are taken for it.
    const NAMES: [(Self, &'static [&'static str]); 10] = [
        (Self::GeoTiff, &["geotiff", "tif", "tiff"]),
        (Self::EsriAscii, &["asc", "esri"]),
        (Self::Png, &["png"]),
        (Self::Pnm, &["pnm", "pbm", "pgm"]),
        (Self::Npy, &["npy"]),
        (Self::MovingAi, &["movingai", "map"]),
        (Self::Vrt, &["vrt"]),
        (Self::Text, &["text", "txt", "csv"]),
        (Self::Numbers, &["numbers"]),
        (Self::Symbols, &["symbols"]),
    ];

    /// The name by which users choose it, and that `info` gives.
    pub fn name(self) -> &'static str {
        Self::NAMES.iter().find(|(format, _)| *format == self).map_or("", |(_, names)| names[0])
    }
}

impl FromStr for Format {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let found =
            Self::NAMES.iter().find(|(_, names)| names.iter().any(|name| name.eq_ignore_ascii_case(text)));
        found.map(|(format, _)| *format).ok_or_else(|| {
            let names = Self::NAMES.map(|(_, names)| names[0]);
            Error::usage(format_args!("{} is not one of {}", quoted(text), names.join(", ")))
        })
    }
}
