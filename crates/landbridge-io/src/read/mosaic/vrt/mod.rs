//! GDAL's virtual rasters, as `gdalbuildvrt` and `gdal_translate` write them.
//!
//! Only a VRT that places local files cell for cell is read. It is checked whole before any of them is opened.
//!
//! As in GDAL, only the VRT says what is nodata. A source is opaque, whatever its file declares or masks, unless it
//! has a `NODATA` or a `UseMaskBand` of its own.

mod sources;

use std::path::{Path, PathBuf};

use roxmltree::Node;

use crate::error::{Result, bail};
use crate::geo::Georeference;
use crate::message::quoted;
use crate::raster::Raster;
use crate::raster::format::Format;
use crate::raster::number::Number;
use crate::raster::scaling::Scaling;
use crate::raster::values::SampleType;
use crate::read::Opener;
use crate::read::auxiliary::{parse_crs, parse_nodata, parse_nodata_colour, transform};
use crate::read::mosaic::tiles::Tiles;
use crate::read::mosaic::vrt::sources::{BandSource, is_set};
use crate::read::mosaic::{Mosaic, MosaicBand};
use crate::read::xml::{self, children, text_of};

const CONVERT: &str = "Convert it with: gdal_translate -co COMPRESS=DEFLATE -co TILED=YES in.vrt out.tif";

/// One `VRTRasterBand`.
struct Band {
    sample_type: SampleType,
    /// The cells that no source fills hold this value.
    background: Option<Number>,
    /// This is the background, unless the VRT hides that.
    nodata: Option<Number>,
    sources: Vec<BandSource>,
}

pub(in crate::read) fn open(text: &str, path: Option<&Path>, opener: Opener<'_>) -> Result<Raster<'static>> {
    let warn = &|note| opener.warn(note);
    let document = xml::parse(text)?;
    let root = document.root_element();
    refuse_subclass(root)?;
    let side = |name: &str| match root.attribute(name).map(str::parse) {
        Some(Ok(side @ 1..)) => Ok(side),
        _ => bail!("the VRT has no {name} that is a whole number above 0"),
    };
    let shape: (usize, usize) = (side("rasterYSize")?, side("rasterXSize")?);
    landbridge::Grid::check_size(shape.0, shape.1)?;

    let nodes: Vec<_> = children(root, "VRTRasterBand").collect();
    let (Some(&first), Some(&last)) = (nodes.first(), nodes.last()) else { bail!("the VRT has no band") };
    let folder = folder_of(path)?;
    let parse = |node| Band::parse(node, &folder, opener);
    let bands = nodes.iter().copied().map(parse).collect::<Result<Vec<_>>>()?;
    let mask_of = |parent| children(parent, "MaskBand").next()?.first_element_child();
    let masks: Vec<_> = nodes.iter().map(|&node| mask_of(node).or(mask_of(root))).collect();
    let mask_bands =
        masks.iter().map(|mask| mask.map_or(Ok(Band::opaque()), parse)).collect::<Result<Vec<_>>>()?;
    let colour = parse_nodata_colour(root);

    let mut raster = assemble(&bands, shape, opener, opener.options.nodata_value())?;
    if nodes.len() > 1 && text_of(last, "ColorInterp") == Some("Alpha") {
        raster = raster.masked_by_alpha(|band| {
            bands[band].nodata.is_some() || masks[band].is_some() || !colour.is_empty()
        });
    }
    if masks.iter().any(Option::is_some) {
        raster = raster.masked_by(assemble(&mask_bands, shape, opener, None)?)?;
    }
    if children(root, "GCPList").next().is_some() {
        warn("its control points are not used: warp it with gdalwarp for ground units".into());
    }
    let crs = text_of(root, "SRS").and_then(|text| parse_crs(text, warn));
    raster.georeference = Georeference { transform: transform(root)?, crs };
    raster.palette = palette(first);
    raster.band_scalings = nodes.iter().map(|&band| Scaling::of_band(band)).collect();
    Ok(raster.masked_by_colour(colour))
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
    /// The mask of a band that has none.
    fn opaque() -> Self {
        Self {
            sample_type: SampleType::BYTE,
            background: Some(Number::Int(255)),
            nodata: None,
            sources: Vec::new(),
        }
    }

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
        let background = nodata.and_then(|text| parse_nodata(text, warn));
        let nodata = background.filter(|_| !is_set(node, "HideNoDataValue"));
        let sources = sources::of(node).map(|source| BandSource::parse(source, folder, warn));
        Ok(Self { sample_type, background, nodata, sources: sources.collect::<Result<_>>()? })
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
            if let Some(mut piece) = source.piece(&tiles, shape)? {
                piece.nodata = named_nodata.or(piece.nodata);
                pieces.push(piece);
            }
        }
        Ok(MosaicBand {
            pieces,
            background: named_nodata.or(band.background),
            nodata: named_nodata.or(band.nodata),
        })
    };
    let layers = bands.iter().map(layer).collect::<Result<_>>()?;
    let sample_type = bands.iter().fold(bands[0].sample_type, |so_far, band| so_far.union(band.sample_type));
    Mosaic { tiles, layers, sample_type, is_zero_under_pieces: true }.into_raster(Format::Vrt, shape)
}

fn palette(band: Node<'_, '_>) -> Vec<[u8; 3]> {
    let level =
        |entry: Node<'_, '_>, name| entry.attribute(name).and_then(|level| level.parse().ok()).unwrap_or(0);
    let entries = children(band, "ColorTable").flat_map(|table| children(table, "Entry"));
    entries.map(|entry| ["c1", "c2", "c3"].map(|name| level(entry, name))).collect()
}
