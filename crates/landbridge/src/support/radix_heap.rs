//! A priority queue without comparisons, for Dijkstra's algorithm.

use crate::support::error::Result;
use crate::support::memory;

/// A priority queue, least key first, in which no key is pushed that is less than the last one popped
/// (Ahuja et al. 1990). An item waits in the bucket of the highest bit in which its key differs from that.
pub(crate) struct RadixHeap<T> {
    last: u64,
    buckets: [Vec<(u64, T)>; 65],
}

impl<T> RadixHeap<T> {
    pub(crate) fn new() -> Self {
        Self { last: 0, buckets: std::array::from_fn(|_| Vec::new()) }
    }

    #[inline(always)]
    pub(crate) fn push(&mut self, key: u64, item: T) -> Result<()> {
        memory::push(&mut self.buckets[64 - (key ^ self.last).leading_zeros() as usize], (key, item))
    }

    #[inline(always)]
    pub(crate) fn pop(&mut self) -> Result<Option<(u64, T)>> {
        if let Some(first @ 1..) = self.buckets.iter().position(|bucket| !bucket.is_empty()) {
            let mut items = std::mem::take(&mut self.buckets[first]);
            self.last = items.iter().map(|&(key, _)| key).min().unwrap_or(self.last);
            items.drain(..).try_for_each(|(key, item)| self.push(key, item))?;
            // Keeping every bucket at its greatest size would hold the queue many times over.
            items.shrink_to(1 << 16);
            self.buckets[first] = items;
        }
        Ok(self.buckets[0].pop())
    }
}
