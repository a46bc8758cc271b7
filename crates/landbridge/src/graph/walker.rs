//! Taking a tree of shortest paths from source to source.

use std::ops::Range;

use crate::graph::adjacency::Adjacency;
use crate::graph::crossings::Crossings;
use crate::graph::frontier::Frontier;
use crate::graph::habitat_graph::HabitatGraph;
use crate::graph::kernel::Ticks;
use crate::graph::ledger::Ledger;
use crate::graph::rerooting::Rerooting;
use crate::graph::tree::Tree;
use crate::graph::worth::Worth;
use landbridge_support::error::Result;
use landbridge_support::job::Job;

/// A whole search takes about so many steps for each node.
const STEPS_PER_NODE: usize = 16;
/// Numbering so many nodes again takes about as long as one step of a search.
const NODES_PER_STEP: usize = 8;

/// What a walk of some sources gives.
pub(super) struct Walked {
    /// The weight that each source reaches beside its own.
    pub(super) others: Vec<f64>,
    /// The steps that each took. A step is about one look at a link.
    pub(super) steps: Vec<usize>,
}

/// A thread's memory.
pub(super) struct Walker<'a, W> {
    graph: &'a HabitatGraph,
    links: &'a Adjacency,
    tree: Tree,
    crossings: Crossings,
    frontier: Frontier,
    rerooting: Rerooting,
    worth: W,
    /// There is none if nothing is to be removed.
    pub(super) ledger: Option<Ledger>,
    steps: usize,
}

impl<'a, W: Worth> Walker<'a, W> {
    pub(super) fn new(graph: &'a HabitatGraph, worth: W, ledger: Option<Ledger>) -> Result<Self> {
        let node_count = graph.weights.len();
        let links = if ledger.is_some() { &graph.links } else { &graph.backbone };
        Ok(Self {
            graph,
            links,
            tree: Tree::new(node_count)?,
            crossings: Crossings::new(node_count)?,
            frontier: Frontier::new(links)?,
            rerooting: Rerooting::new(node_count)?,
            worth,
            ledger,
            steps: 0,
        })
    }

    /// Visits each source. Their losses go into the ledger.
    ///
    /// A tree is grown past the horizon by a margin, so it holds all that matters to any source within that margin
    /// of its first.
    pub(super) fn walk(&mut self, sources: Range<usize>, job: &Job<'_>) -> Result<Walked> {
        let horizon = self.graph.kernel.horizon();
        let margin = horizon / 4;
        let mut first = None;
        let mut walked = Walked { others: Vec::new(), steps: Vec::new() };
        for source in sources.map(|source| source as u32) {
            job.advance(1)?;
            let distance = |node| self.tree.place(node).distance;
            if first.is_some_and(|first| distance(first).saturating_add(distance(source)) <= margin) {
                walked.others.push(self.reroot(source)?);
            } else {
                first = Some(source);
                walked.others.push(self.grow(source, horizon + margin)?);
            }
            let weight = self.graph.weights[source as usize];
            if let Some(ledger) = &mut self.ledger {
                self.steps += ledger.enter(&self.tree, &self.crossings, &self.worth, weight);
            }
            walked.steps.push(std::mem::take(&mut self.steps));
        }
        self.close_ledger();
        Ok(walked)
    }

    fn grow(&mut self, source: u32, radius: Ticks) -> Result<f64> {
        self.close_ledger();
        self.tree.grow(self.links, source, radius, &mut self.frontier);
        self.steps +=
            self.crossings.list_all(self.links, &self.tree)? + STEPS_PER_NODE * self.tree.order().len();
        Ok(self.worth.weigh(&self.tree, self.tree.order()))
    }

    fn reroot(&mut self, source: u32) -> Result<f64> {
        let Self { links, tree, crossings, frontier, rerooting, worth, ledger, steps, .. } = self;
        rerooting.plan(links, tree, crossings, source, frontier)?;
        if let Some(ledger) = ledger {
            ledger.close(tree, worth, rerooting.reshaped());
        }
        *steps += rerooting.apply(tree) + tree.order().len() / NODES_PER_STEP;
        *steps += crossings.list_again(links, tree, rerooting.reshaped())?;
        if let Some(ledger) = ledger {
            rerooting.changed_slacks(tree).for_each(|(node, slack)| ledger.doubt(tree, node, slack));
        }
        let reached = worth.weigh(tree, rerooting.reshaped());
        *steps += worth.steps();
        Ok(reached)
    }

    fn close_ledger(&mut self) {
        if let Some(ledger) = &mut self.ledger {
            ledger.close(&self.tree, &self.worth, self.tree.order());
        }
    }
}
