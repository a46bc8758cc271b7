//! `bridge`: the shortest of all bridges.

use landbridge_io::error::Result;
use landbridge_io::message::{Message, Warn};
use landbridge_io::view::figure::Position;
use landbridge_io::view::shape::Detail;
use landbridge_io::view::table::Table;

use crate::answer::{Answer, Findings, Profile, Question};
use crate::facts::Facts;
use crate::landscape::Landscape;
use crate::route::{MapRoute, RouteSettings};
use crate::views::bridges::BridgeList;
use crate::views::depiction::{Depiction, Marks};
use crate::views::no_such_table;
use crate::views::regions::describe;
use crate::words::{self, position};

const TABLES: &[&str] = &["bridges", "regions"];

pub struct Bridge(pub RouteSettings);

impl Question for Bridge {
    fn profile(&self) -> Profile {
        Profile::of_route("bridge", TABLES, &self.0)
    }

    fn check(&self, _: bool) -> Result<()> {
        self.0.check()
    }

    fn ask(&self, landscape: &Landscape, warn: Warn<'_>) -> Result<Box<dyn Findings>> {
        let route = self.0.on(landscape, warn)?;
        let bridge =
            landscape.plain_regions()?.bridge(&route.options).map_err(|error| landscape.explain(error))?;
        Ok(Box::new(OneBridge { bridges: BridgeList::of_one(route, bridge) }))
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
        findings: Box::new(OneBridge { bridges: BridgeList::of_one(route, Some(bridge)) }),
    }
}

/// One bridge, or none.
struct OneBridge {
    bridges: BridgeList,
}

impl Findings for OneBridge {
    fn facts(&self, landscape: &Landscape) -> Result<Facts> {
        let route = &self.bridges.route;
        let Some(bridge) = self.bridges.get(0) else { return Ok(route.facts().with_object("bridge", None)) };
        let facts = Facts::new()
            .with("from_id", landscape.id_of(bridge.from_id()))
            .with("to_id", landscape.id_of(bridge.to_id()))
            .with("length", route.json_length(bridge.length()))
            .with("start", bridge.start())
            .with("end", bridge.end())
            .with("cells", bridge.try_cells()?);
        Ok(route.facts().with_object("bridge", Some(facts)))
    }

    fn summary(&self, landscape: &Landscape) -> Result<Vec<Message>> {
        let route = &self.bridges.route;
        let Some(bridge) = self.bridges.get(0) else { return Ok(vec![route.no_bridge(landscape).into()]) };
        Ok(vec![
            format!("The shortest {} bridge measures {}:", route.name, route.describe(bridge.length()))
                .into(),
            format!("  from {} at {}", describe(landscape, bridge.from_id()), position(bridge.start()))
                .into(),
            format!("  to {} at {}", describe(landscape, bridge.to_id()), position(bridge.end())).into(),
        ])
    }

    fn table<'a>(&'a self, landscape: &'a Landscape, name: &str, detail: Detail) -> Result<Table<'a>> {
        match name {
            "bridges" => self.bridges.table(landscape, detail),
            "regions" => self.bridges.regions_table(landscape, detail),
            _ => Err(no_such_table(name)),
        }
    }

    fn cells(&self, landscape: &Landscape) -> Result<Vec<Position>> {
        self.bridges.cells(landscape)
    }

    fn depiction(&self, _: &Landscape) -> Depiction {
        let route = &self.bridges.route;
        let length = format!("its length in {}", words::unit_name(route.length_unit));
        Depiction::new(format!("The shortest bridge, by the {} route", route.name))
            .regions_by_group()
            .marks(Marks::of("bridges", "bridge").numbered_by("length", length))
    }

    fn bridges(&self) -> Option<&BridgeList> {
        Some(&self.bridges)
    }
}
