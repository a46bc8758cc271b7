//! One value of a map, of whatever type.

use std::cmp::Ordering;
use std::fmt;

use serde::{Deserialize, Serialize};

/// A cell's value. Whole numbers are kept apart from floats, so that 64-bit classes compare exactly.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub enum Number {
    /// A whole number.
    Int(i128),
    /// Any other.
    Float(f64),
}

impl Number {
    /// Reads a number, or `true` or `false` in any case.
    pub fn parse(text: &str) -> Option<Self> {
        if let &[digit @ b'0'..=b'9'] = text.as_bytes() {
            return Some(Self::Int((digit - b'0').into()));
        }
        let truth = || ["false", "true"].iter().position(|word| text.eq_ignore_ascii_case(word));
        let whole = text.parse::<i64>().map(i128::from).or_else(|_| text.parse::<u64>().map(i128::from));
        whole
            .map(Self::Int)
            .or_else(|_| text.parse().map(Self::Float))
            .ok()
            .or_else(|| Some(Self::Int(truth()? as i128)))
    }

    /// The nearest float.
    pub fn to_f64(self) -> f64 {
        match self {
            Self::Int(value) => value as f64,
            Self::Float(value) => value,
        }
    }

    /// The nearest whole number in the direction of `round`.
    pub fn to_int(self, round: fn(f64) -> f64) -> i128 {
        match self {
            Self::Int(value) => value,
            Self::Float(value) => round(value) as i128,
        }
    }

    pub fn is_nan(self) -> bool {
        matches!(self, Self::Float(value) if value.is_nan())
    }
}

/// Reads a number whose decimal mark is a point or a comma.
#[inline]
pub fn parse_decimal(text: &str) -> Option<f64> {
    text.parse().or_else(|_| text.replacen(',', ".", 1).parse()).ok()
}

/// As [`parse_decimal`], and also infinity and NaN as Windows once printed them: `-1.#INF`, `1.#QNAN`.
#[inline]
pub(crate) fn parse_printed(text: &str) -> Option<f64> {
    parse_decimal(text).or_else(|| {
        let (number, word) = text.split_once('#')?;
        let word = word.to_ascii_uppercase();
        if word.starts_with("INF") {
            return Some(f64::INFINITY.copysign(parse_decimal(number)?));
        }
        ["QNAN", "SNAN", "IND"].iter().any(|nan| word.starts_with(nan)).then_some(f64::NAN)
    })
}

impl PartialEq for Number {
    fn eq(&self, other: &Self) -> bool {
        self.partial_cmp(other) == Some(Ordering::Equal)
    }
}

impl PartialOrd for Number {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        match (self, other) {
            (Self::Int(a), Self::Int(b)) => a.partial_cmp(b),
            _ => self.to_f64().partial_cmp(&other.to_f64()),
        }
    }
}

impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Int(value) => value.fmt(f),
            Self::Float(value) if value != 0.0 && !(1e-7..1e21).contains(&value.abs()) => {
                write!(f, "{value:e}")
            }
            Self::Float(value) => value.fmt(f),
        }
    }
}
