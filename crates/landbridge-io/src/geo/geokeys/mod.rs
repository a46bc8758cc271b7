//! A CRS as GeoTIFF stores it (OGC 19-008r4): a directory of numbered keys.

mod decoding;
mod encoding;
mod projections;

use std::ops::Range;

use serde::{Deserialize, Serialize};

/// The TIFF tags of GeoTIFF.
pub(crate) mod tag {
    pub(crate) const PIXEL_SCALE: u16 = 33550;
    pub(crate) const TIE_POINTS: u16 = 33922;
    pub(crate) const TRANSFORMATION: u16 = 34264;
    pub(crate) const KEY_DIRECTORY: u16 = 34735;
    pub(crate) const DOUBLE_PARAMS: u16 = 34736;
    pub(crate) const ASCII_PARAMS: u16 = 34737;
}

const MODEL_TYPE: u16 = 1024;
const RASTER_TYPE: u16 = 1025;
const GEOGRAPHIC_CRS: u16 = 2048;
const PROJECTED_CRS: u16 = 3072;
const PROJECTED_CITATION: u16 = 3073;

const PROJECTED_MODEL: u16 = 1;
const GEOGRAPHIC_MODEL: u16 = 2;
const PIXEL_IS_AREA: u16 = 1;
const PIXEL_IS_POINT: u16 = 2;
const USER_DEFINED: u16 = 32767;

/// How ArcGIS and GDAL store a CRS that the keys cannot express.
const WKT_PREFIX: &str = "ESRI PE String = ";

/// The content of the three tags.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(crate) struct GeoKeys {
    /// A header, then for each key: its id, the tag that holds its value or 0, a count, and an offset or value.
    pub(crate) directory: Vec<u16>,
    pub(crate) doubles: Vec<f64>,
    pub(crate) text: String,
}

impl GeoKeys {
    pub(crate) fn is_point(&self) -> bool {
        self.short(RASTER_TYPE) == Some(PIXEL_IS_POINT)
    }

    fn entry(&self, key: u16, location: u16) -> Option<Range<usize>> {
        let &[_, _, count, start] =
            self.directory.as_chunks().0.iter().skip(1).find(|entry| entry[..2] == [key, location])?;
        Some(start.into()..usize::from(start) + usize::from(count))
    }

    /// A value of 0 means that the key is undefined.
    fn short(&self, key: u16) -> Option<u16> {
        self.entry(key, 0).map(|value| value.start as u16).filter(|&value| value != 0)
    }

    /// A key that holds an EPSG code.
    fn code(&self, key: u16) -> Option<u16> {
        self.short(key).filter(|&code| code != USER_DEFINED)
    }

    fn doubles(&self, key: u16) -> Option<&[f64]> {
        self.doubles.get(self.entry(key, tag::DOUBLE_PARAMS)?)
    }

    fn double(&self, key: u16) -> Option<f64> {
        self.doubles(key)?.first().copied().filter(|value| value.is_finite())
    }

    fn text(&self, key: u16) -> Option<&str> {
        let range = self.entry(key, tag::ASCII_PARAMS)?;
        Some(self.text.get(range.start..range.end.min(self.text.len()))?.trim_end_matches('|'))
    }
}
