//! The priority queue of every search here.
//!
//! The start gives new parts of its tree keys below the last one popped, which a radix heap cannot take.
//! A binary heap can, but wastes comparisons: with whole costs, thousands of nodes wait under two or three
//! keys. So nodes of one key share a bucket, found by hashing the key, and the heap holds one entry for the
//! bucket. A node whose bucket is in use by another key goes into the heap by itself.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::steiner::graph::Node;
use landbridge_support::error::Result;
use landbridge_support::memory;

const BUCKET_BITS: u32 = 6;

/// Nodes by key, least first.
pub(super) struct Queue<T = Node> {
    /// `None` stands for all the nodes in the bucket of its key.
    heap: BinaryHeap<Reverse<(u64, Option<T>)>>,
    buckets: [(u64, Vec<T>); 1 << BUCKET_BITS],
}

impl<T: Ord> Default for Queue<T> {
    fn default() -> Self {
        Self { heap: BinaryHeap::new(), buckets: std::array::from_fn(|_| (0, Vec::new())) }
    }
}

impl<T: Ord + Copy> Queue<T> {
    #[inline(always)]
    pub(super) fn push(&mut self, key: u64, node: T) -> Result<()> {
        let (bucket_key, nodes) = &mut self.buckets[bucket_of(key)];
        if nodes.is_empty() {
            *bucket_key = key;
            memory::push(nodes, node)?;
            self.push_on_heap(key, None)
        } else if *bucket_key == key {
            memory::push(nodes, node)
        } else {
            self.push_on_heap(key, Some(node))
        }
    }

    #[inline(always)]
    pub(super) fn pop(&mut self) -> Option<(u64, T)> {
        let Reverse((key, alone)) = *self.heap.peek()?;
        let nodes = &mut self.buckets[bucket_of(key)].1;
        let node = alone.or_else(|| nodes.pop())?;
        if alone.is_some() || nodes.is_empty() {
            self.heap.pop();
        }
        Some((key, node))
    }

    pub(super) fn clear(&mut self) {
        for Reverse((key, _)) in self.heap.drain() {
            self.buckets[bucket_of(key)].1.clear();
        }
    }

    fn push_on_heap(&mut self, key: u64, node: Option<T>) -> Result<()> {
        self.heap.try_reserve(1).map_err(|_| memory::out_of_memory::<(u64, T)>(self.heap.len()))?;
        self.heap.push(Reverse((key, node)));
        Ok(())
    }
}

/// Fibonacci hashing, which spreads the multiples of any step.
#[inline(always)]
fn bucket_of(key: u64) -> usize {
    (key.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> (64 - BUCKET_BITS)) as usize
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pops_as_a_sorted_list_would() -> Result<()> {
        let mut rng = fastrand::Rng::with_seed(1);
        let mut queue = Queue::default();
        for key_count in [3, 100, 10_000] {
            let mut waiting = std::collections::BTreeSet::new();
            for node in 0..2000 {
                let key = rng.u64(0..key_count);
                queue.push(key, node)?;
                waiting.insert((key, node));
                if rng.u8(0..3) == 0 {
                    let popped = queue.pop().unwrap();
                    assert_eq!(popped.0, waiting.first().unwrap().0);
                    assert!(waiting.remove(&popped));
                }
            }
            queue.clear();
            assert_eq!(queue.pop(), None);
        }
        Ok(())
    }
}
