//! From numbers to the colours of a ramp.

use landbridge_io::error::Result;
use landbridge_io::view::colour::{Colour, along};
use landbridge_io::view::figure::{Key, LegendEntry, round_below};
use landbridge_support::memory::gather;

use crate::words::rounded;

/// The most powers of ten that a ramp spans. Smaller numbers all get its first colour.
const MOST_DECADES: i32 = 4;
/// The number of classes in a GIS. It is odd, so that a ramp about 0 has a class for no change.
const STEPS: u8 = 9;

pub struct Scale {
    colours: &'static [Colour],
    low: f64,
    high: f64,
    is_logarithmic: bool,
}

impl Scale {
    /// One that spans the finite `values`, if there are any. It is logarithmic if most of them would
    /// otherwise be crowded in its first tenth.
    pub fn new(colours: &'static [Colour], values: impl Iterator<Item = f64>) -> Result<Option<Self>> {
        let mut values = gather(values.filter(|value| value.is_finite()))?;
        let Some(high) = values.iter().copied().reduce(f64::max) else { return Ok(None) };
        let low = values.iter().copied().fold(high, f64::min);
        values.retain(|&value| value > 0.0);
        let small = values.iter().filter(|&&value| value < high / 10.0).count();
        let is_logarithmic = low >= 0.0 && 2 * small > values.len();
        let least_positive = values.into_iter().fold(high, f64::min);
        let low = if is_logarithmic { least_positive.max(high / 10f64.powi(MOST_DECADES)) } else { low };
        Ok(Some(Self { colours, low, high, is_logarithmic }))
    }

    /// One with 0 in its middle, that spans the finite `values`, if there are any.
    pub fn about_zero(colours: &'static [Colour], values: impl Iterator<Item = f64>) -> Option<Self> {
        let high = values.filter(|value| value.is_finite()).map(f64::abs).reduce(f64::max)?;
        let high = if high > 0.0 { high } else { 1.0 };
        Some(Self { colours, low: -high, high, is_logarithmic: false })
    }

    /// Whether all its values are the same.
    pub fn is_flat(&self) -> bool {
        self.low == self.high
    }

    /// How far along the ramp a value is, from 0 to 1.
    pub fn share(&self, value: f64) -> f64 {
        if value <= self.low || value.is_nan() {
            0.0
        } else if self.is_logarithmic {
            (value / self.low).ln() / (self.high / self.low).ln()
        } else {
            // Halves, since the difference of two finite numbers may not be finite.
            (value / 2.0 - self.low / 2.0) / (self.high / 2.0 - self.low / 2.0)
        }
    }

    pub fn colour(&self, value: f64) -> Colour {
        self.colour_at(self.share(value))
    }

    pub fn colour_at(&self, share: f64) -> Colour {
        along(self.colours, share)
    }

    /// Its ends, and between them round numbers that cut it into nearly equal parts.
    pub fn steps(&self) -> Vec<f64> {
        let value_at = |step: u8| {
            let share = f64::from(step) / f64::from(STEPS);
            match self.is_logarithmic {
                true => self.low * (self.high / self.low).powf(share),
                false => self.low * (1.0 - share) + self.high * share,
            }
        };
        // Rounding in decimal gives 0.3, where multiplying would give 0.30000000000000004.
        let rounded = |step: u8| {
            let power = ((value_at(step) - value_at(step - 1)) / 2.0).log10().floor();
            format!("{}e{power}", (value_at(step) / 10f64.powf(power)).round()).parse().ok()
        };
        let inner = (1..STEPS).filter_map(rounded).filter(|&value| self.low < value && value < self.high);
        let mut steps: Vec<_> = [self.low].into_iter().chain(inner).chain([self.high]).collect();
        steps.dedup();
        steps
    }

    /// A ramp, or for a single value its one colour.
    pub fn entry(&self, meaning: &str) -> LegendEntry {
        if self.is_flat() {
            let value = in_words(self.low);
            return Key::Area(vec![self.colour(self.low)]).means(format!("{meaning}: {value}"));
        }
        self.key().means(meaning)
    }

    fn key(&self) -> Key {
        let ticks = self.round_values().into_iter().map(|value| (self.share(value), in_words(value)));
        Key::Ramp { colours: self.colours, ticks: ticks.collect() }
    }

    /// A few round numbers within it, or else its ends.
    fn round_values(&self) -> Vec<f64> {
        let mut values: Vec<_> = if self.is_logarithmic {
            let digits: &[f64] = if self.high / self.low < 100.0 { &[1.0, 2.0, 5.0] } else { &[1.0] };
            let powers =
                (0..=MOST_DECADES + 1).map(|step| 10f64.powi(self.low.log10().floor() as i32 + step));
            powers.flat_map(|power| digits.iter().map(move |digit| digit * power)).collect()
        } else {
            let step = round_below(self.high / 2.5 - self.low / 2.5);
            (0..8).map(|count| ((self.low / step).ceil() + f64::from(count)) * step).collect()
        };
        values.retain(|value| (self.low..=self.high).contains(value));
        if values.len() < 2 {
            values = vec![self.low, self.high];
        }
        values.dedup();
        values
    }
}

/// Any number in a few characters.
pub fn in_words(value: f64) -> String {
    let size = value.abs();
    let sign = if value < 0.0 { "−" } else { "" };
    if size == 0.0 || (1e-5..1e10).contains(&size) {
        format!("{sign}{}", rounded(size))
    } else {
        format!("{sign}{size:.1e}").replace(".0e", "e")
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::figure::palette::VALUES;

    fn ticks(values: &[f64]) -> String {
        let scale = Scale::new(VALUES, values.iter().copied()).unwrap().unwrap();
        let Key::Ramp { ticks, .. } = scale.key() else { panic!("a scale's key is a ramp") };
        ticks.iter().map(|(share, number)| format!("{number} at {share:.2}")).collect::<Vec<_>>().join(", ")
    }

    #[test]
    fn steps_are_round_and_reach_the_ends() {
        let steps = |values: &[f64]| Scale::new(VALUES, values.iter().copied()).unwrap().unwrap().steps();
        assert_eq!(steps(&[0.01, 0.9, 0.91]), [0.01, 0.11, 0.21, 0.31, 0.41, 0.51, 0.61, 0.71, 0.81, 0.91]);
        assert_eq!(steps(&[1.0, 1.0, 512.0]), [1.0, 2.0, 4.0, 8.0, 16.0, 32.0, 60.0, 130.0, 260.0, 512.0]);
        assert_eq!(steps(&[7.0, 7.0]), [7.0]);
    }

    #[test]
    fn ticks_are_round_and_in_their_places() {
        assert_eq!(ticks(&[-2.0, 3.0, 4.0, f64::NAN]), "−2 at 0.00, 0 at 0.33, 2 at 0.67, 4 at 1.00");
        assert_eq!(ticks(&[0.0, 1.0, 1.0, 100.0]), "1 at 0.00, 10 at 0.50, 100 at 1.00");
        assert_eq!(ticks(&[7.0, 7.0]), "7 at 0.00");
        assert_eq!(ticks(&[f64::MIN, f64::MAX]), "−1e308 at 0.22, 0 at 0.50, 1e308 at 0.78");
    }
}
