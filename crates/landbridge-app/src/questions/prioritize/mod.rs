//! `prioritize`: which candidates to plant or to protect, so that the equivalent connected area is greatest.

mod candidates;
mod findings;
mod summary;

use std::path::PathBuf;

use clap::Args;
use landbridge::{PriorityOptions, Region};
use landbridge_io::error::{Error, Result};
use landbridge_io::message::{Warn, message};
use landbridge_support::memory::collect;

use crate::amount::Area;
use crate::answer::{Findings, Profile, Question};
use crate::habitat::SpeciesOptions;
use crate::landscape::Landscape;
use crate::questions::forecast;
use crate::questions::prioritize::candidates::{CandidateOptions, Candidates};
use crate::questions::prioritize::findings::Prioritized;
use crate::views::sites::SearchOptions;
use crate::words::counted;

const EXAMPLES: &str = "\
Examples:
  Parcels to plant, for a sum of money:
    landbridge prioritize cover.tif --land 41..43 --dispersal 300m --candidates parcels.gpkg --only 81,82 \\
      --price price --budget 1000000 -o plan.gpkg
  Where to plant 50 ha, with no parcels:
    landbridge prioritize cover.tif --land 41..43 --dispersal 300m --sites 2ha --only 81,82 --budget 50ha
  The three best crossings of a road:
    landbridge prioritize cover.tif --land 41..43 --dispersal 300m --burn road.gpkg=24 --block 24 \\
      --sites 1ha --only 24 --budget 3";

#[derive(Args)]
#[command(next_help_heading = "Plan", after_help = EXAMPLES)]
pub struct Prioritize {
    /// The most to spend: a sum of prices, an area such as 50ha, or with no prices a number of candidates [default:
    /// nothing is chosen, and every candidate is scored]
    #[arg(long, value_name = "B", allow_negative_numbers = true)]
    budget: Option<Area>,
    /// The field that holds each parcel's price
    #[arg(long, value_name = "FIELD")]
    price: Option<String>,
    #[command(flatten)]
    search: SearchOptions,
    #[command(flatten)]
    candidates: CandidateOptions,
    #[command(flatten)]
    species: SpeciesOptions,
}

/// What the price of a candidate is.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Currency {
    /// It is the number in a field.
    Money,
    Area,
    /// It is 1.
    Count,
}

impl Prioritize {
    fn currency(&self) -> Currency {
        match self.budget {
            Some(Area(budget)) if budget.is_metric => Currency::Area,
            _ if self.price.is_some() => Currency::Money,
            _ => Currency::Count,
        }
    }

    fn prices(&self, candidates: &Candidates) -> Result<Vec<f64>> {
        let Some(field) = &self.price else {
            let price = |one: &Region| if self.currency() == Currency::Area { one.area() } else { 1.0 };
            return Ok(collect(candidates.measures.iter().map(price))?);
        };
        candidates.zones.field_amounts(field)?.ok_or_else(|| {
            Error::usage(message![
                option!(price),
                " names a field of the shapes given to ",
                option!(candidates)
            ])
        })
    }
}

impl Question for Prioritize {
    fn profile(&self) -> Profile {
        let profile = Profile::of_habitat("prioritize", &["candidates", "regions"], &self.species.habitat);
        let marks = if self.candidates.protect { "lost land" } else { "new land" };
        Profile { marks, opens_cells: true, needs_values: true, ..profile }
    }

    fn check(&self, _: bool) -> Result<()> {
        self.candidates.check()?;
        self.species.check()?;
        let Some(Area(budget)) = self.budget else { return Ok(()) };
        let cause = match self.currency() {
            _ if budget.value > 1e100 => message![" must be a finite amount, 0 or more"],
            Currency::Area if self.price.is_some() => message![
                " is an area, so each candidate costs its area: give a sum of prices, or leave out ",
                option!(price)
            ],
            Currency::Count if budget.value.fract() != 0.0 => {
                message![
                    " is a whole number of candidates, unless it is an area such as 50ha or there is a ",
                    option!(price)
                ]
            }
            _ => return Ok(()),
        };
        Err(Error::usage(message![option!(budget), cause]))
    }

    fn inputs(&self) -> Vec<PathBuf> {
        [self.candidates.inputs(), self.species.habitat.inputs()].concat()
    }

    fn ask(&self, landscape: &Landscape, warn: Warn<'_>) -> Result<Box<dyn Findings>> {
        let budget =
            self.budget.map(|Area(budget)| budget.in_unit(landscape.unit(), option!(budget))).transpose()?;
        let species = self.species.on(landscape, warn)?;
        let candidates = self.candidates.on(landscape, &species.route, warn)?;
        let mut options = PriorityOptions::new()
            .protect(self.candidates.protect)
            .prices(self.prices(&candidates)?)
            .effort(self.search.effort);
        if let Some(budget) = budget {
            options = options.budget(budget);
        }
        if let Some(quality) = &species.quality {
            options = options.quality(quality.lookup());
        }
        let (map, zones) = (landscape.plain_regions()?, candidates.zones.plain_regions()?);
        forecast::of_habitat(2, &species.route.options, &species.options, landscape, warn);
        let job = format!("scoring {} among", counted(zones.count(), "candidate"));
        forecast::of_graph(&job, map.prioritize_seconds(zones), landscape, warn);
        let plan = map.prioritize(zones, &species.route.options, &species.options, &options);
        let plan = plan.map_err(|error| landscape.explain(error))?;
        let order = findings::order_of_rows(&plan)?;
        let (currency, effort) = (self.currency(), self.search.effort);
        Ok(Box::new(Prioritized { plan, candidates, order, species, budget, currency, effort }))
    }
}
