//! Turning one value a run into one value a cell.

use std::iter::repeat;
use std::ops::Range;

use super::Regions;
use crate::control::{Job, pieces};
use crate::simd::{Isa, REACH};
use crate::{Result, bits};

impl Regions {
    /// Fills `out`, whole rows from `first_row` on, with the region of each cell, or 0.
    pub fn fill_labels(&self, first_row: usize, out: &mut [u32]) -> Result<()> {
        self.fill_strips(first_row, out, |rows, out| {
            self.control().isa.run(
                #[inline(always)]
                |isa| {
                    for (row, out) in rows.zip(out.chunks_mut(self.grid.cols())) {
                        self.paint_labels(isa, row, repeat(true), out);
                    }
                },
            );
            Ok(())
        })
    }

    /// Shares the rows of `out` among the threads.
    pub(crate) fn fill_strips<T: Send>(
        &self,
        first_row: usize,
        out: &mut [T],
        fill: impl Fn(Range<usize>, &mut [T]) -> Result<()> + Sync,
    ) -> Result<()> {
        let rows = self.grid.rows_of(first_row, out.len())?;
        let job = Job::new(self.control(), "painting", rows.len());
        let strip_cells = self.strip_rows() * self.grid.cols().max(1);
        let strips = pieces(rows, self.strip_rows()).zip(out.chunks_mut(strip_cells));
        job.map(strips, |(rows, out)| fill(rows.clone(), out).and_then(|()| job.advance(rows.len())))
            .map(drop)
    }

    #[inline(always)]
    pub(crate) fn paint_labels(
        &self,
        isa: Isa,
        row: usize,
        wanted: impl Iterator<Item = bool>,
        out: &mut [u32],
    ) {
        let before = self.labels.runs_before[self.bands().of_row(row)];
        self.paint(isa, row, &self.labels.of_run[before..], wanted, out);
    }

    /// Paints a row with `value_of(region)`, looked up once for each run. `scratch` is reused between calls.
    #[inline(always)]
    pub(crate) fn paint_by_region(
        &self,
        isa: Isa,
        row: usize,
        value_of: impl Fn(u32) -> u32,
        wanted: impl Iterator<Item = bool>,
        scratch: &mut Vec<u32>,
        out: &mut [u32],
    ) {
        let labels = &self.labels.of_run[self.labels.runs_in(self.bands().of_row(row))];
        scratch.resize(scratch.len().max(1 + labels.len() + REACH), 0);
        for (value, &region) in scratch[1..].iter_mut().zip(labels) {
            *value = value_of(region);
        }
        self.paint(isa, row, scratch, wanted, out);
    }

    /// `values[n]` belongs to the nth run of the row's band, from 1, and padding follows. Words that are not
    /// `wanted` may be left as they are.
    #[inline(always)]
    fn paint(
        &self,
        isa: Isa,
        row: usize,
        mut values: &[u32],
        wanted: impl Iterator<Item = bool>,
        out: &mut [u32],
    ) {
        let bands = self.bands();
        let (whole_words, tail) = out.as_chunks_mut::<64>();
        let (mut whole_words, mut last_word) = (whole_words.iter_mut(), [0; 64]);
        for ((word, &land), is_wanted) in
            bands.words(bands.of_row(row)).zip(self.grid.land.row(row)).zip(wanted)
        {
            let out = whole_words.next().unwrap_or(&mut last_word);
            if is_wanted {
                isa.spread(values.first_chunk().expect("values are padded"), word.starts, land, out);
            }
            values = &values[bits::count(word.starts)..];
        }
        tail.copy_from_slice(&last_word[..tail.len()]);
    }
}
