//! Values as users name them: `41,42,50..59`, or the symbols `.G`.

use crate::error::{Error, Result};
use crate::message::quoted;
use crate::raster::number::Number;
use crate::raster::values::Sample;

/// What a map's cells are written in.
#[derive(Debug, Clone, Default, PartialEq)]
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
pub struct ValueSet(Vec<(Number, Number)>);

impl ValueSet {
    pub fn of(value: Number) -> Self {
        Self(vec![(value, value)])
    }

    /// The values that a declared nodata value stands for. Files often hold the limit of a 32-bit float in
    /// their cells, and a rounded spelling of it in their header.
    pub fn nodata(value: Number) -> Self {
        let (float, limit) = (value.to_f64(), f64::from(f32::MAX));
        if (float.abs() / limit - 1.0).abs() > 1e-5 {
            return Self::of(value);
        }
        let limit = limit.copysign(float);
        Self(vec![(Number::Float(float.min(limit)), Number::Float(float.max(limit)))])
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
        Ok(Self(ranges))
    }

    /// A value that both sets name.
    pub fn shared_with(&self, other: &Self) -> Option<Number> {
        let mut pairs = self.0.iter().flat_map(|a| other.0.iter().map(move |b| (a, b)));
        let (a, b) = pairs.find(|(a, b)| a.0 <= b.1 && b.0 <= a.1)?;
        let ends = [if a.0 > b.0 { a.0 } else { b.0 }, if a.1 < b.1 { a.1 } else { b.1 }];
        Some(if ends[0].to_f64().is_finite() { ends[0] } else { ends[1] })
    }

    /// The ranges, in the type of a raster's values.
    pub fn ranges<T: Sample>(&self) -> impl Iterator<Item = (T, T)> {
        self.0.iter().filter_map(|&(low, high)| T::within(low, high))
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
