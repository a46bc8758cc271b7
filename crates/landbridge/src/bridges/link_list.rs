//! Gathering links from tasks that may each find a bridge of the same pair of regions.

use std::cmp::Ordering;

use crate::bridges::link_count::LinkCount;
use crate::bridges::span::Span;
use landbridge_support::error::{MAX_LINKS, Result};
use landbridge_support::memory;

pub(super) struct LinkList<'a> {
    count: &'a LinkCount,
    /// Of two bridges of one pair, the lesser is kept.
    compare: fn(&Span, &Span) -> Ordering,
    spans: Vec<Span>,
    /// So many spans at the start are of different pairs, and have been counted.
    counted: usize,
}

impl<'a> LinkList<'a> {
    pub(super) fn new(count: &'a LinkCount, compare: fn(&Span, &Span) -> Ordering) -> Self {
        Self { count, compare, spans: Vec::new(), counted: 0 }
    }

    /// Adds bridges, each from its lower-numbered region.
    pub(super) fn add(&mut self, spans: &[Span]) -> Result<()> {
        memory::append(&mut self.spans, spans)?;
        // Sorting is slow, so it is done only often enough to refuse too many links before they fill the
        // memory.
        if self.spans.len() - self.counted > MAX_LINKS / 3 { self.drop_repeats() } else { Ok(()) }
    }

    /// One bridge for each pair.
    pub(super) fn finish(mut self) -> Result<Vec<Span>> {
        self.drop_repeats()?;
        Ok(self.spans)
    }

    fn drop_repeats(&mut self) -> Result<()> {
        let pair = |span: &Span| u64::from(span.from) << 32 | u64::from(span.to);
        self.spans.sort_unstable_by_key(pair);
        self.spans.dedup_by(|later, kept| {
            let is_repeat = pair(later) == pair(kept);
            if is_repeat && (self.compare)(later, kept).is_lt() {
                *kept = *later;
            }
            is_repeat
        });
        let new = self.spans.len() - self.counted;
        self.counted = self.spans.len();
        self.count.add(new)
    }
}
