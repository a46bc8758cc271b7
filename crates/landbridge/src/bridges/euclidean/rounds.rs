//! The minimum spanning forest of a tree's groups, by Kruskal's algorithm in rounds.
//!
//! Each round finds the shortest bridge of each pair of groups within a radius, and takes those that it
//! needs. Groups that are still apart are then further apart than that radius, so few fit within twice as
//! much, and the next round finds few bridges too. It also passes over each part of the tree that has become
//! one group.

use crate::bridges::euclidean::metric::Metric;
use crate::bridges::euclidean::rank::by_rank;
use crate::bridges::euclidean::search::{PairSearch, Task};
use crate::bridges::euclidean::tree::CoastTree;
use crate::bridges::span::Span;
use landbridge_support::error::Result;
use landbridge_support::job::Job;
use landbridge_support::memory;

/// A search keeps a table of the pairs that it has met, so a tree of many members is searched in parts.
const MEMBERS_PER_PART: usize = 1 << 13;

pub(super) struct Rounds<'a> {
    pub(super) metric: &'a Metric,
    /// The job is asked only whether to go on.
    pub(super) job: &'a Job<'a>,
    /// Squared, as the limit is. Any value is right, and the length of the shortest bridge is quickest.
    pub(super) first_radius: f64,
    pub(super) limit: f64,
    /// The search ends when it has so many bridges.
    pub(super) wanted: usize,
    /// The tasks of each search. With 1, no thread is started.
    pub(super) task_count: usize,
}

impl Rounds<'_> {
    /// The bridges in order, with their lengths squared.
    pub(super) fn run(&self, mut tree: CoastTree) -> Result<Vec<Span>> {
        let mut chosen = Vec::new();
        let mut radius = self.first_radius.min(self.limit);
        loop {
            let (mut found, beyond) = self.search(&tree, radius)?;
            found.sort_unstable_by(by_rank);
            for span in found {
                if tree.join(span.from, span.to) {
                    let [from, to] = [span.from, span.to].map(|member| tree.regions[member as usize]);
                    memory::push(&mut chosen, Span { from, to, ..span })?;
                    if chosen.len() == self.wanted {
                        return Ok(chosen);
                    }
                }
            }
            if beyond > self.limit {
                return Ok(chosen);
            }
            // Twice the distance, since it is squared.
            radius = self.limit.min(4.0 * beyond);
            tree.regroup();
        }
    }

    /// The bridges within a radius, and a squared distance below which no other groups are apart.
    fn search(&self, tree: &CoastTree, radius: f64) -> Result<(Vec<Span>, f64)> {
        let new_search = || PairSearch::new(tree, self.metric, self.job, radius);
        let mut whole = new_search();
        let part_count = self.task_count.max(tree.regions.len() / MEMBERS_PER_PART);
        let tasks = whole.divide(part_count)?;
        let mut parts = tasks.chunks(tasks.len().div_ceil(part_count).max(1));
        let mut beyond = whole.radius.beyond;
        let mut found = Vec::new();
        let search_part = |tasks: &[Task]| -> Result<_> {
            self.job.advance(0)?;
            let mut search = new_search();
            Ok((search.run(tasks)?, search.radius.beyond))
        };
        let mut gather = |(spans, refused): (Vec<Span>, f64)| {
            beyond = beyond.min(refused);
            memory::append(&mut found, &spans)
        };
        if self.task_count == 1 {
            parts.try_for_each(|tasks| gather(search_part(tasks)?))?;
        } else {
            self.job.map_in_order(parts, search_part, gather)?;
        }
        Ok((found, beyond))
    }
}
