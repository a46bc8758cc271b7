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
        // A compound CRS names its horizontal part first.
        let code = text.split([',', '+', '&']).find_map(from_code).filter(|_| !text.contains('['));
        match code.or_else(|| Self::from_wkt(text)).or_else(|| arcinfo::parse(text)) {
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
    Crs::from_epsg(match last.trim() {
        "CRS84" | "CRS84H" => 4326,
        "CRS83" => 4269,
        "CRS27" => 4267,
        code => code.parse().ok().filter(|_| has_authority)?,
    })
}
