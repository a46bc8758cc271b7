//! `links`: the shortest bridge of every pair of regions.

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
use crate::words::counted;

pub struct Links(pub RouteSettings);

impl Question for Links {
    fn profile(&self) -> Profile {
        Profile::of_route("links", &["bridges", "regions"], &self.0)
    }

    fn check(&self, _: bool) -> Result<()> {
        self.0.check()
    }

    fn ask(&self, landscape: &Landscape, warn: Warn<'_>) -> Result<Box<dyn Findings>> {
        let route = self.0.on(landscape, warn)?;
        let links =
            landscape.plain_regions()?.links(&route.options).map_err(|error| landscape.explain(error))?;
        let bridges = BridgeList::new(route, links.bridges().clone());
        Ok(Box::new(AllLinks { bridges, group_count: links.group_count() }))
    }
}

struct AllLinks {
    bridges: BridgeList,
    group_count: u32,
}

impl Findings for AllLinks {
    fn facts(&self, _: &Landscape) -> Result<Facts> {
        Ok(self.bridges.facts().with("group_count", self.group_count))
    }

    fn summary(&self, landscape: &Landscape) -> Result<Vec<Message>> {
        let route = &self.bridges.route;
        if self.bridges.is_empty() {
            return Ok(vec![route.no_bridge(landscape).into()]);
        }
        let count = counted(self.bridges.len(), &format!("{} link", route.name));
        let longest = route.describe(self.bridges.iter().map(|bridge| bridge.length()).fold(0.0, f64::max));
        let total = route.describe(self.bridges.total_length());
        let groups = counted(self.group_count, "group");
        let line = match self.bridges.len() {
            1 => format!("{count}, of {total}, joins them into {groups}."),
            _ => format!("{count}, of up to {longest} and {total} in all, join them into {groups}."),
        };
        Ok(vec![line.into()])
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
        self.bridges.depiction("The graph of regions", "link").regions_by_group()
    }

    fn bridges(&self) -> Option<&BridgeList> {
        Some(&self.bridges)
    }
}
