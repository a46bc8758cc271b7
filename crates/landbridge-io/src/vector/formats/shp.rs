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
///
/// Some programs write a wrong length in a header, and some pad the file with zeros. So the records that are there
/// count, and the length only tells of a file that is cut short between two records.
pub(super) fn records<'a>(shp: &'a [u8], shx: Option<&[u8]>) -> Result<Vec<&'a [u8]>> {
    let (mut body, shp_len) = after_header(shp)?;
    let is_padding = |rest: &[u8]| rest.iter().all(|&byte| byte == 0 || byte == 0x1a);
    let mut records = Vec::new();
    let Some(shx) = shx else {
        while !is_padding(body.rest) {
            push(&mut records, next_record(&mut body)?)?;
        }
        if shp_len > shp.len() {
            bail!("the file is cut short, or its header is wrong and it has no .shx file to tell by");
        }
        return Ok(records);
    };
    let (mut index, shx_len) = after_header(shx)?;
    while !index.rest.is_empty() && (shx.len() - index.rest.len() < shx_len || !is_padding(index.rest)) {
        let offset = 2 * index.unsigned(4)?;
        let len = index.unsigned(4)?;
        let mut file = Bytes::big_endian(shp);
        file.take(offset)?;
        // An entry of zeros stands for no shape.
        push(&mut records, if offset == 0 && len == 0 { &[] } else { next_record(&mut file)? })?;
        body.rest = if file.rest.len() < body.rest.len() { file.rest } else { body.rest };
    }
    if shx_len > shx.len() && !is_padding(body.rest) {
        bail!("its .shx file is cut short");
    }
    if records.iter().map(|record| record.len()).sum::<usize>() > 2 * shp.len() {
        bail!("its .shx file is damaged: it names the same shapes over and over");
    }
    Ok(records)
}

/// What follows the header, and the length that the header gives for the file.
fn after_header(file: &[u8]) -> Result<(Bytes<'_>, usize)> {
    let mut bytes = Bytes::big_endian(file);
    if bytes.unsigned(4)? != 9994 {
        bail!("this is not a shapefile");
    }
    bytes.take(20)?;
    let len = 2 * bytes.unsigned(4)?;
    bytes.take(HEADER_LEN - 28)?;
    Ok((bytes, len))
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
