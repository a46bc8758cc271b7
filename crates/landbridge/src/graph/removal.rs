//! What one source loses without a node of its tree of shortest paths, and without the link above that.
//!
//! The plain way is a new search for each removal. But removing a node lengthens only the paths to its
//! descendants, and these steps find by how much while touching few of them.
//!
//! 1. The *slack* of a step from `u` to `v` is `d(u) + length - d(v)`: how much later it arrives than the
//!    shortest path does. A path's *detour* is the sum of its slacks, so Dijkstra's algorithm on slacks finds
//!    the least detours. It starts from the links that enter the removed node's subtree.
//! 2. Steps down the tree have no slack. So when a node is settled, all that is left of its subtree takes
//!    the same detour at once, and the search goes on along the links that leave that subtree.
//! 3. Without the link above a node, a descendant either avoids the node, as it does when that is removed, or
//!    shares the node's own detour. So the same search serves: at the moment that it could settle the node,
//!    everything unsettled would take that detour.
//!
//! ```text
//!   s --1-- k --1-- a --1-- b      Without k, the link of 4 enters at b with a slack of 0 + 4 - 3 = 1.
//!    \_____________4_______/       From b, a has a slack of 2, and so a detour of 3.
//! ```

use crate::graph::adjacency::Adjacency;
use crate::graph::crossings::{Crossing, Crossings};
use crate::graph::frontier::Frontier;
use crate::graph::kernel::{ENDLESS, Ticks};
use crate::graph::tree::{Place, Tree};
use crate::graph::worth::Worth;
use landbridge_support::bit_set::BitSet;
use landbridge_support::bits;
use landbridge_support::error::Result;

/// The worth that the source loses by two removals.
#[derive(Clone, Copy, bytemuck::Zeroable)]
pub(super) struct Losses {
    /// What a node's descendants lose without it.
    pub(super) node: f64,
    /// What its whole subtree loses without the link to its parent.
    pub(super) link: f64,
    /// The longest detour that is taken. No link with more slack bears on the losses.
    pub(super) longest_detour: Ticks,
}

/// The memory for one removal after another. It knows nodes by their positions.
pub(super) struct Remover {
    settled: BitSet,
    frontier: Frontier,
    /// The present search follows no longer path.
    limit: Ticks,
    /// The crossings that its searches have looked at.
    pub(super) steps: usize,
}

impl Remover {
    pub(super) fn new(graph: &Adjacency) -> Result<Self> {
        Ok(Self {
            settled: BitSet::new(graph.node_count())?,
            frontier: Frontier::new(graph)?,
            limit: ENDLESS,
            steps: 0,
        })
    }

    pub(super) fn remove(
        &mut self,
        tree: &Tree,
        crossings: &Crossings,
        worth: &impl Worth,
        node: u32,
    ) -> Losses {
        let removed = tree.place(node);
        self.steps += crossings.of(node).len();
        let entries = crossings.of(node).iter().map(|crossing| {
            let inside = tree.place(crossing.inside);
            (inside, crossing.slack(tree.place(crossing.outside), inside))
        });
        if removed.is_leaf() {
            let detour = entries.fold(ENDLESS, |least, (_, slack)| least.min(slack));
            let link = worth.loss(tree, node, worth.detour(detour));
            return Losses { node: 0.0, link, longest_detour: if detour == ENDLESS { 0 } else { detour } };
        }
        // Losses that may serve another source must not depend on where the cutoff lies.
        self.limit = if worth.scales(tree, node, 0) { ENDLESS } else { worth.cutoff() };
        for (inside, slack) in entries {
            self.offer(inside, slack);
        }

        let mut unsettled_children = tree.children(node).count();
        let mut node_loss = 0.0;
        let mut link_loss = None;
        let mut longest_detour = 0;
        while unsettled_children > 0
            && let Some((detour, position)) = self.frontier.pop(|position| self.settled.contains(position))
        {
            longest_detour = detour;
            let top = tree.order()[position];
            if top == node {
                link_loss.get_or_insert_with(|| node_loss + self.unsettled_loss(tree, worth, node, detour));
                continue;
            }
            node_loss += self.unsettled_loss(tree, worth, top, detour);
            self.settled.insert_all(tree.place(top).subtree());

            let parent = tree.stem(top).parent;
            let step_up = 2 * tree.stem_length(top);
            self.offer(tree.place(parent), detour.saturating_add(step_up));
            unsettled_children -= usize::from(parent == node);
            if unsettled_children > 0 {
                self.offer_exits(tree, crossings.of(top), removed, detour);
            }
        }
        let own_detour = self.frontier.length(removed.position());
        let link =
            link_loss.unwrap_or_else(|| node_loss + self.unsettled_loss(tree, worth, node, own_detour));
        if own_detour != ENDLESS {
            longest_detour = longest_detour.max(own_detour);
        }
        if unsettled_children > 0 {
            let cut_off =
                tree.children(node).filter(|&child| !self.settled.contains(tree.place(child).position()));
            node_loss += cut_off.map(|child| self.unsettled_loss(tree, worth, child, ENDLESS)).sum::<f64>();
        }
        self.settled.remove_all(removed.subtree());
        self.frontier.clear();
        Losses { node: node_loss, link, longest_detour }
    }

    #[inline(always)]
    fn offer(&mut self, to: Place, detour: Ticks) {
        self.frontier.offer_if(to.distance.saturating_add(detour) <= self.limit, to.position(), detour);
    }

    /// Offers the unsettled descendants of `removed` the ways out of a subtree that has taken a detour. Most crossings
    /// lead elsewhere, so they are first sifted by bits, 64 at a time.
    #[inline(always)]
    fn offer_exits(&mut self, tree: &Tree, crossings: &[Crossing], removed: Place, detour: Ticks) {
        self.steps += crossings.len();
        for crossings in crossings.chunks(64) {
            let open = crossings.iter().rev().fold(0, |open, crossing| {
                let outside = tree.place(crossing.outside);
                2 * open + u64::from(removed.is_above(outside) & !self.settled.contains(outside.position()))
            });
            for crossing in bits::ones(open).map(|index| crossings[index]) {
                let outside = tree.place(crossing.outside);
                let slack = crossing.slack(tree.place(crossing.inside), outside);
                self.offer(outside, detour.saturating_add(slack));
            }
        }
    }

    /// What the nodes of a subtree that are not yet settled lose to a detour.
    #[inline(always)]
    fn unsettled_loss(&self, tree: &Tree, worth: &impl Worth, top: u32, detour: Ticks) -> f64 {
        if detour == 0 {
            return 0.0;
        }
        let detour = worth.detour(detour);
        let mut loss = worth.loss(tree, top, detour);
        let mut rest = tree.place(top).subtree();
        // In preorder, the first settled position is the top of a settled subtree.
        while let Some(position) = self.settled.first_in(rest.clone()) {
            let inner = tree.order()[position];
            loss -= worth.loss(tree, inner, detour);
            rest.start = tree.place(inner).subtree().end;
        }
        // Rounding may take the difference just below 0.
        loss.max(0.0)
    }
}
