//! The `Euclidean` and `Edge` routes: straight lines over whatever lies between.
//!
//! Plainly: measure every pair of land cells, and keep the shortest line of each pair of regions. Those are the
//! links, and Kruskal's algorithm picks the forest from them. To make that quick:
//!
//! - Only coast cells are kept, about ten to a word ([`leaves`]), in a [`tree`] of rectangles.
//! - One [`search`] of that tree against itself finds the shortest line of each pair of groups within a radius.
//! - The forest grows in rounds, with a radius that at least doubles. After a round, groups that are still apart
//!   are further apart than its radius, so few fit within the next one, and each round finds few lines. It also
//!   passes over each part of the tree that has become one group, so later rounds look only where it matters.
//!
//! On an ellipsoid, lines are compared by their chords ([`metric`]) and measured by their geodesics ([`corners`]).

mod bounds;
pub(super) mod corners;
mod leaves;
mod metric;
mod order;
mod search;
mod tree;

use crate::bridges::bridge::Span;
use crate::bridges::euclidean::leaves::SQUARE;
use crate::bridges::euclidean::metric::Metric;
use crate::bridges::euclidean::order::Order;
use crate::bridges::euclidean::search::{Rank, Search};
use crate::bridges::euclidean::tree::Tree;
use crate::bridges::forest::Forest;
use crate::bridges::link_count::LinkCount;
use crate::bridges::link_list::LinkList;
use crate::bridges::options::Route;
use crate::regions::Regions;
use crate::support::error::{MAX_SIDE, Result};
use crate::support::job::Job;
use crate::support::memory;

/// Grows the forest. With `classes`, which has a number for each region from 1, only regions with the same number
/// have bridges.
pub(super) fn grow(
    regions: &Regions,
    route: Route,
    classes: Option<&[u32]>,
    forest: &mut Forest,
) -> Result<()> {
    let metric = Metric::new(regions, route)?;
    let mut tree = Tree::new(regions, Order { classes, tile: None })?;
    let ruler = corners::ruler(regions.options.geometry, route);
    let job = Job::new(regions.control(), "finding bridges", forest.missing());
    let limit = squared_radius(forest.max_length);
    let mut radius = 0.0;
    loop {
        let mut search = Search::new(&tree, &metric, &job, radius);
        let tasks = search.divide(task_count(regions))?;
        let mut beyond = search.beyond;
        let mut spans = Vec::new();
        job.map_in_order(
            tasks.into_iter(),
            |task| {
                job.advance(0)?;
                let mut search = Search::new(&tree, &metric, &job, radius);
                Ok((search.run(task)?, search.beyond))
            },
            |(found, passed_over)| {
                beyond = beyond.min(passed_over);
                memory::append(&mut spans, &found)
            },
        )?;
        spans.sort_unstable_by(compare);
        for span in spans {
            if !forest.is_complete() && forest.are_apart(span.from, span.to) {
                forest.join(Span { length: ruler(span.start, span.end), ..span });
            }
        }
        job.advance(0)?;
        if forest.is_complete() || beyond > limit {
            break;
        }
        // Groups that are still apart are at least `beyond` apart. Both are squared, so this is twice that.
        radius = limit.min(4.0 * beyond);
        tree.regroup(|group| forest.group_of(group));
    }
    forest.sort();
    Ok(())
}

/// The shortest bridge of each pair of regions, up to `max_length`.
pub(super) fn links(
    regions: &Regions,
    route: Route,
    max_length: f64,
    count: &LinkCount,
) -> Result<Vec<Span>> {
    let geometry = regions.options.geometry;
    let reach = (max_length / geometry.size_in(0).side).clamp(SQUARE as f64, MAX_SIDE as f64);
    let metric = Metric::new(regions, route)?;
    let tree = Tree::new(regions, Order { classes: None, tile: Some((reach as usize).next_power_of_two()) })?;
    let radius = squared_radius(max_length);

    let dividing = Job::new(regions.control(), "finding links", 0);
    let tasks = Search::new(&tree, &metric, &dividing, radius).divide(task_count(regions))?;
    let job = Job::new(regions.control(), "finding links", tasks.len());
    let mut list = LinkList::new(count, compare);
    job.map_in_order(
        tasks.into_iter(),
        |task| job.advance(1).and_then(|()| Search::new(&tree, &metric, &job, radius).run(task)),
        |found| list.add(&found),
    )?;
    let mut links = list.finish()?;

    let job = Job::new(regions.control(), "measuring links", links.len());
    job.map(links.chunks_mut(1 << 14), |links| {
        let ruler = corners::ruler(geometry, route);
        links.iter_mut().for_each(|link| link.length = ruler(link.start, link.end));
        job.advance(links.len())
    })?;
    links.retain(|link| link.length <= max_length);
    Ok(links)
}

/// The order of the bridges that a search has found.
fn compare(a: &Span, b: &Span) -> std::cmp::Ordering {
    a.length
        .total_cmp(&b.length)
        .then_with(|| Rank::of(a).partial_cmp(&Rank::of(b)).expect("no length is NaN"))
}

/// A chord is never longer than its geodesic, so this lets in every bridge of up to `length`, whatever the rounding.
fn squared_radius(length: f64) -> f64 {
    (length * (1.0 + 1e-6) + 1e-9).powi(2).min(f64::MAX)
}

/// Enough to keep each task's table of bridges in the cache, and 1 for a map that is not worth a thread.
fn task_count(regions: &Regions) -> usize {
    let strips = regions.grid.rows() / regions.strip_rows();
    1 + 8 * strips + (regions.count() as usize / 16).min(1024)
}
