//! Ranking a graph: one tree of shortest paths from each node, and every removal from that tree.

use crate::graph::habitat_graph::{HabitatGraph, SOURCES_PER_TASK};
use crate::graph::importance::{Importance, NodeImportance};
use crate::graph::kernel::TreeWorth;
use crate::graph::removal::Remover;
use crate::graph::totals::{Subtotals, Totals};
use crate::graph::tree::Tree;
use landbridge_support::error::{Result, invalid};
use landbridge_support::job::{Job, pieces};
use landbridge_support::memory;

/// A thread's memory.
struct Scratch {
    tree: Tree,
    worth: TreeWorth,
    remover: Remover,
    /// The losses of the nodes come first, and then those of the links.
    losses: Subtotals,
}

impl HabitatGraph {
    /// The exact importance of every node and every link. It is an error if every weight is 0.
    pub fn importance(&self) -> Result<Importance> {
        if !self.weights.is_empty() && self.weights.iter().all(|&weight| weight == 0.0) {
            return invalid("every weight is 0, so there is nothing to lose and nothing to rank");
        }
        let node_count = self.weights.len();
        let losses = Totals::new(node_count + self.links.link_count())?;
        let job = Job::new(&self.control, "ranking", node_count);
        let tasks = pieces(0..node_count, SOURCES_PER_TASK);
        let outflows = job.map_with(
            tasks,
            || self.scratch(),
            |scratch, sources| {
                let scratch = scratch.as_mut().map_err(|error| error.clone())?;
                let outflows = sources.map(|source| {
                    job.advance(1)?;
                    self.search_from(source, scratch)
                });
                let outflows = outflows.collect::<Result<Vec<_>>>()?;
                losses.take(&mut scratch.losses);
                Ok(outflows)
            },
        )?;
        self.in_per_cent(&memory::concat(outflows)?, &losses.into_floats()?)
    }

    fn scratch(&self) -> Result<Scratch> {
        Ok(Scratch {
            tree: Tree::new(&self.backbone)?,
            worth: TreeWorth::new(self.kernel, self.weights.len())?,
            remover: Remover::new(&self.links)?,
            losses: Subtotals::new(self.weights.len() + self.links.link_count())?,
        })
    }

    /// Adds what the pairs of `source` and a later node lose, both ways, by each removal. Gives its *outflow*:
    /// what the pairs from it to all other nodes add to the numerator.
    fn search_from(&self, source: usize, scratch: &mut Scratch) -> Result<f64> {
        let Scratch { tree, worth, remover, losses } = scratch;
        let weight = self.weights[source];
        if weight == 0.0 {
            return Ok(0.0);
        }
        tree.grow(&self.backbone, source as u32, self.horizon);
        let others = worth.weigh(tree, &self.weights);
        remover.remove_each(&self.links, tree, worth, |position, lost| {
            let branch = &tree.branches[position];
            losses.add(branch.node as usize, 2.0 * weight * lost.node);
            losses.add(self.weights.len() + branch.link as usize, 2.0 * weight * lost.link);
        })?;
        Ok(weight * others)
    }

    fn in_per_cent(&self, outflows: &[f64], losses: &[f64]) -> Result<Importance> {
        let (node_losses, link_losses) = losses.split_at(self.weights.len());
        let pairs = self.weights.iter().zip(outflows);
        let numerator = pairs.clone().fold(0.0, |sum, (weight, outflow)| sum + (weight * weight + outflow));
        let per_cent = |part: f64| 100.0 * (part / numerator);
        let nodes =
            memory::collect(pairs.zip(node_losses).map(|((weight, outflow), &loss)| NodeImportance {
                intra: per_cent(weight * weight),
                flux: per_cent(2.0 * outflow),
                connector: per_cent(loss),
            }))?;
        let mut links = memory::zeroed(self.given_link_count)?;
        for (&origin, &loss) in self.origins.iter().zip(link_losses) {
            links[origin as usize] = per_cent(loss);
        }
        Ok(Importance { numerator: numerator * self.weight_unit * self.weight_unit, nodes, links })
    }
}
