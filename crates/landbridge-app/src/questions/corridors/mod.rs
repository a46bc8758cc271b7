//! `corridors`: the band of nearly shortest ways around each bridge, and its narrowest place.

mod account;
mod findings;
mod unreached;

use std::str::FromStr;

use clap::{Args, ValueEnum};
use landbridge::{CorridorOptions, Route};
use landbridge_io::error::{Error, Result};
use landbridge_io::message::{Mention, Warn, message, quoted};

use crate::amount::Length;
use crate::answer::{Findings, Profile, Question};
use crate::landscape::Landscape;
use crate::questions::corridors::findings::Found;
use crate::questions::forecast;
use crate::route::{self, Purpose, RouteOptions};
use crate::views::bridges::BridgeList;
use crate::words::rounded;

#[derive(Args)]
#[command(next_help_heading = "Corridors", mut_arg("min_length", |arg| arg.hide(true)))]
#[command(mut_arg("route", |arg| arg.value_parser(route::chain_parser()).help(
    "What a bridge is [default: cost if costs are given; ground if cells have a size; else path]"
)))]
pub struct Corridors {
    /// How much longer than its bridge a way may be: a share, a number in the route's unit, or such as 300m
    #[arg(long, value_name = "AMOUNT", default_value = "10%")]
    slack: Slack,
    /// The pairs of regions that get a corridor
    #[arg(long, default_value = "network")]
    between: Between,
    #[command(flatten)]
    route: RouteOptions,
}

/// A length, or a share of the bridge such as `10%`.
#[derive(Debug, Clone, Copy)]
pub enum Slack {
    Length(Length),
    PerCent(f64),
}

impl FromStr for Slack {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let slack = match text.trim().strip_suffix('%') {
            Some(number) => number.trim().parse().ok().map(Self::PerCent),
            None => text.parse().ok().map(Self::Length),
        };
        let is_usable = |slack: &Self| match *slack {
            Self::Length(Length(amount)) => amount.value.is_finite(),
            Self::PerCent(number) => (0.0..=f64::MAX).contains(&number),
        };
        slack.filter(is_usable).ok_or_else(|| {
            Error::usage(format_args!(
                "{} is not a slack of 0 or more, such as 10%, 12 or 500m",
                quoted(text)
            ))
        })
    }
}

#[derive(ValueEnum, Clone, Copy)]
enum Between {
    /// the bridges of least total length that join all regions
    Network,
    /// every pair, up to the greatest length
    Links,
}

impl Question for Corridors {
    fn profile(&self) -> Profile {
        let profile =
            Profile::of_route("corridors", &["corridors", "necks", "bridges", "regions"], &self.route);
        Profile { opens_cells: false, marks: "neck", given_regions_need_route: true, ..profile }
    }

    fn check(&self, _: bool) -> Result<()> {
        if !matches!(self.route.named(), None | Some(Route::Path | Route::Ground | Route::Cost)) {
            let [path, ground, cost] = ["path", "ground", "cost"].map(|name| option!(route).set_to(name));
            let reason = ": a straight line has no other way to go";
            return Err(Error::usage(message![
                Mention::Question("corridors"),
                " needs ",
                path,
                ", ",
                ground,
                " or ",
                cost,
                reason
            ]));
        }
        self.route.check()
    }

    fn ask(&self, landscape: &Landscape, warn: Warn<'_>) -> Result<Box<dyn Findings>> {
        let mut route = self.route.on(landscape, Purpose::Corridors, warn)?;
        let (slack, slack_in_words) = match self.slack {
            Slack::Length(length) => {
                let length = route.measure(length, option!(slack), landscape)?;
                (landbridge::Slack::Length(length), route.describe(length))
            }
            Slack::PerCent(number) => {
                (landbridge::Slack::Share(number / 100.0), format!("{}%", rounded(number)))
            }
        };
        let options = CorridorOptions::new().slack(slack).between(match self.between {
            Between::Network => landbridge::Between::Network,
            Between::Links => landbridge::Between::Links,
        });
        if let Between::Links = self.between {
            forecast::of_links(&route.options, landscape, warn)?;
        }
        let regions = landscape.plain_regions()?;
        let found = regions.corridors(&route.options, &options).map_err(|error| landscape.explain(error))?;
        Ok(Box::new(Found {
            bridges: BridgeList::new(route, found.bridges().clone()),
            found,
            slack_in_words,
        }))
    }
}
