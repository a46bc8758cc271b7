//! Bridges from one sweep down the map, which remembers only the last land in each column.
//!
//! That finds every `Straight` bridge. With connectivity 4 and nothing blocked it finds the `Path` network
//! too: a bridge of the forest spans a rectangle with no other land in it, or two shorter bridges would do.
//! So it is straight, or it joins two outer corners, and the lower corner sees the upper one by looking
//! along its row:
//!
//! ```text
//! ##......      From q, the columns to the left hold a staircase of last land: a, then b.
//! #b..a...      Only its steps span empty rectangles with q.
//! ........
//! ......q#
//! ```

mod candidates;

use std::hint::select_unpredictable;

use crate::bridges::forest::Forest;
use crate::bridges::sweep::candidates::{Candidates, Endpoint};
use crate::grid::cell::At;
use crate::regions::Regions;
use crate::regions::locator::WordRuns;
use crate::support::bits::{self, LeftShift, Ripple, left_of, right_of};
use crate::support::error::Result;
use crate::support::job::{Job, pieces};
use crate::support::memory;

pub(super) fn grow_straight(regions: &Regions, min_length: u64, forest: &mut Forest) -> Result<()> {
    Sweep::new(regions, min_length, forest)?.run::<false>()
}

pub(super) fn grow_bent(regions: &Regions, forest: &mut Forest) -> Result<()> {
    Sweep::new(regions, 1, forest)?.run::<true>()
}

struct Sweep<'a> {
    regions: &'a Regions,
    candidates: Candidates<'a>,
    /// For each word of the row above, and of this row.
    runs_above: Vec<WordRuns>,
    runs: Vec<WordRuns>,
    /// For each column, the row after its last land (0 before any), and that land's region.
    gap_since: Vec<u32>,
    last_region: Vec<u32>,
    /// The columns that have had land since their last blocked cell.
    open: Vec<u64>,
}

impl<'a> Sweep<'a> {
    fn new(regions: &'a Regions, min_length: u64, forest: &'a mut Forest) -> Result<Self> {
        let (cols, row_words) = (regions.grid.cols(), regions.grid.land.row_words());
        Ok(Self {
            regions,
            candidates: Candidates::new(forest, min_length),
            runs_above: memory::zeroed(row_words)?,
            runs: memory::zeroed(row_words)?,
            gap_since: memory::zeroed(cols)?,
            last_region: memory::zeroed(cols)?,
            open: memory::zeroed(row_words)?,
        })
    }

    fn run<const BENDS: bool>(mut self) -> Result<()> {
        let regions = self.regions;
        let job = Job::new(regions.control(), "finding bridges", regions.grid.rows());
        for rows in pieces(0..regions.grid.rows(), regions.strip_rows()) {
            job.advance(rows.len())?;
            regions.control().isa.run(
                #[inline(always)]
                |_| {
                    for row in rows {
                        if self.candidates.are_needed() {
                            self.move_to(row);
                            self.look_down::<BENDS>(row)?;
                            self.look_across::<BENDS>(row)?;
                            if BENDS {
                                self.look_around_corners(row)?;
                            }
                        }
                    }
                    Ok(())
                },
            )?;
        }
        self.candidates.choose(regions.control())
    }

    #[inline(always)]
    fn move_to(&mut self, row: usize) {
        std::mem::swap(&mut self.runs_above, &mut self.runs);
        for (slot, (_, runs)) in self.runs.iter_mut().zip(self.regions.land_words(row)) {
            *slot = runs;
        }
    }

    /// Notes where land has ended above this row, and offers the bridges that come down to it.
    #[inline(always)]
    fn look_down<const BENDS: bool>(&mut self, row: usize) -> Result<()> {
        let (regions, grid) = (self.regions, &*self.regions.grid);
        let [two_above, above, level, below] =
            [-2, -1, 0, 1].map(|down| grid.land.row(row.wrapping_add_signed(down)));
        let words = level.iter().zip(above).zip(grid.blocked_row(row));
        for (index, ((&land, &up), &blocked)) in words.enumerate() {
            if (land ^ up) | blocked == 0 {
                continue;
            }
            let (open, runs_above, runs) = (self.open[index], self.runs_above[index], self.runs[index]);
            self.open[index] = open & !blocked | land;
            for bit in bits::ones(up & !land & !self.too_short(below[index])) {
                self.gap_since[64 * index + bit] = row as u32;
                self.last_region[64 * index + bit] = regions.region_in(runs_above, bit);
            }
            // Where bends are allowed, land on a diagonal makes a bent bridge that is as short.
            let diagonal = if BENDS { left_of(above, index) | right_of(above, index) } else { 0 };
            for bit in bits::ones(land & !up & open & !self.too_short(two_above[index]) & !diagonal) {
                let upper = self.last_land(64 * index + bit);
                let lower =
                    Endpoint { at: At::new(row, 64 * index + bit), region: regions.region_in(runs, bit) };
                self.candidates.offer([upper, lower], row - upper.at.row as usize - 1)?;
            }
        }
        Ok(())
    }

    /// Offers the bridges within this row.
    #[inline(always)]
    fn look_across<const BENDS: bool>(&mut self, row: usize) -> Result<()> {
        let grid = &*self.regions.grid;
        let [above, level, below] = [-1, 0, 1].map(|down| grid.land.row(row.wrapping_add_signed(down)));
        let (mut trail, mut ripple, mut earlier_gap) = (LeftShift::default(), Ripple::default(), 0);
        for (index, (&land, &blocked)) in level.iter().zip(grid.blocked_row(row)).enumerate() {
            let left = trail.left(land);
            if (land ^ left) | blocked == 0 {
                continue;
            }
            let gap_starts = left & !land;
            let last_of = |starts: u64| {
                select_unpredictable(starts != 0, 64 * index + bits::last_one(starts), earlier_gap)
            };
            let two_left = left << 1 | level.get(index.wrapping_sub(1)).map_or(0, |word| word >> 62 & 1);
            let diagonal = if BENDS { left_of(above, index) | left_of(below, index) } else { 0 };
            let reached = ripple.first_after(gap_starts, land | blocked) & land;
            for bit in bits::ones(reached & !self.too_short(two_left) & !diagonal) {
                let (gap, col) = (last_of(gap_starts & bits::through(bit)), 64 * index + bit);
                self.candidates.offer([self.endpoint(row, gap - 1), self.endpoint(row, col)], col - gap)?;
            }
            earlier_gap = last_of(gap_starts);
        }
        Ok(())
    }

    /// Offers the bridges that bend in this row.
    #[inline(always)]
    fn look_around_corners(&mut self, row: usize) -> Result<()> {
        let regions = self.regions;
        let (land, above) = (regions.grid.land.row(row), regions.grid.land.row(row.wrapping_sub(1)));
        for (index, exposed) in land.iter().zip(above).map(|(land, up)| land & !up).enumerate() {
            if exposed == 0 {
                continue;
            }
            let runs = self.runs[index];
            let corner = |bit: usize| Endpoint {
                at: At::new(row, 64 * index + bit),
                region: regions.region_in(runs, bit),
            };
            for (beside, way) in [(left_of(land, index), -1), (right_of(land, index), 1)] {
                let diagonal = if way < 0 { left_of(above, index) } else { right_of(above, index) };
                // Most staircases on a busy map are one step, on the diagonal.
                for bit in bits::ones(exposed & !beside & diagonal) {
                    self.candidates.offer(
                        [self.last_land((64 * index + bit).wrapping_add_signed(way)), corner(bit)],
                        1,
                    )?;
                }
                for bit in bits::ones(exposed & !beside & !diagonal) {
                    self.climb(corner(bit), land, way)?;
                }
            }
        }
        Ok(())
    }

    /// Offers the bridges from a corner to the staircase that it sees to one side.
    #[inline(always)]
    fn climb(&mut self, corner: Endpoint, land: &[u64], way: isize) -> Result<()> {
        let col = corner.at.col as usize;
        let room = if way < 0 {
            bits::zeros_before(land, col)
        } else {
            bits::zeros_after(land, col).min(self.gap_since.len() - col - 1)
        };
        let mut reach = room.min(self.candidates.max_length as usize);
        let (mut lowest, mut across) = (self.gap_since[col], 0);
        while across < reach {
            across += 1;
            let col = col.wrapping_add_signed(way * across as isize);
            if self.gap_since[col] > lowest {
                lowest = self.gap_since[col];
                let up = (corner.at.row + 1 - lowest) as usize;
                self.candidates.offer([self.last_land(col), corner], across + up - 1)?;
                // Whatever lies further than this is nearer to the step than to the corner.
                reach = select_unpredictable(up <= across, reach.min(across + up - 1), reach);
            }
        }
        Ok(())
    }

    /// Gaps of one cell are common, and are passed over a word at a time where they are too short.
    #[inline(always)]
    fn too_short(&self, gaps_of_one: u64) -> u64 {
        if self.candidates.min_length > 1 { gaps_of_one } else { 0 }
    }

    /// A land cell of this row.
    #[inline(always)]
    fn endpoint(&self, row: usize, col: usize) -> Endpoint {
        Endpoint { at: At::new(row, col), region: self.regions.region_in(self.runs[col / 64], col % 64) }
    }

    #[inline(always)]
    fn last_land(&self, col: usize) -> Endpoint {
        Endpoint { at: At { row: self.gap_since[col] - 1, col: col as u32 }, region: self.last_region[col] }
    }
}
