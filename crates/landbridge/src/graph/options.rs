//! What a ranking is asked.

use std::sync::Arc;

use crate::bridges::options::BridgeOptions;
use landbridge_support::error::{Result, invalid};

/// With no greatest length given, links end where their probability falls to this.
const LEAST_PROBABILITY: f64 = 0.01;

/// How well two nodes of a graph reach each other. A node's reach to itself is 1, and 0 where no links lead.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Default)]
#[non_exhaustive]
pub enum Index {
    /// The probability of connectivity (Saura and Pascual-Hortal 2007). Reach is the greatest product of
    /// [probabilities](RankOptions::probability_of) along a chain of links.
    #[default]
    Pc,
    /// The integral index of connectivity (Pascual-Hortal and Saura 2006). Reach is 1 / (1 + the fewest
    /// links), over the links of at most the dispersal distance.
    Iic,
}

/// How a species moves, and what each region is worth to it.
#[derive(Debug, Clone)]
pub struct RankOptions {
    pub(super) dispersal: f64,
    pub(super) index: Index,
    probability: f64,
    pub(super) cutoff: f64,
    pub(super) weights: Option<Arc<Vec<f64>>>,
}

impl RankOptions {
    /// [`Index::Pc`], where a link of the length `dispersal` is crossed half of the time.
    pub fn new(dispersal: f64) -> Self {
        Self { dispersal, index: Index::Pc, probability: 0.5, cutoff: 0.0, weights: None }
    }

    /// How reach is measured.
    pub fn index(mut self, index: Index) -> Self {
        self.index = index;
        self
    }

    /// The chance of crossing a link of the dispersal distance: above 0 and below 1. For [`Index::Pc`] only.
    pub fn probability(mut self, probability: f64) -> Self {
        self.probability = probability;
        self
    }

    /// Pairs whose reach is less than this count as unconnected, which shortens every search. For
    /// [`Index::Pc`] only.
    pub fn cutoff(mut self, reach: f64) -> Self {
        self.cutoff = reach;
        self
    }

    /// What each region is worth, in place of its area. Region `n` is at index `n - 1`.
    pub fn weights(mut self, weights: Vec<f64>) -> Self {
        self.weights = Some(Arc::new(weights));
        self
    }

    /// The chance of crossing a link of `length`: `probability ^ (length / dispersal)`.
    pub fn probability_of(&self, length: f64) -> f64 {
        self.probability.powf(length / self.dispersal)
    }

    /// The length past which links do not exist. For [`Index::Pc`] it is the
    /// [greatest length](BridgeOptions::max_length) of `bridges`, or without one the length whose probability is
    /// 0.01. For [`Index::Iic`] it is the dispersal distance, and no other may be given.
    pub fn max_length(&self, bridges: &BridgeOptions) -> Result<f64> {
        self.check()?;
        match (self.index, bridges.max_length) {
            (Index::Pc, given) => Ok(given.unwrap_or(self.length_with(LEAST_PROBABILITY))),
            (Index::Iic, None) => Ok(self.dispersal),
            (Index::Iic, Some(_)) => {
                invalid("for IIC the greatest length of a link is the dispersal distance")
            }
        }
    }

    /// The length of a link, or of a chain of links, that is crossed with `probability`.
    pub(super) fn length_with(&self, probability: f64) -> f64 {
        self.dispersal * (probability.ln() / self.probability.ln()).abs()
    }

    /// The rate at which the logarithm of a probability falls with length.
    pub(crate) fn decay(&self) -> f64 {
        -self.probability.ln() / self.dispersal
    }

    /// Whether the index is PC over all the pairs, with no weights given.
    pub(crate) fn is_plain_pc(&self) -> bool {
        self.index == Index::Pc && self.cutoff == 0.0 && self.weights.is_none()
    }

    pub(super) fn check(&self) -> Result<()> {
        let Self { dispersal, probability, cutoff, .. } = *self;
        if !(1e-100..=1e100).contains(&dispersal) {
            return invalid(format!(
                "the dispersal distance must be between 1e-100 and 1e100, and {dispersal:?} is not"
            ));
        }
        if !(probability > 0.0 && probability < 1.0) {
            return invalid(format!("the probability must be above 0 and below 1, and {probability} is not"));
        }
        if !(0.0..=1.0).contains(&cutoff) {
            return invalid(format!("the cutoff is a probability, from 0 to 1, and {cutoff} is not"));
        }
        if self.index != Index::Pc && cutoff != 0.0 {
            return invalid("a cutoff applies only to the index PC");
        }
        Ok(())
    }
}
