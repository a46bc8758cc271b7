//! The second step of a move: the nodes around the removed cells, as a small graph of their own.
//!
//! Each piece of the tree is one region of that graph. The tree's regions merge into their pieces. Its cells
//! stay cells, so that two pieces can touch, but they cost nothing and are neighbours of their pieces.

use fastrand::Rng;

use crate::steiner::graph::{Graph, Node};
use crate::steiner::search::visited::{Visited, is_passable};
use crate::steiner::tree::{OUTSIDE, Tree};
use crate::steiner::work::Work;
use landbridge_support::error::Result;
use landbridge_support::memory;

/// The surroundings of one move.
pub(super) struct Ball {
    /// The small graph.
    pub(super) graph: Graph,
    members: Visited,
    /// For each member, its node in the small graph, or [`OUTSIDE`].
    small_nodes: Vec<Node>,
    /// For each cell of the small graph, its node in the large one.
    large_nodes: Vec<Node>,
    /// The tree's nodes in the ball and all their ancestors, and the piece of each.
    climbed: Visited,
    pieces: Vec<Node>,
    piece_roots: Vec<Node>,
}

impl Ball {
    pub(super) fn new(graph: &Graph) -> Result<Self> {
        Ok(Self {
            graph: Graph::default(),
            members: Visited::new(graph)?,
            small_nodes: Vec::new(),
            large_nodes: Vec::new(),
            climbed: Visited::new(graph)?,
            pieces: Vec::new(),
            piece_roots: Vec::new(),
        })
    }

    /// Takes the nodes within a random number of steps of `centre`: at least one, so every piece is among
    /// them. The radius and the number of nodes grow with the centre's cells, and `width` multiplies both.
    pub(super) fn gather(
        &mut self,
        tree: &Tree,
        mut centre: impl Iterator<Item = Node>,
        width: usize,
        rng: &mut Rng,
        work: &mut Work,
    ) -> Result<()> {
        self.members.clear();
        centre.try_for_each(|cell| self.members.insert(cell))?;
        let centre_len = self.members.nodes.len();
        let most_members = 400 + 60 * width * centre_len;
        let mut next = 0;
        for _ in 0..width * (2 + rng.u32(0..=2 + centre_len as u32 / 3) as usize) {
            let layer_end = self.members.nodes.len();
            while next < layer_end && (next < centre_len || self.members.nodes.len() < most_members) {
                self.members.expand(tree.graph, next)?;
                next += 1;
            }
        }
        self.find_pieces(tree)?;
        work.add(12 * self.members.nodes.len() + self.climbed.nodes.len())?;
        self.build_graph(tree)
    }

    /// Climbs from each member in the tree to the root of its piece, or to a node whose piece is known.
    fn find_pieces(&mut self, tree: &Tree) -> Result<()> {
        self.climbed.clear();
        self.pieces.clear();
        self.piece_roots.clear();
        for mut node in self.members.nodes.iter().copied().filter(|&node| tree.contains(node)) {
            let piece = loop {
                if let Some(index) = self.climbed.index_of(node) {
                    break self.pieces[index];
                }
                self.climbed.insert(node)?;
                if tree.parent(node) == node {
                    self.piece_roots.push(node);
                    break self.piece_roots.len() as Node - 1;
                }
                node = tree.parent(node);
            };
            let added = self.climbed.nodes.len() - self.pieces.len();
            memory::reserve(&mut self.pieces, added)?;
            self.pieces.resize(self.climbed.nodes.len(), piece);
        }
        Ok(())
    }

    fn piece_of(&self, node: Node) -> Option<Node> {
        self.climbed.index_of(node).map(|index| self.pieces[index])
    }

    fn build_graph(&mut self, tree: &Tree) -> Result<()> {
        let large = tree.graph;
        let piece_count = self.piece_roots.len() as Node;
        self.small_nodes.clear();
        self.large_nodes.clear();
        for &node in &self.members.nodes {
            let small_node = match self.piece_of(node) {
                Some(piece) if large.is_region(node) => piece,
                // A region that the tree does not hold is like a free cell, if it is small enough to list.
                _ if is_passable(large, node) => {
                    memory::push(&mut self.large_nodes, node)?;
                    piece_count + self.large_nodes.len() as Node - 1
                }
                _ => OUTSIDE,
            };
            memory::push(&mut self.small_nodes, small_node)?;
        }
        self.graph.reset(piece_count, self.large_nodes.len())?;
        for &node in &self.large_nodes {
            let members = large.neighbours(node).filter_map(|neighbour| self.members.index_of(neighbour));
            let neighbours = members.map(|index| self.small_nodes[index]).filter(|&small| small != OUTSIDE);
            match self.piece_of(node) {
                Some(piece) => self.graph.push_cell(0, neighbours.chain([piece]))?,
                None => self.graph.push_cell(large.cost(node) as u32, neighbours)?,
            }
        }
        self.graph.finish()
    }

    /// Adds to the tree the `chosen` cells of the small graph, which join all the pieces.
    pub(super) fn open(&mut self, tree: &mut Tree, chosen: &[Node]) -> Result<()> {
        let first_cell = self.graph.cells().start;
        let mut cells =
            memory::collect(chosen.iter().map(|&cell| self.large_nodes[(cell - first_cell) as usize]))?;
        // The piece that keeps its root is the one with most nodes above the ball, which are then not
        // reversed. Its root must be a region, as that of the piece that was on top is.
        let mut heights = vec![0; self.piece_roots.len()];
        self.pieces.iter().for_each(|&piece| heights[piece as usize] += 1);
        let has_region_on_top = |piece: usize| tree.graph.is_region(self.piece_roots[piece]);
        let top = (0..heights.len()).max_by_key(|&piece| (has_region_on_top(piece), heights[piece]));
        let mut is_hung: Vec<_> = (0..heights.len()).map(|piece| Some(piece) == top).collect();

        // The cells are in the order of their paths, so a few passes there and back hang them all.
        let mut has_grown = true;
        while std::mem::take(&mut has_grown) {
            for &cell in &cells {
                has_grown |= self.hang_around(tree, cell, &mut is_hung);
            }
            cells.reverse();
        }
        for mut cell in cells {
            while tree.contains(cell) && tree.is_loose(cell) && tree.parent(cell) != cell {
                let parent = tree.parent(cell);
                tree.set_parent(cell, OUTSIDE);
                cell = parent;
            }
        }
        Ok(())
    }

    /// Hangs `cell` on a neighbour that is hung, and the pieces beside it on `cell`. True if it hung
    /// anything.
    fn hang_around(&self, tree: &mut Tree, cell: Node, is_hung: &mut [bool]) -> bool {
        let graph = tree.graph;
        let hangs = |tree: &Tree, is_hung: &[bool], node| match self.piece_of(node) {
            Some(piece) => is_hung[piece as usize],
            None => tree.contains(node) && self.members.index_of(node).is_some(),
        };
        let mut has_grown = false;
        if !hangs(tree, is_hung, cell) {
            let Some(parent) = graph.neighbours(cell).find(|&node| hangs(tree, is_hung, node)) else {
                return false;
            };
            tree.hang(cell, parent);
            if let Some(piece) = self.piece_of(cell) {
                is_hung[piece as usize] = true;
            }
            has_grown = true;
        }
        for neighbour in graph.neighbours(cell) {
            if let Some(piece) = self.piece_of(neighbour)
                && !std::mem::replace(&mut is_hung[piece as usize], true)
            {
                tree.hang(neighbour, cell);
                has_grown = true;
            }
        }
        has_grown
    }
}
