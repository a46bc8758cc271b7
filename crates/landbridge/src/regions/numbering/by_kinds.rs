//! Numbering a lane of many runs.
//!
//! Its runs are sorted into kinds, at one bit each, and each kind has a pass with nothing to decide. First the high
//! roots are numbered, then the [low](LowRuns) roots, and last the other runs copy their parents.
//!
//! A root is the leftmost run of its set in the set's first lane. If it is low, and the set has a high run in that
//! lane too, the set's first cell is in that other run, which is made the root beforehand:
//!
//! ```text
//! ....1.2
//! 3.2...2     The second set's leftmost run is left of `1`, but its first cell comes later.
//! ..22222
//! ```

use std::ops::Range;

use crate::regions::lanes::Lanes;
use crate::regions::numbering::low_runs::LowRuns;
use landbridge_support::error::Result;
use landbridge_support::simd::{Isa, fetch_ahead};
use landbridge_support::{bits, memory};

/// The memory for numbering a lane by kinds.
pub(super) struct ByKinds {
    groups: Vec<Group>,
    low_runs: LowRuns,
}

/// The kinds of 64 consecutive runs of a lane.
#[derive(Clone, Copy)]
struct Group {
    roots: u64,
    children: u64,
    /// The children whose parents are in the same lane.
    siblings: u64,
}

impl ByKinds {
    pub(super) fn new(lanes: Lanes<'_>) -> Result<Self> {
        Ok(Self { groups: Vec::new(), low_runs: LowRuns::new(lanes.row_words())? })
    }

    /// Numbers a lane's `runs`, after `count` sets, and gives the new count.
    #[inline(always)]
    pub(super) fn number(
        &mut self,
        isa: Isa,
        lanes: Lanes<'_>,
        lane: usize,
        runs: Range<usize>,
        slots: &mut [u32],
        mut count: u32,
    ) -> Result<u32> {
        let firsts = runs.clone().step_by(64);
        let Self { groups, low_runs } = self;
        groups.clear();
        memory::reserve(groups, firsts.len())?;
        let mut root_count = 0;
        for first in firsts.clone() {
            let group = Group::new(isa, slots, first, &runs);
            root_count += bits::count(group.roots);
            groups.push(group);
        }
        // A single root gets the same number whichever kind it is taken for.
        if root_count > 1 {
            low_runs.find(lanes, lane);
            raise_roots(groups, low_runs.words(), &mut slots[runs.clone()], runs.start);
        }
        for is_low in [false, true] {
            for ((group, &low), first) in groups.iter().zip(low_runs.words()).zip(firsts.clone()) {
                let roots = group.roots & if is_low { low } else { !low };
                isa.count_on(count, roots, &mut slots[first..]);
                count += roots.count_ones();
            }
        }
        for (group, first) in groups.iter().zip(firsts) {
            let copy_parent = |child: usize| slots[first + child] = slots[slots[first + child] as usize];
            if group.children == u64::MAX {
                (0..64).for_each(copy_parent);
            } else {
                bits::ones(group.children).for_each(copy_parent);
            }
        }
        Ok(count)
    }
}

impl Group {
    /// Those of a lane's `runs` from `first` on.
    #[inline(always)]
    fn new(isa: Isa, parents: &[u32], first: usize, runs: &Range<usize>) -> Self {
        let last_group;
        // Only a whole group is vectorised, so it runs on into the next lane, or into zeros.
        let parents = match parents[first..].first_chunk() {
            Some(whole) => whole,
            None => {
                last_group = std::array::from_fn(|run| parents.get(first + run).copied().unwrap_or(0));
                &last_group
            }
        };
        fetch_ahead(parents);
        let own = bits::through((runs.end - first).min(64) - 1);
        let roots = own & isa.mark_at_least(parents, first as u32, 1);
        let children = own & !roots;
        Self { roots, children, siblings: children & isa.mark_at_least(parents, runs.start as u32, 0) }
    }
}

/// Where a set's root is `low`, its first high run in the same lane, if it has one, becomes its root. `parents` are
/// those of the lane, which begins with `first_run`.
#[inline(always)]
fn raise_roots(groups: &mut [Group], low: &[u64], parents: &mut [u32], first_run: usize) {
    for index in 0..groups.len() {
        for high in bits::ones(groups[index].siblings & !low[index]).map(|bit| 64 * index + bit) {
            let Some(root) = root_in_lane(parents, first_run, high) else { continue };
            if low[root / 64] >> (root % 64) & 1 == 1 {
                for place in [root, high] {
                    parents[place] = (first_run + high) as u32;
                    groups[place / 64].roots ^= 1 << (place % 64);
                    groups[place / 64].children ^= 1 << (place % 64);
                }
            }
        }
    }
}

/// The place in its lane of the root of the run at `place`, unless that root is in an earlier lane.
#[inline(always)]
fn root_in_lane(parents: &[u32], first_run: usize, mut place: usize) -> Option<usize> {
    loop {
        let parent = (parents[place] as usize).checked_sub(first_run)?;
        if parent == place {
            return Some(place);
        }
        place = parent;
    }
}
