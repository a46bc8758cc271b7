//! Costs as whole numbers of some unit, so that the proofs add and compare without rounding.
//!
//! Most costs have an exact unit: they are whole, or have a few decimals, or are all the same. The greatest
//! such unit is taken, since a budget can then be rounded down to it, which tightens the bound. Other costs
//! are rounded to about nine digits of the greatest. Rounding *down* makes every choice of cells look no
//! dearer than it is, so a bound for the rounded costs is a bound for the true ones.

/// The most units that a cell may cost.
const MOST_UNITS: f64 = (1u32 << 30) as f64;

/// How far a decimal may be from its nearest `f64` after a few operations, as a share of it.
const DECIMAL_ERROR: f64 = 1e-14;

/// A sum that is over a budget by this share of it is over only by rounding.
const BUDGET_MARGIN: f64 = 1.0 + 1e-12;

/// A unit of cost. It is a fraction, since 3 / 10 is the `f64` called 0.3, and 3 times 0.1 is not.
#[derive(Clone, Copy)]
pub(in crate::steiner) struct Scale {
    numerator: f64,
    denominator: f64,
    /// Whether every cost is a whole number of units.
    pub(in crate::steiner) is_exact: bool,
}

impl Scale {
    /// The unit for some costs, which are finite and not negative.
    pub(in crate::steiner) fn fitting(costs: &[f64]) -> Self {
        let greatest = costs.iter().copied().fold(0.0, f64::max);
        let least = costs.iter().copied().filter(|&cost| cost > 0.0).fold(greatest, f64::min);
        let decimals = [1.0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6].map(|denominator| (1.0, denominator));
        let binary = greatest_power_of_two_in((greatest / MOST_UNITS * 2.0).max(f64::MIN_POSITIVE));
        let mut candidates = decimals.into_iter().chain([(least, 1.0), (binary, 1.0)]);
        let exact = candidates.find_map(|(numerator, denominator)| {
            let scale = Self { numerator, denominator, is_exact: true };
            let factor = scale.common_factor(costs)?;
            let scale = Self { numerator: numerator * factor.max(1) as f64, ..scale };
            (scale.units(greatest) <= MOST_UNITS).then_some(scale)
        });
        exact.unwrap_or(Self { numerator: binary, denominator: 1.0, is_exact: false })
    }

    /// The greatest common divisor of the costs in this unit, if all are whole and small enough to be sure of
    /// it.
    fn common_factor(self, costs: &[f64]) -> Option<u64> {
        costs.iter().try_fold(0, |factor, &cost| {
            let units = self.units(cost);
            let is_whole = units < 1e11 && (units - units.round()).abs() <= units * DECIMAL_ERROR;
            (is_whole && (units > 0.0) == (cost > 0.0))
                .then(|| greatest_common_divisor(units.round() as u64, factor))
        })
    }

    fn units(self, cost: f64) -> f64 {
        cost * self.denominator / self.numerator
    }

    pub(in crate::steiner) fn round_down(self, cost: f64) -> u32 {
        (self.units(cost) + if self.is_exact { 0.5 } else { 0.0 }) as u32
    }

    pub(in crate::steiner) fn round_up(self, cost: f64) -> u32 {
        let units = self.round_down(cost);
        units + u32::from(!self.is_exact && self.cost(units.into()) < cost)
    }

    /// The most whole units that are within a budget.
    pub(in crate::steiner) fn budget(self, budget: f64) -> u64 {
        (self.units(budget) * BUDGET_MARGIN) as u64
    }

    pub(in crate::steiner) fn cost(self, units: u64) -> f64 {
        units as f64 * self.numerator / self.denominator
    }

    /// The sum of some of the costs, without the rounding of an `f64` sum where the unit is exact.
    pub(in crate::steiner) fn sum(self, costs: &[f64]) -> f64 {
        if self.is_exact {
            self.cost(costs.iter().map(|&cost| u64::from(self.round_down(cost))).sum())
        } else {
            costs.iter().fold(0.0, |sum, cost| sum + cost)
        }
    }

    /// Whether some of the costs are within a budget together.
    pub(in crate::steiner) fn is_within(self, costs: &[f64], budget: f64) -> bool {
        self.is_exact || self.sum(costs) <= budget * BUDGET_MARGIN
    }
}

/// Division by a power of two is exact. This clears the fraction's bits.
fn greatest_power_of_two_in(number: f64) -> f64 {
    f64::from_bits(number.to_bits() >> 52 << 52)
}

fn greatest_common_divisor(a: u64, b: u64) -> u64 {
    if b == 0 { a } else { greatest_common_divisor(b, a % b) }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn units(costs: &[f64]) -> (bool, Vec<u32>) {
        let scale = Scale::fitting(costs);
        (scale.is_exact, costs.iter().map(|&cost| scale.round_down(cost)).collect())
    }

    #[test]
    fn common_costs_have_an_exact_unit() {
        assert_eq!(units(&[900.0, 900.0]), (true, vec![1, 1]));
        assert_eq!(units(&[0.0, 0.15, 2.5]), (true, vec![0, 3, 50]));
        assert_eq!(units(&[1.0 / 3.0, 2.0 / 3.0]), (true, vec![1, 2]));
        assert_eq!(units(&[0.0]), (true, vec![0]));
        assert!(units(&[1.1_f32.into(), 47.3_f32.into()]).0);
        let tenths = Scale::fitting(&[0.1]);
        assert_eq!((tenths.budget(0.3), tenths.budget(0.39), tenths.sum(&[0.1; 3])), (3, 3, 0.3));
    }

    #[test]
    fn other_costs_lie_between_their_two_roundings() {
        for costs in [[1.0, 2f64.sqrt()], [1e-320, 1e300], [1e-320, 3.3e-309], [0.1, f64::MAX]] {
            let scale = Scale::fitting(&costs);
            for cost in costs {
                let (down, up) = (scale.round_down(cost), scale.round_up(cost));
                assert!(scale.cost(down.into()) <= cost && cost <= scale.cost(up.into()), "{costs:?}");
                assert!(up - down <= 1 && f64::from(up) <= MOST_UNITS, "{costs:?}");
            }
        }
    }
}
