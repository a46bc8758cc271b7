//! What every question is, and the views that every answer has.

use std::borrow::Cow;
use std::path::PathBuf;
use std::sync::Arc;

use landbridge::Route;
use landbridge_io::error::{Error, Result};
use landbridge_io::geo::units::TrueSizes;
use landbridge_io::message::{Mention, Message, Warn, message, quoted};
use landbridge_io::view::figure::Position;
use landbridge_io::view::layer::Layer;
use landbridge_io::view::shape::Detail;
use landbridge_io::view::table::Table;
use landbridge_io::write::Context;

use crate::amount::require_true;
use crate::facts::Facts;
use crate::habitat::HabitatOptions;
use crate::landscape::Landscape;
use crate::landscape::costs::Costs;
use crate::landscape::request::MapRequest;
use crate::route::{LengthKind, MapRoute, RouteOptions};
use crate::views::account::Account;
use crate::views::bridges::BridgeList;
use crate::views::depiction::Depiction;
use crate::views::fields;
use crate::views::vocabulary::verbatim;
use crate::views::{cells, costs, regions};

/// A question with its options, as a front end has read them.
pub trait Question: Send + Sync {
    fn profile(&self) -> Profile;

    /// Refuses options of its own that do not go together, whatever the map.
    fn check(&self, _has_costs: bool) -> Result<()> {
        Ok(())
    }

    /// The files that its own options read, which no output may replace.
    fn inputs(&self) -> Vec<PathBuf> {
        Vec::new()
    }

    /// For a question about two maps: makes `request` that of the first, and gives that of the second.
    fn split_request(&self, _request: &mut MapRequest) -> Result<Option<MapRequest>> {
        Ok(None)
    }

    /// Gives a question about two maps the second.
    fn set_second_map(&mut self, _landscape: Arc<Landscape>) {}

    fn ask(&self, landscape: &Landscape, warn: Warn<'_>) -> Result<Box<dyn Findings>>;
}

/// What is known of an answer before the work, so that outputs can be checked first.
#[derive(Debug, Clone, Copy)]
pub struct Profile {
    /// The name of its command.
    pub name: &'static str,
    /// The names of its tables, the main one first.
    pub tables: &'static [&'static str],
    /// What its marks are, for a legend.
    pub marks: &'static str,
    /// What the numbers of its layer are, if they are worth reading one by one on a small map.
    pub layer_legend: Option<&'static str>,
    /// Whether it is made of gap cells, and so empty on a map that has none.
    pub needs_gap: bool,
    /// Whether it builds or opens cells, which can then be filled.
    pub opens_cells: bool,
    pub uses_costs: bool,
    /// Whether it must tell nodata from other blocked cells.
    pub needs_nodata: bool,
    /// Whether it reads the map's values again.
    pub needs_values: bool,
    /// Whether it weighs regions or cells by their areas.
    pub needs_areas: bool,
    /// Whether it can be asked of regions that are given, not found.
    pub takes_given_regions: bool,
    /// Whether, with given regions and no costs, the user must say if the map's values are the costs.
    pub given_regions_need_route: bool,
    /// Whether, with given regions and no costs, the map's values are the costs without the user's saying so.
    pub given_regions_make_costs: bool,
    /// The route that its bridges take. Until the work is done, it is known only if the user has named it.
    pub route: Option<Route>,
}

impl Profile {
    /// The profile of a question that opens gap cells, and takes no costs.
    pub fn new(name: &'static str, tables: &'static [&'static str], marks: &'static str) -> Self {
        Self {
            name,
            tables,
            marks,
            layer_legend: None,
            needs_gap: true,
            opens_cells: true,
            uses_costs: false,
            needs_nodata: false,
            needs_values: false,
            needs_areas: true,
            takes_given_regions: true,
            given_regions_need_route: false,
            given_regions_make_costs: false,
            route: None,
        }
    }

    /// The profile of a question about the bridges of a route.
    pub fn of_route(name: &'static str, tables: &'static [&'static str], settings: &RouteOptions) -> Self {
        // Costs choose their own route.
        let profile = Self { uses_costs: true, ..Self::new(name, tables, "bridge") };
        settings.route.map_or(profile, |named| profile.on_route(named.route, named.lengths))
    }

    /// The profile of a question about the habitat graph.
    pub fn of_habitat(name: &'static str, tables: &'static [&'static str], options: &HabitatOptions) -> Self {
        let needs_nodata = options.within.is_some();
        Self {
            opens_cells: false,
            marks: "link",
            needs_nodata,
            ..Self::of_route(name, tables, &options.route)
        }
    }

    fn on_route(self, route: Route, lengths: LengthKind) -> Self {
        Self {
            needs_gap: lengths != LengthKind::Line,
            uses_costs: lengths == LengthKind::Cost,
            route: Some(route),
            ..self
        }
    }

    /// Refuses a map's options that the question cannot work with.
    fn check(&self, has_costs: bool, has_given_regions: bool) -> Result<()> {
        let cause = if has_given_regions && !self.takes_given_regions {
            let instead = Mention::Question("restore");
            message![
                Mention::Question(self.name),
                " does not work with ",
                option!(regions),
                ": try ",
                instead
            ]
        } else if has_given_regions && self.route == Some(Route::Straight) {
            message![option!(route).set_to("straight"), " does not work with ", option!(regions)]
        } else if has_given_regions && self.given_regions_need_route && self.route.is_none() && !has_costs {
            message![
                "say what the ground between the regions costs: ",
                option!(route).set_to("cost"),
                " if the map's values are resistances, ",
                option!(cost),
                " to give each of its values one, or ",
                option!(route).set_to("ground"),
                " if all that is not blocked is alike"
            ]
        } else if self.route == Some(Route::Cost) && !has_costs && !has_given_regions {
            message![
                option!(route).set_to("cost"),
                " needs costs: give a table with ",
                option!(cost),
                ", or a raster with ",
                option!(cost_map)
            ]
        } else {
            return Ok(());
        };
        Err(Error::usage(cause))
    }

    /// The table that the user names, or else the main one.
    pub fn table_named(&self, name: Option<&str>) -> Result<&'static str> {
        let Some(name) = name else { return Ok(self.tables[0]) };
        self.tables.iter().find(|own| **own == name).copied().ok_or_else(|| {
            let known = self.tables.join(", ");
            let cause =
                message![Mention::Question(self.name), " has no table ", quoted(name), ": it has {known}"];
            Error::usage(cause).in_setting(option!(table))
        })
    }
}

/// Refuses options that do not go together, before any map is read.
pub fn check(question: &dyn Question, has_costs: bool, has_given_regions: bool) -> Result<()> {
    question.check(has_costs)?;
    question.profile().check(has_costs, has_given_regions)
}

/// What a question found. Views are made on request, since most runs want few of them.
pub trait Findings: Send + Sync {
    /// Its JSON keys, which follow those of the map.
    fn facts(&self, landscape: &Landscape) -> Result<Facts>;

    /// Its lines for people, which follow those about the map.
    fn summary(&self, landscape: &Landscape) -> Result<Vec<Message>>;

    /// What its report says. By default that is its figure's title and its summary.
    fn account(&self, landscape: &Landscape) -> Result<Account> {
        let lines = self.summary(landscape)?.into_iter().map(|line| verbatim(&line.plain()));
        Ok(Account::new(self.depiction(landscape).title).findings(lines))
    }

    /// One of the tables that its [`Profile`] names.
    fn table<'a>(&'a self, landscape: &'a Landscape, name: &str, detail: Detail) -> Result<Table<'a>>;

    /// The cells that it builds or opens, each once, in scan order.
    fn cells(&self, landscape: &Landscape) -> Result<Vec<Position>>;

    /// Its raster, which for most answers is the land and those cells.
    fn layer<'a>(&'a self, landscape: &'a Landscape) -> Result<Layer<'a>> {
        Ok(cells::land_and_cells(landscape, self.cells(landscape)?))
    }

    /// What its figure shows.
    fn depiction(&self, landscape: &Landscape) -> Depiction;

    /// The second map, if it is about two.
    fn after(&self) -> Option<&Landscape> {
        None
    }

    /// Its bridges, if it is about bridges.
    fn bridges(&self) -> Option<&BridgeList> {
        None
    }

    /// The route that it was found by, if any.
    fn route(&self) -> Option<&MapRoute> {
        self.bridges().map(|bridges| &bridges.route)
    }
}

/// A question's findings, with the map that they are about.
pub struct Answer {
    pub landscape: Arc<Landscape>,
    pub profile: Profile,
    pub findings: Box<dyn Findings>,
}

impl Answer {
    pub fn to(question: &dyn Question, landscape: Arc<Landscape>, warn: Warn<'_>) -> Result<Self> {
        let mut profile = question.profile();
        check(question, landscape.costs().is_some(), landscape.given_ids().is_some())?;
        if profile.needs_areas {
            let needs = require_true(&landscape.scale, TrueSizes::Areas, Mention::Question(profile.name));
            needs.map_err(|error| error.in_file(&landscape.name))?;
        }
        let findings = question.ask(&landscape, warn).map_err(|error| error.in_file(&landscape.name))?;
        if let Some(route) = findings.route() {
            profile = profile.on_route(route.route, route.lengths);
        }
        if profile.needs_gap {
            landscape.advise_on_gap(warn);
        }
        Ok(Self { landscape, profile, findings })
    }

    pub fn facts(&self) -> Result<Facts> {
        Ok(regions::facts(&self.landscape)?.and(self.findings.facts(&self.landscape)?))
    }

    /// Its wording may change; programs use the facts.
    pub fn summary(&self) -> Result<Vec<Message>> {
        Ok([
            regions::summary(&self.landscape, self.blocking_costs())?,
            costs::own_values_line(&self.landscape, self.costs())?.into_iter().collect(),
            self.findings.summary(&self.landscape)?,
            self.findings.route().map_or(Vec::new(), |route| route.notes.clone()),
        ]
        .concat())
    }

    /// The costs that it was found with. A map may have costs that a question ignores.
    pub fn costs(&self) -> Option<&Costs> {
        let is_implied = self.profile.given_regions_make_costs && self.landscape.given_ids().is_some();
        if self.profile.route == Some(Route::Cost) || is_implied {
            self.landscape.resistance().ok()
        } else {
            self.landscape.costs().filter(|_| self.profile.uses_costs)
        }
    }

    /// Those costs, if they may block cells. Such cells count as blocked wherever it is shown.
    pub fn blocking_costs(&self) -> Option<&Costs> {
        self.costs().filter(|costs| costs.may_block())
    }

    /// The table of that name, or else the main one.
    pub fn table(&self, name: Option<&str>, detail: Detail) -> Result<Table<'_>> {
        let table = self.findings.table(&self.landscape, self.profile.table_named(name)?, detail)?;
        // The user's own fields come last, so that none takes the name of one of our columns.
        match (table.name, self.findings.after()) {
            ("regions", _) => fields::of_regions(table, &self.landscape),
            ("regions_after", Some(after)) => fields::of_regions(table, after),
            _ => Ok(table),
        }
    }

    pub fn cells(&self) -> Result<Vec<Position>> {
        self.findings.cells(&self.landscape)
    }

    /// Its raster, masked where the map's nodata stayed blocked.
    pub fn layer(&self) -> Result<Layer<'_>> {
        let mut layer = self.findings.layer(&self.landscape)?;
        // A mask would override a nodata value, which such cells have anyway.
        if layer.nodata.is_none() {
            layer.mask = self.landscape.nodata().map(Cow::Borrowed);
        }
        Ok(layer)
    }

    /// What a writer needs beside a view.
    pub fn context<'a>(&'a self, warn: Warn<'a>) -> Context<'a> {
        Context { position: &self.landscape.position, control: &self.landscape.control, warn }
    }
}
