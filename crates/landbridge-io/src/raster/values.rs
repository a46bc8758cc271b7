//! Values in the type that their file stores them in.

use std::borrow::Cow;
use std::ops::Range;

use bytemuck::Pod;
use landbridge::internal::zeroed;

use crate::error::Result;
use crate::raster::number::Number;

/// A type that cells are stored in.
pub trait Sample: Pod + PartialOrd + Send + Sync {
    const TYPE: SampleType;

    /// The least and greatest values of this type within `low..=high`, if it has any.
    fn within(low: Number, high: Number) -> Option<(Self, Self)>;

    /// The value as people would write it.
    fn number(self) -> Number;

    fn to_f64(self) -> f64;

    /// The nearest value; for an integer, towards 0.
    fn from_f64(value: f64) -> Self;

    /// Equal for equal values, and for no others.
    fn key(self) -> u64;

    fn from_key(key: u64) -> Self;

    #[inline(always)]
    fn is_nan(self) -> bool {
        self.partial_cmp(&self).is_none()
    }
}

macro_rules! integer_samples {
    ($kind:ident: $($type:ty)*) => {$(
        impl Sample for $type {
            const TYPE: SampleType = SampleType::$kind(size_of::<Self>());
            fn within(low: Number, high: Number) -> Option<(Self, Self)> {
                let (least, most) = (low.to_int(f64::ceil).max(Self::MIN.into()), high.to_int(f64::floor).min(Self::MAX.into()));
                (low <= high && least <= most).then_some((least as Self, most as Self))
            }
            fn number(self) -> Number { Number::Int(self.into()) }
            fn to_f64(self) -> f64 { self as f64 }
            fn from_f64(value: f64) -> Self { value as Self }
            fn key(self) -> u64 { self as u64 }
            fn from_key(key: u64) -> Self { key as Self }
        }
    )*};
}
integer_samples!(Unsigned: u8 u16 u32 u64);
integer_samples!(Signed: i8 i16 i32 i64);

macro_rules! float_samples {
    ($($type:ty)*) => {$(
        impl Sample for $type {
            const TYPE: SampleType = SampleType::Float(size_of::<Self>());
            fn within(low: Number, high: Number) -> Option<(Self, Self)> {
                Some((low.to_f64() as Self, high.to_f64() as Self))
            }
            // Through text, so that a 32-bit 0.1 is 0.1 and not 0.10000000149.
            fn number(self) -> Number { Number::Float(self.to_string().parse().unwrap_or(f64::NAN)) }
            fn to_f64(self) -> f64 { self.into() }
            fn from_f64(value: f64) -> Self { value as Self }
            // Adding 0 makes -0 into 0.
            fn key(self) -> u64 { (self + 0.0).to_bits().into() }
            fn from_key(key: u64) -> Self { Self::from_bits(key as _) }
        }
    )*};
}
float_samples!(f32 f64);

/// How a file stores one value.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum SampleType {
    Bool,
    /// With its size in bytes.
    Unsigned(usize),
    Signed(usize),
    Float(usize),
}

impl SampleType {
    pub const BYTE: Self = Self::Unsigned(1);

    pub fn size(self) -> usize {
        match self {
            Self::Bool => 1,
            Self::Unsigned(size) | Self::Signed(size) | Self::Float(size) => size,
        }
    }

    pub fn is_supported(self) -> bool {
        matches!(self.size(), 1 | 2 | 4 | 8) && self != Self::Float(1)
    }

    /// The narrowest type that holds the values of both, or else a 64-bit float.
    pub fn union(self, other: Self) -> Self {
        let joined = match (self, other) {
            (Self::Bool, wider) | (wider, Self::Bool) => wider,
            (Self::Unsigned(a), Self::Unsigned(b)) => Self::Unsigned(a.max(b)),
            (Self::Signed(a), Self::Signed(b)) => Self::Signed(a.max(b)),
            (Self::Float(a), Self::Float(b)) => Self::Float(a.max(b)),
            (Self::Signed(a), Self::Unsigned(b)) | (Self::Unsigned(b), Self::Signed(a)) => {
                Self::Signed(a.max(2 * b))
            }
            (Self::Float(size), integer) | (integer, Self::Float(size)) => {
                Self::Float(size.max(2 * integer.size()))
            }
        };
        if joined.is_supported() { joined } else { Self::Float(8) }
    }

    /// Whether it has this value; for a float, as near as it can.
    pub fn holds(self, value: Number) -> bool {
        fn has<T: Sample>(_: &[T], value: Number) -> bool {
            T::within(value, value)
                .is_some_and(|(own, _)| own.to_f64().is_finite() == value.to_f64().is_finite())
        }
        match self {
            Self::Bool => value == Number::Int(0) || value == Number::Int(1),
            _ => each_type!(&Values::from_bytes(self, Cow::Borrowed(&[])), none => has(none, value)),
        }
    }

    /// The narrowest type that holds its values and this one too.
    pub fn holding(self, value: Number) -> Self {
        let integers = [Self::Unsigned, Self::Signed].into_iter().flat_map(|kind| [1, 2, 4, 8].map(kind));
        let mut wider = [self].into_iter().chain(integers.map(|other| self.union(other)));
        wider.find(|wider| wider.holds(value)).unwrap_or(Self::Float(8))
    }

    /// As NumPy names it.
    pub fn name(self) -> String {
        match self {
            Self::Bool => "bool".into(),
            Self::Unsigned(size) => format!("uint{}", 8 * size),
            Self::Signed(size) => format!("int{}", 8 * size),
            Self::Float(size) => format!("float{}", 8 * size),
        }
    }
}

pub enum Values<'a> {
    U8(Cow<'a, [u8]>),
    I8(Cow<'a, [i8]>),
    U16(Cow<'a, [u16]>),
    I16(Cow<'a, [i16]>),
    U32(Cow<'a, [u32]>),
    I32(Cow<'a, [i32]>),
    U64(Cow<'a, [u64]>),
    I64(Cow<'a, [i64]>),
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
        $crate::match_values!(@$mode [U8 I8 U16 I16 U32 I32 U64 I64 F32 F64] $($rest)*)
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
            SampleType::Float(2) => {
                Self::F32(cast(bytes).iter().map(|&bits| half::f16::from_bits(bits).to_f32()).collect())
            }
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

    /// Changes their type to one that holds them.
    pub fn convert(&mut self, wider: SampleType) -> Result<()> {
        fn copy<A: Sample, B: Sample>(from: &[A], to: &mut [B]) {
            for (from, to) in from.iter().zip(to) {
                // An integer's key is the same in every type that holds it.
                let is_float = matches!(B::TYPE, SampleType::Float(_));
                *to = if is_float { B::from_f64(from.to_f64()) } else { B::from_key(from.key()) };
            }
        }
        let mut converted = Self::zeros(wider, self.len())?;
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

    /// One band of values that are stored cell by cell.
    pub fn band(&self, band: usize, band_count: usize) -> Values<'static> {
        each_type!(self, values => wrap values.iter().skip(band).step_by(band_count).copied().collect())
    }

    pub fn are_zero(&self) -> Vec<bool> {
        each_type!(self, values => values.iter().map(|value| value.key() == 0).collect())
    }
}

/// The values of a rectangle of cells, in scan order.
pub struct Block<'a> {
    pub values: Values<'a>,
    /// The cells that are masked, transparent or empty, and so nodata whatever their value.
    pub missing: Option<Cow<'a, [bool]>>,
}

impl Block<'_> {
    pub fn slice(&self, range: Range<usize>) -> Block<'_> {
        Block {
            values: each_type!(&self.values, values => wrap Cow::Borrowed(&values[range.clone()])),
            missing: self.missing.as_ref().map(|missing| Cow::Borrowed(&missing[range])),
        }
    }

    #[inline]
    pub fn is_missing(&self, index: usize) -> bool {
        self.missing.as_ref().is_some_and(|missing| missing[index])
    }

    pub fn add_missing(&mut self, more: Vec<bool>) {
        match &mut self.missing {
            Some(missing) => {
                missing.to_mut().iter_mut().zip(more).for_each(|(missing, more)| *missing |= more)
            }
            None => self.missing = Some(more.into()),
        }
    }
}
