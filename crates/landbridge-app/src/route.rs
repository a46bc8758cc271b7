//! Which bridges exist: a route and its limits, as the user put them.

use landbridge::{BridgeOptions, Route};
use landbridge_io::error::{Error, Result};
use landbridge_io::geo::amount::Length;
use landbridge_io::message::{Setting, Warn, message, quoted};
use serde_json::Value;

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

impl NamedRoute {
    pub fn parse(name: &str) -> Result<Self> {
        ROUTES.iter().find(|route| route.name == name).copied().ok_or_else(|| {
            let names: Vec<_> = ROUTES.iter().map(|route| route.name).collect();
            Error::usage(format_args!("the route {} is not one of {}", quoted(name), names.join(", ")))
        })
    }
}

/// A route with its limits, before there is a map.
#[derive(Debug, Clone, Copy)]
pub struct RouteSettings {
    pub route: NamedRoute,
    pub min_length: Option<u64>,
    pub max_length: Option<Length>,
}

impl RouteSettings {
    /// Refuses options that do not go together, whatever the map.
    pub fn check(&self, has_costs: bool) -> Result<()> {
        let is_metric = self.max_length.is_some_and(|length| length.0.is_metric);
        let cause = if self.min_length.is_some() && self.route.route != Route::Straight {
            message![Setting::MinLength, " applies only to ", Setting::Route.set_to("straight")]
        } else if is_metric && self.route.lengths != LengthKind::Ground {
            message![
                Setting::MaxLength,
                " takes m or km only with ",
                Setting::Route.set_to("euclidean"),
                ": give a plain number, in cells or in cost"
            ]
        } else if self.route.lengths == LengthKind::Cost && !has_costs {
            message![Setting::Route.set_to("cost"), " needs ", Setting::Cost, " or ", Setting::CostMap]
        } else {
            return Ok(());
        };
        Err(Error::usage(cause))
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
                Setting::Block,
                " and ",
                Setting::Gap,
                " do not stop them: try ",
                Setting::Route.set_to("path"),
                " or ",
                Setting::Route.set_to("cost")
            ]);
        }
        let mut options = BridgeOptions::new().route(route);
        if let Some(cells) = self.min_length {
            options = options.min_length(cells);
        }
        if let (LengthKind::Cost, Some(costs)) = (lengths, landscape.costs()) {
            options = options.costs(costs.lookup());
        }
        let mut placed = MapRoute { name, route, lengths, length_unit, max_length: None, options };
        if let Some(length) = self.max_length {
            placed.limit_to(placed.measure(length, Setting::MaxLength, landscape)?);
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
        amount.in_unit(landscape.unit(), setting)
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
