//! What regions are worth where their cells differ in quality.

use std::ops::Range;

use landbridge_support::error::{Result, invalid};
use landbridge_support::job::Job;
use landbridge_support::memory::zeroed;

use crate::regions::Regions;

/// The quality of the cell at a row and a column.
pub(crate) type QualityAt = dyn Fn(usize, usize) -> f64 + Send + Sync;

impl Regions {
    /// For each region, the sum over its cells of their area times `quality_at(row, col)`, which must be finite and
    /// 0 or more. Region `n` is at index `n - 1`, as [`RankOptions::weights`](crate::RankOptions::weights) takes them.
    pub fn worths(&self, quality_at: impl Fn(usize, usize) -> f64) -> Result<Vec<f64>> {
        let mut worths = zeroed(self.count() as usize)?;
        let mut labels = zeroed::<u32>(self.grid().cols())?;
        let job = Job::new(self.control(), "weighing regions", self.grid().rows());
        for row in 0..self.grid().rows() {
            self.fill_labels(row, &mut labels)?;
            let (cell_area, mut col) = (self.options.geometry.cell_area(row), 0);
            for run in labels.chunk_by(u32::eq) {
                if let Some(index) = run[0].checked_sub(1) {
                    worths[index as usize] +=
                        cell_area * sum_of_quality(&quality_at, row, col..col + run.len())?;
                }
                col += run.len();
            }
            job.advance(1)?;
        }
        Ok(worths)
    }
}

/// The sum of the quality of some cells of a row.
pub(crate) fn sum_of_quality(
    quality_at: impl Fn(usize, usize) -> f64,
    row: usize,
    cols: Range<usize>,
) -> Result<f64> {
    let checked = cols.map(|col| match quality_at(row, col) {
        quality @ 0.0..=f64::MAX => Ok(quality),
        quality => invalid(format!(
            "the cell at row {row}, column {col} has the quality {quality}: it must be 0 or more"
        )),
    });
    checked.sum()
}
