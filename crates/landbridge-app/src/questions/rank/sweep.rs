//! Rankings at several dispersal distances, which show how sure a region's place is.

use landbridge::NodeImportance;
use landbridge_io::error::Result;
use landbridge_io::message::Message;
use landbridge_io::view::table::{ColumnKind, Table};
use landbridge_support::memory::{collect, zeroed};
use serde_json::{Value, json};

use crate::landscape::Landscape;
use crate::questions::rank::findings::{PARTS, Ranked};
use crate::views::regions::{id_field, short_name};
use crate::words::{self, greatest, grouped};

/// Importances that differ by less than this share are equal but for rounding.
const ROUNDING: f64 = 1e-9;

/// The sentence on how sure the ranking is speaks of so many of the first places.
const TOP: u32 = 5;

#[derive(Default)]
pub(super) struct Sweep(Vec<Trial>);

/// What is kept of the ranking at one length.
struct Trial {
    dispersal: f64,
    equivalent_area: f64,
    value: Option<f64>,
    group_count: u32,
    nodes: Vec<NodeImportance>,
    ranks: Vec<u32>,
}

impl Sweep {
    pub(super) fn add(&mut self, ranked: &Ranked, landscape: &Landscape) -> Result<()> {
        let importance = ranked.ranking.importance();
        self.0.push(Trial {
            dispersal: ranked.dispersal,
            equivalent_area: importance.equivalent_area(),
            value: ranked.value(landscape)?,
            group_count: ranked.group_count(),
            nodes: collect(importance.nodes().iter().copied())?,
            ranks: ranks(importance.nodes())?,
        });
        Ok(())
    }

    pub(super) fn json(&self) -> Value {
        let facts = |trial: &Trial| {
            json!({
                "dispersal": trial.dispersal,
                "equivalent_area": trial.equivalent_area,
                "value": trial.value,
                "group_count": trial.group_count,
            })
        };
        self.0.iter().map(facts).collect()
    }

    pub(super) fn best_rank(&self, index: usize) -> u32 {
        self.0.iter().map(|trial| trial.ranks[index]).min().unwrap_or(0)
    }

    pub(super) fn worst_rank(&self, index: usize) -> u32 {
        self.0.iter().map(|trial| trial.ranks[index]).max().unwrap_or(0)
    }

    /// A row for each length and region. `columns` names the importance and its parts.
    pub(super) fn table<'a>(&'a self, columns: [&'static str; 4], landscape: &'a Landscape) -> Table<'a> {
        let count = landscape.count() as usize;
        let table = Table::new("sweep", self.0.len() * count)
            .measures("dispersal", move |row| self.0[row / count].dispersal)
            .column("id", ColumnKind::Id, move |row| id_field(landscape, (row % count) as u32 + 1));
        columns.into_iter().zip(PARTS).fold(table, |table, (name, part)| {
            table.measures(name, move |row| part(&self.0[row / count].nodes[row % count]))
        })
    }

    /// The numbers of the regions that are in the first places at every length, the foremost first.
    fn always_foremost(&self) -> Vec<u32> {
        let foremost = greatest(self.0[0].nodes.iter().map(NodeImportance::total), TOP as usize).into_iter();
        foremost
            .filter(|&(index, _)| self.worst_rank(index) <= TOP)
            .map(|(index, _)| index as u32 + 1)
            .collect()
    }

    /// How far the first places depend on the length. `name` words a region, by its number.
    pub(super) fn verdict(&self, ranked: &Ranked, name: impl Fn(u32) -> String) -> String {
        let names: Vec<_> = self.always_foremost().into_iter().map(name).collect();
        let lengths: Vec<_> =
            self.0.iter().map(|trial| ranked.bridges.route.describe(trial.dispersal)).collect();
        let always = format!("among the first {TOP} at each dispersal distance ({})", lengths.join("; "));
        if names.is_empty() {
            return format!("No region is {always}, so the choice depends on the species.");
        }
        format!("These stay {always}: {}.", names.join(", "))
    }

    pub(super) fn lines(&self, ranked: &Ranked, landscape: &Landscape) -> Vec<Message> {
        let rows = self.0.iter().map(|trial| {
            let top = greatest(trial.nodes.iter().map(NodeImportance::total), 3).into_iter();
            let top: Vec<_> = top.map(|(index, _)| landscape.id_of(index as u32 + 1).to_string()).collect();
            let length = ranked.bridges.route.describe(trial.dispersal);
            [
                length,
                ranked.amount(trial.equivalent_area, landscape),
                grouped(trial.group_count),
                top.join(", "),
            ]
        });
        let mut lines = vec!["At each dispersal distance:".into()];
        lines.extend(words::table(["dispersal", "connected", "groups", "foremost regions"], rows));
        lines.push(self.verdict(ranked, |number| format!("region {}", short_name(landscape, number))).into());
        lines
    }
}

/// Each node's place, from 1 for the most important. Equals share the better place.
fn ranks(nodes: &[NodeImportance]) -> Result<Vec<u32>> {
    let mut falling = collect(nodes.iter().map(NodeImportance::total))?;
    falling.sort_unstable_by(|a, b| b.total_cmp(a));
    let mut ranks = zeroed(nodes.len())?;
    for (rank, node) in ranks.iter_mut().zip(nodes) {
        *rank = 1 + falling.partition_point(|&other| other > node.total() * (1.0 + ROUNDING)) as u32;
    }
    Ok(ranks)
}
