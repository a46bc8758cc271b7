//! Questions about bridges, and every kind of answer.

use landbridge::{Bridge, BridgeOptions, Bridges, Network, Opening, Route, internal};

use crate::Landscape;
use crate::error::{Error, Result};
use crate::geo::amount::Length;
use crate::geo::units::Unit;
use crate::landscape::Patches;
use crate::message::quoted;

const ROUTES: [(Route, &str); 4] = [
    (Route::Path, "path"),
    (Route::Straight, "straight"),
    (Route::Euclidean, "euclidean"),
    (Route::Cost, "cost"),
];

/// Which bridges exist, as the user put it.
#[derive(Debug, Clone, Copy, Default)]
#[allow(missing_docs)]
pub struct Question {
    pub route: Route,
    pub min_length: Option<u64>,
    pub max_length: Option<Length>,
}

impl Question {
    /// The route with this name.
    pub fn parse_route(name: &str) -> Result<Route> {
        let found = ROUTES.iter().find(|(_, known)| *known == name).map(|(route, _)| *route);
        found.ok_or_else(|| {
            Error::usage(format_args!("the route {} is not path, straight, euclidean or cost", quoted(name)))
        })
    }

    /// The name of its route.
    pub fn route_name(&self) -> &'static str {
        ROUTES.iter().find(|(route, _)| *route == self.route).map_or("", |(_, name)| name)
    }

    /// What its lengths are in, on a map with this unit.
    pub fn length_unit(&self, unit: Unit) -> &'static str {
        match self.route {
            Route::Euclidean => unit.name(),
            Route::Cost => "cost",
            _ => "cell",
        }
    }

    /// Its greatest length, in the [unit of its lengths](Self::length_unit).
    pub fn greatest_length(&self, unit: Unit) -> Result<Option<f64>> {
        self.max_length.map(|length| length.0.in_unit(unit, crate::message::Setting::MaxLength)).transpose()
    }

    /// Whether its lengths are whole numbers of cells.
    pub fn counts_cells(&self) -> bool {
        matches!(self.route, Route::Path | Route::Straight)
    }

    /// Refuses options that do not go together, whatever the map.
    pub fn check(&self, has_costs: bool) -> Result<()> {
        let cause = match self.route {
            route if route != Route::Straight && self.min_length.is_some() => {
                "--min-length applies only to --route straight"
            }
            route
                if route != Route::Euclidean && self.max_length.is_some_and(|length| length.0.is_metric) =>
            {
                "--max-length takes m or km only with --route euclidean: give a plain number, in cells or in cost"
            }
            Route::Cost if !has_costs => "--route cost needs --cost or --cost-map",
            _ => return Ok(()),
        };
        Err(Error::usage(cause))
    }
}

/// What a question gave. The region and breach rasters are painted only when they are written.
#[allow(missing_docs)]
pub enum Answer {
    Regions,
    Bridge(Question, Option<Bridge>),
    Nearest(Question, Bridges),
    Network(Question, Network),
    Breach,
    Plan(Vec<Opening>),
}

impl Answer {
    /// The question that it answers, if that was about bridges.
    pub fn question(&self) -> Option<&Question> {
        match self {
            Self::Bridge(question, _) | Self::Nearest(question, _) | Self::Network(question, _) => {
                Some(question)
            }
            _ => None,
        }
    }

    /// Whether its bridges are lines at any angle, rather than chains of cells.
    pub fn is_euclidean(&self) -> bool {
        self.question().is_some_and(|question| question.route == Route::Euclidean)
    }

    /// Its bridges, if it has any.
    pub fn bridges(&self) -> Box<dyn Iterator<Item = Bridge> + '_> {
        match self {
            Self::Bridge(_, bridge) => Box::new(bridge.iter().cloned()),
            Self::Nearest(_, bridges) => Box::new(bridges.iter()),
            Self::Network(_, network) => Box::new(network.bridges().iter()),
            _ => Box::new(std::iter::empty()),
        }
    }

    /// The `(row, col)` of the cells that it builds or opens. Some may come twice.
    pub fn cells(&self) -> impl Iterator<Item = (usize, usize)> {
        let opened = if let Self::Plan(steps) = self { &steps[..] } else { &[] };
        self.bridges().flat_map(|bridge| bridge.cells()).chain(opened.iter().map(Opening::position))
    }

    /// The same cells, by their places in scan order.
    pub(crate) fn sorted_cells(&self, cols: usize) -> Result<Vec<usize>> {
        let mut cells = Vec::new();
        self.cells().try_for_each(|(row, col)| internal::push(&mut cells, row * cols + col))?;
        cells.sort_unstable();
        Ok(cells)
    }
}

impl Landscape {
    /// The shortest bridge.
    pub fn bridge(&self, question: &Question) -> Result<Answer> {
        let regions = self.regions()?;
        self.ask(question, |options| regions.bridge(options)).map(|bridge| Answer::Bridge(*question, bridge))
    }

    /// Each region's shortest bridge.
    pub fn nearest(&self, question: &Question) -> Result<Answer> {
        let nearest = self.ask(question, |options| match &self.patches {
            Patches::Plain(regions) => regions.nearest(options),
            Patches::ByClass(regions, ..) => regions.nearest(options),
        });
        nearest.map(|bridges| Answer::Nearest(*question, bridges))
    }

    /// The spanning network.
    pub fn network(&self, question: &Question) -> Result<Answer> {
        let regions = self.regions()?;
        self.ask(question, |options| regions.network(options))
            .map(|network| Answer::Network(*question, network))
    }

    /// The greedy plan.
    pub fn plan(&self, steps: usize) -> Result<Answer> {
        Ok(Answer::Plan(self.regions()?.plan(steps)?))
    }

    fn ask<T>(
        &self,
        question: &Question,
        ask: impl FnOnce(&BridgeOptions) -> landbridge::Result<T>,
    ) -> Result<T> {
        question.check(self.costs.is_some())?;
        let mut options = BridgeOptions::new().route(question.route);
        if let Some(cells) = question.min_length {
            options = options.min_length(cells);
        }
        if let Some(length) = question.greatest_length(self.unit())? {
            options = options.max_length(length);
        }
        let answer = match &self.costs {
            Some(costs) => {
                ask(&options.costs(costs.cost_at())).map_err(|error| costs.explain(error, self.grid()))
            }
            None => ask(&options).map_err(Error::from),
        };
        answer.map_err(|error| error.in_file(&self.name))
    }
}
