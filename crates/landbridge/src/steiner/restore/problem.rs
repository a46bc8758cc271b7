//! A graph with areas and a budget, and the ways to find nodes that a plan cannot hold.
//!
//! Here and in the rest of `restore`, a *plan* is a tree whose leaves are regions, and which holds every
//! region that its cells touch. Any choice of cells has such a tree in it, of the same area and no dearer.

use crate::steiner::bound;
use crate::steiner::graph::{Graph, Node};
use crate::steiner::queue::Queue;
use crate::steiner::ranked::Ranked;
use crate::steiner::work::Work;
use landbridge_support::bit_set::BitSet;
use landbridge_support::error::Result;
use landbridge_support::memory;

/// The whole problem, or a part of it.
pub(super) struct Problem {
    pub(super) graph: Graph,
    /// The area of each region.
    pub(super) areas: Vec<u64>,
    pub(super) budget: u64,
    /// The parts to a unit of cost, in the bound.
    pub(super) scale: u64,
    /// For each node, its number in the whole problem; rising.
    origins: Vec<Node>,
}

impl Problem {
    pub(super) fn new(graph: Graph, areas: &[u64], budget: u64) -> Result<Self> {
        Ok(Self {
            areas: memory::collect(areas.iter().copied())?,
            budget: budget.min(graph.cells().map(|cell| graph.cost(cell)).sum()),
            scale: bound::scale_for(&graph),
            origins: memory::collect(0..graph.len() as Node)?,
            graph,
        })
    }

    /// The part that is made of the `kept` nodes.
    pub(super) fn part(&self, kept: &Ranked, work: &mut Work) -> Result<Self> {
        work.add(8 * kept.len())?;
        Ok(Self {
            graph: self.graph.subgraph(kept)?,
            areas: memory::gather(kept.iter().map_while(|node| self.areas.get(node).copied()))?,
            origins: memory::gather(kept.iter().map(|node| self.origins[node]))?,
            ..*self
        })
    }

    pub(super) fn origin(&self, node: Node) -> Node {
        self.origins[node as usize]
    }

    /// The node that has this number in the whole problem.
    pub(super) fn find(&self, origin: Node) -> Option<Node> {
        self.origins.binary_search(&origin).ok().map(|node| node as Node)
    }

    pub(super) fn total_area(&self) -> u64 {
        self.areas.iter().sum()
    }

    pub(super) fn all_nodes(&self) -> Result<BitSet> {
        BitSet::of(self.graph.len(), 0..self.graph.len())
    }

    /// Removes a region and its shore: a plan with a cell of the shore would hold the region.
    pub(super) fn exclude(&self, region: Node, kept: &mut BitSet) {
        kept.remove(region as usize);
        self.graph.neighbours(region).for_each(|cell| kept.remove(cell as usize));
    }

    /// The nodes of `kept` that can be in a plan from `root` whose arcs add up to at most `limit`.
    ///
    /// Each node of a plan is on a path from the root to a leaf, which is another region. So the shortest
    /// path from the root to the node, and the shortest from there on to another region, are within the limit
    /// together.
    pub(super) fn within(
        &self,
        kept: &BitSet,
        root: Node,
        limit: u64,
        arc_cost: impl Fn(Node, Node) -> u64,
        work: &mut Work,
    ) -> Result<BitSet> {
        let is_kept = |node: Node, _| kept.contains(node as usize);
        let from_root = self.distances(
            [root].into_iter(),
            &arc_cost,
            |node, far| far <= limit && is_kept(node, far),
            work,
        )?;
        let fits = |node: Node, onward: u64| from_root[node as usize].saturating_add(onward) <= limit;
        let leaves = self.graph.regions().filter(|&region| region != root && fits(region, 0));
        let onward = self.distances(leaves, |node, before| arc_cost(before, node), fits, work)?;

        let mut within =
            BitSet::of(onward.len(), (0..onward.len()).filter(|&node| onward[node] != u64::MAX))?;
        within.insert(root as usize);
        for region in self.graph.regions().filter(|&region| is_kept(region, 0) && !fits(region, 0)) {
            self.exclude(region, &mut within);
        }
        Ok(within)
    }

    /// The nodes of `kept` that can be in a plan with any root: as in `CandidateCells::within`, the way from some
    /// region up to such a node costs at most half the budget.
    pub(super) fn near_regions(&self, kept: &BitSet, work: &mut Work) -> Result<BitSet> {
        let regions = self.graph.regions().filter(|&region| kept.contains(region as usize));
        let is_near = |node: Node, far: u64| {
            kept.contains(node as usize) && far - self.graph.cost(node) <= self.budget / 2
        };
        let distances = self.distances(regions, |_, to| self.graph.cost(to), is_near, work)?;
        BitSet::of(distances.len(), (0..distances.len()).filter(|&node| distances[node] != u64::MAX))
    }

    /// Dijkstra's algorithm, over the nodes that `admit` takes at their distances. The rest are at
    /// `u64::MAX`.
    fn distances(
        &self,
        sources: impl Iterator<Item = Node>,
        step_cost: impl Fn(Node, Node) -> u64,
        admit: impl Fn(Node, u64) -> bool,
        work: &mut Work,
    ) -> Result<Vec<u64>> {
        work.add(self.graph.len() / 2)?;
        let mut distances = memory::collect((0..self.graph.len()).map(|_| u64::MAX))?;
        let mut queue = Queue::default();
        for source in sources {
            distances[source as usize] = 0;
            queue.push(0, source)?;
        }
        while let Some((distance, node)) = queue.pop() {
            if distance != distances[node as usize] {
                continue;
            }
            work.add(self.graph.degree(node))?;
            for neighbour in self.graph.neighbours(node) {
                if distances[neighbour as usize] > distance {
                    let through = distance + step_cost(node, neighbour);
                    if through < distances[neighbour as usize] && admit(neighbour, through) {
                        distances[neighbour as usize] = through;
                        queue.push(through, neighbour)?;
                    }
                }
            }
        }
        Ok(distances)
    }
}
