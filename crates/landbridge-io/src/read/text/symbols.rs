//! Text grids of one symbol a cell.

use std::collections::BTreeSet;

use super::headers::Size;
use super::{Line, check_width};
use crate::error::{Result, bail};
use crate::message::{Setting, Warn, message};
use crate::raster::Raster;
use crate::raster::format::Format;
use crate::raster::value_set::Alphabet;
use crate::raster::values::{Block, SampleType, Values};

/// With `is_literal`, the user has said that this is symbols, so none is taken for a separator.
pub(super) fn parse(
    lines: &[Line<'_>],
    header: Option<bool>,
    is_literal: bool,
    warn: Warn<'_>,
) -> Result<Raster<'static>> {
    let mut rows: Vec<_> = lines.iter().copied().filter(|line| !line.text.is_empty()).collect();
    if let Some(row) = rows.iter().find(|row| row.text.contains('\u{fffd}')) {
        bail!(line row.number => "this line is not UTF-8: save the file as UTF-8");
    }
    let size = take_header(&mut rows, header, warn);
    trim_ends(&mut rows, is_literal, warn);
    let Some(first) = rows.first() else { bail!("the file holds no rows") };
    let width = first.text.chars().count();
    for (index, row) in rows.iter().enumerate() {
        check_width(row.number, row.text.chars().count(), first.number, width, index + 1 == rows.len())?;
    }

    let alternates = |mark: char| {
        width >= 3
            && width % 2 == 1
            && rows.iter().all(|row| row.text.chars().skip(1).step_by(2).all(|c| c == mark))
    };
    let mark = [',', ';', '\t'].into_iter().find(|&mark| !is_literal && alternates(mark));
    if let Some(mark) = mark {
        warn(message![
            "{mark:?} is read as a separator; ",
            Setting::Format.set_to("symbols"),
            " reads it as a cell"
        ]);
    } else if !is_literal && alternates(' ') {
        warn("every second column is spaces, and they are read as cells, not as separators".into());
    }
    let step = if mark.is_some() { 2 } else { 1 };
    let shape = (rows.len(), width.div_ceil(step));
    size.map_or(Ok(()), |size| size.check(shape.0, shape.1, rows[rows.len() - 1].number))?;
    symbol_raster(Format::Symbols, shape, rows.iter().flat_map(|row| row.text.chars().step_by(step)))
}

fn take_header(rows: &mut Vec<Line<'_>>, header: Option<bool>, warn: Warn<'_>) -> Option<Size> {
    let at = rows.iter().position(|row| !row.text.trim().is_empty())?;
    let (first, next) = (rows[at], rows.get(at + 1)?);
    let width = next.text.chars().count();
    let could_be_row = first.text.chars().count() == width;
    let size = Size::of(first)
        .filter(|size| header != Some(false) && (!could_be_row || size.matches(rows.len() - at - 1, width)));
    if size.is_some() && could_be_row && header.is_none() {
        warn(message![
            format!("line {} is read as the map's size; ", first.number),
            Setting::Header.set_to("no"),
            " reads it as a row"
        ]);
    }
    if size.is_some() || header == Some(true) {
        rows.drain(..=at);
    }
    size
}

/// Drops the spaces or separators that only end the lines, and the lines that are only those.
fn trim_ends(rows: &mut Vec<Line<'_>>, is_literal: bool, warn: Warn<'_>) {
    const PADDING: [char; 4] = [' ', '\t', ',', ';'];
    let len = |row: &Line<'_>| row.text.chars().count();
    let solid: Vec<_> =
        rows.iter().copied().filter(|row| !row.text.trim_matches(PADDING).is_empty()).collect();
    let Some(first) = solid.first() else { return };
    let is_rectangle = solid.iter().all(|row| len(row) == len(first));
    let width = solid.iter().map(|row| row.text.trim_end_matches(PADDING).chars().count()).max().unwrap_or(0);

    // A symbol that also stands within the rows is a cell, at their ends too.
    let is_cell = |symbol: char| solid.iter().any(|row| row.text.chars().take(width).any(|c| c == symbol));
    let tails = solid.iter().flat_map(|row| row.text.chars().skip(width));
    let keeps_tails = is_rectangle && (is_literal || tails.collect::<BTreeSet<_>>().into_iter().all(is_cell));
    let (full_width, width) = (len(first), if keeps_tails { len(first) } else { width });
    if is_rectangle && width < full_width {
        warn(message![
            "the spaces or separators that end every line are not read as cells; ",
            Setting::Format.set_to("symbols"),
            " keeps them"
        ]);
    }
    rows.retain(|row| {
        !row.text.trim_matches(PADDING).is_empty()
            || len(row) == full_width && row.text.chars().all(|c| c == ' ' || is_literal || is_cell(c))
    });
    for row in rows {
        row.text = &row.text[..row.text.char_indices().nth(width).map_or(row.text.len(), |(at, _)| at)];
    }
}

pub(in crate::read) fn symbol_raster(
    format: Format,
    shape: (usize, usize),
    cells: impl Iterator<Item = char> + Clone,
) -> Result<Raster<'static>> {
    let (mut narrow, mut wide) = ([false; 256], BTreeSet::new());
    for symbol in cells.clone() {
        match narrow.get_mut(symbol as usize) {
            Some(is_present) => *is_present = true,
            None => _ = wide.insert(symbol),
        }
    }
    let (sample_type, values) = if wide.is_empty() {
        (SampleType::BYTE, Values::U8(cells.map(|symbol| symbol as u8).collect()))
    } else {
        (SampleType::Unsigned(4), Values::U32(cells.map(u32::from).collect()))
    };
    let mut raster = Raster::from_block(format, shape, sample_type, Block { values, missing: None })?;
    raster.alphabet = Alphabet::Symbols(
        (0..=255u8).filter(|&code| narrow[usize::from(code)]).map(char::from).chain(wide).collect(),
    );
    Ok(raster)
}
