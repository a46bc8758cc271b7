//! The `Euclidean` route: Borůvka's algorithm over the coast cells, which are the only ones that can be
//! nearest to another region. In each round every group takes its shortest bridge, so the groups at least
//! halve. Time is about *n* log² *n* for *n* coast cells, and memory is linear in them.

mod kdtree;

use crate::bridges::bridge::Span;
use crate::bridges::euclidean::kdtree::{KdTree, Point};
use crate::bridges::forest::{Forest, Goal};
use crate::grid::cell::At;
use crate::grid::geometry::Surface;
use crate::regions::Regions;
use crate::support::bits::{self, left_of, right_of};
use crate::support::error::Result;
use crate::support::job::{Job, pieces};
use crate::support::memory;
use crate::support::sorting::counting_sort;

pub(super) fn grow(regions: &Regions, forest: &mut Forest) -> Result<()> {
    let geometry = &regions.options.geometry;
    match geometry.0 {
        Surface::Flat { .. } => {
            let cell = geometry.size_in(0);
            join_groups(regions, forest, |at| [f64::from(at.row) * cell.side, f64::from(at.col) * cell.top])?
        }
        Surface::Ellipsoid(globe) => join_groups(regions, forest, |at| globe.centre(at))?,
    }
    forest.sort();
    Ok(())
}

/// A point in the search for its group's shortest bridge.
#[derive(Clone, Copy)]
struct Query {
    group: u32,
    point: usize,
    /// No point of another group is at a smaller squared distance. It stays true as groups grow.
    clearance: f64,
}

fn join_groups<const D: usize>(
    regions: &Regions,
    forest: &mut Forest,
    place: impl Fn(At) -> [f64; D],
) -> Result<()> {
    let job = Job::new(regions.control(), "finding bridges", forest.missing());
    let mut tree = KdTree::new(coast(regions, place)?, &job)?;
    let ruler = regions.options.geometry.ruler();
    // The slack lets in a bridge of just the greatest length; the forest then judges by the true one.
    let bound = (forest.max_length * (1.0 + 1e-6) + 1e-9).powi(2).min(f64::MAX);
    let query =
        |(point, Point { group, .. }): (usize, &Point<D>)| Query { group: *group, point, clearance: 0.0 };
    let (mut queries, mut spare) = (memory::collect(tree.points.iter().enumerate().map(query))?, Vec::new());

    while !forest.is_complete() {
        tree.regroup(|group| forest.group_of(group));
        queries.retain(|query| query.clearance < bound);
        queries.iter_mut().for_each(|query| query.group = forest.group_of(query.group));
        counting_sort(&queries, regions.count() as usize + 1, |query| query.group as usize, &mut spare)?;
        std::mem::swap(&mut queries, &mut spare);
        spare.clear();
        let found = shortest_bridges(&tree, &mut queries, bound, &job)?;
        let mut spans = memory::collect(found.into_iter().map(|ends| {
            let [a, b] = ends.map(|point| tree.points[point]);
            Span { from: a.region, to: b.region, start: a.at, end: b.at, length: ruler(a.at, b.at) }
        }))?;
        if forest.goal == Goal::Shortest {
            spans.sort_by(|a, b| a.length.total_cmp(&b.length));
        }
        let joined = spans.into_iter().filter(|&span| forest.join(span)).count();
        job.advance(joined)?;
        if joined == 0 {
            break;
        }
    }
    Ok(())
}

/// The ends of each group's shortest bridge, from queries in the order of their groups. The group with the longest coast sits the round out: the
/// others come to it.
fn shortest_bridges<const D: usize>(
    tree: &KdTree<D>,
    queries: &mut [Query],
    bound: f64,
    job: &Job<'_>,
) -> Result<Vec<[usize; 2]>> {
    let same_group = |a: &Query, b: &Query| a.group == b.group;
    let resting = queries.chunk_by(same_group).max_by_key(|group| group.len()).map(|group| group[0].group);

    let mut batches = Vec::new();
    let mut rest = queries;
    while let Some(last) = rest.get(4096).or(rest.last()).map(|query| query.group) {
        let batch;
        (batch, rest) = rest.split_at_mut(rest.partition_point(|query| query.group <= last));
        batches.push(batch);
    }
    let found = job.map(batches.into_iter(), |batch| {
        let groups = batch.chunk_by_mut(same_group).filter(|group| Some(group[0].group) != resting);
        let found = groups.filter_map(|group| shortest_bridge(tree, group, bound, job).transpose());
        found.collect::<Result<Vec<_>>>().and_then(|found| job.advance(0).map(|()| found))
    })?;
    Ok(found.concat())
}

fn shortest_bridge<const D: usize>(
    tree: &KdTree<D>,
    group: &mut [Query],
    mut bound: f64,
    job: &Job<'_>,
) -> Result<Option<[usize; 2]>> {
    let mut best = None;
    for (step, query) in group.iter_mut().enumerate() {
        if step % 4096 == 4095 {
            job.advance(0)?;
        }
        if query.clearance < bound {
            if let Some(other) = tree.nearest_foreign(&tree.points[query.point], &mut bound) {
                best = Some([query.point, other]);
            }
            query.clearance = bound;
        }
    }
    Ok(best)
}

/// The land cells with a side that does not face land.
fn coast<const D: usize>(regions: &Regions, place: impl Fn(At) -> [f64; D]) -> Result<Vec<Point<D>>> {
    let land = &regions.grid.land;
    let job = Job::new(regions.control(), "finding coasts", regions.grid.rows());
    let mut points = Vec::new();
    for rows in pieces(0..regions.grid.rows(), regions.strip_rows()) {
        job.advance(rows.len())?;
        for row in rows {
            let (above, level, below) = (land.row(row.wrapping_sub(1)), land.row(row), land.row(row + 1));
            for (index, (land, runs)) in regions.land_words(row).enumerate() {
                let inland = above[index] & below[index] & left_of(level, index) & right_of(level, index);
                for bit in bits::ones(land & !inland) {
                    let (at, region) = (At::new(row, 64 * index + bit), regions.region_in(runs, bit));
                    memory::push(&mut points, Point { place: place(at), at, region, group: region })?;
                }
            }
        }
    }
    Ok(points)
}
