//! The `Euclidean` and `Edge` routes: straight lines over whatever lies between.
//!
//! Plainly: measure every pair of land cells, and keep the shortest line of each pair of regions. Those are
//! the links, and Kruskal's algorithm picks the forest from them. To make that quick and small:
//!
//! - Only coast cells are kept, as bits ([`leaves`]), in a [`tree`] of rectangles.
//! - One [`search`] of that tree against itself finds the shortest line of each pair of groups within a
//!   radius. With each region as a group, that gives the links.
//! - The [`forest`] grows in [`rounds`] of that search. A large map is taken one strip at a time, and only
//!   then as a whole, with the little of its coast that faces open ground ([`reach`]).
//! - The nearest regions within classes are mostly so near that they need no tree ([`by_rows`]).
//!
//! On an ellipsoid, lines are compared by their chords ([`metric`]) and measured by their geodesics
//! ([`corners`]).

mod bounds;
mod build;
pub(super) mod by_rows;
mod closest;
pub(super) mod corners;
pub(super) mod forest;
mod leaves;
mod metric;
mod order;
mod rank;
mod reach;
mod rounds;
mod search;
mod tree;

use crate::bridges::euclidean::leaves::SQUARE;
use crate::bridges::euclidean::metric::Metric;
use crate::bridges::euclidean::order::Order;
use crate::bridges::euclidean::rank::by_rank;
use crate::bridges::euclidean::search::{PairSearch, Task};
use crate::bridges::euclidean::tree::CoastTree;
use crate::bridges::link_count::LinkCount;
use crate::bridges::link_list::LinkList;
use crate::bridges::options::Route;
use crate::bridges::span::Span;
use crate::regions::Regions;
use landbridge_support::error::{MAX_SIDE, Result};
use landbridge_support::job::Job;

/// The shortest bridge of each pair of regions, up to `max_length`.
pub(super) fn links(
    regions: &Regions,
    route: Route,
    max_length: f64,
    count: &LinkCount,
) -> Result<Vec<Span>> {
    let geometry = regions.options.geometry;
    let tile = (max_length / geometry.size_in(0).side).clamp(SQUARE as f64, MAX_SIDE as f64) as usize;
    let tree =
        CoastTree::of_map(regions, Order { classes: None, tile: Some(tile.next_power_of_two()) }, |_| true)?;
    let metric = Metric::new(regions, route)?;
    let task_count = task_count(regions);
    let job = Job::new(regions.control(), "finding links", task_count);
    let new_search = || PairSearch::new(&tree, &metric, &job, squared_limit(max_length));
    let search = |tasks: &[Task]| {
        job.advance(1)?;
        let mut spans = new_search().run(tasks)?;
        for span in &mut spans {
            let [from, to] = [span.from, span.to].map(|member| tree.regions[member as usize]);
            *span =
                if from < to { Span { from, to, ..*span } } else { Span { from, to, ..*span }.reversed() };
        }
        Ok(spans)
    };
    let tasks = new_search().divide(task_count)?;
    let mut list = LinkList::new(count, by_rank);
    job.map_in_order(tasks.chunks(tasks.len().div_ceil(task_count).max(1)), search, |spans| {
        list.add(&spans)
    })?;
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

/// A chord is never longer than its geodesic, so this lets in every bridge of up to `length`, whatever the
/// rounding.
fn squared_limit(length: f64) -> f64 {
    (length * (1.0 + 1e-6) + 1e-9).powi(2).min(f64::MAX)
}

/// Enough to keep each task's table of bridges in the cache, and 1 for a map that is not worth a thread.
fn task_count(regions: &Regions) -> usize {
    let strips = regions.grid.rows() / regions.strip_rows();
    1 + 8 * strips + (regions.count() as usize / 64).min(1024)
}
