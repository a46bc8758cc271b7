//! Making small regions gap, without labelling again.
//!
//! The plain way is to paint the labels, clear the cells of the small regions, and label the result. But taking
//! away whole regions changes no other region and no other run, so it is enough to strike their runs from the
//! list, to clear those runs' bits, and to close up the numbers. The survivors keep their order.
//!
//! The list is compacted in place: the runs that are kept never outnumber those that have been seen. The bits are
//! cleared a word at a time, from marks at the starts of the runs that go:
//!
//! ```text
//! land     ###.##.#.###
//! starts   #...#..#.#..
//! marks    ....#....#..
//! dropped  ....##...###     each mark, and the cells that continue its run
//! ```
//!
//! In a lane of two rows, all the land in a run's columns is that run's, so one mask clears both rows.

use std::sync::Arc;

use crate::grid::plane::Plane;
use crate::regions::Regions;
use crate::regions::lanes::Lanes;
use landbridge_support::bits::{self, LeftShift, Ripple};
use landbridge_support::error::Result;
use landbridge_support::job::Job;

impl Regions {
    /// Drops the regions that the options call small. Gives each old region's new number, or 0, indexed from 1.
    pub(super) fn drop_small(&mut self) -> Result<Vec<u32>> {
        let numbers = match self.options.geometry.uniform_size() {
            Some(cell) => self.options.survivors(self.sizes()?.iter().map(|&n| (n, n as f64 * cell.area))),
            None => {
                self.options.survivors(self.table()?.iter().map(|region| (region.cells(), region.area())))
            }
        }?;
        self.forget_sizes();
        self.keep(&numbers)?;
        Ok(numbers)
    }

    fn keep(&mut self, numbers: &[u32]) -> Result<()> {
        let lane_count = self.lanes().covering(self.grid.rows());
        let Self { grid, options, labels, cuts, .. } = self;
        let grid = Arc::make_mut(grid);
        let job = Job::new(&options.control, "dropping small regions", lane_count);
        let mut seen = 0;
        let mut kept = 0;
        let mut dropped = Vec::new();
        for lane in 0..lane_count {
            let lanes = Lanes::new(&grid.land, cuts.as_ref(), options.connectivity);
            let mut shift = LeftShift::default();
            let mut ripple = Ripple::default();
            dropped.clear();
            dropped.extend(lanes.words(lane).map(|word| {
                let mut marks = 0;
                for bit in bits::ones(word.starts) {
                    seen += 1;
                    let number = numbers[labels.of_run[seen] as usize];
                    // A run that goes is written too, and then written over, which saves a branch.
                    labels.of_run[kept + 1] = number;
                    kept += usize::from(number != 0);
                    marks |= u64::from(number == 0) << bit;
                }
                // Without their first cells, even runs that abut lie apart, so a carry stays within one.
                let tails = (word.top | word.bottom) & !word.starts;
                marks | ripple.marked_runs(shift.left(marks) & tails, tails)
            }));
            labels.runs_before[lane + 1] = kept;
            let rows = lanes.rows_in(lane);
            for row in rows.start..rows.end.min(grid.rows()) {
                clear(&mut grid.land, row, &dropped);
            }
            if let Some(cuts) = cuts {
                clear(cuts, lane, &dropped);
            }
            job.advance(1)?;
        }
        labels.region_count = numbers.iter().copied().max().unwrap_or(0);
        Ok(())
    }
}

fn clear(plane: &mut Plane, row: usize, cells: &[u64]) {
    plane.rows_mut(row..row + 1).iter_mut().zip(cells).for_each(|(word, cells)| *word &= !cells);
}

#[cfg(test)]
mod tests {
    use crate::regions::Regions;
    use crate::regions::options::LabelOptions;

    #[test]
    fn the_drawing_holds() {
        let mut regions = Regions::label("###.##.#.###".parse().unwrap(), &LabelOptions::new()).unwrap();
        regions.keep(&[0, 1, 0, 2, 0]).unwrap();
        let mut labels = [9; 12];
        regions.fill_labels(0, &mut labels).unwrap();
        assert_eq!(regions.grid().to_string(), "###....#....\n");
        assert_eq!(labels, [1, 1, 1, 0, 0, 0, 0, 2, 0, 0, 0, 0]);
    }
}
