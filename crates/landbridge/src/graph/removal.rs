//! What one source loses without each node, and without each link, of its tree of shortest paths.
//!
//! The plain way is a new search for each removal. But removing a node lengthens only the paths to its
//! descendants, and these steps find by how much while touching few of them.
//!
//! 1. The *slack* of a step from `u` to `v` is `d(u) + length - d(v)`: how much later it arrives than the
//!    shortest path does. A path's *detour* is the sum of its slacks, so Dijkstra's algorithm on slacks finds
//!    the least detours. It starts from the links that enter the removed node's subtree.
//! 2. Steps down the tree have no slack. So when a branch is settled, all that is left of its subtree takes
//!    the same detour at once, and the search goes on along the links that leave that subtree.
//! 3. The links that cross the boundary of a subtree are among those of its root and of its children's
//!    subtrees. Going up the tree makes each list from the ones before.
//! 4. Without the link above a node, a descendant either avoids the node, as it does when that is removed, or
//!    shares the node's own detour. So the same search serves: at the moment that it could settle the node,
//!    everything unsettled would take that detour.
//!
//! ```text
//!   s --1-- k --1-- a --1-- b      Without k, the link of 4 enters at b with a slack of 0 + 4 - 3 = 1.
//!    \_____________4_______/       From b, a has a slack of 2, and so a detour of 3.
//! ```

use std::ops::Range;

use bytemuck::Zeroable;

use crate::graph::adjacency::Adjacency;
use crate::graph::frontier::Frontier;
use crate::graph::kernel::TreeWorth;
use crate::graph::tree::{OUTSIDE, Tree};
use landbridge_support::bit_set::BitSet;
use landbridge_support::error::Result;
use landbridge_support::memory;

/// A link, not of the tree, that crosses the boundary of a subtree. Its ends are positions.
#[derive(Clone, Copy, Zeroable)]
struct Crossing {
    inside: u32,
    outside: u32,
    slack_in: f64,
    slack_out: f64,
}

/// The worth that the source loses without one branch.
pub(super) struct Losses {
    /// What the branch's descendants lose without its node.
    pub(super) node: f64,
    /// What its whole subtree loses without the link to its parent.
    pub(super) link: f64,
}

/// The memory for the removals from one tree after another.
pub(super) struct Remover {
    /// Position `p` has the list `crossings[list_ends[p + 1]..list_ends[p]]`. What lies past the last is spare.
    crossings: Vec<Crossing>,
    list_ends: Vec<usize>,
    settled: BitSet,
    frontier: Frontier,
}

impl Remover {
    pub(super) fn new(graph: &Adjacency) -> Result<Self> {
        let node_count = graph.node_count();
        Ok(Self {
            crossings: Vec::new(),
            list_ends: memory::zeroed(node_count + 1)?,
            settled: BitSet::new(node_count)?,
            frontier: Frontier::new(graph)?,
        })
    }

    /// Calls `report(position, its losses)` for every branch but the source that has anything to lose.
    pub(super) fn remove_each(
        &mut self,
        graph: &Adjacency,
        tree: &Tree,
        worth: &TreeWorth,
        mut report: impl FnMut(usize, Losses),
    ) -> Result<()> {
        for child in tree.children(0).filter(|&child| worth.has_any(child)) {
            self.list_ends[tree.subtree(child).end] = 0;
            for position in tree.subtree(child).rev() {
                self.list_crossings(graph, tree, position)?;
                if !worth.has_any(position) {
                    continue;
                }
                let losses = if tree.subtree(position).len() == 1 {
                    self.remove_leaf(tree, worth, position)
                } else {
                    self.remove(tree, worth, position)
                };
                report(position, losses);
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn list(&self, position: usize) -> Range<usize> {
        self.list_ends[position + 1]..self.list_ends[position]
    }

    /// Every candidate is written, and the end moves past those that are kept, so that nothing branches.
    #[inline(always)]
    fn list_crossings(&mut self, graph: &Adjacency, tree: &Tree, position: usize) -> Result<()> {
        let branch = tree.branches[position];
        let subtree = position as u32..branch.end;
        let is_outside = |other: u32| other.wrapping_sub(subtree.start) >= subtree.end - subtree.start;
        let mut end = self.list_ends[position + 1];

        let arcs = graph.arcs(branch.node);
        self.make_room(end + arcs.len())?;
        for arc in arcs {
            let outside = tree.positions[arc.head as usize];
            let rise = tree.distances[arc.head as usize] - branch.distance;
            self.crossings[end] = Crossing {
                inside: subtree.start,
                outside,
                slack_in: at_least_0(arc.length + rise),
                slack_out: at_least_0(arc.length - rise),
            };
            end += usize::from(is_outside(outside) & (outside != OUTSIDE) & (arc.link != branch.link));
        }
        for child in tree.children(position) {
            let list = self.list(child);
            self.make_room(end + list.len())?;
            for index in list {
                let crossing = self.crossings[index];
                self.crossings[end] = crossing;
                end += usize::from(is_outside(crossing.outside));
            }
        }
        self.list_ends[position] = end;
        Ok(())
    }

    #[inline(always)]
    fn make_room(&mut self, len: usize) -> Result<()> {
        if let Some(missing @ 1..) = len.checked_sub(self.crossings.len()) {
            memory::reserve(&mut self.crossings, missing)?;
            self.crossings.resize(len, Crossing::zeroed());
        }
        Ok(())
    }

    #[inline(always)]
    fn remove_leaf(&self, tree: &Tree, worth: &TreeWorth, leaf: usize) -> Losses {
        let slacks = self.crossings[self.list(leaf)].iter().map(|crossing| crossing.slack_in);
        let detour = slacks.fold(f64::INFINITY, |least, slack| if slack < least { slack } else { least });
        Losses { node: 0.0, link: worth.loss(tree, leaf, worth.kernel.detour(detour)) }
    }

    fn remove(&mut self, tree: &Tree, worth: &TreeWorth, removed: usize) -> Losses {
        let descendants = removed + 1..tree.subtree(removed).end;
        for crossing in &self.crossings[self.list(removed)] {
            self.frontier.offer_if(true, crossing.inside, crossing.slack_in);
        }
        let mut unsettled_children = tree.children(removed).count();
        let mut node_loss = 0.0;
        let mut link_loss = None;
        while unsettled_children > 0
            && let Some((detour, position)) = self.frontier.pop()
        {
            if self.settled.contains(position) {
                continue;
            }
            if position == removed {
                link_loss
                    .get_or_insert_with(|| node_loss + self.unsettled_loss(tree, worth, removed, detour));
                continue;
            }
            node_loss += self.unsettled_loss(tree, worth, position, detour);
            self.settled.insert_all(tree.subtree(position));

            let branch = &tree.branches[position];
            let step_up = 2.0 * (branch.distance - tree.branches[branch.parent as usize].distance);
            self.frontier.offer_if(true, branch.parent, detour + step_up);
            unsettled_children -= usize::from(branch.parent as usize == removed);
            if unsettled_children > 0 {
                for crossing in &self.crossings[self.list(position)] {
                    let next = crossing.outside as usize;
                    let is_open = (next > removed) & (next < descendants.end) & !self.settled.contains(next);
                    self.frontier.offer_if(is_open, crossing.outside, detour + crossing.slack_out);
                }
            }
        }
        let own_detour = self.frontier.detour(removed);
        let link =
            link_loss.unwrap_or_else(|| node_loss + self.unsettled_loss(tree, worth, removed, own_detour));
        if unsettled_children > 0 {
            let cut_off = tree.children(removed).filter(|&child| !self.settled.contains(child));
            node_loss +=
                cut_off.map(|child| self.unsettled_loss(tree, worth, child, f64::INFINITY)).sum::<f64>();
        }
        self.settled.remove_all(descendants);
        self.frontier.clear();
        Losses { node: node_loss, link }
    }

    /// What the nodes of a subtree that are not yet settled lose to a detour.
    #[inline(always)]
    fn unsettled_loss(&self, tree: &Tree, worth: &TreeWorth, root: usize, detour: f64) -> f64 {
        if detour == 0.0 {
            return 0.0;
        }
        let detour = worth.kernel.detour(detour);
        let mut loss = worth.loss(tree, root, detour);
        let mut rest = tree.subtree(root);
        // In preorder, the first settled position is the root of a settled subtree.
        while let Some(inner) = self.settled.first_in(rest.clone()) {
            loss -= worth.loss(tree, inner, detour);
            rest.start = tree.subtree(inner).end;
        }
        at_least_0(loss)
    }
}

/// Rounding may take a difference just below 0.
#[inline(always)]
fn at_least_0(value: f64) -> f64 {
    if value > 0.0 { value } else { 0.0 }
}
