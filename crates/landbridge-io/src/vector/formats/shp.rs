//! The shapes of a shapefile: its `.shp` and `.shx` parts (ESRI Shapefile Technical Description, 1998).
//!
//! The headers of records are big-endian and count in 16-bit words. Their content is little-endian.

use landbridge_support::memory::push;

use crate::error::{Result, bail};
use crate::vector::formats::bytes::Bytes;
use crate::vector::geometry::{Geometry, Kind};

const HEADER_LEN: usize = 100;
const BOX_LEN: usize = 32;

/// The content of each record. The index is followed where there is one, since a program that edits a shape may
/// leave the old one lying in the file.
pub(super) fn records<'a>(shp: &'a [u8], shx: Option<&[u8]>) -> Result<Vec<&'a [u8]>> {
    let mut body = after_header(shp)?;
    let mut records = Vec::new();
    if let Some(shx) = shx {
        let mut index = after_header(shx)?;
        while !index.rest.is_empty() {
            let offset = 2 * index.unsigned(4)?;
            let len = index.unsigned(4)?;
            let mut file = Bytes::big_endian(shp);
            file.take(offset)?;
            // An entry of zeros stands for no shape.
            push(&mut records, if offset == 0 && len == 0 { &[] } else { next_record(&mut file)? })?;
        }
    } else {
        while !body.rest.is_empty() {
            push(&mut records, next_record(&mut body)?)?;
        }
    }
    Ok(records)
}

/// As much of a file as its header says that it has. Some writers pad it.
fn after_header(file: &[u8]) -> Result<Bytes<'_>> {
    let mut header = Bytes::big_endian(file);
    if header.unsigned(4)? != 9994 {
        bail!("this is not a shapefile");
    }
    header.take(20)?;
    let len = 2 * header.unsigned(4)?;
    let mut bytes = Bytes::big_endian(Bytes::big_endian(file).take(len)?);
    bytes.take(HEADER_LEN)?;
    Ok(bytes)
}

fn next_record<'a>(file: &mut Bytes<'a>) -> Result<&'a [u8]> {
    let _number = file.unsigned(4)?;
    let len = 2 * file.unsigned(4)?;
    file.take(len)
}

/// Adds the shape of one record. Heights and measures come after all of x and y, so they are never reached.
pub(super) fn read(record: &[u8], geometry: &mut Geometry, feature: u32) -> Result<()> {
    let mut bytes = Bytes::little_endian(record);
    let code = if record.is_empty() { 0 } else { bytes.unsigned(4)? };
    let kind = match code {
        0 => return Ok(()),
        1 | 11 | 21 => {
            geometry.add_path(bytes.points(1, 2)?)?;
            Kind::Points
        }
        8 | 18 | 28 => {
            bytes.take(BOX_LEN)?;
            let count = bytes.unsigned(4)?;
            geometry.add_path(bytes.points(count, 2)?)?;
            Kind::Points
        }
        3 | 13 | 23 => read_paths(bytes, geometry).map(|()| Kind::Lines)?,
        5 | 15 | 25 => read_paths(bytes, geometry).map(|()| Kind::OrientedRings)?,
        31 => bail!("it is a multipatch, which ogr2ogr -nlt MULTIPOLYGON makes into polygons"),
        _ => bail!("its shape is of the unknown type {code}"),
    };
    geometry.end_part(kind, feature)
}

/// A box, the counts of paths and of points, where each path starts, and the points.
fn read_paths(mut bytes: Bytes<'_>, geometry: &mut Geometry) -> Result<()> {
    bytes.take(BOX_LEN)?;
    let path_count = bytes.unsigned(4)?;
    let point_count = bytes.unsigned(4)?;
    let mut starts = Bytes::little_endian(bytes.take(4 * path_count)?);
    let mut done = 0;
    while done < point_count {
        let end = if starts.rest.is_empty() { point_count } else { starts.unsigned(4)? };
        if !(done..=point_count).contains(&end) {
            bail!("the parts of its shape are out of order");
        }
        geometry.add_path(bytes.points(end - done, 2)?)?;
        done = end;
    }
    Ok(())
}
