//! Tiled, compressed GeoTIFF, written one row of tiles at a time.
//!
//! The tags are put together here because the writer crate's own builder cannot mark an image as a mask.

use std::collections::HashMap;
use std::io::{Seek, SeekFrom, Write};
use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use flate2::write::ZlibEncoder;
use landbridge::{Cell, Grid};
use landbridge_support::job::pieces;
use tiff_reader::constants::*;
use tiff_reader::{ByteOrder, Tag, TagValue};
use tiff_writer::encoder;

use crate::error::{Error, Result};
use crate::geo::geokeys::{GeoKeys, tag};
use crate::raster::scaling::Scaling;
use crate::raster::values::SampleType;
use crate::view::layer::Layer;
use crate::write::{Context, OutputFormat, Placement, Writer, check_has_cells};

pub(super) const FORMAT: OutputFormat = OutputFormat {
    marks_nodata: true,
    holds_scaling: true,
    placement: Placement::Within,
    ..OutputFormat::new(
        &["tif", "tiff"],
        Writer::Layer(|layer, context, out| write(u32::MAX.into(), layer, context, out)),
    )
};

const BYTE_ORDER: ByteOrder =
    if cfg!(target_endian = "little") { ByteOrder::LittleEndian } else { ByteOrder::BigEndian };

/// A file that could pass `classic_limit` bytes becomes a BigTIFF.
fn write(
    classic_limit: u64,
    layer: &Layer<'_>,
    context: &Context<'_>,
    out: &mut (impl Write + Seek),
) -> Result<()> {
    check_has_cells(layer)?;
    // Room for either kind of header: whether BigTIFF is needed is known only at the end.
    out.write_all(&[0; 16])?;
    let mut end = 16;
    let shape = (layer.rows, layer.cols);
    let mut values = Tiles::new(shape, layer.sample_type);
    let mut mask = Tiles::new(shape, SampleType::Bool);
    let nodata = layer.mask.as_deref();
    let (tile_rows, tile_cols) = values.tile_shape;
    let mut cells = Vec::new();
    layer.for_each_strip(tile_rows, context.control, |rows, strip, job| {
        let size = layer.sample_type.size();
        let row_bytes = layer.cols * size;
        let tiles =
            job.map(pieces(0..row_bytes, tile_cols * size), |bytes| values.encode(strip, row_bytes, bytes))?;
        values.append(tiles, out, &mut end)?;
        if let Some(nodata) = nodata {
            let (bits, row_bytes) = (valid_bits(nodata, rows, &mut cells)?, layer.cols.div_ceil(8));
            let tiles =
                job.map(pieces(0..row_bytes, tile_cols / 8), |bytes| mask.encode(&bits, row_bytes, bytes))?;
            mask.append(tiles, out, &mut end)?;
        }
        Ok(())
    })?;

    let is_big = end + 32 * values.extents.len() as u64 + (1 << 20) > classic_limit;
    let mut image_tags = [values.tags(is_big), position_tags(context)].concat();
    add_value_tags(layer, &mut image_tags);
    let mut images = vec![image_tags];
    images.extend(nodata.map(|_| mask.tags(is_big)));
    write_directories(images, is_big, out).map_err(|error| match error {
        tiff_writer::Error::Io(error) => error.into(),
        error => Error::data(error),
    })
}

/// One bit a cell, from the high end of each byte: 1 unless it is nodata.
fn valid_bits(nodata: &Grid, rows: Range<usize>, cells: &mut Vec<Cell>) -> Result<Vec<u8>> {
    let mut bits = Vec::new();
    cells.resize(nodata.cols().next_multiple_of(8), Cell::Gap);
    for row in rows {
        nodata.read_rows(row, &mut cells[..nodata.cols()])?;
        let pack = |eight: &[Cell; 8]| {
            eight.iter().fold(0, |byte, &cell| byte << 1 | u8::from(cell != Cell::Blocked))
        };
        bits.extend(cells.as_chunks().0.iter().map(pack));
    }
    Ok(bits)
}

/// The tiles of one image.
struct Tiles {
    shape: (usize, usize),
    tile_shape: (usize, usize),
    /// A mask's is `Bool`, of which a byte holds eight.
    sample_type: SampleType,
    /// The offset and length of each tile written.
    extents: Vec<(u64, u64)>,
    /// Large maps are mostly tiles of one value, which need to be compressed only once.
    plain_tiles: Mutex<HashMap<Vec<u8>, Vec<u8>>>,
}

impl Tiles {
    fn new(shape: (usize, usize), sample_type: SampleType) -> Self {
        // Sides must be multiples of 16.
        let side = |cells: usize| cells.next_multiple_of(16).min(256);
        Self {
            shape,
            tile_shape: (side(shape.0), side(shape.1)),
            sample_type,
            extents: Vec::new(),
            plain_tiles: Mutex::default(),
        }
    }

    fn bits(&self) -> usize {
        if self.sample_type == SampleType::Bool { 1 } else { 8 * self.sample_type.size() }
    }

    /// Compresses the tile at the bytes `within` of rows that are `row_bytes` long.
    fn encode(&self, strip: &[u8], row_bytes: usize, within: Range<usize>) -> Result<Vec<u8>> {
        let width = self.tile_shape.1 * self.bits() / 8;
        let mut tile = vec![0; self.tile_shape.0 * width];
        for (tile_row, row) in tile.chunks_mut(width).zip(strip.chunks(row_bytes)) {
            tile_row[..within.len()].copy_from_slice(&row[within.clone()]);
        }
        let size = self.sample_type.size();
        let plain_value = (tile[size..] == tile[..tile.len() - size]).then(|| &tile[..size]);
        let plain_tiles = || self.plain_tiles.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(known) = plain_value.and_then(|value| plain_tiles().get(value).cloned()) {
            return Ok(known);
        }
        let mut encoder = ZlibEncoder::new(Vec::new(), flate2::Compression::new(3));
        encoder.write_all(&tile)?;
        let compressed = encoder.finish()?;
        if let Some(value) = plain_value {
            plain_tiles().insert(value.into(), compressed.clone());
        }
        Ok(compressed)
    }

    fn append(&mut self, tiles: Vec<Vec<u8>>, out: &mut impl Write, end: &mut u64) -> Result<()> {
        for tile in tiles {
            out.write_all(&tile)?;
            self.extents.push((*end, tile.len() as u64));
            *end += tile.len() as u64;
        }
        Ok(())
    }

    fn tags(&self, is_big: bool) -> Vec<Tag> {
        const DEFLATE: usize = 8;
        const BLACK_IS_ZERO: usize = 1;
        const MASK: usize = 4;
        let short = |code, value: usize| Tag::new(code, TagValue::Short(vec![value as u16]));
        let long = |code, value: usize| Tag::new(code, TagValue::Long(vec![value as u32]));
        let list = |code, values: Vec<u64>| {
            Tag::new(
                code,
                if is_big {
                    TagValue::Long8(values)
                } else {
                    TagValue::Long(values.iter().map(|&value| value as u32).collect())
                },
            )
        };
        let (offsets, lengths) = self.extents.iter().copied().unzip();
        let is_mask = self.sample_type == SampleType::Bool;
        let sample_format = match self.sample_type {
            SampleType::Bool | SampleType::Unsigned(_) => 1,
            SampleType::Signed(_) => 2,
            SampleType::Float(_) => 3,
        };
        vec![
            long(TAG_NEW_SUBFILE_TYPE, if is_mask { MASK } else { 0 }),
            long(TAG_IMAGE_WIDTH, self.shape.1),
            long(TAG_IMAGE_LENGTH, self.shape.0),
            short(TAG_BITS_PER_SAMPLE, self.bits()),
            short(TAG_COMPRESSION, DEFLATE),
            short(TAG_PHOTOMETRIC_INTERPRETATION, if is_mask { MASK } else { BLACK_IS_ZERO }),
            short(TAG_SAMPLES_PER_PIXEL, 1),
            short(TAG_PLANAR_CONFIGURATION, 1),
            long(TAG_TILE_WIDTH, self.tile_shape.1),
            long(TAG_TILE_LENGTH, self.tile_shape.0),
            list(TAG_TILE_OFFSETS, offsets),
            list(TAG_TILE_BYTE_COUNTS, lengths),
            short(TAG_SAMPLE_FORMAT, sample_format),
        ]
    }
}

/// The palette, the scale and the nodata value.
fn add_value_tags(layer: &Layer<'_>, tags: &mut Vec<Tag>) {
    const PALETTE: u16 = 3;
    const GDAL_METADATA: u16 = 42112;
    const GDAL_NODATA: u16 = 42113;
    if let (SampleType::Unsigned(size @ (1 | 2)), palette @ [_, ..]) =
        (layer.sample_type, &layer.style.palette[..])
    {
        // All the reds, then the greens and the blues, in 16 bits, for every value that the type has.
        let channel = |channel: usize| {
            (0..1 << (8 * size)).map(move |value| {
                palette.get(value).map_or(0, |colour: &[u8; 3]| 257 * u16::from(colour[channel]))
            })
        };
        tags.retain(|tag| tag.code != TAG_PHOTOMETRIC_INTERPRETATION);
        tags.push(Tag::new(TAG_PHOTOMETRIC_INTERPRETATION, TagValue::Short(vec![PALETTE])));
        tags.push(Tag::new(TAG_COLOR_MAP, TagValue::Short((0..3).flat_map(channel).collect())));
    }
    if let Some(Scaling { scale, offset }) = layer.style.scaling {
        let items = [("SCALE", "scale", scale), ("OFFSET", "offset", offset)].map(|(name, role, number)| {
            format!(r#"<Item name="{name}" sample="0" role="{role}">{number}</Item>"#)
        });
        let metadata = format!("<GDALMetadata>{}</GDALMetadata>", items.concat());
        tags.push(Tag::new(GDAL_METADATA, TagValue::Ascii(metadata)));
    }
    if let Some(nodata) = layer.nodata {
        tags.push(Tag::new(GDAL_NODATA, TagValue::Ascii(nodata.to_string().to_lowercase())));
    }
    tags.sort_by_key(|tag| tag.code);
}

fn position_tags(Context { position, warn, .. }: &Context<'_>) -> Vec<Tag> {
    let doubles = |code, values: &[f64]| Tag::new(code, TagValue::Double(values.into()));
    let mut tags = position.transform.map_or(Vec::new(), |transform| {
        let ([x, y], [a, d], [b, e]) = (transform.origin, transform.across, transform.down);
        if transform.is_north_up() {
            vec![
                doubles(tag::PIXEL_SCALE, &[a, -e, 0.0]),
                doubles(tag::TIE_POINTS, &[0.0, 0.0, 0.0, x, y, 0.0]),
            ]
        } else {
            vec![doubles(
                tag::TRANSFORMATION,
                [[a, b, 0.0, x], [d, e, 0.0, y], [0.0; 4], [0.0, 0.0, 0.0, 1.0]].as_flattened(),
            )]
        }
    });
    let Some(crs) = &position.crs else { return tags };
    let Some(keys) = GeoKeys::of(crs) else {
        warn(format!("the CRS {crs} cannot be expressed in GeoTIFF, and is lost").into());
        return tags;
    };
    // Keys point into the text by bytes, which must stay where they are.
    let text: String =
        keys.text.bytes().map(|byte| if byte.is_ascii() && byte != 0 { byte.into() } else { '?' }).collect();
    tags.push(Tag::new(tag::KEY_DIRECTORY, TagValue::Short(keys.directory)));
    tags.extend((!keys.doubles.is_empty()).then(|| doubles(tag::DOUBLE_PARAMS, &keys.doubles)));
    tags.extend((!text.is_empty()).then(|| Tag::new(tag::ASCII_PARAMS, TagValue::Ascii(text))));
    tags
}

fn write_directories(
    images: Vec<Vec<Tag>>,
    is_big: bool,
    out: &mut (impl Write + Seek),
) -> tiff_writer::Result<()> {
    out.rewind()?;
    encoder::write_header(out, BYTE_ORDER, is_big)?;
    let mut link = None;
    for tags in images {
        if out.seek(SeekFrom::End(0))? % 2 == 1 {
            out.write_all(&[0])?;
        }
        let written =
            encoder::write_ifd(out, BYTE_ORDER, is_big, &tags, TAG_TILE_OFFSETS, TAG_TILE_BYTE_COUNTS, 0)?;
        match link.replace(written.next_ifd_pointer_offset) {
            None => encoder::patch_first_ifd(out, 0, BYTE_ORDER, is_big, written.ifd_offset),
            Some(link) => encoder::patch_next_ifd(out, BYTE_ORDER, is_big, link, written.ifd_offset),
        }?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::geo::Georeference;
    use crate::raster::Raster;
    use crate::read::ReadOptions;

    #[test]
    fn a_file_too_large_for_classic_tiff_is_a_bigtiff() {
        let mask: Grid = "...x ".repeat(300).parse().unwrap();
        let mut layer = Layer::new((300, 4), |_, out: &mut [u32]| {
            out.chunks_mut(4).for_each(|row| row.copy_from_slice(&[1, 0, 2, 0]));
            Ok(())
        });
        layer.mask = Some(std::borrow::Cow::Borrowed(&mask));
        let control = landbridge::Control::new();
        let context = Context { position: &Georeference::default(), control: &control, warn: &drop };
        let mut file = std::io::Cursor::new(Vec::new());
        write(0, &layer, &context, &mut file).unwrap();
        assert!(file.get_ref()[2..4].contains(&43));
        let mut raster =
            Raster::from_reader(&file.get_ref()[..], "map", &ReadOptions::default(), &drop).unwrap();
        let block = raster.hold(&control).unwrap();
        let cells = (0..1200).map(|index| (!block.is_missing(index)).then(|| block.values.key(index)));
        assert!(cells.eq([Some(1), Some(0), Some(2), None].repeat(300)));
    }
}
