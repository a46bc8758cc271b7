//! How reach falls with distance, what the nodes of a tree are worth to its source, and how much of that a detour loses.

use crate::graph::options::{Index, RankOptions};
use crate::graph::tree::Tree;
use landbridge_support::error::Result;
use landbridge_support::memory;

/// The dispersal kernel: how reach falls with distance.
#[derive(Clone, Copy)]
pub(super) enum Kernel {
    /// `exp(-decay * distance)` up to the distance `cutoff`, and 0 past it.
    Exponential { decay: f64, cutoff: f64 },
    /// `1 / (1 + distance)`, where every link has the length 1.
    Harmonic,
}

impl Kernel {
    pub(super) fn new(options: &RankOptions) -> Self {
        match options.index {
            // The cutoff is inclusive, so it leaves room for rounding.
            Index::Pc => Self::Exponential {
                decay: options.decay(),
                cutoff: options.length_with(options.cutoff) * (1.0 + 1e-12),
            },
            Index::Iic => Self::Harmonic,
        }
    }

    /// The distance past which no search need go: the cutoff, or where reach has fallen to `negligible`.
    pub(super) fn horizon(self, negligible: f64) -> f64 {
        match self {
            Self::Exponential { decay, cutoff } => cutoff.min(-negligible.ln() / decay),
            Self::Harmonic => f64::INFINITY,
        }
    }

    #[inline(always)]
    pub(super) fn at(self, distance: f64) -> f64 {
        match self {
            Self::Exponential { decay, .. } => (-decay * distance).exp(),
            Self::Harmonic => 1.0 / (1.0 + distance),
        }
    }

    #[inline(always)]
    pub(super) fn detour(self, length: f64) -> Detour {
        match self {
            Self::Exponential { decay, .. } => Detour { length, lost_share: 1.0 - (-decay * length).exp() },
            Self::Harmonic => Detour { length, lost_share: 0.0 },
        }
    }
}

/// How much longer a path has become; infinitely, if none is left.
#[derive(Clone, Copy)]
pub(super) struct Detour {
    length: f64,
    /// An exponential reach loses the same share at every distance.
    lost_share: f64,
}

/// Most detours are of a few links, so a harmonic reach sums the losses to those in advance.
const SHORT_DETOURS: usize = 4;

#[derive(Clone, Copy)]
struct Sums {
    /// The branch's weight times its reach.
    own: f64,
    /// The sum of `own` over the branch's subtree.
    subtree: f64,
    /// The greatest distance in the branch's subtree.
    farthest: f64,
}

/// The worth of each branch of a tree, by position.
pub(super) struct TreeWorth {
    pub(super) kernel: Kernel,
    sums: Vec<Sums>,
    /// For a harmonic reach, what each subtree loses to a detour of 1 link, of 2, and so on.
    short_losses: Vec<[f64; SHORT_DETOURS]>,
}

impl TreeWorth {
    pub(super) fn new(kernel: Kernel, node_count: usize) -> Result<Self> {
        let short_losses =
            memory::with_capacity(if matches!(kernel, Kernel::Harmonic) { node_count } else { 0 })?;
        Ok(Self { kernel, sums: memory::with_capacity(node_count)?, short_losses })
    }

    /// Weighs another tree, and gives the worth of all its nodes but the source. Only the nodes that are numbered
    /// after the source keep theirs, so that a pair's losses are found once, not from both of its ends.
    pub(super) fn weigh(&mut self, tree: &Tree, weights: &[f64]) -> f64 {
        let source = tree.branches[0].node;
        let mut others = 0.0;
        self.sums.clear();
        self.sums.extend(tree.branches.iter().map(|branch| {
            let worth = weights[branch.node as usize] * self.kernel.at(branch.distance);
            others += worth * f64::from(branch.node != source);
            let own = worth * f64::from(branch.node > source);
            Sums { own, subtree: own, farthest: branch.distance }
        }));
        for (position, branch) in tree.branches.iter().enumerate().skip(1).rev() {
            let child = self.sums[position];
            let parent = &mut self.sums[branch.parent as usize];
            parent.subtree += child.subtree;
            parent.farthest = parent.farthest.max(child.farthest);
        }
        if let Kernel::Harmonic = self.kernel {
            self.sum_short_losses(tree);
        }
        others
    }

    /// Whether a subtree has anything to lose.
    #[inline(always)]
    pub(super) fn has_any(&self, root: usize) -> bool {
        self.sums[root].subtree > 0.0
    }

    fn sum_short_losses(&mut self, tree: &Tree) {
        self.short_losses.clear();
        self.short_losses.extend(self.sums.iter().zip(&tree.branches).map(|(sums, branch)| {
            std::array::from_fn(|index| harmonic_loss(sums.own, branch.distance, (index + 1) as f64))
        }));
        for (position, branch) in tree.branches.iter().enumerate().skip(1).rev() {
            let child = self.short_losses[position];
            self.short_losses[branch.parent as usize]
                .iter_mut()
                .zip(child)
                .for_each(|(sum, loss)| *sum += loss);
        }
    }

    /// The worth that is lost when every node of a subtree takes the same detour.
    #[inline(always)]
    pub(super) fn loss(&self, tree: &Tree, root: usize, detour: Detour) -> f64 {
        let sums = self.sums[root];
        match self.kernel {
            Kernel::Exponential { cutoff, .. } if sums.farthest + detour.length <= cutoff => {
                sums.subtree * detour.lost_share
            }
            _ if detour.length == 0.0 => 0.0,
            _ if detour.length.is_infinite() => sums.subtree,
            Kernel::Exponential { cutoff, .. } => {
                self.loss_at_cutoff(tree, root, detour, cutoff - detour.length)
            }
            Kernel::Harmonic => match self.short_losses[root].get(detour.length as usize - 1) {
                Some(&loss) => loss,
                None => tree
                    .subtree(root)
                    .map(|at| harmonic_loss(self.sums[at].own, tree.branches[at].distance, detour.length))
                    .sum(),
            },
        }
    }

    /// The nodes farther than `limit` lose all. Only the subtrees that lie on both sides of it are entered.
    fn loss_at_cutoff(&self, tree: &Tree, root: usize, detour: Detour, limit: f64) -> f64 {
        let mut rest = tree.subtree(root);
        let mut within = 0.0;
        let mut beyond = 0.0;
        while !rest.is_empty() {
            let branch = &tree.branches[rest.start];
            let sums = &self.sums[rest.start];
            if branch.distance > limit {
                beyond += sums.subtree;
                rest.start = branch.end as usize;
            } else if sums.farthest <= limit {
                within += sums.subtree;
                rest.start = branch.end as usize;
            } else {
                within += sums.own;
                rest.start += 1;
            }
        }
        within * detour.lost_share + beyond
    }
}

/// `w / (1 + d) - w / (1 + d + x)`, where `own` is the first term, without the subtraction.
#[inline(always)]
fn harmonic_loss(own: f64, distance: f64, detour: f64) -> f64 {
    own * detour / (1.0 + distance + detour)
}
