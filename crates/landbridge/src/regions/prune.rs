//! Making small regions gap, without labelling again.

use std::sync::Arc;

use crate::regions::Regions;
use crate::regions::lanes::Lanes;
use crate::support::bits::{self, Ripple};
use crate::support::error::Result;
use crate::support::job::Job;

impl Regions {
    pub(super) fn without_small(self) -> Result<Self> {
        let numbers = match self.options.geometry.uniform_size() {
            Some(cell) => self.options.survivors(self.sizes()?.iter().map(|&n| (n, n as f64 * cell.area))),
            None => {
                self.options.survivors(self.table()?.iter().map(|region| (region.cells(), region.area())))
            }
        }?;
        let lane_count = self.lanes().covering(self.grid.rows());
        let Self { grid, options, mut labels, .. } = self;
        let mut grid = Arc::unwrap_or_clone(grid);

        let job = Job::new(&options.control, "dropping small regions", lane_count);
        let (mut seen, mut kept) = (0, 0);
        let mut dropped = Vec::new();
        for lane in 0..lane_count {
            let lanes = Lanes::new(&grid.land, options.connectivity);
            let mut ripple = Ripple::default();
            dropped.clear();
            dropped.extend(lanes.words(lane).map(|word| {
                let mut marks = 0;
                for bit in bits::ones(word.starts) {
                    seen += 1;
                    let number = numbers[labels.of_run[seen] as usize];
                    labels.of_run[kept + 1] = number;
                    kept += usize::from(number != 0);
                    marks |= u64::from(number == 0) << bit;
                }
                ripple.marked_runs(marks, word.top | word.bottom)
            }));
            labels.runs_before[lane + 1] = kept;
            let rows = lanes.rows_in(lane);
            let rows = rows.start..rows.end.min(grid.rows());
            for (land, dropped) in grid.land.rows_mut(rows).iter_mut().zip(dropped.iter().cycle()) {
                *land &= !dropped;
            }
            job.advance(1)?;
        }
        labels.region_count = numbers.into_iter().max().unwrap_or(0);
        Ok(Self::new(grid, options, labels, None))
    }
}
