//! The flags of `rank` and `corridors`.

use clap::Args;
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use landbridge_app::amount::Length;
use landbridge_app::questions::corridors::{Between, Corridors, Slack};
use landbridge_app::questions::rank::{Index, Rank, Weights};
use landbridge_app::route::{NamedRoute, RouteSettings};

use crate::args::route::route;

#[derive(Args)]
#[command(next_help_heading = "Ranking")]
pub(crate) struct RankArgs {
    /// How far the species moves: a number in the route's unit, or such as 500m or 2km
    #[arg(long, value_name = "LENGTH")]
    dispersal: Length,
    /// How connectivity is measured
    #[arg(long, default_value = "pc", value_parser = index(), ignore_case = true)]
    index: Index,
    /// The chance of crossing a link of the dispersal length (pc only) [default: 0.5]
    #[arg(long, value_name = "P", allow_negative_numbers = true)]
    probability: Option<f64>,
    /// Pairs that are less likely to connect count as unconnected; 1e-6 makes a huge map quick (pc only)
    #[arg(long, value_name = "P", allow_negative_numbers = true)]
    cutoff: Option<f64>,
    /// The field of --regions that says what a region is worth, in place of its area
    #[arg(long, value_name = "FIELD", requires = "regions")]
    weight: Option<String>,
    /// What a link is
    #[arg(long, default_value = "edge", value_parser = route())]
    route: NamedRoute,
    /// Shorter links do not exist: cells, or such as 60m (straight only)
    #[arg(long, value_name = "LENGTH")]
    min_length: Option<Length>,
    /// Longer links do not exist (pc only) [default: the length whose probability is 0.01]
    #[arg(long, value_name = "LENGTH")]
    max_length: Option<Length>,
}

impl From<RankArgs> for Rank {
    fn from(args: RankArgs) -> Self {
        Self {
            route: RouteSettings {
                route: args.route,
                min_length: args.min_length,
                max_length: args.max_length,
            },
            dispersal: args.dispersal,
            index: args.index,
            probability: args.probability,
            cutoff: args.cutoff,
            weights: args.weight.map(Weights::Field),
        }
    }
}

#[derive(Args)]
#[command(next_help_heading = "Corridors")]
pub(crate) struct CorridorArgs {
    /// How much longer than its bridge a way may be: a share, a number in the route's unit, or such as 300m
    #[arg(long, value_name = "AMOUNT", default_value = "10%")]
    slack: Slack,
    /// The pairs of regions that get a corridor
    #[arg(long, default_value = "network", value_parser = between())]
    between: Between,
    /// What a bridge is: path, or cost
    #[arg(long, default_value = "path", value_parser = route(), hide_possible_values = true)]
    route: NamedRoute,
    /// Longer bridges do not exist: a number in the route's unit, or such as 500m or 2km
    #[arg(long, value_name = "LENGTH")]
    max_length: Option<Length>,
}

impl From<CorridorArgs> for Corridors {
    fn from(args: CorridorArgs) -> Self {
        let route = RouteSettings { route: args.route, min_length: None, max_length: args.max_length };
        Self { route, slack: args.slack, between: args.between }
    }
}

fn index() -> impl TypedValueParser<Value = Index> {
    PossibleValuesParser::new([
        PossibleValue::new("pc").help("the probability of connectivity"),
        PossibleValue::new("iic").help("the integral index of connectivity, which counts links"),
    ])
    .try_map(|name| name.parse())
}

fn between() -> impl TypedValueParser<Value = Between> {
    PossibleValuesParser::new([
        PossibleValue::new("network").help("the bridges of least total length that join all regions"),
        PossibleValue::new("links").help("every pair, up to --max-length"),
    ])
    .try_map(|name| name.parse())
}
