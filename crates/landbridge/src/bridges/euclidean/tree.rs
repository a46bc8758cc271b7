//! A tree of rectangles over the coast, whose nodes know when all their cells are of one group of regions.
//!
//! A tree may cover a small part of the map, so it numbers its regions anew, from 1. These are its *members*,
//! and a group is named by its first member.

use crate::bridges::euclidean::bounds::Bounds;
use crate::bridges::euclidean::leaves::{Leaf, SQUARE};
use landbridge_support::union_find;

/// The group of a node that has cells of several.
pub(super) const MIXED: u32 = 0;

#[derive(Clone, Copy)]
pub(super) struct TreeNode {
    pub(super) bounds: Bounds,
    pub(super) group: u32,
    pub(super) content: Content,
}

#[derive(Clone, Copy)]
pub(super) enum Content {
    /// A leaf. Such nodes are not stored, but made when they are asked for.
    Cells {
        cells: u64,
        member: u32,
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

pub(super) struct CoastTree {
    pub(super) first_row: usize,
    /// The leaves of each band, from the first row on.
    pub(super) bands: Vec<Vec<Leaf>>,
    /// Children come before their parents, and the roots are last.
    pub(super) nodes: Vec<TreeNode>,
    /// There is one root for each class.
    pub(super) root_count: usize,
    /// The region of each member.
    pub(super) regions: Vec<u32>,
    /// A union-find of the members.
    pub(super) groups: Vec<u32>,
}

impl CoastTree {
    pub(super) fn roots(&self) -> &[TreeNode] {
        &self.nodes[self.nodes.len() - self.root_count..]
    }

    #[inline(always)]
    pub(super) fn visit_children(&self, node: &TreeNode, mut visit: impl FnMut(TreeNode)) {
        match node.content {
            Content::Cells { .. } => {}
            Content::Leaves { first, count } => {
                let band = &self.bands[(node.bounds.first.row as usize - self.first_row) / SQUARE];
                for leaf in &band[first..][..count as usize] {
                    visit(TreeNode {
                        bounds: leaf.bounds(node.bounds.first),
                        group: self.groups[leaf.region as usize],
                        content: Content::Cells { cells: leaf.cells, member: leaf.region },
                    });
                }
            }
            Content::Nodes { first, count } => {
                self.nodes[first..][..count as usize].iter().copied().for_each(visit)
            }
        }
    }

    /// Joins the groups of two members, and tells whether they were apart. The tree must be regrouped before
    /// it is searched again.
    pub(super) fn join(&mut self, a: u32, b: u32) -> bool {
        let a = union_find::find(&mut self.groups, a);
        let b = union_find::find(&mut self.groups, b);
        self.groups[a.max(b) as usize] = a.min(b);
        a != b
    }

    /// Brings the groups of the leaves and the nodes up to date.
    pub(super) fn regroup(&mut self) {
        union_find::flatten(&mut self.groups);
        for index in 0..self.nodes.len() {
            let node = &self.nodes[index];
            self.nodes[index].group = match node.group {
                MIXED => self.common_group(node),
                group => self.groups[group as usize],
            };
        }
    }

    fn common_group(&self, node: &TreeNode) -> u32 {
        let mut least = u32::MAX;
        let mut greatest = MIXED;
        self.visit_children(node, |child| {
            least = least.min(child.group);
            greatest = greatest.max(child.group);
        });
        if least == greatest { least } else { MIXED }
    }
}
