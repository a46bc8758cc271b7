//! Maps of very few columns. Their rows are too short to repay the work on whole words, so these go cell by cell,
//! without a branch that depends on the map.

use std::hint::select_unpredictable;
use std::ops::Range;

use crate::grid::Grid;
use crate::regions::Regions;
use crate::regions::labels::Labels;
use crate::regions::lanes::Lanes;
use landbridge_support::connectivity::Connectivity;
use landbridge_support::control::Control;
use landbridge_support::error::Result;
use landbridge_support::job::{Job, pieces};
use landbridge_support::simd::REACH;
use landbridge_support::{bits, memory};

/// The widest map that is painted cell by cell.
pub(super) const NARROW_COLS: usize = 8;

impl Labels {
    /// Labels a map of one column, where a region begins at each land cell that has none above it.
    pub(super) fn find_in_column(grid: &Grid, connectivity: Connectivity, control: &Control) -> Result<Self> {
        let lanes = Lanes::new(&grid.land, None, connectivity);
        let lane_count = lanes.covering(grid.rows());
        let mut runs_before = memory::zeroed(lane_count + 1)?;
        let mut of_run = memory::zeroed(1 + lane_count + REACH)?;
        let job = Job::new(control, "labelling", grid.rows());
        let mut runs = 0;
        let mut region_count = 0;
        let mut above = 0;
        for rows in pieces(0..grid.rows(), control.strip_rows(1)) {
            job.advance(rows.len())?;
            for (row, &land) in rows.clone().zip(grid.land.rows(rows)) {
                let lane = lanes.of_row(row);
                let land_above_in_lane = above & u64::from(row != lanes.rows_in(lane).start);
                region_count += (land & !above) as u32;
                // The slot of the next run is always written, and is kept only if that run starts here.
                of_run[runs + 1] = region_count;
                runs += (land & !land_above_in_lane) as usize;
                runs_before[lane + 1] = runs;
                above = land;
            }
        }
        of_run.truncate(1 + runs + REACH);
        Ok(Self { runs_before, of_run, region_count })
    }
}

impl Regions {
    /// Paints the regions of `rows` of a map whose rows are one word.
    #[inline(always)]
    pub(super) fn paint_narrow(&self, lanes: Lanes<'_>, rows: Range<usize>, out: &mut [u32]) {
        let land = self.grid.land.rows(rows.clone());
        if self.grid.cols() == 1 {
            // Land is in its lane's last run, since there is no other.
            for ((row, &land), out) in rows.zip(land).zip(out) {
                let label = self.labels.of_run[self.labels.runs_before[lanes.of_row(row) + 1]];
                *out = select_unpredictable(land == 1, label, 0);
            }
            return;
        }
        for ((row, &land), out) in rows.zip(land).zip(out.chunks_exact_mut(self.grid.cols())) {
            let lane = lanes.of_row(row);
            let starts = lanes.words(lane).next().map_or(0, |word| word.starts);
            let labels = self.labels.since_lane(lane);
            for (col, out) in (0..NARROW_COLS).zip(out) {
                let label = labels[bits::count(starts & bits::through(col))];
                *out = select_unpredictable(land >> col & 1 == 1, label, 0);
            }
        }
    }
}
