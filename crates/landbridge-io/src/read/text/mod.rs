//! Text grids, as people save or type them, and cost tables.
//!
//! A grid is read in two steps. `sniff` makes every guess, warns of each that could be wrong, and gives a
//! `Layout`. Then `numbers` or `symbols` parses the cells where the layout says that they are. They guess
//! nothing: whatever does not fit is an error that names its line.

pub mod cost_table;
pub(crate) mod fields;
mod layout;
pub(crate) mod line;
mod numbers;
mod sniff;
pub(super) mod symbols;
pub(crate) mod table;

use landbridge::Control;
use landbridge_support::job::Job;

use crate::error::Result;
use crate::message::Warn;
use crate::raster::Raster;
use crate::raster::format::Format;
use crate::raster::style::{TextHeader, TextStyle};
use crate::read::text::layout::{CellSyntax, Layout};

/// `format` and `header` are what the user has said.
pub(super) fn read(
    text: &str,
    format: Format,
    header: Option<bool>,
    control: &Control,
    warn: Warn<'_>,
) -> Result<Raster<'static>> {
    // Sniffing and parsing each go over the text once.
    let job = Job::new(control, "reading", 2 * text.len());
    let mut unquoted = Vec::new();
    let Layout { rows, syntax, size } =
        sniff::Sniffer { header, job: &job, warn }.sniff(text, format, &mut unquoted)?;
    let header = match size {
        Some((size, _)) if size.cols.is_some() => TextHeader::RowsAndColumns,
        Some(_) => TextHeader::Rows,
        None => TextHeader::None,
    };
    let style = TextStyle { separator: syntax.separator(), header };
    let mut raster = match syntax {
        CellSyntax::Numbers { separator, columns } => numbers::parse(&rows, separator, columns, &job)?,
        CellSyntax::Symbols { separator } => symbols::parse(&rows, separator, &job)?,
    };
    if let Some((size, last_line)) = size {
        size.check(raster.rows, raster.cols, last_line)?;
    }
    raster.text_style = Some(style);
    Ok(raster)
}
