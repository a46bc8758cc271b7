//! The cells that a search has reached and not yet left, nearest first.
//!
//! Cells need not be settled in exact order. If every step adds more than `w`, no cell can improve another
//! whose length is in the same interval of width `w`, so the queue sorts only by interval (Dinitz 1978).
//! Where steps may be free, or differ too widely for that, it sorts by length, and then by cells.

use crate::terrain::Terrain;
use landbridge_support::error::Result;
use landbridge_support::radix_heap::RadixHeap;

pub(super) enum CellQueue<T> {
    ByInterval { per_length: f64, heap: Box<RadixHeap<T>> },
    Exact(Box<ExactQueue<T>>),
}

/// The bits of lengths sort as the lengths do, since none is negative.
pub(super) struct ExactQueue<T> {
    /// The bits of the length that is being taken out.
    present: Option<u64>,
    /// The items of that length, by their cells.
    by_cells: RadixHeap<T>,
    /// The longer ones, each with those bits and its cells.
    by_length: RadixHeap<(u64, u32, T)>,
    shortest: Vec<(u64, u32, T)>,
}

impl<T> CellQueue<T> {
    pub(super) fn new(terrain: &Terrain) -> Self {
        // A chain has under 2^32 steps, so with these limits its length is finite and under 2^49 intervals.
        // Rounding then moves it by less than the quarter of a step that the intervals leave spare.
        let Terrain { least_step, greatest_step, .. } = *terrain;
        if (1e-200..1e200).contains(&least_step) && greatest_step <= 65536.0 * least_step {
            return Self::ByInterval {
                per_length: 1.0 / (0.75 * least_step),
                heap: Box::new(RadixHeap::new()),
            };
        }
        Self::Exact(Box::new(ExactQueue {
            present: None,
            by_cells: RadixHeap::new(),
            by_length: RadixHeap::new(),
            shortest: Vec::new(),
        }))
    }

    /// Adds the end of a chain of so many `cells`.
    #[inline(always)]
    pub(super) fn push(&mut self, length: f64, cells: u32, item: T) -> Result<()> {
        let bits = length.to_bits();
        match self {
            // The conversion to a signed integer is one instruction.
            Self::ByInterval { per_length, heap } => heap.push((length * *per_length) as i64 as u64, item),
            Self::Exact(queue) if queue.present == Some(bits) => queue.by_cells.push(cells.into(), item),
            Self::Exact(queue) => queue.by_length.push(bits, (bits, cells, item)),
        }
    }

    /// Replaces `items` by some that nothing in the queue can improve, and says whether there are any. Once it
    /// has said no, it is ready for another search.
    #[inline(always)]
    pub(super) fn pop_nearest(&mut self, items: &mut Vec<T>) -> Result<bool> {
        match self {
            Self::ByInterval { heap, .. } => heap.pop_least(items)?,
            Self::Exact(queue) => queue.pop_least(items)?,
        }
        Ok(!items.is_empty())
    }
}

impl<T> ExactQueue<T> {
    fn pop_least(&mut self, items: &mut Vec<T>) -> Result<()> {
        self.by_cells.pop_least(items)?;
        if !items.is_empty() {
            return Ok(());
        }
        self.by_length.pop_least(&mut self.shortest)?;
        self.present = self.shortest.first().map(|&(bits, ..)| bits);
        self.shortest.drain(..).try_for_each(|(_, cells, item)| self.by_cells.push(cells.into(), item))?;
        self.by_cells.pop_least(items)
    }
}
