//! A graph cut down to the land that matters most, so that the reach of all its pairs fits in a small matrix.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;

use landbridge_support::control::Control;
use landbridge_support::error::Result;
use landbridge_support::job::{Job, pieces};
use landbridge_support::memory;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::planning::gains::BETTER;
use crate::planning::hierarchy::{LANES, greater};
use crate::planning::search::Problem;

/// A way through land that was left out is kept up to this length.
const LONGEST_WAY: f64 = 3.0;
/// On a well-wooded map such ways join each piece to thousands. So the pieces share about this many between them, and
/// each keeps its shortest.
const WAYS_BETWEEN_PIECES: usize = 1 << 23;

/// A link as one of its ends sees it.
#[derive(Clone, Copy)]
pub(super) struct Step {
    pub(super) head: u32,
    pub(super) length: f32,
    pub(super) reach: f64,
}

/// What becomes of the weight of land that is left out.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum LeftOut {
    /// It is lost, so no plan gains more in the model than in the graph, if every port is kept.
    Dropped,
    /// It goes to the nearest land that is kept, times its reach.
    Folded,
}

/// Its nodes are the land that is kept, and then all the graph's pieces.
pub(super) struct Model<'a> {
    pub(super) problem: &'a Problem<'a>,
    pub(super) land_count: usize,
    pub(super) weights: Vec<f64>,
    /// The reach of each pair of the land, row by row.
    pub(super) reach: Vec<f64>,
    /// Each node's steps, the shortest first.
    pub(super) steps: Vec<Vec<Step>>,
    /// Each candidate's nodes.
    pub(super) pieces: Vec<Range<usize>>,
    /// This is added to each candidate's gain, for what the land that was left out would add.
    pub(super) corrections: Vec<f64>,
}

impl<'a> Model<'a> {
    /// Keeps the ports of the candidates `favoured`, and more land up to `land_count` nodes: that whose weight,
    /// times its reach from those ports, is greatest.
    pub(super) fn new(
        problem: &'a Problem<'a>,
        favoured: &[u32],
        land_count: usize,
        left_out: LeftOut,
        control: &Control,
    ) -> Result<Self> {
        let Problem { graph, land, .. } = *problem;
        let kept = most_relevant(problem, favoured, land_count)?;
        let shifted = |piece: usize| piece - graph.land_count + kept.len();
        let candidates = 0..problem.prices.len() as u32;
        let pieces = candidates.map(|candidate| graph.pieces_of(candidate));
        let nodes = kept.iter().copied().chain(graph.land_count as u32..graph.owners.len() as u32);
        let nodes = memory::gather(nodes)?;
        let mut model = Self {
            problem,
            land_count: kept.len(),
            weights: memory::collect(nodes.iter().map(|&node| graph.weights[node as usize]))?,
            reach: memory::with_capacity(kept.len() * kept.len())?,
            steps: Vec::new(),
            pieces: memory::collect(pieces.map(|pieces| shifted(pieces.start)..shifted(pieces.end)))?,
            corrections: memory::zeroed(problem.prices.len())?,
        };

        let levels = memory::collect(kept.iter().map(|&node| land.levels[node as usize]))?;
        let mut nearest_kept = memory::collect(land.weights.iter().map(|_| (0.0, 0)))?;
        let mut sweep = Vec::new();
        for (first, sources) in (0..).step_by(LANES).zip(levels.chunks(LANES)) {
            land.reach_from(sources.iter().copied(), &mut sweep)?;
            for lane in 0..sources.len() {
                model.reach.extend(levels.iter().map(|&level| sweep[level as usize][lane]));
                for (nearest, lanes) in nearest_kept.iter_mut().zip(&sweep) {
                    if lanes[lane] > nearest.0 {
                        *nearest = (lanes[lane], first + lane);
                    }
                }
            }
        }
        if left_out == LeftOut::Folded {
            model.weights[..kept.len()].fill(0.0);
            for (&(reach, nearest), weight) in nearest_kept.iter().zip(&land.weights) {
                model.weights[nearest] += reach * weight;
            }
        }
        model.steps = model.find_steps(&nodes, control)?;
        Ok(model)
    }

    pub(super) fn over_land(&self, from: u32, to: u32) -> f64 {
        self.reach[from as usize * self.land_count + to as usize]
    }

    pub(super) fn is_land(&self, node: u32) -> bool {
        (node as usize) < self.land_count
    }

    /// The candidate of a node that is not land.
    pub(super) fn owner(&self, piece: u32) -> u32 {
        let graph = self.problem.graph;
        graph.owners[piece as usize - self.land_count + graph.land_count]
    }

    /// The steps between `nodes` that no way over land beats.
    fn find_steps(&self, nodes: &[u32], control: &Control) -> Result<Vec<Vec<Step>>> {
        let mut numbers = memory::collect(self.problem.graph.owners.iter().map(|_| None))?;
        (0..).zip(nodes).for_each(|(number, &node)| numbers[node as usize] = Some(number));
        let job = Job::new(control, "preparing the search", nodes.len());
        let mut steps = memory::concat(job.map(pieces(0..nodes.len(), 256), |some| {
            job.advance(some.len())?;
            Ok(some.map(|node| self.steps_from(node as u32, nodes[node], &numbers)).collect())
        })?)?;

        let mut ports = memory::collect(steps.iter().map(|_| Vec::<Step>::new()))?;
        for (ports, steps) in ports.iter_mut().zip(&steps).skip(self.land_count) {
            for step in steps.iter().filter(|step| self.is_land(step.head)) {
                if ports.iter().all(|via| step.reach > via.reach * self.over_land(via.head, step.head)) {
                    ports.push(*step);
                }
            }
        }
        for (node, steps) in (0..).zip(&mut steps) {
            steps.retain(|step| {
                let (own, other) = (&ports[node as usize], &ports[step.head as usize]);
                match [node, step.head].map(|end| self.is_land(end)) {
                    [true, true] => step.reach * BETTER * BETTER >= self.over_land(node, step.head),
                    [true, false] => other.iter().any(|port| port.head == node),
                    [false, true] => own.iter().any(|port| port.head == step.head),
                    [false, false] => own.iter().all(|a| {
                        other.iter().all(|b| step.reach > a.reach * b.reach * self.over_land(a.head, b.head))
                    }),
                }
            });
            steps.shrink_to_fit();
        }
        Ok(steps)
    }

    /// Dijkstra's algorithm from one node of the graph, which passes only through land that is left out.
    fn steps_from(&self, number: u32, source: u32, numbers: &[Option<u32>]) -> Vec<Step> {
        let graph = self.problem.graph;
        let is_piece = |node: u32| node as usize >= graph.land_count;
        let most_steps = match is_piece(source) {
            true => (WAYS_BETWEEN_PIECES / (graph.owners.len() - graph.land_count)).max(16),
            false => usize::MAX,
        };
        let neighbours: FxHashSet<_> = graph.links.arcs(source).iter().map(|arc| arc.head).collect();
        let is_wanted =
            |node, steps: &[Step]| steps.len() < most_steps || !is_piece(node) || neighbours.contains(&node);

        let mut lengths = FxHashMap::from_iter([(source, 0.0)]);
        // The bits of lengths sort as the lengths do, since none is negative.
        let mut queue = BinaryHeap::from([Reverse((0, source))]);
        let mut steps = Vec::new();
        while let Some(Reverse((bits, node))) = queue.pop() {
            let length = f64::from_bits(bits);
            if length > lengths[&node] || !is_wanted(node, &steps) {
                continue;
            }
            if let Some(head) = numbers[node as usize].filter(|&head| head != number) {
                steps.push(Step { head, length: length as f32, reach: (-length).exp() });
                continue;
            }
            let arcs = graph.links.arcs(node).iter();
            let near = arcs.take_while(|arc| node == source || length + arc.length <= LONGEST_WAY);
            for arc in near.filter(|arc| is_wanted(arc.head, &steps)) {
                let known = lengths.entry(arc.head).or_insert(f64::INFINITY);
                if length + arc.length < *known {
                    *known = length + arc.length;
                    queue.push(Reverse((known.to_bits(), arc.head)));
                }
            }
        }
        steps
    }
}

/// The nodes of land that a model keeps, rising.
fn most_relevant(problem: &Problem<'_>, favoured: &[u32], count: usize) -> Result<Vec<u32>> {
    let Problem { graph, land, .. } = *problem;
    let mut reach = memory::zeroed::<[f64; LANES]>(graph.land_count)?;
    let mut is_port = memory::zeroed::<bool>(graph.land_count)?;
    for port in favoured.iter().flat_map(|&candidate| graph.ports_of(graph.pieces_of(candidate))) {
        is_port[port as usize] = true;
        reach[land.levels[port as usize] as usize][0] = 1.0;
    }
    land.spread(&mut reach);
    // Heavy land that is out of reach may still be worth a chain of candidates.
    let relevance = |node: usize| graph.weights[node] * greater(reach[land.levels[node] as usize][0], 0.1);
    let mut nodes = memory::collect(0..graph.land_count as u32)?;
    nodes.sort_by_key(|&node| Reverse((is_port[node as usize], relevance(node as usize).to_bits())));
    nodes.truncate(count.max(is_port.iter().filter(|&&is_port| is_port).count()));
    nodes.sort_unstable();
    Ok(nodes)
}
