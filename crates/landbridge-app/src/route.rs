//! Which bridges exist: a route and its limits, as the user put them.

use clap::Args;
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use landbridge::{BridgeOptions, Route};
use landbridge_io::error::{Error, Result};
use landbridge_io::geo::units::Unit;
use landbridge_io::message::{Setting, Warn, message};
use serde_json::Value;

use crate::amount::Length;
use crate::facts::Facts;
use crate::landscape::Landscape;
use crate::words;

/// What the lengths of a route are in.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum LengthKind {
    /// Whole numbers of cells.
    Cells,
    /// The map's unit. Such a bridge is a straight line over anything, not a chain of gap cells.
    Ground,
    Cost,
}

/// All that the front ends know of a route.
#[derive(Debug, Clone, Copy)]
pub struct NamedRoute {
    pub name: &'static str,
    pub route: Route,
    pub lengths: LengthKind,
    pub help: &'static str,
}

pub const ROUTES: &[NamedRoute] = &[
    NamedRoute {
        name: "path",
        route: Route::Path,
        lengths: LengthKind::Cells,
        help: "any chain of gap cells, measured in cells",
    },
    NamedRoute {
        name: "straight",
        route: Route::Straight,
        lengths: LengthKind::Cells,
        help: "gap cells in one row or column, measured in cells",
    },
    NamedRoute {
        name: "euclidean",
        route: Route::Euclidean,
        lengths: LengthKind::Ground,
        help: "a line at any angle over anything, measured on the ground",
    },
    NamedRoute {
        name: "edge",
        route: Route::Edge,
        lengths: LengthKind::Ground,
        help: "like euclidean, but between the regions' outlines, not the centres of their cells",
    },
    NamedRoute {
        name: "cost",
        route: Route::Cost,
        lengths: LengthKind::Cost,
        help: "the cheapest chain of gap cells, by a table or a raster of costs",
    },
];

fn route() -> impl TypedValueParser<Value = NamedRoute> {
    PossibleValuesParser::new(ROUTES.iter().map(|route| PossibleValue::new(route.name).help(route.help)))
        .map(|name| *ROUTES.iter().find(|route| route.name == name).expect("the parser takes only these"))
}

#[derive(Args, Debug, Clone, Copy)]
#[command(next_help_heading = "Bridges")]
pub struct RouteOptions {
    /// What a bridge is
    #[arg(long, default_value = "path", value_parser = route())]
    pub route: NamedRoute,
    /// Shorter bridges do not exist: cells, or such as 60m (straight only)
    #[arg(long, value_name = "LENGTH")]
    pub min_length: Option<Length>,
    /// Longer bridges do not exist: a number in the route's unit, or such as 500m or 2km
    #[arg(long, value_name = "LENGTH")]
    pub max_length: Option<Length>,
}

impl RouteOptions {
    /// Refuses options that do not go together, whatever the map.
    pub fn check(&self) -> Result<()> {
        let cause = match self.min_length {
            Some(_) if self.route.route != Route::Straight => {
                message![option!(min_length), " applies only to ", option!(route).set_to("straight")]
            }
            Some(Length(amount)) if !amount.is_metric && amount.value.fract() != 0.0 => {
                message![option!(min_length), " takes a whole number of cells, or a length such as 60m"]
            }
            _ => {
                return self
                    .max_length
                    .map_or(Ok(()), |length| self.check_length(length, option!(max_length)));
            }
        };
        Err(Error::usage(cause))
    }

    /// Refuses a length on the ground for a route whose lengths are costs.
    pub fn check_length(&self, Length(amount): Length, setting: Setting) -> Result<()> {
        if amount.is_metric && self.route.lengths == LengthKind::Cost {
            let route = option!(route).set_to("cost");
            return Err(Error::usage(message![
                setting,
                " is a cost with ",
                route,
                ": give a plain number, not m or km"
            ]));
        }
        Ok(())
    }

    /// The route on one map.
    pub fn on(&self, landscape: &Landscape, warn: Warn<'_>) -> Result<MapRoute> {
        let NamedRoute { name, route, lengths, .. } = self.route;
        let length_unit = match lengths {
            LengthKind::Cells => "cell",
            LengthKind::Ground => landscape.unit().name(),
            LengthKind::Cost => "cost",
        };
        if lengths == LengthKind::Ground && landscape.names_blocked() {
            warn(message![
                "{name} bridges pass over blocked cells, so ",
                option!(block),
                " and ",
                option!(gap),
                " do not stop them: try ",
                option!(route).set_to("path"),
                " or ",
                option!(route).set_to("cost")
            ]);
        }
        let mut options = BridgeOptions::new().route(route);
        if lengths == LengthKind::Cost {
            options = options.costs(landscape.resistance()?.lookup());
        }
        let mut placed = MapRoute { name, route, lengths, length_unit, max_length: None, options };
        if let Some(length) = self.min_length {
            let cells = placed.measure(length, option!(min_length), landscape)?.ceil();
            placed.options = placed.options.min_length(cells as u64);
        }
        if let Some(length) = self.max_length {
            placed.limit_to(placed.measure(length, option!(max_length), landscape)?);
        }
        Ok(placed)
    }
}

/// A route on one map, where its lengths have a unit.
#[derive(Clone)]
pub struct MapRoute {
    pub name: &'static str,
    pub route: Route,
    pub lengths: LengthKind,
    /// As the JSON key of that name has it.
    pub length_unit: &'static str,
    pub max_length: Option<f64>,
    pub options: BridgeOptions,
}

impl MapRoute {
    /// Longer bridges do not exist.
    pub fn limit_to(&mut self, length: f64) {
        self.max_length = Some(length);
        self.options = std::mem::take(&mut self.options).max_length(length);
    }

    /// A length that an option gives, in the route's unit.
    pub fn measure(&self, Length(amount): Length, setting: Setting, landscape: &Landscape) -> Result<f64> {
        let length = amount.in_unit(landscape.unit(), setting)?;
        if !amount.is_metric || self.lengths != LengthKind::Cells {
            return Ok(length);
        }
        match square_side(landscape) {
            Some(side) => {
                // 0.3 m over cells of 0.1 m is a hair less than 3 in binary.
                let cells = length / side;
                Ok(if is_near(cells.round(), cells, 1e-9) { cells.round() } else { cells })
            }
            None => Err(Error::usage(message![
                setting,
                " is in metres, but the map's cells are not square, and the ",
                self.name,
                " route counts them: give a number of cells, or try ",
                option!(route).set_to("edge")
            ])),
        }
    }

    /// The keys that every answer about bridges begins with.
    pub fn facts(&self) -> Facts {
        Facts::new().with("route", self.name).with("length_unit", self.length_unit)
    }

    /// A length for JSON, in which counts of cells are integers.
    pub fn json_length(&self, length: f64) -> Value {
        if self.lengths == LengthKind::Cells { (length as u64).into() } else { length.into() }
    }

    /// A length for people.
    pub fn describe(&self, length: f64) -> String {
        words::length(length, self.length_unit)
    }

    /// The same, and for a count of square cells how far that is: `10 cells (300 m)`.
    pub fn describe_with_distance(&self, length: f64, landscape: &Landscape) -> String {
        let side = square_side(landscape).filter(|_| self.lengths == LengthKind::Cells);
        let distance = side.map_or(String::new(), |side| format!(" ({})", words::length(length * side, "m")));
        self.describe(length) + &distance
    }

    /// The summary of an answer that has no bridge.
    pub fn no_bridge(&self, landscape: &Landscape) -> String {
        if landscape.count() < 2 {
            return "No bridge: there are fewer than two regions.".into();
        }
        let limit = match self.max_length.filter(|length| length.is_finite()) {
            Some(length) => format!("within {}", self.describe(length)),
            None => "with these options".into(),
        };
        format!("No bridge: no two regions can be joined by the {} route {limit}.", self.name)
    }
}

/// The side of a cell in metres, if cells are square.
fn square_side(landscape: &Landscape) -> Option<f64> {
    let [width, height] = landscape.scale.cell_size?;
    let is_in_metres = landscape.unit() == Unit::Metre && !landscape.scale.is_lon_lat;
    (is_in_metres && is_near(width, height, 1e-6)).then_some(width)
}

fn is_near(a: f64, b: f64, tolerance: f64) -> bool {
    (a - b).abs() <= tolerance * b
}
