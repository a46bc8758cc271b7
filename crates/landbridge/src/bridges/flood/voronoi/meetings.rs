//! The bridges that a tile offers to the forest.
//!
//! Two cells a step apart with different regions *meet*, and their chains back to land make a bridge. A bridge
//! that is the longest on a loop of bridges is in no minimum spanning forest. So a tile keeps only the forest of
//! its own meetings, which has about one for each of its regions.
//!
//! A correction drops the meetings of the cells that it changes, and adds their new ones. What a dropped meeting
//! made needless stays so: along the cells of its bridge, the regions now change only at new meetings, and since
//! labels only fall, none of those is longer than it was.

use std::hint::select_unpredictable;

use bytemuck::Zeroable;
use rustc_hash::FxHashMap;

use crate::bridges::flood::voronoi::distance::Distance;
use crate::bridges::flood::voronoi::tiling::Tiling;
use crate::bridges::flood::voronoi::window::{self, CHANGED, Label, Window};
use crate::grid::cell::At;
use landbridge_support::error::Result;
use landbridge_support::simd::Isa;
use landbridge_support::{bits, memory, union_find};

/// The steps that lead to a later cell in scan order: by a side, and by a corner.
const FORWARD: [[usize; 2]; 2] = [[1, 3], [5, 7]];

/// The base 2 logarithm of the number of pairs of regions whose last meeting is remembered.
const RECENT_BITS: u32 = 11;

#[derive(Clone, Copy)]
pub(super) struct Meeting<D> {
    /// The measure of the whole bridge.
    pub(super) distance: D,
    /// The first cell in the tile's window, times 8, plus the step to the second.
    place: u32,
    pub(super) regions: [u32; 2],
}

impl<D: Distance> Meeting<D> {
    #[inline(always)]
    fn at(window: &Window<'_, D>, place: u32) -> Self {
        let (cell, step) = (place as usize / 8, place as usize % 8);
        let next = window.neighbour(cell, step);
        let [near, far] = [window.distances[cell], window.distances[next]];
        let sum = near.meet(far, window.half_steps(cell)[step], [window.cost(cell), window.cost(next)]);
        Self { distance: sum, place, regions: [window.regions[cell], window.regions[next]] }
    }

    /// Its two cells, given the tile whose window it was found in.
    pub(super) fn cells(&self, tiling: Tiling, tile: usize) -> [At; 2] {
        let first = window::position(&tiling.bounds(tile), window::stride(tiling), self.place as usize / 8);
        [first, first.step(self.place as usize % 8)]
    }
}

/// The best meeting yet of a pair of regions.
#[derive(Clone, Copy, Zeroable)]
struct PairMeeting<D> {
    pair: u64,
    distance: D,
    /// The meeting's index among those that have been found.
    index: u32,
}

/// The meetings that a visit has found so far.
pub(super) struct Meetings<D> {
    /// The places of those that are yet to be measured.
    places: Vec<u32>,
    found: Vec<Meeting<D>>,
    /// Where in `found` a pair of regions was last seen, by a hash of the pair. Two regions meet at many cells,
    /// and this keeps most of those out of the list.
    recent: Box<[PairMeeting<D>; 1 << RECENT_BITS]>,
    /// A small number for each region.
    numbers: FxHashMap<u32, u32>,
}

impl<D: Distance> Meetings<D> {
    pub(super) fn new() -> Self {
        Self {
            places: Vec::new(),
            found: Vec::new(),
            recent: bytemuck::zeroed_box(),
            numbers: FxHashMap::default(),
        }
    }

    /// Notes all the meetings of a window, up to `limit`.
    #[inline(always)]
    pub(super) fn note_all<const N: usize>(&mut self, isa: Isa, window: &Window<'_, D>, limit: D) {
        for first in (0..(window.tile.rows.len() + 1) * window.stride).step_by(64) {
            self.places.reserve(4 * 64);
            for &steps in &FORWARD[..N / 4] {
                for (step, cells) in steps.into_iter().zip(differences(isa, window, first, steps)) {
                    bits::push_ones(&mut self.places, cells, |bit| (8 * (first + bit) + step) as u32);
                }
            }
            if self.places.len() > 1024 {
                self.weigh(window, limit);
            }
        }
    }

    /// Puts labels on a window's rim, and notes their meetings with its tile.
    #[inline(always)]
    pub(super) fn note_rim<const N: usize>(&mut self, window: &mut Window<'_, D>, rim: &[Label<D>]) {
        window.show_rim(rim);
        for label in rim {
            for step in (0..N).filter(|&step| window.tile.contains(label.at.step(step))) {
                self.note(window, window.cell(label.at), step);
            }
        }
    }

    /// Notes the meeting of a cell that has been reached and its neighbour, if they make one.
    #[inline(always)]
    pub(super) fn note(&mut self, window: &Window<'_, D>, cell: usize, step: usize) {
        let other = window.regions[window.neighbour(cell, step)];
        if other != 0 && other != window.regions[cell] {
            self.places.push((8 * cell + step) as u32);
        }
    }

    /// Measures the meetings that have been noted, and keeps those of at most `limit` that are the best yet of
    /// their pairs.
    #[inline(always)]
    fn weigh(&mut self, window: &Window<'_, D>, limit: D) {
        let mut len = self.found.len();
        self.found
            .resize(len + self.places.len() + 1, Meeting { distance: D::ZERO, place: 0, regions: [0; 2] });
        let found = &mut self.found[..];
        let recent = &mut *self.recent;
        for &place in &self.places {
            let meeting = Meeting::at(window, place);
            let pair = unordered(meeting.regions);
            let slot = &mut recent[(pair.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> (64 - RECENT_BITS)) as usize];
            let is_known = slot.pair == pair;
            // Regions that touch are in the forest already.
            let is_wanted = (meeting.distance <= limit) & (meeting.distance.cells() > 0);
            let is_better = !is_known | (meeting.distance < slot.distance);
            if is_wanted & is_better && window.allows(place as usize / 8, place as usize % 8) {
                let index = select_unpredictable(is_known, slot.index as usize, len);
                len += usize::from(!is_known);
                found[index] = meeting;
                *slot = PairMeeting { pair, distance: meeting.distance, index: index as u32 };
            }
        }
        self.found.truncate(len);
        self.places.clear();
    }

    /// Ends a visit, and gives the tile's meetings, shortest first: of the `old` ones, those whose cells have not
    /// changed, and the forest of those that have been noted.
    pub(super) fn merge(
        &mut self,
        window: &Window<'_, D>,
        mut old: Vec<Meeting<D>>,
        limit: D,
    ) -> Result<Vec<Meeting<D>>> {
        self.weigh(window, limit);
        old.retain(|meeting| {
            let cell = meeting.place as usize / 8;
            let next = window.neighbour(cell, meeting.place as usize % 8);
            (window.states[cell] | window.states[next]) & CHANGED == 0
        });
        if self.found.is_empty() {
            return Ok(old);
        }
        // A few new meetings are not worth another look at all the old ones.
        if old.len() < 8 * self.found.len() {
            self.found.append(&mut old);
        }
        self.keep_forest()?;
        self.found.append(&mut old);
        self.found.sort_by_key(|meeting| meeting.distance);
        let merged = memory::collect(self.found.drain(..));
        bytemuck::fill_zeroes(&mut *self.recent);
        merged
    }

    /// Kruskal's algorithm.
    fn keep_forest(&mut self) -> Result<()> {
        self.found.sort_by_key(|meeting| meeting.distance);
        self.numbers.clear();
        let mut parents = union_find::singletons(2 * self.found.len())?;
        let mut root_of = |parents: &mut [u32], region| {
            let next = self.numbers.len() as u32;
            union_find::find(parents, *self.numbers.entry(region).or_insert(next))
        };
        self.found.retain(|meeting| {
            let a = root_of(&mut parents, meeting.regions[0]);
            let b = root_of(&mut parents, meeting.regions[1]);
            parents[a.max(b) as usize] = a.min(b);
            a != b
        });
        Ok(())
    }
}

#[inline(always)]
fn unordered([a, b]: [u32; 2]) -> u64 {
    u64::from(a.min(b)) << 32 | u64::from(a.max(b))
}

/// For each of two steps, which of the 64 cells from `first` on have one region, and another a step away.
#[inline(always)]
fn differences<D: Distance>(isa: Isa, window: &Window<'_, D>, first: usize, steps: [usize; 2]) -> [u64; 2] {
    let from = |cell: usize| window.regions[cell..].first_chunk::<64>().expect("a window has a spare row");
    let own = from(first);
    let a = from(window.neighbour(first, steps[0]));
    let b = from(window.neighbour(first, steps[1]));
    let mut flags = [0; 64];
    for (cell, flag) in flags.iter_mut().enumerate() {
        let differs = |other: u32| u8::from((own[cell] != 0) & (other != 0) & (other != own[cell]));
        *flag = differs(a[cell]) | differs(b[cell]) << 1;
    }
    isa.pack(&flags)
}
