//! Making small regions gap, without labelling again.

use std::sync::{Arc, OnceLock};

use super::{Bands, Regions};
use crate::Result;
use crate::bits::{self, Ripple};
use crate::control::Job;

impl Regions {
    pub(super) fn without_small(self) -> Result<Self> {
        let numbers = match self.options.geometry.uniform_size() {
            Some(cell) => self.options.survivors(self.sizes()?.iter().map(|&n| (n, n as f64 * cell.area))),
            None => {
                self.options.survivors(self.table()?.iter().map(|region| (region.cells(), region.area())))
            }
        }?;
        let band_count = self.bands().covering(self.grid.rows());
        let Self { grid, options, mut labels, .. } = self;
        let mut grid = Arc::unwrap_or_clone(grid);

        let job = Job::new(&options.control, "dropping small regions", band_count);
        let (mut seen, mut kept) = (0, 0);
        let mut dropped = Vec::new();
        for band in 0..band_count {
            let bands = Bands::new(&grid.land, options.connectivity);
            let mut ripple = Ripple::default();
            dropped.clear();
            dropped.extend(bands.words(band).map(|word| {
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
            labels.runs_before[band + 1] = kept;
            let rows = bands.rows_in(band);
            let rows = rows.start..rows.end.min(grid.rows());
            for (land, dropped) in grid.land.rows_mut(rows).iter_mut().zip(dropped.iter().cycle()) {
                *land &= !dropped;
            }
            job.advance(1)?;
        }
        labels.region_count = numbers.into_iter().max().unwrap_or(0);
        Ok(Self { grid: Arc::new(grid), options, labels, sizes: OnceLock::new() })
    }
}
