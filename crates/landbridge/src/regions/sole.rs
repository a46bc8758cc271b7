//! Where a single region is all the land there is, as in most words of a real map.

use std::ops::Range;

use crate::regions::Regions;
use crate::support::error::Result;
use crate::support::{bits, memory};

/// Stands for two or more regions.
const SEVERAL: u32 = u32::MAX;

/// For each word of some rows, the regions that its cells touch: none, one, or several.
pub(crate) struct SoleRegions {
    first_row: usize,
    row_words: usize,
    words: Vec<u32>,
}

impl SoleRegions {
    #[inline(always)]
    pub(crate) fn new(regions: &Regions, rows: Range<usize>) -> Result<Self> {
        let row_words = regions.grid.land.row_words();
        let mut words = memory::zeroed((rows.len() + 2) * row_words)?;
        for (turn, words) in words.chunks_mut(row_words).enumerate() {
            let row = (rows.start + turn).wrapping_sub(1);
            if row < regions.grid.rows() {
                regions.sole_regions_in(row, words);
            }
        }
        // Each row takes in the two after it, and so stands for the middle one of the three.
        for index in 0..rows.len() * row_words {
            words[index] =
                either(either(words[index], words[index + row_words]), words[index + 2 * row_words]);
        }
        words.truncate(rows.len() * row_words);
        Ok(Self { first_row: rows.start, row_words, words })
    }

    /// For each word of a row: `None` if it touches several regions, else its region or 0.
    #[inline(always)]
    pub(crate) fn row(&self, row: usize) -> impl Iterator<Item = Option<u32>> {
        self.words_of(row).iter().map(|&region| (region != SEVERAL).then_some(region))
    }

    /// Marks the words of a row that hold a neighbour of a word that touches several regions.
    #[inline(always)]
    pub(crate) fn mark_near_several(&self, row: usize, marks: &mut Vec<bool>) {
        marks.clear();
        marks.resize(self.row_words + 2, false);
        for row in [row.wrapping_sub(1), row, row.wrapping_add(1)] {
            marks[1..]
                .iter_mut()
                .zip(self.words_of(row))
                .for_each(|(mark, &region)| *mark |= region == SEVERAL);
        }
        for index in 0..self.row_words {
            marks[index] |= marks[index + 1] | marks[index + 2];
        }
        marks.truncate(self.row_words);
    }

    /// Empty for a row that is not covered.
    #[inline(always)]
    fn words_of(&self, row: usize) -> &[u32] {
        let start = row.wrapping_sub(self.first_row).saturating_mul(self.row_words);
        self.words.get(start..start.saturating_add(self.row_words)).unwrap_or_default()
    }
}

#[inline(always)]
fn either(a: u32, b: u32) -> u32 {
    (a | b) | u32::from((a != b) & (a != 0) & (b != 0)).wrapping_neg()
}

/// Whether some runs, at least one, are all of one region.
#[inline(always)]
pub(super) fn are_one_region(labels: &[u32]) -> bool {
    let last = labels.len() - 1;
    labels[0] == labels[last] && (last < 2 || labels[1..] == labels[..last])
}

impl Regions {
    /// The regions in each word of a row's lane, and in the cell on either side of the word.
    #[inline(always)]
    fn sole_regions_in(&self, row: usize, out: &mut [u32]) {
        let (lanes, labels) = (self.lanes(), &self.labels.of_run[..]);
        let mut words = lanes.words(lanes.of_row(row)).peekable();
        let (mut run, mut land_on_left) = (self.labels.runs_before[lanes.of_row(row)], 0);
        for sole in out {
            let Some(word) = words.next() else { break };
            let first = run + 1 - land_on_left;
            run += bits::count(word.starts);
            let end = run + 1 + words.peek().map_or(0, |next| next.starts as usize & 1);
            land_on_left = ((word.top | word.bottom) >> 63) as usize;
            *sole = match &labels[first..end] {
                [] => 0,
                runs if are_one_region(runs) => runs[0],
                _ => SEVERAL,
            };
        }
    }
}
