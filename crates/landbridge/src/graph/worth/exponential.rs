//! Worth by PC. Reach is a product along the path, so a subtree's worth as its own top sees it stays the same
//! from one source to the next. Only the subtrees that lie across the cutoff, the *rim*, are summed for each.

use bytemuck::Zeroable;

use crate::graph::kernel::{Exponential, Ticks};
use crate::graph::tree::Tree;
use crate::graph::worth::Worth;
use landbridge_support::error::Result;
use landbridge_support::memory;

/// A subtree as its top sees it, with no cutoff.
#[derive(Clone, Copy, Zeroable)]
struct Subtree {
    worth: f64,
    /// The distance to its farthest node.
    depth: Ticks,
    /// The chance of crossing the link above it.
    passing_share: f64,
}

pub(in crate::graph) struct ExponentialWorth<'a> {
    kernel: &'a Exponential,
    weights: &'a [f64],
    subtrees: Vec<Subtree>,
    /// The tops of the subtrees of the rim, in preorder.
    rim: Vec<u32>,
    /// For each of those nodes, the worth to the source of its subtree's part within the cutoff.
    rim_worths: Vec<f64>,
}

#[derive(Clone, Copy)]
pub(in crate::graph) struct Detour {
    length: Ticks,
    /// An exponential reach loses the same share at every distance.
    lost_share: f64,
}

impl<'a> ExponentialWorth<'a> {
    pub(in crate::graph) fn new(kernel: &'a Exponential, weights: &'a [f64]) -> Result<Self> {
        Ok(Self {
            kernel,
            weights,
            subtrees: memory::zeroed(weights.len())?,
            rim: memory::with_capacity(weights.len())?,
            rim_worths: memory::zeroed(weights.len())?,
        })
    }

    #[inline(always)]
    fn own_worth(&self, tree: &Tree, node: u32) -> f64 {
        self.kernel.at(tree.place(node).distance) * self.weights[node as usize]
    }

    /// The worth to the source of a subtree's part within the cutoff.
    #[inline(always)]
    fn worth_of(&self, tree: &Tree, top: u32) -> f64 {
        if self.scales(tree, top, 0) {
            self.kernel.at(tree.place(top).distance) * self.subtrees[top as usize].worth
        } else if self.has_any(tree, top) {
            self.rim_worths[top as usize]
        } else {
            0.0
        }
    }

    fn worth_below(&self, tree: &Tree, node: u32) -> f64 {
        tree.children(node).fold(0.0, |sum, child| sum + self.worth_of(tree, child))
    }

    fn weigh_rim(&mut self, tree: &Tree) {
        self.rim.clear();
        let mut position = 0;
        while let Some(&node) = tree.order().get(position) {
            let is_rim = self.has_any(tree, node) && !self.scales(tree, node, 0);
            self.rim.extend(is_rim.then_some(node));
            position = if is_rim { position + 1 } else { tree.place(node).subtree().end };
        }
        for &node in self.rim.iter().rev() {
            self.rim_worths[node as usize] = self.own_worth(tree, node) + self.worth_below(tree, node);
        }
    }

    /// The nodes that the detour takes past the cutoff lose all. Only the subtrees that it divides are entered.
    fn loss_at_cutoff(&self, tree: &Tree, top: u32, detour: Detour) -> f64 {
        let mut rest = tree.place(top).subtree();
        let mut within = 0.0;
        let mut beyond = 0.0;
        while !rest.is_empty() {
            let node = tree.order()[rest.start];
            let place = tree.place(node);
            if place.distance.saturating_add(detour.length) > self.kernel.cutoff {
                beyond += self.worth_of(tree, node);
                rest.start = place.subtree().end;
            } else if self.scales(tree, node, detour.length) {
                within += self.worth_of(tree, node);
                rest.start = place.subtree().end;
            } else {
                within += self.own_worth(tree, node);
                rest.start += 1;
            }
        }
        within * detour.lost_share + beyond
    }
}

impl Worth for ExponentialWorth<'_> {
    type Detour = Detour;

    fn weigh(&mut self, tree: &Tree, reshaped: &[u32]) -> f64 {
        for &node in reshaped.iter().rev() {
            let distance = tree.place(node).distance;
            let passing_share = self.kernel.at(tree.stem_length(node));
            let mut subtree = Subtree { worth: self.weights[node as usize], depth: 0, passing_share };
            for child in tree.children(node) {
                let below = self.subtrees[child as usize];
                subtree.worth += below.passing_share * below.worth;
                subtree.depth = subtree.depth.max(tree.place(child).distance - distance + below.depth);
            }
            self.subtrees[node as usize] = subtree;
        }
        self.weigh_rim(tree);
        self.worth_below(tree, tree.order()[0])
    }

    fn steps(&self) -> usize {
        self.rim.len()
    }

    fn cutoff(&self) -> Ticks {
        self.kernel.cutoff
    }

    #[inline(always)]
    fn has_any(&self, tree: &Tree, top: u32) -> bool {
        tree.place(top).distance <= self.kernel.cutoff
    }

    #[inline(always)]
    fn detour(&self, length: Ticks) -> Detour {
        Detour { length, lost_share: 1.0 - self.kernel.at(length) }
    }

    #[inline(always)]
    fn loss(&self, tree: &Tree, top: u32, detour: Detour) -> f64 {
        if self.scales(tree, top, detour.length) {
            self.worth_of(tree, top) * detour.lost_share
        } else {
            self.loss_at_cutoff(tree, top, detour)
        }
    }

    #[inline(always)]
    fn scales(&self, tree: &Tree, top: u32, longest: Ticks) -> bool {
        let farthest = tree.place(top).distance + self.subtrees[top as usize].depth;
        farthest.saturating_add(longest) <= self.kernel.cutoff
    }

    #[inline(always)]
    fn passing_share(&self, node: u32) -> f64 {
        self.subtrees[node as usize].passing_share
    }
}
