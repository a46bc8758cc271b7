//! The definitions of EPSG codes, from a table that `scripts/make_epsg_table.py` builds.
//!
//! terrio-crs has a table too, which cannot stand in for this one. For a withdrawn code it gives the definition of
//! another CRS, and it unpacks 7 MB to find one code, which every run on a GeoTIFF would pay for.

use std::io::{BufRead, BufReader};

use terrio_crs::SpatialRef;

/// Lines of a code and its well-known text, in order of code.
static TABLE: &[u8] = include_bytes!("epsg.txt.gz");

fn entries() -> impl Iterator<Item = (u32, String)> {
    let lines = BufReader::new(flate2::bufread::GzDecoder::new(TABLE)).lines().map_while(Result::ok);
    lines.filter_map(|line| {
        line.split_once(' ').and_then(|(code, wkt)| Some((code.parse().ok()?, wkt.to_owned())))
    })
}

/// The well-known text of a CRS.
pub(super) fn definition(code: u32) -> Option<String> {
    entries().find(|&(other, _)| other >= code).filter(|&(found, _)| found == code).map(|(_, wkt)| wkt)
}

/// The well-known text of a code that our own table lacks: a compound CRS's, or one of ESRI's.
pub(super) fn other_definition(code: u32) -> Option<String> {
    SpatialRef::from_epsg(code).or_else(|_| SpatialRef::from_esri(code)).ok()?.wkt
}

/// The text of some CRS that is built on the ellipsoid, datum or unit with this code.
pub(super) fn definition_with(code: u16) -> Option<String> {
    let authority = format!("AUTHORITY[\"EPSG\",\"{code}\"]]");
    entries().map(|(_, wkt)| wkt).find(|wkt| wkt.contains(&authority))
}
