//! `label`: the regions themselves.

use clap::Args;
use landbridge_io::error::Result;
use landbridge_io::message::{Message, Warn};
use landbridge_io::view::figure::Position;
use landbridge_io::view::layer::Layer;
use landbridge_io::view::shape::Detail;
use landbridge_io::view::table::Table;

use crate::answer::{Findings, Profile, Question};
use crate::facts::Facts;
use crate::landscape::Landscape;
use crate::views::account::{Account, region};
use crate::views::depiction::Depiction;
use crate::views::places::Places;
use crate::views::regions;
use crate::words::{counted, greatest, size};
use landbridge::Region;
use landbridge_support::memory::collect;

/// Every landscape has its regions already, so this is both the question and its findings.
#[derive(Args)]
pub struct Label;

impl Question for Label {
    fn profile(&self) -> Profile {
        Profile {
            needs_gap: false,
            needs_areas: false,
            opens_cells: false,
            ..Profile::new("label", &["regions"], "")
        }
    }

    fn ask(&self, _: &Landscape, _: Warn<'_>) -> Result<Box<dyn Findings>> {
        Ok(Box::new(Self))
    }
}

impl Findings for Label {
    fn facts(&self, _: &Landscape) -> Result<Facts> {
        Ok(Facts::new())
    }

    fn summary(&self, _: &Landscape) -> Result<Vec<Message>> {
        Ok(Vec::new())
    }

    fn account(&self, landscape: &Landscape) -> Result<Account> {
        let account =
            Account::new("Into how many separate regions is the land divided, and how large are they?")
                .greatest_first("regions", &["area", "perimeter", "value"]);
        let regions = landscape.measures()?;
        let mut areas = collect(regions.iter().map(Region::area))?;
        let [(largest, area)] = greatest(areas.iter().copied(), 1)[..] else {
            return Ok(account.finding("The map has no land."));
        };
        let total: f64 = areas.iter().sum();
        let (_, &mut median, _) = areas.select_nth_unstable_by((regions.len() - 1) / 2, f64::total_cmp);
        let size = |area| size(area, landscape.unit());
        Ok(account
            .finding(format!("The map has {} of land, in {}.", size(total), counted(regions.len(), "region")))
            .finding(format!(
                "The largest is {}, with {}, or {:.1}% of the land. It lies {}.",
                region(landscape, largest as u32 + 1),
                size(area),
                100.0 * area / total,
                Places::of(landscape).around(&regions[largest])
            ))
            .findings(
                (regions.len() > 2)
                    .then(|| format!("At least half of the regions have no more than {}.", size(median))),
            ))
    }

    fn table<'a>(&'a self, landscape: &'a Landscape, _: &str, detail: Detail) -> Result<Table<'a>> {
        regions::table(landscape, None, detail)
    }

    fn cells(&self, _: &Landscape) -> Result<Vec<Position>> {
        Ok(Vec::new())
    }

    fn layer<'a>(&'a self, landscape: &'a Landscape) -> Result<Layer<'a>> {
        Ok(Layer::new(landscape.shape(), |first_row, out| landscape.fill_ids(first_row, out)))
    }

    fn depiction(&self, _: &Landscape) -> Depiction {
        Depiction::new("Regions of land")
    }
}
