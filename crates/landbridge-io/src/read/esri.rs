//! ESRI ASCII grids.

use std::collections::HashMap;
use std::ops::Range;

use crate::error::{Error, Result, bail};
use crate::geo::transform::Transform;
use crate::message::quoted;
use crate::raster::Raster;
use crate::raster::format::Format;
use crate::raster::number::{Number, parse_decimal};
use crate::raster::stream::{RowDecoder, Stream};
use crate::raster::values::{Block, SampleType, Values};
use crate::read::check_claim;
use crate::read::input::{Input, Reader};
use crate::read::lines::Words;

const KEYS: [&str; 11] = [
    "ncols",
    "nrows",
    "xllcorner",
    "yllcorner",
    "xllcenter",
    "yllcenter",
    "cellsize",
    "dx",
    "dy",
    "nodata_value",
    "nodata",
];

pub(super) fn is_header_key(word: &str) -> bool {
    KEYS[..7].contains(&word)
}

pub(super) fn open(input: Input<'static>) -> Result<Raster<'static>> {
    let Decoder { header, shape, words } = Decoder::new(&input)?;
    // Each value takes a character and a space.
    let least_bytes = 2 * shape.0 as u128 * shape.1 as u128;
    check_claim(shape, least_bytes, input.len()).map_err(|error| error.on_line(header["nrows"].1))?;

    let value = |key: &str| header.get(key).map(|&(value, _)| value);
    let missing = |key: &str| Error::data(format_args!("the header has no {key}")).on_line(words.line());
    let width = value("dx").or(value("cellsize")).ok_or_else(|| missing("cellsize"))?;
    let height = value("dy").or(value("cellsize")).ok_or_else(|| missing("dy"))?;
    if !(width > 0.0 && height > 0.0) {
        bail!(line words.line() => "the header's cell size must be above 0");
    }
    let edge = |axis: &str, size: f64| {
        let centre = value(&format!("{axis}llcenter")).map(|centre| centre - size / 2.0);
        value(&format!("{axis}llcorner")).or(centre).ok_or_else(|| missing(&format!("{axis}llcorner")))
    };
    let origin = [edge("x", width)?, edge("y", height)? + shape.0 as f64 * height];

    let mut raster = Raster::new(
        Format::EsriAscii,
        shape,
        SampleType::Float(8),
        Stream::new(shape.1, move || Decoder::new(&input)),
    )?;
    raster.georeference.transform = Some(Transform::new(origin, [width, 0.0], [0.0, -height])?);
    raster.nodata = nodata(&header).map(Number::Float);
    Ok(raster)
}

/// Each value with its line.
type Header = HashMap<&'static str, (f64, usize)>;

fn nodata(header: &Header) -> Option<f64> {
    header.get("nodata_value").or(header.get("nodata")).map(|&(value, _)| value)
}

struct Decoder {
    header: Header,
    shape: (usize, usize),
    words: Words<Reader<'static>>,
}

impl Decoder {
    fn new(input: &Input<'static>) -> Result<Self> {
        let (mut words, mut header) = (Words::new(input.reader(0)), HashMap::new());
        while let Some(word) = words.peek()?
            && let Some(&key) = KEYS.iter().find(|key| word.eq_ignore_ascii_case(key.as_bytes()))
        {
            words.take(key.len());
            let Some(value) = next_number(&mut words)? else {
                bail!(line words.line() => "the file ends after {key}")
            };
            if header.insert(key, (value, words.line())).is_some() {
                bail!(line words.line() => "the header has {key} twice");
            }
        }
        let side = |key: &str| match header.get(key) {
            Some(&(side, _)) if side >= 1.0 && side.fract() == 0.0 => Ok(side.min(1e18) as usize),
            Some(&(side, line)) => bail!(line line => "{key} must be a whole number above 0, not {side}"),
            None => bail!(line words.line() => "the header has no {key}"),
        };
        Ok(Self { shape: (side("nrows")?, side("ncols")?), header, words })
    }
}

impl RowDecoder for Decoder {
    fn decode(&mut self, rows: Range<usize>, _: Range<usize>) -> Result<Vec<Block<'static>>> {
        let (all_rows, cols) = self.shape;
        let mut values = landbridge::internal::zeroed(rows.len() * cols)?;
        // For a raster of 32-bit floats, GDAL rounds the nodata value in the cells, but not in the header.
        let nodata = nodata(&self.header).unwrap_or(f64::NAN);
        let rounded_nodata = f64::from(nodata as f32);
        for (index, value) in values.iter_mut().enumerate() {
            let Some(number) = next_number(&mut self.words)? else {
                let count = rows.start * cols + index;
                bail!(line self.words.line() => "the file is cut short: it ends after {count} of its {all_rows} x {cols} values");
            };
            *value = if number == rounded_nodata && number != 0.0 { nodata } else { number };
        }
        if rows.end == all_rows && self.words.peek()?.is_some() {
            bail!(line self.words.line() => "there are more values than the header's {all_rows} x {cols}");
        }
        Ok(vec![Block { values: Values::F64(values.into()), missing: None }])
    }
}

fn next_number(words: &mut Words<Reader<'static>>) -> Result<Option<f64>> {
    let Some(word) = words.peek()? else { return Ok(None) };
    let (len, text) = (word.len(), String::from_utf8_lossy(word));
    // ArcGIS writes decimal commas under some languages, and GRASS and R their own words for nodata.
    let number = parse_decimal(&text).filter(|_| !text.ends_with(','));
    let Some(number) = number.or(matches!(&*text, "*" | "NA" | "null").then_some(f64::NAN)) else {
        let text = quoted(&text);
        bail!(line words.line() => "{text} is not a number");
    };
    words.take(len);
    Ok(Some(number))
}
