//! One bit for each cell of a map, row by row.

use std::ops::Range;

use landbridge_support::error::Result;
use landbridge_support::{bits, memory};

/// One bit for each cell. Rows are padded with zeros to whole words.
#[derive(Clone)]
pub(crate) struct Plane {
    rows: usize,
    row_words: usize,
    /// The rows, and one more that stays empty and stands for every row outside the map.
    words: Vec<u64>,
}

impl Plane {
    pub(crate) fn new(rows: usize, cols: usize) -> Result<Self> {
        let row_words = cols.div_ceil(64).max(1);
        Ok(Self { rows, row_words, words: memory::zeroed((rows + 1).saturating_mul(row_words))? })
    }

    #[inline(always)]
    pub(crate) fn row_words(&self) -> usize {
        self.row_words
    }

    /// A row; an empty one outside the map, so that `row.wrapping_sub(1)` needs no care.
    #[inline(always)]
    pub(crate) fn row(&self, row: usize) -> &[u64] {
        &self.words[row.min(self.rows) * self.row_words..][..self.row_words]
    }

    #[inline(always)]
    pub(crate) fn empty_row(&self) -> &[u64] {
        self.row(self.rows)
    }

    #[inline(always)]
    pub(crate) fn rows(&self, rows: Range<usize>) -> &[u64] {
        &self.words[rows.start * self.row_words..rows.end * self.row_words]
    }

    pub(crate) fn rows_mut(&mut self, rows: Range<usize>) -> &mut [u64] {
        &mut self.words[rows.start * self.row_words..rows.end * self.row_words]
    }

    /// A cell's bit; false outside the map.
    #[inline(always)]
    pub(crate) fn get(&self, row: usize, col: usize) -> bool {
        self.row(row).get(col / 64).is_some_and(|word| word >> (col % 64) & 1 == 1)
    }

    /// Sets or clears the bit of a cell.
    pub(crate) fn put(&mut self, row: usize, col: usize, bit: bool) {
        let word = &mut self.rows_mut(row..row + 1)[col / 64];
        *word = *word & !(1 << (col % 64)) | u64::from(bit) << (col % 64);
    }

    /// Keeps only the bits whose cell so many rows `down` and columns `across` has its bit too.
    pub(crate) fn keep_with(&mut self, down: usize, across: usize) {
        // Each word is written after all the words that read it.
        for row in 0..self.rows {
            for index in 0..self.row_words {
                let word = |index: usize| u128::from(self.row(row + down).get(index).copied().unwrap_or(0));
                let first = index + across / 64;
                let others = (word(first + 1) << 64 | word(first)) >> (across % 64);
                self.words[row * self.row_words + index] &= others as u64;
            }
        }
    }

    /// Sets the bits of some columns, at least one, of a row.
    pub(crate) fn set(&mut self, row: usize, cols: Range<usize>) {
        let words = self.rows_mut(row..row + 1);
        for (index, mask) in bits::words_of(cols) {
            words[index] |= mask;
        }
    }

    #[inline(always)]
    pub(crate) fn count(&self) -> u64 {
        self.words.iter().map(|word| u64::from(word.count_ones())).sum()
    }
}
