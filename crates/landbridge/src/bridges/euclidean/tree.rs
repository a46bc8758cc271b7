//! A tree of rectangles over the coast, whose nodes know when all their cells are of one group of regions.

use std::ops::Range;

use crate::bridges::euclidean::bounds::Bounds;
use crate::bridges::euclidean::leaves::{Leaf, SQUARE, visit_squares};
use crate::bridges::euclidean::order::{Key, Order, branches};
use crate::grid::cell::At;
use crate::regions::Regions;
use crate::support::error::Result;
use crate::support::job::{Job, pieces};
use crate::support::memory;

/// The group of a node that has cells of several.
pub(super) const MIXED: u32 = 0;
/// A node with more leaves than this is split, if they lie apart. A square of real coast has about a dozen.
const MOST_LEAVES: usize = 24;

#[derive(Clone, Copy)]
pub(super) struct Node {
    pub(super) bounds: Bounds,
    pub(super) group: u32,
    pub(super) content: Content,
}

#[derive(Clone, Copy)]
pub(super) enum Content {
    /// A leaf. Such nodes are not stored, but made when they are asked for.
    Cells {
        cells: u64,
        region: u32,
    },
    /// Some leaves of one square, in the list of its band.
    Leaves {
        first: usize,
        count: u32,
    },
    Nodes {
        first: usize,
        count: u32,
    },
}

pub(super) struct Tree {
    /// The leaves of each band.
    bands: Vec<Vec<Leaf>>,
    /// Children come before their parents.
    nodes: Vec<Node>,
    /// One for each class.
    roots: Range<usize>,
    /// For each region, from 1, its group. At first each is alone.
    groups: Vec<u32>,
}

impl Tree {
    pub(super) fn new(regions: &Regions, order: Order<'_>) -> Result<Self> {
        let job = Job::new(regions.control(), "finding coasts", regions.grid.rows());
        let strips = pieces(0..regions.grid.rows(), regions.strip_rows().next_multiple_of(SQUARE));
        let mut bands = Vec::new();
        let mut lowest = Vec::new();
        job.map_in_order(
            strips,
            |rows| {
                let strip = pieces(rows.clone(), SQUARE).map(|rows| Band::new(regions, rows, order));
                job.advance(rows.len()).and_then(|()| strip.collect::<Result<Vec<_>>>())
            },
            |strip| {
                strip.into_iter().try_for_each(|band| {
                    memory::append(&mut lowest, &band.nodes)?;
                    memory::push(&mut bands, band.leaves)
                })
            },
        )?;
        lowest.sort_unstable_by_key(|&(key, _)| key);

        let groups = memory::collect(0..regions.count() + 1)?;
        let mut tree = Self { bands, nodes: Vec::new(), roots: 0..0, groups };
        let mut roots = Vec::new();
        for class in lowest.chunk_by(|a, b| a.0.class() == b.0.class()) {
            memory::push(&mut roots, tree.build(class)?)?;
        }
        tree.roots = tree.store(&roots)?;
        Ok(tree)
    }

    /// The node over some sorted nodes, whose keys all differ. The recursion is no deeper than a key is long.
    fn build(&mut self, lowest: &[(Key, Node)]) -> Result<Node> {
        let mut children = [lowest[0].1; 4];
        if lowest.len() == 1 {
            return Ok(children[0]);
        }
        let mut count = 0;
        for branch in branches(lowest) {
            children[count] = self.build(branch)?;
            count += 1;
        }
        let children = &children[..count];
        let content = Content::Nodes { first: self.store(children)?.start, count: count as u32 };
        Ok(Node::around(children.iter().map(|child| (child.bounds, child.group)), content))
    }

    fn store(&mut self, nodes: &[Node]) -> Result<Range<usize>> {
        memory::append(&mut self.nodes, nodes)?;
        Ok(self.nodes.len() - nodes.len()..self.nodes.len())
    }

    pub(super) fn roots(&self) -> &[Node] {
        &self.nodes[self.roots.clone()]
    }

    #[inline(always)]
    pub(super) fn children<'a>(&'a self, node: &Node) -> impl Iterator<Item = Node> + Clone + use<'a> {
        let in_square = node.bounds.first;
        let (leaves, nodes): (&[Leaf], &[Node]) = match node.content {
            Content::Cells { .. } => (&[], &[]),
            Content::Leaves { first, count } => {
                (&self.bands[in_square.row as usize / SQUARE][first..][..count as usize], &[])
            }
            Content::Nodes { first, count } => (&[], &self.nodes[first..][..count as usize]),
        };
        let leaves = leaves.iter().map(move |leaf| Node {
            bounds: leaf.bounds(in_square),
            group: self.groups[leaf.region as usize],
            content: Content::Cells { cells: leaf.cells, region: leaf.region },
        });
        leaves.chain(nodes.iter().copied())
    }

    /// Notes that groups have been joined. A group is named by one of its regions.
    pub(super) fn regroup(&mut self, mut group_of: impl FnMut(u32) -> u32) {
        self.groups[1..].iter_mut().for_each(|group| *group = group_of(*group));
        for index in 0..self.nodes.len() {
            let node = &self.nodes[index];
            self.nodes[index].group = match node.group {
                MIXED => self.children(node).map(|child| child.group).reduce(common).unwrap_or(MIXED),
                group => self.groups[group as usize],
            };
        }
    }
}

impl Node {
    /// The parent of one or more children, from their bounds and groups.
    fn around(children: impl Iterator<Item = (Bounds, u32)>, content: Content) -> Self {
        let whole = children.reduce(|a, b| (a.0.union(b.0), common(a.1, b.1)));
        let (bounds, group) = whole.expect("a parent has children");
        Self { bounds, group, content }
    }
}

fn common(a: u32, b: u32) -> u32 {
    if a == b { a } else { MIXED }
}

/// The leaves of one band, and the nodes just over them, each with the key of its first leaf.
#[derive(Default)]
struct Band {
    leaves: Vec<Leaf>,
    nodes: Vec<(Key, Node)>,
}

impl Band {
    fn new(regions: &Regions, rows: Range<usize>, order: Order<'_>) -> Result<Self> {
        let mut band = Self::default();
        let mut sorted = Vec::new();
        let add_square = |corner: At, leaves: &[Leaf]| {
            sorted.clear();
            sorted
                .extend(leaves.iter().map(|&leaf| (order.key(leaf.bounds(corner).first, leaf.region), leaf)));
            sorted.sort_unstable_by_key(|&(key, _)| key);
            sorted.chunk_by(|a, b| a.0.shares_square(b.0)).try_for_each(|leaves| band.add(corner, leaves))
        };
        regions.control().isa.run(
            #[inline(always)]
            |_| visit_squares(regions, rows, add_square),
        )?;
        band.leaves.shrink_to_fit();
        Ok(band)
    }

    fn add(&mut self, corner: At, leaves: &[(Key, Leaf)]) -> Result<()> {
        if leaves.len() > MOST_LEAVES && leaves[0].0 != leaves[leaves.len() - 1].0 {
            return branches(leaves).try_for_each(|branch| self.add(corner, branch));
        }
        let content = Content::Leaves { first: self.leaves.len(), count: leaves.len() as u32 };
        let node = Node::around(leaves.iter().map(|(_, leaf)| (leaf.bounds(corner), leaf.region)), content);
        memory::reserve(&mut self.leaves, leaves.len())?;
        self.leaves.extend(leaves.iter().map(|&(_, leaf)| leaf));
        memory::push(&mut self.nodes, (leaves[0].0, node))
    }
}
