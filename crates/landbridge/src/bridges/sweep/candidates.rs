//! Kruskal's algorithm for bridges that turn up in scan order, and whose lengths are counts of cells.
//!
//! Plainly: keep them all, sort them by length, and take each that joins two groups. Two tricks save most of
//! the keeping and the sorting.
//!
//! - A bridge of the least possible length is taken at once. It would be first in the order anyway, and the
//!   groups that it joins make many longer bridges needless before those are stored.
//! - The others are sorted a few thousand at a time, while they are in the cache, into batches of one length.
//!   Only the batches are sorted at the end. Both sorts keep equals in scan order, which settles ties.

use std::ops::Range;

use crate::bridges::bridge::Span;
use crate::bridges::forest::{Forest, Goal};
use crate::grid::cell::At;
use crate::support::control::Control;
use crate::support::error::Result;
use crate::support::job::Job;
use crate::support::memory;
use crate::support::sorting::counting_sort;

/// The most candidates that are not yet in batches: few enough to stay in the cache, and enough to make long batches.
const UNSORTED: usize = 1 << 14;

/// A land cell and its region.
#[derive(Clone, Copy)]
pub(super) struct Endpoint {
    pub(super) at: At,
    pub(super) region: u32,
}

#[derive(Clone, Copy)]
struct Candidate {
    ends: [Endpoint; 2],
    length: u32,
}

impl Candidate {
    #[inline(always)]
    fn span(&self) -> Span {
        let [a, b] = self.ends;
        Span { from: a.region, to: b.region, start: a.at, end: b.at, length: self.length.into() }
    }
}

pub(super) struct Candidates<'a> {
    forest: &'a mut Forest,
    pub(super) min_length: u32,
    pub(super) max_length: u32,
    unsorted: Vec<Candidate>,
    /// Those that must wait until all the shorter ones are known, in batches of one length each.
    waiting: Vec<Candidate>,
    batches: Vec<(u32, Range<usize>)>,
}

impl<'a> Candidates<'a> {
    pub(super) fn new(forest: &'a mut Forest, min_length: u64) -> Self {
        Self {
            min_length: u32::try_from(min_length.max(1)).unwrap_or(u32::MAX),
            max_length: forest.max_length as u32,
            unsorted: Vec::new(),
            waiting: Vec::new(),
            batches: Vec::new(),
            forest,
        }
    }

    pub(super) fn are_needed(&self) -> bool {
        !self.forest.is_complete()
    }

    /// Takes a bridge, keeps it for later, or drops it.
    #[inline(always)]
    pub(super) fn offer(&mut self, ends: [Endpoint; 2], length: usize) -> Result<()> {
        let length = length as u32;
        if (ends[0].region == ends[1].region) | (length < self.min_length) | (length > self.max_length) {
            return Ok(());
        }
        if length == self.min_length {
            self.forest.join(Candidate { ends, length }.span());
            return Ok(());
        }
        if self.forest.goal == Goal::Shortest {
            self.max_length = length - 1;
        }
        self.unsorted.push(Candidate { ends, length });
        if self.unsorted.len() == UNSORTED { self.sort_into_batches() } else { Ok(()) }
    }

    /// Sorts the unsorted candidates that are still needed into batches.
    #[inline(never)]
    fn sort_into_batches(&mut self) -> Result<()> {
        // Longer ones are not sorted here, and mostly make a batch each.
        const COUNTED: usize = 255;
        let mut kept = 0;
        for index in 0..self.unsorted.len() {
            let [a, b] = self.unsorted[index].ends;
            self.unsorted[kept] = self.unsorted[index];
            kept += usize::from(self.forest.are_apart(a.region, b.region));
        }
        let mut start = self.waiting.len();
        let key = |candidate: &Candidate| COUNTED.min(candidate.length as usize);
        counting_sort(&self.unsorted[..kept], COUNTED + 1, key, &mut self.waiting)?;
        self.unsorted.clear();
        for batch in self.waiting[start..].chunk_by(|a, b| a.length == b.length) {
            memory::push(&mut self.batches, (batch[0].length, start..start + batch.len()))?;
            start += batch.len();
        }
        Ok(())
    }

    /// Completes the forest, once all have been offered.
    pub(super) fn choose(mut self, control: &Control) -> Result<()> {
        self.sort_into_batches()?;
        let job = Job::new(control, "choosing bridges", self.waiting.len());
        self.batches.sort_by_key(|&(length, _)| length);
        let candidates = self.batches.into_iter().flat_map(|(_, batch)| &self.waiting[batch]);
        for (step, candidate) in candidates.enumerate() {
            job.tick(step)?;
            if self.forest.join(candidate.span()) && self.forest.is_complete() {
                break;
            }
        }
        Ok(())
    }
}
