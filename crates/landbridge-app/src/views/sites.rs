//! What `join` and `restore` share: the tables, the marks and the words for sites of opened cells.

use std::sync::Arc;

use clap::Args;
use landbridge::{Outlines, Site};
use landbridge_io::error::{Error, Result};
use landbridge_io::message::{Message, message};
use landbridge_io::view::figure::Position;
use landbridge_io::view::shape::Detail;
use landbridge_io::view::table::{ColumnKind, Field, Table};
use landbridge_support::memory::{collect, gather};

use crate::facts::Facts;
use crate::landscape::Landscape;
use crate::options::whole;
use crate::views::cells::with_centres;
use crate::views::depiction::Depiction;
use crate::views::no_such_table;
use crate::views::outlines::with_outlines;
use crate::views::regions;
use crate::words::{self, counted};

pub const TABLES: &[&str] = &["sites", "cells", "regions"];

/// The sites of an answer, and the group that each region is in afterwards.
#[derive(Clone, Copy)]
pub struct SiteList<'a> {
    pub sites: &'a [Site],
    pub groups: &'a [u32],
}

impl<'a> SiteList<'a> {
    /// The keys that both answers begin with.
    pub fn facts(self) -> Facts {
        Facts::new().with("opened_cells", self.cell_count()).with("site_count", self.sites.len())
    }

    /// One of the [`TABLES`].
    pub fn table(self, landscape: &'a Landscape, name: &str, detail: Detail) -> Result<Table<'a>> {
        match name {
            "sites" => self.site_table(landscape, detail),
            "cells" => self.cell_table(landscape),
            "regions" => regions::table(landscape, Some(collect(self.groups.iter().copied())?), detail),
            _ => Err(no_such_table(name)),
        }
    }

    fn site_table(self, landscape: &'a Landscape, detail: Detail) -> Result<Table<'a>> {
        let sites = self.sites;
        let table = Table::new("sites", sites.len())
            .column("id", ColumnKind::Id, |row| Field::whole(row + 1))
            .wholes("cells", |row| sites[row].cells().len())
            .measures("area", |row| sites[row].area())
            .measures("cost", |row| sites[row].cost())
            .wholes("region_count", |row| sites[row].region_count());
        let table = with_centres(table, landscape, |row| middle(&sites[row]));
        Ok(match detail {
            Detail::Columns => table,
            _ => with_outlines(table, Outlines::of_cells(sites.iter().map(Site::cells))?, landscape),
        })
    }

    fn cell_table(self, landscape: &'a Landscape) -> Result<Table<'a>> {
        let numbered =
            (1u32..).zip(self.sites).flat_map(|(id, site)| site.cells().map(move |cell| (cell, id)));
        let cells = Arc::new(gather(numbered)?);
        let table = Table::new("cells", cells.len());
        let cell_of = {
            let cells = cells.clone();
            move |row: usize| cells[row].0
        };
        let [row_of, col_of] = [cell_of.clone(), cell_of.clone()];
        let table = table.wholes("row", move |row| row_of(row).0).wholes("col", move |row| col_of(row).1);
        Ok(with_centres(table, landscape, cell_of)
            .column("site", ColumnKind::Id, move |row| Field::whole(cells[row].1)))
    }

    /// The opened cells, in scan order.
    pub fn cells(self) -> Result<Vec<Position>> {
        let mut cells = gather(self.sites.iter().flat_map(Site::cells))?;
        cells.sort_unstable();
        Ok(cells)
    }

    /// The groups afterwards, under a title that goes on to count the sites.
    pub fn depiction(self, title: &str, landscape: &Landscape) -> Depiction {
        let area = words::size(self.sites.iter().map(Site::area).sum(), landscape.unit());
        Depiction::new(format!("{title}: {area} at {}", counted(self.sites.len(), "site"))).regions_by_group()
    }

    /// `Opening 20 cells (1.8 ha) in 9 sites`, with their `cost` if the user gave costs.
    pub fn describe(self, landscape: &Landscape, cost: f64) -> String {
        let area = self.sites.iter().map(Site::area).sum();
        let cells = words::cells_and_area(self.cell_count() as u64, area, landscape.unit());
        let cost = match landscape.costs() {
            Some(_) => format!(", at a cost of {},", words::rounded(cost)),
            None => String::new(),
        };
        format!("Opening {cells} in {}{cost}", counted(self.sites.len(), "site"))
    }

    /// `Turning 1.8 ha into land, at 9 sites`, with their `cost` if the user gave costs.
    pub fn for_reader(self, landscape: &Landscape, cost: f64) -> String {
        let area = words::size(self.sites.iter().map(Site::area).sum(), landscape.unit());
        let cost = landscape.costs().map(|_| format!(" and for {}", words::length(cost, "cost")));
        format!(
            "Turning {area} into land, at {}{},",
            counted(self.sites.len(), "site"),
            cost.unwrap_or_default()
        )
    }

    fn cell_count(self) -> usize {
        self.sites.iter().map(|site| site.cells().len()).sum()
    }
}

/// The cell that stands for a site: the middle one in scan order.
pub fn middle(site: &Site) -> Position {
    site.cells().nth(site.cells().len() / 2).unwrap_or_default()
}

#[derive(Args, Clone, Copy)]
#[command(next_help_heading = "Search")]
pub struct SearchOptions {
    /// Search up to N times as long. The answer depends on N, never on the machine
    #[arg(long, value_name = "N", default_value = "1", allow_negative_numbers = true, value_parser = whole::<u32>(1))]
    pub effort: u32,
}

/// `part` as a share of `whole`, rounded up, since it limits how much better an answer could be.
pub fn percent_at_most(part: f64, whole: f64) -> String {
    format!("{:.2}%", (part / whole * 1e4 * (1.0 - 1e-12)).ceil() / 100.0)
}

/// The end of a sentence about an answer that is not proven best.
pub fn try_longer(effort: u32) -> Message {
    message![
        " A longer search, such as ",
        option!(effort).set_to(effort.saturating_mul(5)),
        ", may narrow that."
    ]
}

/// An error of the engine, with the ways around a map that is too large.
pub fn explain(error: landbridge::Error, landscape: &Landscape, other_way: Message) -> Error {
    match error {
        landbridge::Error::TooManyCells => {
            Error::data(message![error, ". Take a part of the map with ", option!(clip), other_way])
        }
        _ => landscape.explain(error),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_limit_is_never_rounded_down() {
        let shares =
            [(1.0, 3.0), (7.0, 100.0), (1e-9, 1.0)].map(|(part, whole)| percent_at_most(part, whole));
        assert_eq!(shares, ["33.34%", "7.00%", "0.01%"]);
    }
}
