//! The start of a tile's flood, 64 cells at a time.
//!
//! Shifting the land's bits by each step gives the *shore*: the gap cells that touch land, and the side on which
//! they do. On the `Path` route, shifting the shore gives the *ring* of cells two steps from land, and so on,
//! with no queue and no look at any cell's neighbours.
//!
//! ```text
//! land     ##......#
//! ring 1   ..#....#.
//! ring 2   ...#..#..
//! ```
//!
//! A ring takes a pass over all the tile's words, so once the rings are thin, the queue takes over.

use std::ops::Range;

use bytemuck::Zeroable;

use crate::bridges::flood::queue::CellQueue;
use crate::bridges::flood::voronoi::distance::Distance;
use crate::bridges::flood::voronoi::window::{CHANGED, Lists, QUEUED, Window};
use crate::grid::cell::At;
use landbridge_support::bits;
use landbridge_support::connectivity::STEPS;
use landbridge_support::error::Result;

/// A ring is thin if it has less than one cell in this many of the tile's.
const THIN: usize = 128;

/// Bits for the words that a tile overlaps, and for a rim of one row and one word around them.
#[derive(Default)]
pub(super) struct Rings {
    row_words: usize,
    /// The gap cells that are in no ring yet.
    free: Vec<u64>,
    /// The last ring; at first, the land.
    last: Vec<u64>,
    next: Vec<u64>,
    /// The cells that no diagonal step passes between.
    barriers: Vec<u64>,
    /// The three bits of the back step of each cell of the next ring.
    step_bits: [Vec<u64>; 3],
}

impl Rings {
    /// Labels the first rings of a window that has just been laid out, queues the cells of the last, and
    /// opens the rest of its gap to the flood.
    #[inline(always)]
    pub(super) fn seed<D: Distance, const N: usize>(
        &mut self,
        window: &mut Window<'_, D>,
        queue: &mut CellQueue<u32>,
        limit: D,
    ) -> Result<()> {
        self.load(window);
        let mut distance = D::ZERO;
        let mut is_thick = D::COUNTS_CELLS;
        while is_thick {
            let cells = self.label_next::<D, N>(window, distance, limit, |_, _| Ok(()), 0)?;
            is_thick = cells > window.tile.cells() / THIN;
            if distance == D::ZERO {
                // Only land lies on the rim.
                self.last.fill(0);
            }
            std::mem::swap(&mut self.last, &mut self.next);
            distance = distance.step(0.0, [D::Cost::zeroed(); 2]);
        }
        let enqueue = |distance: D, cell| queue.push(distance.length(), distance.cells(), cell as u32);
        self.label_next::<D, N>(window, distance, limit, enqueue, QUEUED)?;
        self.open_rest(window);
        Ok(())
    }

    #[inline(always)]
    fn open_rest<D: Distance>(&self, window: &mut Window<'_, D>) {
        let terrain = window.terrain;
        let first_col = window.tile.cols.start / 64 * 64;
        for (row, free) in window.tile.rows.clone().zip(self.free.chunks(self.row_words).skip(1)) {
            let first_cell = window.first_of_words(row);
            let Lists { distances, costs, .. } = window.lists();
            for (index, &word) in free[1..].iter().enumerate() {
                for along in bits::ones(word).map(|bit| 64 * index + bit) {
                    if let Some(cost) = D::cost_at(terrain, At::new(row, first_col + along)) {
                        distances[first_cell.wrapping_add(along)] = D::UNREACHED;
                        costs[first_cell.wrapping_add(along)] = cost;
                    }
                }
            }
        }
    }

    #[inline(always)]
    fn load<D: Distance>(&mut self, window: &Window<'_, D>) {
        let grid = &window.terrain.grid;
        let tile = &window.tile;
        let first_word = tile.cols.start / 64;
        self.row_words = tile.cols.end.div_ceil(64) - first_word + 2;
        let len = (tile.rows.len() + 2) * self.row_words;
        for words in [&mut self.free, &mut self.last, &mut self.next, &mut self.barriers]
            .into_iter()
            .chain(&mut self.step_bits)
        {
            words.clear();
            words.resize(len, 0);
        }
        let barriers = window.terrain.barriers.as_deref().map(|plane| (plane, &mut self.barriers));
        for (plane, words) in barriers.into_iter().chain([(&grid.land, &mut self.last)]) {
            for (line, words) in words.chunks_mut(self.row_words).enumerate() {
                let row = plane.row((tile.rows.start + line).wrapping_sub(1));
                for (place, word) in words.iter_mut().enumerate() {
                    *word = row.get((first_word + place).wrapping_sub(1)).copied().unwrap_or(0);
                }
            }
        }
        for (row, words) in tile.rows.clone().zip(self.free.chunks_mut(self.row_words).skip(1)) {
            for (word, (_, gap)) in words[1..].iter_mut().zip(tile.gap_words(grid, row)) {
                *word = gap;
            }
        }
    }

    /// Finds some `words` of the next ring: the free cells that touch the last. The back step of each is the first
    /// in `order` that leads to that.
    #[inline(always)]
    fn find_next<const N: usize>(&mut self, words: Range<usize>, order: [usize; N]) {
        let len = words.len();
        let last = Shifted::new(&self.last, words.clone(), self.row_words);
        let barriers = Shifted::new(&self.barriers, words.clone(), self.row_words);
        let free = &mut self.free[words.clone()];
        let next = &mut self.next[words.clone()];
        let [low, middle, high] = self.step_bits.each_mut().map(|bits| &mut bits[words.clone()]);
        for index in 0..len {
            let mut touches = [0; N];
            for (touch, (down, across)) in touches.iter_mut().zip(STEPS) {
                *touch = last.word(index, down, across);
                if down != 0 && across != 0 {
                    *touch &= !(barriers.word(index, down, 0) & barriers.word(index, 0, across));
                }
            }
            let mut left = free[index];
            let mut step_bits = [0; 3];
            for back in order {
                for (place, word) in step_bits.iter_mut().enumerate() {
                    *word |= (left & touches[back]) * (back >> place & 1) as u64;
                }
                left &= !touches[back];
            }
            next[index] = free[index] ^ left;
            free[index] = left;
            [low[index], middle[index], high[index]] = step_bits;
        }
    }

    /// Labels the ring after the last, whose cells are at the distance `from`, and gives its number of cells.
    /// `labelled` hears of each, and `flag` is added to its state.
    #[inline(always)]
    fn label_next<D: Distance, const N: usize>(
        &mut self,
        window: &mut Window<'_, D>,
        from: D,
        limit: D,
        mut labelled: impl FnMut(D, usize) -> Result<()>,
        flag: u8,
    ) -> Result<usize> {
        let row_words = self.row_words;
        let offsets = window.offsets;
        let terrain = window.terrain;
        let first_col = window.tile.cols.start / 64 * 64;
        if D::COUNTS_CELLS {
            // All rows have one order, so they can be one long loop, which the compiler vectorises.
            self.find_next::<N>(
                row_words + 1..self.free.len() - row_words - 1,
                std::array::from_fn(|back| back),
            );
        }
        let mut count = 0;
        for (line, row) in (1..).zip(window.tile.rows.clone()) {
            let (half_steps, order) = steps_into::<D, N>(window, row);
            let first_cell = window.first_of_words(row);
            let words = line * row_words + 1..(line + 1) * row_words - 1;
            if !D::COUNTS_CELLS {
                self.find_next(words.clone(), order);
            }
            let Lists { distances, regions, costs, states } = window.lists();
            for (index, word) in words.enumerate() {
                let step_bits = [0, 1, 2].map(|place| self.step_bits[place][word]);
                for bit in bits::ones(self.next[word]) {
                    let [a, b, c] = step_bits.map(|word| (word >> bit & 1) as usize);
                    let back = (a | b << 1 | c << 2) % N;
                    let along = 64 * index + bit;
                    let Some(cost) = D::cost_at(terrain, At::new(row, first_col + along)) else { continue };
                    let cell = first_cell.wrapping_add(along);
                    let distance = from.step(half_steps[back], [D::Cost::zeroed(), cost]);
                    costs[cell] = cost;
                    if distance.there_and_back() > limit {
                        // It may yet be reached by a cheaper way.
                        distances[cell] = D::UNREACHED;
                        continue;
                    }
                    distances[cell] = distance;
                    regions[cell] = regions[cell.wrapping_add_signed(offsets[back])];
                    states[cell] = back as u8 | CHANGED | flag;
                    labelled(distance, cell)?;
                    count += 1;
                }
            }
        }
        Ok(count)
    }
}

/// Some words of bits, and the words around each of them.
struct Shifted<'a>([[&'a [u64]; 3]; 3]);

impl<'a> Shifted<'a> {
    #[inline(always)]
    fn new(all: &'a [u64], words: Range<usize>, row_words: usize) -> Self {
        let top_left = words.start - row_words - 1;
        Self(std::array::from_fn(|down| {
            std::array::from_fn(|across| &all[top_left + down * row_words + across..][..words.len()])
        }))
    }

    /// For each cell of a word, the bit of the cell that is one step from it.
    #[inline(always)]
    fn word(&self, index: usize, down: i32, across: i32) -> u64 {
        let [before, word, after] = &self.0[(1 + down) as usize];
        match across {
            -1 => word[index] << 1 | before[index] >> 63,
            1 => word[index] >> 1 | after[index] << 63,
            _ => word[index],
        }
    }
}

/// For each back step from a cell of `row`, half the length of the step that it undoes; and those back steps,
/// shortest first.
#[inline(always)]
fn steps_into<D: Distance, const N: usize>(window: &Window<'_, D>, row: usize) -> ([f64; N], [usize; N]) {
    let mut order = std::array::from_fn(|back| back);
    if D::COUNTS_CELLS {
        return ([0.0; N], order);
    }
    let half_steps = order.map(|back| window.terrain.half_steps(At::new(row, 0).step(back).row)[back ^ 1]);
    order.sort_by(|&a, &b| half_steps[a].total_cmp(&half_steps[b]));
    (half_steps, order)
}
