//! Kruskal's algorithm for bridges that turn up in scan order, and whose lengths are counts of cells.
//!
//! Plainly: keep them all, sort them by length, and take each that joins two groups. Three tricks save most
//! of the keeping and the sorting. None changes the answer, in which the first of equals is taken.
//!
//! - A bridge of the least possible length is taken at once, since it would be first in the order anyway.
//! - The others are sorted a few thousand at a time, while they are in the cache, into batches of one length.
//!   Only the batches are sorted at the end.
//! - While more than two are waiting for each region, those few thousand are thinned: first by the [`Recent`]
//!   bridges of the same pairs, and then to their own minimum spanning forest. Each that is dropped is the
//!   longest bridge of a cycle, and so is not in the forest of the whole map.

use std::ops::Range;

use crate::bridges::forest::Forest;
use crate::bridges::sweep::candidates::{Candidate, Candidates, Lengths, move_to_front};
use crate::bridges::sweep::recent::Recent;
use crate::regions::Regions;
use landbridge_support::error::Result;
use landbridge_support::job::Job;
use landbridge_support::sorting::counting_sort;
use landbridge_support::{memory, union_find};

pub(super) struct Kruskal<'a> {
    regions: &'a Regions,
    forest: &'a mut Forest,
    lengths: Lengths,
    recent: Recent,
    unsorted: Candidates,
    regions_met: usize,
    /// A union-find over the forest's groups, in which each is alone between one sorting and the next.
    trial_groups: Vec<u32>,
    /// The candidates that must wait until all the shorter ones are known.
    waiting: Vec<Candidate>,
    /// The ranges of `waiting` that have one length.
    batches: Vec<(u32, Range<usize>)>,
}

impl<'a> Kruskal<'a> {
    pub(super) fn new(regions: &'a Regions, forest: &'a mut Forest, lengths: Lengths) -> Self {
        Self {
            regions,
            forest,
            lengths,
            recent: Recent::default(),
            unsorted: Candidates::default(),
            regions_met: 0,
            trial_groups: Vec::new(),
            waiting: Vec::new(),
            batches: Vec::new(),
        }
    }

    pub(super) fn add(&mut self, candidates: &[Candidate]) -> Result<()> {
        let least = self.lengths.least;
        // Enough to make long batches, and to come from enough rows for cycles to close.
        let most_unsorted = (4 * self.regions.grid.cols()).clamp(1 << 14, 1 << 20);
        for candidates in candidates.chunks(BLOCK) {
            let mut shortest = Picks::default();
            let mut longer = self.unsorted.room_for(candidates.len())?;
            for (index, &candidate) in candidates.iter().enumerate() {
                let is_shortest = candidate.length() == least;
                shortest.push_if(index, is_shortest);
                longer.push_if(candidate, !is_shortest);
            }
            drop(longer);
            shortest.join(candidates, self.forest);
            if self.unsorted.as_slice().len() >= most_unsorted {
                self.sort_into_batches()?;
            }
        }
        Ok(())
    }

    fn sort_into_batches(&mut self) -> Result<()> {
        // Longer ones are rare, and are sorted by comparing them.
        const COUNTED: usize = 255;
        let Some(&Candidate(_, latest)) = self.unsorted.as_slice().last() else { return Ok(()) };
        // Regions are numbered in scan order, so at least this many have been met.
        self.regions_met = self.regions_met.max(latest.region as usize);
        self.unsorted.retain(|Candidate(a, b)| self.forest.may_be_apart(a.region, b.region));
        let is_crowded = self.waiting.len() + self.unsorted.as_slice().len() > 2 * self.regions_met;
        if is_crowded {
            self.unsorted.retain(|candidate| self.recent.improves(candidate));
        }

        let mut start = self.waiting.len();
        let key = |candidate: &Candidate| COUNTED.min(candidate.length() as usize);
        counting_sort(self.unsorted.as_slice(), COUNTED + 1, key, &mut self.waiting)?;
        self.unsorted.clear();
        let new = &mut self.waiting[start..];
        let counted = new.partition_point(|candidate| key(candidate) < COUNTED);
        new[counted..].sort_by_key(Candidate::length);
        if is_crowded {
            self.drop_cycles(start)?;
        }
        while let Some(first) = self.waiting.get(start) {
            let end = start + self.waiting[start..].partition_point(|other| other.length() == first.length());
            memory::push(&mut self.batches, (first.length(), start..end))?;
            start = end;
        }
        Ok(())
    }

    /// Of the waiting candidates from `start` on, which are sorted, keeps only their minimum spanning forest.
    fn drop_cycles(&mut self, start: usize) -> Result<()> {
        if self.trial_groups.is_empty() {
            self.trial_groups = union_find::singletons(self.regions.count() as usize + 1)?;
        }
        let trial = &mut self.trial_groups[..];
        let kept = move_to_front(&mut self.waiting[start..], |Candidate(a, b)| {
            let a = union_find::find(trial, self.forest.group_of(a.region));
            let b = union_find::find(trial, self.forest.group_of(b.region));
            trial[a.max(b) as usize] = a.min(b);
            a != b
        });
        self.waiting.truncate(start + kept);
        for end in self.waiting[start..].iter().flat_map(|Candidate(a, b)| [a, b]) {
            let group = self.forest.group_of(end.region);
            trial[group as usize] = group;
        }
        Ok(())
    }

    /// Completes the forest, once all have been added.
    pub(super) fn finish(mut self) -> Result<()> {
        self.sort_into_batches()?;
        let job = Job::new(self.regions.control(), "choosing bridges", self.waiting.len());
        self.batches.sort_by_key(|&(length, _)| length);
        let mut unreported = 0;
        for candidates in self.batches.into_iter().flat_map(|(_, batch)| self.waiting[batch].chunks(BLOCK)) {
            let mut needed = Picks::default();
            for (index, Candidate(a, b)) in candidates.iter().enumerate() {
                needed.push_if(index, self.forest.may_be_apart(a.region, b.region));
            }
            needed.join(candidates, self.forest);
            if self.forest.is_complete() {
                break;
            }
            unreported += candidates.len();
            if unreported >= 1 << 14 {
                job.advance(std::mem::take(&mut unreported))?;
            }
        }
        Ok(())
    }
}

/// The candidates that are filtered before any of them is joined.
const BLOCK: usize = 256;

/// The indices of some of a block's candidates. They are picked with no branch, since it could not be
/// guessed.
struct Picks {
    indices: [u8; BLOCK],
    len: usize,
}

impl Default for Picks {
    fn default() -> Self {
        Self { indices: [0; BLOCK], len: 0 }
    }
}

impl Picks {
    #[inline(always)]
    fn push_if(&mut self, index: usize, is_picked: bool) {
        self.indices[self.len % BLOCK] = index as u8;
        self.len += usize::from(is_picked);
    }

    #[inline(always)]
    fn join(&self, block: &[Candidate], forest: &mut Forest) {
        for &index in &self.indices[..self.len] {
            forest.join(block[usize::from(index)].span());
        }
    }
}
