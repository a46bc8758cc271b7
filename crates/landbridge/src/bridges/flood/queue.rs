//! The cells that a search has reached and not yet left, nearest first.
//!
//! Cells need not be settled in exact order. If every step adds more than `w`, no cell can improve another
//! whose length is in the same interval of width `w`, so the queue sorts only by interval (Dinitz 1978).
//! Where steps may be free, or differ too widely for that, a binary heap keeps the exact order.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::bridges::flood::terrain::Terrain;
use crate::support::error::{Error, Result};
use crate::support::memory;
use crate::support::radix_heap::RadixHeap;

pub(super) enum Queue<T> {
    ByInterval {
        per_length: f64,
        heap: Box<RadixHeap<T>>,
    },
    /// By length, and then by cells. The bits of lengths sort as the lengths do, since none is negative.
    Exact(BinaryHeap<Reverse<(u64, u32, T)>>),
}

impl<T: Ord> Queue<T> {
    pub(super) fn new(terrain: &Terrain) -> Self {
        // A chain has under 2^32 steps, so with these limits its length is finite and under 2^49 intervals.
        // Rounding then moves it by less than the quarter of a step that the intervals leave spare.
        let Terrain { least_step, greatest_step, .. } = *terrain;
        if (1e-200..1e200).contains(&least_step) && greatest_step <= 65536.0 * least_step {
            Self::ByInterval { per_length: 1.0 / (0.75 * least_step), heap: Box::new(RadixHeap::new()) }
        } else {
            Self::Exact(BinaryHeap::new())
        }
    }

    /// Adds the end of a chain of so many `cells`.
    #[inline(always)]
    pub(super) fn push(&mut self, length: f64, cells: u32, item: T) -> Result<()> {
        match self {
            // The conversion to a signed integer is one instruction.
            Self::ByInterval { per_length, heap } => heap.push((length * *per_length) as i64 as u64, item),
            Self::Exact(heap) => {
                let entry = Reverse((length.to_bits(), cells, item));
                heap.try_reserve(1)
                    .map_err(|_| Error::OutOfMemory { bytes: heap.len() * size_of_val(&entry) })?;
                heap.push(entry);
                Ok(())
            }
        }
    }

    /// Replaces `items` by some that nothing in the queue can improve, and says whether there are any. Once it
    /// has said no, it is ready for another search.
    #[inline(always)]
    pub(super) fn pop_nearest(&mut self, items: &mut Vec<T>) -> Result<bool> {
        items.clear();
        match self {
            Self::ByInterval { heap, .. } => heap.pop_least(items)?,
            Self::Exact(heap) => {
                if let Some(Reverse((_, _, item))) = heap.pop() {
                    memory::push(items, item)?;
                }
            }
        }
        Ok(!items.is_empty())
    }
}
