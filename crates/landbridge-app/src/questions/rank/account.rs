//! A ranking, for the reader of a report.

use landbridge::{NodeImportance, Region};
use landbridge_io::error::Result;

use crate::landscape::Landscape;
use crate::questions::rank::findings::Ranked;
use crate::views::account::{Account, between, groups, region};
use crate::views::places::Places;
use crate::words::{NO_LOSS, counted, greatest, per_cent, rounded, size};

/// The report names so many of the regions that matter most.
const NAMED: usize = 3;

impl Ranked {
    pub(super) fn tell(&self, landscape: &Landscape) -> Result<Account> {
        let dispersal = self.bridges.route.describe_with_distance(self.dispersal, landscape);
        let [total, intra, flux, connector] = self.index.columns;
        let account = Account::new(format!(
            "Which regions, and which bridges between them, matter most for keeping the land connected, for a \
             species with a dispersal distance of {dispersal}?"
        ))
        .greatest_first("regions", &[total, "area", intra, flux, connector])
        .greatest_first("bridges", &[total, "length", "probability"]);
        if landscape.count() == 0 {
            return Ok(account.finding("There is nothing to rank: the map has no land."));
        }
        let (regions, places) = (landscape.measures()?, Places::of(landscape));
        let account = account
            .findings(self.protconn(landscape)?)
            .findings(self.foremost_regions(&regions, landscape, &places))
            .findings(
                self.sweep.as_ref().map(|sweep| sweep.verdict(self, |number| region(landscape, number))),
            )
            .findings(self.outside_study_area(landscape))
            .findings(self.foremost_bridge(landscape, &places))
            .finding(self.connectedness(&regions, landscape))
            .method(self.model(&dispersal))
            .method(
                "Each region and each bridge was taken away in turn. Its importance is what the whole then \
                     loses. A journey depends on several regions, so importances add up to more than 100%.",
            );
        Ok(match self.value(landscape)? {
            Some(value) => account.method(format!("The map's {} is {}.", self.index.in_full, rounded(value))),
            None => account,
        })
    }

    /// The index of the region that others lose most by, if any lose.
    pub(super) fn best_stepping_stone(&self) -> Option<usize> {
        let connectors = self.ranking.importance().nodes().iter().map(NodeImportance::connector);
        greatest(connectors, 1).into_iter().find(|&(_, loss)| loss >= NO_LOSS).map(|(index, _)| index)
    }

    fn foremost_regions(
        &self,
        regions: &[Region],
        landscape: &Landscape,
        places: &Places<'_>,
    ) -> Vec<String> {
        let nodes = self.ranking.importance().nodes();
        let top = greatest(nodes.iter().map(NodeImportance::total), NAMED);
        let name = |index: usize| region(landscape, index as u32 + 1);
        let (first, loss) = top[0];
        let mut sentences = vec![
            format!(
                "The most important is {}: without it, {} of the connectivity would be lost.",
                name(first),
                per_cent(loss)
            ),
            format!(
                "It covers {}, and lies {}.",
                size(regions[first].area(), landscape.unit()),
                places.around(&regions[first])
            ),
        ];
        let next: Vec<_> = top[1..]
            .iter()
            .map(|&(index, loss)| format!("{}, with {}", name(index), per_cent(loss)))
            .collect();
        if !next.is_empty() {
            sentences.push(format!("Next in importance: {}.", next.join("; and ")));
        }
        sentences.extend(self.best_stepping_stone().map(|index| {
            let place = if index == first { String::new() } else { format!(", {}", places.around(&regions[index])) };
            let loss = per_cent(nodes[index].connector());
            format!(
                "The best stepping stone is {}{place}. Journeys between other regions that depend on it make up \
                 {loss} of the connectivity.",
                name(index)
            )
        }));
        sentences
    }

    /// Such regions would seem to be worthless.
    fn outside_study_area(&self, landscape: &Landscape) -> Option<String> {
        self.quality.as_ref().filter(|quality| quality.inside().is_some() && !quality.has_values())?;
        let mut outside = (1..).zip(self.weights.as_ref()?).filter(|(_, weight)| **weight == 0.0);
        let first = region(landscape, outside.next()?.0);
        let regions = match outside.count() {
            0 => first,
            others => format!("{first} and {}", counted(others, "other")),
        };
        Some(format!("Wholly outside the study area, and so important only as a stepping stone: {regions}."))
    }

    fn foremost_bridge(&self, landscape: &Landscape, places: &Places<'_>) -> Option<String> {
        let top = greatest(self.ranking.importance().links().iter().copied(), 1);
        let &(index, loss) = top.first().filter(|&&(_, loss)| loss >= NO_LOSS)?;
        let bridge = self.bridges.get(index)?;
        Some(format!(
            "The most important bridge is {}: without it, {} would be lost. It measures {}, and is {}.",
            between(landscape, &bridge),
            per_cent(loss),
            self.bridges.route.describe_with_distance(bridge.length(), landscape),
            places.in_words(bridge.start()),
        ))
    }

    fn connectedness(&self, regions: &[Region], landscape: &Landscape) -> String {
        let equivalent = self.ranking.importance().equivalent_area();
        let whole = self.weighed();
        let total: f64 = match &self.weights {
            Some(weights) => weights.iter().sum(),
            None => regions.iter().map(Region::area).sum(),
        };
        format!(
            "The connected area is {}, which is {:.1}% of the {} of {whole}. Within the dispersal distance, the \
             map's {} form {}.",
            self.amount(equivalent, landscape),
            100.0 * equivalent / total,
            self.amount(total, landscape),
            counted(regions.len(), "region"),
            groups(self.group_count()),
        )
    }

    fn model(&self, dispersal: &str) -> String {
        let Some(probability) = self.probability else {
            return format!("An animal is taken to cross any gap of up to {dispersal}, and no wider one.");
        };
        let max_length = self.ranking.max_length();
        let limit = max_length.is_finite().then(|| self.bridges.route.describe(max_length));
        format!(
            "An animal is taken to cross a gap of {dispersal} with a chance of {}%, a narrower one more often, and \
             a wider one less often{}.",
            rounded(100.0 * probability),
            limit.map_or(String::new(), |limit| format!("; gaps of over {limit} are never crossed")),
        )
    }
}
