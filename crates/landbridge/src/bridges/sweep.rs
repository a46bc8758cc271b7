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

use super::answer::Span;
use super::forest::{Forest, Goal};
use crate::bits::{self, Ripple, Trail};
use crate::cell::At;
use crate::control::{Job, pieces};
use crate::regions::Locator;
use crate::{Regions, Result, memory};

pub(super) fn grow_straight(regions: &Regions, min_length: u64, forest: &mut Forest) -> Result<()> {
    Sweep::new(regions, min_length, forest)?.run::<false>()
}

pub(super) fn grow_bent(regions: &Regions, forest: &mut Forest) -> Result<()> {
    Sweep::new(regions, 1, forest)?.run::<true>()
}

/// A land cell and its region.
#[derive(Clone, Copy)]
struct Bank {
    at: At,
    region: u32,
}

/// A bridge between two banks, of which the first is not in a later row.
#[derive(Clone, Copy)]
struct Candidate(Bank, Bank);

impl Candidate {
    #[inline(always)]
    fn length(self) -> u32 {
        self.1.at.row - self.0.at.row + self.0.at.col.abs_diff(self.1.at.col) - 1
    }

    #[inline(always)]
    fn span(self) -> Span {
        let Self(a, b) = self;
        Span { from: a.region, to: b.region, start: a.at, end: b.at, length: self.length().into() }
    }
}

struct Sweep<'a> {
    regions: &'a Regions,
    forest: &'a mut Forest,
    min_length: u32,
    max_length: u32,
    /// For each column, the row after its last land (0 before any), and that land's region.
    gap_since: Vec<u32>,
    last_region: Vec<u32>,
    /// The columns that have had land since their last blocked cell.
    open: Vec<u64>,
    /// Candidates that must wait until all the shorter ones are known.
    waiting: Vec<Candidate>,
}

impl<'a> Sweep<'a> {
    fn new(regions: &'a Regions, min_length: u64, forest: &'a mut Forest) -> Result<Self> {
        Ok(Self {
            min_length: u32::try_from(min_length.max(1)).unwrap_or(u32::MAX),
            max_length: forest.max_length as u32,
            gap_since: memory::zeroed(regions.grid.cols())?,
            last_region: memory::zeroed(regions.grid.cols())?,
            open: memory::zeroed(regions.grid.land.row_words())?,
            waiting: Vec::new(),
            regions,
            forest,
        })
    }

    fn run<const BENDS: bool>(mut self) -> Result<()> {
        let regions = self.regions;
        let job = Job::new(regions.control(), "finding bridges", regions.grid.rows());
        for rows in pieces(0..regions.grid.rows(), regions.strip_rows().div_ceil(4)) {
            job.advance(rows.len())?;
            regions.control().isa.run(
                #[inline(always)]
                |_| {
                    let locator = Locator::new(regions, rows.start.saturating_sub(1)..rows.end)?;
                    for row in rows {
                        self.look_up::<BENDS>(row, &locator)?;
                        self.look_along::<BENDS>(row, &locator)?;
                        if self.forest.is_complete() {
                            break;
                        }
                    }
                    Ok(())
                },
            )?;
            if self.forest.is_complete() {
                return Ok(());
            }
        }
        self.join_waiting()
    }

    /// Notes where land has ended above this row, and offers the bridges that come down to it.
    #[inline(always)]
    fn look_up<const BENDS: bool>(&mut self, row: usize, locator: &Locator<'_>) -> Result<()> {
        let grid = &self.regions.grid;
        let (land, above, blocked) =
            (grid.land.row(row), grid.land.row(row.wrapping_sub(1)), grid.blocked_row(row));
        // Gaps of one cell are common, and can be passed over a word at a time where they are too short.
        let (two_above, below) = if !BENDS && self.min_length > 1 {
            (grid.land.row(row.wrapping_sub(2)), grid.land.row(row + 1))
        } else {
            (grid.land.empty_row(), grid.land.empty_row())
        };
        let (regions, regions_above) = (locator.row(row), locator.row(row.saturating_sub(1)));
        for index in 0..land.len() {
            let open = self.open[index];
            self.open[index] = open & !blocked[index] | land[index];
            for bit in bits::ones(above[index] & !land[index] & !below[index]) {
                let col = 64 * index + bit;
                self.gap_since[col] = row as u32;
                self.last_region[col] = regions_above.of_land(col);
            }
            for bit in bits::ones(land[index] & open & !above[index] & !two_above[index]) {
                let col = 64 * index + bit;
                self.offer(
                    self.last_land(col),
                    Bank { at: At::new(row, col), region: regions.of_land(col) },
                )?;
            }
        }
        Ok(())
    }

    /// Offers the bridges across each gap of this row, and those that bend in it.
    #[inline(always)]
    fn look_along<const BENDS: bool>(&mut self, row: usize, locator: &Locator<'_>) -> Result<()> {
        let grid = &self.regions.grid;
        let (land, above, blocked) =
            (grid.land.row(row), grid.land.row(row.wrapping_sub(1)), grid.blocked_row(row));
        let regions = locator.row(row);
        let bank = |col: usize| Bank { at: At::new(row, col), region: regions.of_land(col) };
        let (mut one_left, mut two_left, mut ripple) =
            (Trail::default(), Trail::default(), Ripple::default());
        let mut last_land = 0;
        for (index, &word) in land.iter().enumerate() {
            let left = one_left.left(word);
            let too_short = if !BENDS && self.min_length > 1 { two_left.left(left) } else { 0 };
            let reached = ripple.first_after(left & !word, word | blocked[index]) & word;
            for bit in bits::ones(reached & !too_short) {
                let earlier = word & bits::through(bit) >> 1;
                let from =
                    std::hint::select_unpredictable(earlier != 0, 64 * index + last_bit(earlier), last_land);
                self.offer(bank(from), bank(64 * index + bit))?;
            }
            if word != 0 {
                last_land = 64 * index + last_bit(word);
            }
            if BENDS {
                for col in bits::ones(word & !above[index] & !left).map(|bit| 64 * index + bit) {
                    self.climb(bank(col), land, (0..col).rev())?;
                }
                for col in bits::ones(word & !above[index] & !bits::right_of(land, index))
                    .map(|bit| 64 * index + bit)
                {
                    self.climb(bank(col), land, col + 1..grid.cols())?;
                }
            }
        }
        Ok(())
    }

    /// Offers the bridges from a corner to the staircase that it sees over `cols`.
    #[inline(always)]
    fn climb(&mut self, corner: Bank, land: &[u64], cols: impl Iterator<Item = usize>) -> Result<()> {
        let mut highest = self.gap_since[corner.at.col as usize];
        let mut reach = self.max_length;
        for (across, col) in (1..).zip(cols) {
            if across > reach || land[col / 64] >> (col % 64) & 1 == 1 {
                break;
            }
            if self.gap_since[col] > highest {
                highest = self.gap_since[col];
                self.offer(self.last_land(col), corner)?;
                // Whatever lies further than this is nearer to the step than to the corner.
                let up = corner.at.row + 1 - highest;
                if up == 1 {
                    break;
                } else if up <= across {
                    reach = reach.min(across + up - 1);
                }
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn last_land(&self, col: usize) -> Bank {
        Bank { at: At { row: self.gap_since[col] - 1, col: col as u32 }, region: self.last_region[col] }
    }

    #[inline(always)]
    fn offer(&mut self, first: Bank, second: Bank) -> Result<()> {
        let candidate = Candidate(first, second);
        let length = candidate.length();
        if first.region == second.region || length < self.min_length || length > self.max_length {
            return Ok(());
        }
        if length == self.min_length {
            self.forest.join(candidate.span());
        } else if self.forest.are_apart(first.region, second.region) {
            memory::push(&mut self.waiting, candidate)?;
            if self.forest.goal == Goal::Shortest {
                self.max_length = length - 1;
            }
        }
        Ok(())
    }

    /// Kruskal's algorithm, after a counting sort that keeps equals in scan order and so close in memory.
    fn join_waiting(mut self) -> Result<()> {
        let job = Job::new(self.regions.control(), "choosing bridges", self.waiting.len());
        self.waiting.retain(|Candidate(a, b)| self.forest.are_apart(a.region, b.region));
        let longest = self.waiting.iter().map(|candidate| candidate.length()).max().unwrap_or(0);
        let mut places = memory::zeroed::<usize>(longest as usize + 2)?;
        self.waiting.iter().for_each(|candidate| places[candidate.length() as usize + 1] += 1);
        (1..places.len()).for_each(|length| places[length] += places[length - 1]);
        let mut order = memory::zeroed::<usize>(self.waiting.len())?;
        for (index, candidate) in self.waiting.iter().enumerate() {
            let place = &mut places[candidate.length() as usize];
            order[*place] = index;
            *place += 1;
        }
        for (step, index) in order.into_iter().enumerate() {
            job.tick(step)?;
            if self.forest.join(self.waiting[index].span()) && self.forest.is_complete() {
                break;
            }
        }
        Ok(())
    }
}

/// The position of the rightmost cell of a word; 0 if it has none.
#[inline(always)]
fn last_bit(word: u64) -> usize {
    (word | 1).ilog2() as usize
}
