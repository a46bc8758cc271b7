//! `rank`: how much each region, and each link, matters to the connectivity of the whole.

mod findings;
mod summary;

use std::str::FromStr;

use landbridge::RankOptions;
use landbridge_io::error::{Error, Result};
use landbridge_io::message::{Message, Warn, message, quoted};

use crate::amount::Length;
use crate::answer::{Findings, Profile, Question};
use crate::landscape::Landscape;
use crate::questions::rank::findings::Ranked;
use crate::route::RouteSettings;
use crate::views::bridges::BridgeList;
use crate::words::{counted, grouped};

const DEFAULT_PROBABILITY: f64 = 0.5;

/// About how many steps of a ranking one core takes in a minute. It only chooses the words of a warning.
const STEPS_PER_MINUTE: f64 = 1.5e9;

pub struct Rank {
    pub route: RouteSettings,
    pub dispersal: Length,
    pub index: Index,
    pub probability: Option<f64>,
    pub cutoff: Option<f64>,
    pub weights: Option<Weights>,
}

/// What each region is worth, in place of its area.
pub enum Weights {
    /// A field of the shapes that gave the regions.
    Field(String),
    /// In the order of the regions.
    Values(Vec<f64>),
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

impl FromStr for Index {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let index = [Self::PC, Self::IIC].into_iter().find(|index| index.name.eq_ignore_ascii_case(name));
        index.ok_or_else(|| Error::usage(format_args!("the index {} is not pc or iic", quoted(name))))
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
        self.route.check_length(self.dispersal, option!(dispersal))?;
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
        let mut route = self.route.on(landscape, warn)?;
        let dispersal = route.measure(self.dispersal, option!(dispersal), landscape)?;
        let probability = self.probability.unwrap_or(DEFAULT_PROBABILITY);
        let cutoff = self.cutoff.unwrap_or(0.0);
        let mut options =
            RankOptions::new(dispersal).index(self.index.kind).probability(probability).cutoff(cutoff);
        let weights = match &self.weights {
            None => None,
            Some(Weights::Field(field)) => Some(landscape.weights(field)?),
            Some(Weights::Values(values)) => Some(values.clone()),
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
