//! `plan`: cells to open one after another, each joining the most land.

use clap::Args;
use landbridge::{Cell, Opening};
use landbridge_io::error::Result;
use landbridge_io::geo::units::Unit;
use landbridge_io::message::{Mention, Message, Warn, message};
use landbridge_io::view::figure::Position;
use landbridge_io::view::shape::Detail;
use landbridge_io::view::table::Table;
use landbridge_support::memory::collect;

use crate::answer::{Findings, Profile, Question};
use crate::facts::Facts;
use crate::landscape::Landscape;
use crate::options::whole;
use crate::views::account::Account;
use crate::views::cells::{with_centres, with_openings};
use crate::views::depiction::{Depiction, Marks};
use crate::views::no_such_table;
use crate::views::places::Places;
use crate::views::{groups, regions};
use crate::words::{self, counted, grouped};

/// The summary lists so many steps, and the last.
const LISTED_STEPS: usize = 20;

#[derive(Args)]
#[command(next_help_heading = "Plan")]
pub struct Plan {
    /// The most cells to open
    #[arg(long, value_name = "N", default_value = "10", value_parser = whole::<usize>(0))]
    steps: usize,
}

impl Question for Plan {
    fn profile(&self) -> Profile {
        Profile { takes_given_regions: false, ..Profile::new("plan", &["cells", "regions"], "opened") }
    }

    fn ask(&self, landscape: &Landscape, _: Warn<'_>) -> Result<Box<dyn Findings>> {
        Ok(Box::new(Steps { steps: landscape.plain_regions()?.plan(self.steps)?, asked_for: self.steps }))
    }
}

struct Steps {
    steps: Vec<Opening>,
    asked_for: usize,
}

impl Steps {
    /// Why there are fewer steps than were asked for. `largest` is the size of the largest region after them.
    fn why_stopped(&self, landscape: &Landscape, largest: u64) -> Option<Message> {
        let taken = self.steps.len();
        if taken == self.asked_for {
            return None;
        }
        let stop = format!("The plan stops after {} of {}", grouped(taken), counted(self.asked_for, "step"));
        Some(if largest == landscape.grid().count(Cell::Land) + taken as u64 {
            message!["{stop}: there is no other region to join."]
        } else {
            message![
                "{stop}: no single gap cell touches two regions. To cross wider gaps, try ",
                Mention::Question("restore"),
                "."
            ]
        })
    }
}

impl Findings for Steps {
    fn facts(&self, _: &Landscape) -> Result<Facts> {
        let table = with_openings(Table::new("cells", self.steps.len()), &self.steps);
        Ok(Facts::new().with("steps", (0..table.len).map(|row| table.json_row(row)).collect::<Vec<_>>()))
    }

    fn summary(&self, landscape: &Landscape) -> Result<Vec<Message>> {
        let steps = &self.steps;
        let before = landscape.sizes()?.iter().copied().max().unwrap_or(0);
        if steps.is_empty() {
            let reason = self.why_stopped(landscape, before);
            return Ok(vec![
                reason.unwrap_or_else(|| "The plan opens no cell: no step was asked for.".into()),
            ]);
        }
        let mut largest = before;
        let mut rows = Vec::new();
        for (number, step) in (1..).zip(steps) {
            largest = largest.max(step.merged_cells());
            if number <= LISTED_STEPS || number == steps.len() {
                let area = words::area(step.gain_area(), landscape.unit())
                    .filter(|_| landscape.unit() == Unit::Metre);
                let gain = area.unwrap_or_else(|| counted(step.gain_cells(), "cell"));
                rows.push(([grouped(number), gain, counted(largest, "cell")], Some(step.position())));
            } else if number == LISTED_STEPS + 1 {
                rows.push((["..."; 3].map(String::from), None));
            }
        }
        let growth = match largest - before {
            0 => format!("leaves the largest region at {}", counted(before, "cell")),
            _ => format!("grows the largest region from {} to {}", grouped(before), counted(largest, "cell")),
        };
        let mut lines = vec![format!("Opening {} {growth}.", counted(steps.len(), "cell")).into()];
        lines.extend(Places::of(landscape).table(["step", "gain", "largest region"], rows));
        lines.extend(self.why_stopped(landscape, largest));
        Ok(lines)
    }

    fn account(&self, landscape: &Landscape) -> Result<Account> {
        let asked_for = counted(self.asked_for, "cell");
        let account = Account::new(format!("If {asked_for} could be turned into land, one at a time, which would join the most land together?"))
            .in_order("cells", &["gain_area", "merged_cells"])
            .method("Each step takes the cell that joins the most land then. Another choice may do better in the end.");
        let Some(first) = self.steps.first() else { return Ok(account.finding("The plan has no steps.")) };
        let before = landscape.sizes()?.iter().copied().max().unwrap_or(0);
        let after = self.steps.iter().map(Opening::merged_cells).fold(before, u64::max);
        let size = |cells: u64| match landscape.scale.cell_area {
            Some(area) => words::size(cells as f64 * area, landscape.unit()),
            None => counted(cells, "cell"),
        };
        let steps = counted(self.steps.len(), "cell");
        Ok(account
            .finding(match after - before {
                0 => format!(
                    "Turning {steps} into land joins smaller regions, and the largest stays at {}.",
                    size(before)
                ),
                _ => format!(
                    "Turning {steps} into land grows the largest region from {} to {}.",
                    size(before),
                    size(after)
                ),
            })
            .finding(format!(
                "The first step joins {} to a larger region. It is {}.",
                words::size(first.gain_area(), landscape.unit()),
                Places::of(landscape).in_words(first.position())
            ))
            .findings(
                (self.steps.len() < self.asked_for)
                    .then(|| "After those, no single cell joins two regions.".into()),
            ))
    }

    fn table<'a>(&'a self, landscape: &'a Landscape, name: &str, detail: Detail) -> Result<Table<'a>> {
        match name {
            "cells" => {
                let table = Table::new("cells", self.steps.len()).wholes("step", |row| row + 1);
                Ok(with_centres(with_openings(table, &self.steps), landscape, |row| {
                    self.steps[row].position()
                }))
            }
            "regions" => regions::table(
                landscape,
                Some(groups::joined_by_cells(landscape, &self.cells(landscape)?)?),
                detail,
            ),
            _ => Err(no_such_table(name)),
        }
    }

    fn cells(&self, _: &Landscape) -> Result<Vec<Position>> {
        let mut cells = collect(self.steps.iter().map(Opening::position))?;
        cells.sort_unstable();
        Ok(cells)
    }

    fn depiction(&self, _: &Landscape) -> Depiction {
        Depiction::new(format!("A plan to turn {} into land", counted(self.steps.len(), "cell")))
            .regions_by_group()
            .marks(Marks::of("cells", "cell to turn into land").numbered_by("step", "its step in the plan"))
    }
}
