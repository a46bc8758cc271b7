//! Reading a CRS from text, in any of its spellings.

use std::str::FromStr;

use crate::error::{Error, Result, bail};
use crate::geo::arcinfo;
use crate::geo::crs::Crs;
use crate::message::quoted;

impl FromStr for Crs {
    type Err = Error;

    /// Reads a code such as `EPSG:32633`, well-known text, or ArcInfo's keywords.
    fn from_str(text: &str) -> Result<Self> {
        let text = text.trim();
        match from_code(text).or_else(|| Self::from_wkt(text)).or_else(|| arcinfo::parse(text)) {
            Some(crs) => Ok(crs),
            None => bail!("{} is not a known EPSG code, nor a CRS in well-known text", quoted(text)),
        }
    }
}

/// Reads `EPSG:4326`, `ESRI:54009`, or the OGC's longer forms such as `urn:ogc:def:crs:EPSG::4326`.
fn from_code(text: &str) -> Option<Crs> {
    let words: Vec<_> = text.split([':', '/']).map(str::to_ascii_uppercase).collect();
    let (last, before) = words.split_last()?;
    let has_authority = before.iter().any(|word| word == "EPSG" || word == "ESRI");
    Crs::from_epsg(if last == "CRS84" { 4326 } else { last.parse().ok().filter(|_| has_authority)? })
}
