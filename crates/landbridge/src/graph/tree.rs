//! The tree of shortest paths from one source, numbered so that every subtree is a range.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;

use bytemuck::Zeroable;

use crate::graph::adjacency::Adjacency;
use landbridge_support::error::Result;
use landbridge_support::memory;

/// The position of a node that the tree does not hold.
pub(super) const OUTSIDE: u32 = u32::MAX;

/// A node of the tree.
#[derive(Clone, Copy, Zeroable)]
pub(super) struct Branch {
    pub(super) node: u32,
    /// The position after its last descendant.
    pub(super) end: u32,
    /// The position of its parent, and the link to that. The source has neither.
    pub(super) parent: u32,
    pub(super) link: u32,
    pub(super) distance: f64,
}

/// How the search reached a node.
#[derive(Clone, Copy, Zeroable)]
struct Visit {
    parent: u32,
    link: u32,
    /// The size of its subtree, and later the next position that is free in it.
    count: u32,
}

/// One tree after another, in the same memory. The time for each follows its own size.
pub(super) struct Tree {
    /// The branches are in preorder: a branch's index is its *position*, and its descendants follow it.
    pub(super) branches: Vec<Branch>,
    /// These three are indexed by node.
    pub(super) positions: Vec<u32>,
    pub(super) distances: Vec<f64>,
    visits: Vec<Visit>,
    /// The nodes, each after its parent.
    settled: Vec<u32>,
    /// The bits of distances sort as the distances do, since none is negative.
    queue: BinaryHeap<Reverse<u128>>,
}

impl Tree {
    pub(super) fn new(graph: &Adjacency) -> Result<Self> {
        let node_count = graph.node_count();
        Ok(Self {
            branches: memory::with_capacity(node_count)?,
            positions: memory::collect(std::iter::repeat_n(OUTSIDE, node_count))?,
            distances: memory::collect(std::iter::repeat_n(f64::INFINITY, node_count))?,
            visits: memory::zeroed(node_count)?,
            settled: memory::with_capacity(node_count)?,
            queue: memory::with_capacity(graph.link_count() + 1)?.into(),
        })
    }

    /// The positions of a branch and its descendants.
    #[inline(always)]
    pub(super) fn subtree(&self, position: usize) -> Range<usize> {
        position..self.branches[position].end as usize
    }

    #[inline(always)]
    pub(super) fn children(&self, position: usize) -> impl Iterator<Item = usize> {
        let mut rest = position + 1..self.subtree(position).end;
        std::iter::from_fn(move || {
            (!rest.is_empty()).then(|| {
                let child = rest.start;
                rest.start = self.subtree(child).end;
                child
            })
        })
    }

    /// Becomes the tree of the nodes that are at most `horizon` from `source`.
    pub(super) fn grow(&mut self, graph: &Adjacency, source: u32, horizon: f64) {
        for node in self.settled.drain(..) {
            self.positions[node as usize] = OUTSIDE;
            self.distances[node as usize] = f64::INFINITY;
        }
        self.search(graph, source, horizon);
        self.number(source);
    }

    /// Dijkstra's algorithm.
    fn search(&mut self, graph: &Adjacency, source: u32, horizon: f64) {
        self.distances[source as usize] = 0.0;
        self.visits[source as usize] = Visit { parent: source, link: u32::MAX, count: 1 };
        self.queue.push(entry(0.0, source));
        while let Some(next) = self.queue.pop() {
            let (distance, node) = parts(next);
            if distance > self.distances[node as usize] {
                continue;
            }
            self.settled.push(node);
            for arc in graph.arcs(node) {
                let arrival = distance + arc.length;
                if arrival < self.distances[arc.head as usize] && arrival <= horizon {
                    self.distances[arc.head as usize] = arrival;
                    self.visits[arc.head as usize] = Visit { parent: node, link: arc.link, count: 1 };
                    // A dead end has no other way in, and leads nowhere.
                    if graph.arcs(arc.head).len() == 1 {
                        self.settled.push(arc.head);
                    } else {
                        self.queue.push(entry(arrival, arc.head));
                    }
                }
            }
        }
    }

    /// A parent is settled before its children. So one pass backwards sums the sizes of subtrees, and one
    /// forwards gives each child the next free range in its parent's.
    fn number(&mut self, source: u32) {
        for &node in self.settled[1..].iter().rev() {
            let Visit { parent, count, .. } = self.visits[node as usize];
            self.visits[parent as usize].count += count;
        }
        self.branches.resize(self.settled.len(), Branch::zeroed());
        for &node in &self.settled {
            let Visit { parent, link, count: size } = self.visits[node as usize];
            let position = if node == source { 0 } else { self.visits[parent as usize].count };
            self.visits[parent as usize].count += size;
            self.visits[node as usize].count = position + 1;
            self.positions[node as usize] = position;
            self.branches[position as usize] = Branch {
                node,
                end: position + size,
                parent: self.positions[parent as usize],
                link,
                distance: self.distances[node as usize],
            };
        }
    }
}

/// An entry of a queue that gives the least length first.
#[inline(always)]
pub(crate) fn entry(length: f64, item: u32) -> Reverse<u128> {
    Reverse(u128::from(length.to_bits()) << 64 | u128::from(item))
}

#[inline(always)]
pub(crate) fn parts(Reverse(entry): Reverse<u128>) -> (f64, u32) {
    (f64::from_bits((entry >> 64) as u64), entry as u32)
}
