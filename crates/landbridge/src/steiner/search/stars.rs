//! Stars: places where three or four regions could be joined by paths that meet.
//!
//! An ordinary move looks only near the cells that it removes. But large regions may be joined by bridges
//! that are far apart, and far from the one spot where all of them come close. Such spots are where the zones
//! of the cells nearest to each region meet, so they are found once, with one search from all the regions.

use rustc_hash::FxHashMap;

use crate::steiner::graph::{Graph, Node};
use crate::steiner::queue::Queue;
use crate::steiner::tree::OUTSIDE;
use crate::steiner::work::Work;
use landbridge_support::error::Result;
use landbridge_support::memory;

/// A cell, with a shortest path to each of a few regions.
pub(in crate::steiner) struct Star {
    /// Rising, and filled up with [`OUTSIDE`].
    regions: [Node; 4],
    pub(in crate::steiner) cost: u64,
    pub(in crate::steiner) cells: Vec<Node>,
}

impl Star {
    pub(in crate::steiner) fn regions(&self) -> &[Node] {
        &self.regions[..self.regions.partition_point(|&region| region != OUTSIDE)]
    }
}

/// The way from a node to its nearest region.
#[derive(Clone, Copy)]
struct Way {
    /// The cost of its cells, the node's own included.
    cost: u64,
    region: Node,
    next: Node,
}

/// For each node of a graph, the way to its nearest region.
pub(in crate::steiner) struct Zones<'a> {
    graph: &'a Graph,
    ways: Vec<Way>,
}

impl<'a> Zones<'a> {
    pub(in crate::steiner) fn new(graph: &'a Graph, work: &mut Work) -> Result<Self> {
        let mut ways =
            memory::collect((0..graph.len()).map(|_| Way { cost: 0, region: OUTSIDE, next: OUTSIDE }))?;
        let mut queue = Queue::default();
        for region in graph.regions() {
            ways[region as usize].region = region;
            queue.push(0, region)?;
        }
        while let Some((cost, node)) = queue.pop() {
            work.add(graph.degree(node))?;
            // A node costs the same from every side, so the first way to reach it is the cheapest.
            for neighbour in graph.neighbours(node) {
                if ways[neighbour as usize].region == OUTSIDE {
                    let cost = cost + graph.cost(neighbour);
                    ways[neighbour as usize] = Way { cost, region: ways[node as usize].region, next: node };
                    queue.push(cost, neighbour)?;
                }
            }
        }
        Ok(Self { graph, ways })
    }

    /// The cheapest star of each set of three or four regions whose zones meet, cheapest first.
    pub(in crate::steiner) fn stars(&self, work: &mut Work) -> Result<Vec<Star>> {
        let mut stars = Vec::new();
        self.visit_meetings(work, |centre, legs| match legs.len() {
            3.. => memory::push(&mut stars, self.star(centre, legs)?),
            _ => Ok(()),
        })?;
        stars.sort_unstable_by_key(|star| (star.regions, star.cost, star.cells[0]));
        stars.dedup_by_key(|star| star.regions);
        stars.sort_unstable_by_key(|star| (star.cost, star.regions));
        Ok(stars)
    }

    /// The cheapest star with two legs of each two regions whose zones meet, in the order of the regions.
    pub(in crate::steiner) fn bridges(&self, work: &mut Work) -> Result<Vec<Star>> {
        let mut cheapest = FxHashMap::default();
        self.visit_meetings(work, |centre, legs| {
            for (index, &second) in legs.iter().enumerate() {
                for &first in &legs[..index] {
                    let [a, b] = [first, second].map(|leg| self.ways[leg as usize]);
                    let bridge = (self.graph.cost(centre) + a.cost + b.cost, centre, [first, second]);
                    memory::reserve_entry(&mut cheapest)?;
                    let known = cheapest.entry([a.region, b.region]).or_insert(bridge);
                    *known = bridge.min(*known);
                }
            }
            Ok(())
        })?;
        let mut bridges = memory::with_capacity(cheapest.len())?;
        for (_, centre, legs) in cheapest.into_values() {
            bridges.push(self.star(centre, &legs)?);
        }
        bridges.sort_unstable_by_key(|bridge| bridge.regions);
        Ok(bridges)
    }

    /// Calls `visit(cell, legs)` for each cell beside another zone. A leg is the neighbour that is nearest to its
    /// region, and they are in the order of the regions.
    fn visit_meetings(
        &self,
        work: &mut Work,
        mut visit: impl FnMut(Node, &[Node]) -> Result<()>,
    ) -> Result<()> {
        let Self { graph, ways } = self;
        let mut legs = Vec::new();
        for centre in graph.cells() {
            work.add(graph.degree(centre))?;
            if graph.neighbours(centre).all(|node| ways[node as usize].region == ways[centre as usize].region)
            {
                continue;
            }
            legs.clear();
            legs.extend(graph.neighbours(centre));
            legs.sort_unstable_by_key(|&node| (ways[node as usize].region, ways[node as usize].cost, node));
            legs.dedup_by_key(|node| ways[*node as usize].region);
            visit(centre, &legs)?;
        }
        Ok(())
    }

    fn star(&self, centre: Node, legs: &[Node]) -> Result<Star> {
        let mut star = Star { regions: [OUTSIDE; 4], cost: self.graph.cost(centre), cells: vec![centre] };
        for (region, &leg) in star.regions.iter_mut().zip(legs) {
            *region = self.ways[leg as usize].region;
            star.cost += self.ways[leg as usize].cost;
            let mut node = leg;
            while !self.graph.is_region(node) {
                memory::push(&mut star.cells, node)?;
                node = self.ways[node as usize].next;
            }
        }
        Ok(star)
    }
}
