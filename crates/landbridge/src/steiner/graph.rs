//! The map as a graph: a node for each region and each gap cell, and an edge where two of them touch.

use std::ops::Range;

use crate::steiner::ranked::Ranked;
use landbridge_support::error::Result;
use landbridge_support::{memory, union_find};

/// The number of a node. The regions come first, then the cells.
pub(super) type Node = u32;

/// An undirected graph whose nodes have costs. A region costs 0 and has only cells for neighbours.
///
/// Neighbours are kept as differences from the node's own number. Cells are numbered along the rows, so in
/// open ground a cell has the same differences as the cell before it, and the two share one list:
///
/// ```text
///  0  1  2  3     5 has the neighbours 1 9 4 6, and 6 has 2 10 5 7:
///  4  5  6  7     both are -4 +4 -1 +1
///  8  9 10 11
/// ```
///
/// A cell away from any shore therefore takes 12 bytes, whether it has four neighbours or eight.
#[derive(Default)]
pub(super) struct Graph {
    region_count: u32,
    nodes: Vec<Entry>,
    differences: Vec<u32>,
}

#[derive(Clone, Copy, Default)]
struct Entry {
    cost: u32,
    /// Where its list begins in `differences`.
    first: u32,
    degree: u32,
}

impl Entry {
    #[inline(always)]
    fn list(self) -> Range<usize> {
        self.first as usize..self.first as usize + self.degree as usize
    }
}

impl Graph {
    /// Starts again with regions alone. [`push_cell`](Self::push_cell) and [`finish`](Self::finish) follow.
    pub(super) fn reset(&mut self, region_count: u32, expected_cells: usize) -> Result<()> {
        self.region_count = region_count;
        self.nodes.clear();
        self.differences.clear();
        memory::reserve(&mut self.nodes, region_count as usize + expected_cells)?;
        self.nodes.resize(region_count as usize, Entry::default());
        Ok(())
    }

    /// Adds the next cell. Two cells that touch must each name the other; a region may be named twice.
    #[inline]
    pub(super) fn push_cell(&mut self, cost: u32, neighbours: impl Iterator<Item = Node>) -> Result<()> {
        let cell = self.nodes.len() as Node;
        let first = self.differences.len();
        for neighbour in neighbours {
            let difference = neighbour.wrapping_sub(cell);
            if self.is_region(neighbour) {
                if self.differences[first..].contains(&difference) {
                    continue;
                }
                self.nodes[neighbour as usize].degree += 1;
            }
            memory::push(&mut self.differences, difference)?;
        }
        let mut entry = Entry { cost, first: first as u32, degree: (self.differences.len() - first) as u32 };
        if cell > self.region_count {
            let previous = self.nodes[cell as usize - 1];
            if self.differences[previous.list()].iter().eq(&self.differences[first..]) {
                self.differences.truncate(first);
                entry.first = previous.first;
            }
        }
        memory::push(&mut self.nodes, entry)
    }

    /// Gives each region the cells that named it.
    pub(super) fn finish(&mut self) -> Result<()> {
        let mut end = self.differences.len();
        for region in &mut self.nodes[..self.region_count as usize] {
            region.first = end as u32;
            end += std::mem::take(&mut region.degree) as usize;
        }
        let shore = end - self.differences.len();
        memory::reserve(&mut self.differences, shore)?;
        self.differences.resize(end, 0);
        for cell in self.cells() {
            for index in self.nodes[cell as usize].list() {
                let neighbour = cell.wrapping_add(self.differences[index]);
                if self.is_region(neighbour) {
                    let region = &mut self.nodes[neighbour as usize];
                    self.differences[region.list().end] = cell - neighbour;
                    region.degree += 1;
                }
            }
        }
        Ok(())
    }

    /// The nodes in `kept`, numbered by their ranks, and the edges between them.
    pub(super) fn subgraph(&self, kept: &Ranked) -> Result<Self> {
        let region_count = kept.count_below(self.region_count as usize);
        let mut subgraph = Self::default();
        subgraph.reset(region_count, kept.len() - region_count as usize)?;
        for cell in kept.iter().skip(region_count as usize) {
            let neighbours = self.neighbours(cell as Node).filter_map(|node| kept.rank(node as usize));
            subgraph.push_cell(self.nodes[cell].cost, neighbours)?;
        }
        subgraph.finish()?;
        Ok(subgraph)
    }

    /// For each node, the number of its connected component, counted from 1 in the order of their first
    /// nodes.
    pub(super) fn components(&self) -> Result<Vec<u32>> {
        let edges = self.cells().flat_map(|cell| {
            self.neighbours(cell).filter(move |&node| node < cell).map(move |node| (node, cell))
        });
        union_find::number_sets(self.len(), edges)
    }

    pub(super) fn len(&self) -> usize {
        self.nodes.len()
    }

    pub(super) fn regions(&self) -> Range<Node> {
        0..self.region_count
    }

    pub(super) fn cells(&self) -> Range<Node> {
        self.region_count..self.nodes.len() as Node
    }

    #[inline(always)]
    pub(super) fn is_region(&self, node: Node) -> bool {
        node < self.region_count
    }

    #[inline(always)]
    pub(super) fn cost(&self, node: Node) -> u64 {
        self.nodes[node as usize].cost.into()
    }

    #[inline(always)]
    pub(super) fn degree(&self, node: Node) -> usize {
        self.nodes[node as usize].degree as usize
    }

    #[inline(always)]
    pub(super) fn neighbours(&self, node: Node) -> impl Iterator<Item = Node> + Clone + use<'_> {
        let differences = &self.differences[self.nodes[node as usize].list()];
        differences.iter().map(move |&difference| node.wrapping_add(difference))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cells_with_equal_differences_share_a_list() -> Result<()> {
        // A region, four cells in a row, and another region.
        let lists: [&[Node]; 4] = [&[0, 0, 3], &[2, 4], &[3, 5], &[4, 1]];
        let mut graph = Graph::default();
        graph.reset(2, 4)?;
        lists.iter().try_for_each(|list| graph.push_cell(1, list.iter().copied()))?;
        graph.finish()?;
        let neighbours: Vec<Vec<_>> = (0..6).map(|node| graph.neighbours(node).collect()).collect();
        assert_eq!(neighbours, [&[2][..], &[5], &[0, 3], &[2, 4], &[3, 5], &[4, 1]]);
        assert_eq!(graph.nodes[3].first, graph.nodes[4].first);
        Ok(())
    }
}
