//! The order of bridges, in which no two are equal.
//!
//! That makes each pair's shortest bridge, and the minimum spanning forest, unique. So neither the order of a
//! search nor its division among threads can change an answer.

use std::cmp::Ordering;

use crate::bridges::euclidean::bounds::Bounds;
use crate::bridges::span::Span;
use crate::grid::cell::At;

/// What bridges are compared by, field by field.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(super) struct Rank {
    pub(super) squared_length: f64,
    /// The rows plus the columns between its ends. Of the cells that share a corner, this prefers those that
    /// face each other.
    pub(super) steps: u32,
    /// The two ends, in scan order.
    pub(super) ends: [At; 2],
}

impl Rank {
    /// The rank of the bridge between two cells. For larger rectangles no field is above that of any bridge
    /// between them, so neither is the rank.
    #[inline(always)]
    pub(super) fn new(squared_length: f64, a: Bounds, b: Bounds) -> Self {
        let [rows, cols] = a.apart(b);
        Self { squared_length, steps: rows + cols, ends: [a.first.min(b.first), a.first.max(b.first)] }
    }

    /// The rank of a bridge whose length is still squared.
    #[inline(always)]
    pub(super) fn of(span: &Span) -> Self {
        Self::new(span.length, Bounds::of(span.start), Bounds::of(span.end))
    }

    /// The same order, as integers. The bits of a length sort as it does, since none is negative.
    #[inline(always)]
    fn key(self) -> (u128, u128) {
        let [first, last] = self.ends.map(|at| u128::from(at.row) << 32 | u128::from(at.col));
        (u128::from(self.squared_length.to_bits()) << 32 | u128::from(self.steps), first << 64 | last)
    }
}

/// The order of bridges whose lengths are still squared.
#[inline(always)]
pub(super) fn by_rank(a: &Span, b: &Span) -> Ordering {
    Rank::of(a).key().cmp(&Rank::of(b).key())
}
