//! The keys, tables and raster of a ranking.

use landbridge::{NodeImportance, RankOptions, Ranking};
use landbridge_io::error::Result;
use landbridge_io::message::Message;
use landbridge_io::view::figure::Position;
use landbridge_io::view::layer::Layer;
use landbridge_io::view::shape::Detail;
use landbridge_io::view::table::Table;
use landbridge_support::memory::{collect, zeroed};

use crate::answer::Findings;
use crate::facts::Facts;
use crate::landscape::Landscape;
use crate::landscape::quality::Quality;
use crate::questions::rank::Index;
use crate::questions::rank::sweep::Sweep;
use crate::views::account::Account;
use crate::views::bridges::BridgeList;
use crate::views::depiction::{Depiction, Marks};
use crate::views::no_such_table;
use crate::views::regions;

/// In the order of an index's columns.
pub(super) const PARTS: [fn(&NodeImportance) -> f64; 4] =
    [NodeImportance::total, NodeImportance::intra, NodeImportance::flux, NodeImportance::connector];

pub(super) struct Ranked {
    pub(super) ranking: Ranking,
    pub(super) bridges: BridgeList,
    /// The group of each region, by the links up to the dispersal distance.
    pub(super) groups: Vec<u32>,
    pub(super) options: RankOptions,
    pub(super) index: Index,
    pub(super) dispersal: f64,
    /// IIC has neither.
    pub(super) probability: Option<f64>,
    pub(super) cutoff: Option<f64>,
    /// The regions' weights, if they are not their areas.
    pub(super) weights: Option<Vec<f64>>,
    /// Whether the user gave the weights, so that they are no kind of area.
    pub(super) has_own_unit: bool,
    pub(super) quality: Option<Quality>,
    pub(super) sweep: Option<Sweep>,
}

impl Ranked {
    pub(super) fn group_count(&self) -> u32 {
        self.groups.iter().copied().max().unwrap_or(0)
    }

    /// The index itself, which has a meaning only where the weights are areas.
    pub(super) fn value(&self, landscape: &Landscape) -> Result<Option<f64>> {
        let map_area =
            self.quality.as_ref().map_or_else(|| landscape.map_area(), |quality| Ok(quality.map_area))?;
        let has_meaning = !self.has_own_unit && map_area > 0.0;
        Ok(has_meaning.then(|| self.ranking.importance().numerator() / map_area / map_area))
    }

    fn regions_table<'a>(&'a self, landscape: &'a Landscape, detail: Detail) -> Result<Table<'a>> {
        let nodes = self.ranking.importance().nodes();
        let mut table = regions::table(landscape, Some(collect(self.groups.iter().copied())?), detail)?;
        for (name, part) in self.index.columns.into_iter().zip(PARTS) {
            table = table.measures(name, move |row| part(&nodes[row]));
        }
        if let Some(sweep) = &self.sweep {
            table = table
                .wholes("best_rank", |row| sweep.best_rank(row))
                .wholes("worst_rank", |row| sweep.worst_rank(row));
        }
        Ok(table)
    }

    fn bridges_table<'a>(&'a self, landscape: &'a Landscape) -> Result<Table<'a>> {
        let probability = |row| {
            let bridge = self.bridges.get(row).filter(|_| self.index == Index::PC);
            bridge.map(|bridge| self.options.probability_of(bridge.length()))
        };
        let table = self.bridges.table(landscape)?.measures("probability", probability);
        Ok(table.measures(self.index.columns[0], |row| self.ranking.importance().links()[row]))
    }
}

impl Findings for Ranked {
    fn facts(&self, landscape: &Landscape) -> Result<Facts> {
        let importance = self.ranking.importance();
        let facts = self.bridges.route.facts();
        let facts = facts
            .with("index", self.index.name)
            .with("dispersal", self.dispersal)
            .with("probability", self.probability)
            .with("max_length", self.ranking.max_length())
            .with("cutoff", self.cutoff)
            .with("bridge_count", self.bridges.len())
            .with("group_count", self.group_count())
            .with("numerator", importance.numerator())
            .with("equivalent_area", importance.equivalent_area())
            .with("value", self.value(landscape)?);
        Ok(self.sweep.iter().fold(facts, |facts, sweep| facts.with("sweep", sweep.json())))
    }

    fn summary(&self, landscape: &Landscape) -> Result<Vec<Message>> {
        self.report(landscape)
    }

    fn account(&self, landscape: &Landscape) -> Result<Account> {
        self.tell(landscape)
    }

    fn table<'a>(&'a self, landscape: &'a Landscape, name: &str, detail: Detail) -> Result<Table<'a>> {
        match name {
            "regions" => self.regions_table(landscape, detail),
            "bridges" => self.bridges_table(landscape),
            "sweep" if let Some(sweep) = &self.sweep => Ok(sweep.table(self.index.columns, landscape)),
            _ => Err(no_such_table(name)),
        }
    }

    fn cells(&self, _: &Landscape) -> Result<Vec<Position>> {
        Ok(Vec::new())
    }

    /// Each region's importance, and nodata between them.
    fn layer<'a>(&'a self, landscape: &'a Landscape) -> Result<Layer<'a>> {
        let nodes = self.ranking.importance().nodes();
        let mut totals = zeroed::<f32>(1 + nodes.len())?;
        totals[0] = f32::NAN;
        totals[1..].iter_mut().zip(nodes).for_each(|(total, node)| *total = node.total() as f32);
        Ok(Layer::new(landscape.shape(), move |first_row, out: &mut [f32]| {
            // The regions' numbers are painted in place, and each is then exchanged for its value.
            landscape.fill_labels(first_row, bytemuck::cast_slice_mut(out))?;
            out.iter_mut().for_each(|cell| *cell = totals[cell.to_bits() as usize]);
            Ok(())
        }))
    }

    fn depiction(&self, landscape: &Landscape) -> Depiction {
        let column = self.index.columns[0];
        let dispersal = self.bridges.route.describe_with_distance(self.dispersal, landscape);
        let links =
            Marks::of("bridges", "link").weighted_by(column, format!("Importance of a link ({column}, %)"));
        Depiction::new(format!("The regions that matter most, for a dispersal distance of {dispersal}"))
            .regions_by(column, format!("Importance of a region ({column}, %)"))
            .within(self.quality.as_ref())
            .naming(self.best_stepping_stone().map(|index| index as u32 + 1))
            .marks(links.numbered_by("from_id", "the regions that the foremost links join"))
    }

    fn bridges(&self) -> Option<&BridgeList> {
        Some(&self.bridges)
    }
}
