//! ESRI ASCII grids.

use std::collections::HashMap;
use std::io::Read;
use std::ops::Range;

use landbridge::Control;
use landbridge_support::job::Job;
use landbridge_support::memory::zeroed;

use crate::error::{Error, Result, bail};
use crate::geo::transform::Transform;
use crate::message::{Remedy, Warn, message, quoted};
use crate::raster::Raster;
use crate::raster::format::Format;
use crate::raster::number::{Number, parse_printed};
use crate::raster::stream::{RowDecoder, Stream};
use crate::raster::values::{Block, SampleType, Values};
use crate::read::auxiliary::parse_nodata;
use crate::read::check_claim;
use crate::read::input::Content;
use crate::read::lines::{Lines, Words};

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

pub(super) fn open(content: Content, warn: Warn<'_>) -> Result<Raster<'static>> {
    let EsriDecoder { header, shape, nodata_word, words } = EsriDecoder::new(&content)?;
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

    let mut raster = Raster::new(
        Format::EsriAscii,
        shape,
        SampleType::Float(8),
        Stream::new(shape.1, move || EsriDecoder::new(&content)),
    )?;
    raster.georeference.transform = Some(Transform::new(origin, [width, 0.0], [0.0, -height])?);
    raster.nodata =
        nodata_word.and_then(|word| parse_nodata(&word, warn)).map(|value| Number::Float(value.to_f64()));
    Ok(raster)
}

/// Warns if a cell holds -9999, for a grid that declares no nodata. ArcGIS takes it for nodata, and GDAL does not.
pub(super) fn warn_of_usual_nodata(content: &Content, control: &Control, warn: Warn<'_>) -> Result<()> {
    let finder = memchr::memmem::Finder::new("-9999");
    let is_usual = |word: &[u8]| parse_printed(&String::from_utf8_lossy(word)) == Some(-9999.0);
    let job = Job::new(control, "opening", content.greatest_len() as usize);
    let mut lines = Lines::new(content.reader());
    while let Some(line) = lines.next_filled()? {
        let is_header = line[0].is_ascii_alphabetic();
        if !is_header && finder.find(line).is_some() && line.split(u8::is_ascii_whitespace).any(is_usual) {
            warn(
                message!["its header declares no nodata, so cells of -9999 are values"]
                    .advising(Remedy::Nodata(-9999), "makes them nodata"),
            );
            break;
        }
        job.advance(line.len())?;
    }
    Ok(())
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
    fn new(content: &Content) -> Result<Self> {
        let mut words = Words::new(content.reader());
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
