//! The reach from a few nodes to all the land, with no queue.
//!
//! The plain way is Dijkstra's algorithm from each. Here the nodes are put in an order, fewest neighbours first,
//! and each is taken out in turn, leaving a shortcut between every two of its neighbours. A best way then climbs
//! through later and later nodes and comes down again, so one sweep up the order and one down find them all. A
//! map's graph is nearly flat, which keeps the shortcuts few, and each sweep serves several sources at once.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use landbridge_support::control::Control;
use landbridge_support::error::Result;
use landbridge_support::job::{Job, pieces};
use landbridge_support::memory;
use landbridge_support::simd::vectorised;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::planning::parcel_graph::{Fate, ParcelGraph};

/// A sweep serves so many sources.
pub(super) const LANES: usize = 8;

/// A node's reach from each source of a sweep.
pub(super) type Lanes = [f64; LANES];

/// The land of a graph, in the order of its sweeps. A node's place in that order is its *level*.
pub(super) struct Hierarchy {
    /// These are indexed by node.
    pub(super) levels: Vec<u32>,
    /// These are indexed by level.
    pub(super) weights: Vec<f64>,
    /// Level `n` has `arcs_up[starts[n]..starts[n + 1]]`: a higher level, and the reach to it.
    arcs_up: Vec<(u32, f64)>,
    starts: Vec<usize>,
}

impl Hierarchy {
    pub(super) fn new(graph: &ParcelGraph) -> Result<Self> {
        let count = graph.land_count;
        let mut neighbours = memory::collect((0..count as u32).map(|node| {
            let to_land = graph.links.arcs(node).iter().filter(|arc| (arc.head as usize) < count);
            to_land.map(|arc| (arc.head, (-arc.length).exp())).collect::<FxHashMap<_, _>>()
        }))?;
        let mut queue: BinaryHeap<_> =
            (0..).zip(&neighbours).map(|(node, own)| Reverse((own.len(), node))).collect();
        let mut levels = memory::collect((0..count).map(|_| u32::MAX))?;
        let (mut weights, mut arcs_up, mut starts) = (Vec::new(), Vec::new(), vec![0]);
        while let Some(Reverse((degree, node))) = queue.pop() {
            if levels[node as usize] != u32::MAX || degree != neighbours[node as usize].len() {
                continue;
            }
            levels[node as usize] = weights.len() as u32;
            weights.push(graph.weights[node as usize]);
            memory::extend(&mut arcs_up, std::mem::take(&mut neighbours[node as usize]).into_iter())?;
            starts.push(arcs_up.len());
            let around: &[(u32, f64)] = &arcs_up[arcs_up.len() - degree..];
            for &(from, first_leg) in around {
                let own = &mut neighbours[from as usize];
                own.remove(&node);
                for &(to, last_leg) in around.iter().filter(|&&(to, _)| to != from) {
                    let shortcut = own.entry(to).or_insert(0.0);
                    *shortcut = greater(*shortcut, first_leg * last_leg);
                }
                queue.push(Reverse((own.len(), from)));
            }
        }
        arcs_up.iter_mut().for_each(|(head, _)| *head = levels[*head as usize]);
        Ok(Self { levels, weights, arcs_up, starts })
    }

    /// Makes `reach` that of every level from each of `sources`, which are at most [`LANES`] levels.
    pub(super) fn reach_from(
        &self,
        sources: impl IntoIterator<Item = u32>,
        reach: &mut Vec<Lanes>,
    ) -> Result<()> {
        reach.clear();
        memory::extend(reach, self.weights.iter().map(|_| [0.0; LANES]))?;
        sources.into_iter().enumerate().for_each(|(lane, source)| reach[source as usize][lane] = 1.0);
        self.spread(reach);
        Ok(())
    }

    /// Gives each level the best of the reach that any has at first, times that level's reach to it.
    pub(super) fn spread(&self, reach: &mut [Lanes]) {
        let arcs_of = |level: usize| &self.arcs_up[self.starts[level]..self.starts[level + 1]];
        vectorised(
            #[inline(always)]
            || {
                for level in 0..reach.len() {
                    let own = reach[level];
                    if own.iter().fold(0, |bits, lane| bits | lane.to_bits()) != 0 {
                        for &(head, step) in arcs_of(level) {
                            reach[head as usize] = improved(reach[head as usize], own, step);
                        }
                    }
                }
                for level in (0..reach.len()).rev() {
                    let mut own = reach[level];
                    for &(head, step) in arcs_of(level) {
                        own = improved(own, reach[head as usize], step);
                    }
                    reach[level] = own;
                }
            },
        );
    }

    /// The numerator of PC for the land alone.
    pub(super) fn numerator(&self, control: &Control) -> Result<f64> {
        let job = Job::new(control, "measuring connectivity", self.weights.len());
        let parts = job.map_with(pieces(0..self.weights.len(), 32 * LANES), Vec::new, |reach, levels| {
            job.advance(levels.len())?;
            pieces(levels, LANES).try_fold(0.0, |sum, sources| {
                self.reach_from(sources.clone().map(|level| level as u32), reach)?;
                let mut reached = [0.0; LANES];
                for (lanes, weight) in reach.iter().zip(&self.weights) {
                    reached = std::array::from_fn(|lane| reached[lane] + weight * lanes[lane]);
                }
                Ok(self.weights[sources].iter().zip(reached).fold(sum, |sum, (own, all)| sum + own * all))
            })
        })?;
        Ok(parts.iter().fold(0.0, |sum, part| sum + part))
    }
}

impl ParcelGraph {
    /// The numerator of PC with the candidates `chosen`, and without the others.
    pub(super) fn numerator_with(&self, chosen: &[u32], control: &Control) -> Result<f64> {
        let chosen: FxHashSet<_> = chosen.iter().collect();
        Hierarchy::new(&self.with(|candidate| Fate::chosen_if(chosen.contains(&candidate)))?)?
            .numerator(control)
    }
}

/// The better of `known` and `offered * step`, in each lane.
#[inline(always)]
pub(super) fn improved(mut known: Lanes, offered: Lanes, step: f64) -> Lanes {
    for lane in 0..LANES {
        known[lane] = greater(known[lane], offered[lane] * step);
    }
    known
}

/// `f64::max` looks for NaN, which takes three instructions where this takes one.
#[inline(always)]
pub(super) fn greater(a: f64, b: f64) -> f64 {
    if a > b { a } else { b }
}
