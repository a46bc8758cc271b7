//! Packing values into bits.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use crate::error::invalid;
use crate::plane::Plane;
use crate::simd::Isa;
use crate::{Cell, Result, bits, memory};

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
                for (row, values) in rows.zip(values.chunks(cols.len().max(1))) {
                    let mut word = (row - self.rows.start) * row_words + cols.start / 64;
                    let (head, rest) = values.split_at((cols.start.wrapping_neg() % 64).min(values.len()));
                    let (body, tail) = rest.as_chunks::<64>();
                    if !head.is_empty() {
                        self.put(isa, word, cols.start % 64, head, &classify)?;
                        word += 1;
                    }
                    for values in body {
                        self.put(isa, word, 0, values, &classify)?;
                        word += 1;
                    }
                    if !tail.is_empty() {
                        self.put(isa, word, 0, tail, &classify)?;
                    }
                }
                Ok(())
            },
        )
    }

    /// Replaces the cells of one word from `first_bit` on.
    #[inline(always)]
    fn put<T: Copy>(
        &mut self,
        isa: Isa,
        word: usize,
        first_bit: usize,
        values: &[T],
        classify: &impl Fn(T) -> Cell,
    ) -> Result<()> {
        let mut cells = [0; 64];
        for (cell, &value) in cells.iter_mut().zip(values) {
            *cell = classify(value) as u8;
        }
        let [land, blocked] = isa.pack(&cells);
        let kept = !(bits::through(values.len() - 1) << first_bit);
        self.land[word] = self.land[word] & kept | land << first_bit;
        if blocked != 0 && self.blocked.is_empty() {
            self.blocked = memory::zeroed(self.land.len())?;
        }
        if let Some(word) = self.blocked.get_mut(word) {
            *word = *word & kept | blocked << first_bit;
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

impl fmt::Debug for Strip<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Strip").field("rows", &self.rows).finish_non_exhaustive()
    }
}
