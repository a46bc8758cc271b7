//! Exactly what the numerator of PC gains by one candidate, or loses without it.
//!
//! The plain way is to sum all the pairs again. But with `r` as the reach from one of the candidate's pieces, the
//! reach `R` of two nodes of land becomes `max(R, r(i) * r(j))`, and few pairs change:
//!
//! - A node's reach to the piece comes through one of the piece's *ports*, its neighbours on land. Two nodes that
//!   enter by the same port gain nothing, since they could meet there.
//! - A node that comes no nearer to any port comes no nearer to anything.
//!
//! So of the nodes that come nearer to a port, those that enter by the commonest one are set aside. Every pair
//! that changes holds one of the rest, and only those *sources* need their reach to all the land.

use std::ops::Range;

use landbridge_support::control::Control;
use landbridge_support::error::Result;
use landbridge_support::job::{Job, pieces};
use landbridge_support::memory;
use landbridge_support::simd::vectorised;

use crate::planning::hierarchy::{Hierarchy, LANES, Lanes, greater, improved};
use crate::planning::parcel_graph::{Fate, ParcelGraph};

/// A reach must be so many times another to be better by more than rounding.
pub(super) const BETTER: f64 = 1.0 + 1e-14;

/// A source is passed over if all that it could gain is below this share of the numerator.
const NEGLIGIBLE: f64 = 1e-18;

/// What each of a graph's first `count` candidates adds to the `numerator` of its land.
pub(super) fn gains(
    graph: &ParcelGraph,
    land: &Hierarchy,
    count: usize,
    numerator: f64,
    control: &Control,
) -> Result<Vec<f64>> {
    let job = Job::new(control, "scoring candidates", count);
    let new_scorer = || Scorer::new(graph, land, numerator);
    job.map_with(0..count as u32, new_scorer, |scorer, candidate| {
        job.advance(1)?;
        scorer.gain(candidate, &job)
    })
}

/// What the `numerator` of a graph with all its undecided `candidates`, which rise, loses without each alone.
pub(super) fn losses(
    graph: &ParcelGraph,
    candidates: &[u32],
    numerator: f64,
    job: &Job<'_>,
) -> Result<Vec<f64>> {
    let shares = pieces(0..candidates.len(), candidates.len().div_ceil(16));
    memory::concat(job.map(shares, |share| losses_among(graph, &candidates[share], numerator, job))?)
}

/// All other candidates become land, which merges nodes and drops links. So each halving has a smaller graph, and
/// at last one candidate's loss is its gain.
fn losses_among(graph: &ParcelGraph, candidates: &[u32], numerator: f64, job: &Job<'_>) -> Result<Vec<f64>> {
    let graph =
        graph.with(|other| candidates.binary_search(&other).map_or(Fate::Chosen, |_| Fate::Undecided))?;
    if let [candidate] = *candidates {
        job.advance(1)?;
        return Ok(vec![Scorer::new(&graph, &Hierarchy::new(&graph)?, numerator).gain(candidate, job)?]);
    }
    let halves = candidates.chunks(candidates.len().div_ceil(2));
    memory::concat(halves.map(|half| losses_among(&graph, half, numerator, job)).collect::<Result<_>>()?)
}

/// A thread's memory. Land is known by its levels.
struct Scorer<'a> {
    graph: &'a ParcelGraph,
    land: &'a Hierarchy,
    negligible: f64,
    /// These hold the reach to all the land from each port, and from each piece.
    from_ports: Vec<Vec<f64>>,
    from_pieces: Vec<Vec<f64>>,
    is_source: Vec<bool>,
    sweep: Vec<Lanes>,
}

impl<'a> Scorer<'a> {
    fn new(graph: &'a ParcelGraph, land: &'a Hierarchy, numerator: f64) -> Self {
        let (from_ports, from_pieces, is_source, sweep) = Default::default();
        Self { graph, land, negligible: NEGLIGIBLE * numerator, from_ports, from_pieces, is_source, sweep }
    }

    fn gain(&mut self, candidate: u32, job: &Job<'_>) -> Result<f64> {
        let pieces = self.graph.pieces_of(candidate);
        let ports = self.graph.ports_of(pieces.clone());
        self.sweep_from_ports(&ports)?;
        let among = self.reach_among(&ports, pieces.clone());
        let weights = &self.graph.weights[pieces];

        self.is_source.clear();
        self.is_source.resize(self.land.weights.len(), false);
        self.from_pieces.clear();
        let mut gain = 0.0;
        for (weight, reach) in weights.iter().zip(&among[ports.len()..]) {
            let (to_ports, to_pieces) = reach.split_at(ports.len());
            let entries = self.useful_ports(&ports, to_ports);
            gain += weight * (dot(weights, to_pieces) + 2.0 * self.add_piece(&entries)?);
        }
        let sources =
            memory::gather((0..).zip(&self.is_source).filter(|(_, is)| **is).map(|(level, _)| level))?;
        for sources in sources.chunks(LANES) {
            job.advance(0)?;
            gain += self.gain_of_pairs(sources)?;
        }
        Ok(gain)
    }

    fn sweep_from_ports(&mut self, ports: &[u32]) -> Result<()> {
        self.from_ports.resize_with(self.from_ports.len().max(ports.len()), Vec::new);
        for (ports, rows) in ports.chunks(LANES).zip(self.from_ports.chunks_mut(LANES)) {
            self.land
                .reach_from(ports.iter().map(|&port| self.land.levels[port as usize]), &mut self.sweep)?;
            for (lane, row) in rows[..ports.len()].iter_mut().enumerate() {
                row.clear();
                memory::extend(row, self.sweep.iter().map(|lanes| lanes[lane]))?;
            }
        }
        Ok(())
    }

    /// The reach of the ports at the indices `from` and `to`, over land.
    fn over_land(&self, ports: &[u32], from: usize, to: usize) -> f64 {
        self.from_ports[from][self.land.levels[ports[to] as usize] as usize]
    }

    /// The reach among the ports and then the pieces once the candidate is chosen, by Floyd and Warshall's algorithm.
    fn reach_among(&self, ports: &[u32], pieces: Range<usize>) -> Vec<Vec<f64>> {
        let nodes: Vec<_> = ports.iter().copied().chain(pieces.map(|piece| piece as u32)).collect();
        let mut reach = vec![vec![0.0; nodes.len()]; nodes.len()];
        for (from, row) in reach[..ports.len()].iter_mut().enumerate() {
            (0..ports.len()).for_each(|to| row[to] = self.over_land(ports, from, to));
        }
        for (from, &piece) in nodes.iter().enumerate().skip(ports.len()) {
            reach[from][from] = 1.0;
            for arc in self.graph.links.arcs(piece) {
                if let Ok(to) = nodes.binary_search(&arc.head) {
                    reach[from][to] = (-arc.length).exp();
                    reach[to][from] = reach[from][to];
                }
            }
        }
        for via in 0..nodes.len() {
            let onward = reach[via].clone();
            for row in &mut reach {
                let first_leg = row[via];
                row.iter_mut()
                    .zip(&onward)
                    .for_each(|(known, leg)| *known = greater(*known, first_leg * leg));
            }
        }
        reach
    }

    /// The index and the reach of each port that a piece does not reach as well through a nearer one.
    fn useful_ports(&self, ports: &[u32], to_ports: &[f64]) -> Vec<(usize, f64)> {
        let mut nearest_first: Vec<_> = to_ports.iter().copied().enumerate().collect();
        nearest_first.sort_by(|a, b| b.1.total_cmp(&a.1));
        let mut useful: Vec<(usize, f64)> = Vec::new();
        for (port, reach) in nearest_first {
            if useful.iter().all(|&(via, leg)| reach > BETTER * leg * self.over_land(ports, via, port)) {
                useful.push((port, reach));
            }
        }
        useful
    }

    /// Finds a piece's reach to all the land and marks its sources. Gives the weight of land that it reaches.
    fn add_piece(&mut self, entries: &[(usize, f64)]) -> Result<f64> {
        let entries: Vec<_> = entries.iter().map(|&(port, leg)| (&self.from_ports[port][..], leg)).collect();
        let mut reach = memory::zeroed(self.land.weights.len())?;
        let mut nearer = memory::zeroed(reach.len())?;
        let reached = reach_through(&entries, &mut reach, &self.land.weights);
        if entries.len() > 1 {
            let weights = &self.land.weights;
            visit_sources(&entries, &reach, &mut nearer, |level| {
                self.is_source[level] |= weights[level] * reach[level] * reached > self.negligible;
            });
            self.from_pieces.push(reach);
        }
        Ok(reached)
    }

    /// What the pairs of each of `sources` gain. A pair of two sources is met from both ends, and any other once.
    fn gain_of_pairs(&mut self, sources: &[u32]) -> Result<f64> {
        self.land.reach_from(sources.iter().copied(), &mut self.sweep)?;
        let to_sources = |reach: &Vec<f64>| -> Lanes {
            std::array::from_fn(|lane| sources.get(lane).map_or(0.0, |&source| reach[source as usize]))
        };
        let first_legs: Vec<_> = self.from_pieces.iter().map(to_sources).collect();
        let mut gains = [0.0; LANES];
        vectorised(
            #[inline(always)]
            || {
                for (level, (&before, weight)) in self.sweep.iter().zip(&self.land.weights).enumerate() {
                    let mut after = before;
                    for (&first_legs, reach) in first_legs.iter().zip(&self.from_pieces) {
                        after = improved(after, first_legs, reach[level]);
                    }
                    let weight = weight * f64::from(2 - u8::from(self.is_source[level]));
                    (0..LANES).for_each(|lane| gains[lane] += weight * (after[lane] - before[lane]));
                }
            },
        );
        Ok(sources.iter().zip(gains).map(|(&source, gain)| self.land.weights[source as usize] * gain).sum())
    }
}

/// A port of a piece: its reach to all the nodes, and the piece's reach to it.
pub(super) type Entry<'a> = (&'a [f64], f64);

/// Makes `reach`, which is 0, a piece's reach to all the nodes. Gives the weight that it reaches.
#[inline(always)]
pub(super) fn reach_through(entries: &[Entry<'_>], reach: &mut [f64], weights: &[f64]) -> f64 {
    for &(onward, leg) in entries {
        reach.iter_mut().zip(onward).for_each(|(known, onward)| *known = greater(*known, leg * onward));
    }
    dot(reach, weights)
}

/// Calls `visit` for each source of a piece. `nearer` is lent as zeros, and is left above 0 for the nodes that come
/// nearer to a port.
#[inline(always)]
pub(super) fn visit_sources(
    entries: &[Entry<'_>],
    reach: &[f64],
    nearer: &mut [f64],
    mut visit: impl FnMut(usize),
) {
    for &(onward, leg) in entries {
        for ((nearer, reach), onward) in nearer.iter_mut().zip(reach).zip(onward) {
            *nearer = greater(*nearer, reach * leg - BETTER * onward);
        }
    }
    let mut commonest = (0, entries[0]);
    for &(onward, leg) in entries {
        let mut count = 0u64;
        for ((&nearer, &reach), onward) in nearer.iter().zip(reach).zip(onward) {
            count += u64::from((nearer > 0.0) & (leg * onward == reach));
        }
        if count > commonest.0 {
            commonest = (count, (onward, leg));
        }
    }
    let (onward, leg) = commonest.1;
    for (node, ((&nearer, &reach), onward)) in nearer.iter().zip(reach).zip(onward).enumerate() {
        if (nearer > 0.0) & (leg * onward < reach) {
            visit(node);
        }
    }
}

/// The sum of the products, in lanes, so that the compiler may vectorise it.
#[inline(always)]
pub(super) fn dot(a: &[f64], b: &[f64]) -> f64 {
    let ((a_lanes, a_rest), (b_lanes, b_rest)) = (a.as_chunks::<LANES>(), b[..a.len()].as_chunks::<LANES>());
    let mut sums = [0.0; LANES];
    for (a, b) in a_lanes.iter().zip(b_lanes) {
        for lane in 0..LANES {
            sums[lane] += a[lane] * b[lane];
        }
    }
    a_rest.iter().zip(b_rest).fold(sums.iter().sum(), |sum, (a, b)| sum + a * b)
}
