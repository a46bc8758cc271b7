//! Turning one value a run into one value a cell.

use std::iter::repeat;
use std::ops::Range;

use bytemuck::Zeroable;

use crate::regions::Regions;
use crate::regions::lanes::Lanes;
use crate::support::error::Result;
use crate::support::job::{Job, pieces};
use crate::support::simd::{Isa, REACH, fetch_ahead};
use crate::support::{bits, memory};

impl Regions {
    /// Fills `out`, whole rows from `first_row` on, with the region of each cell, or 0.
    pub fn fill_labels(&self, first_row: usize, out: &mut [u32]) -> Result<()> {
        self.fill_strips(first_row, out, |rows, out| {
            self.lanes().run(
                self.control().isa,
                #[inline(always)]
                |isa, lanes| {
                    fill_by_words(
                        rows,
                        out,
                        #[inline(always)]
                        |row, out| {
                            self.paint(
                                isa,
                                lanes,
                                row,
                                self.labels.since_lane(lanes.of_row(row)),
                                repeat(true),
                                out,
                            )
                        },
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

    #[inline(always)]
    pub(crate) fn paint_labels(
        &self,
        isa: Isa,
        row: usize,
        wanted: impl Iterator<Item = bool>,
        out: &mut [[u32; 64]],
    ) {
        self.paint(isa, self.lanes(), row, self.labels.since_lane(self.lanes().of_row(row)), wanted, out);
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
        out: &mut [[u32; 64]],
    ) {
        let labels = &self.labels.of_run[self.labels.runs_in(self.lanes().of_row(row))];
        scratch.resize(scratch.len().max(1 + labels.len() + REACH), 0);
        for (value, &region) in scratch[1..].iter_mut().zip(labels) {
            *value = value_of(region);
        }
        self.paint(isa, self.lanes(), row, scratch, wanted, out);
    }

    /// `values[n]` belongs to the nth run of the row's lane, from 1, and padding follows. Words that are not
    /// `wanted` may be left as they are.
    #[inline(always)]
    fn paint(
        &self,
        isa: Isa,
        lanes: Lanes<'_>,
        row: usize,
        mut values: &[u32],
        wanted: impl Iterator<Item = bool>,
        out: &mut [[u32; 64]],
    ) {
        let words = lanes.words(lanes.of_row(row)).zip(self.grid.land.row(row));
        for (((word, &land), out), is_wanted) in words.zip(out).zip(wanted) {
            if is_wanted {
                fetch_ahead(out);
                isa.spread(values.first_chunk().expect("values are padded"), word.starts, land, out);
            }
            values = &values[bits::count(word.starts)..];
        }
    }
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
    let (padded, mut spare) = (cols.next_multiple_of(64), Vec::new());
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
