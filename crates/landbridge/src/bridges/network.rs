//! The answer to `network`.

use crate::bridges::bridge::Bridges;
use crate::bridges::options::Route;

/// The bridges of least total length that join all the regions that can be joined.
#[derive(Debug, Clone)]
pub struct Network {
    bridges: Bridges,
    region_count: u32,
    route: Route,
}

impl Network {
    pub(super) fn new(bridges: Bridges, region_count: u32, route: Route) -> Self {
        Self { bridges, region_count, route }
    }

    /// The bridges, shortest first, each from its lower-numbered region.
    pub fn bridges(&self) -> &Bridges {
        &self.bridges
    }

    /// The sets of regions that the bridges join; a region with no bridge is one.
    pub fn group_count(&self) -> u32 {
        self.group_count_within(f64::INFINITY)
    }

    /// The groups that there are with only the bridges of at most `length`. One that is longer only by
    /// rounding counts, as it does for [`max_length`](crate::BridgeOptions::max_length).
    pub fn group_count_within(&self, length: f64) -> u32 {
        let length = self.route.with_rounding(length);
        self.region_count - self.bridges.spans().partition_point(|span| span.length <= length) as u32
    }
}
