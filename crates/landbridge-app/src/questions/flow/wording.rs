//! What the summary, the figure and the report say of current.

use landbridge::Pair;
use landbridge_io::message::Message;

use crate::landscape::Landscape;
use crate::questions::flow::findings::{Found, WindowUsed};
use crate::views::account::{self, Account};
use crate::views::depiction::{Depiction, Shading};
use crate::views::places::Places;
use crate::views::regions::describe;
use crate::words::{self, counted, rounded};

/// The summary lists so many pinch points, and the figure numbers them.
const LISTED: usize = 5;

impl WindowUsed {
    fn radius_in_words(self, landscape: &Landscape) -> String {
        words::length(self.radius, landscape.unit().name())
    }
}

impl Found {
    /// The pairs of the least and of the greatest resistance.
    fn extremes(&self) -> Option<[&Pair; 2]> {
        let (pairs, order) =
            (self.flow.pairs.iter(), |a: &&Pair, b: &&Pair| a.resistance.total_cmp(&b.resistance));
        Some([pairs.clone().min_by(order)?, pairs.max_by(order)?])
    }

    /// Why there is no current, if there is none.
    fn nothing_flows(&self, landscape: &Landscape) -> Option<&'static str> {
        match self.window {
            Some(_) if self.pinch_points.is_empty() => {
                Some("No current flows: no source is within the radius of another.")
            }
            None if landscape.count() < 2 => Some("No current flows, since there are not two regions."),
            None if self.flow.pairs.is_empty() => {
                Some("No current flows: blocked cells cut every region off from all the others.")
            }
            _ => None,
        }
    }
}

pub(super) fn summary(found: &Found, landscape: &Landscape) -> Vec<Message> {
    if let Some(reason) = found.nothing_flows(landscape) {
        return vec![reason.into()];
    }
    let mut lines = Vec::new();
    if let Some(window) = found.window {
        let (radius, stride) = (window.radius_in_words(landscape), counted(window.stride, "cell"));
        lines.push(format!(
            "Current flows to each place from the sources within {radius}, with a stride of {stride}."
        ));
        if window.is_normalized {
            lines.push("It is divided by the current on even ground, so above 1 it is crowded.".into());
        }
    }
    if let Some([least, greatest]) = found.extremes() {
        let groups = match found.group_count() {
            1 => String::new(),
            count => format!(" Blocked cells part the regions into {}.", counted(count, "group")),
        };
        let of_pair = |pair: &Pair| {
            format!(
                "{} between {} and {}",
                rounded(pair.resistance),
                describe(landscape, pair.from),
                describe(landscape, pair.to)
            )
        };
        lines.extend(match found.flow.pairs.len() {
            1 => vec![format!("One ampere meets a resistance of {}.{groups}", of_pair(least))],
            count => vec![
                format!("One ampere flows between each of {} in turn.{groups}", counted(count, "pair")),
                format!("The resistance is from {} to {}.", of_pair(least), of_pair(greatest)),
            ],
        });
    }
    let mut lines: Vec<Message> = lines.into_iter().map(Message::from).collect();
    if found.pinch_points.is_empty() {
        lines.push("There is no pinch point: current crowds only at the regions' edges.".into());
    } else {
        lines.push("The strongest pinch points, where current crowds:".into());
        let rows = (1..=LISTED)
            .zip(&found.pinch_points)
            .map(|(rank, point)| ([rank.to_string(), rounded(point.current.into())], Some(point.cell)));
        lines.extend(Places::of(landscape).table(["rank", "current"], rows));
    }
    lines
}

pub(super) fn depiction(found: &Found, landscape: &Landscape) -> Depiction {
    let (title, meaning) = match found.window {
        None => (
            format!("Where movement crowds between {}", counted(landscape.count(), "region")),
            "Current, where each pair of regions sends 1",
        ),
        Some(window) => (
            format!("Where movement crowds, on journeys of up to {}", window.radius_in_words(landscape)),
            if window.is_normalized {
                "Current, as a multiple of that on even ground"
            } else {
                "Current, in the strength of the sources"
            },
        ),
    };
    let strongest = (1..=LISTED).zip(&found.pinch_points).map(|(rank, point)| (point.cell, rank.to_string()));
    let shading = if found.window.is_some() { Shading::CurrentOverLand } else { Shading::Current };
    Depiction::new(title)
        .layer(meaning, shading)
        .callouts("pinch points, from the strongest", strongest.collect())
}

pub(super) fn account(found: &Found, landscape: &Landscape) -> Account {
    let account = Account::new("Where does the movement of animals crowd together?");
    let strongest = found.pinch_points.first().map(|point| {
        let place = Places::of(landscape).in_words(point.cell);
        match found.window {
            None => {
                let share = rounded(100.0 * f64::from(point.current) / found.flow.pairs.len() as f64);
                format!("The strongest pinch point is {place}. That one cell carries {share}% of all the movement.")
            }
            Some(window) if window.is_normalized => {
                let times = rounded(point.current.into());
                format!("The strongest pinch point is {place}. It carries {times} times the current of even ground.")
            }
            Some(_) => {
                let (count, sum) = found.flow.currents.iter().filter(|current| !current.is_nan()).fold((0.0, 0.0), |(count, sum), &current| (count + 1.0, sum + f64::from(current)));
                let times = rounded(f64::from(point.current) * count / sum);
                format!("The strongest pinch point is {place}. It carries {times} times the map's mean current.")
            }
        }
    });
    let pairs = found.extremes().filter(|_| found.flow.pairs.len() > 1).map(|pairs| {
        let [best, worst] = pairs
            .map(|pair| [pair.from, pair.to].map(|region| account::region(landscape, region)).join(" and "));
        format!("Movement is easiest between {best}, and hardest between {worst}.")
    });
    let groups = (found.group_count() > 1)
        .then(|| format!("Barriers part the regions into {}.", account::groups(found.group_count())));
    let account = account
        .findings(
            found
                .nothing_flows(landscape)
                .map(String::from)
                .into_iter()
                .chain(strongest)
                .chain(pairs)
                .chain(groups),
        )
        .in_order("pinch_points", &["current"]);
    match found.window {
        None => account
            .method("The same amount flows between each pair of regions that can reach each other, and crossing a region is free.")
            .least_first("pairs", &["resistance"])
            .greatest_first("regions", &["current"]),
        Some(window) => account.method(format!(
            "Current flows to each place from all the sources within {}{}. Unless a map of their strengths was given, each \
             cell of land is a source of strength 1.",
            window.radius_in_words(landscape),
            if window.is_normalized { ", and is divided by the flow that even ground would have" } else { "" }
        )),
    }
}
