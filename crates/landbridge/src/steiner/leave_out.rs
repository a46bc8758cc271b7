//! What stays joined when one cell is left out, for each cell in turn.
//!
//! Plainly, that is one union-find for each cell, filled with all the others. Halving shares the work: add
//! the second half of the cells and solve the first, take them out again, then add the first half and solve
//! the second. Each cell is added once at each depth, so n cells take n log n unions.

use crate::steiner::graph::{Graph, Node};
use crate::steiner::work::Work;
use landbridge_support::error::Result;
use landbridge_support::{memory, union_find};

/// The sets of nodes that the cells now present join. Unions can be undone, so paths are never compressed.
pub(super) struct Joined<'a> {
    graph: &'a Graph,
    is_present: Vec<bool>,
    is_dropped: Vec<bool>,
    parents: Vec<Node>,
    /// For each root, the nodes of its set and the area of its regions.
    sizes: Vec<(u32, u64)>,
    /// The roots that were put under others, in order.
    log: Vec<Node>,
    /// The unions of two sets that both held land.
    join_count: usize,
}

impl<'a> Joined<'a> {
    /// The regions alone, with their areas, which are above 0.
    pub(super) fn new(graph: &'a Graph, areas: &[u64]) -> Result<Self> {
        let mut log = Vec::new();
        memory::reserve(&mut log, graph.len())?;
        Ok(Self {
            graph,
            is_present: memory::collect((0..graph.len()).map(|node| node < areas.len()))?,
            is_dropped: memory::zeroed(graph.len())?,
            parents: union_find::singletons(graph.len())?,
            sizes: memory::collect((0..graph.len()).map(|node| (1, areas.get(node).copied().unwrap_or(0))))?,
            log,
            join_count: 0,
        })
    }

    /// How many fewer groups there are than regions.
    pub(super) fn join_count(&self) -> usize {
        self.join_count
    }

    /// The area of the land that is joined to a node.
    pub(super) fn area_at(&self, node: Node) -> u64 {
        self.sizes[self.find(node)].1
    }

    /// Calls `look` with `cells` present too.
    pub(super) fn with<T>(&mut self, cells: &[Node], look: impl FnOnce(&mut Self) -> T) -> T {
        let (log_len, join_count) = (self.log.len(), self.join_count);
        cells.iter().for_each(|&cell| self.add(cell));
        let seen = look(self);
        for child in self.log.drain(log_len..).rev() {
            let root = std::mem::replace(&mut self.parents[child as usize], child) as usize;
            self.sizes[root].0 -= self.sizes[child as usize].0;
            self.sizes[root].1 -= self.sizes[child as usize].1;
        }
        cells.iter().for_each(|&cell| self.is_present[cell as usize] = false);
        self.join_count = join_count;
        seen
    }

    /// Calls `keep` for each of `cells` in order, with all the others present. A cell for which it gives
    /// false stays out from then on.
    pub(super) fn leave_each_out(
        &mut self,
        cells: &[Node],
        keep: &mut impl FnMut(&Self, Node) -> bool,
        work: &mut Work,
    ) -> Result<()> {
        work.add(cells.len())?;
        match *cells {
            [] => {}
            [cell] => self.is_dropped[cell as usize] = !keep(self, cell),
            _ => {
                let (first, second) = cells.split_at(cells.len() / 2);
                self.with(second, |joined| joined.leave_each_out(first, keep, work))?;
                self.with(first, |joined| joined.leave_each_out(second, keep, work))?;
            }
        }
        Ok(())
    }

    fn add(&mut self, cell: Node) {
        if self.is_dropped[cell as usize] {
            return;
        }
        self.is_present[cell as usize] = true;
        for neighbour in self.graph.neighbours(cell) {
            if self.is_present[neighbour as usize] {
                self.union(self.find(cell), self.find(neighbour));
            }
        }
    }

    fn union(&mut self, a: usize, b: usize) {
        if a != b {
            let (child, root) = if self.sizes[a].0 < self.sizes[b].0 { (a, b) } else { (b, a) };
            self.join_count += usize::from(self.sizes[a].1 > 0 && self.sizes[b].1 > 0);
            self.parents[child] = root as Node;
            self.sizes[root].0 += self.sizes[child].0;
            self.sizes[root].1 += self.sizes[child].1;
            self.log.push(child as Node);
        }
    }

    fn find(&self, mut node: Node) -> usize {
        while self.parents[node as usize] != node {
            node = self.parents[node as usize];
        }
        node as usize
    }
}
