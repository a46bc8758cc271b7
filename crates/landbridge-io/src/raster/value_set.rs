//! Values as users name them: `41,42,50..59`, or the symbols `.G`.

use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};
use crate::message::quoted;
use crate::raster::nodata::nodata_range;
use crate::raster::number::Number;
use crate::raster::values::Sample;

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

    pub fn holds(&self, value: Number) -> bool {
        self.ranges.iter().any(|&(low, high)| low <= value && value <= high)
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
}
