//! Adding up what each node and link is worth to one source after another, while searching few removals again.
//!
//! Plainly: for each source, remove each node of its tree, and add the losses times the source's weight. But under
//! PC a node's losses are its reach times a *rate*, which depends only on the shape of its subtree and on the slacks
//! of the links that enter that. From one source to the next, those change for few nodes.
//!
//! 1. A node keeps its rate until it is reshaped, or a slack changes that is no more than its longest detour, or
//!    the cutoff comes into play.
//! 2. A subtree whose rates all stand is not even entered. The source's weight times the reach of its top is noted
//!    there as *owed*, and handed down only when something in the subtree is about to change.

use bytemuck::Zeroable;

use crate::graph::adjacency::Adjacency;
use crate::graph::crossings::Crossings;
use crate::graph::kernel::{ENDLESS, Ticks};
use crate::graph::removal::{Losses, Remover};
use crate::graph::totals::Subtotals;
use crate::graph::tree::Tree;
use crate::graph::worth::Worth;
use landbridge_support::error::Result;
use landbridge_support::memory;

#[derive(Clone, Copy, Zeroable)]
struct Account {
    /// The node's losses over its reach.
    rates: Losses,
    /// The longest detour of any removal in its subtree.
    longest_below: Ticks,
    /// The least slack that has changed on a link into its subtree, or `ENDLESS`. At 0 no rate is trusted.
    doubt: Ticks,
    owed: f64,
    /// Its reach from the last source that entered its subtree.
    reach: f64,
}

pub(super) struct Ledger {
    accounts: Vec<Account>,
    remover: Remover,
    /// The nodes that the last source came to, in preorder.
    visited: Vec<u32>,
    /// The losses of the nodes come first, and then those of the links.
    pub(super) losses: Subtotals,
}

impl Ledger {
    pub(super) fn new(graph: &Adjacency) -> Result<Self> {
        Ok(Self {
            accounts: memory::zeroed(graph.node_count())?,
            remover: Remover::new(graph)?,
            visited: memory::with_capacity(graph.node_count())?,
            losses: Subtotals::new(graph.node_count() + graph.link_count())?,
        })
    }

    /// Pays what `nodes` are owed and forgets their rates. Each comes after its parent.
    pub(super) fn close(&mut self, tree: &Tree, worth: &impl Worth, nodes: &[u32]) {
        for &node in nodes {
            self.hand_down(tree, worth, node);
            self.accounts[node as usize].doubt = 0;
        }
    }

    /// Notes that the slack of a link into `node` has changed, from or to `slack`.
    pub(super) fn doubt(&mut self, tree: &Tree, mut node: u32, slack: Ticks) {
        while slack < self.accounts[node as usize].doubt {
            self.accounts[node as usize].doubt = slack;
            node = tree.stem(node).parent;
        }
    }

    /// Adds what the tree's source, which has this weight, loses by each removal. Gives the steps taken.
    pub(super) fn enter(
        &mut self,
        tree: &Tree,
        crossings: &Crossings,
        worth: &impl Worth,
        weight: f64,
    ) -> usize {
        self.accounts[tree.order()[0] as usize].reach = 1.0;
        self.visited.clear();
        let mut position = 1;
        while let Some(&node) = tree.order().get(position) {
            position = tree.place(node).subtree().end;
            if !worth.has_any(tree, node) {
                continue;
            }
            self.visited.push(node);
            let reach = self.accounts[tree.stem(node).parent as usize].reach * worth.passing_share(node);
            let account = &mut self.accounts[node as usize];
            if account.doubt == ENDLESS && worth.scales(tree, node, account.longest_below) {
                account.owed += weight * reach;
                continue;
            }
            self.hand_down(tree, worth, node);
            self.renew(tree, crossings, worth, node, reach);
            self.pay(tree, node, weight * reach);
            position = tree.place(node).position() + 1;
        }
        for &node in self.visited.iter().rev() {
            let longest = self.accounts[node as usize].longest_below;
            let parent = &mut self.accounts[tree.stem(node).parent as usize];
            parent.longest_below = parent.longest_below.max(longest);
        }
        self.visited.len() + std::mem::take(&mut self.remover.steps)
    }

    /// Makes a node's rates right for this source.
    #[inline(always)]
    fn renew(&mut self, tree: &Tree, crossings: &Crossings, worth: &impl Worth, node: u32, reach: f64) {
        let Account { mut rates, doubt, .. } = self.accounts[node as usize];
        if doubt <= rates.longest_detour || !worth.scales(tree, node, rates.longest_detour) {
            rates = self.remover.remove(tree, crossings, worth, node);
            rates.node /= reach;
            rates.link /= reach;
            if !worth.scales(tree, node, rates.longest_detour) {
                // These rates will serve no other source.
                rates.longest_detour = ENDLESS;
            }
        }
        self.accounts[node as usize] =
            Account { rates, longest_below: rates.longest_detour, doubt: ENDLESS, owed: 0.0, reach };
    }

    #[inline(always)]
    fn hand_down(&mut self, tree: &Tree, worth: &impl Worth, node: u32) {
        let owed = std::mem::take(&mut self.accounts[node as usize].owed);
        if owed > 0.0 {
            self.pay(tree, node, owed);
            for child in tree.children(node) {
                self.accounts[child as usize].owed += owed * worth.passing_share(child);
            }
        }
    }

    #[inline(always)]
    fn pay(&mut self, tree: &Tree, node: u32, amount: f64) {
        let rates = self.accounts[node as usize].rates;
        self.losses.add(node as usize, amount * rates.node);
        self.losses.add(self.accounts.len() + tree.stem(node).link as usize, amount * rates.link);
    }
}
