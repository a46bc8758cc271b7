//! The start: a first tree, by the shortest-path heuristic of Takahashi and Matsuyama.
//!
//! Plainly: find the region nearest to the tree, add it with its shortest path, and repeat. A later path may
//! end on an earlier one, so paths share cells. Each step costs no more than the shortest bridge that leaves
//! the tree's regions, so the whole is no dearer than a spanning network, and at most twice the best.
//!
//! One search serves for all the steps. Adding nodes to the tree can only lower distances, so the new nodes
//! go back into the queue at distance 0, and Dijkstra's algorithm carries on, correcting what they bring
//! nearer.
//!
//! `restore` wants large regions more than near ones. There a region earns a *credit*, and its path goes back
//! into the queue at its distance less that credit. So the search spreads sooner from a region that paid for
//! its path than from one that did not, and later paths go by way of the large regions.

use crate::steiner::graph::Node;
use crate::steiner::queue::Queue;
use crate::steiner::tree::{OUTSIDE, Tree};
use crate::steiner::work::Work;
use landbridge_support::error::Result;
use landbridge_support::memory;

/// Adds to `tree` every region that it can reach. `step_cost(from, to)` is the price of entering `to`.
pub(super) fn grow(
    tree: &mut Tree,
    step_cost: impl Fn(Node, Node) -> u64,
    credit: impl Fn(Node) -> u64,
    work: &mut Work,
) -> Result<()> {
    let graph = tree.graph;
    let mut distances = memory::collect((0..graph.len()).map(|_| u64::MAX))?;
    let mut came_from = memory::collect((0..graph.len()).map(|_| OUTSIDE))?;
    let mut queue = Queue::default();
    for node in tree.nodes() {
        distances[node as usize] = 0;
        queue.push(0, node)?;
    }
    let mut missing = graph.regions().filter(|&region| !tree.contains(region)).count();
    while missing > 0
        && let Some((distance, mut node)) = queue.pop()
    {
        if distance != distances[node as usize] {
            continue;
        }
        if graph.is_region(node) && !tree.contains(node) {
            missing -= 1;
            let restart = distance.saturating_sub(credit(node));
            while !tree.contains(node) {
                tree.set_parent(node, came_from[node as usize]);
                distances[node as usize] = distances[node as usize].min(restart);
                queue.push(distances[node as usize], node)?;
                node = came_from[node as usize];
            }
            continue;
        }
        work.add(graph.degree(node))?;
        for neighbour in graph.neighbours(node) {
            // Most neighbours are no farther than this node, and need no look at their cost.
            if distances[neighbour as usize] > distance {
                let through = distance + step_cost(node, neighbour);
                if through < distances[neighbour as usize] && !tree.contains(neighbour) {
                    distances[neighbour as usize] = through;
                    came_from[neighbour as usize] = node;
                    queue.push(through, neighbour)?;
                }
            }
        }
    }
    Ok(())
}
