//! The neighbours of the cells of one word, as the vectorised steps take them.

use std::ops::BitOr;

use crate::connectivity::Connectivity;

/// A value for each of the 64 cells of a word, and for the cells around them. Column `bit` of the word is at
/// index `bit + 1`.
#[derive(Clone, Copy)]
pub struct Surroundings<'a, T> {
    pub above: &'a [T; 66],
    pub level: &'a [T; 66],
    pub below: &'a [T; 66],
}

impl<T: Copy + BitOr<Output = T>> Surroundings<'_, T> {
    /// The values of the at most four regions that a cell touches; 0 for none, and some may repeat.
    ///
    /// A side and the corner next to it touch each other, so they hold one region at most, and OR finds it.
    /// That is not so for given regions.
    #[inline(always)]
    pub fn touched(self, bit: usize, connectivity: Connectivity) -> [T; 4] {
        let Self { above, level, below } = self;
        let [up, right, down, left] = [above[bit + 1], level[bit + 2], below[bit + 1], level[bit]];
        match connectivity {
            Connectivity::Four => [up, right, down, left],
            Connectivity::Eight => {
                [up | above[bit + 2], right | below[bit + 2], down | below[bit], left | above[bit]]
            }
        }
    }
}
