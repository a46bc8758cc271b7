//! The input of the Baekjoon problems: a size, then rows of 0 and 1, with or without spaces.

use std::io::Read;

use landbridge::{Cell, Grid};

use crate::error::{Error, Result, bail};
use crate::message::quoted;
use crate::read::lines::Lines;

/// What a problem's first line holds.
#[derive(Debug, Clone, Copy)]
pub enum JudgeHeader {
    /// `N`, for a square map.
    Side,
    /// `N M`.
    RowsAndColumns,
}

/// Reads a map in which the digit `land` is land and the other is gap. It holds one row of text at a time.
pub fn read_judge_map(reader: impl Read, header: JudgeHeader, land: u8) -> Result<Grid> {
    let mut lines = Lines::new(reader);
    let result = read_rows(&mut lines, header, b'0' + land);
    result.map_err(|error| error.on_line(lines.number.max(1)))
}

fn read_rows(lines: &mut Lines<impl Read>, header: JudgeHeader, land: u8) -> Result<Grid> {
    let Some(first) = lines.next_filled()? else { bail!("the input is empty") };
    let first = String::from_utf8_lossy(first);
    let sizes: Result<Vec<usize>, _> = first.split_whitespace().map(str::parse).collect();
    let (rows, cols) = match (header, sizes.as_deref()) {
        (JudgeHeader::Side, Ok(&[side @ (1..)])) => (side, side),
        (JudgeHeader::RowsAndColumns, Ok(&[rows @ (1..), cols @ (1..)])) => (rows, cols),
        (JudgeHeader::Side, _) => bail!("{} is not the size N of the map", quoted(&first)),
        (JudgeHeader::RowsAndColumns, _) => bail!("{} is not the size N M of the map", quoted(&first)),
    };
    Grid::check_size(rows, cols)?;

    // The grid is allocated once a row has borne the header out.
    let (mut grid, mut unspaced) = (None, Vec::new());
    for row in 0..rows {
        let Some(mut digits) = lines.next_filled()? else {
            bail!("the input is cut short: it ends after {row} of the header's {rows} rows");
        };
        if !are_bits(digits) {
            unspaced.clear();
            unspaced.extend(digits.iter().filter(|byte| !byte.is_ascii_whitespace()));
            if !are_bits(&unspaced) {
                let stray =
                    String::from_utf8_lossy(&unspaced).chars().find(|symbol| !matches!(symbol, '0' | '1'));
                bail!("'{}' is not 0 or 1", stray.unwrap_or_default());
            }
            digits = &unspaced;
        }
        if digits.len() != cols {
            bail!("this row has {} cells, but the header says {cols}", digits.len());
        }
        let grid = match &mut grid {
            Some(grid) => grid,
            none => none.insert(Grid::new(rows, cols)?),
        };
        grid.fill_rows(row, digits, |digit| Cell::land_if(digit == land))?;
    }
    if lines.next_filled()?.is_some() {
        bail!("there are more rows than the header's {rows}");
    }
    grid.ok_or_else(|| Error::data("the input is empty"))
}

/// Without a branch for each byte, so that it is vectorised.
fn are_bits(digits: &[u8]) -> bool {
    digits.iter().fold(0, |others, digit| others | digit ^ b'0') <= 1
}
