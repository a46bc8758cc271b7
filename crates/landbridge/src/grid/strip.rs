//! Packing values into bits.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use crate::grid::cell::Cell;
use crate::grid::plane::Plane;
use landbridge_support::error::{Result, invalid};
use landbridge_support::job::pieces;
use landbridge_support::simd::{Isa, fetch_ahead};
use landbridge_support::{bits, memory};

/// The rows that `len` values fill from `first_row` on, if they are whole and `within` these.
pub(crate) fn whole_rows(
    first_row: usize,
    len: usize,
    cols: usize,
    within: Range<usize>,
) -> Result<Range<usize>> {
    let rows = len.checked_div(cols).unwrap_or(0);
    let end = first_row.saturating_add(rows);
    if rows * cols != len {
        return invalid(format!("{len} values are not whole rows of {cols}"));
    }
    if first_row < within.start || end > within.end {
        return invalid(format!("rows {first_row}..{end} are not within rows {within:?}"));
    }
    Ok(first_row..end)
}

/// Some rows of a grid that [`Grid::from_strips`](crate::Grid::from_strips) is filling. Cells that are not filled stay gap.
pub struct Strip<'a> {
    rows: Range<usize>,
    cols: usize,
    land: &'a mut [u64],
    /// Empty until a cell is blocked: most maps never pay for the second plane.
    blocked: Vec<u64>,
    isa: Isa,
}

impl<'a> Strip<'a> {
    pub(crate) fn new(rows: Range<usize>, cols: usize, land: &'a mut [u64], isa: Isa) -> Self {
        Self { rows, cols, land, blocked: Vec::new(), isa }
    }

    /// The strip's rows in the grid.
    pub fn rows(&self) -> Range<usize> {
        self.rows.clone()
    }

    /// Fills the rectangle of the columns `cols`, from the grid's row `first_row` on, with `values` in
    /// scan order.
    pub fn fill<T: Copy>(
        &mut self,
        first_row: usize,
        cols: Range<usize>,
        values: &[T],
        classify: impl Fn(T) -> Cell,
    ) -> Result<()> {
        if cols.end > self.cols {
            return invalid(format!("columns {cols:?} are not within the grid's {}", self.cols));
        }
        let rows = whole_rows(first_row, values.len(), cols.len(), self.rows())?;
        let row_words = self.cols.div_ceil(64);
        self.isa.run(
            #[inline(always)]
            |isa| {
                if !cols.is_empty() && self.cols < 64 {
                    return self.fill_narrow(isa, rows, cols, values, &classify);
                }
                for (row, start) in rows.zip((0..).step_by(cols.len().max(1))) {
                    let (mut word, values) =
                        ((row - self.rows.start) * row_words + cols.start / 64, &values[start..]);
                    let head = (cols.start.wrapping_neg() % 64).min(cols.len());
                    let (body, tail) = values[head..cols.len()].as_chunks::<64>();
                    if head > 0 {
                        self.put(word, pack_first(isa, values, &classify), cols.start % 64, head)?;
                        word += 1;
                    }
                    for values in body {
                        fetch_ahead(values);
                        self.put(word, pack(isa, values, &classify), 0, 64)?;
                        word += 1;
                    }
                    if !tail.is_empty() {
                        self.put(
                            word,
                            pack_first(isa, &values[cols.len() - tail.len()..], &classify),
                            0,
                            tail.len(),
                        )?;
                    }
                }
                Ok(())
            },
        )
    }

    /// For a grid whose rows are less than a word: as many rows as fit in one are packed at once, and dealt out.
    #[inline(always)]
    fn fill_narrow<T: Copy>(
        &mut self,
        isa: Isa,
        rows: Range<usize>,
        cols: Range<usize>,
        mut values: &[T],
        classify: &impl Fn(T) -> Cell,
    ) -> Result<()> {
        let width = cols.len();
        let own = bits::through(width - 1) << cols.start;
        let deal = |cells: u64, words: &mut [u64]| {
            for (row, word) in words.iter_mut().enumerate() {
                *word = *word & !own | cells >> (row * width) << cols.start & own;
            }
        };
        for words in pieces(rows.start - self.rows.start..rows.end - self.rows.start, 64 / width) {
            let [land, blocked] = pack_first(isa, values, classify);
            values = &values[words.len() * width..];
            deal(land, &mut self.land[words.clone()]);
            self.make_room_for(blocked)?;
            deal(blocked, self.blocked.get_mut(words).unwrap_or_default());
        }
        Ok(())
    }

    #[inline(always)]
    fn make_room_for(&mut self, blocked: u64) -> Result<()> {
        if blocked != 0 && self.blocked.is_empty() {
            self.blocked = memory::zeroed(self.land.len())?;
        }
        Ok(())
    }

    /// Replaces `len` cells of one word, from `first_bit` on.
    #[inline(always)]
    fn put(&mut self, word: usize, planes: [u64; 2], first_bit: usize, len: usize) -> Result<()> {
        let own = bits::through(len - 1) << first_bit;
        let (land, blocked) = (planes[0] << first_bit & own, planes[1] << first_bit & own);
        self.land[word] = self.land[word] & !own | land;
        self.make_room_for(blocked)?;
        if let Some(word) = self.blocked.get_mut(word) {
            *word = *word & !own | blocked;
        }
        Ok(())
    }

    pub(crate) fn store_blocked(&self, grid_rows: usize, plane: &mut Option<Arc<Plane>>) -> Result<()> {
        if plane.is_none() && !self.blocked.is_empty() {
            *plane = Some(Arc::new(Plane::new(grid_rows, self.cols)?));
        }
        match plane.as_mut().map(|plane| Arc::make_mut(plane).rows_mut(self.rows())) {
            Some(words) if self.blocked.is_empty() => words.fill(0),
            Some(words) => words.copy_from_slice(&self.blocked),
            None => {}
        }
        Ok(())
    }
}

/// The land and the blocked cells among up to 64 values.
#[inline(always)]
fn pack<T: Copy>(isa: Isa, values: &[T], classify: &impl Fn(T) -> Cell) -> [u64; 2] {
    let mut cells = [0; 64];
    for (cell, &value) in cells.iter_mut().zip(values) {
        *cell = classify(value) as u8;
    }
    isa.pack(&cells)
}

/// Runs on into the next row where it can, since a whole word is vectorised and a part is not.
#[inline(always)]
fn pack_first<T: Copy>(isa: Isa, values: &[T], classify: &impl Fn(T) -> Cell) -> [u64; 2] {
    match values.first_chunk::<64>() {
        Some(word) => pack(isa, word, classify),
        None => pack(isa, values, classify),
    }
}

impl fmt::Debug for Strip<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Strip").field("rows", &self.rows).finish_non_exhaustive()
    }
}
