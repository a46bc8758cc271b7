//! From one source's tree of shortest paths to that of a source nearby, by changing little.
//!
//! The plain way is a new search. But the two trees share nearly all their links, so this one searches by
//! [slack](Crossing::slack) in the old tree. A path's *detour* is the sum of its slacks, and the least detour from
//! the new source to a node is the change in its distance, but for a constant. Steps down the old tree have no
//! slack. So when a node is settled, all that is left of its subtree is settled with it, as one *piece*, and the
//! search goes on from the subtree's crossings and its parent. Only the top of each piece gets a new parent.
//!
//! ```text
//!   old --- h --- {a thousand nodes}      The pieces are `new`, then h with its thousand, then `old`.
//!           |                             Three nodes are reshaped.
//!          new
//! ```
//!
//! A node is *reshaped* if its subtree or the link above it changes. Those are the ancestors, in the old tree,
//! of the pieces' tops and of their new parents.

use crate::graph::adjacency::Adjacency;
use crate::graph::crossings::{Crossing, Crossings};
use crate::graph::frontier::Frontier;
use crate::graph::kernel::Ticks;
use crate::graph::tree::{Block, Stem, Tree};
use landbridge_support::bit_set::BitSet;
use landbridge_support::error::Result;
use landbridge_support::memory;

struct Piece {
    top: u32,
    stem: Stem,
    detour: Ticks,
}

/// The change from one tree to the next. [`plan`](Self::plan) finds it, and [`apply`](Self::apply) makes it.
pub(super) struct Rerooting {
    /// The pieces are in the order that they were settled, so each comes after its new parent.
    pieces: Vec<Piece>,
    /// The links that may join two pieces, each with its old slack inwards.
    borders: Vec<(Crossing, Ticks)>,
    reshaped: Vec<u32>,
    blocks: Vec<Block>,
    // These four are indexed by position in the old tree.
    /// The node from which the best offer came.
    offered_by: Vec<u32>,
    is_settled: BitSet,
    is_top: BitSet,
    is_reshaped: BitSet,
}

impl Rerooting {
    pub(super) fn new(node_count: usize) -> Result<Self> {
        Ok(Self {
            pieces: memory::with_capacity(node_count)?,
            borders: Vec::new(),
            reshaped: memory::with_capacity(node_count)?,
            blocks: memory::with_capacity(node_count)?,
            offered_by: memory::zeroed(node_count)?,
            is_settled: BitSet::new(node_count)?,
            is_top: BitSet::new(node_count)?,
            is_reshaped: BitSet::new(node_count)?,
        })
    }

    /// The nodes that are reshaped, each after its parent in the tree as it stands.
    pub(super) fn reshaped(&self) -> &[u32] {
        &self.reshaped
    }

    /// Finds what must change for `source`, which the tree holds, to become its root.
    pub(super) fn plan(
        &mut self,
        graph: &Adjacency,
        tree: &Tree,
        crossings: &Crossings,
        source: u32,
        frontier: &mut Frontier,
    ) -> Result<()> {
        self.find_pieces(graph, tree, crossings, source, frontier)?;
        self.reshaped.clear();
        for piece in &self.pieces {
            self.is_top.insert(tree.place(piece.top).position());
            for mut node in [piece.top, piece.stem.parent] {
                let known = self.reshaped.len();
                while !self.is_reshaped.contains(tree.place(node).position()) {
                    self.is_reshaped.insert(tree.place(node).position());
                    self.reshaped.push(node);
                    node = tree.stem(node).parent;
                }
                self.reshaped[known..].reverse();
            }
        }
        Ok(())
    }

    fn find_pieces(
        &mut self,
        graph: &Adjacency,
        tree: &Tree,
        crossings: &Crossings,
        source: u32,
        frontier: &mut Frontier,
    ) -> Result<()> {
        self.pieces.clear();
        self.borders.clear();
        let start = tree.place(source);
        self.offered_by[start.position()] = source;
        frontier.offer_if(true, start.position(), 0);
        // The old source takes all that is left, and it can be reached by climbing the tree.
        let mut last_detour = 2 * start.distance;
        while let Some((detour, position)) = frontier.pop(|position| self.is_settled.contains(position)) {
            let top = tree.order()[position];
            let stem = shortest_stem(graph, top, self.offered_by[position]);
            self.pieces.push(Piece { top, stem, detour });
            if position == 0 {
                break;
            }
            last_detour = last_detour.min(detour + 2 * tree.place(top).distance);

            let parent = tree.place(tree.stem(top).parent).position();
            if frontier.offer_if(true, parent, detour + 2 * tree.stem_length(top)) {
                self.offered_by[parent] = top;
            }
            memory::reserve(&mut self.borders, crossings.of(top).len())?;
            for &crossing in crossings.of(top) {
                let [inside, outside] = [crossing.inside, crossing.outside].map(|end| tree.place(end));
                if self.is_settled.contains(inside.position()) | self.is_settled.contains(outside.position())
                {
                    continue;
                }
                self.borders.push((crossing, crossing.slack(outside, inside)));
                let onward = detour + crossing.slack(inside, outside);
                if frontier.offer_if(onward < last_detour, outside.position(), onward) {
                    self.offered_by[outside.position()] = crossing.inside;
                }
            }
            self.is_settled.insert_all(tree.place(top).subtree());
        }
        frontier.clear();
        Ok(())
    }

    /// Changes the tree, and gives the number of its blocks.
    pub(super) fn apply(&mut self, tree: &mut Tree) -> usize {
        let offset = tree.place(self.pieces[0].top).distance as i64;
        self.blocks.clear();
        self.reshaped.clear();
        for &Piece { top, stem, detour } in &self.pieces {
            tree.graft(top, stem);
            let subtree = tree.place(top).subtree();
            let mut position = subtree.start;
            while position < subtree.end {
                let node = tree.order()[position];
                let mut positions = tree.place(node).subtree();
                if node == top || !self.is_top.contains(position) {
                    if self.is_reshaped.contains(position) {
                        self.reshaped.push(node);
                        positions.end = position + 1;
                    }
                    self.blocks.push(Block { positions: positions.clone(), shift: detour as i64 - offset });
                }
                position = positions.end;
            }
        }
        tree.number(self.blocks.iter().cloned());
        for set in [&mut self.is_settled, &mut self.is_top, &mut self.is_reshaped] {
            set.remove_all(0..tree.order().len());
        }
        self.blocks.len()
    }

    /// The nodes into which a link's slack has changed, each with the lesser of the old and the new.
    pub(super) fn changed_slacks(&self, tree: &Tree) -> impl Iterator<Item = (u32, Ticks)> {
        self.borders
            .iter()
            .filter_map(|&(crossing, old)| {
                let new = crossing.slack(tree.place(crossing.outside), tree.place(crossing.inside));
                // The slacks of the two directions add up to twice the length.
                let outwards = 2 * crossing.length - old.max(new);
                (new != old).then_some([(crossing.inside, old.min(new)), (crossing.outside, outwards)])
            })
            .flatten()
    }
}

/// Only the source has no link to its parent. Of several links, the shortest is listed first.
fn shortest_stem(graph: &Adjacency, node: u32, parent: u32) -> Stem {
    let arc = graph.arcs(node).iter().find(|arc| arc.head == parent);
    arc.map_or(Stem::of_source(node), |arc| Stem { parent, link: arc.link })
}
