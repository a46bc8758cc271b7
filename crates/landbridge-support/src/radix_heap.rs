//! A priority queue without comparisons, for Dijkstra's algorithm.

use crate::error::Result;
use crate::memory;

/// The keys of one block differ only in this many low bits.
const BLOCK_BITS: u32 = 6;

/// A priority queue, least key first, in which no key is pushed that is less than the last one popped.
///
/// Each key of the present block of 64 has a bucket of its own. An item of a later block waits in the bucket
/// of the highest bit in which its block differs from the present one (Ahuja et al. 1990). The lowest such
/// bucket holds the next block, and going on to that block moves every item of the bucket to a lower one.
pub struct RadixHeap<T> {
    block: u64,
    near: [Vec<T>; 1 << BLOCK_BITS],
    /// A bit for each near bucket that holds an item.
    occupied: u64,
    far: [Vec<(u64, T)>; 64 - BLOCK_BITS as usize],
    /// Likewise.
    occupied_far: u64,
}

impl<T> Default for RadixHeap<T> {
    fn default() -> Self {
        Self::new()
    }
}

impl<T> RadixHeap<T> {
    pub fn new() -> Self {
        Self {
            block: 0,
            near: std::array::from_fn(|_| Vec::new()),
            occupied: 0,
            far: std::array::from_fn(|_| Vec::new()),
            occupied_far: 0,
        }
    }

    #[inline(always)]
    pub fn push(&mut self, key: u64, item: T) -> Result<()> {
        if let Some(bit) = (key >> BLOCK_BITS ^ self.block).checked_ilog2() {
            self.occupied_far |= 1 << bit;
            return memory::push(&mut self.far[bit as usize], (key, item));
        }
        let bucket = key as usize % self.near.len();
        self.occupied |= 1 << bucket;
        memory::push(&mut self.near[bucket], item)
    }

    /// Replaces `items` by all those with the least key, in the order that they were pushed. If there are
    /// none, the heap starts again, and takes any key.
    pub fn pop_least(&mut self, items: &mut Vec<T>) -> Result<()> {
        items.clear();
        if self.occupied == 0 {
            self.go_to_next_block()?;
        }
        if let Some(bucket) = self.near.get_mut(self.occupied.trailing_zeros() as usize) {
            std::mem::swap(bucket, items);
            self.occupied &= self.occupied - 1;
        }
        Ok(())
    }

    fn go_to_next_block(&mut self) -> Result<()> {
        if self.occupied_far == 0 {
            self.block = 0;
            return Ok(());
        }
        let lowest = self.occupied_far.trailing_zeros() as usize;
        self.occupied_far &= self.occupied_far - 1;
        let mut items = std::mem::take(&mut self.far[lowest]);
        self.block = items.iter().fold(u64::MAX, |least, &(key, _)| least.min(key)) >> BLOCK_BITS;
        items.drain(..).try_for_each(|(key, item)| self.push(key, item))?;
        // Keeping every bucket at its greatest size would hold the queue many times over.
        items.shrink_to(1 << 16);
        self.far[lowest] = items;
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::*;

    #[test]
    fn items_come_out_by_key_and_then_in_order() {
        let mut rng = fastrand::Rng::with_seed(1990);
        let mut heap = RadixHeap::new();
        let mut items = Vec::new();
        for spread in [1, 5, 200, 1 << 50] {
            let mut expected = BTreeMap::<u64, Vec<u32>>::new();
            let mut last = 0;
            for round in 0.. {
                for _ in 0..if round < 300 { rng.usize(1..5) } else { 0 } {
                    let key = last + rng.u64(..spread);
                    let item = rng.u32(..);
                    heap.push(key, item).unwrap();
                    expected.entry(key).or_default().push(item);
                }
                heap.pop_least(&mut items).unwrap();
                let Some((key, least)) = expected.pop_first() else { break };
                assert_eq!(items, least);
                last = key;
            }
            assert!(items.is_empty());
        }
    }
}
