//! The attributes of features.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::raster::number::Number;

/// A column of a layer's table.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Field {
    pub name: String,
    /// Each feature has one value.
    pub values: Vec<Value>,
    /// Whether some of its text is not ASCII, in a file that does not name a known encoding.
    pub(super) has_guessed_text: bool,
}

/// One attribute of one feature. Dates and truth values are text.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Value {
    Null,
    Int(i64),
    Float(f64),
    Text(Box<str>),
}

impl Field {
    pub(super) fn named(name: impl Into<String>) -> Self {
        Self { name: name.into(), ..Self::default() }
    }
}

impl Value {
    /// The number that it is. Text is never one, even if it is all digits.
    pub fn to_f64(&self) -> Option<f64> {
        match *self {
            Self::Int(value) => Some(value as f64),
            Self::Float(value) => Some(value),
            Self::Null | Self::Text(_) => None,
        }
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Null => f.write_str("null"),
            Self::Int(value) => value.fmt(f),
            Self::Float(value) => Number::Float(*value).fmt(f),
            Self::Text(text) => text.fmt(f),
        }
    }
}
