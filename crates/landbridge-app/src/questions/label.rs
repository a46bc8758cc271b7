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
use crate::views::depiction::Depiction;
use crate::views::regions;

/// Every landscape has its regions already, so this is both the question and its findings.
#[derive(Args)]
pub struct Label;

impl Question for Label {
    fn profile(&self) -> Profile {
        Profile { needs_gap: false, opens_cells: false, ..Profile::new("label", &["regions"], "") }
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
        Depiction::new("Regions")
    }
}
