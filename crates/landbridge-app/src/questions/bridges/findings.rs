//! The keys, tables and figure of a list of bridges.

use landbridge_io::error::Result;
use landbridge_io::message::Message;
use landbridge_io::view::figure::Position;
use landbridge_io::view::shape::Detail;
use landbridge_io::view::table::Table;

use crate::answer::Findings;
use crate::facts::Facts;
use crate::landscape::Landscape;
use crate::route::WideUnit;
use crate::views::account::Account;
use crate::views::bridges::BridgeList;
use crate::views::depiction::{Depiction, Marks};
use crate::views::no_such_table;
use crate::views::regions;
use crate::words;

pub(in crate::questions) struct FoundBridges {
    pub(super) bridges: BridgeList,
    pub(super) kind: Kind,
}

/// The question, with what it found beside its bridges.
pub(super) enum Kind {
    Shortest,
    Nearest,
    Network(landbridge::Network),
    Links { group_count: u32 },
}

impl FoundBridges {
    fn facts_of_one(&self, landscape: &Landscape) -> Result<Facts> {
        let route = &self.bridges.route;
        let Some(bridge) = self.bridges.get(0) else { return Ok(route.facts().with_object("bridge", None)) };
        let facts = Facts::new()
            .with("from_id", landscape.id_of(bridge.from_id()))
            .with("to_id", landscape.id_of(bridge.to_id()))
            .with("length", route.json_length(bridge.length()))
            .with("start", bridge.start())
            .with("end", bridge.end())
            .with("cells", route.cells_of(&bridge, landscape)?);
        Ok(route.facts().with_object("bridge", Some(facts)))
    }
}

impl Findings for FoundBridges {
    fn facts(&self, landscape: &Landscape) -> Result<Facts> {
        let facts = match &self.kind {
            Kind::Shortest => self.facts_of_one(landscape)?,
            Kind::Nearest => self.bridges.facts(),
            Kind::Network(network) => self.bridges.facts().with("group_count", network.group_count()),
            Kind::Links { group_count } => self.bridges.facts().with("group_count", group_count),
        };
        let Some(unit) = &self.bridges.route.wide_unit else { return Ok(facts) };
        let facts =
            facts.with("width", unit.width).with("small_region_count", unit.small_region_count(landscape)?);
        Ok(regions::facts(&unit.places)?.and(facts))
    }

    fn summary(&self, landscape: &Landscape) -> Result<Vec<Message>> {
        let room = self.room_line(landscape)?.map(Message::from);
        Ok(room.into_iter().chain(self.lines(self.bridges.route.regions_of(landscape))?).collect())
    }

    fn account(&self, landscape: &Landscape) -> Result<Account> {
        let account = self.tell(self.bridges.route.regions_of(landscape))?;
        Ok(account.findings(self.room_line(landscape)?))
    }

    fn table<'a>(&'a self, landscape: &'a Landscape, name: &str, detail: Detail) -> Result<Table<'a>> {
        let landscape = self.bridges.route.regions_of(landscape);
        match (name, &self.kind) {
            ("bridges", Kind::Nearest) => self.bridges.table_by_region(landscape),
            ("bridges", _) => self.bridges.table(landscape),
            ("regions", _) => self.bridges.regions_table(landscape, detail),
            _ => Err(no_such_table(name)),
        }
    }

    fn cells(&self, landscape: &Landscape) -> Result<Vec<Position>> {
        let cells = self.bridges.cells(landscape)?;
        let Some(unit) = &self.bridges.route.wide_unit else { return Ok(cells) };
        let mut cells = unit.sweep(&cells, landscape.grid())?;
        cells.sort_unstable();
        Ok(cells)
    }

    fn depiction(&self, _: &Landscape) -> Depiction {
        match self.kind {
            // The groups are those of the unit's places, and not of the regions that are drawn.
            _ if let Some(WideUnit { width, .. }) = self.bridges.route.wide_unit => {
                self.bridges.depiction(&format!("Bridges for a unit of {width} by {width} cells"))
            }
            Kind::Shortest => {
                let route = &self.bridges.route;
                let length = format!("its length in {}", words::unit_name(route.length_unit));
                let ends = self.bridges.iter().flat_map(|bridge| [bridge.from_id(), bridge.to_id()]);
                Depiction::new("The shortest bridge between two regions")
                    .regions_by_group()
                    .naming(ends)
                    .marks(Marks::of("bridges", "bridge").numbered_by("length", length))
            }
            Kind::Nearest => self.bridges.depiction("Nearest neighbours"),
            Kind::Network(_) => self.bridges.depiction("The shortest network").regions_by_group(),
            Kind::Links { .. } => self.bridges.depiction("Groups of regions").regions_by_group(),
        }
    }

    fn bridges(&self) -> Option<&BridgeList> {
        Some(&self.bridges)
    }
}
