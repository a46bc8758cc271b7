//! A list of bridges, for the reader of a report.

use landbridge::Bridge;
use landbridge_io::error::Result;
use landbridge_support::memory::collect;

use crate::landscape::Landscape;
use crate::questions::bridges::findings::{FoundBridges, Kind};
use crate::route::LengthKind;
use crate::views::account::{Account, between, groups, no_bridge, region};
use crate::views::groups::joined_by_bridges;
use crate::views::places::Places;
use crate::words::{self, counted, greatest, grouped};

impl FoundBridges {
    pub(super) fn tell(&self, landscape: &Landscape) -> Result<Account> {
        let route = &self.bridges.route;
        let measure = |length| route.describe_with_distance(length, landscape);
        let limit = route.max_length.filter(|length| length.is_finite());
        let limit = limit.map_or(String::new(), |length| format!(" of up to {}", measure(length)));
        let [extent, least, most, widest] = match route.lengths {
            LengthKind::Cost => ["cost", "easiest", "hardest", "hardest"],
            _ => ["length", "shortest", "longest", "widest"],
        };
        let account = Account::new(match self.kind {
            Kind::Shortest => {
                format!("Of all bridges{limit} between two regions of land, which is the {least}?")
            }
            Kind::Nearest => {
                format!("How isolated is each region of land: what is its {least} bridge{limit} to another?")
            }
            Kind::Network(_) => {
                format!("Which bridges{limit} join the regions of land, with the least {extent} in all?")
            }
            Kind::Links { .. } => format!(
                "Which regions of land have bridges{limit} between them, and which groups do those make?"
            ),
        })
        .greatest_first("bridges", &["length", "ground_length"]);

        let longest = greatest(self.bridges.iter().map(|bridge| bridge.length()), 1);
        let Some(longest) = longest.first().and_then(|&(index, _)| self.bridges.get(index)) else {
            return Ok(account.finding(no_bridge(landscape)));
        };
        let (length, ends) = (measure(longest.length()), between(landscape, &longest));
        let place = Places::of(landscape).in_words(longest.start());
        Ok(match &self.kind {
            Kind::Shortest => account
                .finding(format!("The {least} bridge measures {length}, and is {ends}."))
                .finding(format!("It starts {place}."))
                .method("Where several are equal, only one is given."),
            Kind::Nearest => account.findings(self.isolation(&longest, &place, landscape)?),
            Kind::Network(network) => {
                let lengths = self.sorted_lengths()?;
                let usual = words::at_least(lengths[(lengths.len() - 1) * 9 / 10]);
                let left = groups(network.group_count_within(usual));
                account
                    .finding(self.joining(network.group_count(), landscape))
                    .finding(format!(
                        "The {widest} gap that must be crossed measures {length}. It is {ends}, {place}."
                    ))
                    .findings((usual < longest.length()).then(|| {
                        format!("With only the bridges of up to {}, {left} would be left.", measure(usual))
                    }))
                    .method(format!(
                        "No other set of bridges joins the same regions with less {extent} in all."
                    ))
            }
            Kind::Links { group_count } => account
                .finding(self.joining(*group_count, landscape))
                .finding(self.largest_group(landscape)?)
                .finding(format!("The {most} bridge measures {length}. It is {ends}, {place}.")),
        })
    }

    pub(super) fn sorted_lengths(&self) -> Result<Vec<f64>> {
        let mut lengths = collect(self.bridges.iter().map(|bridge| bridge.length()))?;
        lengths.sort_unstable_by(f64::total_cmp);
        Ok(lengths)
    }

    /// `longest` is the bridge of the most isolated region, and starts at `place`.
    fn isolation(&self, longest: &Bridge, place: &str, landscape: &Landscape) -> Result<Vec<String>> {
        let measure = |length| self.bridges.route.describe_with_distance(length, landscape);
        let lengths = self.sorted_lengths()?;
        let [own, other] = [longest.from_id(), longest.to_id()].map(|number| region(landscape, number));
        let mut sentences = vec![
            format!(
                "At least half of the {} with a neighbour have one within {}.",
                counted(lengths.len(), "region"),
                measure(lengths[(lengths.len() - 1) / 2])
            ),
            format!(
                "The most isolated is {own}, {place}. Its nearest neighbour is {other}, {} away.",
                measure(longest.length())
            ),
        ];
        let alone = landscape.count() as usize - lengths.len();
        sentences.extend(
            (alone > 0).then(|| format!("No neighbour is within reach of {}.", counted(alone, "region"))),
        );
        Ok(sentences)
    }

    fn joining(&self, group_count: u32, landscape: &Landscape) -> String {
        format!(
            "With {}, of {} in all, the {} regions form {}.",
            counted(self.bridges.len(), "bridge"),
            self.bridges.route.describe_with_distance(self.bridges.total_length(), landscape),
            grouped(landscape.count()),
            groups(group_count),
        )
    }

    fn largest_group(&self, landscape: &Landscape) -> Result<String> {
        let groups = joined_by_bridges(landscape, self.bridges.iter())?;
        let mut totals = collect(std::iter::repeat_n((0usize, 0.0), groups.len() + 1))?;
        for (&group, region) in groups.iter().zip(landscape.measures()?) {
            let (count, area) = &mut totals[group as usize];
            (*count, *area) = (*count + 1, *area + region.area());
        }
        let (group, area) = greatest(totals.iter().map(|&(_, area)| area), 1)[0];
        Ok(format!(
            "The largest is group {group}, with {} and {}, or {:.1}% of the land.",
            counted(totals[group].0, "region"),
            words::size(area, landscape.unit()),
            100.0 * area / totals.iter().map(|&(_, area)| area).sum::<f64>(),
        ))
    }
}
