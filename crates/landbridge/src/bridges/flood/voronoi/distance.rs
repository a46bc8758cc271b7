//! How far a cell is from land, in cells or in cost.

use std::cmp::Ordering;

use bytemuck::Zeroable;

use crate::grid::cell::At;
use crate::terrain::Terrain;

/// The measure of a chain of gap cells: from land to its last cell, or from land to land.
pub(super) trait Distance: Copy + Ord + Zeroable + Send + Sync {
    /// What it takes to cross a cell. That of land is zero.
    type Cost: Copy + Zeroable + Send;

    /// Whether the ground lengths of steps play no part.
    const COUNTS_CELLS: bool;
    /// The distance of land. Every gap cell's is greater.
    const ZERO: Self;
    /// Greater than that of any chain.
    const UNREACHED: Self;

    /// The cost of a gap cell, unless that blocks it.
    fn cost_at(terrain: &Terrain, at: At) -> Option<Self::Cost>;

    /// The greatest distance of this length.
    fn at_most(length: f64) -> Self;

    /// This chain with one more cell. `costs` are those of the step's two cells, and `half_step` is half
    /// of its ground length.
    fn step(self, half_step: f64, costs: [Self::Cost; 2]) -> Self;

    /// The bridge that this chain and `other` make, when a step joins their last cells.
    fn meet(self, other: Self, half_step: f64, costs: [Self::Cost; 2]) -> Self;

    /// The bridge that goes to this chain's last cell, and as far again. No shorter bridge passes through a
    /// cell that is so far from land.
    fn there_and_back(self) -> Self;

    /// Whether this distance, which is less than `other`, is so only by rounding, and has no fewer cells.
    /// Correcting a tile for that would be work for nothing.
    fn gains_only_by_rounding(self, other: Self) -> bool;

    fn length(self) -> f64;

    fn cells(self) -> u32;
}

/// On the `Path` route, a distance is a count of cells.
impl Distance for u32 {
    type Cost = ();

    const COUNTS_CELLS: bool = true;
    const ZERO: Self = 0;
    const UNREACHED: Self = u32::MAX;

    #[inline(always)]
    fn cost_at(_: &Terrain, _: At) -> Option<()> {
        Some(())
    }

    fn at_most(length: f64) -> Self {
        length as u32
    }

    #[inline(always)]
    fn step(self, _: f64, _: [(); 2]) -> Self {
        self + 1
    }

    #[inline(always)]
    fn meet(self, other: Self, _: f64, _: [(); 2]) -> Self {
        self.saturating_add(other)
    }

    #[inline(always)]
    fn there_and_back(self) -> Self {
        self.saturating_add(self.saturating_sub(1))
    }

    #[inline(always)]
    fn gains_only_by_rounding(self, _: Self) -> bool {
        false
    }

    #[inline(always)]
    fn length(self) -> f64 {
        self.into()
    }

    #[inline(always)]
    fn cells(self) -> u32 {
        self
    }
}

/// On the other routes, the cheaper chain is the better, and of equally cheap ones that with fewer cells.
#[derive(Clone, Copy, PartialEq, Eq, Zeroable)]
#[repr(C, packed(4))]
pub(super) struct CostDistance {
    /// The bits of an `f64`, which is infinite on overflow. They sort as it does, since it is not negative.
    length_bits: u64,
    cells: u32,
}

impl CostDistance {
    #[inline(always)]
    fn new(length: f64, cells: u32) -> Self {
        Self { length_bits: length.to_bits(), cells }
    }

    #[inline(always)]
    fn key(self) -> u128 {
        u128::from(self.length_bits) << 64 | u128::from(self.cells)
    }
}

impl Ord for CostDistance {
    #[inline(always)]
    fn cmp(&self, other: &Self) -> Ordering {
        self.key().cmp(&other.key())
    }
}

impl PartialOrd for CostDistance {
    #[inline(always)]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }

    #[inline(always)]
    fn lt(&self, other: &Self) -> bool {
        self.key() < other.key()
    }
}

impl Distance for CostDistance {
    type Cost = f64;

    const COUNTS_CELLS: bool = false;
    const ZERO: Self = Self { length_bits: 0, cells: 0 };
    const UNREACHED: Self = Self { length_bits: u64::MAX, cells: u32::MAX };

    #[inline(always)]
    fn cost_at(terrain: &Terrain, at: At) -> Option<f64> {
        Some(terrain.cost_at(at)).filter(|cost| cost.is_finite())
    }

    fn at_most(length: f64) -> Self {
        // The bits of -0 would sort last.
        Self::new(length.abs(), u32::MAX)
    }

    #[inline(always)]
    fn step(self, half_step: f64, [from, to]: [f64; 2]) -> Self {
        Self::new(self.length() + (half_step * from + half_step * to), self.cells + 1)
    }

    #[inline(always)]
    fn meet(self, other: Self, half_step: f64, costs: [f64; 2]) -> Self {
        let sum = self.step(half_step, costs).length() + other.length();
        // Rounding must not put a bridge before the labels that it rests on.
        Self::new(sum, self.cells.saturating_add(other.cells)).max(self.max(other).there_and_back())
    }

    #[inline(always)]
    fn there_and_back(self) -> Self {
        Self::new(2.0 * self.length(), self.cells.there_and_back())
    }

    #[inline(always)]
    fn gains_only_by_rounding(self, other: Self) -> bool {
        // The bits count in units of the last place.
        other.length_bits - self.length_bits <= 16 && self.cells >= other.cells
    }

    #[inline(always)]
    fn length(self) -> f64 {
        f64::from_bits(self.length_bits)
    }

    #[inline(always)]
    fn cells(self) -> u32 {
        self.cells
    }
}
