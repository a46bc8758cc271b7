//! How well a graph is connected, and how much each node and link matters to that: the indices PC and IIC.
//!
//! Both sum, over all pairs of nodes, the two weights times a reach that falls with the pair's distance. So
//! they split by source: `tree` finds the shortest paths from one, `kernel` weighs them, `removal` finds what
//! each node and link is worth to them, and `ranker` adds up all the sources. `habitat_graph` holds any graph for
//! these questions, and `habitat` makes one from a map's regions.

pub(crate) mod adjacency;
pub(crate) mod comparison;
mod frontier;
pub(crate) mod habitat;
pub(crate) mod habitat_graph;
pub(crate) mod importance;
mod kernel;
pub(crate) mod options;
mod ranker;
mod removal;
mod totals;
pub(crate) mod tree;

use crate::graph::habitat_graph::HabitatGraph;
use crate::graph::importance::Importance;
use crate::graph::options::RankOptions;
use landbridge_support::control::Control;
use landbridge_support::error::Result;

/// The exact importance of every node and every link of any graph: that of a [`HabitatGraph`] with these weights
/// and links.
///
/// ```
/// use landbridge::{Control, Index, RankOptions, rank_graph};
///
/// let links = [(1, 2, 80.0), (2, 3, 60.0), (1, 3, 250.0)];
/// let options = RankOptions::new(100.0).index(Index::Iic);
/// let importance = rank_graph(&[3.0, 1.0, 3.0], &links, &options, &Control::new())?;
/// assert_eq!(importance.numerator(), 31.0);
/// assert_eq!(importance.links()[2], 0.0);
/// # Ok::<(), landbridge::Error>(())
/// ```
pub fn rank_graph(
    weights: &[f64],
    links: &[(u32, u32, f64)],
    options: &RankOptions,
    control: &Control,
) -> Result<Importance> {
    HabitatGraph::new(weights, links.iter().copied(), options, control)?.importance()
}
