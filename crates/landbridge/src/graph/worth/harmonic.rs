//! Worth by IIC. Reach is no product, so each source weighs its whole tree.

use bytemuck::Zeroable;

use crate::graph::kernel::{ENDLESS, Ticks};
use crate::graph::tree::Tree;
use crate::graph::worth::Worth;
use landbridge_support::error::Result;
use landbridge_support::memory;

/// Most detours are of a few links, so the losses to those are summed in advance.
const SHORT_DETOURS: usize = 3;

#[derive(Clone, Copy, Zeroable)]
struct Subtree {
    worth: f64,
    /// What it loses to a detour of 1 link, of 2, and so on.
    short_losses: [f64; SHORT_DETOURS],
}

pub(in crate::graph) struct HarmonicWorth<'a> {
    weights: &'a [f64],
    subtrees: Vec<Subtree>,
    tree_size: usize,
}

impl<'a> HarmonicWorth<'a> {
    pub(in crate::graph) fn new(weights: &'a [f64]) -> Result<Self> {
        Ok(Self { weights, subtrees: memory::zeroed(weights.len())?, tree_size: 0 })
    }

    #[inline(always)]
    fn own_worth(&self, tree: &Tree, node: u32) -> f64 {
        self.weights[node as usize] / (1.0 + tree.place(node).distance as f64)
    }

    /// A node after the source counts twice and one before it not at all, so that a pair's losses are found once,
    /// not from both of its ends.
    #[inline(always)]
    fn at_stake(&self, tree: &Tree, node: u32) -> f64 {
        self.own_worth(tree, node) * 2.0 * f64::from(node > tree.order()[0])
    }

    /// This is `w / (1 + d) - w / (1 + d + detour)` without the subtraction.
    #[inline(always)]
    fn own_loss(&self, tree: &Tree, node: u32, detour: Ticks) -> f64 {
        self.at_stake(tree, node) * detour as f64 / (1.0 + tree.place(node).distance as f64 + detour as f64)
    }
}

impl Worth for HarmonicWorth<'_> {
    type Detour = Ticks;

    fn weigh(&mut self, tree: &Tree, _: &[u32]) -> f64 {
        self.tree_size = tree.order().len();
        for &node in tree.order() {
            let short_losses = std::array::from_fn(|index| self.own_loss(tree, node, index as Ticks + 1));
            self.subtrees[node as usize] = Subtree { worth: self.at_stake(tree, node), short_losses };
        }
        let mut others = 0.0;
        for &node in tree.order()[1..].iter().rev() {
            others += self.own_worth(tree, node);
            let child = self.subtrees[node as usize];
            let parent = &mut self.subtrees[tree.stem(node).parent as usize];
            parent.worth += child.worth;
            parent.short_losses.iter_mut().zip(child.short_losses).for_each(|(sum, loss)| *sum += loss);
        }
        others
    }

    fn steps(&self) -> usize {
        self.tree_size
    }

    fn cutoff(&self) -> Ticks {
        ENDLESS
    }

    #[inline(always)]
    fn has_any(&self, _: &Tree, top: u32) -> bool {
        self.subtrees[top as usize].worth > 0.0
    }

    #[inline(always)]
    fn detour(&self, length: Ticks) -> Ticks {
        length
    }

    #[inline(always)]
    fn loss(&self, tree: &Tree, top: u32, detour: Ticks) -> f64 {
        let subtree = &self.subtrees[top as usize];
        match detour {
            0 => 0.0,
            ENDLESS => subtree.worth,
            _ if detour <= SHORT_DETOURS as Ticks => subtree.short_losses[detour as usize - 1],
            _ => {
                let nodes = &tree.order()[tree.place(top).subtree()];
                nodes.iter().map(|&node| self.own_loss(tree, node, detour)).sum()
            }
        }
    }

    #[inline(always)]
    fn scales(&self, _: &Tree, _: u32, _: Ticks) -> bool {
        false
    }

    #[inline(always)]
    fn passing_share(&self, _: u32) -> f64 {
        1.0
    }
}
