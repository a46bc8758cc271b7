//! Where a single region is all the land there is, as in most words of a real map.
//!
//! Plainly, one would collect the regions of the 66 by 3 cells in and around a word, and see if there is more than
//! one. Instead each lane is summed up once, for each word, by the runs that reach into the word or into the column
//! on either side of it. Those runs are consecutive, so [`Breaks`] says whether they agree. Three such rows are then
//! combined. With words of four cells:
//!
//! ```text
//! regions   1 1 . .   . . . .   . . . 2   . . . .
//!           1 . . .   . . . .   . . . .   . . . .
//!           1 1 1 1   . . . .   . . . .   . 3 . .
//! middle    1         1         2         several
//! ```
//!
//! The summary may take in land that no cell of the word touches: corners under connectivity 4, and the other row of
//! a lane under 8. That does no harm. A word called "several" only takes the general way, and the sole region of any
//! other is used only for the cells that do touch land.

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
    first_row: usize,
    row_words: usize,
    words: Vec<u32>,
}

impl SoleRegions {
    /// Sums up `rows`, of which there is at least one.
    #[inline(always)]
    pub(crate) fn new(isa: Isa, regions: &Regions, lanes: Lanes<'_>, rows: Range<usize>) -> Result<Self> {
        let row_words = regions.grid.land.row_words();
        let around = rows.start.saturating_sub(1)..regions.grid.rows().min(rows.end + 1);
        let breaks =
            Breaks::new(isa, &regions.labels, lanes.of_row(around.start)..lanes.covering(around.end))?;
        // It begins with the row above `rows`, and a row outside the map stays empty.
        let mut words = memory::zeroed((rows.len() + 2) * row_words)?;
        for row in around {
            let out = &mut words[(row + 1 - rows.start) * row_words..][..row_words];
            regions.sole_regions_in(lanes, lanes.of_row(row), &breaks, out);
        }
        // Each row takes in the two after it, and so stands for the middle one of the three.
        for row in 0..rows.len() {
            let (above, rest) = words[row * row_words..].split_at_mut(row_words);
            for ((word, &level), &below) in above.iter_mut().zip(&*rest).zip(&rest[row_words..]) {
                *word = either(either(*word, level), below);
            }
        }
        words.truncate(rows.len() * row_words);
        Ok(Self { first_row: rows.start, row_words, words })
    }

    /// For each word of a row: `None` if it touches several regions, else its region or 0.
    #[inline(always)]
    pub(crate) fn row(&self, row: usize) -> impl Iterator<Item = Option<u32>> {
        self.words_of(row).iter().map(|&region| (region != SEVERAL).then_some(region))
    }

    /// Marks the words of a row that are beside, above or below a word that touches several regions, or are one.
    /// `marks` has two more entries than the row has words, and those at its end are left unspecified.
    #[inline(always)]
    pub(crate) fn mark_near_several(&self, row: usize, marks: &mut [bool]) {
        marks.fill(false);
        // Written one place to the right, so that the next loop can gather from the right alone.
        for row in [row.wrapping_sub(1), row, row.wrapping_add(1)] {
            for (mark, &region) in marks[1..].iter_mut().zip(self.words_of(row)) {
                *mark |= region == SEVERAL;
            }
        }
        for index in 0..marks.len() - 2 {
            marks[index] |= marks[index + 1] | marks[index + 2];
        }
    }

    /// Empty for a row that is not covered.
    #[inline(always)]
    fn words_of(&self, row: usize) -> &[u32] {
        let start = row.wrapping_sub(self.first_row).saturating_mul(self.row_words);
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
        let sole = SoleRegions::new(Isa::default(), &regions, regions.lanes(), 1..2).unwrap();
        assert!(sole.row(1).eq([Some(1), Some(1), Some(2), None]));
        let mut marks = [true; 6];
        sole.mark_near_several(0, &mut marks);
        assert_eq!(marks[..4], [false, false, true, true]);
    }
}
