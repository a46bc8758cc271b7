//! `corridors`: the band of nearly shortest ways around each bridge, and its narrowest place.

mod findings;

use std::str::FromStr;

use landbridge::{CorridorOptions, Route};
use landbridge_io::error::{Error, Result};
use landbridge_io::message::{Mention, Warn, message, quoted};

use crate::amount::Length;
use crate::answer::{Findings, Profile, Question};
use crate::landscape::Landscape;
use crate::questions::corridors::findings::Found;
use crate::route::RouteSettings;
use crate::views::bridges::BridgeList;
use crate::words::rounded;

pub struct Corridors {
    pub route: RouteSettings,
    pub slack: Slack,
    pub between: Between,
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

/// `network` or `links`.
#[derive(Debug, Clone, Copy)]
pub struct Between(landbridge::Between);

impl FromStr for Between {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        match name {
            "network" => Ok(Self(landbridge::Between::Network)),
            "links" => Ok(Self(landbridge::Between::Links)),
            _ => Err(Error::usage(format_args!("{} is not network or links", quoted(name)))
                .in_setting(option!(between))),
        }
    }
}

impl Question for Corridors {
    fn profile(&self) -> Profile {
        let profile =
            Profile::of_route("corridors", &["corridors", "necks", "bridges", "regions"], &self.route);
        Profile { opens_cells: false, marks: "neck", ..profile }
    }

    fn check(&self, _: bool) -> Result<()> {
        if !matches!(self.route.route.route, Route::Path | Route::Cost) {
            let [path, cost] = ["path", "cost"].map(|name| option!(route).set_to(name));
            let reason = ": a straight line has no other way to go";
            return Err(Error::usage(message![
                Mention::Question("corridors"),
                " needs ",
                path,
                " or ",
                cost,
                reason
            ]));
        }
        if let Slack::Length(length) = self.slack {
            self.route.check_length(length, option!(slack))?;
        }
        self.route.check()
    }

    fn ask(&self, landscape: &Landscape, warn: Warn<'_>) -> Result<Box<dyn Findings>> {
        let route = self.route.on(landscape, warn)?;
        let (slack, slack_in_words) = match self.slack {
            Slack::Length(length) => {
                let length = route.measure(length, option!(slack), landscape)?;
                (landbridge::Slack::Length(length), route.describe(length))
            }
            Slack::PerCent(number) => {
                (landbridge::Slack::Share(number / 100.0), format!("{}%", rounded(number)))
            }
        };
        let options = CorridorOptions::new().slack(slack).between(self.between.0);
        let regions = landscape.plain_regions()?;
        let found = regions.corridors(&route.options, &options).map_err(|error| landscape.explain(error))?;
        Ok(Box::new(Found {
            bridges: BridgeList::new(route, found.bridges().clone()),
            found,
            slack_in_words,
        }))
    }
}
