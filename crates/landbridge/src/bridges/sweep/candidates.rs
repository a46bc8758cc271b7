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

/// The two ends of a bridge, in scan order.
#[derive(Clone, Copy, bytemuck::Zeroable)]
pub(super) struct Candidate(pub(super) Endpoint, pub(super) Endpoint);

impl Candidate {
    #[inline(always)]
    pub(super) fn length(&self) -> u32 {
        let Self(Endpoint { at: a, .. }, Endpoint { at: b, .. }) = self;
        b.row - a.row + a.col.abs_diff(b.col) - 1
    }

    #[inline(always)]
    pub(super) fn span(&self) -> Span {
        let Self(a, b) = self;
        Span { from: a.region, to: b.region, start: a.at, end: b.at, length: self.length().into() }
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
    pub(super) fn retain(&mut self, keep: impl FnMut(&Candidate) -> bool) {
        self.len = move_to_front(&mut self.slots[..self.len], keep);
    }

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
    #[inline(always)]
    pub(super) fn push_if(&mut self, candidate: Candidate, is_kept: bool) {
        self.slots[self.len] = candidate;
        self.len += usize::from(is_kept);
    }

    /// Appends a bridge if it joins two regions and has one of these lengths.
    #[inline(always)]
    pub(super) fn offer(&mut self, first: Endpoint, last: Endpoint, lengths: Lengths) {
        let candidate = Candidate(first, last);
        let length = candidate.length();
        self.push_if(
            candidate,
            (first.region != last.region) & (length >= lengths.least) & (length <= lengths.greatest),
        );
    }
}

impl Drop for Room<'_> {
    #[inline(always)]
    fn drop(&mut self) {
        *self.total = self.len;
    }
}

/// Moves the candidates for which `keep` is true to the front, in order and with no branch, and counts them.
#[inline(always)]
pub(super) fn move_to_front(candidates: &mut [Candidate], mut keep: impl FnMut(&Candidate) -> bool) -> usize {
    let mut kept = 0;
    for index in 0..candidates.len() {
        let candidate = candidates[index];
        candidates[kept] = candidate;
        kept += usize::from(keep(&candidate));
    }
    kept
}
