//! A list of bridges in words.

use landbridge::{Bridge, Network};
use landbridge_io::error::Result;
use landbridge_io::message::Message;

use crate::landscape::Landscape;
use crate::questions::bridges::findings::{FoundBridges, Kind};
use crate::views::places::Places;
use crate::views::regions::describe;
use crate::words::{self, counted, grouped};

impl FoundBridges {
    pub(super) fn lines(&self, landscape: &Landscape) -> Result<Vec<Message>> {
        let Some(first) = self.bridges.get(0) else {
            return Ok(vec![self.bridges.route.no_bridge(landscape).into()]);
        };
        Ok(match &self.kind {
            Kind::Shortest => self.shortest(&first, landscape),
            Kind::Nearest => self.nearest(landscape)?,
            Kind::Network(network) => {
                [vec![self.network(network).into()], self.groups_by_length(network)].concat()
            }
            Kind::Links { group_count } => vec![self.links(*group_count).into()],
        })
    }

    /// How much room the unit finds on the map, if it is wider than a cell.
    pub(super) fn room_line(&self, landscape: &Landscape) -> Result<Option<String>> {
        let Some(unit) = &self.bridges.route.wide_unit else { return Ok(None) };
        let (width, areas) = (unit.width, counted(unit.places.count(), "separate area"));
        let small = match unit.small_region_count(landscape)? {
            0 => String::new(),
            1 => "; 1 region is too small for it, and is not joined".into(),
            count => format!("; {} are too small for it, and are not joined", counted(count, "region")),
        };
        Ok(Some(format!("A unit of {width} by {width} cells can stand in {areas}{small}.")))
    }

    fn shortest(&self, bridge: &Bridge, landscape: &Landscape) -> Vec<Message> {
        let (route, places) = (&self.bridges.route, Places::of(landscape));
        vec![
            format!("The shortest {} bridge measures {}:", route.name, route.describe(bridge.length()))
                .into(),
            format!(
                "  from {} at {}",
                describe(landscape, bridge.from_id()),
                places.describe(bridge.start())
            )
            .into(),
            format!("  to {} at {}", describe(landscape, bridge.to_id()), places.describe(bridge.end()))
                .into(),
        ]
    }

    fn nearest(&self, landscape: &Landscape) -> Result<Vec<Message>> {
        let (route, count) = (&self.bridges.route, self.bridges.len());
        let lengths = self.sorted_lengths()?;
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

    fn network(&self, network: &Network) -> String {
        let route = &self.bridges.route;
        let count = counted(self.bridges.len(), &format!("{} bridge", route.name));
        let total = route.describe(self.bridges.total_length());
        let verb = if self.bridges.len() == 1 { "joins" } else { "join" };
        let groups = counted(network.group_count(), "group");
        format!("{count}, {total} in all, {verb} them into {groups}.")
    }

    /// The groups that are left at the lengths by which ever fewer of the bridges are still missing. Each
    /// length is rounded up, so that it holds when it is given as the greatest.
    fn groups_by_length(&self, network: &Network) -> Vec<Message> {
        let last = self.bridges.len() - 1;
        let missing = [1.0, 0.5, 0.25, 0.1, 0.02, 0.0].map(|share| (share * last as f64) as usize);
        let bridges = missing.into_iter().filter_map(|missing| self.bridges.get(last - missing));
        let mut lengths: Vec<_> = bridges.map(|bridge| words::at_least(bridge.length())).collect();
        lengths.dedup();
        if lengths.len() < 2 {
            return Vec::new();
        }
        let rows = lengths
            .into_iter()
            .map(|length| [self.bridges.route.describe(length), grouped(network.group_count_within(length))]);
        words::table(["with bridges up to", "groups left"], rows)
    }

    fn links(&self, group_count: u32) -> String {
        let route = &self.bridges.route;
        let count = counted(self.bridges.len(), &format!("{} link", route.name));
        let longest = route.describe(self.bridges.iter().map(|bridge| bridge.length()).fold(0.0, f64::max));
        let total = route.describe(self.bridges.total_length());
        let groups = counted(group_count, "group");
        match self.bridges.len() {
            1 => format!("{count}, of {total}, joins them into {groups}."),
            _ => format!("{count}, of up to {longest} and {total} in all, join them into {groups}."),
        }
    }
}
