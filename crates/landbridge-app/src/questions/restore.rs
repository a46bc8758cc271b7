//! `restore`: the cells to open, within a budget, that make the largest region.

use clap::Args;
use landbridge::{BridgeOptions, Budget, Cell, Restoration, RestoreOptions};
use landbridge_io::error::{Error, Result};
use landbridge_io::message::{Message, Warn, message};
use landbridge_io::view::figure::Position;
use landbridge_io::view::shape::Detail;
use landbridge_io::view::table::Table;

use crate::amount::Area;
use crate::answer::{Findings, Profile, Question};
use crate::facts::Facts;
use crate::landscape::Landscape;
use crate::landscape::costs::Costs;
use crate::questions::forecast;
use crate::views::account::Account;
use crate::views::depiction::{Depiction, Marks};
use crate::views::groups;
use crate::views::places::Places;
use crate::views::sites::{self, SearchOptions, SiteList};
use crate::views::taken;
use crate::words::{self, counted, grouped};

/// To say why regions are left out takes a search of the whole map, which is made only up to so many cells.
const SEARCHED_CELLS: usize = 1 << 25;

/// The summary lists so many sites.
const LISTED_SITES: usize = 10;

const EXAMPLE: &str = "\
It joins land physically, by strips that may be one cell wide. To choose what to plant for a species, use prioritize.

Example: landbridge restore cover.tif --land 41..43 --gap 52,71,81,82 --budget 50ha -o sites.gpkg";

#[derive(Args)]
#[command(next_help_heading = "Search")]
#[command(after_help = EXAMPLE)]
pub struct Restore {
    /// The most to spend: a number of cells, a sum of costs, or an area such as 50ha
    #[arg(long, value_name = "B", allow_negative_numbers = true)]
    budget: Area,
    /// A land cell that the region must hold
    #[arg(long, value_name = "ROW,COL", value_parser = position, allow_hyphen_values = true)]
    from: Option<Position>,
    #[command(flatten)]
    search: SearchOptions,
}

fn position(text: &str) -> Result<Position, &'static str> {
    let pair =
        text.split_once(',').and_then(|(row, col)| row.trim().parse().ok().zip(col.trim().parse().ok()));
    pair.ok_or("give a row and a column, counted from 0, such as 157,211")
}

impl Question for Restore {
    fn profile(&self) -> Profile {
        Profile { uses_costs: true, ..Profile::new("restore", sites::TABLES, "site") }
    }

    fn check(&self, has_costs: bool) -> Result<()> {
        let Area(budget) = self.budget;
        if !(budget.value.is_finite() && budget.value >= 0.0) {
            return Err(Error::usage(message![option!(budget), " must be a finite amount, 0 or more"]));
        }
        if budget.is_metric && has_costs {
            return Err(Error::usage(message![
                option!(budget),
                " is an area, so each cell costs its area: give a plain number, or leave out ",
                option!(cost),
                " and ",
                option!(cost_map)
            ]));
        }
        Ok(())
    }

    fn ask(&self, landscape: &Landscape, warn: Warn<'_>) -> Result<Box<dyn Findings>> {
        let amount = self.budget.0.in_unit(landscape.unit(), option!(budget))?;
        let budget = if self.budget.0.is_metric { Budget::Area(amount) } else { Budget::Cost(amount) };
        let mut options = RestoreOptions::new().effort(self.search.effort);
        if let Some(costs) = landscape.costs() {
            options = options.costs(costs.lookup());
        }
        if let Some((row, col)) = self.from {
            options = options.start(row, col);
        }
        let regions = landscape.plain_regions()?;
        forecast::of_openings(regions.restore_seconds(budget, &options), self.search.effort, warn);
        let plan = regions.restore(budget, &options).map_err(|error| match error {
            // All else that the engine refuses has been checked.
            landbridge::Error::InvalidArgument(_) => Error::usage(error).in_setting(option!(from)),
            _ => sites::explain(error, landscape, message![", or lower ", option!(budget)]),
        })?;
        Ok(Box::new(Restored {
            plan,
            budget: amount,
            is_area: self.budget.0.is_metric,
            start: self.from,
            effort: self.search.effort,
        }))
    }
}

struct Restored {
    plan: Restoration,
    /// A cost, or square metres.
    budget: f64,
    is_area: bool,
    start: Option<Position>,
    effort: u32,
}

impl Restored {
    fn list(&self) -> SiteList<'_> {
        SiteList { sites: self.plan.sites(), groups: self.plan.groups() }
    }

    fn region(&self) -> &'static str {
        if self.start.is_some() { "the region at the start" } else { "the largest region" }
    }

    /// What is planted, and what it joins.
    fn outcome(&self, landscape: &Landscape) -> String {
        let plan = &self.plan;
        let before = describe_area(plan.area_before(), landscape);
        let mut region = self.region().to_owned();
        if landscape.given_ids().is_some() {
            region += ", with any that touch it,";
        }
        if plan.sites().is_empty() {
            return format!("No cell is opened, and {region} stays at {before}.");
        }
        let region_count = plan.groups().iter().filter(|&&group| Some(group) == plan.joined_group()).count();
        format!(
            "{} joins {} into one of {}; {region} had {before}.",
            self.list().describe(landscape, plan.cost()),
            counted(region_count, "region"),
            words::cells_and_area(plan.joined_cells(), plan.joined_area(), landscape.unit())
        )
    }

    /// Why much of the budget is left, although some regions are not joined.
    fn unspent(&self, landscape: &Landscape) -> Result<Option<Message>> {
        let share = 1.0 - self.plan.cost() / self.budget;
        let apart =
            self.plan.groups().iter().filter(|&&group| Some(group) != self.plan.joined_group()).count();
        if !(share >= 0.25 && apart > 0) {
            return Ok(None);
        }
        let left = format!(
            "{:.0}% of the budget is unspent. It leaves out {}",
            100.0 * share,
            counted(apart, "region")
        );
        let barriers = match landscape.costs().filter(|costs| costs.may_block()) {
            Some(costs) if costs.map_name().is_some() => {
                message!["blocked cells or the nodata of the cost map"]
            }
            Some(_) => message!["blocked cells or infinite costs"],
            None => message![
                "blocked cells, which are nodata and those of ",
                option!(gap),
                " and ",
                option!(block)
            ],
        };
        Ok(Some(match self.cut_off(landscape)? {
            Some(0) => message!["{left}, as too far away."],
            Some(count) if count == apart => message!["{left}, as cut off by ", barriers, "."],
            Some(count) => message![
                "{left}: ",
                grouped(apart - count),
                " as too far away, and ",
                grouped(count),
                " as cut off by ",
                barriers,
                "."
            ],
            None => message!["{left}, as too far away or cut off by ", barriers, "."],
        }))
    }

    /// How many regions no budget could join to the one that is made, unless the map is too large to tell.
    fn cut_off(&self, landscape: &Landscape) -> Result<Option<usize>> {
        let (costs, (rows, cols)) = (landscape.costs().filter(|costs| costs.may_block()), landscape.shape());
        if costs.is_none() && landscape.grid().count(Cell::Blocked) == 0 {
            return Ok(Some(0));
        }
        let joined = self.plan.groups().iter().position(|&group| Some(group) == self.plan.joined_group());
        let Some(joined) = joined.filter(|_| rows * cols <= SEARCHED_CELLS) else { return Ok(None) };
        // Opened cells become land, which joins across any corner. Only whether a cell blocks matters here.
        let mut options = BridgeOptions::new().squeeze(true);
        if let Some(cost_at) = costs.map(Costs::lookup) {
            options = options
                .costs(move |row, col| if cost_at(row, col) == f64::INFINITY { f64::INFINITY } else { 1.0 });
        }
        let network = landscape.plain_regions()?.network(&options)?;
        let groups = groups::joined_by_bridges(landscape, network.bridges().iter())?;
        Ok(Some(groups.iter().filter(|&&group| group != groups[joined]).count()))
    }

    /// The gap is a share of the gain, since on many maps doing nothing is within 1% of the best total.
    fn verdict(&self, landscape: &Landscape) -> Message {
        let plan = &self.plan;
        if plan.is_optimal() {
            return "No other choice within the budget does better.".into();
        }
        let gain = plan.joined_area() - plan.area_before();
        let gap = plan.area_bound() - plan.joined_area();
        let more = describe_area(words::at_least(gap), landscape);
        let share = if gain > 0.0 {
            format!(", or {} of the gain", sites::percent_at_most(gap, gain))
        } else {
            String::new()
        };
        message![
            "Another choice within the budget could add at most {more}{share}.",
            sites::try_longer(self.effort)
        ]
    }

    fn tell(&self, landscape: &Landscape) -> Result<Account> {
        let (plan, has_costs) = (&self.plan, landscape.costs().is_some());
        let size = |area| describe_area(area, landscape);
        let budget = match self.is_area {
            true => size(self.budget),
            false => words::length(self.budget, if has_costs { "cost" } else { "cell" }),
        };
        let (region, before) = (self.region(), size(plan.area_before()));
        let account = Account::new(format!(
            "Within a budget of {budget}, where should land be added to make {region} as large as it can be?"
        ))
        .in_order("sites", &["gain_area", "area", "cost"])
        .hiding((!has_costs).then_some("cost"))
        .method("Regions count as joined only where land touches, so a site may be a single cell wide.");
        let Some(first) = plan.sites().first() else {
            return Ok(account.finding(format!("The budget joins nothing, and {region} stays at {before}.")));
        };
        let more = size(words::at_least(plan.area_bound() - plan.joined_area()));
        Ok(account
            .finding(format!(
                "{} grows {region} from {before} to {}.",
                self.list().for_reader(landscape, plan.cost()),
                size(plan.joined_area())
            ))
            .finding(format!(
                "Site 1 matters most: it takes {}, and {} would be cut off without it. It is {}.",
                size(first.area()),
                size(first.gain_area()),
                Places::of(landscape).in_words(sites::middle(first))
            ))
            .finding(match plan.is_optimal() {
                true => "It is proven that no other choice within the budget does better.".into(),
                false => {
                    format!("It is proven that no other choice within the budget adds over {more} more.")
                }
            }))
    }

    fn ranked_sites(&self, landscape: &Landscape) -> Vec<Message> {
        let sites = self.plan.sites();
        if sites.is_empty() {
            return Vec::new();
        }
        let rows = (1..).zip(sites).take(LISTED_SITES).map(|(id, site)| {
            let gain = describe_area(site.gain_area(), landscape);
            ([grouped(id), grouped(site.cells().len()), gain], Some(sites::middle(site)))
        });
        let more = (sites.len() > LISTED_SITES).then(|| (["..."; 3].map(String::from), None));
        Places::of(landscape).table(["site", "cells", "land cut off without it"], rows.chain(more))
    }
}

fn describe_area(area: f64, landscape: &Landscape) -> String {
    words::size(area, landscape.unit())
}

impl Findings for Restored {
    fn facts(&self, _: &Landscape) -> Result<Facts> {
        Ok(self
            .list()
            .facts()
            .with("budget", self.budget)
            .with("cost", self.plan.cost())
            .with("joined_cells", self.plan.joined_cells())
            .with("joined_area", self.plan.joined_area())
            .with("area_bound", self.plan.area_bound())
            .with("optimal", self.plan.is_optimal()))
    }

    fn summary(&self, landscape: &Landscape) -> Result<Vec<Message>> {
        if landscape.count() == 0 {
            return Ok(vec!["No cell is opened: there is no land to join.".into()]);
        }
        let mut lines = vec![self.outcome(landscape).into()];
        lines.extend(taken::describe(landscape, &self.list().cells()?)?);
        lines.push(self.verdict(landscape));
        lines.extend(self.unspent(landscape)?);
        lines.extend(self.ranked_sites(landscape));
        Ok(lines)
    }

    fn account(&self, landscape: &Landscape) -> Result<Account> {
        self.tell(landscape)
    }

    fn table<'a>(&'a self, landscape: &'a Landscape, name: &str, detail: Detail) -> Result<Table<'a>> {
        let table = self.list().table(landscape, name, detail)?;
        Ok(if name == "sites" {
            table.measures("gain_area", |row| self.plan.sites()[row].gain_area())
        } else {
            table
        })
    }

    fn cells(&self, _: &Landscape) -> Result<Vec<Position>> {
        self.list().cells()
    }

    fn depiction(&self, landscape: &Landscape) -> Depiction {
        let sites = Marks::of("sites", "site to turn into land")
            .numbered_by("id", "id of a site, for those that gain most");
        // What grows need not be the region that is the largest today.
        let area = describe_area(self.plan.joined_area(), landscape);
        let title = match self.start {
            Some(_) => format!("Restoring the region at the start to {area}"),
            None => format!("Making one region of {area}"),
        };
        let start = self.start.map(|cell| (cell, "start".into()));
        self.list()
            .depiction(&title, landscape)
            .marks(sites)
            .callouts("the cell that it must hold", Vec::from_iter(start))
    }
}
