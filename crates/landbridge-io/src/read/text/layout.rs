//! Where a text grid's cells are and how they are written: what guessing hands to parsing.

use std::ops::Range;

use crate::error::{Result, bail};
use crate::read::text::fields::{self, Separator};
use crate::read::text::line::Line;

pub(super) struct Layout<'a> {
    /// There is at least one row. One in brackets may run over several lines.
    pub(super) rows: Vec<Line<'a>>,
    pub(super) syntax: CellSyntax,
    /// The size that the file claims, and the line on which the grid ends.
    pub(super) size: Option<(Size, usize)>,
}

pub(super) enum CellSyntax {
    /// Of each row's fields, those in `columns` are cells. Before them is an index, and after them padding.
    Numbers { separator: Separator, columns: Range<usize> },
    /// Each character is a cell; or with a separator, every second one.
    Symbols { separator: Option<char> },
}

impl CellSyntax {
    /// The character between two cells, if there is one.
    pub(super) fn separator(&self) -> Option<char> {
        match *self {
            Self::Numbers { separator: Separator::Mark(mark), .. } => Some(mark),
            Self::Numbers { separator: Separator::Spaces, .. } => Some(' '),
            Self::Numbers { separator: Separator::Nothing, .. } => None,
            Self::Symbols { separator } => separator,
        }
    }
}

/// Refuses the row at `index` if its `cells` are not as many as the first row's.
pub(super) fn check_width(rows: &[Line<'_>], index: usize, cells: usize, first_cells: usize) -> Result<()> {
    if cells != first_cells {
        let hint =
            if index + 1 == rows.len() && cells < first_cells { ": is the file cut short?" } else { "" };
        bail!(line rows[index].number =>
            "this row has {cells} cells, but the row on line {} has {first_cells}{hint}", rows[0].number);
    }
    Ok(())
}

/// A first line `N` or `N M`.
#[derive(Clone, Copy)]
pub(super) struct Size {
    line: usize,
    pub(super) rows: u128,
    pub(super) cols: Option<u128>,
}

impl Size {
    pub(super) fn parse(line: Line<'_>) -> Option<Self> {
        let size = |word: &str| word.parse().ok().filter(|_| word.starts_with(|c| ('1'..='9').contains(&c)));
        let words: Vec<_> = fields::words(line.text).take(3).collect();
        let (rows, cols) = match words[..] {
            [rows] => (size(rows)?, None),
            [rows, cols] => (size(rows)?, Some(size(cols)?)),
            _ => return None,
        };
        Some(Self { line: line.number, rows, cols })
    }

    pub(super) fn matches(self, rows: usize, cols: usize) -> bool {
        self.rows == rows as u128 && self.allows_cols(cols)
    }

    fn allows_cols(self, cols: usize) -> bool {
        self.cols.is_none_or(|claimed| claimed == cols as u128)
    }

    /// Refuses a map that ends on `last_line` and is not of this size.
    pub(super) fn check(self, rows: usize, cols: usize, last_line: usize) -> Result<()> {
        if self.matches(rows, cols) {
            return Ok(());
        }
        let claim = match self.cols {
            Some(cols) => format!("{} rows of {cols} cells", self.rows),
            None => format!("{} rows", self.rows),
        };
        if self.rows > rows as u128 && self.allows_cols(cols) {
            bail!(line last_line => "the file is cut short: it ends after {rows} rows, but line {} says {claim}", self.line)
        }
        bail!(line self.line => "this line says {claim}, but {rows} rows of {cols} follow")
    }
}
