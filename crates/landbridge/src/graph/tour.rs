//! An order of a graph's nodes in which each is near the one before.

use crate::graph::adjacency::{Adjacency, Link};
use landbridge_support::error::Result;
use landbridge_support::{memory, union_find};

/// The nodes in the preorder of a minimum spanning forest.
pub(super) fn tour(node_count: usize, links: &[Link]) -> Result<Vec<u32>> {
    let mut forest = memory::collect(links.iter().copied())?;
    forest.sort_unstable_by_key(|link| (link.length.to_bits(), link.id));
    let mut sets = union_find::singletons(node_count)?;
    forest.retain(|link| {
        let [a, b] = link.ends.map(|end| union_find::find(&mut sets, end));
        union_find::union(&mut sets, a, b);
        a != b
    });
    let forest = Adjacency::new(node_count, &forest)?;

    let mut tour = memory::with_capacity(node_count)?;
    let mut pending = memory::with_capacity(node_count)?;
    for root in (0..node_count as u32).filter(|&node| sets[node as usize] == node) {
        pending.push((root, root));
        while let Some((node, parent)) = pending.pop() {
            tour.push(node);
            let children = forest.arcs(node).iter().rev().filter(|arc| arc.head != parent);
            pending.extend(children.map(|arc| (arc.head, node)));
        }
    }
    Ok(tour)
}
