//! The shortest bridge of every pair of groups within a radius.
//!
//! Plainly: measure every pair of coast cells, and keep the shortest for each pair of groups. The search takes
//! pairs of nodes in place of pairs of cells, and splits one of the two until they are leaves (a dual-tree
//! traversal). It drops a pair of nodes, with everything under it, for one of three reasons:
//!
//! - All their cells are of one group.
//! - Their rectangles are further apart than the radius.
//! - Each is of one group, and their rectangles are too far apart to beat the best bridge of those two groups.
//!   Here the nearest child is searched first, so that a good bridge is known early.
//!
//! No two bridges have the same [`Rank`], so neither the order of the search nor its division into tasks changes
//! what is found.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use crate::bridges::bridge::Span;
use crate::bridges::euclidean::bounds::Bounds;
use crate::bridges::euclidean::leaves::positions;
use crate::bridges::euclidean::metric::{Metric, lesser};
use crate::bridges::euclidean::tree::{Content, MIXED, Node, Tree};
use crate::grid::cell::At;
use crate::support::error::Result;
use crate::support::job::Job;
use crate::support::memory;

/// What bridges are compared by, field by field.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(super) struct Rank {
    squared_length: f64,
    /// The rows plus the columns between its ends. Of cells that share a corner, this prefers those that face each
    /// other.
    steps: u32,
    /// In scan order.
    ends: [At; 2],
}

impl Rank {
    /// The rank of the bridge between two cells. For larger rectangles no field is above that of any bridge
    /// between them, so neither is the rank.
    #[inline(always)]
    fn new(squared_length: f64, a: Bounds, b: Bounds) -> Self {
        let [rows, cols] = a.apart(b);
        Self { squared_length, steps: rows + cols, ends: [a.first.min(b.first), a.first.max(b.first)] }
    }

    /// The rank of a bridge that the search has found, while its length is still squared.
    pub(super) fn of(span: &Span) -> Self {
        Self::new(span.length, Bounds::of(span.start), Bounds::of(span.end))
    }
}

/// The best bridge of two groups so far.
#[derive(Clone, Copy)]
struct Best {
    rank: Rank,
    /// Those of its ends.
    regions: [u32; 2],
}

/// A part of the search.
#[derive(Clone, Copy)]
pub(super) enum Task {
    Within(Node),
    Between(Node, Node),
}

pub(super) struct Search<'a> {
    tree: &'a Tree,
    metric: &'a Metric,
    job: &'a Job<'a>,
    squared_radius: f64,
    /// The least squared distance that was passed over for being more than the radius.
    pub(super) beyond: f64,
    /// By the two groups, the lesser first.
    best: FxHashMap<(u32, u32), Best>,
    visits: u32,
}

impl<'a> Search<'a> {
    pub(super) fn new(tree: &'a Tree, metric: &'a Metric, job: &'a Job<'a>, squared_radius: f64) -> Self {
        Self {
            tree,
            metric,
            job,
            squared_radius,
            beyond: f64::INFINITY,
            best: FxHashMap::default(),
            visits: 0,
        }
    }

    /// Divides the whole search into `wanted` tasks or a few more, if it has so many parts.
    pub(super) fn divide(&mut self, wanted: usize) -> Result<Vec<Task>> {
        let mixed_roots = self.tree.roots().iter().filter(|root| root.group == MIXED);
        let mut open: VecDeque<_> = mixed_roots.map(|&root| Task::Within(root)).collect();
        let mut tasks = Vec::new();
        while open.len() + tasks.len() < wanted
            && let Some(task) = open.pop_front()
        {
            match task {
                Task::Between(a, b) if a.group != MIXED && b.group != MIXED => tasks.push(task),
                _ => self.split(task, |_, part| {
                    open.push_back(part);
                    Ok(())
                })?,
            }
        }
        tasks.extend(open);
        Ok(tasks)
    }

    /// The best bridge of each pair of groups in a task, from its lower-numbered region, with its length squared.
    pub(super) fn run(&mut self, task: Task) -> Result<Vec<Span>> {
        self.visit(task)?;
        memory::collect(self.best.drain().map(|(_, Best { rank, regions: [from, to] })| {
            let span = Span { from, to, start: rank.ends[0], end: rank.ends[1], length: rank.squared_length };
            if from < to { span } else { span.reversed() }
        }))
    }

    /// The recursion is no deeper than twice the tree.
    fn visit(&mut self, task: Task) -> Result<()> {
        self.visits = self.visits.wrapping_add(1);
        if self.visits.is_multiple_of(1 << 16) {
            self.job.advance(0)?;
        }
        match task {
            Task::Between(a, b) if a.group != MIXED && b.group != MIXED => self.improve(&a, &b),
            _ => self.split(task, Self::visit),
        }
    }

    /// Splits a mixed node of a task, and gives those parts that may hold a bridge to `then`.
    #[inline(always)]
    fn split(&mut self, task: Task, mut then: impl FnMut(&mut Self, Task) -> Result<()>) -> Result<()> {
        let tree = self.tree;
        match task {
            Task::Within(node) => {
                let mut later = tree.children(&node);
                while let Some(child) = later.next() {
                    if child.group == MIXED {
                        then(self, Task::Within(child))?;
                    }
                    for other in later.clone() {
                        if self.may_have_bridge(&child, &other) {
                            then(self, Task::Between(child, other))?;
                        }
                    }
                }
            }
            Task::Between(a, b) => {
                let priority = |node: &Node| (node.group == MIXED, node.bounds.size());
                let (parent, other) = if priority(&a) >= priority(&b) { (a, b) } else { (b, a) };
                for child in tree.children(&parent) {
                    if self.may_have_bridge(&child, &other) {
                        then(self, Task::Between(child, other))?;
                    }
                }
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn may_have_bridge(&mut self, a: &Node, b: &Node) -> bool {
        (a.group != b.group || a.group == MIXED)
            && self.is_within(self.metric.lower_bound(a.bounds, b.bounds))
    }

    #[inline(always)]
    fn is_within(&mut self, squared_distance: f64) -> bool {
        let is_within = squared_distance <= self.squared_radius;
        self.beyond = lesser(self.beyond, if is_within { f64::INFINITY } else { squared_distance });
        is_within
    }

    /// Looks for a better bridge between two nodes that are each of one group.
    fn improve(&mut self, a: &Node, b: &Node) -> Result<()> {
        let pair = (a.group.min(b.group), a.group.max(b.group));
        let mut best = self.best.get(&pair).copied();
        if self.descend(a, b, &mut best)
            && let Some(best) = best
        {
            memory::reserve_entry(&mut self.best)?;
            self.best.insert(pair, best);
        }
        Ok(())
    }

    /// Branch and bound. Tells whether `best` was changed.
    fn descend(&mut self, a: &Node, b: &Node, best: &mut Option<Best>) -> bool {
        if !self.may_beat(self.metric.lower_bound(a.bounds, b.bounds), a.bounds, b.bounds, best) {
            return false;
        }
        let priority = |node: &Node| (!matches!(node.content, Content::Cells { .. }), node.bounds.size());
        let (parent, other) = if priority(a) >= priority(b) { (a, b) } else { (b, a) };
        let children = self.tree.children(parent).enumerate();
        let distances = children
            .clone()
            .map(|(index, child)| (self.metric.lower_bound(child.bounds, other.bounds), index));
        let Some((_, nearest)) = distances.reduce(|a, b| if b.0 < a.0 { b } else { a }) else {
            return self.compare_cells(a, b, best);
        };
        let in_order = children.clone().skip(nearest).chain(children.take(nearest));
        in_order.fold(false, |is_changed, (_, child)| self.descend(&child, other, best) | is_changed)
    }

    fn compare_cells(&mut self, a: &Node, b: &Node, best: &mut Option<Best>) -> bool {
        let (
            Content::Cells { cells: a_cells, region: a_region },
            Content::Cells { cells: b_cells, region: b_region },
        ) = (a.content, b.content)
        else {
            unreachable!("only leaves have no children")
        };
        let mut is_changed = false;
        for start in positions(a_cells, a.bounds.first) {
            let from = Bounds::of(start);
            if !self.may_beat(self.metric.lower_bound(from, b.bounds), from, b.bounds, best) {
                continue;
            }
            for end in positions(b_cells, b.bounds.first) {
                let squared_length = self.metric.between_cells(start, end);
                if self.may_beat(squared_length, from, Bounds::of(end), best) {
                    let regions = if start < end { [a_region, b_region] } else { [b_region, a_region] };
                    *best = Some(Best { rank: Rank::new(squared_length, from, Bounds::of(end)), regions });
                    is_changed = true;
                }
            }
        }
        is_changed
    }

    /// Whether a bridge between two rectangles that are so far apart could be wanted.
    #[inline(always)]
    fn may_beat(&mut self, squared_distance: f64, a: Bounds, b: Bounds, best: &Option<Best>) -> bool {
        match best {
            None => self.is_within(squared_distance),
            Some(Best { rank, .. }) => {
                squared_distance <= rank.squared_length && Rank::new(squared_distance, a, b) < *rank
            }
        }
    }
}
