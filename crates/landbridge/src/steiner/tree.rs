//! An answer while it is worked on: a rooted forest of regions and opened cells.

use crate::steiner::graph::{Graph, Node};
use landbridge_support::bit_set::BitSet;
use landbridge_support::error::Result;
use landbridge_support::memory;

/// The parent of a node that is not in the tree.
pub(super) const OUTSIDE: Node = Node::MAX;

/// A forest in a graph. A root is its own parent.
pub(super) struct Tree<'a> {
    pub(super) graph: &'a Graph,
    parents: Vec<Node>,
    /// The children of each cell. A region's count wraps around, and is never read.
    child_counts: Vec<u8>,
    cost: u64,
}

impl<'a> Tree<'a> {
    /// The roots alone.
    pub(super) fn new(graph: &'a Graph, roots: &[Node]) -> Result<Self> {
        let parents = memory::collect((0..graph.len()).map(|_| OUTSIDE))?;
        let mut tree = Self { graph, parents, child_counts: memory::zeroed(graph.len())?, cost: 0 };
        roots.iter().for_each(|&root| tree.set_parent(root, root));
        Ok(tree)
    }

    /// Every region that the `opened` cells join to the roots, and the cells on the ways there.
    pub(super) fn spanning(graph: &'a Graph, roots: &[Node], opened: &[Node]) -> Result<Self> {
        let opened = BitSet::of(graph.len(), opened.iter().map(|&cell| cell as usize))?;
        let mut tree = Self::new(graph, roots)?;
        let mut reached = memory::collect(roots.iter().copied())?;
        let mut next = 0;
        while let Some(&node) = reached.get(next) {
            next += 1;
            for neighbour in graph.neighbours(node) {
                if (graph.is_region(neighbour) || opened.contains(neighbour as usize))
                    && !tree.contains(neighbour)
                {
                    tree.set_parent(neighbour, node);
                    memory::push(&mut reached, neighbour)?;
                }
            }
        }
        for &node in reached.iter().rev() {
            if tree.is_loose(node) {
                tree.set_parent(node, OUTSIDE);
            }
        }
        Ok(tree)
    }

    pub(super) fn cost(&self) -> u64 {
        self.cost
    }

    #[inline(always)]
    pub(super) fn contains(&self, node: Node) -> bool {
        self.parent(node) != OUTSIDE
    }

    #[inline(always)]
    pub(super) fn parent(&self, node: Node) -> Node {
        self.parents[node as usize]
    }

    /// Whether a node of the tree is a region or a cell where it forks. The rest lie in chains between these.
    pub(super) fn is_key(&self, node: Node) -> bool {
        self.graph.is_region(node) || self.edge_count(node) > 2
    }

    /// Whether a node of the tree is a cell that joins nothing.
    pub(super) fn is_loose(&self, node: Node) -> bool {
        !self.graph.is_region(node) && self.edge_count(node) < 2
    }

    fn edge_count(&self, cell: Node) -> u8 {
        self.child_counts[cell as usize] + u8::from(self.parent(cell) != cell)
    }

    /// The nodes, rising, so the regions come first.
    pub(super) fn nodes(&self) -> impl Iterator<Item = Node> {
        (0..self.graph.len() as Node).filter(|&node| self.contains(node))
    }

    pub(super) fn cells(&self) -> Result<Vec<Node>> {
        memory::gather(self.graph.cells().filter(|&cell| self.contains(cell)))
    }

    /// Adds a node, moves it, or with [`OUTSIDE`] takes it out. Its children stay as they are.
    #[inline]
    pub(super) fn set_parent(&mut self, node: Node, parent: Node) {
        let old_parent = std::mem::replace(&mut self.parents[node as usize], parent);
        for (parent, change) in [(old_parent, -1), (parent, 1)] {
            if parent != OUTSIDE {
                self.cost = self.cost.wrapping_add_signed(self.graph.cost(node) as i64 * i64::from(change));
                if parent != node {
                    let count = &mut self.child_counts[parent as usize];
                    *count = count.wrapping_add_signed(change);
                }
            }
        }
    }

    /// Makes `node` the root of its part by reversing the edges above it, and hangs that part on `parent`.
    pub(super) fn hang(&mut self, mut node: Node, mut parent: Node) {
        loop {
            let above = self.parent(node);
            self.set_parent(node, parent);
            if above == node || above == OUTSIDE {
                return;
            }
            (node, parent) = (above, node);
        }
    }
}
