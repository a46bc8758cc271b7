//! The closest pair of cells of two nodes, by branch and bound.
//!
//! The larger node is split, and its children are searched from the nearest on, so that a good bridge is
//! known early. A child is dropped once its rectangle is too far away to beat that bridge.

use std::hint::select_unpredictable;

use crate::bridges::euclidean::bounds::Bounds;
use crate::bridges::euclidean::leaves::positions;
use crate::bridges::euclidean::metric::{Metric, lesser};
use crate::bridges::euclidean::rank::Rank;
use crate::bridges::euclidean::tree::{CoastTree, Content, TreeNode};
use crate::bridges::span::Span;

/// How far a search looks, and how much further it would have to look to find anything more. Both are
/// squared.
#[derive(Clone, Copy)]
pub(super) struct Radius {
    squared: f64,
    /// The least distance that it has refused.
    pub(super) beyond: f64,
}

impl Radius {
    pub(super) fn new(squared: f64) -> Self {
        Self { squared, beyond: f64::INFINITY }
    }

    #[inline(always)]
    pub(super) fn admits(&mut self, squared_distance: f64) -> bool {
        let is_within = squared_distance <= self.squared;
        self.beyond = lesser(select_unpredictable(is_within, f64::INFINITY, squared_distance), self.beyond);
        is_within
    }
}

/// The best bridge of two groups so far.
#[derive(Clone, Copy)]
pub(super) struct Best {
    pub(super) rank: Rank,
    /// The members at the bridge's two ends.
    members: [u32; 2],
}

impl Best {
    pub(super) fn span(self) -> Span {
        let [from, to] = self.members;
        let [start, end] = self.rank.ends;
        Span { from, to, start, end, length: self.rank.squared_length }
    }
}

pub(super) struct Closest<'a> {
    tree: &'a CoastTree,
    metric: &'a Metric,
    radius: Radius,
    to_beat: Option<Rank>,
    /// The members at the ends of that bridge, if it was found here.
    found: Option<[u32; 2]>,
    /// The children that are still to be searched, with their squared distances.
    stack: Vec<(f64, TreeNode)>,
}

impl<'a> Closest<'a> {
    pub(super) fn new(tree: &'a CoastTree, metric: &'a Metric) -> Self {
        Self { tree, metric, radius: Radius::new(0.0), to_beat: None, found: None, stack: Vec::new() }
    }

    /// The best bridge between two nodes, if it is within the radius and beats the one that is known.
    #[inline(always)]
    pub(super) fn find(
        &mut self,
        a: &TreeNode,
        b: &TreeNode,
        known: Option<Rank>,
        radius: &mut Radius,
    ) -> Option<Best> {
        self.radius = *radius;
        self.to_beat = known;
        if self.may_beat(self.metric.lower_bound(a.bounds, b.bounds), a.bounds, b.bounds) {
            self.descend(a, b);
        }
        *radius = self.radius;
        Some(Best { members: self.found.take()?, rank: self.to_beat? })
    }

    /// The recursion is no deeper than twice the tree.
    fn descend(&mut self, a: &TreeNode, b: &TreeNode) {
        let (parent, other) = match (a.content, b.content) {
            (Content::Cells { cells: of_a, member: from }, Content::Cells { cells: of_b, member: to }) => {
                return self.compare_cells([a.bounds, b.bounds], [of_a, of_b], [from, to]);
            }
            (_, Content::Cells { .. }) => (a, b),
            (Content::Cells { .. }, _) => (b, a),
            _ if a.bounds.size() >= b.bounds.size() => (a, b),
            _ => (b, a),
        };
        let bottom = self.stack.len();
        self.tree.visit_children(
            parent,
            #[inline(always)]
            |child| {
                let distance = self.metric.lower_bound(child.bounds, other.bounds);
                if self.may_beat(distance, child.bounds, other.bounds) {
                    self.stack.push((distance, child));
                }
            },
        );
        // Finding the nearest is quicker than sorting, and after it few of the others are left.
        if let Some(nearest) = (bottom..self.stack.len()).min_by_key(|&index| self.stack[index].0.to_bits()) {
            let top = self.stack.len() - 1;
            self.stack.swap(nearest, top);
        }
        while self.stack.len() > bottom
            && let Some((distance, child)) = self.stack.pop()
        {
            if self.may_beat(distance, child.bounds, other.bounds) {
                self.descend(&child, other);
            }
        }
    }

    #[inline(always)]
    fn compare_cells(&mut self, bounds: [Bounds; 2], cells: [u64; 2], [from, to]: [u32; 2]) {
        for start in positions(cells[0], bounds[0].first) {
            let alone = Bounds::of(start);
            if !self.may_beat(self.metric.lower_bound(alone, bounds[1]), alone, bounds[1]) {
                continue;
            }
            for end in positions(cells[1], bounds[1].first) {
                let squared_length = self.metric.between_cells(start, end);
                if self.may_beat(squared_length, alone, Bounds::of(end)) {
                    self.to_beat = Some(Rank::new(squared_length, alone, Bounds::of(end)));
                    self.found = Some(if start < end { [from, to] } else { [to, from] });
                }
            }
        }
    }

    /// Whether a bridge between two rectangles that are so far apart could be wanted.
    #[inline(always)]
    fn may_beat(&mut self, squared_distance: f64, a: Bounds, b: Bounds) -> bool {
        match &self.to_beat {
            None => self.radius.admits(squared_distance),
            Some(rank) => {
                squared_distance <= rank.squared_length && Rank::new(squared_distance, a, b) < *rank
            }
        }
    }
}
