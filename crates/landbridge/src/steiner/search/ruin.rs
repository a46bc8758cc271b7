//! The first step of a move: taking cells out of the tree until it is in a few pieces.

use fastrand::Rng;

use crate::steiner::graph::{Graph, Node};
use crate::steiner::search::MOST_PIECES;
use crate::steiner::search::visited::Visited;
use crate::steiner::tree::{OUTSIDE, Tree};
use crate::steiner::work::Work;
use landbridge_support::error::Result;
use landbridge_support::memory;

/// The cells that one move has taken out, and how to put them back.
pub(super) struct Ruin {
    /// Each change to the tree, as a node and its parent before.
    log: Vec<(Node, Node)>,
    removed: Vec<Node>,
    piece_count: usize,
    cost_before: u64,
    visited: Visited,
}

impl Ruin {
    pub(super) fn new(graph: &Graph) -> Result<Self> {
        let visited = Visited::new(graph)?;
        Ok(Self { log: Vec::new(), removed: Vec::new(), piece_count: 1, cost_before: 0, visited })
    }

    pub(super) fn removed(&self) -> impl Iterator<Item = Node> {
        self.removed.iter().copied()
    }

    pub(super) fn removed_cost(&self, tree: &Tree) -> u64 {
        self.cost_before - tree.cost()
    }

    /// Removes `cell`, then about half of the tree's cells that a search from there meets, until there are
    /// `pieces`. False, with the tree as it was, if the first cell alone makes too many.
    pub(super) fn around(
        &mut self,
        tree: &mut Tree,
        cell: Node,
        pieces: usize,
        rng: &mut Rng,
        work: &mut Work,
    ) -> Result<bool> {
        self.begin(tree);
        if !self.try_remove(tree, cell)? {
            return Ok(false);
        }
        rng.shuffle(&mut self.removed);
        self.visited.clear();
        self.removed.iter().try_for_each(|&cell| self.visited.insert(cell))?;
        let most_visits = 200 + 10 * self.removed.len();
        let mut next = 0;
        while self.piece_count < pieces && next < self.visited.nodes.len().min(most_visits) {
            let node = self.visited.nodes[next];
            if tree.contains(node) && !tree.graph.is_region(node) && rng.bool() {
                self.try_remove(tree, node)?;
            }
            self.visited.expand(tree.graph, next)?;
            next += 1;
        }
        work.add(4 * next)?;
        Ok(true)
    }

    /// Parts each two of `regions` by removing the dearest chain between them. False, with the tree as it
    /// was, if that frees less than `least_cost`.
    pub(super) fn between(
        &mut self,
        tree: &mut Tree,
        regions: &[Node],
        least_cost: u64,
        rng: &mut Rng,
        work: &mut Work,
    ) -> Result<bool> {
        self.begin(tree);
        for (index, &from) in regions.iter().enumerate() {
            for &to in &regions[..index] {
                let path = self.path(tree, from, to)?;
                work.add(self.visited.nodes.len())?;
                if let Some(cell) = in_dearest_chain(tree, &path, rng) {
                    self.try_remove(tree, cell)?;
                }
            }
        }
        let is_promising = self.piece_count > 1 && self.removed_cost(tree) >= least_cost;
        if !is_promising {
            self.undo(tree, 0);
        }
        Ok(is_promising)
    }

    fn begin(&mut self, tree: &Tree) {
        self.log.clear();
        self.removed.clear();
        self.piece_count = 1;
        self.cost_before = tree.cost();
    }

    /// Removes a cell, and every cell that then joins nothing, unless that makes too many pieces.
    fn try_remove(&mut self, tree: &mut Tree, cell: Node) -> Result<bool> {
        let (log_len, removed_len, piece_count) = (self.log.len(), self.removed.len(), self.piece_count);
        let mut pending = vec![cell];
        while let Some(cell) = pending.pop() {
            let parent = tree.parent(cell);
            if parent == OUTSIDE {
                continue;
            }
            self.set_parent(tree, cell, OUTSIDE)?;
            memory::push(&mut self.removed, cell)?;
            if parent == cell {
                self.piece_count -= 1;
            } else if tree.is_loose(parent) {
                pending.push(parent);
            }
            for child in tree.graph.neighbours(cell) {
                if tree.parent(child) == cell {
                    self.set_parent(tree, child, child)?;
                    self.piece_count += 1;
                    if tree.is_loose(child) {
                        pending.push(child);
                    }
                }
            }
        }
        if self.piece_count <= MOST_PIECES {
            return Ok(true);
        }
        self.undo(tree, log_len);
        self.removed.truncate(removed_len);
        self.piece_count = piece_count;
        Ok(false)
    }

    fn set_parent(&mut self, tree: &mut Tree, node: Node, parent: Node) -> Result<()> {
        memory::push(&mut self.log, (node, tree.parent(node)))?;
        tree.set_parent(node, parent);
        Ok(())
    }

    fn undo(&mut self, tree: &mut Tree, log_len: usize) {
        self.log.drain(log_len..).rev().for_each(|(node, parent)| tree.set_parent(node, parent));
    }

    /// The nodes on the tree's path between two nodes; none if they are in different pieces. Both ends climb
    /// in step until one comes to where the other has been, so a short path is quick however deep it lies.
    fn path(&mut self, tree: &Tree, from: Node, to: Node) -> Result<Vec<Node>> {
        self.visited.clear();
        self.visited.insert(from)?;
        self.visited.insert(to)?;
        let (mut climber, mut other) = (from, to);
        let top = loop {
            let parent = tree.parent(climber);
            if parent == climber && tree.parent(other) == other {
                return Ok(Vec::new());
            }
            if parent != climber && self.visited.index_of(parent).is_some() {
                break parent;
            }
            self.visited.insert(parent)?;
            (climber, other) = (other, parent);
        };
        let below_top = |end| {
            std::iter::successors(Some(end), |&node| Some(tree.parent(node))).take_while(|&node| node != top)
        };
        let mut path = memory::gather(below_top(from).chain([top]))?;
        let descent = path.len();
        below_top(to).try_for_each(|node| memory::push(&mut path, node))?;
        path[descent..].reverse();
        Ok(path)
    }
}

/// A cell of the dearest unforked chain on a path, at random among equals; a fork if there is no chain.
fn in_dearest_chain(tree: &Tree, path: &[Node], rng: &mut Rng) -> Option<Node> {
    let chains = path.split(|&node| tree.is_key(node)).filter(|chain| !chain.is_empty());
    let cost = |chain: &[Node]| chain.iter().map(|&cell| tree.graph.cost(cell)).sum::<u64>();
    let dearest = chains.max_by_key(|chain| (cost(chain), rng.u32(..)));
    dearest.map(|chain| chain[0]).or_else(|| path.iter().copied().find(|&node| !tree.graph.is_region(node)))
}
