//! Parsing the cells of a text grid of numbers.

use std::ops::Range;

use landbridge_support::job::Job;
use landbridge_support::memory::{collect, push, reserve};

use crate::error::{Error, Result, bail};
use crate::message::{Message, Remedy, message, quoted};
use crate::raster::Raster;
use crate::raster::format::Format;
use crate::raster::number::{Number, parse_decimal};
use crate::raster::values::{Block, SampleType, Values};
use crate::read::text::fields::{self, Separator};
use crate::read::text::layout::check_width;
use crate::read::text::line::Line;

pub(super) fn parse(
    rows: &[Line<'_>],
    separator: Separator,
    columns: Range<usize>,
    job: &Job<'_>,
) -> Result<Raster<'static>> {
    let mut parser = FieldParser { separator, decimal_mark: None };
    let mut values = ValueList::default();
    let mut first_cells = 0;
    for (index, row) in rows.iter().enumerate() {
        let before = values.len();
        for (field, position) in separator.split(row.text).zip(1..).take(columns.end).skip(columns.start) {
            let value = parser.parse(field).map_err(|why| {
                Error::data(message![quoted(field), ", value {position} of the row, ", why])
                    .on_line(row.number)
            })?;
            values.push(value)?;
        }
        if index == 0 {
            first_cells = values.len();
        }
        check_width(rows, index, values.len() - before, first_cells)?;
        job.advance(row.text.len())?;
    }
    if first_cells != columns.len() {
        bail!(line rows[0].number => "this row has {first_cells} cells, but the header names {}", columns.len());
    }
    values.into_raster((rows.len(), columns.len()))
}

struct FieldParser {
    separator: Separator,
    /// All fractions must have the mark of the first.
    decimal_mark: Option<char>,
}

impl FieldParser {
    /// A field's value, or what is wrong with it.
    #[inline]
    fn parse(&mut self, field: &str) -> Result<Number, Message> {
        let (value, mark) = match fields::value(field) {
            Some(value @ Number::Int(_)) => return Ok(value),
            _ if field == "..." => {
                return Err("is where NumPy left cells out: save the array with numpy.save".into());
            }
            _ if self.separator == Separator::Nothing => {
                return Err(
                    message!["is not a digit"].advising(Remedy::ReadAs("symbols"), "reads a map of symbols")
                );
            }
            Some(value) => (value, '.'),
            None => (self.parse_decimal_comma(field)?, ','),
        };
        if field.contains(mark) && *self.decimal_mark.get_or_insert(mark) != mark {
            return Err("has another decimal mark than the values before it".into());
        }
        Ok(value)
    }

    fn parse_decimal_comma(&self, field: &str) -> Result<Number, Message> {
        match parse_decimal(field) {
            // Semicolons are what a spreadsheet writes where the comma is the decimal mark.
            Some(_) if self.separator != Separator::Mark(';') && fields::could_be_thousands(field, ',') => {
                Err("may have a decimal comma or a thousands separator: save the file without either".into())
            }
            Some(value) if self.separator != Separator::Spaces => Ok(Number::Float(value)),
            _ => Err("is not a number".into()),
        }
    }
}

/// Values in the narrowest of three types that holds them all. Only one of the three lists is in use.
#[derive(Default)]
struct ValueList {
    bytes: Vec<u8>,
    integers: Vec<i64>,
    floats: Vec<f64>,
    /// These flags reach as far as the last value that is nodata.
    missing: Vec<bool>,
}

impl ValueList {
    /// Past this, floats are too far apart to be taken for the integers that were meant.
    const EXACT_INTEGERS: f64 = 9e15;

    fn len(&self) -> usize {
        self.bytes.len() + self.integers.len() + self.floats.len()
    }

    #[inline]
    fn push(&mut self, value: Number) -> Result<()> {
        if value.is_nan() {
            self.extend_missing()?;
            push(&mut self.missing, true)?;
        }
        let whole = match value {
            Number::Int(whole) => i64::try_from(whole).ok(),
            Number::Float(float) if float.is_nan() => Some(0),
            Number::Float(float) => {
                (float.fract() == 0.0 && float.abs() < Self::EXACT_INTEGERS).then_some(float as i64)
            }
        };
        let whole = whole.filter(|_| self.floats.is_empty());
        if let Some(byte @ 0..=255) = whole
            && self.integers.is_empty()
        {
            return Ok(push(&mut self.bytes, byte as u8)?);
        }
        if !self.bytes.is_empty() {
            self.integers = collect(std::mem::take(&mut self.bytes).into_iter().map(i64::from))?;
        }
        if let Some(whole) = whole {
            return Ok(push(&mut self.integers, whole)?);
        }
        if !self.integers.is_empty() {
            self.floats = collect(std::mem::take(&mut self.integers).into_iter().map(|whole| whole as f64))?;
        }
        Ok(push(&mut self.floats, value.to_f64())?)
    }

    /// Makes `missing` as long as the values.
    fn extend_missing(&mut self) -> Result<()> {
        let added = self.len() - self.missing.len();
        reserve(&mut self.missing, added)?;
        self.missing.resize(self.len(), false);
        Ok(())
    }

    fn into_raster(mut self, shape: (usize, usize)) -> Result<Raster<'static>> {
        let has_missing = !self.missing.is_empty();
        if has_missing {
            self.extend_missing()?;
        }
        let (sample_type, values) = if !self.floats.is_empty() {
            (SampleType::Float(8), Values::F64(self.floats.into()))
        } else if !self.integers.is_empty() {
            (SampleType::Signed(8), Values::I64(self.integers.into()))
        } else {
            (SampleType::BYTE, Values::U8(self.bytes.into()))
        };
        let missing = has_missing.then(|| self.missing.into());
        Raster::from_block(Format::Numbers, shape, sample_type, Block { values, missing })
    }
}
