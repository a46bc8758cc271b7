//! `plan`: cells to open one after another, each joining the most land.

use landbridge::Opening;
use landbridge::internal::collect;
use landbridge_io::error::Result;
use landbridge_io::geo::units::Unit;
use landbridge_io::message::{Message, Warn};
use landbridge_io::view::figure::{Marks, Position};
use landbridge_io::view::shape::Detail;
use landbridge_io::view::table::Table;

use crate::answer::{Findings, Profile, Question, no_such_table};
use crate::facts::Facts;
use crate::landscape::Landscape;
use crate::views::cells::with_centres;
use crate::views::openings::with_openings;
use crate::views::{groups, regions};
use crate::words::{self, counted, grouped};

/// The summary lists so many steps, and the last.
const LISTED_STEPS: usize = 20;

pub struct Plan {
    pub steps: usize,
}

impl Question for Plan {
    fn profile(&self) -> Profile {
        Profile { takes_given_regions: false, ..Profile::new("plan", &["cells", "regions"], "opened") }
    }

    fn ask(&self, landscape: &Landscape, _: Warn<'_>) -> Result<Box<dyn Findings>> {
        Ok(Box::new(Steps(landscape.plain_regions()?.plan(self.steps)?)))
    }
}

struct Steps(Vec<Opening>);

impl Findings for Steps {
    fn facts(&self, _: &Landscape) -> Result<Facts> {
        let table = with_openings(Table::new("cells", self.0.len()), &self.0);
        Ok(Facts::new().with("steps", (0..table.len).map(|row| table.json_row(row)).collect::<Vec<_>>()))
    }

    fn summary(&self, landscape: &Landscape) -> Result<Vec<Message>> {
        let steps = &self.0;
        if steps.is_empty() {
            return Ok(vec![
                "The plan opens no cell: no step was asked for, or no gap cell touches two regions.".into(),
            ]);
        }
        let before = landscape.sizes()?.iter().copied().max().unwrap_or(0);
        let mut largest = before;
        let mut rows = Vec::new();
        for (number, step) in (1..).zip(steps) {
            largest = largest.max(step.merged_cells());
            if number <= LISTED_STEPS || number == steps.len() {
                let area = words::area(step.gain_area(), landscape.unit())
                    .filter(|_| landscape.unit() == Unit::Metre);
                let gain = area.unwrap_or_else(|| counted(step.gain_cells(), "cell"));
                let (row, col) = step.position();
                rows.push([
                    grouped(number),
                    row.to_string(),
                    col.to_string(),
                    gain,
                    counted(largest, "cell"),
                ]);
            } else if number == LISTED_STEPS + 1 {
                rows.push(["..."; 5].map(String::from));
            }
        }
        let growth = match largest - before {
            0 => format!("leaves the largest region at {}", counted(before, "cell")),
            _ => format!("grows the largest region from {} to {}", grouped(before), counted(largest, "cell")),
        };
        let mut lines = vec![format!("Opening {} {growth}.", counted(steps.len(), "cell")).into()];
        lines.extend(words::table(["step", "row", "column", "gain", "largest region"], rows));
        Ok(lines)
    }

    fn table<'a>(&'a self, landscape: &'a Landscape, name: &str, detail: Detail) -> Result<Table<'a>> {
        match name {
            "cells" => {
                let table = Table::new("cells", self.0.len()).wholes("step", |row| row + 1);
                Ok(with_centres(with_openings(table, &self.0), landscape, |row| self.0[row].position()))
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
        let mut cells = collect(self.0.iter().map(Opening::position))?;
        cells.sort_unstable();
        Ok(cells)
    }

    fn marks(&self, _: &Landscape) -> Result<Marks> {
        Ok(Marks::Dots(collect(self.0.iter().map(Opening::position))?))
    }
}
