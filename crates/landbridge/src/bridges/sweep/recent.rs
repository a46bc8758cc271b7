//! A small cache of the pairs of regions that the sweep has just joined.
//!
//! Two coasts that face each other give a bridge in every row or column, and few of those are shorter than
//! all before.

use crate::bridges::sweep::candidates::Candidate;

const SLOT_BITS: u32 = 10;

/// For each slot, the last pair that fell in it, and that pair's least length since.
pub(super) struct Recent(Box<[(u64, u32); 1 << SLOT_BITS]>);

impl Default for Recent {
    fn default() -> Self {
        Self(Box::new([(0, 0); 1 << SLOT_BITS]))
    }
}

impl Recent {
    /// False only if an earlier bridge of the same pair was as short.
    #[inline(always)]
    pub(super) fn improves(&mut self, candidate: &Candidate) -> bool {
        // Fibonacci hashing: this is 2^64 over the golden ratio.
        const MIXER: u64 = 0x9e37_79b9_7f4a_7c15;
        let (a, b) = (candidate.from, candidate.end.region);
        let pair = u64::from(a.min(b)) << 32 | u64::from(a.max(b));
        let slot = &mut self.0[(pair.wrapping_mul(MIXER) >> (64 - SLOT_BITS)) as usize];
        let known = std::hint::select_unpredictable(slot.0 == pair, slot.1, u32::MAX);
        *slot = (pair, known.min(candidate.length));
        candidate.length < known
    }
}
