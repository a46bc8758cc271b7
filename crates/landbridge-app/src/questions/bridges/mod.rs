//! `bridge`, `nearest`, `network` and `links`: the questions whose answer is a list of bridges.

mod account;
mod findings;
mod summary;
pub(super) mod wide;

use std::marker::PhantomData;

use clap::Args;
use landbridge_io::error::Result;
use landbridge_io::message::Warn;

use crate::answer::{Answer, Findings, Profile, Question};
use crate::landscape::{Landscape, RegionSet};
use crate::questions::bridges::findings::{FoundBridges, Kind};
use crate::questions::forecast;
use crate::route::{MapRoute, Purpose, RouteOptions};
use crate::views::bridges::BridgeList;

const TABLES: &[&str] = &["bridges", "regions"];

#[derive(Args)]
pub(super) struct BridgeQuestion<W: Wanted> {
    #[command(flatten)]
    route: RouteOptions,
    #[arg(skip)]
    wanted: PhantomData<W>,
}

/// Which of all the bridges a question wants.
pub(super) trait Wanted: Send + Sync {
    const NAME: &str;

    fn find(landscape: &Landscape, route: MapRoute, warn: Warn<'_>) -> Result<FoundBridges>;
}

impl<W: Wanted> Question for BridgeQuestion<W> {
    fn profile(&self) -> Profile {
        Profile { needs_areas: false, ..Profile::of_route(W::NAME, TABLES, &self.route) }
    }

    fn check(&self, _: bool) -> Result<()> {
        self.route.check()
    }

    fn ask(&self, landscape: &Landscape, warn: Warn<'_>) -> Result<Box<dyn Findings>> {
        Ok(Box::new(W::find(landscape, self.route.on(landscape, Purpose::Bridges, warn)?, warn)?))
    }
}

/// The shortest of all bridges.
pub(super) struct Shortest;

impl Wanted for Shortest {
    const NAME: &str = "bridge";

    fn find(landscape: &Landscape, route: MapRoute, _: Warn<'_>) -> Result<FoundBridges> {
        let bridge =
            landscape.plain_regions()?.bridge(&route.options).map_err(|error| landscape.explain(error))?;
        Ok(FoundBridges { bridges: BridgeList::of_one(route, bridge), kind: Kind::Shortest })
    }
}

/// Each region's shortest bridge.
pub(super) struct Nearest;

impl Wanted for Nearest {
    const NAME: &str = "nearest";

    fn find(landscape: &Landscape, route: MapRoute, _: Warn<'_>) -> Result<FoundBridges> {
        let bridges = match &landscape.regions {
            RegionSet::Plain(regions) => regions.nearest(&route.options),
            RegionSet::ByClass { regions, .. } => regions.nearest(&route.options),
        };
        let bridges = bridges.map_err(|error| landscape.explain(error))?;
        Ok(FoundBridges { bridges: BridgeList::new(route, bridges), kind: Kind::Nearest })
    }
}

/// The bridges of least total length that join all the regions that can be joined.
pub(super) struct Network;

impl Wanted for Network {
    const NAME: &str = "network";

    fn find(landscape: &Landscape, route: MapRoute, _: Warn<'_>) -> Result<FoundBridges> {
        let network =
            landscape.plain_regions()?.network(&route.options).map_err(|error| landscape.explain(error))?;
        Ok(FoundBridges {
            bridges: BridgeList::new(route, network.bridges().clone()),
            kind: Kind::Network(network),
        })
    }
}

/// The shortest bridge of every pair of regions.
pub(super) struct Links;

impl Wanted for Links {
    const NAME: &str = "links";

    fn find(landscape: &Landscape, route: MapRoute, warn: Warn<'_>) -> Result<FoundBridges> {
        forecast::of_links(&route.options, landscape, warn)?;
        let links =
            landscape.plain_regions()?.links(&route.options).map_err(|error| landscape.explain(error))?;
        let kind = Kind::Links { group_count: links.group_count() };
        Ok(FoundBridges { bridges: BridgeList::new(route, links.bridges().clone()), kind })
    }
}

/// One of another answer's bridges, as an answer of its own.
pub fn one_of(answer: &Answer, route: MapRoute, bridge: landbridge::Bridge) -> Answer {
    let Profile { needs_gap, uses_costs, .. } = answer.profile;
    Answer {
        landscape: answer.landscape.clone(),
        profile: Profile {
            needs_gap,
            uses_costs,
            route: Some(route.route),
            ..Profile::new("bridge", TABLES, "bridge")
        },
        findings: Box::new(FoundBridges {
            bridges: BridgeList::of_one(route, Some(bridge)),
            kind: Kind::Shortest,
        }),
    }
}
