//! A plan in a planner's words.

use landbridge::Candidate;
use landbridge_io::error::Result;
use landbridge_io::message::{Message, message};

use crate::answer::Findings;
use crate::landscape::Landscape;
use crate::questions::prioritize::Currency;
use crate::questions::prioritize::candidates::Action;
use crate::questions::prioritize::findings::Prioritized;
use crate::views::account::{Account, mention};
use crate::views::places::Places;
use crate::views::regions::short_name;
use crate::views::taken;
use crate::words::{self, counted, greatest, grouped, rounded};

/// The summary lists so many candidates.
const LISTED: usize = 10;

impl Prioritized {
    pub(super) fn lines(&self, landscape: &Landscape) -> Result<Vec<Message>> {
        let route = &self.species.route;
        let dispersal = route.describe_with_distance(self.species.dispersal, landscape);
        let all = self.in_all(&self.order, landscape);
        let mut lines = vec![
            message![
                "The candidates are {all}; the dispersal is {dispersal}, by the ",
                route.name,
                " route."
            ],
            self.outcome(landscape).into(),
        ];
        if self.budget.is_none() {
            lines.push(message!["Give ", option!(budget), " to choose among them."]);
        }
        if !self.chosen().is_empty() {
            if self.candidates.action != Action::Protect {
                lines.extend(taken::describe(landscape, &self.cells(landscape)?)?);
            }
            let longer = (!self.plan.is_optimal()).then(|| {
                message![" ", option!(effort).set_to(self.effort.saturating_mul(5)), " searches longer."]
            });
            lines.push(longer.into_iter().fold(self.verdict().into(), Message::and));
        }
        lines.extend(self.foremost_rows(landscape));
        Ok(lines)
    }

    pub(super) fn told(&self, landscape: &Landscape) -> Account {
        let (noun, verb) = (self.noun(), self.verbs()[1]);
        let all = counted(self.order.len(), noun);
        let question = match self.budget {
            Some(budget) if self.currency == Currency::Count => {
                format!("Which {} of {all} should be {verb} to do most for connectivity?", rounded(budget))
            }
            Some(budget) => format!(
                "With a budget of {}, which of {all} should be {verb} to do most for connectivity?",
                self.price_in_words(budget, landscape)
            ),
            None => format!("Which of {all} would do most for connectivity if it were {verb}?"),
        };
        let first = self.foremost().first().map(|&(index, gain)| {
            let (name, gain) =
                (mention(&self.candidates.zones, index as u32 + 1), self.amount(gain, landscape));
            let worth = match self.chosen() {
                [] => format!("alone it is worth {gain} of connected area"),
                _ => format!("without it the plan would have {gain} less connected area"),
            };
            let place = Places::of(landscape).in_words(self.candidates.middles[index]);
            let which = if self.chosen().len() == 1 { "The chosen one" } else { "The one that matters most" };
            format!("{which} is {noun} {name}: {worth}. It is {place}.")
        });
        let others: Vec<_> = self
            .foremost()
            .iter()
            .skip(1)
            .map(|&(index, _)| mention(&self.candidates.zones, index as u32 + 1))
            .collect();
        let more = match self.chosen().len().saturating_sub(LISTED) {
            0 => String::new(),
            count => format!(", and {} more", grouped(count)),
        };
        let others = (self.chosen().len() > 1).then(|| format!("Also chosen: {}{more}.", others.join(", ")));
        let account = Account::new(question)
            .finding(self.outcome(landscape))
            .findings(first)
            .findings(others)
            .method(self.species.assumption(landscape))
            .method(match self.candidates.action {
                Action::Protect => {
                    format!("The land of every {noun} that is not chosen is taken to be lost.")
                }
                _ => format!(
                    "A {noun} is taken whole or not at all, and is then as good as the land of today."
                ),
            })
            .hiding((self.currency != Currency::Money).then_some("price"));
        match self.chosen() {
            [] => {
                account.in_order("candidates", &["gain", "area", "price"]).hiding(["chosen", "gain_in_plan"])
            }
            _ => account
                .finding(self.verdict())
                .greatest_first("candidates", &["gain_in_plan", "area", "price", "gain"]),
        }
    }

    pub(super) fn title(&self, landscape: &Landscape) -> String {
        match self.chosen() {
            [] => format!("What each {} is worth to connectivity", self.noun()),
            chosen => format!("{} {}", self.verbs()[0], self.in_all(chosen, landscape)),
        }
    }

    pub(super) fn noun(&self) -> &'static str {
        match self.candidates.action {
            _ if self.candidates.are_parcels => "parcel",
            Action::Cross => "crossing",
            _ => "square",
        }
    }

    fn verbs(&self) -> [&'static str; 2] {
        match self.candidates.action {
            Action::Protect => ["Protecting", "protected"],
            Action::Cross if !self.candidates.are_parcels => ["Building", "built"],
            _ => ["Planting", "planted"],
        }
    }

    fn amount(&self, worth: f64, landscape: &Landscape) -> String {
        self.species.amount(worth, landscape)
    }

    fn price_in_words(&self, price: f64, landscape: &Landscape) -> String {
        match self.currency {
            Currency::Money => rounded(price),
            Currency::Area => words::size(price, landscape.unit()),
            Currency::Count => counted(price, self.noun()),
        }
    }

    /// `23 parcels, 48.7 ha for 978,500`.
    fn in_all(&self, indices: &[usize], landscape: &Landscape) -> String {
        let area = indices.iter().map(|&index| self.candidates.measures[index].area()).sum();
        let price: f64 = indices.iter().map(|&index| self.plan.candidates()[index].price()).sum();
        let price =
            if self.currency == Currency::Money { format!(" for {}", rounded(price)) } else { String::new() };
        format!("{}, {}{price}", counted(indices.len(), self.noun()), words::size(area, landscape.unit()))
    }

    fn outcome(&self, landscape: &Landscape) -> String {
        let (before, after) = (self.plan.equivalent_area_before(), self.plan.equivalent_area_after());
        let [today, gain, was, now] =
            [self.plan.equivalent_area_today(), (after - before).max(0.0), before, after]
                .map(|area| self.amount(area, landscape));
        let protects = self.candidates.action == Action::Protect;
        if !self.chosen().is_empty() {
            let plan = self.title(landscape);
            let share = if before > 0.0 {
                format!(" ({})", words::per_cent(100.0 * (after / before - 1.0)))
            } else {
                String::new()
            };
            return match protects {
                true => format!(
                    "{plan}, keeps {now} of today's connected area of {today}. That is {gain} more than if all were lost."
                ),
                false => format!("{plan}, raises the connected area by {gain}{share}, from {was} to {now}."),
            };
        }
        let state = match protects {
            true => format!("The connected area is {today} today, and {was} if all are lost."),
            false => format!("The connected area is {today} today."),
        };
        let Some(budget) = self.budget else { return state };
        let cheapest = self.plan.candidates().iter().map(Candidate::price).fold(f64::INFINITY, f64::min);
        let [limit, least] = [budget, cheapest].map(|price| self.price_in_words(price, landscape));
        let cause = match self.currency {
            _ if cheapest <= budget => "nothing that adds connected area".into(),
            Currency::Count => "nothing".into(),
            _ => format!("nothing, since the cheapest {} takes {least}", self.noun()),
        };
        format!("The budget of {limit} buys {cause}. {state}")
    }

    fn verdict(&self) -> &'static str {
        match self.plan.is_optimal() {
            true => "It is proven that no other choice within the budget does better.",
            false => "This is the best plan that was found; it is not proven to be the best of all.",
        }
    }

    /// The candidates that matter most, with their gains: in the plan if there is one, and else alone.
    fn foremost(&self) -> Vec<(usize, f64)> {
        let has_plan = !self.chosen().is_empty();
        let gain = |one: &Candidate| if has_plan { one.gain_in_plan().unwrap_or(-1.0) } else { one.gain() };
        let mut top = greatest(self.plan.candidates().iter().map(gain), LISTED);
        top.retain(|&(index, gain)| gain > 0.0 || self.plan.candidates()[index].is_chosen());
        top
    }

    fn foremost_rows(&self, landscape: &Landscape) -> Vec<Message> {
        let (listed, has_plan) = (self.foremost(), !self.chosen().is_empty());
        if listed.is_empty() {
            return Vec::new();
        }
        let is_shown = [true, true, self.currency == Currency::Money, true, has_plan];
        let shown = |entries: [String; 5]| -> Vec<_> {
            entries
                .into_iter()
                .zip(is_shown)
                .filter_map(|(entry, is_shown)| is_shown.then_some(entry))
                .collect()
        };
        let rows = listed.iter().map(|&(index, gain)| {
            let one = self.plan.candidates()[index];
            let area = words::size(self.candidates.measures[index].area(), landscape.unit());
            let [alone, in_plan] = [one.gain(), gain].map(|gain| self.amount(gain, landscape));
            let name = short_name(&self.candidates.zones, index as u32 + 1);
            (shown([name, area, rounded(one.price()), alone, in_plan]), Some(self.candidates.middles[index]))
        });
        let more = (self.chosen().len() > LISTED).then(|| (Vec::new(), None));
        let header = shown([self.noun(), "area", "price", "gain alone", "in the plan"].map(String::from));
        Places::of(landscape).table(header, rows.chain(more))
    }
}
