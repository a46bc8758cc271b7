//! `rank`: how much each region, and each link, matters to the connectivity of the whole.

mod account;
mod findings;
mod summary;

use clap::builder::PossibleValue;
use clap::{Args, ValueEnum};
use landbridge::RankOptions;
use landbridge_io::error::{Error, Result};
use landbridge_io::message::{Message, Warn, message};

use crate::amount::Length;
use crate::answer::{Findings, Profile, Question};
use crate::landscape::Landscape;
use crate::options::input::Input;
use crate::questions::rank::findings::Ranked;
use crate::route::{HABITAT_ROUTE_HELP, Purpose, RouteOptions};
use crate::views::bridges::BridgeList;
use crate::words::{counted, grouped};

const DEFAULT_PROBABILITY: f64 = 0.5;

/// About how many steps of a ranking one core takes in a minute. It only chooses the words of a warning.
const STEPS_PER_MINUTE: f64 = 1.5e9;

#[derive(Args)]
#[command(next_help_heading = "Ranking")]
#[command(mut_arg("route", |arg| arg.help(HABITAT_ROUTE_HELP)))]
#[command(mut_arg("max_length", |arg| arg.help(
    "Longer links do not exist (pc only) [default: the length whose probability is 0.01]"
)))]
pub struct Rank {
    /// How far the species moves: a number in the route's unit, or such as 500m or 2km
    #[arg(long, value_name = "LENGTH")]
    dispersal: Length,
    /// How connectivity is measured
    #[arg(long, default_value = "pc", ignore_case = true)]
    index: Index,
    /// The chance of crossing a link of the dispersal length (pc only) [default: 0.5]
    #[arg(long, value_name = "P", allow_negative_numbers = true)]
    probability: Option<f64>,
    /// Pairs that are less likely to connect count as unconnected; 1e-6 makes a huge map quick (pc only)
    #[arg(long, value_name = "P", allow_negative_numbers = true)]
    cutoff: Option<f64>,
    /// The field of the given regions that says what each is worth, in place of its area
    #[arg(long, value_name = "FIELD")]
    weight: Option<Input>,
    #[command(flatten)]
    route: RouteOptions,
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
        Profile {
            opens_cells: false,
            marks: "link",
            ..Profile::of_route("rank", &["regions", "bridges"], &self.route)
        }
    }

    fn check(&self, _: bool) -> Result<()> {
        self.route.check()?;
        let only_for_pc = [
            (option!(probability), self.probability.is_some()),
            (option!(max_length), self.route.max_length.is_some()),
            (option!(cutoff), self.cutoff.is_some()),
        ];
        let misplaced = only_for_pc.into_iter().find(|&(_, is_given)| is_given && self.index != Index::PC);
        let cause = if let Some((setting, _)) = misplaced {
            let reason = ": IIC counts every link up to the dispersal length, and no other";
            message![setting, " applies only to ", option!(index).set_to("pc"), reason]
        } else if !(1e-100..=1e100).contains(&self.dispersal.0.value) {
            message![option!(dispersal), " must be a finite length above 0"]
        } else if self.probability.is_some_and(|probability| !(probability > 0.0 && probability < 1.0)) {
            message![option!(probability), " must be above 0 and below 1, such as 0.5 or 0.05"]
        } else if self.cutoff.is_some_and(|cutoff| !(0.0..=1.0).contains(&cutoff)) {
            message![option!(cutoff), " is a probability from 0 to 1, such as 1e-6"]
        } else {
            return Ok(());
        };
        Err(Error::usage(cause))
    }

    fn ask(&self, landscape: &Landscape, warn: Warn<'_>) -> Result<Box<dyn Findings>> {
        landscape.refuse_cut_regions()?;
        let mut route = self.route.on(landscape, Purpose::Habitat, warn)?;
        let dispersal = route.measure(self.dispersal, option!(dispersal), landscape)?;
        let probability = self.probability.unwrap_or(DEFAULT_PROBABILITY);
        let cutoff = self.cutoff.unwrap_or(0.0);
        let mut options =
            RankOptions::new(dispersal).index(self.index.kind).probability(probability).cutoff(cutoff);
        let weights = match &self.weight {
            None => None,
            Some(Input::Numbers(weights)) => Some(weights.clone()),
            Some(field) => Some(landscape.weights(&field.path().unwrap_or("".as_ref()).to_string_lossy())?),
        };
        if let Some(weights) = &weights {
            options = options.weights(weights.clone());
        }

        let habitat = landscape.plain_regions()?.habitat(&route.options, &options);
        let habitat = habitat.map_err(|error| self.explain(error, landscape))?;
        let minutes = f64::round(habitat.graph().estimate_work()? / STEPS_PER_MINUTE);
        if minutes >= 1.0 {
            warn(self.long_wait(minutes, landscape));
        }
        let ranking = habitat.rank().map_err(|error| self.explain(error, landscape))?;
        route.limit_to(ranking.max_length());
        let is_pc = self.index == Index::PC;
        Ok(Box::new(Ranked {
            bridges: BridgeList::new(route, ranking.links().bridges().clone()),
            groups: ranking.links().groups_within(dispersal)?,
            index: self.index,
            probability: is_pc.then_some(probability),
            cutoff: is_pc.then_some(cutoff),
            ranking,
            options,
            dispersal,
            weights,
        }))
    }
}

impl Rank {
    fn long_wait(&self, minutes: f64, landscape: &Landscape) -> Message {
        let time = match minutes {
            ..120.0 => counted(minutes, "minute"),
            _ => counted((minutes / 60.0).round(), "hour"),
        };
        let remedy = match self.cutoff {
            _ if self.index != Index::PC => {
                message![option!(index).set_to("pc"), " with ", option!(cutoff).set_to("1e-6")]
            }
            Some(cutoff) if cutoff > 0.0 => message!["a greater ", option!(cutoff)],
            _ => option!(cutoff).set_to("1e-6"),
        };
        let regions = grouped(landscape.count());
        message![
            "ranking {regions} regions may take about {time} of one core's time: ",
            remedy,
            " leaves out the pairs that are barely connected, and is quicker"
        ]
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
