//! The runs that labelling works on.
//!
//! A *lane* is two rows laid over each other, which halves the work. The two cells of a column touch, so a column of a
//! lane has land of one region at most. A *run* is a stretch of columns whose land is joined within the lane. Under
//! connectivity 8, land in neighbouring columns always is (Lee et al. 2021, "BMRS"). Under 4, it must share a row:
//!
//! ```text
//! top          ##..#.#
//! bottom       .###..#
//! starts, 8    #.....#
//! starts, 4    #...#.#
//! ```
//!
//! Runs are counted from 1 through the map, so the run of a cell is the number of run starts up to it.
//!
//! Given regions and regions by class may touch, so their lanes are single rows, and a run also starts at each *cut*:
//! a cell whose left neighbour is land of another region.

use std::ops::Range;

use crate::grid::plane::Plane;
use landbridge_support::bits::{LeftShift, Ripple, count, left_of, prefixes};
use landbridge_support::connectivity::Connectivity;
use landbridge_support::simd::Isa;

/// The land of a map, seen as lanes.
#[derive(Clone, Copy)]
pub(crate) struct Lanes<'a> {
    land: &'a Plane,
    pub(crate) connectivity: Connectivity,
    cuts: Option<&'a Plane>,
}

/// One word of a lane.
#[derive(Clone, Copy)]
pub(crate) struct LaneWord {
    pub(crate) top: u64,
    /// Empty in a lane of one row.
    pub(crate) bottom: u64,
    /// The first column of each run.
    pub(crate) starts: u64,
}

impl<'a> Lanes<'a> {
    #[inline(always)]
    pub(crate) fn new(land: &'a Plane, cuts: Option<&'a Plane>, connectivity: Connectivity) -> Self {
        Self { land, connectivity, cuts }
    }

    /// [`Isa::run`], with `kernel` compiled for each kind of lane.
    #[inline(always)]
    pub(crate) fn run<R>(self, isa: Isa, kernel: impl FnOnce(Isa, Self) -> R) -> R {
        match self.cuts {
            None => self.run_uncut(isa, kernel),
            Some(cuts) => isa.run(
                #[inline(always)]
                |isa| kernel(isa, Self { cuts: Some(cuts), ..self }),
            ),
        }
    }

    /// [`run`](Self::run), for regions that were found, which have no cuts.
    #[inline(always)]
    pub(crate) fn run_uncut<R>(self, isa: Isa, kernel: impl FnOnce(Isa, Self) -> R) -> R {
        debug_assert!(self.cuts.is_none());
        match self.connectivity {
            Connectivity::Four => isa.run(
                #[inline(always)]
                |isa| kernel(isa, Self::new(self.land, None, Connectivity::Four)),
            ),
            Connectivity::Eight => isa.run(
                #[inline(always)]
                |isa| kernel(isa, Self::new(self.land, None, Connectivity::Eight)),
            ),
        }
    }

    /// 1 where lanes have two rows, else 0.
    #[inline(always)]
    fn paired(self) -> usize {
        usize::from(self.cuts.is_none())
    }

    pub(crate) fn row_words(self) -> usize {
        self.land.row_words()
    }

    /// The lane that a row is in.
    #[inline(always)]
    pub(crate) fn of_row(self, row: usize) -> usize {
        row >> self.paired()
    }

    /// The lanes that so many rows make.
    pub(crate) fn covering(self, rows: usize) -> usize {
        self.of_row(rows + self.paired())
    }

    /// A lane's rows; the last may be outside the map.
    pub(crate) fn rows_in(self, lane: usize) -> Range<usize> {
        lane << self.paired()..(lane + 1) << self.paired()
    }

    #[inline(always)]
    pub(crate) fn words(self, lane: usize) -> impl Iterator<Item = LaneWord> + 'a {
        let [top, second] = self.planes(lane);
        let (mut top_shift, mut second_shift) = (LeftShift::default(), LeftShift::default());
        top.iter().zip(second).map(
            #[inline(always)]
            move |(&top, &second)| self.word([top, second], [top_shift.left(top), second_shift.left(second)]),
        )
    }

    /// The `starts` of one of a lane's [`words`](Self::words).
    #[inline(always)]
    pub(crate) fn starts(self, lane: usize, index: usize) -> u64 {
        let [top, second] = self.planes(lane);
        self.word([top[index], second[index]], [left_of(top, index), left_of(second, index)]).starts
    }

    /// A lane's top row, and either its bottom row or its cuts.
    #[inline(always)]
    fn planes(self, lane: usize) -> [&'a [u64]; 2] {
        let first_row = lane << self.paired();
        [self.land.row(first_row), self.cuts.unwrap_or(self.land).row(first_row + self.paired())]
    }

    /// A word, from its bits in the two [`planes`](Self::planes), and from the bits to the left of those.
    #[inline(always)]
    fn word(self, [top, second]: [u64; 2], [top_left, second_left]: [u64; 2]) -> LaneWord {
        if self.cuts.is_some() {
            return LaneWord { top, bottom: 0, starts: top & !top_left | second };
        }
        let continued = match self.connectivity {
            Connectivity::Four => top & top_left | second & second_left,
            Connectivity::Eight => top_left | second_left,
        };
        LaneWord { top, bottom: second, starts: (top | second) & !continued }
    }

    #[inline(always)]
    pub(crate) fn run_count(self, lane: usize) -> usize {
        self.words(lane).map(|word| count(word.starts)).sum()
    }

    /// Calls `visit(is_first, upper, lower)` once for each run of `lane` and each run of the lane above
    /// that it touches. `is_first` marks a lower run's leftmost contact. `before` holds the numbers of the
    /// runs just before each of the two lanes, which have no cuts.
    ///
    /// Two runs begin to touch where the later of them starts, or after, so searching on from each start finds
    /// every contact. A search from a run that touches nothing only finds what the next run's finds too.
    ///
    /// ```text
    /// upper     ###.##..####
    /// lower     .#####.##.#.
    /// touching  .##.##..#.#.
    /// first     .#......#.#.     the first touch from each lower start
    /// further   ....#.......     the first touch from each upper start, if it is not a first
    /// ```
    #[inline(always)]
    pub(crate) fn contacts(self, lane: usize, before: [usize; 2], mut visit: impl FnMut(bool, usize, usize)) {
        let [mut upper_run, mut lower_run] = before;
        let (mut upper_shift, mut lower_shift) = (LeftShift::default(), LeftShift::default());
        let (mut from_upper, mut from_lower) = (Ripple::default(), Ripple::default());
        for (upper, lower) in self.words(lane - 1).zip(self.words(lane)) {
            let touching = match self.connectivity {
                Connectivity::Four => upper.bottom & lower.top,
                // Widened by one cell to the right, cells that meet at a corner overlap.
                Connectivity::Eight => {
                    (upper.bottom | upper_shift.left(upper.bottom))
                        & (lower.top | lower_shift.left(lower.top))
                }
            };
            let first = from_lower.first_after(lower.starts, touching);
            let further = from_upper.first_after(upper.starts, touching) & !first;
            for prefix in prefixes(first) {
                visit(
                    true,
                    upper_run + count(upper.starts & prefix),
                    lower_run + count(lower.starts & prefix),
                );
            }
            for prefix in prefixes(further) {
                visit(
                    false,
                    upper_run + count(upper.starts & prefix),
                    lower_run + count(lower.starts & prefix),
                );
            }
            upper_run += count(upper.starts);
            lower_run += count(lower.starts);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::grid::Grid;
    use landbridge_support::bits::drawn;

    #[test]
    fn the_drawing_holds() {
        let grid: Grid = "##..#.# .###..#".parse().unwrap();
        for (connectivity, starts) in [(Connectivity::Eight, "#.....#"), (Connectivity::Four, "#...#.#")] {
            let lanes = Lanes::new(&grid.land, None, connectivity);
            assert!(lanes.words(0).map(|word| word.starts).eq([drawn(starts)]));
            assert_eq!(lanes.starts(0, 0), drawn(starts));
        }
    }
}
