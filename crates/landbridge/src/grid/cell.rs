//! What a cell is, and where.

use landbridge_support::connectivity::STEPS;
use landbridge_support::error::Result;
use landbridge_support::memory;

/// What a cell of a map is.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[repr(u8)]
#[non_exhaustive]
pub enum Cell {
    /// May be crossed by a bridge, or opened.
    Gap = 0,
    /// Part of a region.
    Land = 1,
    /// Neither crossed nor opened.
    Blocked = 2,
}

impl Cell {
    /// Land if `is_land`, and else gap.
    #[inline]
    pub fn land_if(is_land: bool) -> Self {
        if is_land { Self::Land } else { Self::Gap }
    }
}

/// A position, ordered as a scan meets it. One step off the map wraps to a position far outside it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, bytemuck::Zeroable)]
pub(crate) struct At {
    pub(crate) row: u32,
    pub(crate) col: u32,
}

impl At {
    #[inline]
    pub(crate) fn new(row: usize, col: usize) -> Self {
        Self { row: row as u32, col: col as u32 }
    }

    #[inline]
    pub(crate) fn pair(self) -> (usize, usize) {
        (self.row as usize, self.col as usize)
    }

    /// The neighbour in the direction `STEPS[step]`.
    #[inline]
    pub(crate) fn step(self, step: usize) -> Self {
        let (down, across) = STEPS[step];
        Self { row: self.row.wrapping_add_signed(down), col: self.col.wrapping_add_signed(across) }
    }

    /// The cells that some `steps` lead to in turn.
    pub(crate) fn walk(mut self, steps: &[u8]) -> Result<Vec<Self>> {
        memory::collect(steps.iter().map(|&step| {
            self = self.step(usize::from(step));
            self
        }))
    }
}
