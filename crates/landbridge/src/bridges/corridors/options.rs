//! Which corridors are wanted, and how wide.

use landbridge_support::error::{Result, invalid};

/// How much longer than the bridge a way may be, and still be in its corridor.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub enum Slack {
    /// A length, as the route measures it.
    Length(f64),
    /// This share of the bridge's length: 0.1 is a tenth.
    Share(f64),
}

/// The pairs of regions that have corridors.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Default)]
#[non_exhaustive]
pub enum Between {
    /// The pairs that the [network](crate::Regions::network) joins.
    #[default]
    Network,
    /// The pairs of all the [links](crate::Regions::links).
    Links,
}

/// Which corridors are wanted, and how wide.
#[derive(Debug, Clone)]
pub struct CorridorOptions {
    slack: Slack,
    pub(super) between: Between,
}

impl Default for CorridorOptions {
    fn default() -> Self {
        Self { slack: Slack::Share(0.1), between: Between::Network }
    }
}

impl CorridorOptions {
    /// Around the network's bridges, with a slack of a tenth of each.
    pub fn new() -> Self {
        Self::default()
    }

    /// The greatest detour of a cell in a corridor. One that is greater only by rounding counts.
    pub fn slack(mut self, slack: Slack) -> Self {
        self.slack = slack;
        self
    }

    /// The pairs of regions that have corridors.
    pub fn between(mut self, between: Between) -> Self {
        self.between = between;
        self
    }

    /// The length of the longest way in the corridor of a bridge of `length`.
    pub(super) fn longest_way(&self, length: f64) -> f64 {
        match self.slack {
            Slack::Length(slack) => length + slack,
            Slack::Share(share) => length + length * share,
        }
    }

    pub(super) fn check(&self) -> Result<()> {
        let (Slack::Length(slack) | Slack::Share(slack)) = self.slack;
        if (0.0..=f64::MAX).contains(&slack) {
            Ok(())
        } else {
            invalid("the slack must be a finite number, 0 or more")
        }
    }
}
