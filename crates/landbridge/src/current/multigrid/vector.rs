//! A number for each node and lane, and the arithmetic of conjugate gradients on such vectors.
//!
//! All of it runs over blocks of eight numbers, whatever the number of lanes. So one lane is vectorised as well as
//! eight are.

use std::ops::{Deref, DerefMut};

use bytemuck::{Zeroable, cast_slice, cast_slice_mut};
use landbridge_support::error::Result;
use landbridge_support::memory;

use crate::current::lanes::{Aligned, Lanes, one_at_a_time};

pub(super) type Values<const N: usize> = Lanes<f32, N>;
pub(super) type Scalars<const N: usize> = Lanes<f64, N>;
type Block = Lanes<f32, 8>;

/// The values of a multiple of eight nodes.
pub(super) struct Vector<const N: usize>(Vec<Aligned>);

impl<const N: usize> Vector<N> {
    pub(super) fn zeros(nodes: usize) -> Result<Self> {
        memory::collect(std::iter::repeat_n(Aligned::zeroed(), nodes / 8 * N)).map(Self)
    }
}

impl<const N: usize> Deref for Vector<N> {
    type Target = [Values<N>];

    fn deref(&self) -> &Self::Target {
        cast_slice(&self.0)
    }
}

impl<const N: usize> DerefMut for Vector<N> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        cast_slice_mut(&mut self.0)
    }
}

/// Repeats the factor of each lane to fill a block.
#[inline(always)]
fn repeated<const N: usize>(factors: Scalars<N>) -> Block {
    Lanes(std::array::from_fn(|index| factors.0[index % N] as f32))
}

/// The dot product in each lane. Short stretches are summed in `f32`, and their sums in `f64`.
#[inline(always)]
pub(super) fn dot<const N: usize>(a: &[Values<N>], b: &[Values<N>]) -> Scalars<N> {
    let (a, b): (&[Block], &[Block]) = (cast_slice(a), cast_slice(b));
    let mut total = Lanes::<f64, 8>::zero();
    for (a, b) in a.chunks(32).zip(b.chunks(32)) {
        let mut sum = Block::zero();
        for (&a, &b) in a.iter().zip(b) {
            sum += a * b;
        }
        total += sum.map(f64::from);
    }
    let mut lanes = Scalars::zero();
    (0..8).for_each(|index| lanes.0[index % N] += total.0[index]);
    lanes
}

/// Sets `a` to `a * keep + b * add`.
#[inline(always)]
pub(super) fn blend<const N: usize>(a: &mut [Values<N>], keep: Scalars<N>, b: &[Values<N>], add: Scalars<N>) {
    let (keep, add) = (repeated(keep), repeated(add));
    for (a, &b) in cast_slice_mut::<_, Block>(a).iter_mut().zip(cast_slice::<_, Block>(b)) {
        *a = *a * keep + b * add;
    }
}

/// Adds `b * add` to the precise values `a`.
#[inline(always)]
pub(super) fn accumulate<const N: usize>(a: &mut [Scalars<N>], b: &[Values<N>], add: Scalars<N>) {
    let add = repeated(add).map(f64::from);
    for (a, &b) in cast_slice_mut::<_, Lanes<f64, 8>>(a).iter_mut().zip(cast_slice::<_, Block>(b)) {
        one_at_a_time::<Block>();
        *a += b.map(f64::from) * add;
    }
}

/// A quotient by an energy in each lane. It is 0 where the energy has vanished, so a lane that is solved stays so.
pub(super) fn ratio<const N: usize>(above: Scalars<N>, energy: Scalars<N>) -> Scalars<N> {
    above.zip(energy, |above, energy| if energy > 1e-32 { above / energy } else { 0.0 })
}
