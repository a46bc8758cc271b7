//! ESRI ASCII grids.

use std::collections::HashMap;
use std::io::Read;
use std::ops::Range;

use landbridge_support::memory::zeroed;

use crate::error::{Error, Result, bail};
use crate::geo::transform::Transform;
use crate::message::{Warn, quoted};
use crate::raster::Raster;
use crate::raster::format::Format;
use crate::raster::number::{Number, parse_printed};
use crate::raster::stream::{RowDecoder, Stream};
use crate::raster::values::{Block, SampleType, Values};
use crate::read::auxiliary::parse_nodata;
use crate::read::check_claim;
use crate::read::input::{Content, Limited};
use crate::read::lines::Words;
use crate::read::side_files::SideFiles;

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

/// A grid that declares no nodata value has this one, by the format's own rule.
const USUAL_NODATA: f64 = -9999.0;
/// A grid may have so many bytes, and so many more for each cell. The rest could only be padding.
const HEADER_BYTES: u64 = 1 << 20;
const CELL_BYTES: u64 = 100;

pub(super) fn is_header_key(word: &str) -> bool {
    KEYS[..7].contains(&word)
}

pub(super) fn open(content: Content, side_files: &SideFiles, warn: Warn<'_>) -> Result<Raster<'static>> {
    let header = EsriDecoder::new(Box::new(content.reader().take(HEADER_BYTES)))?;
    let declares_nodata = header.nodata_word.is_some();
    let mut raster = side_files.open(warn, |_| describe(header, content, warn))?;
    if !declares_nodata && raster.nodata.is_none() {
        raster.set_band_nodata(vec![Some(Number::Float(USUAL_NODATA))]);
    }
    Ok(raster)
}

fn describe(decoder: EsriDecoder, content: Content, warn: Warn<'_>) -> Result<Raster<'static>> {
    let EsriDecoder { header, shape, nodata_word, words } = decoder;
    // Each value takes a character and a space.
    let least_bytes = 2 * shape.0 as u128 * shape.1 as u128;
    check_claim(shape, least_bytes, content.greatest_len())
        .map_err(|error| error.on_line(header["nrows"].1))?;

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

    let bytes_left = HEADER_BYTES + CELL_BYTES * shape.0 as u64 * shape.1 as u64;
    let cause = "it has over 100 bytes for each cell that its header claims: take the padding out";
    let restart = move || EsriDecoder::new(Box::new(Limited { stream: content.reader(), bytes_left, cause }));
    let mut raster =
        Raster::new(Format::EsriAscii, shape, SampleType::Float(8), Stream::new(shape.1, restart))?;
    raster.georeference.transform = Some(Transform::new(origin, [width, 0.0], [0.0, -height])?);
    raster.nodata =
        nodata_word.and_then(|word| parse_nodata(&word, warn)).map(|value| Number::Float(value.to_f64()));
    Ok(raster)
}

/// The value of each key, with its line.
type Header = HashMap<&'static str, (f64, usize)>;

struct EsriDecoder {
    header: Header,
    shape: (usize, usize),
    /// The nodata value as it is written. It need not be a number.
    nodata_word: Option<String>,
    words: Words<Box<dyn Read + Send>>,
}

impl EsriDecoder {
    fn new(text: Box<dyn Read + Send>) -> Result<Self> {
        let mut words = Words::new(text);
        let mut header = HashMap::new();
        let mut nodata_word = None;
        while let Some(word) = words.peek()?
            && let Some(&key) = KEYS.iter().find(|key| word.eq_ignore_ascii_case(key.as_bytes()))
        {
            words.take(key.len());
            if key.starts_with("nodata") {
                nodata_word = words.take_on_this_line();
                continue;
            }
            let Some(value) = next_number(&mut words, None)? else {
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
        Ok(Self { shape: (side("nrows")?, side("ncols")?), header, nodata_word, words })
    }
}

impl RowDecoder for EsriDecoder {
    fn decode(&mut self, rows: Range<usize>, _: Range<usize>) -> Result<Vec<Block<'static>>> {
        let (all_rows, cols) = self.shape;
        let mut values = zeroed(rows.len() * cols)?;
        for (index, value) in values.iter_mut().enumerate() {
            let Some(number) = next_number(&mut self.words, self.nodata_word.as_deref())? else {
                let count = rows.start * cols + index;
                bail!(line self.words.line() => "the file is cut short: it ends after {count} of its {all_rows} x {cols} values");
            };
            *value = number;
        }
        if rows.end == all_rows && self.words.peek()?.is_some() {
            bail!(line self.words.line() => "there are more values than the header's {all_rows} x {cols}");
        }
        Ok(vec![Block { values: Values::F64(values.into()), missing: None }])
    }
}

/// A word that means nodata gives NaN.
fn next_number(words: &mut Words<impl Read>, nodata_word: Option<&str>) -> Result<Option<f64>> {
    let Some(word) = words.peek()? else { return Ok(None) };
    let (len, text) = (word.len(), String::from_utf8_lossy(word));
    // ArcGIS writes decimal commas under some languages, and GRASS and R their own words for nodata.
    let number = parse_printed(&text).filter(|_| !text.ends_with(','));
    let is_nodata = || matches!(&*text, "*" | "NA" | "null") || nodata_word == Some(&text);
    let Some(number) = number.or_else(|| is_nodata().then_some(f64::NAN)) else {
        let text = quoted(&text);
        bail!(line words.line() => "{text} is not a number");
    };
    words.take(len);
    Ok(Some(number))
}
