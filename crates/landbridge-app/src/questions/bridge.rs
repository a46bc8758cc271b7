//! `bridge`: the shortest of all bridges.

use landbridge_io::error::Result;
use landbridge_io::message::{Message, Warn};
use landbridge_io::view::figure::{Marks, Position};
use landbridge_io::view::shape::Detail;
use landbridge_io::view::table::Table;

use crate::answer::{Findings, Profile, Question};
use crate::facts::Facts;
use crate::landscape::Landscape;
use crate::route::RouteSettings;
use crate::views::bridges::BridgeList;
use crate::words::position;

pub struct Bridge(pub RouteSettings);

impl Question for Bridge {
    fn profile(&self) -> Profile {
        Profile::of_route("bridge", &["bridges"], &self.0)
    }

    fn check(&self, has_costs: bool) -> Result<()> {
        self.0.check(has_costs)
    }

    fn ask(&self, landscape: &Landscape, warn: Warn<'_>) -> Result<Box<dyn Findings>> {
        let route = self.0.on(landscape, warn)?;
        let bridge =
            landscape.plain_regions()?.bridge(&route.options).map_err(|error| landscape.explain(error))?;
        Ok(Box::new(OneBridge { bridges: BridgeList::of_one(route, bridge) }))
    }
}

/// One bridge, or none.
pub struct OneBridge {
    pub bridges: BridgeList,
}

impl Findings for OneBridge {
    fn facts(&self, _: &Landscape) -> Result<Facts> {
        let route = &self.bridges.route;
        let bridge = self.bridges.get(0).map(|bridge| {
            Facts::new()
                .with("from_id", bridge.from_id())
                .with("to_id", bridge.to_id())
                .with("length", route.json_length(bridge.length()))
                .with("start", bridge.start())
                .with("end", bridge.end())
                .with("cells", bridge.cells())
        });
        Ok(route.facts().with_object("bridge", bridge))
    }

    fn summary(&self, landscape: &Landscape) -> Result<Vec<Message>> {
        let route = &self.bridges.route;
        let Some(bridge) = self.bridges.get(0) else { return Ok(vec![route.no_bridge(landscape).into()]) };
        Ok(vec![
            format!("The shortest {} bridge measures {}:", route.name, route.describe(bridge.length()))
                .into(),
            format!("  from region {} at {}", bridge.from_id(), position(bridge.start())).into(),
            format!("  to region {} at {}", bridge.to_id(), position(bridge.end())).into(),
        ])
    }

    fn table<'a>(&'a self, landscape: &'a Landscape, _: &str, _: Detail) -> Result<Table<'a>> {
        self.bridges.table(landscape)
    }

    fn cells(&self, _: &Landscape) -> Result<Vec<Position>> {
        self.bridges.cells()
    }

    fn marks(&self, landscape: &Landscape) -> Result<Marks> {
        self.bridges.marks(landscape)
    }

    fn bridges(&self) -> Option<&BridgeList> {
        Some(&self.bridges)
    }
}
