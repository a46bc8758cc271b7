//! Values as users name them: `41,42,50..59`, or the symbols `.G`.

use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};
use crate::message::quoted;
use crate::raster::number::Number;
use crate::raster::values::{Sample, SampleType};

/// What a map's cells are written in.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub enum Alphabet {
    #[default]
    Numbers,
    /// Each value is a character's code. These are the characters that occur.
    Symbols(Vec<char>),
}

impl Alphabet {
    /// The character that a value stands for, in a map of symbols.
    pub fn symbol(&self, value: Number) -> Option<char> {
        match (self, value) {
            (Self::Symbols(_), Number::Int(code)) => char::from_u32(code.try_into().ok()?),
            _ => None,
        }
    }

    pub fn describe(&self, value: Number) -> String {
        self.symbol(value).map_or_else(|| value.to_string(), |symbol| format!("'{symbol}'"))
    }
}

/// Ranges of values, each with both its ends.
#[derive(Debug, Clone, Default)]
pub struct ValueSet {
    ranges: Vec<(Number, Number)>,
    /// A declared nodata value, whose range depends on the raster's type.
    nodata: Option<Number>,
}

impl ValueSet {
    pub fn of(value: Number) -> Self {
        Self { ranges: vec![(value, value)], nodata: None }
    }

    /// The values that a declared nodata value stands for. They are one range.
    pub fn nodata(value: Number) -> Self {
        Self { ranges: Vec::new(), nodata: Some(value) }
    }

    pub fn parse(text: &str, alphabet: &Alphabet) -> Result<Self> {
        if text.is_empty() {
            return Ok(Self::default());
        }
        let ranges = match alphabet {
            Alphabet::Numbers => text.split(',').map(parse_range).collect::<Result<_>>()?,
            Alphabet::Symbols(present) => {
                // `a,b` is a list, unless the map has commas.
                let symbols = text.chars().filter(|&symbol| symbol != ',' || present.contains(&','));
                symbols.map(|symbol| Number::Int(u32::from(symbol).into())).map(|code| (code, code)).collect()
            }
        };
        Ok(Self { ranges, nodata: None })
    }

    /// A value that both sets name.
    pub fn shared_with(&self, other: &Self) -> Option<Number> {
        let mut pairs = self.ranges.iter().flat_map(|a| other.ranges.iter().map(move |b| (a, b)));
        let (a, b) = pairs.find(|(a, b)| a.0 <= b.1 && b.0 <= a.1)?;
        let ends = [if a.0 > b.0 { a.0 } else { b.0 }, if a.1 < b.1 { a.1 } else { b.1 }];
        Some(if ends[0].to_f64().is_finite() { ends[0] } else { ends[1] })
    }

    /// The ranges, in the type of a raster's values.
    pub fn ranges<T: Sample>(&self) -> impl Iterator<Item = (T, T)> {
        let ranges = self.ranges.iter().filter_map(|&(low, high)| T::within(low, high));
        ranges.chain(self.nodata.and_then(nodata_range))
    }
}

/// The values of a type that a declared nodata value stands for.
///
/// Among floats, a header and its cells often differ in their last digits: one was printed with too few, or
/// has been through a narrower type. So the range reaches as far as GDAL's does, but not to the next whole
/// number, which may be a class or an id.
pub(super) fn nodata_range<T: Sample>(nodata: Number) -> Option<(T, T)> {
    /// From here on, a value is some program's spelling of the greatest float.
    const LIMIT: f64 = 3.39999e38;
    /// From here on, a value is no class or id, and may have been printed with six digits.
    const HUGE: f64 = 1e15;

    let size = nodata.to_f64().abs();
    if !matches!(T::TYPE, SampleType::Float(_)) || !size.is_finite() {
        return T::within(nodata, nodata).filter(|_| !nodata.is_nan());
    }
    let (mut least, mut greatest) = (LIMIT, f64::MAX);
    if size < LIMIT {
        let slack = if size < HUGE { (size * 5e-7).min(0.49) } else { size * 1e-5 };
        let as_f32 = f64::from(size as f32);
        least = (size - slack).min(as_f32);
        greatest = (size + slack).max(as_f32);
        // GDAL makes 16-bit floats by cutting digits off, and NumPy by rounding.
        let rounded = T::from_f64(size);
        if rounded.to_f64() > size {
            least = least.min(T::from_key(rounded.key() - 1).to_f64());
        }
    }
    let (low, high) = if nodata.to_f64() < 0.0 { (-greatest, -least) } else { (least, greatest) };
    Some((T::from_f64(low), T::from_f64(high)))
}

fn parse_range(text: &str) -> Result<(Number, Number)> {
    let bad = |why: &str| Error::usage(format_args!("{} {why}", quoted(text.trim())));
    let number = |text: &str| {
        let number = Number::parse(text.trim()).filter(|number| !number.is_nan());
        number.ok_or_else(|| bad("is not a number or a range: write a list such as 41,42,50..59"))
    };
    let Some((low, high)) = text.split_once("..") else { return number(text).map(|value| (value, value)) };
    if high.starts_with('.') {
        return Err(bad("has three dots: write a range as 0..0.5"));
    }
    let end =
        |text: &str, open: f64| if text.trim().is_empty() { Ok(Number::Float(open)) } else { number(text) };
    let range = (end(low, f64::NEG_INFINITY)?, end(high, f64::INFINITY)?);
    if range.0 <= range.1 { Ok(range) } else { Err(bad("runs backwards")) }
}

#[cfg(test)]
mod tests {
    use half::f16;

    use super::*;

    fn ranges<T: Sample>(text: &str) -> Vec<(T, T)> {
        ValueSet::parse(text, &Alphabet::Numbers).unwrap().ranges().collect()
    }

    #[test]
    fn ranges_are_in_the_rasters_own_type() {
        assert_eq!(ranges::<u8>("41, 50..59,250..,..2"), [(41, 41), (50, 59), (250, 255), (0, 2)]);
        assert_eq!(ranges::<u8>("-1,300,0.5,1.2..1.8,1.5..3.5"), [(2, 3)]);
        assert_eq!(ranges::<u64>("18446744073709551614"), [(u64::MAX - 1, u64::MAX - 1)]);
        assert_eq!(ranges::<f32>("0.1,..-1"), [(0.1, 0.1), (f32::NEG_INFINITY, -1.0)]);
        assert_eq!(ranges::<f16>("0.1"), [(f16::from_f32(0.1), f16::from_f32(0.1))]);
    }

    #[test]
    fn a_comma_is_a_symbol_only_in_a_map_that_has_it() {
        let codes = |present: &str| {
            let set = ValueSet::parse("#,G", &Alphabet::Symbols(present.chars().collect())).unwrap();
            set.ranges::<u8>().map(|(code, _)| char::from(code)).collect::<String>()
        };
        assert_eq!([codes("#G"), codes("#,")], ["#G", "#,G"]);
    }

    #[test]
    fn what_is_no_list_is_refused() {
        for (text, cause) in [
            ("4l", "not a number"),
            ("1,,2", "not a number"),
            ("nan", "not a number"),
            ("9..1", "backwards"),
            ("0...5", "three dots"),
        ] {
            let error = ValueSet::parse(text, &Alphabet::Numbers).unwrap_err().to_string();
            assert!(error.contains(cause), "{text}: {error}");
        }
    }

    #[test]
    fn sets_name_a_value_that_they_share() {
        let set = |text| ValueSet::parse(text, &Alphabet::Numbers).unwrap();
        assert_eq!(set("1,5..9").shared_with(&set("7..")), Some(Number::Int(7)));
        assert_eq!(set("..3").shared_with(&set("..8")), Some(Number::Int(3)));
        assert_eq!(set("1,5..9").shared_with(&set("2..4")), None);
    }

    #[test]
    fn nodata_takes_in_its_other_spellings_but_no_neighbour() {
        fn is_nodata<T: Sample>(declared: f64, cell: T) -> bool {
            nodata_range(Number::Float(declared))
                .is_some_and(|(low, high): (T, T)| low <= cell && cell <= high)
        }
        assert!(is_nodata(-3.4e38, -3.39999995214436e38));
        assert!(
            is_nodata(-3.40282e38, f32::MIN)
                && is_nodata(-1.79769e308, f32::MIN)
                && is_nodata(-1.79769e308, f64::MIN)
        );
        assert!(
            is_nodata(-9999.9, -9999.900390625)
                && is_nodata(99999999.0, 1e8)
                && is_nodata(1.70141e38, 1.7014117e38f32)
        );
        assert!(is_nodata(-9999.0, f16::from_f32(-10000.0)) && is_nodata(-9999.0, f16::from_f32(-9992.0)));
        assert!(!is_nodata(-9999.0, -9999.1) && !is_nodata(9999999.0, 9999998.0) && !is_nodata(0.0, 1e-30));
        assert!(
            !is_nodata(16777217.0, 16777216u32) && !is_nodata(-3.4e38, f32::MAX) && !is_nodata(-9999.0, 0u8)
        );
        assert!(!is_nodata(f64::NAN, f32::MAX) && !is_nodata(f64::NAN, 0u8));
    }
}
