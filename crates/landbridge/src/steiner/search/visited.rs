//! The few nodes that one move looks at, out of a graph of millions.

use crate::steiner::graph::{Graph, Node};
use landbridge_support::error::Result;
use landbridge_support::memory;

/// A breadth-first search passes through a region only if it has at most this many neighbours. The shore of a
/// larger one would fill the search with cells that are far from the move.
const MOST_NEIGHBOURS: usize = 100;

/// A set of nodes in the order of their insertion, which is cleared in the time that it took to fill.
pub(super) struct Visited {
    /// For each node of the graph, one more than its index in `nodes`, or 0.
    places: Vec<u32>,
    pub(super) nodes: Vec<Node>,
}

impl Visited {
    pub(super) fn new(graph: &Graph) -> Result<Self> {
        Ok(Self { places: memory::zeroed(graph.len())?, nodes: Vec::new() })
    }

    #[inline(always)]
    pub(super) fn index_of(&self, node: Node) -> Option<usize> {
        (self.places[node as usize] as usize).checked_sub(1)
    }

    /// Adds a node, unless it is there.
    #[inline(always)]
    pub(super) fn insert(&mut self, node: Node) -> Result<()> {
        if self.places[node as usize] == 0 {
            memory::push(&mut self.nodes, node)?;
            self.places[node as usize] = self.nodes.len() as u32;
        }
        Ok(())
    }

    /// One step of a breadth-first search: adds the neighbours of the node at `index`.
    #[inline(always)]
    pub(super) fn expand(&mut self, graph: &Graph, index: usize) -> Result<()> {
        let node = self.nodes[index];
        if is_passable(graph, node) {
            graph.neighbours(node).try_for_each(|neighbour| self.insert(neighbour))?;
        }
        Ok(())
    }

    pub(super) fn clear(&mut self) {
        self.nodes.drain(..).for_each(|node| self.places[node as usize] = 0);
    }
}

/// Whether a move may list the neighbours of a node.
#[inline(always)]
pub(super) fn is_passable(graph: &Graph, node: Node) -> bool {
    graph.degree(node) <= MOST_NEIGHBOURS
}
