//! `join`: the cheapest cells to open so that all the regions that can be joined become one.

use clap::Args;
use landbridge::JoinOptions;
use landbridge_io::error::Result;
use landbridge_io::message::{Message, Warn, message};
use landbridge_io::view::figure::Position;
use landbridge_io::view::shape::Detail;
use landbridge_io::view::table::Table;

use crate::answer::{Findings, Profile, Question};
use crate::facts::Facts;
use crate::landscape::Landscape;
use crate::questions::forecast;
use crate::views::account::{Account, groups};
use crate::views::depiction::{Depiction, Marks};
use crate::views::places::Places;
use crate::views::sites::{self, SearchOptions, SiteList};
use crate::views::taken;
use crate::words::{self, counted, greatest};
use landbridge::Site;

#[derive(Args)]
#[command(after_help = "Example: landbridge join cover.tif --land 41..43 --min-area 5ha -o sites.gpkg")]
pub struct Join {
    #[command(flatten)]
    search: SearchOptions,
}

impl Question for Join {
    fn profile(&self) -> Profile {
        Profile { uses_costs: true, ..Profile::new("join", sites::TABLES, "site") }
    }

    fn ask(&self, landscape: &Landscape, warn: Warn<'_>) -> Result<Box<dyn Findings>> {
        let mut options = JoinOptions::new().effort(self.search.effort);
        if let Some(costs) = landscape.costs() {
            options = options.costs(costs.lookup());
        }
        let regions = landscape.plain_regions()?;
        forecast::of_openings(regions.join_seconds(&options), self.search.effort, warn);
        let join = regions.join(&options);
        let join = join.map_err(|error| sites::explain(error, landscape, Message::default()))?;
        Ok(Box::new(Joined { join, effort: self.search.effort }))
    }
}

struct Joined {
    join: landbridge::Join,
    effort: u32,
}

impl Joined {
    fn list(&self) -> SiteList<'_> {
        SiteList { sites: self.join.sites(), groups: self.join.groups() }
    }

    fn verdict(&self, landscape: &Landscape) -> Message {
        let (cost, bound) = (self.join.cost(), self.join.cost_bound());
        if self.join.is_optimal() {
            return "No other choice does better.".into();
        }
        let least = match landscape.costs() {
            Some(_) => format!("costs less than {}", words::rounded(rounded_down(bound))),
            None => format!("has fewer than {}", counted(bound as u64, "cell")),
        };
        let saving = sites::percent_at_most(cost - bound, cost);
        message!["No choice {least}, so the best saves at most {saving}.", sites::try_longer(self.effort)]
    }
}

/// What the sites of greatest cost are. Without costs, each cell costs 1.
fn greatest_in_words(landscape: &Landscape) -> &'static str {
    if landscape.costs().is_some() { "costliest" } else { "largest" }
}

/// To the digits that are shown, so that it is still a bound.
fn rounded_down(bound: f64) -> f64 {
    let step = 10f64.powf(bound.log10().floor() - 3.0).min(1.0);
    if step.is_normal() { (bound / step * (1.0 + 1e-13)).floor() * step } else { bound }
}

impl Findings for Joined {
    fn facts(&self, _: &Landscape) -> Result<Facts> {
        Ok(self
            .list()
            .facts()
            .with("group_count", self.join.group_count())
            .with("cost", self.join.cost())
            .with("cost_bound", self.join.cost_bound())
            .with("optimal", self.join.is_optimal()))
    }

    fn summary(&self, landscape: &Landscape) -> Result<Vec<Message>> {
        let group_count = self.join.group_count();
        if self.join.sites().is_empty() {
            let reason = match group_count {
                _ if landscape.count() < 2 => "there are fewer than two regions",
                1 => "the regions touch, and are joined already",
                _ => "blocked cells lie between the regions that are apart",
            };
            return Ok(vec![format!("No cell is opened: {reason}.").into()]);
        }
        let result = match group_count {
            1 => "one".into(),
            _ => format!("{}, which blocked cells keep apart", counted(group_count, "group")),
        };
        let opening = self.list().describe(landscape, self.join.cost());
        let mut lines = vec![format!("{opening} joins them into {result}.").into()];
        lines.extend(taken::describe(landscape, &self.list().cells()?)?);
        lines.push(self.verdict(landscape));
        Ok(lines)
    }

    fn account(&self, landscape: &Landscape) -> Result<Account> {
        let has_costs = landscape.costs().is_some();
        let least = if has_costs { "at the least cost" } else { "with as little new land as can be" };
        let account =
            Account::new(format!("Where should land be added so that all the regions become one, {least}?"))
                .greatest_first("sites", &["cost", "area", "region_count"][usize::from(!has_costs)..])
                .hiding((!has_costs).then_some("cost"));
        let (sites, cost, bound) = (self.join.sites(), self.join.cost(), self.join.cost_bound());
        let [(index, _)] = greatest(sites.iter().map(Site::cost), 1)[..] else {
            return Ok(
                account.finding("No land need be added, or none can be: no two regions are left to join.")
            );
        };
        let group_count = self.join.group_count();
        Ok(account
            .finding(format!(
                "{} joins the {} into {}.",
                self.list().for_reader(landscape, cost),
                counted(landscape.count(), "region"),
                if group_count == 1 {
                    "one".into()
                } else {
                    groups(group_count) + ", which barriers keep apart"
                }
            ))
            .finding(format!(
                "The {} is site {}, of {}, {}.",
                greatest_in_words(landscape),
                index + 1,
                words::size(sites[index].area(), landscape.unit()),
                Places::of(landscape).in_words(sites::middle(&sites[index]))
            ))
            .finding(match self.join.is_optimal() {
                true => "It is proven that no other choice does better.".into(),
                false => format!(
                    "It is proven that no other choice saves more than {}.",
                    sites::percent_at_most(cost - bound, cost)
                ),
            }))
    }

    fn table<'a>(&'a self, landscape: &'a Landscape, name: &str, detail: Detail) -> Result<Table<'a>> {
        self.list().table(landscape, name, detail)
    }

    fn cells(&self, _: &Landscape) -> Result<Vec<Position>> {
        self.list().cells()
    }

    fn depiction(&self, landscape: &Landscape) -> Depiction {
        let sites = Marks::of("sites", "site to turn into land")
            .greatest_first("cost")
            .numbered_by("id", format!("id of a site, for the {}", greatest_in_words(landscape)));
        self.list().depiction("Joining the regions", landscape).marks(sites)
    }
}
