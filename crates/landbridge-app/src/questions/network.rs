//! `network`: the bridges of least total length that join all the regions that can be joined.

use landbridge_io::error::Result;
use landbridge_io::message::{Message, Warn};
use landbridge_io::view::figure::Position;
use landbridge_io::view::shape::Detail;
use landbridge_io::view::table::Table;

use crate::answer::{Findings, Profile, Question};
use crate::facts::Facts;
use crate::landscape::Landscape;
use crate::route::RouteSettings;
use crate::views::bridges::BridgeList;
use crate::views::depiction::Depiction;
use crate::views::no_such_table;
use crate::words::{self, counted, grouped};

pub struct Network(pub RouteSettings);

impl Question for Network {
    fn profile(&self) -> Profile {
        Profile::of_route("network", &["bridges", "regions"], &self.0)
    }

    fn check(&self, _: bool) -> Result<()> {
        self.0.check()
    }

    fn ask(&self, landscape: &Landscape, warn: Warn<'_>) -> Result<Box<dyn Findings>> {
        let route = self.0.on(landscape, warn)?;
        let network =
            landscape.plain_regions()?.network(&route.options).map_err(|error| landscape.explain(error))?;
        Ok(Box::new(SpanningForest { bridges: BridgeList::new(route, network.bridges().clone()), network }))
    }
}

struct SpanningForest {
    network: landbridge::Network,
    bridges: BridgeList,
}

impl SpanningForest {
    /// The groups that are left at the lengths by which ever fewer of the bridges are still missing. Each
    /// length is rounded up, so that it holds when it is given as the greatest.
    fn groups_by_length(&self) -> Vec<Message> {
        let last = self.bridges.len() - 1;
        let missing = [1.0, 0.5, 0.25, 0.1, 0.02, 0.0].map(|share| (share * last as f64) as usize);
        let bridges = missing.into_iter().filter_map(|missing| self.bridges.get(last - missing));
        let mut lengths: Vec<_> = bridges.map(|bridge| words::at_least(bridge.length())).collect();
        lengths.dedup();
        if lengths.len() < 2 {
            return Vec::new();
        }
        let rows = lengths.into_iter().map(|length| {
            [self.bridges.route.describe(length), grouped(self.network.group_count_within(length))]
        });
        words::table(["with bridges up to", "groups left"], rows)
    }
}

impl Findings for SpanningForest {
    fn facts(&self, _: &Landscape) -> Result<Facts> {
        Ok(self.bridges.facts().with("group_count", self.network.group_count()))
    }

    fn summary(&self, landscape: &Landscape) -> Result<Vec<Message>> {
        let route = &self.bridges.route;
        if self.bridges.is_empty() {
            return Ok(vec![route.no_bridge(landscape).into()]);
        }
        let count = counted(self.bridges.len(), &format!("{} bridge", route.name));
        let total = route.describe(self.bridges.total_length());
        let verb = if self.bridges.len() == 1 { "joins" } else { "join" };
        let groups = counted(self.network.group_count(), "group");
        Ok([
            vec![format!("{count}, {total} in all, {verb} them into {groups}.").into()],
            self.groups_by_length(),
        ]
        .concat())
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
        self.bridges.depiction("The shortest network", "bridge").regions_by_group()
    }

    fn bridges(&self) -> Option<&BridgeList> {
        Some(&self.bridges)
    }
}
