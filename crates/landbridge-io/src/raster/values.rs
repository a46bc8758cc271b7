//! Values in the type that their file stores them in.

use std::borrow::Cow;
use std::ops::Range;

use bytemuck::Pod;
use half::f16;
use landbridge_support::memory::{collect, zeroed};
use serde::{Deserialize, Serialize};

use crate::error::Result;
use crate::raster::nodata::Nodata;
use crate::raster::number::Number;
pub use crate::raster::sample::{Sample, SampleType};

#[derive(Serialize, Deserialize)]
pub enum Values<'a> {
    U8(Cow<'a, [u8]>),
    I8(Cow<'a, [i8]>),
    U16(Cow<'a, [u16]>),
    I16(Cow<'a, [i16]>),
    U32(Cow<'a, [u32]>),
    I32(Cow<'a, [i32]>),
    U64(Cow<'a, [u64]>),
    I64(Cow<'a, [i64]>),
    F16(Cow<'a, [f16]>),
    F32(Cow<'a, [f32]>),
    F64(Cow<'a, [f64]>),
}

/// Evaluates an expression for the slice in a [`Values`]. With `=> wrap`, the result is wrapped the same way.
#[macro_export]
macro_rules! match_values {
    ($values:expr, $slice:ident => wrap $body:expr) => {
        $crate::match_values!(@all wrap $values, $slice, $body)
    };
    ($values:expr, $slice:ident => $body:expr) => {
        $crate::match_values!(@all plain $values, $slice, $body)
    };
    (@all $mode:ident $($rest:tt)*) => {
        $crate::match_values!(@$mode [U8 I8 U16 I16 U32 I32 U64 I64 F16 F32 F64] $($rest)*)
    };
    (@plain [$($type:ident)*] $values:expr, $slice:ident, $body:expr) => {
        match $values { $($crate::raster::values::Values::$type($slice) => $body,)* }
    };
    (@wrap [$($type:ident)*] $values:expr, $slice:ident, $body:expr) => {
        match $values { $($crate::raster::values::Values::$type($slice) => $crate::raster::values::Values::$type($body),)* }
    };
}
pub use match_values as each_type;

impl<'a> Values<'a> {
    /// From bytes in this machine's order. They are borrowed where they can be.
    pub fn from_bytes(sample_type: SampleType, bytes: Cow<'a, [u8]>) -> Self {
        fn cast<T: Pod>(bytes: Cow<'_, [u8]>) -> Cow<'_, [T]> {
            match bytes {
                Cow::Borrowed(bytes) if let Ok(values) = bytemuck::try_cast_slice(bytes) => {
                    Cow::Borrowed(values)
                }
                _ => Cow::Owned(bytemuck::pod_collect_to_vec(&bytes)),
            }
        }
        match sample_type {
            SampleType::Bool => Self::U8(bytes.iter().map(|&byte| byte.min(1)).collect()),
            SampleType::Unsigned(1) => Self::U8(bytes),
            SampleType::Unsigned(2) => Self::U16(cast(bytes)),
            SampleType::Unsigned(4) => Self::U32(cast(bytes)),
            SampleType::Unsigned(_) => Self::U64(cast(bytes)),
            SampleType::Signed(1) => Self::I8(cast(bytes)),
            SampleType::Signed(2) => Self::I16(cast(bytes)),
            SampleType::Signed(4) => Self::I32(cast(bytes)),
            SampleType::Signed(_) => Self::I64(cast(bytes)),
            SampleType::Float(2) => Self::F16(cast(bytes)),
            SampleType::Float(4) => Self::F32(cast(bytes)),
            SampleType::Float(_) => Self::F64(cast(bytes)),
        }
    }

    pub fn zeros(sample_type: SampleType, len: usize) -> Result<Self> {
        Ok(
            each_type!(Self::from_bytes(sample_type, Cow::Borrowed(&[])), _empty => wrap Cow::Owned(zeroed(len)?)),
        )
    }

    pub fn len(&self) -> usize {
        each_type!(self, values => values.len())
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    pub fn bytes(&self) -> &[u8] {
        each_type!(self, values => bytemuck::cast_slice(values))
    }

    pub fn bytes_mut(&mut self) -> &mut [u8] {
        each_type!(self, values => bytemuck::cast_slice_mut(values.to_mut()))
    }

    /// The type that they have in memory.
    pub fn sample_type(&self) -> SampleType {
        fn of<T: Sample>(_: &[T]) -> SampleType {
            T::TYPE
        }
        each_type!(self, values => of(values))
    }

    /// Changes their type. One that the new type lacks becomes its nearest, as in GDAL. A float that is widened
    /// stays the number that people would write, so that `0.1` still names a 32-bit 0.1.
    pub fn convert(&mut self, new: SampleType) -> Result<()> {
        fn copy<A: Sample, B: Sample>(from: &[A], to: &mut [B]) {
            let convert = |value: A| match B::TYPE {
                SampleType::Float(size) if size > A::TYPE.size() && value.to_f64().fract() != 0.0 => {
                    B::from_f64(value.number().to_f64())
                }
                SampleType::Float(_) => B::from_f64(value.to_f64()),
                // An integer's key is the same in every type that holds it.
                _ if B::TYPE.union(A::TYPE) == B::TYPE => B::from_key(value.key()),
                _ => B::from_f64(value.to_f64().round()),
            };
            from.iter().zip(to).for_each(|(&from, to)| *to = convert(from));
        }
        if self.sample_type() == new || new == SampleType::Bool {
            return Ok(());
        }
        let mut converted = Self::zeros(new, self.len())?;
        each_type!(&*self, from => each_type!(&mut converted, to => copy(from, to.to_mut())));
        *self = converted;
        Ok(())
    }

    pub fn number(&self, index: usize) -> Number {
        each_type!(self, values => values[index].number())
    }

    #[inline]
    pub fn key(&self, index: usize) -> u64 {
        each_type!(self, values => values[index].key())
    }

    /// The value of this type that has a [`Sample::key`].
    pub fn number_of_key(&self, key: u64) -> Number {
        fn decode<T: Sample>(_: &[T], key: u64) -> Number {
            T::from_key(key).number()
        }
        each_type!(self, values => decode(values, key))
    }

    /// Sets some values, if this type can hold `value`.
    pub fn fill(&mut self, range: Range<usize>, value: Number) {
        fn set<T: Sample>(values: &mut [T], value: Number) {
            if let Some((value, _)) = T::within(value, value) {
                values.fill(value);
            }
        }
        each_type!(self, values => set(&mut values.to_mut()[range], value))
    }

    /// Copies `range` of values of the same type to `start`.
    pub fn copy_from(&mut self, start: usize, other: &Values<'_>, range: Range<usize>) {
        each_type!(self, values => values.to_mut()[start..][..range.len()].copy_from_slice(&bytemuck::cast_slice(other.bytes())[range]))
    }

    /// Some bands of values that are stored cell by cell.
    pub(crate) fn into_bands(self, bands: Range<usize>, band_count: usize) -> Result<Vec<Block<'a>>> {
        if band_count == 1 {
            return Ok(vec![self.into()]);
        }
        let band = |band: usize| {
            let values = each_type!(&self, values => wrap collect(values.iter().copied().skip(band).step_by(band_count))?.into());
            Ok(values.into())
        };
        bands.map(band).collect()
    }

    pub(crate) fn are_zero(&self) -> Result<Vec<bool>> {
        Ok(each_type!(self, values => collect(values.iter().map(|value| value.key() == 0))?))
    }

    /// Which are NaN, or stand for a declared nodata value.
    pub fn are_nodata(&self, nodata: Option<Number>) -> Result<Vec<bool>> {
        Ok(each_type!(self, values => {
            let nodata = Nodata::among(values, nodata);
            collect(values.iter().map(|&value| nodata.holds(value)))?
        }))
    }
}

/// The values of a rectangle of cells, in scan order.
#[derive(Serialize, Deserialize)]
pub struct Block<'a> {
    pub values: Values<'a>,
    /// The cells that are masked, transparent or empty, and so nodata whatever their value.
    pub missing: Option<Cow<'a, [bool]>>,
}

impl<'a> From<Values<'a>> for Block<'a> {
    fn from(values: Values<'a>) -> Self {
        Self { values, missing: None }
    }
}
