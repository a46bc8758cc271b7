//! The third step of a move: the cheapest tree that joins a few regions, by Dreyfus and Wagner's algorithm.
//!
//! Let best(S, v) be the cost of the cheapest tree that holds the set S of regions and the node v. In that
//! tree, either v forks, and splits S in two, or v is a leaf, and hangs on a neighbour u:
//!
//! ```text
//! best(S, v) = the least of  best(A, v) + best(S - A, v) - cost(v)   for each part A of S
//!                       and  best(S, u) + cost(v)                    for each neighbour u
//! ```
//!
//! So each S takes one pass for the forks, then Dijkstra's algorithm. Two things save most of that work:
//!
//! - The last region is in no S. Its path to the first fork is its own distance, so the answer is the least
//!   best(A, v) + best(B, v) + best({last}, v) - 2 cost(v). Three regions need three searches and no more.
//! - The rest of a whole tree must still lead from v to each region outside S. Where the farthest of those
//!   would take it past the most that is of interest, best(S, v) is of no use, and the search does not go on
//!   there.

use fastrand::Rng;

use crate::steiner::graph::{Graph, Node};
use crate::steiner::queue::Queue;
use crate::steiner::tree::OUTSIDE;
use crate::steiner::work::Work;
use landbridge_support::error::Result;
use landbridge_support::memory;

/// Stands for no tree. A few of these can be added up.
const FAR: u64 = u64::MAX / 8;

/// A set of regions, one bit for each.
type Set = usize;

/// The working memory of the algorithm.
#[derive(Default)]
pub(in crate::steiner) struct ExactSolver {
    /// The costs of each set, which is the index.
    tables: Vec<SetCosts>,
    /// For each node, the most that best(S, v) may be for the set in hand.
    ceilings: Vec<u64>,
    queue: Queue,
    chosen: Vec<Node>,
}

/// What is known of one set, for each node v.
#[derive(Default)]
struct SetCosts {
    best: Vec<u64>,
    /// The neighbour that v hangs on, or [`OUTSIDE`] where v forks or is the set's only region.
    came_from: Vec<Node>,
}

impl ExactSolver {
    /// Whether a whole graph has so few regions that it can be solved in about a second, and 50 MB.
    pub(in crate::steiner) fn can_afford(graph: &Graph) -> bool {
        let others = graph.regions().end.saturating_sub(1);
        (1..12).contains(&others)
            && graph.len() << others <= 4_000_000
            && graph.len() * 3usize.pow(others) <= 400_000_000
    }

    /// The cells of a cheapest tree, path by path and perhaps with repeats, at random among equals; none if
    /// it costs more than `most_cost`. The graph has at least two regions.
    pub(in crate::steiner) fn solve(
        &mut self,
        graph: &Graph,
        most_cost: u64,
        rng: &mut Rng,
        work: &mut Work,
    ) -> Result<Option<&[Node]>> {
        let last: Set = 1 << (graph.regions().len() - 1);
        let others = last - 1;
        self.tables.resize_with(self.tables.len().max(last + 1), SetCosts::default);
        refill(&mut self.ceilings, graph.len(), most_cost)?;
        for region in graph.regions() {
            self.fill_table(graph, 1 << region, work)?;
        }
        for set in (1..others).filter(|set| !set.is_power_of_two()) {
            self.ceilings.fill(most_cost);
            for region in graph.regions().filter(|region| set >> region & 1 == 0) {
                let distances = &self.tables[1 << region].best;
                for (node, (ceiling, &distance)) in (0..).zip(self.ceilings.iter_mut().zip(distances)) {
                    *ceiling = (most_cost + graph.cost(node)).saturating_sub(distance).min(*ceiling);
                }
            }
            self.fill_table(graph, set, work)?;
        }
        if !others.is_power_of_two() {
            self.fill_forks(graph, others, work)?;
        }

        let total = |node: Node| {
            self.tables[others].best[node as usize] + self.tables[last].best[node as usize] - graph.cost(node)
        };
        let least = (0..graph.len() as Node).map(total).min();
        if least > Some(most_cost) {
            return Ok(None);
        }
        let forks = memory::gather((0..graph.len() as Node).filter(|&node| Some(total(node)) == least))?;
        let fork = forks[rng.u32(..forks.len() as u32) as usize];
        self.chosen.clear();
        self.trace(graph, last, fork, rng)?;
        self.trace(graph, others, fork, rng)?;
        Ok(Some(&self.chosen))
    }

    /// Fills a table with the trees in which v forks.
    fn fill_forks(&mut self, graph: &Graph, set: Set, work: &mut Work) -> Result<()> {
        let (smaller, rest) = self.tables.split_at_mut(set);
        let table = &mut rest[0];
        refill(&mut table.best, graph.len(), FAR)?;
        refill(&mut table.came_from, graph.len(), OUTSIDE)?;
        for part in parts(set) {
            let pairs = smaller[part].best.iter().zip(&smaller[set - part].best);
            for (node, (best, (one, other))) in (0..).zip(table.best.iter_mut().zip(pairs)) {
                *best = (one + other - graph.cost(node)).min(*best);
            }
            work.add(graph.len() / 2)?;
        }
        Ok(())
    }

    fn fill_table(&mut self, graph: &Graph, set: Set, work: &mut Work) -> Result<()> {
        self.fill_forks(graph, set, work)?;
        let SetCosts { best, came_from } = &mut self.tables[set];
        if set.is_power_of_two() {
            best[set.ilog2() as usize] = 0;
        }
        for (node, (&cost, &ceiling)) in (0..).zip(best.iter().zip(&self.ceilings)) {
            if cost <= ceiling {
                self.queue.push(cost, node)?;
            }
        }
        while let Some((cost, node)) = self.queue.pop() {
            if cost != best[node as usize] {
                continue;
            }
            work.add(graph.degree(node))?;
            for neighbour in graph.neighbours(node) {
                let through = cost + graph.cost(neighbour);
                if through < best[neighbour as usize] && through <= self.ceilings[neighbour as usize] {
                    best[neighbour as usize] = through;
                    came_from[neighbour as usize] = node;
                    self.queue.push(through, neighbour)?;
                }
            }
        }
        Ok(())
    }

    /// Adds the cells of the tree of best(`set`, `node`) to the chosen.
    fn trace(&mut self, graph: &Graph, set: Set, mut node: Node, rng: &mut Rng) -> Result<()> {
        let SetCosts { best, came_from } = &self.tables[set];
        // Of equal ways, a path keeps to one order of the directions. So it runs along the edge of the area
        // of shortest paths, where it is likeliest to meet another, and not down the middle.
        let order = rng.u32(..) | 1;
        loop {
            if !graph.is_region(node) {
                memory::push(&mut self.chosen, node)?;
            }
            if came_from[node as usize] == OUTSIDE {
                break;
            }
            // Among free nodes an equal way might lead in a circle.
            let before = best[node as usize] - graph.cost(node);
            let ways = (1..).zip(graph.neighbours(node));
            let equal = ways.filter(|&(_, way)| graph.cost(node) > 0 && best[way as usize] == before);
            let first = equal.min_by_key(|&(direction, _)| order.wrapping_mul(direction));
            node = first.map_or(came_from[node as usize], |(_, way)| way);
        }
        let best = |set: Set| self.tables[set].best[node as usize];
        if let Some(part) = parts(set).min_by_key(|&part| best(part) + best(set - part)) {
            self.trace(graph, part, node, rng)?;
            self.trace(graph, set - part, node, rng)?;
        }
        Ok(())
    }
}

/// The ways to split a set in two, each as its lesser part.
fn parts(set: Set) -> impl Iterator<Item = Set> {
    (1..=set / 2).filter(move |part| part & set == *part)
}

fn refill<T: Copy>(vector: &mut Vec<T>, len: usize, value: T) -> Result<()> {
    vector.clear();
    memory::reserve(vector, len)?;
    vector.resize(len, value);
    Ok(())
}
