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

/// Which cells touch. It governs regions, the steps of a bridge, and the regions that a gap cell would join.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Default)]
#[non_exhaustive]
pub enum Connectivity {
    /// Cells that share a side.
    #[default]
    Four,
    /// Cells that share a side or a corner. A step may pass between two blocked cells that meet at a corner.
    Eight,
}

/// Steps as (down, across). The sides come first, and `index ^ 1` is the opposite step.
pub(crate) const STEPS: [(i32, i32); 8] =
    [(-1, 0), (1, 0), (0, -1), (0, 1), (-1, -1), (1, 1), (-1, 1), (1, -1)];

impl Connectivity {
    /// The neighbours of a cell: 4 or 8.
    pub fn neighbours(self) -> usize {
        match self {
            Self::Four => 4,
            Self::Eight => 8,
        }
    }
}

/// A position, ordered as a scan meets it. One step off the map wraps to a position far outside it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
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
}
