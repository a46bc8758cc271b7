//! Building a tree from the bottom: the leaves of each band with the nodes just over them, and then the rest.

use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::bridges::euclidean::bounds::Bounds;
use crate::bridges::euclidean::leaves::{Leaf, SQUARE, visit_squares};
use crate::bridges::euclidean::order::{Key, Order, branches};
use crate::bridges::euclidean::tree::{CoastTree, Content, MIXED, TreeNode};
use crate::grid::cell::At;
use crate::regions::Regions;
use landbridge_support::error::Result;
use landbridge_support::job::{Job, pieces};
use landbridge_support::{memory, union_find};

/// A node with more leaves than this is split, if they lie apart. A square of real coast has fewer.
const MOST_LEAVES: usize = 24;

impl CoastTree {
    /// The tree of the squares of a map that are wanted, by their top left cells. It is built on all threads.
    pub(super) fn of_map(
        regions: &Regions,
        order: Order<'_>,
        is_wanted: impl Fn(At) -> bool + Sync,
    ) -> Result<Self> {
        let job = Job::new(regions.control(), "finding coasts", regions.grid.rows());
        let strips = pieces(0..regions.grid.rows(), regions.strip_rows().next_multiple_of(SQUARE));
        let bands_of = |rows: Range<usize>| {
            job.advance(rows.len())?;
            pieces(rows, SQUARE).map(|rows| Band::new(regions, rows, order, &is_wanted)).collect()
        };
        let mut builder = Builder::new(0);
        job.map_in_order(strips, bands_of, |bands: Vec<_>| {
            bands.into_iter().try_for_each(|band| builder.add(band))
        })?;
        builder.finish()
    }

    /// The tree of some rows, which start with a band. `job` is asked only whether to go on.
    pub(super) fn of_rows(regions: &Regions, rows: Range<usize>, job: &Job<'_>) -> Result<Self> {
        let mut builder = Builder::new(rows.start);
        for rows in pieces(rows, SQUARE) {
            job.advance(0)?;
            builder.add(Band::new(regions, rows, Order::default(), |_| true)?)?;
        }
        builder.finish()
    }
}

/// The leaves of one band, and the nodes just over them, each with the key of its first leaf.
#[derive(Default)]
struct Band {
    leaves: Vec<Leaf>,
    nodes: Vec<(Key, TreeNode)>,
}

impl Band {
    fn new(
        regions: &Regions,
        rows: Range<usize>,
        order: Order<'_>,
        is_wanted: impl Fn(At) -> bool,
    ) -> Result<Self> {
        let mut band = Self::default();
        let mut sorted = Vec::new();
        let add_square = |corner: At, leaves: &[Leaf]| {
            sorted.clear();
            sorted.extend(leaves.iter().map(|&leaf| (order.key(leaf.block(corner), leaf.region), leaf)));
            sorted.sort_unstable_by_key(|&(key, _)| key);
            sorted.chunk_by(|a, b| a.0.shares_square(b.0)).try_for_each(|leaves| band.add(corner, leaves))
        };
        regions.control().isa.run(
            #[inline(always)]
            |_| visit_squares(regions, rows, is_wanted, add_square),
        )?;
        band.leaves.shrink_to_fit();
        Ok(band)
    }

    fn add(&mut self, corner: At, leaves: &[(Key, Leaf)]) -> Result<()> {
        if leaves.len() > MOST_LEAVES && leaves[0].0 != leaves[leaves.len() - 1].0 {
            return branches(leaves).try_for_each(|branch| self.add(corner, branch));
        }
        let content = Content::Leaves { first: self.leaves.len(), count: leaves.len() as u32 };
        let node = parent(leaves.iter().map(|(_, leaf)| leaf.bounds(corner)), content);
        memory::reserve(&mut self.leaves, leaves.len())?;
        self.leaves.extend(leaves.iter().map(|&(_, leaf)| leaf));
        memory::push(&mut self.nodes, (leaves[0].0, node))
    }
}

/// The node over children with these bounds. Its group is found when the tree is whole.
fn parent(children: impl Iterator<Item = Bounds>, content: Content) -> TreeNode {
    TreeNode { bounds: children.reduce(Bounds::union).expect("a parent has children"), group: MIXED, content }
}

struct Builder {
    tree: CoastTree,
    /// The member that each region is.
    members: FxHashMap<u32, u32>,
    /// The nodes just over the leaves.
    lowest: Vec<(Key, TreeNode)>,
}

impl Builder {
    fn new(first_row: usize) -> Self {
        let tree = CoastTree {
            first_row,
            bands: Vec::new(),
            nodes: Vec::new(),
            root_count: 0,
            regions: vec![0],
            groups: Vec::new(),
        };
        Self { tree, members: FxHashMap::default(), lowest: Vec::new() }
    }

    fn add(&mut self, mut band: Band) -> Result<()> {
        let regions = &mut self.tree.regions;
        for leaf in &mut band.leaves {
            memory::reserve_entry(&mut self.members)?;
            let member = *self.members.entry(leaf.region).or_insert(regions.len() as u32);
            if member as usize == regions.len() {
                memory::push(regions, leaf.region)?;
            }
            leaf.region = member;
        }
        memory::append(&mut self.lowest, &band.nodes)?;
        memory::push(&mut self.tree.bands, band.leaves)
    }

    fn finish(self) -> Result<CoastTree> {
        let Self { mut tree, members, mut lowest } = self;
        drop(members);
        lowest.sort_unstable_by_key(|&(key, _)| key);
        let mut roots = Vec::new();
        for class in lowest.chunk_by(|a, b| a.0.class() == b.0.class()) {
            memory::push(&mut roots, node_over(class, &mut tree.nodes)?)?;
        }
        memory::append(&mut tree.nodes, &roots)?;
        tree.root_count = roots.len();
        tree.groups = union_find::singletons(tree.regions.len())?;
        tree.regroup();
        Ok(tree)
    }
}

/// The node over some sorted nodes, whose keys all differ. What lies under it is appended to `stored`. The
/// recursion is no deeper than a key has digits.
fn node_over(lowest: &[(Key, TreeNode)], stored: &mut Vec<TreeNode>) -> Result<TreeNode> {
    let mut children = [lowest[0].1; 4];
    if lowest.len() == 1 {
        return Ok(children[0]);
    }
    let mut count = 0;
    for branch in branches(lowest) {
        children[count] = node_over(branch, stored)?;
        count += 1;
    }
    let content = Content::Nodes { first: stored.len(), count: count as u32 };
    memory::append(stored, &children[..count])?;
    Ok(parent(children[..count].iter().map(|child| child.bounds), content))
}
