//! The table of routes, from which every front end takes their names and units.

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use landbridge::Route;

/// What the lengths of a route are in.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum LengthKind {
    /// Whole numbers of cells.
    Cells,
    /// The map's unit, along a chain of gap cells.
    Way,
    /// The map's unit, along a straight line over anything.
    Line,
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

const ROUTES: &[NamedRoute] = &[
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
        lengths: LengthKind::Line,
        help: "a line at any angle over anything, measured on the ground",
    },
    NamedRoute {
        name: "edge",
        route: Route::Edge,
        lengths: LengthKind::Line,
        help: "like euclidean, but between the regions' outlines, not the centres of their cells",
    },
    NamedRoute {
        name: "ground",
        route: Route::Ground,
        lengths: LengthKind::Way,
        help: "the shortest way around blocked cells, measured on the ground",
    },
    NamedRoute {
        name: "cost",
        route: Route::Cost,
        lengths: LengthKind::Cost,
        help: "the cheapest chain of gap cells, by a table or a raster of costs",
    },
];

impl NamedRoute {
    pub fn of(route: Route) -> Self {
        *ROUTES.iter().find(|named| named.route == route).expect("every route has a name")
    }
}

pub(super) fn parser() -> impl TypedValueParser<Value = NamedRoute> {
    parser_offering(|_| true)
}

/// A parser that offers only the routes whose bridges may wind. It takes all, so that a refusal can say why.
pub fn chain_parser() -> impl TypedValueParser<Value = NamedRoute> {
    parser_offering(|route| matches!(route, Route::Path | Route::Ground | Route::Cost))
}

fn parser_offering(is_offered: fn(Route) -> bool) -> impl TypedValueParser<Value = NamedRoute> {
    let value =
        |named: &NamedRoute| PossibleValue::new(named.name).help(named.help).hide(!is_offered(named.route));
    PossibleValuesParser::new(ROUTES.iter().map(value))
        .map(|name| *ROUTES.iter().find(|route| route.name == name).expect("the parser takes only these"))
}
