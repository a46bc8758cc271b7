//! For each subtree, the links that cross its boundary and are not of the tree.
//!
//! They are among the links of its root and the crossings of its children's subtrees, so going up the tree makes
//! each list from the ones before. A list stays right for as long as its subtree keeps its shape.

use std::ops::Range;

use bytemuck::Zeroable;

use crate::graph::adjacency::Adjacency;
use crate::graph::kernel::Ticks;
use crate::graph::tree::{Place, Tree};
use landbridge_support::error::Result;
use landbridge_support::memory;

/// A link from a node inside a subtree to one outside.
#[derive(Clone, Copy, Zeroable)]
pub(super) struct Crossing {
    pub(super) inside: u32,
    pub(super) outside: u32,
    pub(super) length: Ticks,
}

impl Crossing {
    /// How much later than the shortest path it arrives at one of its ends from the other.
    #[inline(always)]
    pub(super) fn slack(self, from: Place, to: Place) -> Ticks {
        from.distance + self.length - to.distance
    }
}

pub(super) struct Crossings {
    /// The lists are written one after another, up to `end`. Those that are replaced stay until `tidy` comes.
    store: Vec<Crossing>,
    end: usize,
    lists: Vec<Range<usize>>,
    /// The length of the lists that are in use.
    used: usize,
}

impl Crossings {
    pub(super) fn new(node_count: usize) -> Result<Self> {
        let lists = memory::collect(std::iter::repeat_n(0..0, node_count))?;
        Ok(Self { store: Vec::new(), end: 0, lists, used: 0 })
    }

    #[inline(always)]
    pub(super) fn of(&self, node: u32) -> &[Crossing] {
        &self.store[self.lists[node as usize].clone()]
    }

    /// Makes all the lists of a new tree, and gives their length.
    pub(super) fn list_all(&mut self, graph: &Adjacency, tree: &Tree) -> Result<usize> {
        (self.end, self.used) = (0, 0);
        tree.order().iter().for_each(|&node| self.lists[node as usize] = 0..0);
        self.list_again(graph, tree, tree.order())
    }

    /// Makes the lists of `nodes`, each of which comes after its parent, and gives their length.
    pub(super) fn list_again(&mut self, graph: &Adjacency, tree: &Tree, nodes: &[u32]) -> Result<usize> {
        if self.end > 2 * self.used + tree.order().len() {
            self.tidy(tree)?;
        }
        let start = self.end;
        nodes.iter().rev().try_for_each(|&node| self.list(graph, tree, node))?;
        Ok(self.end - start)
    }

    /// Every candidate is written, and the end moves past those that are kept, so that nothing branches.
    #[inline(always)]
    fn list(&mut self, graph: &Adjacency, tree: &Tree, node: u32) -> Result<()> {
        let (place, stem, arcs) = (tree.place(node), tree.stem(node), graph.arcs(node));
        let mut end = self.end;
        self.make_room(end + arcs.len())?;
        for arc in arcs {
            let other = tree.place(arc.head);
            self.store[end] = Crossing { inside: node, outside: arc.head, length: arc.length as Ticks };
            end += usize::from(other.is_in_tree() & !place.holds(other) & (arc.link != stem.link));
        }
        for child in tree.children(node) {
            let list = self.lists[child as usize].clone();
            self.make_room(end + list.len())?;
            for index in list {
                let crossing = self.store[index];
                self.store[end] = crossing;
                end += usize::from(!place.holds(tree.place(crossing.outside)));
            }
        }
        let replaced = std::mem::replace(&mut self.lists[node as usize], self.end..end);
        self.used = self.used + (end - self.end) - replaced.len();
        self.end = end;
        Ok(())
    }

    #[inline(always)]
    fn make_room(&mut self, len: usize) -> Result<()> {
        if let Some(missing @ 1..) = len.checked_sub(self.store.len()) {
            memory::reserve(&mut self.store, missing)?;
            self.store.resize(len, Crossing::zeroed());
        }
        Ok(())
    }

    /// Moves the lists that are in use to the start of the store.
    fn tidy(&mut self, tree: &Tree) -> Result<()> {
        let mut tidied = memory::with_capacity(self.store.len())?;
        for &node in tree.order() {
            let start = tidied.len();
            tidied.extend_from_slice(self.of(node));
            self.lists[node as usize] = start..tidied.len();
        }
        self.end = tidied.len();
        self.store = tidied;
        Ok(())
    }
}
