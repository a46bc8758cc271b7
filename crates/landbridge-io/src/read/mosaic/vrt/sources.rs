//! The sources of a VRT's band: each a rectangle of a file, and the rectangle that it goes to.

use std::ops::Range;
use std::path::{Path, PathBuf};

use roxmltree::Node;

use crate::error::{Error, Result, bail};
use crate::message::{Warn, quoted};
use crate::raster::number::Number;
use crate::raster::window::Window;
use crate::read::auxiliary::parse_nodata;
use crate::read::mosaic::tiles::Tiles;
use crate::read::mosaic::vrt::CONVERT;
use crate::read::mosaic::{Piece, PieceContent};
use crate::read::xml::{children, text_of};

/// How far from whole cells a rectangle may be. GDAL works them out from rounded coordinates.
const TOLERANCE: f64 = 0.01;
/// Past any map's side, and small enough to add without overflow.
const FARTHEST: f64 = 1e12;

pub(super) struct BandSource {
    pub(super) path: PathBuf,
    /// Bands count from 0.
    band: usize,
    /// The first shift is of the rows, and the second of the columns.
    shifts: [Shift; 2],
    content: PieceContent,
    nodata: Option<Number>,
    uses_mask: bool,
}

/// Along one axis, `len` cells of the file from `from` on go to those of the VRT from `to` on.
#[derive(Clone, Copy)]
struct Shift {
    from: i64,
    to: i64,
    len: i64,
}

impl Shift {
    /// The first cell in the file and the cells in the VRT, of those that are within both.
    fn within(self, file_len: usize, vrt_len: usize) -> Option<(usize, Range<usize>)> {
        let first = 0.max(-self.from).max(-self.to);
        let end = self.len.min(file_len as i64 - self.from).min(vrt_len as i64 - self.to);
        (first < end)
            .then(|| ((self.from + first) as usize, (self.to + first) as usize..(self.to + end) as usize))
    }
}

pub(super) fn of<'a, 'i>(band: Node<'a, 'i>) -> impl Iterator<Item = Node<'a, 'i>> {
    band.children().filter(|node| node.tag_name().name().ends_with("Source"))
}

/// Whether an element has a child that says yes, in any of the ways that GDAL takes.
pub(super) fn is_set(node: Node<'_, '_>, name: &'static str) -> bool {
    text_of(node, name)
        .is_some_and(|text| !["0", "no", "false", "off"].contains(&&*text.to_ascii_lowercase()))
}

impl BandSource {
    pub(super) fn parse(source: Node<'_, '_>, folder: &Path, warn: Warn<'_>) -> Result<Self> {
        let line = || source.document().text_pos_at(source.range().start).row as usize;
        Self::parse_parts(source, folder, warn).map_err(|error| error.on_line(line()))
    }

    fn parse_parts(source: Node<'_, '_>, folder: &Path, warn: Warn<'_>) -> Result<Self> {
        let path = local_path(source, folder)?;
        let name = path.display();
        if changes_values(source) {
            bail!("the VRT changes the values of {name}, and does not just place them. {CONVERT}");
        }
        let band = text_of(source, "SourceBand").unwrap_or("1");
        let (content, band) = match (band.strip_prefix("mask"), constant(source)) {
            (Some(rest), _) => (PieceContent::Mask, rest.strip_prefix(',').unwrap_or("1")),
            (None, Some(value)) => (PieceContent::Constant(value), band),
            (None, None) => (PieceContent::Values, band),
        };
        let Ok(band @ 1..) = band.parse::<usize>() else {
            bail!("{} is not the number of a band of {name}. {CONVERT}", quoted(band))
        };
        let shift = |offset, size| {
            let (from, to) = (span(source, "SrcRect", offset, size)?, span(source, "DstRect", offset, size)?);
            let ([from, len], [to, to_len]) = match (from, to) {
                (Some(from), Some(to)) => (from, to),
                (None, None) => ([0.0, FARTHEST], [0.0, FARTHEST]),
                _ => bail!("the source {name} has only one of SrcRect and DstRect. {CONVERT}"),
            };
            if (len - to_len).abs() > TOLERANCE {
                bail!("the VRT resamples {name}, from {len} cells to {to_len}. {CONVERT}");
            }
            if [from, to, len].iter().any(|cells| (cells - cells.round()).abs() > TOLERANCE) {
                bail!("the cells of {name} do not line up with the VRT's, so it resamples them. {CONVERT}");
            }
            Ok(Shift { from: from.round() as i64, to: to.round() as i64, len: len.round() as i64 })
        };
        let shifts = [shift("yOff", "ySize")?, shift("xOff", "xSize")?];
        let is_complex = !source.has_tag_name("SimpleSource");
        let nodata =
            text_of(source, "NODATA").filter(|_| is_complex).and_then(|text| parse_nodata(text, warn));
        let uses_mask = is_complex && nodata.is_none() && is_set(source, "UseMaskBand");
        Ok(Self { path, band: band - 1, shifts, content, nodata, uses_mask })
    }

    /// What it gives to a band of `shape` , unless it lies outside.
    pub(super) fn piece(&self, tiles: &Tiles, shape: (usize, usize)) -> Result<Option<Piece>> {
        let tile = tiles.index(&self.path);
        let facts = tiles.facts(tile);
        let Some(&file_nodata) = facts.nodata.get(self.band) else {
            let cause =
                format!("the VRT takes its band {}, but it has {}", self.band + 1, facts.nodata.len());
            return Err(Error::data(cause).in_file(self.path.display()));
        };
        // A band's mask takes in its nodata value, and an alpha band is its own mask.
        let nodata = match self.content {
            _ if !self.uses_mask => self.nodata,
            PieceContent::Mask => None,
            _ if !facts.bands.contains(&self.band) => Some(Number::Int(0)),
            _ => file_nodata,
        };
        let rows = self.shifts[0].within(facts.shape.0, shape.0);
        let cols = self.shifts[1].within(facts.shape.1, shape.1);
        Ok(rows.zip(cols).map(|((row, rows), (col, cols))| Piece {
            tile,
            band: self.band,
            corner: (row, col),
            place: Window { rows, cols },
            content: self.content,
            nodata,
            is_masked: self.uses_mask,
        }))
    }
}

/// The source's file. GDAL also takes addresses, archives, network shares, drivers' prefixes and whole VRTs here.
fn local_path(source: Node<'_, '_>, folder: &Path) -> Result<PathBuf> {
    let Some(name) = text_of(source, "SourceFilename") else {
        bail!("a source of the VRT names no file. {CONVERT}")
    };
    // One letter before a colon is a drive of Windows.
    let has_prefix = name
        .split_once(':')
        .is_some_and(|(prefix, _)| prefix.len() > 1 && !prefix.contains(['/', '\\', '.']));
    let is_special = ["/vsi", "//", "\\\\", "/\\", "\\/", "<"].iter().any(|start| name.starts_with(start));
    if has_prefix || is_special || name.contains("://") {
        bail!("the VRT names {}, which is not a local file, and is not followed. {CONVERT}", quoted(name));
    }
    let is_relative = children(source, "SourceFilename")
        .flat_map(|node| node.attributes())
        .any(|attribute| attribute.name().eq_ignore_ascii_case("relativeToVRT") && attribute.value() == "1");
    Ok(if is_relative { folder.join(name) } else { name.into() })
}

fn number_in(source: Node<'_, '_>, name: &'static str) -> Option<f64> {
    text_of(source, name).map(|text| text.parse().unwrap_or(f64::NAN))
}

/// `gdalbuildvrt -addalpha` marks where a file lies by multiplying it by 0 and adding 255.
fn constant(source: Node<'_, '_>) -> Option<Number> {
    (number_in(source, "ScaleRatio") == Some(0.0))
        .then(|| Number::Float(number_in(source, "ScaleOffset").unwrap_or(0.0)))
}

fn changes_values(source: Node<'_, '_>) -> bool {
    let is_scaled = number_in(source, "ScaleOffset").is_some_and(|offset| offset != 0.0)
        || number_in(source, "ScaleRatio").is_some_and(|ratio| ratio != 1.0);
    !matches!(source.tag_name().name(), "SimpleSource" | "ComplexSource" | "AveragedSource")
        || ["LUT", "Exponent", "ColorTableComponent"].into_iter().any(|name| text_of(source, name).is_some())
        || is_scaled && constant(source).is_none()
}

/// The offset and size of a rectangle along one axis, if the source has that rectangle.
fn span(source: Node<'_, '_>, rectangle: &'static str, offset: &str, size: &str) -> Result<Option<[f64; 2]>> {
    let Some(node) = children(source, rectangle).next() else { return Ok(None) };
    let number = |name: &str| match node.attribute(name).map(|text| text.trim().parse::<f64>()) {
        Some(Ok(number)) if number.abs() <= FARTHEST => Ok(number),
        _ => bail!("the {rectangle} has no usable {name}"),
    };
    Ok(Some([number(offset)?, number(size)?]))
}
