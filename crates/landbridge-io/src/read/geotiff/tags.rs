//! The tags that make a TIFF a GeoTIFF.

use tiff_reader::Ifd;

use crate::error::Result;
use crate::geo::Georeference;
use crate::geo::geokeys::{GeoKeys, tag};
use crate::geo::transform::Transform;
use crate::message::Warn;
use crate::raster::number::Number;
use crate::raster::scaling::Scaling;
use crate::read::auxiliary::{parse_nodata, parse_nodata_colour};
use crate::read::xml;

const GDAL_METADATA: u16 = 42112;
const GDAL_NODATA: u16 = 42113;

fn text(ifd: &Ifd, code: u16) -> &str {
    ifd.tag(code).and_then(|tag| tag.value.as_str()).unwrap_or_default()
}

pub(super) fn nodata(ifd: &Ifd, warn: Warn<'_>) -> Option<Number> {
    parse_nodata(text(ifd, GDAL_NODATA), warn)
}

/// A value for each band, which together mean nodata; or none.
pub(super) fn nodata_colour(ifd: &Ifd) -> Vec<Number> {
    let metadata = xml::parse(text(ifd, GDAL_METADATA));
    metadata.map(|metadata| parse_nodata_colour(metadata.root())).unwrap_or_default()
}

/// The scale and offset of each band.
pub(super) fn scalings(ifd: &Ifd) -> Vec<Option<Scaling>> {
    let Ok(metadata) = roxmltree::Document::parse(text(ifd, GDAL_METADATA)) else { return Vec::new() };
    Scaling::of_items(metadata.root(), ifd.samples_per_pixel().into())
}

pub(super) fn palette(ifd: &Ifd) -> Vec<[u8; 3]> {
    let Ok(Some(map)) = ifd.color_map() else { return Vec::new() };
    let channels = [map.red(), map.green(), map.blue()];
    // Levels have 16 bits, but old programs wrote 8.
    let shift = if channels.iter().copied().flatten().any(|&level| level > 255) { 8 } else { 0 };
    (0..map.len()).map(|value| channels.map(|levels| (levels[value] >> shift) as u8)).collect()
}

pub(super) fn georeference(ifd: &Ifd, warn: Warn<'_>) -> Result<Georeference> {
    let numbers = |code| ifd.tag(code).and_then(|tag| tag.value.as_f64_vec()).unwrap_or_default();
    let directory = ifd.tag(tag::KEY_DIRECTORY).and_then(|tag| tag.value.as_u16_slice()).unwrap_or_default();
    // Keys find their text by its offset in bytes, so a letter that is not UTF-8 must stay one byte long.
    let text = text(ifd, tag::ASCII_PARAMS).replace(char::REPLACEMENT_CHARACTER, "?");
    let keys = GeoKeys { directory: directory.to_vec(), doubles: numbers(tag::DOUBLE_PARAMS), text };

    let transform = match (
        &numbers(tag::PIXEL_SCALE)[..],
        &numbers(tag::TIE_POINTS)[..],
        &numbers(tag::TRANSFORMATION)[..],
    ) {
        // Like GDAL, take north as up whatever the sign of the height.
        (&[width, height, ..], &[col, row, _, x, y, _, ..], _) if width != 0.0 && height != 0.0 => Some(
            Transform::new([x - col * width, y + row * height.abs()], [width, 0.0], [0.0, -height.abs()])?,
        ),
        (_, _, &[a, b, _, x, d, e, _, y, ..]) => Some(Transform::new([x, y], [a, d], [b, e])?),
        (_, [], _) => None,
        _ => {
            warn(
                "it is placed by control points, which are not used: warp it with gdalwarp for ground units"
                    .into(),
            );
            None
        }
    };
    let transform =
        transform.map(|transform| if keys.is_point() { transform.centred_on_origin() } else { transform });
    Ok(Georeference { transform, crs: keys.into_crs() })
}
