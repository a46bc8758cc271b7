//! The tree of shortest paths from one source, numbered so that every subtree is a range.

use std::ops::Range;

use bytemuck::Zeroable;

use crate::graph::adjacency::Adjacency;
use crate::graph::frontier::Frontier;
use crate::graph::kernel::{ENDLESS, Ticks};
use landbridge_support::error::Result;
use landbridge_support::memory;

/// Where a node is in the tree.
#[derive(Clone, Copy)]
pub(super) struct Place {
    pub(super) distance: Ticks,
    /// Its index in preorder. Its descendants follow it.
    position: u32,
    /// The nodes of its subtree, or 0 if the tree does not hold it.
    size: u32,
}

impl Place {
    const OUTSIDE: Self = Self { distance: ENDLESS, position: 0, size: 0 };

    #[inline(always)]
    pub(super) fn position(self) -> usize {
        self.position as usize
    }

    /// The positions of the node and its descendants.
    #[inline(always)]
    pub(super) fn subtree(self) -> Range<usize> {
        self.position()..self.position() + self.size as usize
    }

    /// Whether this subtree holds the other node.
    #[inline(always)]
    pub(super) fn holds(self, other: Self) -> bool {
        other.position.wrapping_sub(self.position) < self.size
    }

    /// Whether the other node is a descendant of this one.
    #[inline(always)]
    pub(super) fn is_above(self, other: Self) -> bool {
        other.position.wrapping_sub(self.position + 1) < self.size - 1
    }

    #[inline(always)]
    pub(super) fn is_leaf(self) -> bool {
        self.size == 1
    }

    #[inline(always)]
    pub(super) fn is_in_tree(self) -> bool {
        self.size > 0
    }
}

/// How a node hangs from its parent. The source is its own parent, and has no link.
#[derive(Clone, Copy, Zeroable)]
pub(super) struct Stem {
    pub(super) parent: u32,
    pub(super) link: u32,
}

impl Stem {
    pub(super) fn of_source(source: u32) -> Self {
        Self { parent: source, link: u32::MAX }
    }
}

/// Nodes that stay side by side when the tree is numbered again: one node, or a whole subtree.
#[derive(Clone)]
pub(super) struct Block {
    pub(super) positions: Range<usize>,
    /// The change in their distances.
    pub(super) shift: i64,
}

/// One tree after another, in the same memory. The time for each follows its own size.
pub(super) struct Tree {
    /// The node at each position.
    order: Vec<u32>,
    places: Vec<Place>,
    stems: Vec<Stem>,
    old_order: Vec<u32>,
    /// While the tree is numbered, the next position that is free in each node's subtree.
    free: Vec<u32>,
}

impl Tree {
    pub(super) fn new(node_count: usize) -> Result<Self> {
        Ok(Self {
            order: memory::with_capacity(node_count)?,
            places: memory::collect(std::iter::repeat_n(Place::OUTSIDE, node_count))?,
            stems: memory::zeroed(node_count)?,
            old_order: memory::with_capacity(node_count)?,
            free: memory::zeroed(node_count)?,
        })
    }

    /// The nodes in preorder, from the source.
    #[inline(always)]
    pub(super) fn order(&self) -> &[u32] {
        &self.order
    }

    #[inline(always)]
    pub(super) fn place(&self, node: u32) -> Place {
        self.places[node as usize]
    }

    #[inline(always)]
    pub(super) fn stem(&self, node: u32) -> Stem {
        self.stems[node as usize]
    }

    /// The length of the link above a node.
    #[inline(always)]
    pub(super) fn stem_length(&self, node: u32) -> Ticks {
        self.place(node).distance - self.place(self.stem(node).parent).distance
    }

    #[inline(always)]
    pub(super) fn children(&self, node: u32) -> impl Iterator<Item = u32> {
        let Range { mut start, end } = self.place(node).subtree();
        start += 1;
        std::iter::from_fn(move || {
            (start < end).then(|| {
                let child = self.order[start];
                start += self.place(child).size as usize;
                child
            })
        })
    }

    /// Becomes the tree of the nodes that are at most `radius` from `source`, by Dijkstra's algorithm.
    pub(super) fn grow(&mut self, graph: &Adjacency, source: u32, radius: Ticks, frontier: &mut Frontier) {
        self.order.drain(..).for_each(|node| self.places[node as usize] = Place::OUTSIDE);
        self.stems[source as usize] = Stem::of_source(source);
        frontier.offer_if(true, source as usize, 0);
        while let Some((distance, node)) = frontier.pop(|node| self.places[node].is_in_tree()) {
            self.places[node] = Place { distance, position: 0, size: 1 };
            self.order.push(node as u32);
            for arc in graph.arcs(node as u32) {
                let arrival = distance + arc.length as Ticks;
                if frontier.offer_if(arrival <= radius, arc.head as usize, arrival) {
                    self.stems[arc.head as usize] = Stem { parent: node as u32, link: arc.link };
                }
            }
        }
        frontier.clear();
        self.number((0..self.order.len()).map(|index| Block { positions: index..index + 1, shift: 0 }));
    }

    /// Hangs a node elsewhere. The tree must then be [numbered](Self::number) again.
    pub(super) fn graft(&mut self, node: u32, stem: Stem) {
        self.stems[node as usize] = stem;
    }

    /// Puts the nodes in preorder. The blocks hold each of them once, and every block comes after its parent.
    /// So one pass backwards sums the sizes of subtrees, and one forwards gives each the next free range in its
    /// parent's.
    pub(super) fn number(
        &mut self,
        blocks: impl DoubleEndedIterator<Item = Block> + ExactSizeIterator + Clone,
    ) {
        let Self { order, places, stems, old_order, free } = self;
        std::mem::swap(order, old_order);
        order.resize(old_order.len(), 0);
        let top_of = |block: &Block| old_order[block.positions.start] as usize;
        blocks.clone().for_each(|block| places[top_of(&block)].size = block.positions.len() as u32);
        for top in blocks.clone().skip(1).rev().map(|block| top_of(&block)) {
            places[stems[top].parent as usize].size += places[top].size;
        }
        for block in blocks {
            let (top, nodes) = (top_of(&block), &old_order[block.positions]);
            let parent = stems[top].parent as usize;
            let first = if parent == top { 0 } else { free[parent] };
            free[parent] = first + places[top].size;
            free[top] = first + 1;
            for ((&node, slot), position) in nodes.iter().zip(&mut order[first as usize..]).zip(first..) {
                *slot = node;
                let place = &mut places[node as usize];
                place.position = position;
                place.distance = place.distance.wrapping_add_signed(block.shift);
            }
        }
    }
}
