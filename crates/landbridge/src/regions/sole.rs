//! Where a single region is all the land there is, as in most words of a real map.
//!
//! Plainly, one would collect the regions of the 66 by 3 cells in and around a word, and see if there is more than
//! one. Instead each lane is summed up once, for each word, by the runs that reach into the word or into the column
//! on either side of it. Those runs are consecutive, so [`Breaks`] says whether they agree. The two rows where two lanes
//! meet have all their neighbours in those lanes, so they share one combined summary. With words of four cells:
//!
//! ```text
//! regions    1 1 . .   . . . .   . . . 2   . . . .
//!            1 . . .   . . . .   . . . .   . . . .
//!            1 1 1 1   . . . .   . . . .   . 3 . .
//!            . . . .   . . . .   . . . .   . . . .
//! rows 1, 2  1         1         2         several
//! ```
//!
//! The summary may take in land that no cell of the word touches. That does no harm. A word called "several" only takes
//! the general way, and the sole region of any other is used only for the cells that do touch land.

use std::hint::select_unpredictable;
use std::ops::Range;

use crate::regions::Regions;
use crate::regions::breaks::Breaks;
use crate::regions::lanes::Lanes;
use landbridge_support::error::Result;
use landbridge_support::simd::Isa;
use landbridge_support::{bits, memory};

/// Stands for two or more regions. No region has this number.
const SEVERAL: u32 = u32::MAX;

/// For each word of some rows, the regions that its cells touch: none, one, or several.
pub(crate) struct SoleRegions {
    first_lane: usize,
    row_words: usize,
    /// For each lane, the summary of its top row and of the row above that.
    words: Vec<u32>,
}

impl SoleRegions {
    /// Sums up `rows`, of which there is at least one, of a map whose lanes have two rows.
    #[inline(always)]
    pub(crate) fn new(isa: Isa, regions: &Regions, lanes: Lanes<'_>, rows: Range<usize>) -> Result<Self> {
        let row_words = regions.grid.land.row_words();
        let own = rows.start.div_ceil(2)..rows.end / 2 + 1;
        let around = own.start.saturating_sub(1)..own.end.min(lanes.covering(regions.grid.rows()));
        let breaks = Breaks::new(isa, &regions.labels, around.clone())?;
        // It begins with the lane above, and a lane outside the map stays empty.
        let mut words = memory::zeroed((own.len() + 1) * row_words)?;
        for lane in around {
            let out = &mut words[(lane + 1 - own.start) * row_words..][..row_words];
            regions.sole_regions_in(lanes, lane, &breaks, out);
        }
        // Each lane takes in the next, and so stands for the rows where they meet.
        for lane in 0..own.len() {
            let (upper, lower) = words[lane * row_words..].split_at_mut(row_words);
            upper.iter_mut().zip(&*lower).for_each(|(upper, &lower)| *upper = either(*upper, lower));
        }
        words.truncate(own.len() * row_words);
        Ok(Self { first_lane: own.start, row_words, words })
    }

    /// For each word of a row: `None` if it touches several regions, else its region or 0.
    #[inline(always)]
    pub(crate) fn row(&self, row: usize) -> impl Iterator<Item = Option<u32>> {
        self.at_top_of(row.div_ceil(2)).iter().map(|&region| (region != SEVERAL).then_some(region))
    }

    /// Marks the words of a lane that have a cell in or next to a word that touches several regions.
    /// `marks` has two more entries than the lane has words, and those at its end are left unspecified.
    #[inline(always)]
    pub(crate) fn mark_near_several(&self, lane: usize, marks: &mut [bool]) {
        marks.fill(false);
        // Written one place to the right, so that the next loop can gather from the right alone.
        for lane in [lane, lane + 1] {
            for (mark, &region) in marks[1..].iter_mut().zip(self.at_top_of(lane)) {
                *mark |= region == SEVERAL;
            }
        }
        for index in 0..marks.len() - 2 {
            marks[index] |= marks[index + 1] | marks[index + 2];
        }
    }

    /// Empty for a lane that is not covered.
    #[inline(always)]
    fn at_top_of(&self, lane: usize) -> &[u32] {
        let start = lane.wrapping_sub(self.first_lane).saturating_mul(self.row_words);
        self.words.get(start..start.saturating_add(self.row_words)).unwrap_or_default()
    }
}

/// The summary of two summaries. If they agree, or one is 0, OR gives it. If not, all bits are set: [`SEVERAL`].
#[inline(always)]
fn either(a: u32, b: u32) -> u32 {
    (a | b) | u32::from((a != b) & (a != 0) & (b != 0)).wrapping_neg()
}

impl Regions {
    /// The regions in each word of a lane, and in the column on either side of the word.
    #[inline(always)]
    fn sole_regions_in(&self, lanes: Lanes<'_>, lane: usize, breaks: &Breaks, out: &mut [u32]) {
        let summary = |runs: Range<usize>| {
            let is_one = breaks.is_unbroken(runs.start, runs.len().saturating_sub(1));
            let region = select_unpredictable(is_one, self.labels.of_run[runs.start], SEVERAL);
            select_unpredictable(runs.is_empty(), 0, region)
        };
        let mut next_run = self.labels.runs_before[lane] + 1;
        // The first run of the word before. It is summed up a turn late, since it needs this word's first column.
        let mut first_run = next_run;
        let mut land_on_left = 0;
        for (index, word) in lanes.words(lane).enumerate() {
            if index > 0 {
                out[index - 1] = summary(first_run..next_run + (word.starts & 1) as usize);
            }
            first_run = next_run - land_on_left;
            next_run += bits::count(word.starts);
            land_on_left = ((word.top | word.bottom) >> 63) as usize;
        }
        out[out.len() - 1] = summary(first_run..next_run);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::grid::Grid;
    use crate::regions::options::LabelOptions;

    #[test]
    fn the_drawing_holds_with_cells_sixteen_times_as_wide() {
        let drawing = ["##.........#....", "#...............", "####.........#.."]
            .map(|row| row.chars().flat_map(|cell| [cell; 16]).collect::<String>());
        let grid: Grid = drawing.join(" ").parse().unwrap();
        let regions = Regions::label(grid, &LabelOptions::new()).unwrap();
        let sole = SoleRegions::new(Isa::default(), &regions, regions.lanes(), 1..3).unwrap();
        assert!([1, 2].iter().all(|&row| sole.row(row).eq([Some(1), Some(1), Some(2), None])));
        let mut marks = [true; 6];
        sole.mark_near_several(0, &mut marks);
        assert_eq!(marks[..4], [false, false, true, true]);
    }
}
