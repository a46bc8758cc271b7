//! The runs that labelling works on.
//!
//! A *lane* is one row under connectivity 4, and two rows laid over each other under connectivity 8, where
//! land in neighbouring columns of two rows always touches (Lee et al. 2021, "BMRS"). A *run* is a stretch of
//! columns in which a lane has land. Runs are counted from 1 through the map, so the run of a cell is the
//! number of run starts up to it.
//!
//! Given regions and regions by class may touch, so their lanes are single rows under both connectivities, and
//! a run also starts at each *cut*: a cell whose left neighbour is land of another region.

use std::ops::Range;

use crate::grid::plane::Plane;
use landbridge_support::bits::{LeftShift, Ripple, count, left_of, prefixes};
use landbridge_support::connectivity::Connectivity;
use landbridge_support::simd::Isa;

/// The land of a map, seen as lanes.
#[derive(Clone, Copy)]
pub(crate) struct Lanes<'a> {
    land: &'a Plane,
    /// 1 where lanes have two rows, else 0.
    paired: usize,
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
        Self { land, paired: usize::from(connectivity == Connectivity::Eight && cuts.is_none()), cuts }
    }

    /// [`Isa::run`], with `kernel` compiled for lanes of one row and of two.
    #[inline(always)]
    pub(crate) fn run<R>(self, isa: Isa, kernel: impl FnOnce(Isa, Self) -> R) -> R {
        if self.is_paired() {
            isa.run(
                #[inline(always)]
                |isa| kernel(isa, Self { paired: 1, cuts: None, ..self }),
            )
        } else {
            isa.run(
                #[inline(always)]
                |isa| kernel(isa, Self { paired: 0, ..self }),
            )
        }
    }

    /// [`run`](Self::run), for regions that were found. They have no cuts, which saves a step for each word.
    #[inline(always)]
    pub(crate) fn run_uncut<R>(self, isa: Isa, kernel: impl FnOnce(Isa, Self) -> R) -> R {
        debug_assert!(self.cuts.is_none());
        self.run(
            isa,
            #[inline(always)]
            |isa, lanes| kernel(isa, Self { cuts: None, ..lanes }),
        )
    }

    #[inline(always)]
    pub(crate) fn is_paired(self) -> bool {
        self.paired == 1
    }

    /// The lane that a row is in.
    #[inline(always)]
    pub(crate) fn of_row(self, row: usize) -> usize {
        row >> self.paired
    }

    /// The lanes that so many rows make.
    pub(crate) fn covering(self, rows: usize) -> usize {
        self.of_row(rows + self.paired)
    }

    /// A lane's rows; the last may be outside the map.
    pub(crate) fn rows_in(self, lane: usize) -> Range<usize> {
        lane << self.paired..(lane + 1) << self.paired
    }

    #[inline(always)]
    pub(crate) fn words(self, lane: usize) -> impl Iterator<Item = LaneWord> + 'a {
        let first_row = lane << self.paired;
        // A lane has a bottom row or cuts, never both, so one second row of words serves for either.
        let second = self.cuts.unwrap_or(self.land).row(first_row + self.paired);
        let mut shift = LeftShift::default();
        self.land.row(first_row).iter().zip(second).map(
            #[inline(always)]
            move |(&top, &second)| {
                let bottom = if self.is_paired() { second } else { 0 };
                let cuts = if self.cuts.is_some() { second } else { 0 };
                LaneWord { top, bottom, starts: shift.starts(top | bottom) | cuts }
            },
        )
    }

    /// The `starts` of one of a lane's [`words`](Self::words).
    #[inline(always)]
    pub(crate) fn starts(self, lane: usize, index: usize) -> u64 {
        let top = self.land.row(lane << self.paired);
        let bottom = self.land.row((lane << self.paired) + self.paired);
        let cuts = self.cuts.map_or(0, |cuts| cuts.row(lane)[index]);
        (top[index] | bottom[index]) & !(left_of(top, index) | left_of(bottom, index)) | cuts
    }

    #[inline(always)]
    pub(crate) fn run_count(self, lane: usize) -> usize {
        self.words(lane).map(|word| count(word.starts)).sum()
    }

    /// Calls `visit(is_first, upper, lower)` once for each run of `lane` and each run of the lane above
    /// that it touches. `is_first` marks a lower run's leftmost contact. `before` holds the numbers of the
    /// runs just before each of the two lanes.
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
            let touching = if self.is_paired() {
                // Widened by one cell to the right, cells that meet at a corner overlap.
                (upper.bottom | upper_shift.left(upper.bottom)) & (lower.top | lower_shift.left(lower.top))
            } else {
                upper.top & lower.top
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
