//! The bridges that the sweep offers.

use crate::bridges::span::Span;
use crate::grid::cell::At;
use landbridge_support::error::Result;
use landbridge_support::memory;

/// A land cell and its region.
#[derive(Clone, Copy, bytemuck::Zeroable)]
pub(super) struct Endpoint {
    pub(super) at: At,
    pub(super) region: u32,
}

/// A bridge. Few are taken, so it holds what the choice looks at, and its start is worked out from that.
#[derive(Clone, Copy, bytemuck::Zeroable)]
pub(super) struct Candidate {
    /// The region of the start, which comes before the end in scan order.
    pub(super) from: u32,
    pub(super) end: Endpoint,
    pub(super) length: u32,
    /// The column of the start, less that of the end.
    pub(super) across: i32,
}

impl Candidate {
    #[inline(always)]
    pub(super) fn span(&self) -> Span {
        let Self { from, end: Endpoint { at: end, region: to }, length, across } = *self;
        let start = At {
            row: end.row - (length + 1 - across.unsigned_abs()),
            col: end.col.wrapping_add_signed(across),
        };
        Span { from, to, start, end, length: length.into() }
    }
}

/// The least and the greatest length of the bridges that are wanted.
#[derive(Clone, Copy)]
pub(super) struct Lengths {
    pub(super) least: u32,
    pub(super) greatest: u32,
}

impl Lengths {
    pub(super) fn new(least: u64, greatest: f64) -> Self {
        Self { least: u32::try_from(least.max(1)).unwrap_or(u32::MAX), greatest: greatest as u32 }
    }

    /// There must be some. A length that is too short then wraps to one that is too long.
    #[inline(always)]
    fn contains(self, length: u32) -> bool {
        length.wrapping_sub(self.least) <= self.greatest - self.least
    }
}

/// A list that is filtered as it is filled, with no branch: each item is written, and only counted if it is
/// kept.
#[derive(Default)]
pub(super) struct Candidates {
    slots: Vec<Candidate>,
    len: usize,
}

impl Candidates {
    #[inline(always)]
    pub(super) fn room_for(&mut self, more: usize) -> Result<Room<'_>> {
        if self.slots.len() < self.len + more {
            self.grow(self.len + more)?;
        }
        Ok(Room { slots: &mut self.slots, len: self.len, total: &mut self.len })
    }

    #[cold]
    fn grow(&mut self, room: usize) -> Result<()> {
        let more = (room - self.slots.len()).max(256);
        memory::reserve(&mut self.slots, more)?;
        self.slots.resize(self.slots.len() + more, bytemuck::Zeroable::zeroed());
        Ok(())
    }

    #[inline(always)]
    pub(super) fn as_slice(&self) -> &[Candidate] {
        &self.slots[..self.len]
    }

    #[inline(always)]
    pub(super) fn clear(&mut self) {
        self.len = 0;
    }
}

/// The end of a list of candidates. It counts in a register, and tells the list when it is dropped.
pub(super) struct Room<'a> {
    slots: &'a mut [Candidate],
    len: usize,
    total: &'a mut usize,
}

impl Room<'_> {
    /// Appends a bridge if it joins two regions and has one of these lengths.
    #[inline(always)]
    pub(super) fn offer(&mut self, candidate: Candidate, lengths: Lengths) {
        self.slots[self.len] = candidate;
        self.len +=
            usize::from((candidate.from != candidate.end.region) & lengths.contains(candidate.length));
    }
}

impl Drop for Room<'_> {
    #[inline(always)]
    fn drop(&mut self) {
        *self.total = self.len;
    }
}

/// Moves the candidates for which `keep` is true to the front, in order and with no branch, and drops the rest. Those
/// before `start` are all kept.
#[inline(always)]
pub(super) fn retain_from(
    candidates: &mut Vec<Candidate>,
    start: usize,
    mut keep: impl FnMut(&Candidate) -> bool,
) {
    let (slots, mut kept) = (&mut candidates[..], start);
    for index in start..slots.len() {
        let candidate = slots[index];
        slots[kept] = candidate;
        kept += usize::from(keep(&candidate));
    }
    candidates.truncate(kept);
}
