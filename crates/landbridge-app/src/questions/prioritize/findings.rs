//! The keys, tables and raster of a plan.

use landbridge::{Candidate, Priorities};
use landbridge_io::error::Result;
use landbridge_io::message::Message;
use landbridge_io::view::figure::Position;
use landbridge_io::view::layer::Layer;
use landbridge_io::view::shape::Detail;
use landbridge_io::view::table::{ColumnKind, Table};
use landbridge_support::memory::{collect, push};

use crate::answer::Findings;
use crate::facts::Facts;
use crate::habitat::Species;
use crate::landscape::Landscape;
use crate::questions::prioritize::Currency;
use crate::questions::prioritize::candidates::{Action, Candidates};
use crate::route::MapRoute;
use crate::views::account::Account;
use crate::views::cells::with_centres;
use crate::views::depiction::{Depiction, Marks, Shading};
use crate::views::fields::with_fields;
use crate::views::outlines::with_outlines_at;
use crate::views::{no_such_table, regions};

pub(super) struct Prioritized {
    pub(super) plan: Priorities,
    pub(super) candidates: Candidates,
    /// The index of the candidate in each row of the table.
    pub(super) order: Vec<usize>,
    pub(super) species: Species,
    pub(super) budget: Option<f64>,
    pub(super) currency: Currency,
    pub(super) effort: u32,
}

/// The chosen come first, and within each kind those that gain most.
pub(super) fn order_of_rows(plan: &Priorities) -> Result<Vec<usize>> {
    let mut order = collect(0..plan.candidates().len())?;
    order.sort_by(|&a, &b| {
        let [a, b] = [a, b].map(|index| plan.candidates()[index]);
        b.is_chosen().cmp(&a.is_chosen()).then(b.gain().total_cmp(&a.gain()))
    });
    Ok(order)
}

impl Prioritized {
    /// The indices of the chosen candidates.
    pub(super) fn chosen(&self) -> &[usize] {
        &self.order[..self.order.partition_point(|&index| self.plan.candidates()[index].is_chosen())]
    }

    fn candidates_table<'a>(&'a self, landscape: &'a Landscape, detail: Detail) -> Result<Table<'a>> {
        let Candidates { zones, measures, middles, .. } = &self.candidates;
        let order = &self.order[..];
        let number = move |row: usize| order[row] as u32 + 1;
        let score = move |row: usize| -> Candidate { self.plan.candidates()[order[row]] };
        let table = Table::new("candidates", order.len())
            .column("id", ColumnKind::Id, move |row| regions::id_field(zones, number(row)))
            .wholes("cells", move |row| measures[order[row]].cells())
            .measures("area", move |row| measures[order[row]].area())
            .measures("price", move |row| score(row).price())
            .measures("gain", move |row| score(row).gain())
            .wholes("chosen", move |row| u32::from(score(row).is_chosen()))
            .measures("gain_in_plan", move |row| score(row).gain_in_plan());
        let mut table = with_centres(table, landscape, move |row| middles[order[row]]);
        if zones.has_names() {
            table =
                table.column("name", ColumnKind::Text, move |row| regions::name_field(zones, number(row)));
        }
        if detail != Detail::Columns {
            table =
                with_outlines_at(table, zones.plain_regions()?.outlines()?, move |row| order[row], landscape);
        }
        let Some((layer, mut features)) = zones.features()? else { return Ok(table) };
        Ok(with_fields(
            table,
            layer,
            collect(order.iter().map(|&index| std::mem::take(&mut features[index])))?,
        ))
    }
}

impl Findings for Prioritized {
    fn facts(&self, _: &Landscape) -> Result<Facts> {
        Ok(self
            .species
            .facts()
            .with("candidate_count", self.order.len())
            .with("chosen_count", self.chosen().len())
            .with("budget", self.budget)
            .with("cost", self.plan.cost())
            .with("equivalent_area_before", self.plan.equivalent_area_before())
            .with("equivalent_area_after", self.plan.equivalent_area_after())
            .with("optimal", self.plan.is_optimal()))
    }

    fn summary(&self, landscape: &Landscape) -> Result<Vec<Message>> {
        self.lines(landscape)
    }

    fn account(&self, landscape: &Landscape) -> Result<Account> {
        Ok(self.told(landscape))
    }

    fn table<'a>(&'a self, landscape: &'a Landscape, name: &str, detail: Detail) -> Result<Table<'a>> {
        match name {
            "candidates" => self.candidates_table(landscape, detail),
            "regions" => regions::table(landscape, None, detail),
            _ => Err(no_such_table(name)),
        }
    }

    /// The cells that are planted, or else those that are lost.
    fn cells(&self, landscape: &Landscape) -> Result<Vec<Position>> {
        let protects = self.candidates.action == Action::Protect;
        let changes =
            |number: u32| number > 0 && self.plan.candidates()[number as usize - 1].is_chosen() != protects;
        let (rows, cols) = landscape.shape();
        let (mut cells, mut numbers) = (Vec::new(), vec![0; cols]);
        for row in 0..rows {
            self.candidates.zones.fill_labels(row, &mut numbers)?;
            (0..cols)
                .filter(|&col| changes(numbers[col]))
                .try_for_each(|col| push(&mut cells, (row, col)))?;
        }
        Ok(cells)
    }

    /// Each candidate's gain, and nodata elsewhere.
    fn layer<'a>(&'a self, landscape: &'a Landscape) -> Result<Layer<'a>> {
        Ok(Layer::new(landscape.shape(), move |first_row, out: &mut [f32]| {
            // The candidates' numbers are painted in place, and each is then exchanged for its gain.
            self.candidates.zones.fill_labels(first_row, bytemuck::cast_slice_mut(out))?;
            for cell in out {
                let index = cell.to_bits().checked_sub(1);
                *cell = index.map_or(f32::NAN, |index| self.plan.candidates()[index as usize].gain() as f32);
            }
            Ok(())
        }))
    }

    fn depiction(&self, landscape: &Landscape) -> Depiction {
        let noun = self.noun();
        let marks = match self.chosen() {
            [] => Marks::of("candidates", format!("{noun} that gains most")).top_by("gain"),
            _ => Marks::of("candidates", format!("chosen {noun}"))
                .only_where("chosen")
                .greatest_first("gain_in_plan"),
        };
        Depiction::new(self.title(landscape))
            .layer(format!("Connected area that a {noun} is worth alone"), Shading::Gain)
            .within(self.species.quality.as_ref())
            .marks(marks.numbered_by("id", format!("id of a {noun}, for those that matter most")))
    }

    fn route(&self) -> Option<&MapRoute> {
        Some(&self.species.route)
    }
}
