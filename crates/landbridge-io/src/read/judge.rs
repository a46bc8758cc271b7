//! The input of the Baekjoon problems: a size, then rows of 0 and 1, with or without spaces.

use std::io::Read;

use landbridge::{Cell, Grid};
use landbridge_support::memory;

use crate::error::{Result, bail};
use crate::message::quoted;
use crate::read::lines::Lines;

/// The digits that are packed at a time. Packing each row by itself would leave its end to a slow loop.
const BATCH_CELLS: usize = 1 << 13;

/// What a problem's first line holds.
#[derive(Debug, Clone, Copy)]
pub enum JudgeHeader {
    /// `N`, for a square map.
    Side,
    /// `N M`.
    RowsAndColumns,
}

/// Reads a map in which the digit `land` is land and the other is gap. It holds a few rows of text at a time.
pub fn read_judge_map(reader: impl Read, header: JudgeHeader, land: u8) -> Result<Grid> {
    let mut lines = Lines::new(reader);
    let result = read_rows(&mut lines, header, b'0' + land);
    result.map_err(|error| error.on_line(lines.number.max(1)))
}

fn read_rows(lines: &mut Lines<impl Read>, header: JudgeHeader, land: u8) -> Result<Grid> {
    let first = loop {
        let Some(line) = lines.next_filled()? else { bail!("the input is empty") };
        let line = String::from_utf8_lossy(line).replace(is_space, " ");
        if !line.trim().is_empty() && !is_heading(&line) {
            break line;
        }
    };
    let sizes: Result<Vec<usize>, _> = first.split_whitespace().map(str::parse).collect();
    let (rows, cols) = match (header, sizes.as_deref()) {
        (JudgeHeader::Side, Ok(&[side @ (1..)])) => (side, side),
        (JudgeHeader::RowsAndColumns, Ok(&[rows @ (1..), cols @ (1..)])) => (rows, cols),
        (JudgeHeader::Side, _) => bail!("{} is not the size N of the map", quoted(&first)),
        (JudgeHeader::RowsAndColumns, _) => bail!("{} is not the size N M of the map", quoted(&first)),
    };
    Grid::check_size(rows, cols)?;

    // The grid is allocated once a row has borne the header out.
    let mut grid = None;
    let mut unspaced = Vec::new();
    let mut batch = Vec::new();
    let mut row = 0;
    while let Some(line) = lines.next_filled()? {
        if row == rows && begins_answer(&String::from_utf8_lossy(line), cols) {
            break;
        }
        let digits = if are_bits(line) { line } else { without_spaces(line, &mut unspaced)? };
        if digits.is_empty() {
            continue;
        }
        if row == rows {
            bail!("there are more rows than the header's {rows}: if the answer was pasted too, leave it out");
        }
        if digits.len() != cols {
            bail!("this row has {} cells, but the header says {cols}", digits.len());
        }
        let grid = match &mut grid {
            Some(grid) => grid,
            none => none.insert(Grid::new(rows, cols)?),
        };
        memory::append(&mut batch, digits)?;
        row += 1;
        if batch.len() >= BATCH_CELLS || row == rows {
            grid.fill_rows(row - batch.len() / cols, &batch, move |digit| Cell::land_if(digit == land))?;
            batch.clear();
        }
    }
    match grid {
        Some(grid) if row == rows => Ok(grid),
        _ => bail!("the input is cut short: it ends after {row} of the header's {rows} rows"),
    }
}

/// The site heads each sample with words, such as "Sample Input 1", and they are often pasted with it.
fn is_heading(line: &str) -> bool {
    line.trim_start_matches(|c: char| !c.is_alphanumeric())
        .chars()
        .take(2)
        .filter(|c| c.is_alphabetic())
        .count()
        == 2
}

/// Whether a line below the map is the heading of the sample's answer, or a number that can be no row.
fn begins_answer(line: &str, cols: usize) -> bool {
    let line = line.trim_matches(is_space);
    let digits = line.strip_prefix('-').unwrap_or(line);
    let is_number = !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit());
    is_heading(line) || is_number && (line.len() != cols || !are_bits(line.as_bytes()))
}

/// Text that is pasted from a web page has no-break spaces, and some that have no width.
fn is_space(symbol: char) -> bool {
    symbol.is_whitespace() || matches!(symbol, '\u{200b}' | '\u{2060}' | '\u{feff}')
}

/// The digits of a line, in `digits`. Anything else but spaces is an error.
fn without_spaces<'a>(line: &[u8], digits: &'a mut Vec<u8>) -> Result<&'a [u8]> {
    digits.clear();
    digits.extend(line.iter().filter(|byte| !byte.is_ascii_whitespace()));
    if !are_bits(digits) {
        let text = String::from_utf8_lossy(digits).replace(is_space, "");
        if let Some(stray) = text.chars().find(|symbol| !matches!(symbol, '0' | '1')) {
            bail!("'{stray}' is not 0 or 1");
        }
        *digits = text.into_bytes();
    }
    Ok(digits)
}

/// The loop has no branch for each byte, so that it is vectorised.
fn are_bits(digits: &[u8]) -> bool {
    digits.iter().fold(0, |others, digit| others | digit ^ b'0') <= 1
}
