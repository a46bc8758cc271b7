//! Turning one value a run into one value a cell.
//!
//! The plain way is to fill each run's cells in turn, but where runs are short, the processor guesses wrongly where
//! each ends. So a row is painted a word at a time, with no branch for a run: a cell's run is the number of starts up
//! to it, and [`Isa::spread`] looks up the values of 64 cells at once.
//!
//! ```text
//! values  7 3 9       that of the last run of the words before, then those of the word's own runs
//! starts  ...#..#.
//! count   00011122    the index into the values
//! land    ##.##.##
//! out     77033099
//! ```
//!
//! The two rows of a lane share their starts and values, and differ only in their land. [`Isa::spread`] may read
//! [`REACH`] values, however few it needs, so every list of values is padded.

use std::ops::Range;

use bytemuck::Zeroable;

use crate::regions::Regions;
use crate::regions::lanes::Lanes;
use crate::regions::narrow::NARROW_COLS;
use landbridge_support::error::Result;
use landbridge_support::job::{Job, pieces};
use landbridge_support::simd::{Isa, REACH, fetch_ahead};
use landbridge_support::{bits, memory};

impl Regions {
    /// Fills `out`, whole rows from `first_row` on, with the region of each cell, or 0.
    pub fn fill_labels(&self, first_row: usize, out: &mut [u32]) -> Result<()> {
        self.fill_strips(first_row, out, |rows, out| {
            self.lanes().run(
                self.control().isa,
                #[inline(always)]
                |isa, lanes| {
                    if self.grid.cols() <= NARROW_COLS {
                        self.paint_narrow(lanes, rows, out);
                        return Ok(());
                    }
                    fill_by_words(
                        rows,
                        out,
                        #[inline(always)]
                        |row, out| self.paint_labels(isa, lanes, row, out),
                    )
                },
            )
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

    /// Paints a row with its regions.
    #[inline(always)]
    pub(crate) fn paint_labels(&self, isa: Isa, lanes: Lanes<'_>, row: usize, out: &mut [[u32; 64]]) {
        let lane = lanes.of_row(row);
        let mut labels = self.labels.since_lane(lane);
        for ((word, &land), out) in lanes.words(lane).zip(self.grid.land.row(row)).zip(out) {
            fetch_ahead(out);
            isa.spread([padded(labels)], word.starts, land, [out]);
            labels = &labels[bits::count(word.starts)..];
        }
    }

    /// Fills `values` with `value_of(region)` for each run of a row's lane, ready to be painted.
    #[inline(always)]
    pub(crate) fn look_up_runs(
        &self,
        lanes: Lanes<'_>,
        row: usize,
        value_of: impl Fn(u32) -> u32,
        values: &mut Vec<u32>,
    ) {
        let labels = &self.labels.of_run[self.labels.runs_in(lanes.of_row(row))];
        values.resize(values.len().max(1 + labels.len() + REACH), 0);
        for (value, &region) in values[1..].iter_mut().zip(labels) {
            *value = value_of(region);
        }
    }

    /// Paints the `wanted` words of a row twice in one pass: with their regions, and with the `values` that
    /// [`look_up_runs`](Self::look_up_runs) gave. The other words are left as they are.
    #[inline(always)]
    pub(crate) fn paint_labels_and_values(
        &self,
        isa: Isa,
        lanes: Lanes<'_>,
        row: usize,
        values: &[u32],
        wanted: &[bool],
        out: [&mut [[u32; 64]]; 2],
    ) {
        let lane = lanes.of_row(row);
        let labels = self.labels.since_lane(lane);
        let [labels_out, values_out] = out;
        let words = lanes.words(lane).zip(self.grid.land.row(row)).zip(wanted);
        let mut run = 0;
        for (((word, &land), &is_wanted), out) in words.zip(labels_out.iter_mut().zip(values_out)) {
            if is_wanted {
                isa.spread([padded(&labels[run..]), padded(&values[run..])], word.starts, land, out.into());
            }
            run += bits::count(word.starts);
        }
    }
}

#[inline(always)]
fn padded(values: &[u32]) -> &[u32; REACH] {
    values.first_chunk().expect("values are padded")
}

/// Lets `fill` write each of the `rows` of `out` in whole words. A row's last word runs on into the rows
/// after it, which are then written over; where there is no room for that, the row is copied.
#[inline(always)]
pub(crate) fn fill_by_words<T: Copy + Zeroable>(
    rows: Range<usize>,
    mut out: &mut [T],
    mut fill: impl FnMut(usize, &mut [[T; 64]]),
) -> Result<()> {
    let cols = out.len() / rows.len();
    let padded = cols.next_multiple_of(64);
    let mut spare = Vec::new();
    for row in rows {
        let has_room = out.len() >= padded;
        if !has_room && spare.is_empty() {
            spare = memory::zeroed(padded)?;
        }
        fill(row, if has_room { &mut out[..padded] } else { &mut spare[..] }.as_chunks_mut().0);
        if !has_room {
            out[..cols].copy_from_slice(&spare[..cols]);
        }
        out = &mut out[cols..];
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_drawing_holds() {
        let mut values = [5; REACH];
        values[..3].copy_from_slice(&[7, 3, 9]);
        for isa in [Isa::Portable, Isa::default()] {
            let mut out = [1; 64];
            isa.spread([&values], bits::drawn("...#..#."), bits::drawn("##.##.##"), [&mut out]);
            assert_eq!(out[..9], [7, 7, 0, 3, 3, 0, 9, 9, 0]);
        }
    }
}
