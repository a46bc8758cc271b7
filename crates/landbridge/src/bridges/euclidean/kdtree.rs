//! A k-d tree of coast cells that finds the nearest cell of another group.
//!
//! A node knows when all its cells are of one group, so a search passes over its own coast in a few steps.

use std::ops::Range;

use crate::grid::cell::At;
use crate::support::error::Result;
use crate::support::job::Job;
use crate::support::memory;

const LEAF_POINTS: usize = 16;
const MIXED: u32 = 0;

#[derive(Clone, Copy)]
pub(super) struct Point<const D: usize> {
    pub(super) place: [f64; D],
    pub(super) at: At,
    pub(super) region: u32,
    pub(super) group: u32,
}

#[derive(Clone, Copy)]
struct Node<const D: usize> {
    low: [f64; D],
    high: [f64; D],
    group: u32,
}

impl<const D: usize> Node<D> {
    const EMPTY: Self = Self { low: [f64::MAX; D], high: [f64::MIN; D], group: MIXED };

    fn around(points: &[Point<D>]) -> Self {
        let mut node = Self::EMPTY;
        for point in points {
            for axis in 0..D {
                node.low[axis] = lesser(node.low[axis], point.place[axis]);
                node.high[axis] = greater(node.high[axis], point.place[axis]);
            }
        }
        node
    }

    #[inline(always)]
    fn squared_distance(&self, place: [f64; D]) -> f64 {
        let outside =
            |axis: usize| greater(greater(self.low[axis] - place[axis], place[axis] - self.high[axis]), 0.0);
        (0..D).map(|axis| outside(axis).powi(2)).sum()
    }
}

// Unlike `f64::min` and `max`, these need no care for NaN, and so are one instruction each.
#[inline(always)]
fn lesser(a: f64, b: f64) -> f64 {
    if a < b { a } else { b }
}

#[inline(always)]
fn greater(a: f64, b: f64) -> f64 {
    if a > b { a } else { b }
}

/// A node with its points. Nodes are laid out depth first, and each halves its points between two children.
#[derive(Clone)]
struct Branch {
    node: usize,
    height: u32,
    points: Range<usize>,
}

impl Branch {
    #[inline(always)]
    fn children(&self) -> [Self; 2] {
        let (middle, height) = (self.points.start + self.points.len() / 2, self.height - 1);
        [
            Self { node: self.node + 1, height, points: self.points.start..middle },
            Self { node: self.node + (1 << self.height), height, points: middle..self.points.end },
        ]
    }
}

pub(super) struct KdTree<const D: usize> {
    pub(super) points: Vec<Point<D>>,
    nodes: Vec<Node<D>>,
    root: Branch,
}

type Unbuilt<'a, const D: usize> = (&'a mut [Node<D>], &'a mut [Point<D>]);

impl<const D: usize> KdTree<D> {
    pub(super) fn new(mut points: Vec<Point<D>>, job: &Job<'_>) -> Result<Self> {
        let height = points.len().div_ceil(LEAF_POINTS).next_power_of_two().ilog2();
        let mut nodes = memory::collect((1..2usize << height).map(|_| Node::EMPTY))?;
        let root = Branch { node: 0, height, points: 0..points.len() };

        // Large subtrees are split one level at a time, in parallel; small ones are finished in one go.
        let mut level: Vec<Unbuilt<'_, D>> = vec![(&mut nodes, &mut points)];
        while level[0].1.len() > 1 << 15 {
            let halves = job.map(level.into_iter(), |subtree| job.advance(0).map(|()| split(subtree)))?;
            level = halves.into_iter().flatten().flatten().collect();
        }
        job.map(level.into_iter(), |subtree| {
            let mut stack = vec![subtree];
            while let Some(subtree) = stack.pop() {
                stack.extend(split(subtree).into_iter().flatten());
            }
            job.advance(0)
        })?;
        Ok(Self { points, nodes, root })
    }

    /// Brings the groups of points and nodes up to date.
    pub(super) fn regroup(&mut self, mut group_of: impl FnMut(u32) -> u32) {
        self.points.iter_mut().for_each(|point| point.group = group_of(point.group));
        self.mark(self.root.clone());
    }

    fn mark(&mut self, branch: Branch) -> u32 {
        let group = if branch.height == 0 {
            let points = &self.points[branch.points];
            points.iter().map(|point| point.group).reduce(common).unwrap_or(MIXED)
        } else {
            let [left, right] = branch.children();
            common(self.mark(left), self.mark(right))
        };
        self.nodes[branch.node].group = group;
        group
    }

    /// The index of the nearest point of another group, if its squared distance is below `bound`, which is
    /// then lowered to it.
    pub(super) fn nearest_foreign(&self, from: &Point<D>, bound: &mut f64) -> Option<usize> {
        let mut nearest = None;
        self.search(self.root.clone(), from, bound, &mut nearest);
        nearest
    }

    /// The depth of the recursion is the height of the tree: below 40 for any map.
    fn search(&self, branch: Branch, from: &Point<D>, bound: &mut f64, nearest: &mut Option<usize>) {
        if branch.height == 0 {
            for (index, point) in branch.points.clone().zip(&self.points[branch.points]) {
                let distance: f64 = (0..D).map(|axis| (point.place[axis] - from.place[axis]).powi(2)).sum();
                if distance < *bound && point.group != from.group {
                    (*bound, *nearest) = (distance, Some(index));
                }
            }
            return;
        }
        let [mut near, mut far] = branch.children().map(|child| {
            let node = &self.nodes[child.node];
            (if node.group == from.group { f64::INFINITY } else { node.squared_distance(from.place) }, child)
        });
        if far.0 < near.0 {
            std::mem::swap(&mut near, &mut far);
        }
        for (distance, child) in [near, far] {
            if distance < *bound {
                self.search(child, from, bound, nearest);
            }
        }
    }
}

fn common(a: u32, b: u32) -> u32 {
    if a == b { a } else { MIXED }
}

/// Builds the first node of a subtree, and gives its two children unless it is a leaf.
fn split<const D: usize>((nodes, points): Unbuilt<'_, D>) -> Option<[Unbuilt<'_, D>; 2]> {
    let (node, below) = nodes.split_first_mut()?;
    *node = Node::around(points);
    if below.is_empty() {
        return None;
    }
    let extent = |axis: &usize| node.high[*axis] - node.low[*axis];
    let axis = (0..D).max_by(|a, b| extent(a).total_cmp(&extent(b)))?;
    let middle = points.len() / 2;
    points.select_nth_unstable_by(middle, |a, b| a.place[axis].total_cmp(&b.place[axis]));
    let (left_nodes, right_nodes) = below.split_at_mut(below.len() / 2);
    let (left_points, right_points) = points.split_at_mut(middle);
    Some([(left_nodes, left_points), (right_nodes, right_points)])
}
