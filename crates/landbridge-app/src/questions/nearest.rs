//! `nearest`: each region's shortest bridge.

use landbridge_io::error::Result;
use landbridge_io::message::{Message, Warn};
use landbridge_io::view::figure::Position;
use landbridge_io::view::shape::Detail;
use landbridge_io::view::table::Table;
use landbridge_support::memory::collect;

use crate::answer::{Findings, Profile, Question};
use crate::facts::Facts;
use crate::landscape::{Landscape, RegionSet};
use crate::route::RouteSettings;
use crate::views::bridges::BridgeList;
use crate::views::depiction::Depiction;
use crate::views::no_such_table;
use crate::words::grouped;

pub struct Nearest(pub RouteSettings);

impl Question for Nearest {
    fn profile(&self) -> Profile {
        Profile::of_route("nearest", &["bridges", "regions"], &self.0)
    }

    fn check(&self, _: bool) -> Result<()> {
        self.0.check()
    }

    fn ask(&self, landscape: &Landscape, warn: Warn<'_>) -> Result<Box<dyn Findings>> {
        let route = self.0.on(landscape, warn)?;
        let bridges = match &landscape.regions {
            RegionSet::Plain(regions) => regions.nearest(&route.options),
            RegionSet::ByClass { regions, .. } => regions.nearest(&route.options),
        };
        let bridges = bridges.map_err(|error| landscape.explain(error))?;
        Ok(Box::new(Neighbours { bridges: BridgeList::new(route, bridges) }))
    }
}

struct Neighbours {
    bridges: BridgeList,
}

impl Findings for Neighbours {
    fn facts(&self, _: &Landscape) -> Result<Facts> {
        Ok(self.bridges.facts())
    }

    fn summary(&self, landscape: &Landscape) -> Result<Vec<Message>> {
        let (route, count) = (&self.bridges.route, self.bridges.len());
        if count == 0 {
            return Ok(vec![route.no_bridge(landscape).into()]);
        }
        let mut lengths = collect(self.bridges.iter().map(|bridge| bridge.length()))?;
        lengths.sort_unstable_by(f64::total_cmp);
        let who = if count == landscape.count() as usize {
            "Every region has".into()
        } else {
            format!("{} of them have", grouped(count))
        };
        let figures = [
            ("shortest", lengths[0]),
            ("median", lengths[(count - 1) / 2].midpoint(lengths[count / 2])),
            ("mean", self.bridges.total_length() / count as f64),
            ("longest", lengths[count - 1]),
        ];
        let figures = figures.map(|(name, length)| format!("{name} {}", route.describe(length)));
        Ok(vec![
            format!("{who} a nearest neighbour by the {} route:", route.name).into(),
            format!("  {}", figures.join(", ")).into(),
        ])
    }

    fn table<'a>(&'a self, landscape: &'a Landscape, name: &str, detail: Detail) -> Result<Table<'a>> {
        match name {
            "bridges" => self.bridges.table_by_region(landscape, detail),
            "regions" => self.bridges.regions_table(landscape, detail),
            _ => Err(no_such_table(name)),
        }
    }

    fn cells(&self, landscape: &Landscape) -> Result<Vec<Position>> {
        self.bridges.cells(landscape)
    }

    fn depiction(&self, _: &Landscape) -> Depiction {
        self.bridges.depiction("Nearest neighbours", "bridge")
    }

    fn bridges(&self) -> Option<&BridgeList> {
        Some(&self.bridges)
    }
}
