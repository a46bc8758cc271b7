//! Numbering the members of a set: the cells within reach, or the nodes that a part of a graph keeps.

use landbridge_support::bit_set::BitSet;
use landbridge_support::error::Result;
use landbridge_support::{bits, memory};

/// A set of fewer than 2³² numbers, which finds a member's rank in constant time.
pub(super) struct Ranked {
    set: BitSet,
    /// For each word of the set, and for its end, the members before it.
    before: Vec<u32>,
}

impl Ranked {
    pub(super) fn new(set: BitSet) -> Result<Self> {
        let running_counts = set.words().iter().scan(0, |count, word| {
            *count += word.count_ones();
            Some(*count)
        });
        Ok(Self { before: memory::gather([0].into_iter().chain(running_counts))?, set })
    }

    pub(super) fn len(&self) -> usize {
        self.before[self.before.len() - 1] as usize
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = usize> {
        self.set.iter()
    }

    #[inline(always)]
    pub(super) fn count_below(&self, number: usize) -> u32 {
        let word = self.set.words().get(number / 64).copied().unwrap_or(0);
        self.before[number / 64] + (word & ((1 << (number % 64)) - 1)).count_ones()
    }

    /// The rank of a number that is a member.
    #[inline(always)]
    pub(super) fn rank(&self, number: usize) -> Option<u32> {
        self.set.contains(number).then(|| self.count_below(number))
    }

    /// The member of a rank.
    pub(super) fn member(&self, rank: u32) -> usize {
        let index = self.before.partition_point(|&before| before <= rank) - 1;
        let bit = bits::ones(self.set.words()[index]).nth((rank - self.before[index]) as usize);
        index * 64 + bit.expect("the rank is below the length")
    }
}
