//! Tricks on rows of bits. Bit 0 of a word is its leftmost cell, so the drawings read left to right, and
//! the carry of an addition runs to the right. The structs hold what passes from one word to the next.

/// The positions of the set bits, from the left.
#[inline(always)]
pub fn ones(mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let bit = (word != 0).then(|| word.trailing_zeros() as usize)?;
        word &= word - 1;
        Some(bit)
    })
}

/// The columns of the set bits of a row, from the left.
#[inline(always)]
pub fn ones_in(row: &[u64]) -> impl Iterator<Item = usize> {
    row.iter().enumerate().flat_map(|(index, &word)| ones(word).map(move |bit| 64 * index + bit))
}

/// Appends an item for each set bit, from the left, to a list that has room for 64 more.
///
/// The end of a loop over the bits cannot be predicted. So this makes items four at a time, and drops the spare ones.
#[inline(always)]
pub fn push_ones<T>(items: &mut Vec<T>, mut word: u64, item: impl Fn(usize) -> T) {
    let len = items.len() + count(word);
    loop {
        items.extend(std::array::from_fn::<_, 4, _>(|_| {
            let bit = word.trailing_zeros() as usize;
            word &= word.wrapping_sub(1);
            item(bit)
        }));
        if word == 0 {
            return items.truncate(len);
        }
    }
}

/// For each set bit, from the left, a mask of it and all the bits to its left.
///
/// ```text
/// word    ..#..#..
/// first   ###.....
/// second  ######..
/// ```
#[inline(always)]
pub fn prefixes(mut word: u64) -> impl Iterator<Item = u64> {
    std::iter::from_fn(move || {
        let prefix = (word != 0).then(|| word ^ (word - 1))?;
        word &= word - 1;
        Some(prefix)
    })
}

/// In each of four words, the bits at the set bits of `places`, closed up to the left. The words have no others.
///
/// ```text
/// word    ...#..#.
/// places  .#.##.#.
/// result  .#.#....
/// ```
///
/// A bit moves by the number of gaps in `places` to its left, and each round makes the moves of one binary digit of
/// those numbers (Warren, "Hacker's Delight", 7-4). That vectorises, and `pext` is slow on many processors.
#[inline(always)]
pub fn compress(mut words: [u64; 4], places: [u64; 4]) -> [u64; 4] {
    let mut gaps = places.map(|places| !places << 1);
    for round in 0..6 {
        for k in 0..4 {
            let moves = (0..6).fold(gaps[k], |parity, step| parity ^ parity << (1 << step));
            words[k] = words[k] & !moves | (words[k] & moves) >> (1 << round);
            gaps[k] &= !moves;
        }
    }
    words
}

/// The index of each word that some columns, at least one, overlap, and a mask of those columns in it.
#[inline(always)]
pub fn words_of(cols: std::ops::Range<usize>) -> impl Iterator<Item = (usize, u64)> {
    let first = cols.start / 64;
    let last = (cols.end - 1) / 64;
    (first..last + 1).map(move |index| {
        let from = if index == first { u64::MAX << (cols.start % 64) } else { u64::MAX };
        let to = if index == last { through((cols.end - 1) % 64) } else { u64::MAX };
        (index, from & to)
    })
}

/// A mask of `bit` and all the bits to its left.
#[inline(always)]
pub fn through(bit: usize) -> u64 {
    u64::MAX >> (63 - bit)
}

#[inline(always)]
pub fn count(word: u64) -> usize {
    word.count_ones() as usize
}

/// Each cell's left neighbour, for word `index` of a row.
#[inline(always)]
pub fn left_of(row: &[u64], index: usize) -> u64 {
    row[index] << 1 | row.get(index.wrapping_sub(1)).map_or(0, |word| word >> 63)
}

/// Each cell's right neighbour, for word `index` of a row.
#[inline(always)]
pub fn right_of(row: &[u64], index: usize) -> u64 {
    row[index] >> 1 | row.get(index + 1).map_or(0, |word| word << 63)
}

/// The 64 bits of a row from `col` on. The row must have a word after that column's.
#[inline(always)]
pub fn word_from(row: &[u64], col: usize) -> u64 {
    let pair = &row[col / 64..][..2];
    ((u128::from(pair[1]) << 64 | u128::from(pair[0])) >> (col % 64)) as u64
}

/// The position of the rightmost set bit; 0 if there is none.
#[inline(always)]
pub fn last_one(word: u64) -> usize {
    (word | 1).ilog2() as usize
}

/// How many zeros lie just left of a column.
#[inline(always)]
pub fn zeros_before(row: &[u64], col: usize) -> usize {
    let (mut index, mut word) = (col / 64, row[col / 64] & through(col % 64) >> 1);
    while word == 0 && index > 0 {
        index -= 1;
        word = row[index];
    }
    col - (64 * index + 64 - word.leading_zeros() as usize)
}

/// How many zeros lie just right of a column, the row's padding included.
#[inline(always)]
pub fn zeros_after(row: &[u64], col: usize) -> usize {
    let (mut index, mut word) = (col / 64, row[col / 64] & !through(col % 64));
    while word == 0 && index + 1 < row.len() {
        index += 1;
        word = row[index];
    }
    64 * index + word.trailing_zeros() as usize - col - 1
}

/// Looks one cell to the left, along a row.
#[derive(Default)]
pub struct LeftShift(u64);

impl LeftShift {
    /// Each cell's left neighbour.
    #[inline(always)]
    pub fn left(&mut self, word: u64) -> u64 {
        word << 1 | std::mem::replace(&mut self.0, word >> 63)
    }

    /// The first cell of each run.
    ///
    /// ```text
    /// word    .###..##
    /// starts  .#....#.
    /// ```
    #[inline(always)]
    pub fn starts(&mut self, word: u64) -> u64 {
        word & !self.left(word)
    }
}

/// Searches to the right along a row, from many places at once, by letting a carry ripple.
#[derive(Default)]
pub struct Ripple(bool);

impl Ripple {
    /// The first target at or after each mark.
    ///
    /// ```text
    /// marks    #.#...#....#
    /// targets  ....##..####
    /// result   ....#...#..#
    /// ```
    #[inline(always)]
    pub fn first_after(&mut self, marks: u64, targets: u64) -> u64 {
        (self.add(!targets, marks & !targets) | marks) & targets
    }

    /// The runs whose first cells are marked.
    ///
    /// ```text
    /// runs    ##..###.###
    /// marks   ....#......
    /// result  ....###....
    /// ```
    #[inline(always)]
    pub fn marked_runs(&mut self, marks: u64, runs: u64) -> u64 {
        runs & !self.add(runs, marks)
    }

    #[inline(always)]
    fn add(&mut self, a: u64, b: u64) -> u64 {
        let sum;
        (sum, self.0) = a.carrying_add(b, self.0);
        sum
    }
}

/// The word that a drawing of `#` and `.` shows.
pub fn drawn(picture: &str) -> u64 {
    picture.bytes().rev().fold(0, |word, cell| word << 1 | u64::from(cell == b'#'))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Draws two words, with the picture starting at every bit in turn so that it crosses between them.
    fn at_every_offset<const N: usize>(
        inputs: [&str; N],
        expected: &str,
        op: impl Fn([[u64; 2]; N]) -> [u64; 2],
    ) {
        for offset in 0..=128 - expected.len() {
            let words = |picture: &str| {
                let bits = u128::from(drawn(picture));
                [(bits << offset) as u64, (bits << offset >> 64) as u64]
            };
            assert_eq!(op(inputs.map(words)), words(expected), "offset {offset}");
        }
    }

    #[test]
    fn compress_closes_up_the_bits_of_its_places() {
        let mut rng = fastrand::Rng::with_seed(7);
        for _ in 0..1000 {
            let places = [rng.u64(..), rng.u64(..) & rng.u64(..), 1 << rng.u32(..64), u64::MAX];
            let words = places.map(|places| places & rng.u64(..));
            let closed =
                |k: usize| ones(places[k]).enumerate().map(|(to, from)| (words[k] >> from & 1) << to).sum();
            assert_eq!(compress(words, places), std::array::from_fn::<u64, 4, _>(closed));
        }
    }

    #[test]
    fn the_drawings_hold() {
        assert_eq!(compress([drawn("...#..#."); 4], [drawn(".#.##.#."); 4]), [drawn(".#.#...."); 4]);
        at_every_offset([".###..##"], ".#....#.", |[row]| {
            let mut shift = LeftShift::default();
            row.map(|word| shift.starts(word))
        });
        at_every_offset(["#.#...#....#", "....##..####"], "....#...#..#", |[marks, targets]| {
            let mut ripple = Ripple::default();
            [0, 1].map(|i| ripple.first_after(marks[i], targets[i]))
        });
        at_every_offset(["....#......", "##..###.###"], "....###....", |[marks, runs]| {
            let mut ripple = Ripple::default();
            [0, 1].map(|i| ripple.marked_runs(marks[i], runs[i]))
        });
        at_every_offset([".#.##."], "..#.##", |[row]| [0, 1].map(|i| left_of(&row, i)));
        at_every_offset([".#.##."], "#.##..", |[row]| [0, 1].map(|i| right_of(&row, i)));
        let row = [0b100, 0, 0b1001];
        assert_eq!(
            [2, 128, 131].map(|col| (zeros_before(&row, col), zeros_after(&row, col))),
            [(2, 125), (125, 2), (2, 60)]
        );
        assert!(ones(0b100100).eq([2, 5]));
        assert!(prefixes(0b100100).eq([through(2), through(5)]));
    }
}
