//! Kruskal's algorithm for bridges that turn up in scan order, and whose lengths are counts of cells.
//!
//! Plainly: keep them all, sort them by length, and take each that joins two groups. Three tricks save most
//! of the keeping and the sorting. None changes the answer, in which the first of equals is taken.
//!
//! - A bridge of the least possible length is taken at once, since it would be first in the order anyway.
//! - The others are dealt into a bucket for each length. After a few thousand, while they are in the cache, each
//!   bucket is put aside as a batch, without those that are already needless. Only the batches are sorted at the end.
//! - While more than two are waiting for each region, those few thousand are thinned: first by the [`Recent`]
//!   bridges of the same pairs, and then to their own minimum spanning forest. Each that is dropped is the
//!   longest bridge of a cycle, and so is not in the forest of the whole map.

use std::ops::Range;

use crate::bridges::forest::Forest;
use crate::bridges::sweep::candidates::{Candidate, Lengths, retain_from};
use crate::bridges::sweep::recent::Recent;
use crate::regions::Regions;
use landbridge_support::error::Result;
use landbridge_support::job::Job;
use landbridge_support::simd::fetch_ahead;
use landbridge_support::{bits, memory, union_find};

/// Each length from the least has a bucket, but the last takes all the rest, which are rare.
const BUCKETS: usize = 256;

/// The candidates that are filtered before any of them is joined.
const BLOCK: usize = 64;

pub(super) struct Kruskal<'a> {
    regions: &'a Regions,
    forest: &'a mut Forest,
    least_length: u32,
    recent: Recent,
    buckets: Box<[Vec<Candidate>; BUCKETS]>,
    /// The candidates in the buckets.
    dealt: usize,
    regions_met: usize,
    is_crowded: bool,
    /// A union-find over the forest's groups, in which each is alone between one thinning and the next.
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
            least_length: lengths.least,
            recent: Recent::default(),
            buckets: Box::new([const { Vec::new() }; BUCKETS]),
            dealt: 0,
            regions_met: 0,
            is_crowded: false,
            trial_groups: Vec::new(),
            waiting: Vec::new(),
            batches: Vec::new(),
        }
    }

    pub(super) fn add(&mut self, candidates: &[Candidate]) -> Result<()> {
        // Enough to make long batches, and to come from enough rows for cycles to close.
        let most_dealt = (4 * self.regions.grid.cols()).clamp(1 << 14, 1 << 20);
        for candidates in candidates.chunks(16 * BLOCK) {
            let (buckets, least) = (&mut *self.buckets, self.least_length);
            let mut deal = |candidate: &Candidate| {
                memory::push(&mut buckets[(BUCKETS - 1).min((candidate.length - least) as usize)], *candidate)
            };
            if self.is_crowded {
                for block in candidates.chunks(BLOCK) {
                    let improving = pick(block, |candidate| self.recent.improves(candidate));
                    self.dealt += bits::count(improving);
                    bits::ones(improving).try_for_each(|index| deal(&block[index]))?;
                }
            } else {
                self.dealt += candidates.len();
                candidates.iter().try_for_each(deal)?;
            }
            self.dealt -= buckets[0].len();
            join_all(self.forest, &buckets[0]);
            buckets[0].clear();
            // Regions are numbered in scan order, so at least this many have been met.
            self.regions_met = self.regions_met.max(candidates[candidates.len() - 1].end.region as usize);
            if self.dealt >= most_dealt {
                self.put_aside()?;
            }
        }
        Ok(())
    }

    /// Empties the buckets into batches.
    fn put_aside(&mut self) -> Result<()> {
        self.buckets[BUCKETS - 1].sort_by_key(|candidate| candidate.length);
        let mut start = self.waiting.len();
        memory::reserve(&mut self.waiting, std::mem::take(&mut self.dealt))?;
        for bucket in self.buckets.iter_mut() {
            for block in bucket.chunks(BLOCK) {
                match may_be_needed(self.forest, block) {
                    u64::MAX => self.waiting.extend_from_slice(block),
                    needed => self.waiting.extend(bits::ones(needed).map(|index| block[index])),
                }
            }
            bucket.clear();
        }
        self.is_crowded = self.waiting.len() > 2 * self.regions_met;
        if self.is_crowded {
            self.drop_cycles(start)?;
        }
        while let Some(first) = self.waiting.get(start) {
            let end = start + self.waiting[start..].partition_point(|other| other.length == first.length);
            memory::push(&mut self.batches, (first.length, start..end))?;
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
        retain_from(&mut self.waiting, start, |candidate| {
            let a = union_find::find(trial, self.forest.group_of(candidate.from));
            let b = union_find::find(trial, self.forest.group_of(candidate.end.region));
            trial[a.max(b) as usize] = a.min(b);
            a != b
        });
        for region in
            self.waiting[start..].iter().flat_map(|candidate| [candidate.from, candidate.end.region])
        {
            let group = self.forest.group_of(region);
            trial[group as usize] = group;
        }
        Ok(())
    }

    /// Completes the forest, once all have been added.
    pub(super) fn finish(mut self) -> Result<()> {
        self.put_aside()?;
        let job = Job::new(self.regions.control(), "choosing bridges", self.waiting.len());
        self.batches.sort_by_key(|&(length, _)| length);
        let mut unreported = 0;
        for candidates in
            self.batches.into_iter().flat_map(|(_, batch)| self.waiting[batch].chunks(16 * BLOCK))
        {
            join_all(self.forest, candidates);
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

/// Takes each of the candidates, in turn, that joins two groups.
fn join_all(forest: &mut Forest, candidates: &[Candidate]) {
    for block in candidates.chunks(BLOCK) {
        fetch_ahead(block);
        for index in bits::ones(may_be_needed(forest, block)) {
            forest.join(block[index].span());
        }
    }
}

/// Marks a block's candidates, but for most of those whose regions are joined already.
#[inline(always)]
fn may_be_needed(forest: &mut Forest, block: &[Candidate]) -> u64 {
    pick(block, |candidate| forest.may_be_apart(candidate.from, candidate.end.region))
}

/// Marks the candidates of a block that pass a test. There is no branch, since it could not be guessed.
#[inline(always)]
fn pick(block: &[Candidate], mut test: impl FnMut(&Candidate) -> bool) -> u64 {
    block.iter().zip(0..64).fold(0, |marks, (candidate, bit)| marks | u64::from(test(candidate)) << bit)
}
