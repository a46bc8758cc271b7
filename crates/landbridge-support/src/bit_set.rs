//! A set of small numbers at one bit each, which can also be changed and searched a range at a time.

use std::ops::Range;

use crate::error::Result;
use crate::{bits, memory};

pub struct BitSet(Vec<u64>);

impl BitSet {
    /// An empty set for the numbers below `len`.
    pub fn new(len: usize) -> Result<Self> {
        memory::zeroed(len.div_ceil(64)).map(Self)
    }

    /// The `members`, which are below `len`.
    pub fn of(len: usize, members: impl Iterator<Item = usize>) -> Result<Self> {
        let mut set = Self::new(len)?;
        members.for_each(|member| set.insert(member));
        Ok(set)
    }

    pub fn try_clone(&self) -> Result<Self> {
        memory::collect(self.0.iter().copied()).map(Self)
    }

    pub fn words(&self) -> &[u64] {
        &self.0
    }

    /// The members, rising.
    pub fn iter(&self) -> impl Iterator<Item = usize> {
        self.0.iter().enumerate().flat_map(|(index, &word)| bits::ones(word).map(move |bit| 64 * index + bit))
    }

    #[inline(always)]
    pub fn insert(&mut self, number: usize) {
        self.0[number / 64] |= 1 << (number % 64);
    }

    pub fn remove(&mut self, number: usize) {
        self.0[number / 64] &= !(1 << (number % 64));
    }

    #[inline(always)]
    pub fn contains(&self, number: usize) -> bool {
        self.0[number / 64] >> (number % 64) & 1 == 1
    }

    #[inline(always)]
    pub fn insert_all(&mut self, range: Range<usize>) {
        masks(range).for_each(|(index, mask)| self.0[index] |= mask);
    }

    #[inline(always)]
    pub fn remove_all(&mut self, range: Range<usize>) {
        masks(range).for_each(|(index, mask)| self.0[index] &= !mask);
    }

    /// The least member in a range.
    #[inline(always)]
    pub fn first_in(&self, range: Range<usize>) -> Option<usize> {
        masks(range).find_map(|(index, mask)| Some(64 * index + bits::ones(self.0[index] & mask).next()?))
    }
}

/// The words that a range covers, each with its bits of the range.
#[inline(always)]
fn masks(range: Range<usize>) -> impl Iterator<Item = (usize, u64)> {
    let words = range.start / 64..range.end.div_ceil(64);
    words.clone().map(move |index| {
        let from = if index == words.start { u64::MAX << (range.start % 64) } else { u64::MAX };
        let to = if index + 1 == words.end { bits::through((range.end - 1) % 64) } else { u64::MAX };
        (index, from & to)
    })
}
