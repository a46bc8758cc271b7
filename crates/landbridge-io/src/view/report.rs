//! What a report shows: a question and its answer in words, a figure to explore, and the tables behind it.
//! Everything is worded already, so the page only lays it out.

use crate::view::figure::{Figure, Mark};

pub struct Report {
    pub question: String,
    /// The first is the answer in short.
    pub findings: Vec<String>,
    /// The words that the report uses, each with its meaning.
    pub terms: Vec<(String, String)>,
    /// Sentences about the map and the assumptions.
    pub method: Vec<String>,
    /// What the user ran.
    pub command: String,
    pub figure: Figure,
    /// For each tile of the whole map, its row in the table of regions, counted from 1; or 0.
    pub tile_regions: Vec<u32>,
    /// The one that answers the question comes first.
    pub sheets: Vec<Sheet>,
}

/// A table as people read it.
pub struct Sheet {
    /// The name of the table that it comes from.
    pub table: &'static str,
    pub title: String,
    /// A sentence about the order of its rows.
    pub caption: String,
    /// Whether it is part of the answer, and so is printed.
    pub is_key: bool,
    /// The first says what a row is, and its entries name the rows.
    pub headings: Vec<Heading>,
    /// The most important first.
    pub rows: Vec<SheetRow>,
    /// How many rows the table has, with those that are left out.
    pub len: usize,
    /// A sentence about the rows that are left out, if any are.
    pub omission: Option<String>,
}

pub struct Heading {
    pub title: String,
    /// It is empty for a plain number, and for text.
    pub unit: String,
    pub meaning: String,
    pub is_number: bool,
    /// Whether it is part of the answer, and so is printed.
    pub is_key: bool,
}

pub struct SheetRow {
    /// One for each heading.
    pub entries: Vec<String>,
    /// Where it is. A mark of no width shows only when its row is chosen.
    pub mark: Mark,
}
