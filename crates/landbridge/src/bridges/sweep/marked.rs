//! Turning the bits of a row into a list of columns.
//!
//! A loop over the bits of each word ends after a number of turns that the processor cannot guess, and on a
//! real map those wrong guesses take longer than the work. So the bits of a whole row are listed first, by
//! steps that seldom branch, and the work is one long loop (Langdale and Lemire 2019, "simdjson").

use landbridge_support::error::Result;
use landbridge_support::simd::Isa;
use landbridge_support::{bits, memory};

/// So many columns are written at a time, whether or not the word has so many. The next word overwrites the
/// rest.
const BATCH: usize = 4;

#[derive(Default)]
pub(super) struct Marked {
    /// The row's words, and then zeros.
    words: Vec<[u64; 64]>,
    cols: Vec<usize>,
}

impl Marked {
    pub(super) fn new(row_words: usize) -> Result<Self> {
        Ok(Self { words: memory::zeroed(row_words.div_ceil(64))?, ..Self::default() })
    }

    /// The columns of the set bits of a row of `len` words, from the left. `word_at` gives each word in turn.
    #[inline(always)]
    pub(super) fn list(
        &mut self,
        isa: Isa,
        len: usize,
        mut word_at: impl FnMut(usize) -> u64,
    ) -> Result<&[usize]> {
        let words = &mut self.words.as_flattened_mut()[..len];
        // Every word between the ends has two neighbours, which lets that loop be vectorised.
        words[0] = word_at(0);
        if let Some(last @ 1..) = len.checked_sub(1) {
            #[expect(clippy::needless_range_loop, reason = "the range is what tells the compiler so")]
            for index in 1..last {
                words[index] = word_at(index);
            }
            words[last] = word_at(last);
        }
        let mut count = 0;
        for (first, words) in (0..).step_by(64).zip(&self.words) {
            let room = count + 64 * (len - first).min(64);
            if let Some(more @ 1..) = room.checked_sub(self.cols.len()) {
                memory::extend(&mut self.cols, std::iter::repeat_n(0, more))?;
            }
            for index in bits::ones(isa.mark_nonzero(words)) {
                let (mut word, first_col) = (words[index], 64 * (first + index));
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
        }
        Ok(&self.cols[..count])
    }
}
