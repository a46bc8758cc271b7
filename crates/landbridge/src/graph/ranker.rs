//! Ranking a graph: one tree of shortest paths from each node, and every removal from that tree.

use crate::graph::adjacency::{Adjacency, Link};
use crate::graph::importance::{Importance, NodeImportance};
use crate::graph::options::{Index, RankOptions};
use crate::graph::reach::{Reach, Worth};
use crate::graph::removal::Remover;
use crate::graph::totals::{Subtotals, Totals};
use crate::graph::tree::Tree;
use landbridge_support::control::Control;
use landbridge_support::error::{Error, MAX_LINKS, Result, invalid};
use landbridge_support::job::{Job, pieces};
use landbridge_support::memory;

/// It is fixed, since the sums within a task are rounded.
const SOURCES_PER_TASK: usize = 32;

/// A checked graph, ready to be ranked.
pub(super) struct Ranker<'a> {
    control: &'a Control,
    /// The links that can matter, and those of them that are needed while nothing is removed.
    graph: Adjacency,
    backbone: Adjacency,
    /// The index of each of the graph's links among the `link_count` that were given.
    origins: Vec<u32>,
    link_count: usize,
    /// In units of `weight_unit`, a power of 2 that brings their sum between 1 and 2.
    weights: Vec<f64>,
    weight_unit: f64,
    reach: Reach,
    horizon: f64,
}

/// A thread's memory.
struct Scratch {
    tree: Tree,
    worth: Worth,
    remover: Remover,
    /// For the nodes, and then for the links.
    losses: Subtotals,
}

impl<'a> Ranker<'a> {
    /// `links` join nodes that are numbered from 1.
    pub(super) fn new(
        weights: &[f64],
        links: impl ExactSizeIterator<Item = (u32, u32, f64)>,
        options: &RankOptions,
        control: &'a Control,
    ) -> Result<Self> {
        let weight_sum = checked_sum(weights)?;
        let link_count = links.len();
        let adjacency = |links: &[Link]| Adjacency::new(weights.len(), links);
        let mut links = checked_links(weights.len(), links, options)?;
        // Where all links are of one length, none has a way around.
        let may_drop_links = options.index == Index::Pc;
        if may_drop_links {
            links = adjacency(&links)?.needed_links(1, control)?;
        }
        let origins = memory::collect(links.iter().map(|link| link.id))?;
        links.iter_mut().zip(0..).for_each(|(link, id)| link.id = id);
        let graph = adjacency(&links)?;
        if may_drop_links {
            links = graph.needed_links(0, control)?;
        }
        let backbone = adjacency(&links)?;

        // All the pairs whose reach is below this add up to less than the rounding of the lightest node's own
        // part, so leaving them out changes no node's importance.
        let lightest = weights.iter().copied().filter(|&weight| weight > 0.0).fold(weight_sum, f64::min);
        let negligible = f64::EPSILON / 4.0 * (lightest / weight_sum).powi(2);
        let reach = Reach::new(options);
        let weight_unit = weight_sum.log2().floor().exp2();
        let weights = memory::collect(weights.iter().map(|weight| weight / weight_unit))?;
        Ok(Self {
            control,
            graph,
            backbone,
            origins,
            link_count,
            weights,
            weight_unit,
            reach,
            horizon: reach.horizon(negligible),
        })
    }

    /// About how many arcs the searches from all nodes will meet, from a sample. Time follows that number.
    pub(super) fn estimate_work(&self) -> Result<f64> {
        let node_count = self.weights.len();
        let sample = (0..node_count).step_by(node_count.div_ceil(16).max(1));
        let nodes_per_source = node_count as f64 / sample.len().max(1) as f64;
        let mut tree = Tree::new(&self.backbone)?;
        let arcs = sample.map(|source| {
            tree.grow(&self.backbone, source as u32, self.horizon);
            tree.branches.iter().map(|branch| self.graph.arcs(branch.node).len()).sum::<usize>()
        });
        Ok(arcs.sum::<usize>() as f64 * nodes_per_source)
    }

    pub(super) fn rank(&self) -> Result<Importance> {
        let node_count = self.weights.len();
        let losses = Totals::new(node_count + self.graph.link_count())?;
        let job = Job::new(self.control, "ranking", node_count);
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
        self.importance(&memory::concat(outflows)?, &losses.into_floats()?)
    }

    fn scratch(&self) -> Result<Scratch> {
        Ok(Scratch {
            tree: Tree::new(&self.backbone)?,
            worth: Worth::new(self.reach, self.weights.len())?,
            remover: Remover::new(&self.graph)?,
            losses: Subtotals::new(self.weights.len() + self.graph.link_count())?,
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
        remover.remove_each(&self.graph, tree, worth, |position, lost| {
            let branch = &tree.branches[position];
            losses.add(branch.node as usize, 2.0 * weight * lost.node);
            losses.add(self.weights.len() + branch.link as usize, 2.0 * weight * lost.link);
        })?;
        Ok(weight * others)
    }

    fn importance(&self, outflows: &[f64], losses: &[f64]) -> Result<Importance> {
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
        let mut links = memory::zeroed(self.link_count)?;
        for (&origin, &loss) in self.origins.iter().zip(link_losses) {
            links[origin as usize] = per_cent(loss);
        }
        Ok(Importance { numerator: numerator * self.weight_unit * self.weight_unit, nodes, links })
    }
}

/// The sum of the weights, or 1 if there are none.
pub(super) fn checked_sum(weights: &[f64]) -> Result<f64> {
    if let Some(weight) = weights.iter().find(|weight| !(0.0..=f64::MAX).contains(*weight)) {
        return invalid(format!("a weight must be a finite number, 0 or more, and {weight} is not"));
    }
    match weights.iter().sum() {
        _ if weights.is_empty() => Ok(1.0),
        _ if weights.len() >= u32::MAX as usize => Err(Error::TooManyRegions),
        0.0 => invalid("every weight is 0, so there is nothing to lose and nothing to rank"),
        sum @ 1e-150..1e150 => Ok(sum),
        sum => invalid(format!("the weights add up to {sum:e}, whose square cannot be held: scale them")),
    }
}

/// The links that exist for the index, with their lengths as it measures them.
fn checked_links(
    node_count: usize,
    links: impl ExactSizeIterator<Item = (u32, u32, f64)>,
    options: &RankOptions,
) -> Result<Vec<Link>> {
    if links.len() > MAX_LINKS {
        return Err(Error::TooManyLinks);
    }
    let mut checked = memory::with_capacity(links.len())?;
    for (id, (from, to, length)) in (0..).zip(links) {
        if from == to || from.min(to) == 0 || from.max(to) as usize > node_count {
            return invalid(format!(
                "a link must join two of the nodes 1 to {node_count}, not {from} and {to}"
            ));
        }
        if !(0.0..=f64::MAX).contains(&length) {
            return invalid(format!(
                "a link's length must be a finite number, 0 or more, and {length} is not"
            ));
        }
        let length = match options.index {
            Index::Pc => length.abs(),
            Index::Iic if length <= options.dispersal * (1.0 + 1e-12) => 1.0,
            Index::Iic => continue,
        };
        checked.push(Link { ends: [from - 1, to - 1], length, id });
    }
    Ok(checked)
}
