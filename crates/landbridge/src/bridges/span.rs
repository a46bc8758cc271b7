//! The ends and the length of a bridge, which are all that a search keeps of it.

use crate::grid::cell::At;

/// A bridge without its cells.
#[derive(Debug, Clone, Copy)]
pub(super) struct Span {
    pub(super) from: u32,
    pub(super) to: u32,
    pub(super) start: At,
    pub(super) end: At,
    pub(super) length: f64,
}

impl Span {
    #[inline(always)]
    pub(super) fn reversed(self) -> Self {
        Self { from: self.to, to: self.from, start: self.end, end: self.start, length: self.length }
    }

    /// The two ends, in scan order.
    pub(super) fn ends(&self) -> [At; 2] {
        [self.start.min(self.end), self.start.max(self.end)]
    }
}
