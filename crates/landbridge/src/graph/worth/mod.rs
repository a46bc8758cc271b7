//! What the nodes of a tree are worth to its source, and how much of that a detour loses.

pub(super) mod exponential;
pub(super) mod harmonic;

use crate::graph::kernel::Ticks;
use crate::graph::tree::Tree;

/// The worth of a node is its weight times its reach.
pub(super) trait Worth {
    /// What a loss needs to know of how much longer a path has become.
    type Detour: Copy;

    /// Weighs the tree, whose `reshaped` nodes each come after their parents. Gives the worth of all but the source.
    fn weigh(&mut self, tree: &Tree, reshaped: &[u32]) -> f64;

    /// The steps that the last weighing took, beside those for the reshaped nodes.
    fn steps(&self) -> usize;

    /// The distance past which nothing is reached.
    fn cutoff(&self) -> Ticks;

    /// Whether a subtree may have anything to lose.
    fn has_any(&self, tree: &Tree, top: u32) -> bool;

    /// A path that is gone has an endless detour.
    fn detour(&self, length: Ticks) -> Self::Detour;

    /// The worth that is lost when every node of a subtree takes the same detour.
    fn loss(&self, tree: &Tree, top: u32, detour: Self::Detour) -> f64;

    /// Whether what a subtree loses to detours of up to `longest` is its top's reach times an amount that does not
    /// depend on the source.
    fn scales(&self, tree: &Tree, top: u32, longest: Ticks) -> bool;

    /// A node's reach over its parent's, or 1 if no loss ever [scales](Self::scales).
    fn passing_share(&self, node: u32) -> f64;
}
