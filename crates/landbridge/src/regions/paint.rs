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

/// The narrowest map whose rows are painted two at a time. The end of each row is then copied into place.
const WIDE_COLS: usize = 256;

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
                    let (rows, out) = self.paint_whole_lanes(isa, lanes, rows, out);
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
        // A strip that begins with a whole lane is quicker.
        let strip_rows = self.strip_rows().next_multiple_of(2);
        let strips = pieces(rows, strip_rows).zip(out.chunks_mut(strip_rows * self.grid.cols().max(1)));
        job.map(strips, |(rows, out)| fill(rows.clone(), out).and_then(|()| job.advance(rows.len())))
            .map(drop)
    }

    /// Paints as many of the first `rows` as are quicker two at a time, and gives back the rest.
    #[inline(always)]
    fn paint_whole_lanes<'a>(
        &self,
        isa: Isa,
        lanes: Lanes<'_>,
        rows: Range<usize>,
        out: &'a mut [u32],
    ) -> (Range<usize>, &'a mut [u32]) {
        let (cols, first_lane) = (self.grid.cols(), lanes.of_row(rows.start));
        if cols < WIDE_COLS || lanes.rows_in(first_lane) != (rows.start..rows.start + 2) {
            return (rows, out);
        }
        // Where most words are only filled, the time goes into the stores, and those are quickest in one stream.
        let (lane_count, runs_before) = (rows.len() / 2, &self.labels.runs_before[first_lane..]);
        if 2 * (runs_before[lane_count] - runs_before[0]) < lane_count * lanes.row_words() {
            return (rows, out);
        }
        let mut pairs = out.chunks_exact_mut(2 * cols);
        for (out, lane) in pairs.by_ref().zip(first_lane..) {
            self.paint_lane(isa, lanes, lane, out);
        }
        (rows.end - rows.len() % 2..rows.end, pairs.into_remainder())
    }

    #[inline(always)]
    fn paint_lane(&self, isa: Isa, lanes: Lanes<'_>, lane: usize, out: &mut [u32]) {
        let (top, bottom) = out.split_at_mut(self.grid.cols());
        let ((top, top_end), (bottom, bottom_end)) = (top.as_chunks_mut(), bottom.as_chunks_mut());
        let (mut last_top, mut last_bottom) = ([0; 64], [0; 64]);
        let mut whole_words = top.iter_mut().zip(bottom);
        let mut labels = self.labels.since_lane(lane);
        for word in lanes.words(lane) {
            let (top, bottom) = whole_words.next().unwrap_or((&mut last_top, &mut last_bottom));
            fetch_ahead(top);
            fetch_ahead(bottom);
            isa.spread([padded(labels)], word.starts, [word.top, word.bottom], [[top, bottom]]);
            labels = &labels[bits::count(word.starts)..];
        }
        top_end.copy_from_slice(&last_top[..top_end.len()]);
        bottom_end.copy_from_slice(&last_bottom[..bottom_end.len()]);
    }

    /// Paints a row with its regions.
    #[inline(always)]
    pub(crate) fn paint_labels(&self, isa: Isa, lanes: Lanes<'_>, row: usize, out: &mut [[u32; 64]]) {
        let lane = lanes.of_row(row);
        let mut labels = self.labels.since_lane(lane);
        for ((word, &land), out) in lanes.words(lane).zip(self.grid.land.row(row)).zip(out) {
            fetch_ahead(out);
            isa.spread([padded(labels)], word.starts, [land], [[out]]);
            labels = &labels[bits::count(word.starts)..];
        }
    }
}

/// The values that [`Isa::spread`] may read, from the first of these on.
#[inline(always)]
pub(crate) fn padded(values: &[u32]) -> &[u32; REACH] {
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
    let cols = out.len() / rows.len().max(1);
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
            isa.spread([&values], bits::drawn("...#..#."), [bits::drawn("##.##.##")], [[&mut out]]);
            assert_eq!(out[..9], [7, 7, 0, 3, 3, 0, 9, 9, 0]);
        }
    }
}
