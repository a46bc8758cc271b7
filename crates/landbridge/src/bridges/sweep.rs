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

use std::hint::select_unpredictable;

use super::candidates::{Bank, Candidates};
use super::forest::Forest;
use crate::bits::{self, Ripple, Trail, left_of, right_of};
use crate::cell::At;
use crate::control::{Job, pieces};
use crate::regions::LandWord;
use crate::{Regions, Result, memory};

pub(super) fn grow_straight(regions: &Regions, min_length: u64, forest: &mut Forest) -> Result<()> {
    Sweep::new(regions, min_length, forest)?.run::<false>()
}

pub(super) fn grow_bent(regions: &Regions, forest: &mut Forest) -> Result<()> {
    Sweep::new(regions, 1, forest)?.run::<true>()
}

struct Sweep<'a> {
    regions: &'a Regions,
    candidates: Candidates<'a>,
    /// For each column, the row after its last land (0 before any), and that land's region.
    gap_since: Vec<u32>,
    last_region: Vec<u32>,
    /// The columns that have had land since their last blocked cell.
    open: Vec<u64>,
}

impl<'a> Sweep<'a> {
    fn new(regions: &'a Regions, min_length: u64, forest: &'a mut Forest) -> Result<Self> {
        Ok(Self {
            regions,
            candidates: Candidates::new(forest, min_length),
            gap_since: memory::zeroed(regions.grid.cols())?,
            last_region: memory::zeroed(regions.grid.cols())?,
            open: memory::zeroed(regions.grid.land.row_words())?,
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
                            self.look_straight::<BENDS>(row)?;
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

    /// Notes where land has ended above this row, and offers the bridges that come to it from above or left.
    #[inline(always)]
    fn look_straight<const BENDS: bool>(&mut self, row: usize) -> Result<()> {
        let (regions, plane) = (self.regions, &self.regions.grid.land);
        // Gaps of one cell are common, and can be passed over a word at a time where they are too short.
        let too_short = if self.candidates.min_length > 1 { u64::MAX } else { 0 };
        let (two_above, below, blocked) =
            (plane.row(row.wrapping_sub(2)), plane.row(row + 1), regions.grid.blocked_row(row));
        let row_above = plane.row(row.wrapping_sub(1));
        let (mut one_left, mut two_left, mut ripple) =
            (Trail::default(), Trail::default(), Ripple::default());
        let mut earlier = (0, LandWord::EMPTY);
        // For the first row, which has nothing above it, the row itself does as well.
        let words = regions.land_words(row).zip(regions.land_words(row.saturating_sub(1))).zip(blocked);
        for (index, ((word, above), &blocked)) in words.enumerate() {
            let (land, first_col) = (word.land, 64 * index);
            let left = one_left.left(land);
            let second_left = two_left.left(left);
            if land | left | above.land | blocked == 0 {
                continue;
            }
            let bank = |word: LandWord<'_>, first_col: usize, bit: usize| Bank {
                at: At::new(row, first_col + bit),
                region: word.region(bit),
            };

            let open = self.open[index];
            self.open[index] = open & !blocked | land;
            for bit in bits::ones(above.land & !land & !(below[index] & too_short)) {
                self.gap_since[first_col + bit] = row as u32;
                self.last_region[first_col + bit] = above.region(bit);
            }
            // Where bends are allowed, land on a diagonal makes a bent bridge that is as short.
            let diagonals =
                |row: &[u64]| if BENDS { [left_of(row, index), right_of(row, index)] } else { [0; 2] };
            let ([up_left, up_right], [down_left, _]) = (diagonals(row_above), diagonals(below));
            for bit in
                bits::ones(land & open & !above.land & !(two_above[index] & too_short | up_left | up_right))
            {
                let upper = self.last_land(first_col + bit);
                self.candidates
                    .offer([upper, bank(word, first_col, bit)], row - upper.at.row as usize - 1)?;
            }

            let reached = ripple.first_after(left & !land, land | blocked)
                & land
                & !(second_left & too_short | up_left | down_left);
            if reached != 0 {
                let outside = bank(earlier.1, earlier.0, bits::last_one(earlier.1.land));
                for bit in bits::ones(reached) {
                    let before = land & bits::through(bit) >> 1;
                    let inside = bank(word, first_col, bits::last_one(before));
                    let at = select_unpredictable(before != 0, inside.at, outside.at);
                    let region = select_unpredictable(before != 0, inside.region, outside.region);
                    self.candidates.offer(
                        [Bank { at, region }, bank(word, first_col, bit)],
                        first_col + bit - at.col as usize - 1,
                    )?;
                }
            }
            if land != 0 {
                earlier = (first_col, word);
            }
        }
        Ok(())
    }

    /// Offers the bridges that bend in this row.
    #[inline(always)]
    fn look_around_corners(&mut self, row: usize) -> Result<()> {
        let regions = self.regions;
        let (land, above) = (regions.grid.land.row(row), regions.grid.land.row(row.wrapping_sub(1)));
        for (index, word) in regions.land_words(row).enumerate() {
            let exposed = word.land & !above[index];
            if exposed == 0 {
                continue;
            }
            let corner = |bit: usize| Bank { at: At::new(row, 64 * index + bit), region: word.region(bit) };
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
    fn climb(&mut self, corner: Bank, land: &[u64], way: isize) -> Result<()> {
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

    #[inline(always)]
    fn last_land(&self, col: usize) -> Bank {
        Bank { at: At { row: self.gap_since[col] - 1, col: col as u32 }, region: self.last_region[col] }
    }
}
