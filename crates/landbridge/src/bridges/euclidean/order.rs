//! The order of the coast, which decides the shape of its tree.
//!
//! Each node of the tree holds the leaves whose keys share their first digits, in base 4. With the bits of
//! the row and the column interleaved (Morton's order) that is a quadtree. Other digits can be put among
//! those:
//!
//! ```text
//! class | position of the tile | region | position in the tile
//! ```
//!
//! The class comes first, so that each class has a tree of its own. The region is there only for links:
//! within a *tile* about as wide as the longest link, nearly every pair of regions is wanted, so each region
//! gets a subtree.

use crate::bridges::euclidean::leaves::SQUARE;
use crate::grid::cell::At;
use landbridge_support::error::MAX_SIDE;

const POSITION_BITS: u32 = 2 * MAX_SIDE.ilog2();

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Key(u128);

impl Key {
    pub(super) fn class(self) -> u32 {
        (self.0 >> (POSITION_BITS + u32::BITS)) as u32
    }

    /// Whether all but the digits of the position in a square are the same.
    pub(super) fn shares_square(self, other: Self) -> bool {
        (self.0 ^ other.0) >> (2 * SQUARE.ilog2()) == 0
    }
}

/// Cuts sorted items, which are not empty, where the first digit that is not the same in all of them changes.
/// That gives two to four parts, unless all the keys are the same.
pub(super) fn branches<T>(items: &[(Key, T)]) -> impl Iterator<Item = &[(Key, T)]> {
    let differences = items[0].0.0 ^ items[items.len() - 1].0.0;
    let shift = (differences | 1).ilog2() & !1;
    items.chunk_by(move |a, b| (a.0.0 ^ b.0.0) >> shift == 0)
}

#[derive(Clone, Copy, Default)]
pub(super) struct Order<'a> {
    /// For each region, from 1, a number that those of its class share.
    pub(super) classes: Option<&'a [u32]>,
    /// The side of a tile, if regions are kept apart: a power of two, and at least a square's.
    pub(super) tile: Option<usize>,
}

impl Order<'_> {
    #[inline(always)]
    pub(super) fn key(self, at: At, region: u32) -> Key {
        let class = self.classes.map_or(0, |classes| classes[region as usize]);
        let position = u128::from(spread(at.row) << 1 | spread(at.col));
        let rest = match self.tile {
            None => position,
            Some(side) => {
                let in_tile = 2 * side.ilog2();
                (position >> in_tile << u32::BITS | u128::from(region)) << in_tile
                    | position & ((1 << in_tile) - 1)
            }
        };
        Key(u128::from(class) << (POSITION_BITS + u32::BITS) | rest)
    }
}

/// Moves bit `n` to bit `2 n`.
#[inline(always)]
fn spread(bits: u32) -> u64 {
    const STEPS: [(u32, u64); 5] = [
        (16, 0x0000_ffff_0000_ffff),
        (8, 0x00ff_00ff_00ff_00ff),
        (4, 0x0f0f_0f0f_0f0f_0f0f),
        (2, 0x3333_3333_3333_3333),
        (1, 0x5555_5555_5555_5555),
    ];
    STEPS.into_iter().fold(u64::from(bits), |bits, (shift, mask)| (bits | bits << shift) & mask)
}
