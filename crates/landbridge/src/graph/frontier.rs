//! The queue of Dijkstra's algorithm.
//!
//! Whether an offer is an improvement cannot be predicted, and a wrong guess costs the processor more than the
//! offer does. So offers are noted without a branch, and the good ones enter the heap when it is next used.
//!
//! Most offers are to nodes that will be settled with an ancestor before their turn. So only the lesser offers enter
//! the heap. The others wait in a list, from which the settled are dropped whenever the heap runs out.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::hint::select_unpredictable;

use crate::graph::adjacency::Adjacency;
use crate::graph::kernel::{ENDLESS, Ticks};
use landbridge_support::error::Result;
use landbridge_support::memory;

/// The bar is raised to the least of so many waiting offers, or past them all if they are few.
const SAMPLE: usize = 4;
const FEW: usize = 8;

/// Its items are the nodes of a graph, or their positions in a tree.
pub(super) struct Frontier {
    /// The least that has been offered to each item.
    lengths: Vec<Ticks>,
    /// The first `improved_count` are the items of the good offers, and the first `queued_count` of those
    /// have entered the queue. No arc makes two good offers in one search.
    improved: Vec<u32>,
    improved_count: usize,
    queued_count: usize,
    /// An entry is a length and then an item.
    queue: BinaryHeap<Reverse<u128>>,
    /// No entry of the queue is longer than this, and the first `waiting_count` of `waiting` were all offered more.
    bar: Ticks,
    waiting: Vec<u32>,
    waiting_count: usize,
}

impl Frontier {
    pub(super) fn new(graph: &Adjacency) -> Result<Self> {
        Ok(Self {
            lengths: memory::collect(std::iter::repeat_n(ENDLESS, graph.node_count()))?,
            improved: memory::zeroed(2 * graph.link_count() + 2)?,
            improved_count: 0,
            queued_count: 0,
            queue: memory::with_capacity(2 * graph.link_count() + 1)?.into(),
            bar: 0,
            waiting: memory::zeroed(2 * graph.link_count() + 2)?,
            waiting_count: 0,
        })
    }

    #[inline(always)]
    pub(super) fn length(&self, item: usize) -> Ticks {
        self.lengths[item]
    }

    /// Says whether the offer was allowed and is the best so far.
    #[inline(always)]
    pub(super) fn offer_if(&mut self, is_allowed: bool, item: usize, length: Ticks) -> bool {
        let known = &mut self.lengths[item];
        let is_better = is_allowed & (length < *known);
        *known = select_unpredictable(is_better, length, *known);
        self.improved[self.improved_count] = item as u32;
        self.improved_count += usize::from(is_better);
        is_better
    }

    /// The unsettled item with the least length, and that length; the first of equals.
    #[inline(always)]
    pub(super) fn pop(&mut self, is_settled: impl Fn(usize) -> bool) -> Option<(Ticks, usize)> {
        for index in self.queued_count..self.improved_count {
            self.queue_or_keep(self.improved[index]);
        }
        self.queued_count = self.improved_count;
        loop {
            match self.queue.pop() {
                Some(Reverse(entry)) if is_settled(entry as u32 as usize) => {}
                Some(Reverse(entry)) => return Some(((entry >> 64) as Ticks, entry as u32 as usize)),
                None if self.waiting_count == 0 => return None,
                None => self.raise_bar(&is_settled),
            }
        }
    }

    #[inline(always)]
    fn queue_or_keep(&mut self, item: u32) {
        let length = self.lengths[item as usize];
        if length <= self.bar {
            self.queue.push(Reverse(u128::from(length) << 64 | u128::from(item)));
        } else {
            self.waiting[self.waiting_count] = item;
            self.waiting_count += 1;
        }
    }

    fn raise_bar(&mut self, is_settled: impl Fn(usize) -> bool) {
        let mut count = 0;
        for index in 0..std::mem::take(&mut self.waiting_count) {
            let item = self.waiting[index];
            self.waiting[count] = item;
            count += usize::from(!is_settled(item as usize));
        }
        let sample = self.waiting[..count].iter().step_by(count / SAMPLE + 1);
        let least = sample.fold(ENDLESS, |least, &item| least.min(self.lengths[item as usize]));
        self.bar = if count > FEW { least } else { ENDLESS };
        (0..count).for_each(|index| self.queue_or_keep(self.waiting[index]));
    }

    #[inline(always)]
    pub(super) fn clear(&mut self) {
        for &item in &self.improved[..self.improved_count] {
            self.lengths[item as usize] = ENDLESS;
        }
        self.improved_count = 0;
        self.queued_count = 0;
        self.queue.clear();
        self.bar = 0;
        self.waiting_count = 0;
    }
}
