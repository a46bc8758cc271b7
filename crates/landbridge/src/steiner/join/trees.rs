//! The trees of `join`: the first, and cheaper ones by starting again and merging.
//!
//! The search soon comes to a tree that no move improves. A tree from another start is then usually dearer as
//! a whole, but cheaper in places. To take those places over, the search goes on in the graph of just the two
//! trees' nodes. That graph is so thin that a ball of the usual size reaches many times as far.

use fastrand::Rng;

use crate::bridges::options::BridgeOptions;
use crate::grid::cell::At;
use crate::steiner::graph::{Graph, Node};
use crate::steiner::model::Model;
use crate::steiner::ranked::Ranked;
use crate::steiner::search::LocalSearch;
use crate::steiner::search::stars::{Star, Zones};
use crate::steiner::start;
use crate::steiner::tree::Tree;
use crate::steiner::work::Work;
use landbridge_support::bit_set::BitSet;
use landbridge_support::error::Result;
use landbridge_support::memory;

/// The width of the balls in the graph of two trees.
const MERGING_WIDTH: usize = 10;

/// In each connected part of the graph, the region with the longest shore. The bound never raises a root's
/// set, and this one would spend the most arcs.
pub(super) fn roots(graph: &Graph) -> Result<Vec<Node>> {
    let components = graph.components()?;
    let mut roots = Vec::new();
    for region in graph.regions() {
        match roots.get_mut(components[region as usize] as usize - 1) {
            Some(root) if graph.degree(region) > graph.degree(*root) => *root = region,
            Some(_) => {}
            None => memory::push(&mut roots, region)?,
        }
    }
    Ok(roots)
}

pub(super) fn first<'a>(graph: &'a Graph, roots: &[Node], work: &mut Work) -> Result<Tree<'a>> {
    delayed(graph, roots, |_| 0, work)
}

/// The start, with each region taken as if it were farther by its `delay`.
fn delayed<'a>(
    graph: &'a Graph,
    roots: &[Node],
    delay: impl Fn(Node) -> u64,
    work: &mut Work,
) -> Result<Tree<'a>> {
    let mut tree = Tree::new(graph, roots)?;
    let step_cost = |_, to| if graph.is_region(to) { delay(to) } else { graph.cost(to) };
    start::grow(&mut tree, step_cost, |_| u64::MAX, work)?;
    Ok(tree)
}

/// The tree in the cells of the `path` network, unless a cost blocks one. The start is no dearer than the sum
/// of that network's bridges, but those may happen to share cells.
pub(super) fn of_network<'a>(model: &Model, graph: &'a Graph, roots: &[Node]) -> Result<Option<Tree<'a>>> {
    let regions = model.land.regions;
    // Opened cells become land, which joins across any corner.
    let network = regions.network(&BridgeOptions::new().squeeze(true))?;
    let positions = network.bridges().cells(regions.control())?;
    let cells = memory::gather(positions.iter().map_while(|&(row, col)| model.cell_node(At::new(row, col))))?;
    (cells.len() == positions.len()).then(|| Tree::spanning(graph, roots, &cells)).transpose()
}

/// The cheapest tree so far, and what is needed to look for a cheaper one.
pub(super) struct Improver<'a> {
    pub(super) best: Tree<'a>,
    roots: &'a [Node],
    /// For each region, about what it adds to the cost.
    shares: Vec<u64>,
    stars: Vec<Star>,
    rng: Rng,
}

impl<'a> Improver<'a> {
    pub(super) fn new(best: Tree<'a>, roots: &'a [Node], shares: Vec<u64>, work: &mut Work) -> Result<Self> {
        Ok(Self {
            stars: Zones::new(best.graph, work)?.stars(work)?,
            best,
            roots,
            shares,
            rng: Rng::with_seed(0),
        })
    }

    /// One round of the search on the best tree.
    pub(super) fn search(&mut self, width: usize, work: &mut Work) -> Result<()> {
        search(&mut self.best, &self.stars, &[width], &mut self.rng, work)
    }

    /// Starts again with the regions in another order, searches, and merges that tree with the best.
    pub(super) fn restart(&mut self, work: &mut Work) -> Result<()> {
        let graph = self.best.graph;
        let delays = memory::collect(self.shares.iter().map(|&share| self.rng.u64(0..=4 * share)))?;
        let mut other = delayed(graph, self.roots, |region| delays[region as usize], work)?;
        search(&mut other, &self.stars, &[1, 2], &mut self.rng, work)?;
        if other.cost() < self.best.cost() {
            std::mem::swap(&mut other, &mut self.best);
        }

        // Both trees hold all the regions, which so keep their numbers.
        let nodes = Ranked::new(BitSet::of(
            graph.len(),
            self.best.nodes().chain(other.nodes()).map(|node| node as usize),
        )?)?;
        let both = graph.subgraph(&nodes)?;
        let cells =
            memory::collect(self.best.cells()?.into_iter().map(|cell| nodes.count_below(cell as usize)))?;
        let mut merged = Tree::spanning(&both, self.roots, &cells)?;
        search(&mut merged, &Zones::new(&both, work)?.stars(work)?, &[MERGING_WIDTH], &mut self.rng, work)?;
        let cells = memory::collect(merged.cells()?.into_iter().map(|cell| nodes.member(cell) as Node))?;
        self.best = Tree::spanning(graph, self.roots, &cells)?;
        Ok(())
    }
}

/// A round of the stars and of the ordinary moves for each of the `widths`.
fn search(tree: &mut Tree, stars: &[Star], widths: &[usize], rng: &mut Rng, work: &mut Work) -> Result<()> {
    let mut search = LocalSearch::new(tree, rng.u64(..))?;
    for &width in widths {
        search.width = width;
        search.try_stars(tree, stars, work)?;
        search.round(tree, work)?;
    }
    Ok(())
}
