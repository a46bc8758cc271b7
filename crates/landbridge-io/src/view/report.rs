//! What a report shows: a summary, a figure to explore, and the tables behind it.

use crate::view::figure::{Figure, MarkSet};
use crate::view::table::Table;

pub struct Report<'a> {
    /// What the user ran.
    pub command: String,
    pub summary: Vec<String>,
    pub figure: Figure,
    /// For each of the figure's tiles, its row in the table of regions, counted from 1; or 0.
    pub tile_regions: Vec<u32>,
    /// Of each, only the rows that have a mark are listed.
    pub tables: Vec<Table<'a>>,
    /// The marks of the tables that the figure does not draw. They show when their rows are chosen.
    pub hidden_marks: Vec<MarkSet>,
    /// Sentences about what was left out.
    pub omissions: Vec<String>,
}
