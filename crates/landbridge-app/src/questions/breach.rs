//! `breach`: how large a region each gap cell would make if it were opened.

use std::sync::OnceLock;

use clap::Args;
use landbridge::Opening;
use landbridge_io::error::Result;
use landbridge_io::message::{Message, Warn};
use landbridge_io::view::figure::Position;
use landbridge_io::view::layer::Layer;
use landbridge_io::view::shape::Detail;
use landbridge_io::view::table::Table;

use crate::answer::{Findings, Profile, Question};
use crate::facts::Facts;
use crate::landscape::Landscape;
use crate::views::account::Account;
use crate::views::cells::{with_centres, with_openings};
use crate::views::depiction::{Depiction, Marks};
use crate::views::no_such_table;
use crate::views::places::Places;
use crate::views::regions;
use crate::words::{counted, greatest, size};

/// Whether the breach map of so many rows and columns needs 64 bits. No region is larger than its map.
pub fn needs_64_bits((rows, cols): (usize, usize)) -> bool {
    (rows as u64).saturating_mul(cols as u64) > u32::MAX.into()
}

#[derive(Args)]
pub struct Breach;

impl Question for Breach {
    fn profile(&self) -> Profile {
        let layer_legend = Some("the region that opening the cell makes");
        Profile {
            layer_legend,
            opens_cells: false,
            takes_given_regions: false,
            ..Profile::new("breach", &["cells", "regions"], "would join regions")
        }
    }

    fn ask(&self, landscape: &Landscape, _: Warn<'_>) -> Result<Box<dyn Findings>> {
        landscape.plain_regions()?;
        Ok(Box::new(BreachMap::default()))
    }
}

#[derive(Default)]
struct BreachMap {
    /// Found once, and only if a view needs them.
    openings: OnceLock<Vec<Opening>>,
}

impl BreachMap {
    fn openings(&self, landscape: &Landscape) -> Result<&[Opening]> {
        if let Some(openings) = self.openings.get() {
            return Ok(openings);
        }
        let openings = landscape.plain_regions()?.openings()?;
        Ok(self.openings.get_or_init(|| openings))
    }

    /// The cell that joins the most land.
    fn best(&self, landscape: &Landscape) -> Result<Option<&Opening>> {
        let openings = self.openings(landscape)?;
        Ok(greatest(openings.iter().map(Opening::gain_area), 1).first().map(|&(index, _)| &openings[index]))
    }
}

impl Findings for BreachMap {
    fn facts(&self, landscape: &Landscape) -> Result<Facts> {
        Ok(Facts::new().with("largest_if_opened", landscape.plain_regions()?.largest_if_opened()?))
    }

    fn summary(&self, landscape: &Landscape) -> Result<Vec<Message>> {
        Ok(vec![match landscape.plain_regions()?.largest_if_opened()? {
            0 => "No cell can be opened: the map has no gap.".into(),
            cells => {
                format!("Opening one gap cell makes a region of at most {}.", counted(cells, "cell")).into()
            }
        }])
    }

    fn account(&self, landscape: &Landscape) -> Result<Account> {
        let account =
            Account::new("Where would turning a single cell into land join the most land together?")
                .greatest_first("cells", &["gain_area", "merged_cells"])
                .method(
                    "Each cell is judged alone, on today's map. The gains of several cells do not add up.",
                );
        let Some(best) = self.best(landscape)? else {
            return Ok(account.finding("Nowhere: no single cell of the gap touches two regions."));
        };
        Ok(account
            .finding(format!(
                "The best cell would add {} to the largest region that it touches. It is {}.",
                size(best.gain_area(), landscape.unit()),
                Places::of(landscape).in_words(best.position())
            ))
            .finding(format!(
                "In all, {} would each join two or more regions.",
                counted(self.openings(landscape)?.len(), "cell")
            )))
    }

    fn table<'a>(&'a self, landscape: &'a Landscape, name: &str, detail: Detail) -> Result<Table<'a>> {
        match name {
            "cells" => {
                let openings = self.openings(landscape)?;
                let table = with_openings(Table::new("cells", openings.len()), openings);
                Ok(with_centres(table, landscape, |row| openings[row].position()))
            }
            "regions" => regions::table(landscape, None, detail),
            _ => Err(no_such_table(name)),
        }
    }

    /// It only tells what opening each cell would do.
    fn cells(&self, _: &Landscape) -> Result<Vec<Position>> {
        Ok(Vec::new())
    }

    fn layer<'a>(&'a self, landscape: &'a Landscape) -> Result<Layer<'a>> {
        let (regions, shape) = (landscape.plain_regions()?, landscape.shape());
        Ok(if needs_64_bits(shape) {
            Layer::new::<u64>(shape, |first_row, out| Ok(regions.fill_breach(first_row, out)?))
        } else {
            Layer::new::<u32>(shape, |first_row, out| Ok(regions.fill_breach(first_row, out)?))
        })
    }

    fn depiction(&self, landscape: &Landscape) -> Depiction {
        let best = self.best(landscape).ok().flatten().map(|opening| (opening.position(), "best".into()));
        let gain = "Cells of land that it joins to its largest neighbour";
        Depiction::new("Cells that would join regions")
            .marks(Marks::of("cells", "cell that joins regions").weighted_by("gain_cells", gain))
            .callouts("the cell that joins the most land", Vec::from_iter(best))
    }
}
