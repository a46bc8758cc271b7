//! GDAL's virtual rasters, as `gdalbuildvrt` and `gdal_translate` write them.
//!
//! Only a VRT that places local files cell for cell is read. It is checked whole before any of them is opened.

mod sources;

use std::path::{Path, PathBuf};

use roxmltree::{Document, Node};

use crate::error::{Error, Result, bail};
use crate::geo::Georeference;
use crate::message::quoted;
use crate::raster::Raster;
use crate::raster::format::Format;
use crate::raster::number::Number;
use crate::raster::values::SampleType;
use crate::read::Opener;
use crate::read::auxiliary::{children, parse_crs, parse_nodata, parse_nodata_colour, text_of, transform};
use crate::read::mosaic::tiles::Tiles;
use crate::read::mosaic::vrt::sources::{BandSource, repeats_own_masks};
use crate::read::mosaic::{Mosaic, MosaicBand};

const CONVERT: &str = "Convert it with: gdal_translate -co COMPRESS=DEFLATE -co TILED=YES in.vrt out.tif";

/// One `VRTRasterBand`.
struct Band {
    sample_type: SampleType,
    nodata: Option<Number>,
    sources: Vec<BandSource>,
}

pub(in crate::read) fn open(text: &str, path: Option<&Path>, opener: Opener<'_>) -> Result<Raster<'static>> {
    let warn = &|note| opener.warn(note);
    let document = Document::parse(text.trim_start());
    let document = document.map_err(|error| Error::data(format_args!("the VRT is damaged: {error}")))?;
    let root = document.root_element();
    refuse_subclass(root)?;
    let side = |name: &str| match root.attribute(name).map(str::parse) {
        Some(Ok(side @ 1..)) => Ok(side),
        _ => bail!("the VRT has no {name} that is a whole number above 0"),
    };
    let shape: (usize, usize) = (side("rasterYSize")?, side("rasterXSize")?);
    landbridge::Grid::check_size(shape.0, shape.1)?;

    let mut nodes: Vec<_> = children(root, "VRTRasterBand").collect();
    let has_several = nodes.len() > 1;
    let alpha = nodes.pop_if(|last| has_several && text_of(*last, "ColorInterp") == Some("Alpha"));
    let Some(&first) = nodes.first() else { bail!("the VRT has no band") };
    let mask = [root, first]
        .into_iter()
        .find_map(|parent| children(parent, "MaskBand").next()?.first_element_child());
    let folder = folder_of(path)?;
    let parse = |node| Band::parse(node, &folder, opener);
    let bands = nodes.iter().copied().map(parse).collect::<Result<Vec<_>>>()?;
    let masks = [mask, alpha].into_iter().flatten().filter(|&mask| !repeats_own_masks(mask, first));
    let masks = masks.map(parse).collect::<Result<Vec<_>>>()?;

    let mut raster = assemble(&bands, shape, opener, opener.options.nodata_value())?;
    for mask in masks {
        raster = raster.masked_by(assemble(&[mask], shape, opener, None)?)?;
    }
    if children(root, "GCPList").next().is_some() {
        warn("its control points are not used: warp it with gdalwarp for ground units".into());
    }
    let crs = text_of(root, "SRS").and_then(|text| parse_crs(text, warn));
    raster.georeference = Georeference { transform: transform(root)?, crs };
    raster.palette = palette(first);
    Ok(raster.masked_by_colour(parse_nodata_colour(root)))
}

/// The folder that relative names start from. As in GDAL, it is not that of a link to the VRT.
fn folder_of(path: Option<&Path>) -> Result<PathBuf> {
    let Some(path) = path else { return Ok(PathBuf::new()) };
    let path = if path.is_symlink() { path.canonicalize()? } else { path.into() };
    Ok(path.parent().map(Into::into).unwrap_or_default())
}

/// Refuses warped rasters, pixel functions and the like.
fn refuse_subclass(node: Node<'_, '_>) -> Result<()> {
    match node.attribute("subClass") {
        None | Some("VRTSourcedRasterBand") => Ok(()),
        Some(kind) => bail!(
            "the VRT computes its cells, as a {}, and does not just place files. {CONVERT}",
            quoted(kind)
        ),
    }
}

impl Band {
    fn parse(node: Node<'_, '_>, folder: &Path, opener: Opener<'_>) -> Result<Self> {
        refuse_subclass(node)?;
        let sample_type = match node.attribute("dataType").unwrap_or("Byte") {
            "Byte" | "UInt8" => SampleType::BYTE,
            "UInt16" => SampleType::Unsigned(2),
            "UInt32" => SampleType::Unsigned(4),
            "UInt64" => SampleType::Unsigned(8),
            "Int8" => SampleType::Signed(1),
            "Int16" => SampleType::Signed(2),
            "Int32" => SampleType::Signed(4),
            "Int64" => SampleType::Signed(8),
            "Float16" => SampleType::Float(2),
            "Float32" => SampleType::Float(4),
            "Float64" => SampleType::Float(8),
            other => {
                bail!("the VRT's type {} is not an integer or a float. {CONVERT} -ot Float32", quoted(other))
            }
        };
        let warn = &|note| opener.warn(note);
        let nodata = text_of(node, "NoDataValue").or(text_of(node, "NodataValue"));
        let nodata = nodata.and_then(|text| parse_nodata(text, warn));
        let sources = sources::of(node).map(|source| BandSource::parse(source, folder, warn));
        Ok(Self { sample_type, nodata, sources: sources.collect::<Result<_>>()? })
    }
}

/// `named_nodata` is the user's, which replaces all that the files declare.
fn assemble(
    bands: &[Band],
    shape: (usize, usize),
    opener: Opener<'_>,
    named_nodata: Option<Number>,
) -> Result<Raster<'static>> {
    let paths: Vec<_> =
        bands.iter().flat_map(|band| &band.sources).map(|source| source.path.clone()).collect();
    let tiles = Tiles::new(&paths, None, opener)?;
    let layer = |band: &Band| {
        let mut pieces = Vec::new();
        for source in &band.sources {
            if let Some(mut piece) = source.piece(&tiles, shape, band.nodata)? {
                piece.nodata = named_nodata.or(piece.nodata);
                pieces.push(piece);
            }
        }
        Ok(MosaicBand { pieces, nodata: named_nodata.or(band.nodata) })
    };
    let layers = bands.iter().map(layer).collect::<Result<_>>()?;
    let sample_type = bands.iter().fold(bands[0].sample_type, |so_far, band| so_far.union(band.sample_type));
    Mosaic { tiles, layers, sample_type }.into_raster(Format::Vrt, shape)
}

fn palette(band: Node<'_, '_>) -> Vec<[u8; 3]> {
    let level =
        |entry: Node<'_, '_>, name| entry.attribute(name).and_then(|level| level.parse().ok()).unwrap_or(0);
    let entries = children(band, "ColorTable").flat_map(|table| children(table, "Entry"));
    entries.map(|entry| ["c1", "c2", "c3"].map(|name| level(entry, name))).collect()
}
