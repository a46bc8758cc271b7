//! Sorting and queueing without comparisons, which on these inputs are what takes the time.

use crate::{Result, memory};

/// Appends `items` to `sorted` in the order of their keys, which are below `key_count`. Equals keep their order.
#[inline(always)]
pub(super) fn counting_sort<T: Copy>(
    items: &[T],
    key_count: usize,
    key: impl Fn(&T) -> usize,
    sorted: &mut Vec<T>,
) -> Result<()> {
    let mut places = memory::zeroed::<usize>(key_count)?;
    items.iter().for_each(|item| places[key(item)] += 1);
    let mut next = sorted.len();
    places.iter_mut().for_each(|place| next += std::mem::replace(place, next));
    memory::reserve(sorted, items.len())?;
    sorted.extend_from_slice(items);
    for item in items {
        let place = &mut places[key(item)];
        sorted[*place] = *item;
        *place += 1;
    }
    Ok(())
}

/// A priority queue, least key first, in which no key is pushed that is less than the last one popped
/// (Ahuja et al. 1990). An item waits in the bucket of the highest bit in which its key differs from that.
pub(super) struct RadixHeap<T> {
    last: u64,
    buckets: [Vec<(u64, T)>; 65],
}

impl<T> RadixHeap<T> {
    pub(super) fn new() -> Self {
        Self { last: 0, buckets: std::array::from_fn(|_| Vec::new()) }
    }

    #[inline(always)]
    pub(super) fn push(&mut self, key: u64, item: T) -> Result<()> {
        memory::push(&mut self.buckets[64 - (key ^ self.last).leading_zeros() as usize], (key, item))
    }

    #[inline(always)]
    pub(super) fn pop(&mut self) -> Result<Option<(u64, T)>> {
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
