//! What a question tells a reader who knows neither landbridge nor GIS. [`figure`](crate::figure) makes the
//! report from it.
//!
//! Its sentences give every number a unit and name no option. They are in the manual's words, with a user's
//! text marked, as [`vocabulary`](super::vocabulary) describes. The [`glossary`](super::glossary) explains the
//! terms that they use, and the columns that they list.

use landbridge::Bridge;
use landbridge_io::view::figure::Position;

use crate::landscape::Landscape;
use crate::views::vocabulary::verbatim;
use crate::words::counted;

pub struct Account {
    pub question: String,
    /// The first is the answer in short.
    pub findings: Vec<String>,
    /// What was assumed, and how sure the answer is.
    pub method: Vec<String>,
    /// The tables that are part of the answer, the main one first. The others follow them, and are not printed.
    pub listings: Vec<Listing>,
    /// The columns that would mislead in this answer.
    pub hidden_columns: Vec<&'static str>,
}

/// How a table is shown.
#[derive(Clone)]
pub struct Listing {
    pub table: &'static str,
    /// They come right after a row's name, and the first stays in view.
    pub key_columns: Vec<&'static str>,
    pub order: Order,
    /// For a table whose columns give no place: what its rows' locations are, and the cell of each.
    pub locations: Option<(&'static str, Vec<Option<Position>>)>,
}

/// How rows are ordered by the first key column.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Order {
    GreatestFirst,
    /// A 0 stands for none, and comes last.
    LeastFirst,
    /// The table has the most important rows first already.
    AsListed,
}

impl Account {
    pub fn new(question: impl Into<String>) -> Self {
        Self {
            question: question.into(),
            findings: Vec::new(),
            method: Vec::new(),
            listings: Vec::new(),
            hidden_columns: Vec::new(),
        }
    }

    pub fn finding(self, sentence: impl Into<String>) -> Self {
        self.findings([sentence.into()])
    }

    /// Appends any number of findings, such as an `Option` of one.
    pub fn findings(mut self, sentences: impl IntoIterator<Item = String>) -> Self {
        self.findings.extend(sentences);
        self
    }

    pub fn method(mut self, sentence: impl Into<String>) -> Self {
        self.method.push(sentence.into());
        self
    }

    pub fn greatest_first(self, table: &'static str, key_columns: &[&'static str]) -> Self {
        self.listing(table, key_columns, Order::GreatestFirst)
    }

    pub fn least_first(self, table: &'static str, key_columns: &[&'static str]) -> Self {
        self.listing(table, key_columns, Order::LeastFirst)
    }

    pub fn in_order(self, table: &'static str, key_columns: &[&'static str]) -> Self {
        self.listing(table, key_columns, Order::AsListed)
    }

    /// Gives the rows of the last listing their locations.
    pub fn located(mut self, meaning: &'static str, cells: Vec<Option<Position>>) -> Self {
        if let Some(listing) = self.listings.last_mut() {
            listing.locations = Some((meaning, cells));
        }
        self
    }

    pub fn hiding(mut self, columns: impl IntoIterator<Item = &'static str>) -> Self {
        self.hidden_columns.extend(columns);
        self
    }

    fn listing(mut self, table: &'static str, key_columns: &[&'static str], order: Order) -> Self {
        self.listings.push(Listing { table, key_columns: key_columns.into(), order, locations: None });
        self
    }
}

/// `region 3`, or `region 3 (Elk Ridge)`.
pub fn region(landscape: &Landscape, number: u32) -> String {
    format!("region {}", mention(landscape, number))
}

/// `3`, or `3 (Elk Ridge)`.
pub fn mention(landscape: &Landscape, number: u32) -> String {
    let name = landscape.name_of(number).map_or(String::new(), |name| format!(" ({})", verbatim(name)));
    format!("{}{name}", landscape.id_of(number))
}

/// `between region 3 and region 7`.
pub fn between(landscape: &Landscape, bridge: &Bridge) -> String {
    format!("between {} and {}", region(landscape, bridge.from_id()), region(landscape, bridge.to_id()))
}

/// `a single group`, or `5 separate groups`.
pub fn groups(count: u32) -> String {
    if count == 1 { "a single group".into() } else { counted(count, "separate group") }
}

/// The finding of an answer that has no bridge.
pub fn no_bridge(landscape: &Landscape) -> &'static str {
    match landscape.count() {
        ..2 => "There is nothing to join: the map has fewer than two regions.",
        _ => "No two regions can be joined in this way.",
    }
}
