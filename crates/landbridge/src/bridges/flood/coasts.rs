//! The cells that a search from one region starts at.

use std::ops::Range;

use crate::grid::cell::At;
use crate::regions::Regions;
use landbridge_support::bits::{self, left_of, right_of};
use landbridge_support::connectivity::Connectivity;
use landbridge_support::error::Result;
use landbridge_support::job::{Job, pieces};
use landbridge_support::memory;

/// For each region, its cells that are one step from a gap cell, in scan order.
pub(crate) struct Coasts {
    cells: Vec<At>,
    /// Region `n` has `cells[ends[n - 1]..ends[n]]`.
    ends: Vec<usize>,
}

impl Coasts {
    pub(crate) fn new(regions: &Regions, moves: Connectivity) -> Result<Self> {
        let job = Job::new(regions.control(), "finding coasts", regions.grid.rows());
        let strips = job.map(pieces(0..regions.grid.rows(), regions.strip_rows()), |rows| {
            job.advance(rows.len())?;
            coast_of_rows(regions, moves, rows)
        })?;

        // A counting sort: each region's cursor moves from the start of its cells to their end.
        let mut ends = memory::zeroed::<usize>(regions.count() as usize + 1)?;
        strips.iter().flatten().for_each(|&(region, _)| ends[region as usize] += 1);
        let mut total = 0;
        ends.iter_mut().for_each(|cursor| total += std::mem::replace(cursor, total));
        let mut cells = memory::collect(std::iter::repeat_n(At::new(0, 0), total))?;
        for (region, at) in strips.into_iter().flatten() {
            cells[ends[region as usize]] = at;
            ends[region as usize] += 1;
        }
        Ok(Self { cells, ends })
    }

    pub(super) fn region_count(&self) -> u32 {
        self.ends.len() as u32 - 1
    }

    pub(crate) fn of(&self, region: u32) -> &[At] {
        &self.cells[self.ends[region as usize - 1]..self.ends[region as usize]]
    }
}

fn coast_of_rows(regions: &Regions, moves: Connectivity, rows: Range<usize>) -> Result<Vec<(u32, At)>> {
    let grid = &regions.grid;
    let gap_row = |row: usize| -> Vec<u64> {
        if row < grid.rows() { grid.gap_row(row).collect() } else { grid.land.empty_row().to_vec() }
    };
    let mut coast = Vec::new();
    let mut gaps = [Vec::new(), gap_row(rows.start.wrapping_sub(1)), gap_row(rows.start)];
    for row in rows {
        gaps.rotate_left(1);
        gaps[2] = gap_row(row + 1);
        let [above, level, below] = &gaps;
        for (index, (land, runs)) in regions.land_words(row).enumerate() {
            let beside = |row: &[u64]| left_of(row, index) | right_of(row, index);
            let mut near_gap = above[index] | beside(level) | below[index];
            if moves == Connectivity::Eight {
                near_gap |= beside(above) | beside(below);
            }
            for bit in bits::ones(land & near_gap) {
                memory::push(&mut coast, (regions.region_in(runs, bit), At::new(row, 64 * index + bit)))?;
            }
        }
    }
    Ok(coast)
}
