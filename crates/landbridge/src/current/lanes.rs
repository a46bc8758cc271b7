//! Several problems side by side, with one in each SIMD lane.
//!
//! Lanes never mix, and no sum depends on the width of the processor's vectors. So every instruction set gives the
//! same bits.

use std::ops::{Add, AddAssign, Mul, Sub, SubAssign};

use bytemuck::{Pod, Zeroable};

/// One number for each of `N` problems.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(transparent)]
pub(super) struct Lanes<T, const N: usize>(pub(super) [T; N]);

/// Room for eight lanes that does not straddle two cache lines.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(32))]
pub(super) struct Aligned([f32; 8]);

/// Called in a loop over values of type `T`, this keeps the compiler from vectorising across them if each is a vector
/// already. It would otherwise spend most of the loop on shuffling.
#[inline(always)]
pub(super) fn one_at_a_time<T>() {
    if size_of::<T>() >= 16 {
        std::hint::black_box(());
    }
}

impl<T: Pod, const N: usize> Lanes<T, N> {
    #[inline(always)]
    pub(super) fn zero() -> Self {
        Self::zeroed()
    }

    #[inline(always)]
    pub(super) fn map<U: Pod>(self, change: impl Fn(T) -> U) -> Lanes<U, N> {
        self.zip(self, |value, _| change(value))
    }

    #[inline(always)]
    pub(super) fn zip<U: Pod>(self, other: Self, combine: impl Fn(T, T) -> U) -> Lanes<U, N> {
        let mut result = Lanes::zero();
        for lane in 0..N {
            result.0[lane] = combine(self.0[lane], other.0[lane]);
        }
        result
    }
}

macro_rules! lane_by_lane {
    ($($operator:ident $method:ident $(, $assigning:ident $assign:ident)?;)*) => {$(
        impl<T: Pod + $operator<Output = T>, const N: usize> $operator for Lanes<T, N> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                self.zip(other, T::$method)
            }
        }

        $(impl<T: Pod + $operator<Output = T>, const N: usize> $assigning for Lanes<T, N> {
            #[inline(always)]
            fn $assign(&mut self, other: Self) {
                *self = self.$method(other);
            }
        })?
    )*};
}

lane_by_lane! {
    Add add, AddAssign add_assign;
    Sub sub, SubAssign sub_assign;
    Mul mul;
}

impl<T: Pod + Mul<Output = T>, const N: usize> Mul<T> for Lanes<T, N> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, factor: T) -> Self {
        self.map(|value| value * factor)
    }
}
