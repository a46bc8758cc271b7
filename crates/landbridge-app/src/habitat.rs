//! How a species moves and what land is worth to it: the options that `rank`, `compare` and `prioritize` share.

use std::path::PathBuf;

use clap::{Args, ValueHint};
use landbridge::RankOptions;
use landbridge_io::error::{Error, Result};
use landbridge_io::message::{Warn, message};

use crate::amount::Length;
use crate::facts::Facts;
use crate::landscape::Landscape;
use crate::landscape::quality::Quality;
use crate::options::input::Input;
use crate::route::{HABITAT_ROUTE_HELP, MapRoute, Purpose, RouteOptions};
use crate::words;

const DEFAULT_PROBABILITY: f64 = 0.5;

/// The options of a question about one species.
#[derive(Args)]
#[command(next_help_heading = "Species")]
pub struct SpeciesOptions {
    /// How far the species moves, such as 500m or 2km; or a number in the route's unit
    #[arg(long, value_name = "LENGTH")]
    dispersal: Length,
    #[command(flatten)]
    pub habitat: HabitatOptions,
}

/// All but the dispersal distance, of which `rank` takes several.
#[derive(Args)]
#[command(mut_arg("route", |arg| arg.help(HABITAT_ROUTE_HELP)))]
#[command(mut_arg("max_length", |arg| {
    arg.help("Longer links do not exist [default: the length whose probability is 0.01]")
}))]
pub struct HabitatOptions {
    /// The chance of crossing a link of the dispersal distance [default: 0.5]
    #[arg(long, value_name = "P", allow_negative_numbers = true)]
    pub probability: Option<f64>,
    /// A raster of habitat quality: a cell is worth its area times this, and nothing where it is nodata
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub weight_map: Option<Input>,
    /// Only the land inside these polygons is worth anything; the rest still serves as stepping stones
    #[arg(long, value_name = "SHAPES", value_hint = ValueHint::FilePath)]
    pub within: Option<Input>,
    #[command(flatten)]
    pub route: RouteOptions,
}

impl SpeciesOptions {
    pub fn check(&self) -> Result<()> {
        self.habitat.check(self.dispersal)
    }

    pub fn on(&self, landscape: &Landscape, warn: Warn<'_>) -> Result<Species> {
        self.habitat.species(self.dispersal, self.habitat.quality(landscape, warn)?, landscape, warn)
    }
}

impl HabitatOptions {
    /// Refuses options that make no sense, whatever the map.
    pub fn check(&self, Length(dispersal): Length) -> Result<()> {
        if !(1e-100..=1e100).contains(&dispersal.value) {
            return Err(Error::usage(message![option!(dispersal), " must be a finite length above 0"]));
        }
        if self.probability.is_some_and(|probability| !(probability > 0.0 && probability < 1.0)) {
            let range = " must be above 0 and below 1, such as 0.5 or 0.05";
            return Err(Error::usage(message![option!(probability), range]));
        }
        self.route.check()
    }

    /// The files that they name.
    pub fn inputs(&self) -> Vec<PathBuf> {
        let raster = self.weight_map.iter().filter_map(Input::path).map(PathBuf::from);
        raster.chain(self.within.iter().flat_map(Input::shape_files)).collect()
    }

    pub fn quality(&self, landscape: &Landscape, warn: Warn<'_>) -> Result<Option<Quality>> {
        Quality::new(self.weight_map.as_ref(), self.within.as_ref(), landscape, warn)
    }

    pub fn species(
        &self,
        dispersal: Length,
        quality: Option<Quality>,
        landscape: &Landscape,
        warn: Warn<'_>,
    ) -> Result<Species> {
        landscape.refuse_cut_regions()?;
        let mut route = self.route.on(landscape, Purpose::Habitat, warn)?;
        let dispersal = route.measure(dispersal, option!(dispersal), landscape)?;
        let probability = self.probability.unwrap_or(DEFAULT_PROBABILITY);
        let options = RankOptions::new(dispersal).probability(probability);
        Ok(Species { route, options, dispersal, probability, quality })
    }
}

/// A species on one map.
pub struct Species {
    pub route: MapRoute,
    /// They have no weights.
    pub options: RankOptions,
    /// It is in the route's unit.
    pub dispersal: f64,
    pub probability: f64,
    pub quality: Option<Quality>,
}

impl Species {
    /// The keys `route`, `length_unit` and `dispersal`.
    pub fn facts(&self) -> Facts {
        self.route.facts().with("dispersal", self.dispersal)
    }

    /// How it is taken to move, for the reader of a report.
    pub fn assumption(&self, landscape: &Landscape) -> String {
        format!(
            "The species is taken to cross a gap of {} with a probability of {}, and longer gaps less often.",
            self.route.describe_with_distance(self.dispersal, landscape),
            self.probability
        )
    }

    /// An area, or an area times its quality, for people.
    pub fn amount(&self, worth: f64, landscape: &Landscape) -> String {
        words::size(worth, landscape.unit())
    }
}
