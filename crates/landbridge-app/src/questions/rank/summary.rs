//! A ranking in the words of a summary.

use landbridge::Region;
use landbridge_io::error::Result;
use landbridge_io::message::Message;
use landbridge_support::memory::collect;

use crate::landscape::Landscape;
use crate::questions::rank::findings::{PARTS, Ranked};
use crate::views::regions::{describe, short_name};
use crate::words::{self, NO_LOSS, counted, greatest, per_cent, rounded};

/// The summary lists so many regions, and so many links.
const LISTED: usize = 5;

impl Ranked {
    pub(super) fn report(&self, landscape: &Landscape) -> Result<Vec<Message>> {
        if landscape.count() == 0 {
            return Ok(vec!["Nothing to rank: there is no land.".into()]);
        }
        let weights = match &self.weights {
            Some(weights) => collect(weights.iter().copied())?,
            None => collect(landscape.measures()?.iter().map(Region::area))?,
        };
        let mut lines = vec![self.whole(weights.iter().sum(), landscape)?.into()];
        lines.extend(self.protconn(landscape)?.map(Message::from));
        if landscape.count() > 1 {
            lines.extend([self.groups_line(landscape).into(), self.links_line().into()]);
            lines.extend(self.top_regions(&weights, landscape));
            lines.extend(self.top_links(landscape));
            lines.extend(self.sweep.iter().flat_map(|sweep| sweep.lines(self, landscape)));
        }
        Ok(lines)
    }

    /// An area, or a weight in the user's own unit.
    pub(super) fn amount(&self, weight: f64, landscape: &Landscape) -> String {
        if self.has_own_unit { rounded(weight) } else { words::size(weight, landscape.unit()) }
    }

    /// What the weights are, in a few words.
    pub(super) fn weighed(&self) -> &'static str {
        match &self.quality {
            _ if self.has_own_unit => "total weight",
            Some(quality) if quality.has_values() => "land, weighted by its quality",
            Some(_) => "land inside the study area",
            None => "land",
        }
    }

    /// For reserves within a country: how much of it is protected, and how much is protected and connected.
    pub(super) fn protconn(&self, landscape: &Landscape) -> Result<Option<String>> {
        let (Some(quality), Some(weights), Some(value)) =
            (&self.quality, &self.weights, self.value(landscape)?)
        else {
            return Ok(None);
        };
        let applies = landscape.given_ids().is_some() && quality.inside().is_some() && !quality.has_values();
        let [protected, connected] = [weights.iter().sum::<f64>() / quality.map_area, value.sqrt()]
            .map(|share| per_cent(100.0 * share));
        Ok((applies && self.probability.is_some()).then(|| {
            format!("The regions cover {protected} of the study area; the share that is protected and connected (ProtConn) is {connected}.")
        }))
    }

    fn whole(&self, total_weight: f64, landscape: &Landscape) -> Result<String> {
        let equivalent = self.ranking.importance().equivalent_area();
        let (quantity, whole) = (if self.has_own_unit { "weight" } else { "area" }, self.weighed());
        let mut line = format!(
            "The equivalent connected {quantity} is {}, or {:.1}% of the {whole}",
            self.amount(equivalent, landscape),
            100.0 * equivalent / total_weight,
        );
        if let Some(value) = self.value(landscape)? {
            line += &format!("; the {} is {}", self.index.in_full, rounded(value));
        }
        Ok(line + ".")
    }

    fn groups_line(&self, landscape: &Landscape) -> String {
        let max_length = self.ranking.max_length();
        let limit = if max_length < self.dispersal { "greatest length" } else { "dispersal distance" };
        let length = self.bridges.route.describe_with_distance(self.dispersal.min(max_length), landscape);
        match self.group_count() {
            count if count as usize == self.groups.len() => {
                format!("No two regions are within the {limit} of {length}, so each is a group of its own.")
            }
            count => format!("Within the {limit} of {length}, the regions form {}.", counted(count, "group")),
        }
    }

    fn links_line(&self) -> String {
        let route = &self.bridges.route;
        let count = counted(self.bridges.len(), &format!("{} link", route.name));
        let mut line = match self.ranking.max_length() {
            f64::INFINITY => format!("The graph has {count} of any length"),
            length => format!("The graph has {count} of up to {}", route.describe(length)),
        };
        if let Some(probability) = self.probability {
            line += &format!("; one of {} has the probability {probability}", route.describe(self.dispersal));
        }
        if let Some(cutoff) = self.cutoff.filter(|&cutoff| cutoff > 0.0) {
            line += &format!(", and pairs below {cutoff:?} count as unconnected");
        }
        line + "."
    }

    fn top_regions(&self, weights: &[f64], landscape: &Landscape) -> Vec<Message> {
        let nodes = self.ranking.importance().nodes();
        let rows = greatest(nodes.iter().map(|node| node.total()), LISTED).into_iter().map(|(index, _)| {
            let [total, intra, flux, connector] = PARTS.map(|part| per_cent(part(&nodes[index])));
            let region = short_name(landscape, index as u32 + 1);
            [region, self.amount(weights[index], landscape), total, intra, flux, connector]
        });
        let size = if self.weights.is_some() { "weight" } else { "area" };
        let mut lines =
            vec!["The regions that matter most, by the connectivity that is lost without each:".into()];
        lines.extend(words::table(
            ["region", size, self.index.columns[0], "intra", "flux", "connector"],
            rows,
        ));
        if let Some(index) = self.best_stepping_stone() {
            let region = describe(landscape, index as u32 + 1);
            let loss = per_cent(nodes[index].connector());
            lines.push(
                format!(
                    "The best stepping stone is {region}: without it, pairs of other regions lose {loss}."
                )
                .into(),
            );
        }
        lines
    }

    fn top_links(&self, landscape: &Landscape) -> Vec<Message> {
        let mut top = greatest(self.ranking.importance().links().iter().copied(), LISTED);
        top.retain(|&(_, loss)| loss >= NO_LOSS);
        if top.is_empty() {
            return Vec::new();
        }
        let rows = top.into_iter().filter_map(|(index, loss)| {
            let link = self.bridges.get(index)?;
            let [from, to] = [link.from_id(), link.to_id()].map(|number| short_name(landscape, number));
            Some([from, to, self.bridges.route.describe(link.length()), per_cent(loss)])
        });
        let mut lines = vec!["The links that matter most:".into()];
        lines.extend(words::table(["from", "to", "length", self.index.columns[0]], rows));
        lines
    }
}
