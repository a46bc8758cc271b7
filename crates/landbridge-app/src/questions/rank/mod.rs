//! `rank`: how much each region, and each link, matters to the connectivity of the whole.

mod account;
mod findings;
mod summary;
mod sweep;

use std::path::PathBuf;

use clap::builder::PossibleValue;
use clap::{Args, ValueEnum};
use landbridge_io::error::{Error, Result};
use landbridge_io::message::{Warn, message};

use crate::amount::Length;
use crate::answer::{Findings, Profile, Question};
use crate::habitat::{HabitatOptions, Species};
use crate::landscape::Landscape;
use crate::options::input::Input;
use crate::questions::forecast;
use crate::questions::rank::findings::Ranked;
use crate::questions::rank::sweep::Sweep;
use crate::views::bridges::BridgeList;

#[derive(Args)]
#[command(next_help_heading = "Ranking")]
pub struct Rank {
    /// How far the species moves, such as 500m, or a number in the route's unit; 100m,300m,1km tries each
    #[arg(long, value_name = "LENGTHS", required = true, value_delimiter = ',')]
    dispersal: Vec<Length>,
    /// How connectivity is measured
    #[arg(long, default_value = "pc", ignore_case = true)]
    index: Index,
    /// Pairs that are less likely to connect count as unconnected (pc only)
    #[arg(long, value_name = "P", allow_negative_numbers = true)]
    cutoff: Option<f64>,
    /// The field of the given regions that says what each is worth, in place of its area
    #[arg(long, value_name = "FIELD")]
    weight: Option<Input>,
    #[command(flatten)]
    habitat: HabitatOptions,
}

/// An index, with all that it is called.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Index {
    kind: landbridge::Index,
    name: &'static str,
    in_full: &'static str,
    /// The whole importance, and then its parts.
    columns: [&'static str; 4],
}

impl Index {
    const PC: Self = Self {
        kind: landbridge::Index::Pc,
        name: "pc",
        in_full: "probability of connectivity (PC)",
        columns: ["dPC", "dPCintra", "dPCflux", "dPCconnector"],
    };
    const IIC: Self = Self {
        kind: landbridge::Index::Iic,
        name: "iic",
        in_full: "integral index of connectivity (IIC)",
        columns: ["dIIC", "dIICintra", "dIICflux", "dIICconnector"],
    };
}

impl ValueEnum for Index {
    fn value_variants<'a>() -> &'a [Self] {
        &[Self::PC, Self::IIC]
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(PossibleValue::new(self.name).help(format!("the {}", self.in_full)))
    }
}

impl Question for Rank {
    fn profile(&self) -> Profile {
        let tables: &[_] =
            if self.dispersal.len() > 1 { &["regions", "bridges", "sweep"] } else { &["regions", "bridges"] };
        Profile::of_habitat("rank", tables, &self.habitat)
    }

    fn check(&self, _: bool) -> Result<()> {
        let HabitatOptions { probability, weight_map, within, route } = &self.habitat;
        let only_for_pc = [
            (option!(probability), probability.is_some()),
            (option!(max_length), route.max_length.is_some()),
            (option!(cutoff), self.cutoff.is_some()),
        ];
        let misplaced = only_for_pc.into_iter().find(|&(_, is_given)| is_given && self.index != Index::PC);
        let cause = if let Some((setting, _)) = misplaced {
            let reason = ": IIC counts every link up to the dispersal distance, and no other";
            message![setting, " applies only to ", option!(index).set_to("pc"), reason]
        } else if self.dispersal.array_windows().any(|[a, b]| a.0.is_metric != b.0.is_metric) {
            // This is how 1,500m and 1,5km are caught.
            message![
                option!(dispersal),
                " takes a list between commas, in which each length needs its unit: 1500m, or 1m,500m"
            ]
        } else if self.cutoff.is_some_and(|cutoff| !(0.0..=1.0).contains(&cutoff)) {
            message![option!(cutoff), " is a probability from 0 to 1, such as 1e-6"]
        } else if self.weight.is_some() && (weight_map.is_some() || within.is_some()) {
            let of_cells = message![option!(weight_map), " and ", option!(within)];
            message![option!(weight), " says what each region is worth, so it does not go with ", of_cells]
        } else {
            return self.dispersal.iter().try_for_each(|&length| self.habitat.check(length));
        };
        Err(Error::usage(cause))
    }

    fn inputs(&self) -> Vec<PathBuf> {
        self.habitat.inputs()
    }

    fn ask(&self, landscape: &Landscape, warn: Warn<'_>) -> Result<Box<dyn Findings>> {
        let quality = self.habitat.quality(landscape, warn)?;
        let weights = match (&self.weight, &quality) {
            (Some(Input::Numbers(weights)), _) => Some(weights.clone()),
            (Some(field), _) => {
                let weights =
                    landscape.field_amounts(&field.path().unwrap_or("".as_ref()).to_string_lossy())?;
                let cause =
                    message![option!(weight), " names a field of the shapes given to ", option!(regions)];
                Some(weights.ok_or_else(|| Error::usage(cause))?)
            }
            (None, Some(quality)) => Some(landscape.plain_regions()?.worths(quality.lookup())?),
            (None, None) => None,
        };
        let rank = |length| {
            let species = self.habitat.species(length, quality.clone(), landscape, warn)?;
            self.rank(species, weights.clone(), landscape, warn)
        };
        let mut first = rank(self.dispersal[0])?;
        if self.dispersal.len() > 1 {
            let mut sweep = Sweep::default();
            sweep.add(&first, landscape)?;
            self.dispersal[1..].iter().try_for_each(|&length| sweep.add(&rank(length)?, landscape))?;
            first.sweep = Some(sweep);
        }
        Ok(Box::new(first))
    }
}

impl Rank {
    fn rank(
        &self,
        species: Species,
        weights: Option<Vec<f64>>,
        landscape: &Landscape,
        warn: Warn<'_>,
    ) -> Result<Ranked> {
        let Species { mut route, options, dispersal, probability, quality } = species;
        let cutoff = self.cutoff.unwrap_or(0.0);
        let mut options = options.index(self.index.kind).cutoff(cutoff);
        if let Some(weights) = &weights {
            options = options.weights(weights.clone());
        }

        forecast::of_habitat(1, &route.options, &options, landscape, warn);
        let habitat = landscape.plain_regions()?.habitat(&route.options, &options);
        let habitat = habitat.map_err(|error| self.explain(error, landscape))?;
        forecast::of_graph("ranking", habitat.graph().importance_seconds()?, landscape, warn);
        let ranking = habitat.rank().map_err(|error| self.explain(error, landscape))?;
        route.limit_to(ranking.max_length());
        let is_pc = self.index == Index::PC;
        Ok(Ranked {
            quality,
            has_own_unit: self.weight.is_some(),
            sweep: None,
            bridges: BridgeList::new(route, ranking.links().bridges().clone()),
            groups: ranking.links().groups_within(dispersal)?,
            index: self.index,
            probability: is_pc.then_some(probability),
            cutoff: is_pc.then_some(cutoff),
            ranking,
            options,
            dispersal,
            weights,
        })
    }

    fn explain(&self, error: landbridge::Error, landscape: &Landscape) -> Error {
        match error {
            landbridge::Error::TooManyLinks if self.index != Index::PC => {
                Error::data(message![error, "; give a shorter ", option!(dispersal)])
            }
            _ => landscape.explain(error),
        }
    }
}
