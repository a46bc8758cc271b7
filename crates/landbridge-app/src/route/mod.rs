//! Which bridges exist: a route and its limits as the user put them, and the route that a map has by default.

mod names;
mod on_map;
mod wide_unit;

use clap::Args;
use landbridge::{BridgeOptions, Connectivity, Route};
use landbridge_io::error::{Error, Result};
use landbridge_io::geo::units::{TrueSizes, Unit};
use landbridge_io::message::{Warn, message};

use crate::amount::{Length, require_true};
use crate::landscape::Landscape;
pub use crate::route::names::{LengthKind, NamedRoute, chain_parser};
pub use crate::route::on_map::MapRoute;
use crate::route::on_map::square_side;
pub use crate::route::wide_unit::WideUnit;

#[derive(Args, Debug, Clone, Copy)]
#[command(next_help_heading = "Bridges")]
pub struct RouteOptions {
    /// What a bridge is [default: cost if costs are given; ground if cells are not square; else path]
    #[arg(long, value_parser = names::parser())]
    pub route: Option<NamedRoute>,
    /// Shorter bridges do not exist: cells, or such as 60m (straight only)
    #[arg(long, value_name = "LENGTH")]
    pub min_length: Option<Length>,
    /// Longer bridges do not exist: a number in the route's unit, or such as 500m or 2km
    #[arg(long, value_name = "LENGTH")]
    pub max_length: Option<Length>,
}

/// The help of `--route` for a question whose purpose is [`Purpose::Habitat`].
pub const HABITAT_ROUTE_HELP: &str =
    "What a link is [default: cost if costs are given; ground with --block or --gap; else edge]";

/// What bridges are wanted for, which decides their route unless the user does.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    Bridges,
    /// The links of a habitat graph.
    Habitat,
    Corridors,
}

impl Purpose {
    fn default_route(self, landscape: &Landscape) -> Route {
        match self {
            _ if landscape.costs().is_some() => Route::Cost,
            Self::Habitat if landscape.has_barriers || landscape.scale.geometry.is_sheared() => Route::Ground,
            Self::Habitat => Route::Edge,
            Self::Corridors if landscape.unit() != Unit::Cell => Route::Ground,
            _ if square_side(landscape).is_none() => Route::Ground,
            _ => Route::Path,
        }
    }
}

impl RouteOptions {
    /// The route, if the user has named one.
    pub fn named(&self) -> Option<Route> {
        self.route.map(|named| named.route)
    }

    /// Refuses options that do not go together, whatever the map.
    pub fn check(&self) -> Result<()> {
        let cause = match self.min_length {
            Some(_) if self.named() != Some(Route::Straight) => {
                message![option!(min_length), " applies only to ", option!(route).set_to("straight")]
            }
            Some(Length(amount)) if !amount.is_metric && amount.value.fract() != 0.0 => {
                message![option!(min_length), " takes a whole number of cells, or a length such as 60m"]
            }
            _ => return Ok(()),
        };
        Err(Error::usage(cause))
    }

    /// The route on one map.
    pub fn on(&self, landscape: &Landscape, purpose: Purpose, warn: Warn<'_>) -> Result<MapRoute> {
        let NamedRoute { name, route, lengths, .. } =
            self.route.unwrap_or_else(|| NamedRoute::of(purpose.default_route(landscape)));
        if lengths != LengthKind::Cells {
            require_true(&landscape.scale, TrueSizes::AreasAndLengths, format_args!("the {name} route"))?;
        }
        if lengths == LengthKind::Line && landscape.scale.geometry.is_sheared() {
            let cause = message![
                "the {name} route needs rectangular cells, and this map's are sheared on the ground: try "
            ];
            return Err(Error::data(cause.and(option!(route).set_to("ground"))));
        }
        let length_unit = match lengths {
            LengthKind::Cells => "cell",
            LengthKind::Way | LengthKind::Line => landscape.unit().name(),
            LengthKind::Cost => "cost",
        };
        if lengths == LengthKind::Line && landscape.names_blocked() {
            warn(message![
                "{name} bridges pass over blocked cells, so ",
                option!(block),
                " and ",
                option!(gap),
                " do not stop them: try ",
                option!(route).set_to("ground")
            ]);
        }
        let mut options =
            BridgeOptions::new().route(route).moves(moves(landscape)).squeeze(landscape.squeeze);
        if lengths == LengthKind::Cost {
            options = options.costs(landscape.resistance()?.lookup());
        }
        let mut notes = Vec::new();
        if landscape.moves.is_some() && matches!(lengths, LengthKind::Cells | LengthKind::Line) {
            notes.push(message![
                option!(moves),
                " has no effect on the {name} route, only on ground and cost."
            ]);
        }
        let mut placed =
            MapRoute { name, route, lengths, length_unit, max_length: None, options, notes, wide_unit: None };
        if let Some(length) = self.min_length {
            let cells = placed.measure(length, option!(min_length), landscape)?.ceil();
            placed.options = placed.options.min_length(cells as u64);
        }
        if let Some(length) = self.max_length {
            let length = placed.measure(length, option!(max_length), landscape)?;
            placed.limit_to(length);
        }
        Ok(placed)
    }
}

/// The steps of the ground and cost routes. On real ground nothing keeps to rows and columns, but in a game or
/// an image what moves mostly does as the regions do.
fn moves(landscape: &Landscape) -> Connectivity {
    let is_on_ground = landscape.unit() != Unit::Cell;
    landscape.moves.unwrap_or(if is_on_ground { Connectivity::Eight } else { landscape.connectivity })
}
