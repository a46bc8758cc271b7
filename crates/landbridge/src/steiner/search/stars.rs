//! Stars: places where three or four regions could be joined by paths that meet.
//!
//! An ordinary move looks only near the cells that it removes. But large regions may be joined by bridges
//! that are far apart, and far from the one spot where all of them come close. Such spots are where the zones
//! of the cells nearest to each region meet, so they are found once, with one search from all the regions.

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
    pub(super) cost: u64,
    pub(super) cells: Vec<Node>,
}

impl Star {
    pub(super) fn regions(&self) -> &[Node] {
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

/// The cheapest star of each set of regions whose zones meet, cheapest first.
pub(in crate::steiner) fn find(graph: &Graph, work: &mut Work) -> Result<Vec<Star>> {
    let ways = ways_to_regions(graph, work)?;
    let mut stars = Vec::new();
    let mut legs = Vec::new();
    for centre in graph.cells() {
        work.add(graph.degree(centre))?;
        if graph.neighbours(centre).all(|node| ways[node as usize].region == ways[centre as usize].region) {
            continue;
        }
        // A leg starts at the neighbour that is nearest to its region.
        legs.clear();
        legs.extend(graph.neighbours(centre));
        legs.sort_unstable_by_key(|&node| (ways[node as usize].region, ways[node as usize].cost, node));
        legs.dedup_by_key(|node| ways[*node as usize].region);
        if legs.len() < 3 {
            continue;
        }
        let mut star = Star { regions: [OUTSIDE; 4], cost: graph.cost(centre), cells: vec![centre] };
        for (region, &leg) in star.regions.iter_mut().zip(&legs) {
            *region = ways[leg as usize].region;
            star.cost += ways[leg as usize].cost;
            let mut node = leg;
            while !graph.is_region(node) {
                memory::push(&mut star.cells, node)?;
                node = ways[node as usize].next;
            }
        }
        memory::push(&mut stars, star)?;
    }
    stars.sort_unstable_by_key(|star| (star.regions, star.cost, star.cells[0]));
    stars.dedup_by_key(|star| star.regions);
    stars.sort_unstable_by_key(|star| (star.cost, star.regions));
    Ok(stars)
}

fn ways_to_regions(graph: &Graph, work: &mut Work) -> Result<Vec<Way>> {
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
    Ok(ways)
}
