//! The shortest bridge of every pair of groups within a radius.
//!
//! Plainly: measure every pair of coast cells, and keep the shortest for each pair of groups. The search
//! takes pairs of nodes in place of pairs of cells, and splits them until they are leaves (a dual-tree
//! traversal). It drops a pair of nodes, with everything under it, if all their cells are of one group, or if
//! their rectangles are further apart than the radius. Once each of the two is of one group,
//! [`closest`](super::closest) takes over.
//!
//! Lengths stay squared here, and bridges name the tree's members, not regions.

use std::collections::VecDeque;
use std::hint::select_unpredictable;
use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::bridges::euclidean::closest::{Best, Closest, Radius};
use crate::bridges::euclidean::metric::Metric;
use crate::bridges::euclidean::tree::{CoastTree, MIXED, TreeNode};
use crate::bridges::span::Span;
use landbridge_support::error::Result;
use landbridge_support::job::{Job, pieces};
use landbridge_support::{bits, memory};

/// A part of the search.
#[derive(Clone, Copy)]
pub(super) enum Task {
    Within(TreeNode),
    Between(TreeNode, TreeNode),
}

pub(super) struct PairSearch<'a> {
    tree: &'a CoastTree,
    metric: &'a Metric,
    /// The job is asked only whether to go on.
    job: &'a Job<'a>,
    pub(super) radius: Radius,
    /// The best bridge yet of each pair of groups, the lesser group first.
    best: FxHashMap<(u32, u32), Best>,
    /// The children of the nodes that are being split.
    stack: Vec<TreeNode>,
    closest: Closest<'a>,
    splits: u32,
}

impl<'a> PairSearch<'a> {
    pub(super) fn new(
        tree: &'a CoastTree,
        metric: &'a Metric,
        job: &'a Job<'a>,
        squared_radius: f64,
    ) -> Self {
        Self {
            tree,
            metric,
            job,
            radius: Radius::new(squared_radius),
            best: FxHashMap::default(),
            stack: Vec::new(),
            closest: Closest::new(tree, metric),
            splits: 0,
        }
    }

    /// Divides the whole search into at least `wanted` tasks, if it has so many parts.
    pub(super) fn divide(&mut self, wanted: usize) -> Result<Vec<Task>> {
        let mut tasks = Vec::new();
        for &root in self.tree.roots().iter().filter(|root| root.group == MIXED) {
            memory::push(&mut tasks, Task::Within(root))?;
        }
        let mut open = VecDeque::from(std::mem::take(&mut tasks));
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
        memory::append(&mut tasks, open.make_contiguous())?;
        Ok(tasks)
    }

    /// The best bridge of each pair of groups in some tasks.
    pub(super) fn run(&mut self, tasks: &[Task]) -> Result<Vec<Span>> {
        tasks.iter().try_for_each(|&task| self.visit(task))?;
        memory::collect(self.best.drain().map(|(_, best)| best.span()))
    }

    /// The recursion is no deeper than twice the tree.
    #[inline(always)]
    fn visit(&mut self, task: Task) -> Result<()> {
        match task {
            Task::Between(a, b) if a.group != MIXED && b.group != MIXED => self.improve(&a, &b),
            _ => self.visit_parts(task),
        }
    }

    fn visit_parts(&mut self, task: Task) -> Result<()> {
        self.splits = self.splits.wrapping_add(1);
        if self.splits.is_multiple_of(1 << 12) {
            self.job.advance(0)?;
        }
        self.split(task, Self::visit)
    }

    /// Splits the mixed nodes of a task, and gives the parts that may hold a bridge to `then`.
    #[inline(always)]
    fn split(&mut self, task: Task, mut then: impl FnMut(&mut Self, Task) -> Result<()>) -> Result<()> {
        let bottom = self.stack.len();
        match task {
            Task::Within(node) => {
                self.tree.visit_children(&node, |child| self.stack.push(child));
                let top = self.stack.len();
                for index in bottom..top {
                    if self.stack[index].group == MIXED {
                        then(self, Task::Within(self.stack[index]))?;
                    }
                    self.pair_up(index, index + 1..top, &mut then)?;
                }
            }
            Task::Between(a, b) => {
                let parts_of_a = self.push_parts(&a, &b);
                let parts_of_b = if parts_of_a.is_empty() { 0..0 } else { self.push_parts(&b, &a) };
                for index in parts_of_a {
                    self.pair_up(index, parts_of_b.clone(), &mut then)?;
                }
            }
        }
        self.stack.truncate(bottom);
        Ok(())
    }

    /// Pushes a node that is of one group, or those children of a mixed one that may have a bridge to
    /// `other`.
    #[inline(always)]
    fn push_parts(&mut self, node: &TreeNode, other: &TreeNode) -> Range<usize> {
        let bottom = self.stack.len();
        if node.group == MIXED {
            self.tree.visit_children(
                node,
                #[inline(always)]
                |child| {
                    // Pushed in any case, since a branch here could not be guessed.
                    let kept = usize::from(may_have_bridge(self.metric, &mut self.radius, &child, other));
                    self.stack.push(child);
                    self.stack.truncate(self.stack.len() - 1 + kept);
                },
            );
        } else {
            self.stack.push(*node);
        }
        bottom..self.stack.len()
    }

    /// Pairs one node of the stack with each of some others. Most are too far, so all are tested first, with
    /// no branch.
    #[inline(always)]
    fn pair_up(
        &mut self,
        index: usize,
        others: Range<usize>,
        then: &mut impl FnMut(&mut Self, Task) -> Result<()>,
    ) -> Result<()> {
        let node = self.stack[index];
        for others in pieces(others, 64) {
            let mut radius = self.radius;
            let mut near = 0;
            for (bit, other) in self.stack[others.clone()].iter().enumerate() {
                near |= u64::from(may_have_bridge(self.metric, &mut radius, &node, other)) << bit;
            }
            self.radius = radius;
            for bit in bits::ones(near) {
                then(self, Task::Between(node, self.stack[others.start + bit]))?;
            }
        }
        Ok(())
    }

    /// Looks for a better bridge between two nodes that are each of one group.
    fn improve(&mut self, a: &TreeNode, b: &TreeNode) -> Result<()> {
        let pair = (a.group.min(b.group), a.group.max(b.group));
        let known = self.best.get(&pair).map(|best| best.rank);
        if let Some(better) = self.closest.find(a, b, known, &mut self.radius) {
            memory::reserve_entry(&mut self.best)?;
            self.best.insert(pair, better);
        }
        Ok(())
    }
}

#[inline(always)]
fn may_have_bridge(metric: &Metric, radius: &mut Radius, a: &TreeNode, b: &TreeNode) -> bool {
    let are_apart = (a.group != b.group) | (a.group == MIXED);
    radius.admits(select_unpredictable(are_apart, metric.lower_bound(a.bounds, b.bounds), f64::INFINITY))
}
