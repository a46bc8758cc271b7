//! Growing the forest: the short bridges strip by strip, and then the long ones. [`reach`](super::reach) says
//! why that finds them all.

use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use rustc_hash::FxHashMap;

use crate::bridges::euclidean::bounds::Bounds;
use crate::bridges::euclidean::corners::ruler;
use crate::bridges::euclidean::metric::Metric;
use crate::bridges::euclidean::order::Order;
use crate::bridges::euclidean::rank::{Rank, by_rank};
use crate::bridges::euclidean::reach::StripRadius;
use crate::bridges::euclidean::rounds::Rounds;
use crate::bridges::euclidean::tree::CoastTree;
use crate::bridges::euclidean::{squared_limit, task_count};
use crate::bridges::forest::{Forest, Goal};
use crate::bridges::options::Route;
use crate::bridges::span::Span;
use crate::grid::cell::At;
use crate::regions::Regions;
use landbridge_support::connectivity::Connectivity;
use landbridge_support::error::Result;
use landbridge_support::job::Job;
use landbridge_support::memory;

/// Grows the forest of the `Euclidean` or the `Edge` route.
pub(in crate::bridges) fn grow(regions: &Regions, route: Route, forest: &mut Forest) -> Result<()> {
    let mut growth = Growth { regions, route, metric: &Metric::new(regions, route)?, forest };
    let reach = StripRadius::new(regions, growth.metric);
    if reach.strips().len() < 2 {
        growth.join_all(CoastTree::of_map(regions, Order::default(), |_| true)?)?;
    } else {
        growth.join_within(&reach)?;
        if !growth.forest.is_complete() && growth.limit() > reach.squared() {
            growth.join_all(CoastTree::of_map(regions, Order::default(), reach.exposed_squares()?)?)?;
        }
    }
    forest.sort();
    Ok(())
}

/// Grows a forest in which only regions of one class have bridges. `classes` has a number for each region,
/// from 1. The route may be `Path` too, as if nothing were blocked.
pub(in crate::bridges) fn grow_by_class(
    regions: &Regions,
    route: Route,
    classes: &[u32],
    forest: &mut Forest,
) -> Result<()> {
    let tree = CoastTree::of_map(regions, Order { classes: Some(classes), tile: None }, |_| true)?;
    Growth { regions, route, metric: &Metric::new(regions, route)?, forest }.join_all(tree)
}

struct Growth<'a> {
    regions: &'a Regions,
    route: Route,
    metric: &'a Metric,
    forest: &'a mut Forest,
}

impl Growth<'_> {
    fn limit(&self) -> f64 {
        squared_limit(self.forest.max_length)
    }

    /// Takes the bridges that are within reach. A bridge that is not in the forest of its strip is the
    /// longest of a cycle, so each strip keeps only that forest.
    fn join_within(&mut self, reach: &StripRadius<'_>) -> Result<()> {
        let job = Job::new(self.regions.control(), "finding bridges", self.regions.grid.rows());
        let needless_from = AtomicUsize::new(usize::MAX);
        let search_strip = |rows: Range<usize>| {
            if rows.start >= needless_from.load(Relaxed) {
                return Ok(Vec::new());
            }
            let tree = CoastTree::of_rows(self.regions, reach.with_halo(rows.clone()), &job)?;
            let limit = self.limit().min(reach.squared());
            let spans = Rounds { limit, task_count: 1, ..self.rounds(rows.clone(), &job) }.run(tree)?;
            if self.forest.goal == Goal::Shortest
                && spans.iter().any(|span| self.beats_all_below(span, rows.end))
            {
                needless_from.fetch_min(rows.end, Relaxed);
            }
            job.advance(rows.len())?;
            Ok(spans)
        };
        let mut spans = Vec::new();
        job.map_in_order(reach.strips(), search_strip, |strip| memory::append(&mut spans, &strip))?;
        spans.sort_unstable_by(by_rank);
        self.take(&spans)
    }

    /// Takes the bridges of a tree that the forest still needs.
    fn join_all(&mut self, mut tree: CoastTree) -> Result<()> {
        let mut first_members = FxHashMap::default();
        for member in 1..tree.regions.len() as u32 {
            memory::reserve_entry(&mut first_members)?;
            let group = self.forest.group_of(tree.regions[member as usize]);
            tree.join(member, *first_members.entry(group).or_insert(member));
        }
        drop(first_members);
        tree.regroup();
        let job = Job::new(self.regions.control(), "finding long bridges", self.forest.missing());
        let spans = self.rounds(0..self.regions.grid.rows(), &job).run(tree)?;
        self.take(&spans)
    }

    fn rounds<'a>(&'a self, rows: Range<usize>, job: &'a Job<'a>) -> Rounds<'a> {
        // On an ellipsoid the narrowest cells are in the first row or the last.
        let closest = [rows.start, rows.end - 1].into_iter().filter_map(|row| self.least_rank(row));
        Rounds {
            metric: self.metric,
            job,
            first_radius: closest.map(|rank| rank.squared_length).reduce(f64::min).unwrap_or(0.0),
            limit: self.limit(),
            wanted: self.forest.missing(),
            task_count: task_count(self.regions),
        }
    }

    /// The rank of the shortest bridge that could start in a row.
    fn least_rank(&self, row: usize) -> Option<Rank> {
        let offsets: &[_] = match self.regions.connectivity() {
            _ if self.regions.is_given() => &[(0, 1), (1, 0)],
            Connectivity::Four => &[(0, 2), (1, 1), (2, 0)],
            Connectivity::Eight => &[(0, 2), (2, 0)],
        };
        let start = At::new(row, 0);
        let grid = &self.regions.grid;
        let ends = offsets.iter().filter(|&&(down, across)| grid.get(row + down, across).is_some());
        ends.map(|&(down, across)| At::new(row + down, across))
            .map(|end| Rank::new(self.metric.between_cells(start, end), Bounds::of(start), Bounds::of(end)))
            .reduce(|a, b| if b < a { b } else { a })
    }

    /// Whether a bridge starts above a row, and is as short as any could be. That is known only on a plane.
    fn beats_all_below(&self, span: &Span, row: usize) -> bool {
        let rank = Rank::of(span);
        let is_least = |least: Rank| (rank.squared_length, rank.steps) == (least.squared_length, least.steps);
        self.regions.options.geometry.uniform_size().is_some()
            && (rank.ends[0].row as usize) < row
            && self.least_rank(0).is_some_and(is_least)
    }

    /// Offers sorted bridges to the forest, with their lengths on the ground.
    fn take(&mut self, spans: &[Span]) -> Result<()> {
        let job = Job::new(self.regions.control(), "choosing bridges", spans.len());
        let ruler = ruler(self.regions.options.geometry, self.route);
        for (step, &span) in spans.iter().enumerate() {
            job.tick(step)?;
            let length =
                if self.route == Route::Path { span.length.sqrt() } else { ruler(span.start, span.end) };
            self.forest.join(Span { length, ..span });
        }
        Ok(())
    }
}
