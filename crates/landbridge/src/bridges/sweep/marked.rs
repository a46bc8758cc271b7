//! Turning the bits of a row into a list of columns.
//!
//! A loop over the bits of each word ends after a number of turns that the processor cannot guess, and on a
//! real map those wrong guesses take longer than the work. So the bits of a whole row are listed first, by
//! steps that seldom branch, and the work is one long loop (Langdale and Lemire 2019, "simdjson").

use landbridge_support::error::Result;
use landbridge_support::{bits, memory};

/// So many columns are written at a time, whether or not the word has so many. The next word overwrites the
/// rest.
const BATCH: usize = 8;

#[derive(Default)]
pub(super) struct Marked {
    chosen: Vec<usize>,
    chosen_count: usize,
    /// The words that are not zero, with their first columns.
    words: Vec<(u64, usize)>,
    cols: Vec<usize>,
}

impl Marked {
    pub(super) fn new(row_words: usize) -> Result<Self> {
        Ok(Self { chosen: memory::zeroed(row_words)?, words: memory::zeroed(row_words)?, ..Self::default() })
    }

    /// Chooses the words of a row that [`list`](Self::list) looks at: those that are not zero here.
    #[inline(always)]
    pub(super) fn choose_words(&mut self, row: impl Iterator<Item = u64>) {
        let mut count = 0;
        for (index, word) in row.enumerate() {
            self.chosen[count] = index;
            count += usize::from(word != 0);
        }
        self.chosen_count = count;
    }

    /// The columns of the set bits of the chosen words, from the left. `word_at` gives a word by its index.
    #[inline(always)]
    pub(super) fn list(&mut self, mut word_at: impl FnMut(usize) -> u64) -> Result<&[usize]> {
        let mut word_count = 0;
        for &index in &self.chosen[..self.chosen_count] {
            let word = word_at(index);
            self.words[word_count] = (word, 64 * index);
            word_count += usize::from(word != 0);
        }
        let mut count = 0;
        for &(mut word, first_col) in &self.words[..word_count] {
            if self.cols.len() < count + 64 {
                memory::append(&mut self.cols, &[0; 64])?;
            }
            let batches = self.cols[count..count + 64].as_chunks_mut::<BATCH>().0;
            count += bits::count(word);
            for batch in batches {
                for col in batch {
                    *col = first_col + word.trailing_zeros() as usize;
                    word &= word.wrapping_sub(1);
                }
                if word == 0 {
                    break;
                }
            }
        }
        Ok(&self.cols[..count])
    }
}
