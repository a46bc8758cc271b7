//! The minimum spanning forest that every route grows. Each offers its bridges in Kruskal's order, shortest first.

use std::hint::select_unpredictable;

use crate::bridges::span::Span;
use landbridge_support::error::Result;
use landbridge_support::{memory, union_find};

/// How much of the forest is wanted.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Goal {
    /// Only the shortest bridge is wanted.
    Shortest,
    Spanning,
}

/// The bridges chosen so far, and the groups of regions that they make.
pub(super) struct Forest {
    pub(super) goal: Goal,
    pub(super) max_length: f64,
    wanted: usize,
    groups: Vec<u32>,
    spans: Vec<Span>,
}

impl Forest {
    pub(super) fn new(region_count: u32, goal: Goal, max_length: f64) -> Result<Self> {
        let spanning = region_count.saturating_sub(1) as usize;
        let wanted = if goal == Goal::Shortest { spanning.min(1) } else { spanning };
        let spans = memory::with_capacity(wanted)?;
        let slots = region_count as usize + 1;
        Ok(Self { goal, max_length, wanted, groups: union_find::singletons(slots)?, spans })
    }

    #[inline(always)]
    pub(super) fn is_complete(&self) -> bool {
        self.spans.len() >= self.wanted
    }

    /// The number of bridges that would complete the forest.
    pub(super) fn missing(&self) -> usize {
        self.wanted - self.spans.len()
    }

    #[inline(always)]
    pub(super) fn group_of(&mut self, region: u32) -> u32 {
        union_find::find(&mut self.groups, region)
    }

    #[inline(always)]
    pub(super) fn are_apart(&mut self, a: u32, b: u32) -> bool {
        self.group_of(a) != self.group_of(b)
    }

    /// False only if two regions are of one group. It looks three parents up with no branch, so the processor can
    /// wait for the memory of many such tests at once.
    #[inline(always)]
    pub(super) fn may_be_apart(&self, a: u32, b: u32) -> bool {
        let parent = |region: u32| self.groups[region as usize];
        parent(parent(parent(a))) != parent(parent(parent(b)))
    }

    /// Takes a bridge that is known to be a shortest way out of a group, unless it is not needed.
    #[inline(always)]
    pub(super) fn join(&mut self, span: Span) -> bool {
        let (a, b) = (self.group_of(span.from), self.group_of(span.to));
        let is_taken = a != b && !self.is_complete() && span.length <= self.max_length;
        if is_taken {
            self.groups[a.max(b) as usize] = a.min(b);
            // Field by field: choosing between two whole spans would go through memory.
            let either = |a, b| select_unpredictable(span.from < span.to, a, b);
            let (from, to) = (span.from.min(span.to), span.from.max(span.to));
            let (start, end) = (either(span.start, span.end), either(span.end, span.start));
            self.spans.push(Span { from, to, start, end, length: span.length });
        }
        is_taken
    }

    /// Sorts the bridges by their lengths, for a route that has chosen them by another measure.
    pub(super) fn sort(&mut self) {
        self.spans
            .sort_unstable_by(|a, b| a.length.total_cmp(&b.length).then((a.from, a.to).cmp(&(b.from, b.to))));
    }

    pub(super) fn spans_mut(&mut self) -> &mut [Span] {
        &mut self.spans
    }

    pub(super) fn into_spans(self) -> Vec<Span> {
        self.spans
    }
}
