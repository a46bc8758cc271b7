//! The flags that say which bridges exist, and what cells cost.

use std::path::PathBuf;

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use clap::{Args, ValueHint};
use landbridge_app::amount::Length;
use landbridge_app::route::{NamedRoute, ROUTES, RouteSettings};

#[derive(Args)]
#[command(next_help_heading = "Bridges")]
pub(crate) struct RouteArgs {
    /// What a bridge is
    #[arg(long, default_value = "path", value_parser = route())]
    route: NamedRoute,
    /// Shorter bridges do not exist: cells, or such as 60m (straight only)
    #[arg(long, value_name = "LENGTH")]
    min_length: Option<Length>,
    /// Longer bridges do not exist: a number in the route's unit, or such as 500m or 2km
    #[arg(long, value_name = "LENGTH")]
    max_length: Option<Length>,
}

impl RouteArgs {
    pub(crate) fn settings(&self) -> RouteSettings {
        RouteSettings { route: self.route, min_length: self.min_length, max_length: self.max_length }
    }
}

#[derive(Args, Default)]
#[command(next_help_heading = "Costs")]
pub(crate) struct CostArgs {
    /// The cost of each value, as 21=5,22..24=50 or a file of values and costs
    #[arg(long, value_name = "TABLE", allow_hyphen_values = true, conflicts_with = "cost_map")]
    pub(crate) cost: Option<String>,
    /// A raster of costs, sampled if it is on another grid; its nodata blocks a cell
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub(crate) cost_map: Option<PathBuf>,
}

pub(super) fn route() -> impl TypedValueParser<Value = NamedRoute> {
    PossibleValuesParser::new(ROUTES.iter().map(|route| PossibleValue::new(route.name).help(route.help)))
        .try_map(|name| NamedRoute::parse(&name))
}
