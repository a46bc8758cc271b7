//! The bridges that a tile offers to the forest.
//!
//! Two neighbouring cells with different regions *meet*, and their chains back to land make a bridge. A bridge
//! that is the longest on a loop of bridges is in no minimum spanning forest. So a tile needs to offer only the
//! forest of its own meetings, which has about one for each of its regions.

use rustc_hash::FxHashMap;

use crate::bridges::flood::voronoi::distance::Distance;
use crate::bridges::flood::voronoi::tiling::Tiling;
use crate::bridges::flood::voronoi::window::{self, Window};
use crate::grid::cell::At;
use crate::support::error::Result;
use crate::support::simd::Isa;
use crate::support::{bits, memory, union_find};

/// The steps that lead to a later cell in scan order: by a side, and by a corner.
const FORWARD: [[usize; 2]; 2] = [[1, 3], [5, 7]];

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Meeting<D> {
    /// The measure of the whole bridge.
    pub(super) distance: D,
    /// The first cell in the tile's window, times 8, plus the step to the second.
    place: u32,
    pub(super) regions: [u32; 2],
}

impl<D> Meeting<D> {
    /// Its two cells, given the tile whose window it was found in.
    pub(super) fn cells(&self, tiling: Tiling, tile: usize) -> [At; 2] {
        let first = window::position(&tiling.bounds(tile), window::stride(tiling), self.place as usize / 8);
        [first, first.step(self.place as usize % 8)]
    }
}

/// A thread's memory for choosing among meetings.
pub(super) struct Meetings<D> {
    best_of_pair: FxHashMap<u64, Meeting<D>>,
    /// A small number for each group of regions.
    numbers: FxHashMap<u32, u32>,
    sorted: Vec<Meeting<D>>,
}

impl<D: Distance> Meetings<D> {
    pub(super) fn new() -> Self {
        Self { best_of_pair: FxHashMap::default(), numbers: FxHashMap::default(), sorted: Vec::new() }
    }

    /// The minimum spanning forest, shortest first, of a window's meetings of at most `limit`. `groups` has
    /// the group of each region, and no bridge is needed within one.
    #[inline(always)]
    pub(super) fn forest<const N: usize>(
        &mut self,
        isa: Isa,
        window: &Window<'_, D>,
        groups: &[u32],
        limit: D,
    ) -> Result<Vec<Meeting<D>>> {
        visit::<D, N>(isa, window, limit, |meeting| {
            let [a, b] = meeting.regions;
            let best =
                self.best_of_pair.entry(u64::from(a.min(b)) << 32 | u64::from(a.max(b))).or_insert(meeting);
            if meeting.distance < best.distance {
                *best = meeting;
            }
        });
        self.sorted.clear();
        memory::reserve(&mut self.sorted, self.best_of_pair.len())?;
        self.sorted.extend(self.best_of_pair.drain().map(|(_, meeting)| meeting));
        self.sorted.sort_unstable();

        self.numbers.clear();
        let mut parents = union_find::singletons(2 * self.sorted.len())?;
        self.sorted.retain(|meeting| {
            let [a, b] = meeting.regions.map(|region| {
                let next = self.numbers.len() as u32;
                union_find::find(&mut parents, *self.numbers.entry(groups[region as usize]).or_insert(next))
            });
            parents[a.max(b) as usize] = a.min(b);
            a != b
        });
        memory::collect(self.sorted.iter().copied())
    }
}

/// Visits the meetings of a window that are of at most `limit`, and that have a gap cell.
#[inline(always)]
pub(super) fn visit<D: Distance, const N: usize>(
    isa: Isa,
    window: &Window<'_, D>,
    limit: D,
    mut found: impl FnMut(Meeting<D>),
) {
    for first in (0..(window.tile.rows.len() + 1) * window.stride).step_by(64) {
        for &steps in &FORWARD[..N / 4] {
            for (step, cells) in steps.into_iter().zip(differences(isa, window, first, steps)) {
                for cell in bits::ones(cells).map(|bit| first + bit) {
                    let next = window.neighbour(cell, step);
                    let [near, far] = [cell, next].map(|cell| window.distances[cell]);
                    let costs = [cell, next].map(|cell| window.cost(cell));
                    // Rounding must not put a bridge before the labels that it rests on.
                    let least = near.max(far).there_and_back();
                    let distance = near.meet(far, window.half_steps(cell)[step], costs).max(least);
                    if distance <= limit && least != D::ZERO {
                        let regions = [cell, next].map(|cell| window.regions[cell]);
                        found(Meeting { distance, place: (8 * cell + step) as u32, regions });
                    }
                }
            }
        }
    }
}

/// For each of two steps, which of the 64 cells from `first` on have one region, and another a step away.
#[inline(always)]
fn differences<D: Distance>(isa: Isa, window: &Window<'_, D>, first: usize, steps: [usize; 2]) -> [u64; 2] {
    let from = |cell: usize| window.regions[cell..].first_chunk::<64>().expect("a window has a spare row");
    let own = from(first);
    let [a, b] = steps.map(|step| from(window.neighbour(first, step)));
    let mut flags = [0; 64];
    for (cell, flag) in flags.iter_mut().enumerate() {
        let differs = |other: u32| u8::from((own[cell] != 0) & (other != 0) & (other != own[cell]));
        *flag = differs(a[cell]) | differs(b[cell]) << 1;
    }
    isa.pack(&flags)
}
