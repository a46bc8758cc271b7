//! The types that cells are stored in.

use std::borrow::Cow;

use bytemuck::Pod;
use half::f16;
use serde::{Deserialize, Serialize};

use crate::raster::number::Number;
use crate::raster::values::{Values, each_type};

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

impl Sample for f16 {
    const TYPE: SampleType = SampleType::Float(2);

    fn within(low: Number, high: Number) -> Option<(Self, Self)> {
        Some((Self::from_f64(low.to_f64()), Self::from_f64(high.to_f64())))
    }

    fn number(self) -> Number {
        let exact = f64::from(self);
        let mut short = (0..5).filter_map(|digits| format!("{exact:.digits$e}").parse().ok());
        let shortest = short.find(|&short| Self::from_f64(short) == self);
        Number::Float(shortest.filter(|_| exact.fract() != 0.0).unwrap_or(exact))
    }

    fn to_f64(self) -> f64 {
        self.into()
    }

    fn from_f64(value: f64) -> Self {
        Self::from_f64(value)
    }

    fn key(self) -> u64 {
        if self == Self::ZERO { 0 } else { self.to_bits().into() }
    }

    fn from_key(key: u64) -> Self {
        Self::from_bits(key as u16)
    }
}

/// How a file stores one value.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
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
