//! Which cells touch, and the steps between them.

/// Which cells touch. It governs regions, the steps of a bridge, and the regions that a gap cell would join.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Default)]
pub enum Connectivity {
    /// Cells that share a side.
    #[default]
    Four,
    /// Cells that share a side or a corner.
    Eight,
}

/// Steps as (down, across). The sides come first, and `index ^ 1` is the opposite step.
pub const STEPS: [(i32, i32); 8] = [(-1, 0), (1, 0), (0, -1), (0, 1), (-1, -1), (1, 1), (-1, 1), (1, -1)];

impl Connectivity {
    /// The neighbours of a cell: 4 or 8.
    pub fn neighbours(self) -> usize {
        match self {
            Self::Four => 4,
            Self::Eight => 8,
        }
    }
}
