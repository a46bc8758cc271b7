//! How reach falls with distance, and the whole numbers in which distances are counted.

use std::array::from_fn;

use crate::graph::options::{Index, RankOptions};

/// A length in whole *ticks*. Their sums are exact, so ways of equal length stay equal however they are added up.
pub(super) type Ticks = u64;

/// The length of a way that does not exist.
pub(super) const ENDLESS: Ticks = Ticks::MAX;

/// The horizon is about 2 to this power in ticks. That is finer than an `f64`, and leaves room for sums.
const HORIZON_BITS: f64 = 58.0;

/// The dispersal kernel: how reach falls with distance.
pub(super) enum Kernel {
    Exponential(Exponential),
    /// Reach is `1 / (1 + distance)`, where every link is 1 tick long.
    Harmonic,
}

/// Reach is `exp(-decay * distance)` up to the distance `cutoff`, and 0 past it.
pub(super) struct Exponential {
    ticks_per_length: f64,
    decay: f64,
    pub(super) cutoff: Ticks,
    horizon: Ticks,
    /// The reach at each value of each of the four high bytes of a distance.
    factors: Box<[[f64; 256]; 4]>,
}

impl Kernel {
    /// A reach below `negligible` may count as 0.
    pub(super) fn new(options: &RankOptions, negligible: f64) -> Self {
        if options.index == Index::Iic {
            return Self::Harmonic;
        }
        // The cutoff is inclusive, so it leaves room for rounding.
        let cutoff = options.length_with(options.cutoff) * (1.0 + 1e-12);
        let horizon = cutoff.min(options.length_with(negligible));
        let ticks_per_length = (HORIZON_BITS - horizon.max(1e-200).log2().ceil()).exp2();
        let decay = options.decay() / ticks_per_length;
        let factor = |byte, value| (-decay * ((value as Ticks) << (32 + 8 * byte)) as f64).exp();
        Self::Exponential(Exponential {
            ticks_per_length,
            decay,
            factors: Box::new(from_fn(|byte| from_fn(|value| factor(byte, value)))),
            cutoff: (cutoff * ticks_per_length) as Ticks,
            horizon: (horizon * ticks_per_length) as Ticks,
        })
    }

    /// The distance past which no search need go.
    pub(super) fn horizon(&self) -> Ticks {
        match self {
            Self::Exponential(kernel) => kernel.horizon,
            Self::Harmonic => HORIZON_BITS.exp2() as Ticks,
        }
    }

    /// The ticks of a link, unless it leads past the horizon.
    pub(super) fn ticks_of(&self, length: f64) -> Option<f64> {
        let ticks = match self {
            Self::Exponential(kernel) => (length * kernel.ticks_per_length).round(),
            Self::Harmonic => 1.0,
        };
        (ticks as Ticks <= self.horizon()).then_some(ticks)
    }
}

impl Exponential {
    /// The reach at a distance, as if there were no cutoff. The low bytes stand for so little that three terms of the
    /// series are exact.
    #[inline(always)]
    pub(super) fn at(&self, distance: Ticks) -> f64 {
        let factor = |byte: usize| self.factors[byte][usize::from(distance.to_le_bytes()[4 + byte])];
        let rest = self.decay * f64::from(distance as u32);
        let reach = (factor(0) * factor(1)) * (factor(2) * factor(3)) * (1.0 - rest * (1.0 - 0.5 * rest));
        if distance == ENDLESS { 0.0 } else { reach }
    }
}
