//! The search: make a tree cheaper by taking a small part out, and joining the pieces again in the best way.
//!
//! ```text
//! A o o o B      A . . . B      A o o o B      The 7 opened cells (o) are taken out, which leaves three
//! o . . . .      . . . . .      . . o . .      pieces. They are joined again by 5.
//! o . . . .  ->  . . . . .  ->  . . o . .
//! o o C . .      . . C . .      . . C . .
//! ```
//!
//! A move has three steps:
//!
//! 1. `ruin` removes cells until the tree is in a few pieces.
//! 2. `ball` takes the nodes around those cells as a small graph, in which each piece is one region.
//! 3. `exact` finds the cheapest tree that joins the regions of that graph.
//!
//! **A move never makes the tree dearer, and never loses a region.** Only cells are removed, and all of them
//! are in the ball, so putting them back is one of the ways to join the pieces, and the best way costs no
//! more. Most moves find another way of equal cost. Those are kept too: they shift the paths about, until two
//! lie close enough to share cells.

mod ball;
pub(super) mod exact;
mod ruin;
pub(super) mod stars;
mod visited;

use fastrand::Rng;

use crate::steiner::graph::Node;
use crate::steiner::search::ball::Ball;
use crate::steiner::search::exact::ExactSolver;
use crate::steiner::search::ruin::Ruin;
use crate::steiner::search::stars::Star;
use crate::steiner::tree::Tree;
use crate::steiner::work::Work;
use landbridge_support::error::Result;
use landbridge_support::memory;

/// The most pieces that a move joins again. Each one more about doubles its time.
const MOST_PIECES: usize = 5;

/// The working memory of the moves on one graph.
pub(super) struct LocalSearch {
    /// How far the balls reach, as a multiple of the usual.
    pub(super) width: usize,
    rng: Rng,
    ruin: Ruin,
    ball: Ball,
    solver: ExactSolver,
}

impl LocalSearch {
    pub(super) fn new(tree: &Tree, seed: u64) -> Result<Self> {
        Ok(Self {
            width: 1,
            rng: Rng::with_seed(seed),
            ruin: Ruin::new(tree.graph)?,
            ball: Ball::new(tree.graph)?,
            solver: ExactSolver::default(),
        })
    }

    /// Makes one move at each region and each fork of the tree, in random order.
    pub(super) fn round(&mut self, tree: &mut Tree, work: &mut Work) -> Result<()> {
        let mut keys = memory::gather(tree.nodes().filter(|&node| tree.is_key(node)))?;
        work.add(tree.graph.len() / 8)?;
        self.rng.shuffle(&mut keys);
        for key in keys {
            let cell = if tree.graph.is_region(key) { tree.parent(key) } else { key };
            // A root has no cell above it, and an earlier move may have taken a fork away.
            if tree.graph.is_region(cell) || !tree.contains(cell) {
                continue;
            }
            let pieces = self.rng.choice([3, 3, 3, 4, 4, MOST_PIECES]).unwrap_or(MOST_PIECES);
            if self.ruin.around(tree, cell, pieces, &mut self.rng, work)? {
                self.join_again(tree, &[], work)?;
            }
        }
        Ok(())
    }

    /// Makes a move for each star that could take the place of most of what it costs. Its centre is as far
    /// from each region as from the others, and the best place for a fork may be a good deal cheaper.
    pub(super) fn try_stars(&mut self, tree: &mut Tree, stars: &[Star], work: &mut Work) -> Result<()> {
        for star in stars {
            let least_cost = star.cost * self.rng.u64(8..14) / 16;
            if self.ruin.between(tree, star.regions(), least_cost, &mut self.rng, work)? {
                self.join_again(tree, &star.cells, work)?;
            }
        }
        Ok(())
    }

    /// Joins the pieces that the ruin left, by way of cells near the removed ones or near `also_near`.
    fn join_again(&mut self, tree: &mut Tree, also_near: &[Node], work: &mut Work) -> Result<()> {
        let centre = self.ruin.removed().chain(also_near.iter().copied());
        self.ball.gather(tree, centre, self.width, &mut self.rng, work)?;
        let chosen =
            self.solver.solve(&self.ball.graph, self.ruin.removed_cost(tree), &mut self.rng, work)?;
        self.ball.open(tree, chosen.expect("the removed cells join the pieces"))
    }
}
