//! The attributes of features.

use std::collections::HashMap;
use std::fmt;
use std::sync::OnceLock;

use landbridge_support::memory::{collect, push};
use serde::{Deserialize, Serialize};

use crate::error::Result;
use crate::raster::number::{Number, parse_decimal};

/// A column of a layer's table.
#[derive(Debug, Clone)]
pub struct Field {
    pub name: String,
    /// Each feature has one value.
    pub values: Vec<Value>,
}

/// One attribute of one feature. Dates and truth values are text.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Value {
    Null,
    Int(i64),
    Float(f64),
    Text(Box<str>),
}

/// All the fields of a layer. Only the values that are not null are kept, since in data such as OpenStreetMap's
/// each feature has a few of thousands of fields.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(super) struct Fields {
    sparse: Vec<SparseField>,
    /// A name leads to the first field that has it.
    positions: HashMap<String, usize>,
}

#[derive(Debug, Default, Serialize, Deserialize)]
struct SparseField {
    name: String,
    /// Each value comes after the number of its feature.
    values: Vec<(u32, Value)>,
    fault: Option<TextFault>,
    #[serde(skip)]
    whole: OnceLock<Field>,
}

/// Why a field's text may not be what was written. Each has the name of the encoding that it was read in.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) enum TextFault {
    /// The file names no encoding.
    Guessed(String),
    /// Some bytes mean nothing in the encoding, so different names may have become the same.
    Garbled(String),
}

impl Fields {
    /// Adds a field, and gives its position.
    pub(super) fn add(&mut self, name: &str) -> usize {
        self.positions.entry(name.into()).or_insert(self.sparse.len());
        self.sparse.push(SparseField { name: name.into(), ..SparseField::default() });
        self.sparse.len() - 1
    }

    /// The position of the field with this name, which is added if there is none.
    pub(super) fn position(&mut self, name: &str) -> usize {
        self.positions.get(name).copied().unwrap_or_else(|| self.add(name))
    }

    pub(super) fn names(&self) -> Vec<&str> {
        self.sparse.iter().map(|field| &*field.name).collect()
    }

    pub(super) fn name(&self, field: usize) -> &str {
        &self.sparse[field].name
    }

    pub(super) fn get(&self, field: usize, feature: u32) -> &Value {
        let values = &self.sparse[field].values;
        values
            .binary_search_by_key(&feature, |&(feature, _)| feature)
            .map_or(&Value::Null, |at| &values[at].1)
    }

    /// Features come in order, and each keeps the first value that it is given.
    pub(super) fn set(&mut self, field: usize, feature: u32, value: Value) -> Result<()> {
        let values = &mut self.sparse[field].values;
        if value != Value::Null && values.last().is_none_or(|&(last, _)| last < feature) {
            push(values, (feature, value))?;
        }
        Ok(())
    }

    /// Records a fault, unless the field is garbled already.
    pub(super) fn doubt(&mut self, field: usize, fault: impl FnOnce() -> TextFault) {
        if !matches!(self.sparse[field].fault, Some(TextFault::Garbled(_))) {
            self.sparse[field].fault = Some(fault());
        }
    }

    /// Marks the fields that have a letter in place of bytes which meant nothing in an encoding.
    pub(super) fn find_garbled(&mut self, encoding: &str) {
        let is_garbled = |(_, value): &(u32, Value)| matches!(value, Value::Text(text) if text.contains(char::REPLACEMENT_CHARACTER));
        for field in self.sparse.iter_mut().filter(|field| field.values.iter().any(is_garbled)) {
            field.fault = Some(TextFault::Garbled(encoding.into()));
        }
    }

    pub(super) fn fault(&self, field: usize) -> Option<&TextFault> {
        self.sparse[field].fault.as_ref()
    }

    /// Makes numbers of a field's text if it is all numbers, for formats whose fields have no types.
    pub(super) fn make_numbers(&mut self, field: usize, has_decimal_commas: bool) {
        let number = |value: &Value| match value {
            Value::Text(text) if is_null(text) => Some(Value::Null),
            // A code with leading zeros, or with too many digits for a number, is text.
            Value::Text(text) if text.bytes().all(|byte| byte.is_ascii_digit()) => {
                text.parse().ok().filter(|_| text.len() == 1 || !text.starts_with('0')).map(Value::Int)
            }
            Value::Text(text) if has_decimal_commas || !text.contains(',') => {
                text.parse().map(Value::Int).ok().or_else(|| parse_decimal(text).map(Value::Float))
            }
            _ => None,
        };
        let values = &mut self.sparse[field].values;
        if values.iter().all(|(_, value)| number(value).is_some()) {
            values.iter_mut().for_each(|(_, value)| *value = number(value).unwrap_or(Value::Null));
        }
    }

    /// Adds the fields of further features, whose numbers go on from `first`.
    pub(super) fn append(&mut self, other: Self, first: u32) -> Result<()> {
        for SparseField { name, values, fault, .. } in other.sparse {
            let field = self.position(&name);
            fault.into_iter().for_each(|fault| self.doubt(field, || fault));
            values.into_iter().try_for_each(|(feature, value)| self.set(field, first + feature, value))?;
        }
        Ok(())
    }

    /// Gives each feature a new number, or leaves it out.
    pub(super) fn renumber(&mut self, numbers: &[Option<u32>]) {
        for field in &mut self.sparse {
            field.values.retain_mut(|(feature, _)| {
                numbers[*feature as usize].map(|number| *feature = number).is_some()
            });
            field.whole.take();
        }
    }

    /// A field with a value for each of so many features.
    pub(super) fn whole(&self, field: usize, feature_count: u32) -> Result<&Field> {
        let SparseField { name, values: given, whole, .. } = &self.sparse[field];
        let mut values = collect((0..feature_count).map(|_| Value::Null))?;
        given.iter().for_each(|(feature, value)| values[*feature as usize] = value.clone());
        Ok(whole.get_or_init(|| Field { name: name.clone(), values }))
    }
}

/// Whether a table's text stands for no value.
pub(super) fn is_null(text: &str) -> bool {
    crate::read::text::fields::value(text).is_some_and(Number::is_nan)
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
