//! `join` and `restore`: which gap cells to open, with a proof of how good the choice is.
//!
//! Let each region and each gap cell be a node, and let a cell's node cost what opening it does. `join` is
//! then the node-weighted Steiner tree problem, and `restore` is its form with prizes and a budget. Both are
//! NP-hard, so an answer may fall short of the best, and each comes with a bound that says by how much at
//! most.
//!
//! | module | job |
//! | --- | --- |
//! | `model` | from the map to a `graph` with whole-number costs |
//! | `start` | a first `tree`, by shortest paths |
//! | `search` | cheaper trees, by solving small parts exactly |
//! | `bound` | what any tree must cost, by dual ascent |
//! | `join` | those three, in rounds |
//! | `restore` | those three inside a branch and bound, with two knapsacks for the budget |
//! | `sites` | from opened cells back to the map |
//! | `forecast` | how long all that will take |
//!
//! Only `model`, `bound` and the bounding half of `restore` bear on whether a bound is true. The start and
//! the search could choose anything, and it would still hold.
//!
//! Random choices are seeded, work is counted in steps, and the tasks that run side by side are chosen
//! without regard to the threads. So the answer is the same on every run.

pub(crate) mod answers;
mod bound;
mod forecast;
mod graph;
mod join;
mod leave_out;
mod model;
pub(crate) mod options;
mod queue;
mod ranked;
mod restore;
mod search;
pub(crate) mod sites;
mod start;
#[cfg(test)]
mod tests;
mod tree;
mod work;
