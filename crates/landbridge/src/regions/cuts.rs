//! Runs that are read from an image, strip by strip: those of given regions, and of regions by class.
//!
//! They are kept as found regions are, as bits and a number for each run, so every question reads all kinds
//! alike. The one addition is a plane of *cuts*, which starts a new run where two values meet in a row:
//!
//! ```text
//! values  7 7 3 . 7
//! land    # # # . #
//! cuts    . . # . .
//! starts  # . # . #
//! ```

use std::ops::Range;

use crate::grid::Grid;
use crate::grid::plane::Plane;
use landbridge_support::bits::LeftShift;
use landbridge_support::job::pieces;
use landbridge_support::simd::{Isa, mark_pairs};

/// Some rows of a map's land and cuts, which one thread may write.
pub(super) struct CutStrip<'a> {
    pub(super) rows: Range<usize>,
    pub(super) cols: usize,
    pub(super) row_words: usize,
    land: &'a mut [u64],
    cuts: &'a mut [u64],
}

impl<'a> CutStrip<'a> {
    /// Divides a map into strips of `strip_rows` rows, or of 1 if that is 0.
    pub(super) fn all(
        grid: &'a mut Grid,
        cuts: &'a mut Plane,
        strip_rows: usize,
    ) -> impl ExactSizeIterator<Item = Self> + Send {
        let rows = grid.rows();
        let cols = grid.cols();
        let row_words = cuts.row_words();
        let strip_rows = strip_rows.clamp(1, rows.max(1));
        let land = grid.land.rows_mut(0..rows).chunks_mut(strip_rows * row_words);
        let cuts = cuts.rows_mut(0..rows).chunks_mut(strip_rows * row_words);
        pieces(0..rows, strip_rows).zip(land.zip(cuts)).map(move |(rows, (land, cuts))| Self {
            rows,
            cols,
            row_words,
            land,
            cuts,
        })
    }

    pub(super) fn cells(&self) -> usize {
        self.rows.len() * self.cols
    }

    /// The land of a row, counted from the strip's first.
    #[inline(always)]
    pub(super) fn land(&self, row: usize) -> &[u64] {
        &self.land[row * self.row_words..][..self.row_words]
    }

    #[inline(always)]
    pub(super) fn land_mut(&mut self, row: usize) -> &mut [u64] {
        &mut self.land[row * self.row_words..][..self.row_words]
    }

    /// Writes the cuts of a row, counted from the strip's first, and marks the `starts` of all its runs.
    #[inline(always)]
    pub(super) fn cut<T: Copy + Eq>(&mut self, isa: Isa, row: usize, values: &[T], starts: &mut [u64]) {
        mark_pairs(isa, values, values.get(1..).unwrap_or_default(), T::eq, starts);
        let words = row * self.row_words..(row + 1) * self.row_words;
        let mut land_shift = LeftShift::default();
        let mut equal_shift = LeftShift::default();
        for ((&land, cuts), word) in self.land[words.clone()].iter().zip(&mut self.cuts[words]).zip(starts) {
            let land_on_left = land_shift.left(land);
            let equals_left = equal_shift.left(*word);
            *cuts = land & land_on_left & !equals_left;
            *word = land & !(land_on_left & equals_left);
        }
    }
}

/// A value for each run of a strip.
#[derive(Default)]
pub(super) struct StripRuns {
    /// In scan order.
    pub(super) values: Vec<u32>,
    /// For each row, how many of the strip's runs lie in it or above it.
    pub(super) row_ends: Vec<usize>,
}
