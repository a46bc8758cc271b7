//! Parsing the cells of a text grid of one symbol a cell.

use std::collections::BTreeSet;

use landbridge_support::job::Job;
use landbridge_support::memory::reserve;

use crate::error::Result;
use crate::raster::Raster;
use crate::raster::format::Format;
use crate::raster::value_set::Alphabet;
use crate::raster::values::{Block, SampleType, Values};
use crate::read::text::layout::check_width;
use crate::read::text::line::Line;

pub(super) fn parse(rows: &[Line<'_>], separator: Option<char>, job: &Job<'_>) -> Result<Raster<'static>> {
    let width = rows[0].text.chars().count();
    for (index, row) in rows.iter().enumerate() {
        check_width(rows, index, row.text.chars().count(), width)?;
        job.advance(row.text.len())?;
    }
    let step = if separator.is_some() { 2 } else { 1 };
    let cells = rows.iter().flat_map(|row| row.text.chars().step_by(step));
    symbol_raster(Format::Symbols, (rows.len(), width.div_ceil(step)), cells)
}

/// A raster of the symbols' codes: bytes, if all fit in one.
pub(in crate::read) fn symbol_raster(
    format: Format,
    shape: (usize, usize),
    cells: impl Iterator<Item = char> + Clone,
) -> Result<Raster<'static>> {
    fn store<T>(count: usize, codes: impl Iterator<Item = T>) -> Result<Vec<T>> {
        let mut stored = Vec::new();
        reserve(&mut stored, count)?;
        stored.extend(codes);
        Ok(stored)
    }
    let mut has_narrow = [false; 256];
    let mut wide = BTreeSet::new();
    for symbol in cells.clone() {
        match has_narrow.get_mut(symbol as usize) {
            Some(is_present) => *is_present = true,
            None => _ = wide.insert(symbol),
        }
    }
    let count = shape.0 * shape.1;
    let (sample_type, values) = if wide.is_empty() {
        (SampleType::BYTE, Values::U8(store(count, cells.map(|symbol| symbol as u8))?.into()))
    } else {
        (SampleType::Unsigned(4), Values::U32(store(count, cells.map(u32::from))?.into()))
    };
    let mut raster = Raster::from_block(format, shape, sample_type, Block { values, missing: None })?;
    let narrow = (0..=u8::MAX).filter(|&code| has_narrow[usize::from(code)]).map(char::from);
    raster.alphabet = Alphabet::Symbols(narrow.chain(wide).collect());
    Ok(raster)
}
