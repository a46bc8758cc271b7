//! How well a graph is connected, and how much each node and link matters to that: the indices PC and IIC.
//!
//! Both sum, over all pairs of nodes, the two weights times a reach that falls with the pair's distance. So
//! they split by source, and sources that are near each other share nearly all their work.
//!
//! | module | job |
//! | --- | --- |
//! | `habitat`, `habitat_graph` | from a map's regions to a graph, and any graph made ready for questions |
//! | `tour` | an order of the sources in which each is near the one before |
//! | `tree`, `crossings` | the shortest paths from one source, and the other links around each subtree |
//! | `rerooting` | from one source's tree to the next one's |
//! | `kernel`, `worth` | what a tree is worth to its source |
//! | `removal` | what the source loses without one node or link |
//! | `ledger` | those losses over many sources, found again only where the tree has changed |
//! | `walker`, `ranker` | all of that for one task's sources, and then for all tasks |

pub(crate) mod adjacency;
pub(crate) mod comparison;
mod crossings;
mod frontier;
pub(crate) mod habitat;
pub(crate) mod habitat_graph;
pub(crate) mod importance;
mod kernel;
mod ledger;
pub(crate) mod options;
mod ranker;
mod removal;
mod rerooting;
mod totals;
mod tour;
mod tree;
mod walker;
mod worth;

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
