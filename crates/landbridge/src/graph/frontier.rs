//! The queue of a search for detours.
//!
//! Whether an offer is an improvement cannot be predicted, and a wrong guess costs the processor more than the
//! offer does. So offers are noted without a branch, and the good ones enter the heap when it is next used.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::hint::select_unpredictable;

use crate::graph::adjacency::Adjacency;
use crate::graph::tree::{entry, parts};
use landbridge_support::error::Result;
use landbridge_support::memory;

pub(super) struct Frontier {
    /// The least that has been offered to each position.
    detours: Vec<f64>,
    /// The first `improved_count` are the positions of the good offers, and the first `queued_count` of those
    /// have entered the queue. No arc makes two good offers in one search.
    improved: Vec<u32>,
    improved_count: usize,
    queued_count: usize,
    queue: BinaryHeap<Reverse<u128>>,
}

impl Frontier {
    pub(super) fn new(graph: &Adjacency) -> Result<Self> {
        Ok(Self {
            detours: memory::collect(std::iter::repeat_n(f64::INFINITY, graph.node_count()))?,
            improved: memory::zeroed(2 * graph.link_count() + 1)?,
            improved_count: 0,
            queued_count: 0,
            queue: memory::with_capacity(2 * graph.link_count())?.into(),
        })
    }

    #[inline(always)]
    pub(super) fn detour(&self, position: usize) -> f64 {
        self.detours[position]
    }

    #[inline(always)]
    pub(super) fn offer_if(&mut self, is_allowed: bool, position: u32, detour: f64) {
        // The bits of detours sort as the detours do, and integers are chosen between without a branch.
        let known = &mut self.detours[position as usize];
        let is_better = is_allowed & (detour.to_bits() < known.to_bits());
        *known = f64::from_bits(select_unpredictable(is_better, detour.to_bits(), known.to_bits()));
        self.improved[self.improved_count] = position;
        self.improved_count += usize::from(is_better);
    }

    /// The least detour that is queued, with its position. A position may come more than once.
    #[inline(always)]
    pub(super) fn pop(&mut self) -> Option<(f64, usize)> {
        for &position in &self.improved[self.queued_count..self.improved_count] {
            self.queue.push(entry(self.detours[position as usize], position));
        }
        self.queued_count = self.improved_count;
        self.queue.pop().map(parts).map(|(detour, position)| (detour, position as usize))
    }

    #[inline(always)]
    pub(super) fn clear(&mut self) {
        for &position in &self.improved[..self.improved_count] {
            self.detours[position as usize] = f64::INFINITY;
        }
        self.improved_count = 0;
        self.queued_count = 0;
        self.queue.clear();
    }
}
