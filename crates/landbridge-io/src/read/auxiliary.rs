//! GDAL's XML about a raster: its `.aux.xml`, and the parts that a VRT has in common with that.

use roxmltree::Node;

use crate::error::{Error, Result, bail};
use crate::geo::Georeference;
use crate::geo::crs::Crs;
use crate::geo::transform::Transform;
use crate::message::{Warn, message, quoted};
use crate::raster::Raster;
use crate::raster::number::{Number, parse_decimal, parse_printed};
use crate::raster::scaling::Scaling;
use crate::read::xml::{self, children, text_of};

/// What an `.aux.xml` file says. It overrides the raster.
#[derive(Default)]
pub(super) struct Auxiliary {
    position: Georeference,
    /// Bands, from 0, with their values.
    nodata: Vec<(usize, Number)>,
    nodata_colour: Vec<Number>,
    /// A `.msk` file may lie beside it.
    pub(super) has_mask_file: bool,
    scalings: Vec<(usize, Scaling)>,
}

impl Auxiliary {
    /// A part that makes no sense is left out, with a warning.
    pub(super) fn parse(text: &str, warn: Warn<'_>) -> Result<Self> {
        let document = xml::parse(text)?;
        let root = document.root_element();
        let transform = transform(root).unwrap_or_else(|error| {
            warn(error.message().and(", and is not used"));
            None
        });
        let crs =
            text_of(root, "SRS").or_else(|| esri_crs(root, warn)).and_then(|text| parse_crs(text, warn));
        let index = |band: Node<'_, '_>| band.attribute("band")?.parse::<usize>().ok()?.checked_sub(1);
        let band_nodata = |band| Some((index(band)?, parse_nodata(text_of(band, "NoDataValue")?, warn)?));
        let band_scaling = |band| Some((index(band)?, Scaling::of_band(band)?));
        Ok(Self {
            position: Georeference { transform, crs },
            nodata: children(root, "PAMRasterBand").filter_map(band_nodata).collect(),
            nodata_colour: parse_nodata_colour(root),
            has_mask_file: false,
            scalings: children(root, "PAMRasterBand").filter_map(band_scaling).collect(),
        })
    }

    pub(super) fn nodata(&self, band: usize) -> Option<Number> {
        self.nodata.iter().find(|&&(own, _)| own == band).map(|&(_, value)| value)
    }

    /// Whether the side files say in any way which cells of a band are nodata.
    pub(super) fn declares_nodata(&self, band: usize) -> bool {
        self.has_mask_file || !self.nodata_colour.is_empty() || self.nodata(band).is_some()
    }

    /// With `keeps_nodata`, the raster's own nodata value stays, if it has one.
    pub(super) fn apply(self, mut raster: Raster<'static>, keeps_nodata: bool) -> Raster<'static> {
        let own = raster.nodata;
        if !keeps_nodata || own.is_none() {
            raster.set_band_nodata((0..raster.band_count).map(|band| self.nodata(band).or(own)).collect());
        }
        let scaling = |band| self.scalings.iter().find(|(own, _)| *own == band).map(|&(_, scaling)| scaling);
        raster.band_scalings =
            (0..raster.band_count).map(|band| scaling(band).or(raster.scaling_of(band))).collect();
        let position = &mut raster.georeference;
        position.transform = self.position.transform.or(position.transform);
        position.crs = self.position.crs.or(position.crs.take());
        raster.masked_by_colour(self.nodata_colour)
    }
}

pub(super) fn transform(root: Node<'_, '_>) -> Result<Option<Transform>> {
    let Some(text) = text_of(root, "GeoTransform") else { return Ok(None) };
    let [x, a, b, y, d, e] = six_numbers(text.split(','))?;
    Transform::new([x, y], [a, d], [b, e]).map(Some)
}

pub(super) fn six_numbers<'a>(words: impl Iterator<Item = &'a str>) -> Result<[f64; 6]> {
    let numbers: Option<Vec<f64>> = words.map(|word| parse_decimal(word.trim())).collect();
    let Some(Ok(numbers)) = numbers.map(Vec::try_into) else { bail!("its transform is not six numbers") };
    Ok(numbers)
}

pub(super) fn parse_crs(text: &str, warn: Warn<'_>) -> Option<Crs> {
    text.parse().map_err(|error: Error| warn(message!["its CRS is not used: ", error.message()])).ok()
}

/// The CRS that ArcGIS has given a raster. Beside control points it is theirs, not the cells'.
fn esri_crs<'a>(root: Node<'a, '_>, warn: Warn<'_>) -> Option<&'a str> {
    let transformation = root.descendants().find(|node| node.has_tag_name("GeodataXform"))?;
    if children(transformation, "SourceGCPs").any(|points| points.first_element_child().is_some()) {
        warn("its control points are not used: warp the raster with gdalwarp for ground units".into());
        return None;
    }
    text_of(children(transformation, "SpatialReference").next()?, "WKT")
}

/// A nodata value as a header declares it. One that is not a number must not refuse a sound raster.
pub(super) fn parse_nodata(text: &str, warn: Warn<'_>) -> Option<Number> {
    let text = text.trim_matches(|c: char| c == '\0' || c.is_whitespace());
    let nodata = Number::parse(text).or_else(|| parse_printed(text).map(Number::Float));
    if nodata.is_none() && !text.is_empty() {
        warn(format!("its nodata value {} is not a number, and is not used", quoted(text)).into());
    }
    nodata
}

/// The item `NODATA_VALUES`: a value for each band, which together mean nodata.
pub(super) fn parse_nodata_colour(root: Node<'_, '_>) -> Vec<Number> {
    let is_item =
        |node: &Node<'_, '_>| node.attribute("key").or(node.attribute("name")) == Some("NODATA_VALUES");
    let text = root.descendants().find(is_item).and_then(|item| item.text()).unwrap_or_default();
    text.split_whitespace().map(Number::parse).collect::<Option<_>>().unwrap_or_default()
}
