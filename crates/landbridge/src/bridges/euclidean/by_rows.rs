//! Each region's nearest of its own class, by looking ever more rows up and down from each of its runs.
//!
//! On a map of many classes nearly every region has its nearest within a few cells, and a tree of all the coast
//! costs far more than that needs. So each row is listed as runs, sorted by class and then by column. All runs look
//! along their own rows, then one row away, then two, and in each they need measure only the runs of their class that
//! lie straight across, and the next on either side. A run stops looking
//!
//! - when the rows are farther away than its region's best so far, or
//! - when it meets a run of its own region that covers it, which is nearer to all that lies beyond.
//!
//! A run of its own region shields what lies farther along that row, too. All this holds on a plane. Where regions
//! are far apart for their size the tree is quicker, so this search gives up after a few looks for each run.

use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use rustc_hash::FxHashMap;

use crate::bridges::euclidean::corners::ruler;
use crate::bridges::euclidean::metric::Metric;
use crate::bridges::euclidean::rank::by_rank;
use crate::bridges::euclidean::squared_limit;
use crate::bridges::options::Route;
use crate::bridges::span::Span;
use crate::grid::cell::At;
use crate::regions::Regions;
use crate::regions::runs::Run;
use landbridge_support::error::Result;
use landbridge_support::job::{Job, pieces};
use landbridge_support::memory;

/// The search gives up after so many looks for each run of the map. The tree takes about twice as long as those.
const LOOKS_PER_RUN: usize = 24;

/// Each region's nearest up to `max_length`, in the order of the regions, unless the tree is needed.
///
/// `classes` has a number for each region, from 1, and `has_fellows` says whether a class has several. The route
/// may be `Path` too, as if nothing were blocked.
pub(in crate::bridges) fn nearest(
    regions: &Regions,
    route: Route,
    classes: &[u32],
    has_fellows: impl Fn(u32) -> bool + Sync,
    max_length: f64,
) -> Result<Option<Vec<Span>>> {
    if route != Route::Path && regions.options.geometry.uniform_size().is_none() {
        return Ok(None);
    }
    let rows = sorted_rows(regions, classes, has_fellows)?;
    let nowhere = At::new(0, 0);
    let search = RowSearch {
        metric: Metric::new(regions, route)?,
        no_bridge: Span { from: 0, to: 0, start: nowhere, end: nowhere, length: squared_limit(max_length) },
        most_looks: LOOKS_PER_RUN * rows.iter().map(Vec::len).sum::<usize>(),
        looks: AtomicUsize::new(0),
        rows,
    };
    let mut nearest = memory::collect((0..regions.count()).map(|_| search.no_bridge))?;
    let job = Job::new(regions.control(), "finding bridges", regions.grid.rows());
    let strips = pieces(0..regions.grid.rows(), regions.strip_rows());
    job.map_in_order(
        strips,
        |rows| search.nearest_from(rows, &job),
        |spans| {
            for span in spans.into_iter().filter(|span| span.to != 0) {
                keep_better(&mut nearest[span.from as usize - 1], span);
            }
            Ok(())
        },
    )?;
    if search.looks.into_inner() > search.most_looks {
        return Ok(None);
    }
    let ruler = ruler(regions.options.geometry, route);
    nearest.retain_mut(|span| {
        let [first, last] = span.ends();
        span.length = if route == Route::Path { span.length.sqrt() } else { ruler(first, last) };
        span.to != 0 && span.length <= max_length
    });
    Ok(Some(nearest))
}

#[derive(Clone, Copy)]
struct ClassRun {
    class: u32,
    start: u32,
    last: u32,
    region: u32,
}

impl ClassRun {
    /// Whether all of it comes before the other in a sorted row.
    #[inline(always)]
    fn is_before(self, other: Self) -> bool {
        let key = |class: u32, col: u32| u64::from(class) << 32 | u64::from(col);
        key(self.class, self.last) < key(other.class, other.start)
    }
}

fn sorted_rows(
    regions: &Regions,
    classes: &[u32],
    has_fellows: impl Fn(u32) -> bool + Sync,
) -> Result<Vec<Vec<ClassRun>>> {
    let job = Job::new(regions.control(), "listing regions", regions.grid.rows());
    let strips =
        job.map_with(pieces(0..regions.grid.rows(), regions.strip_rows()), Vec::new, |runs, rows| {
            job.advance(rows.len())?;
            let sorted_row = |row| {
                regions.list_runs(row, runs);
                let mut sorted = memory::collect(runs.drain(..).map(|Run { start, end, region }| {
                    ClassRun { class: classes[region as usize], start, last: end - 1, region }
                }))?;
                sorted.retain(|run| has_fellows(run.class));
                sorted.sort_by_key(|run| run.class);
                Ok(sorted)
            };
            rows.map(sorted_row).collect::<Result<Vec<_>>>()
        })?;
    memory::concat(strips)
}

struct RowSearch {
    rows: Vec<Vec<ClassRun>>,
    metric: Metric,
    /// What a region has until it finds a bridge. Until the end, lengths are squared.
    no_bridge: Span,
    /// Whether these pass their limit does not depend on the order of the strips.
    looks: AtomicUsize,
    most_looks: usize,
}

/// The runs of one row that still look in one direction.
struct Lookers {
    row: usize,
    direction: isize,
    /// Each has the index of its region's best bridge.
    runs: Vec<(ClassRun, u32)>,
}

impl RowSearch {
    /// For each region in these rows, its best bridge that starts there.
    fn nearest_from(&self, rows: Range<usize>, job: &Job<'_>) -> Result<Vec<Span>> {
        let mut best = Vec::new();
        let mut indices = FxHashMap::default();
        let mut all_lookers = Vec::new();
        for row in rows.clone() {
            memory::reserve(&mut best, self.rows[row].len())?;
            let runs = memory::collect(self.rows[row].iter().map(|&run| {
                let index = indices.entry(run.region).or_insert_with(|| {
                    best.push(self.no_bridge);
                    best.len() as u32 - 1
                });
                (run, *index)
            }))?;
            let upwards = Lookers { row, direction: -1, runs: memory::collect(runs.iter().copied())? };
            self.look_along(&upwards, &mut best);
            all_lookers.extend([upwards, Lookers { row, direction: 1, runs }]);
        }
        for rows_away in 1.. {
            all_lookers.retain(|lookers| !lookers.runs.is_empty());
            let looks: usize = all_lookers.iter().map(|lookers| lookers.runs.len()).sum();
            if looks == 0 || self.looks.fetch_add(looks, Relaxed) + looks > self.most_looks {
                break;
            }
            all_lookers.iter_mut().for_each(|lookers| self.look_across(lookers, rows_away, &mut best));
            job.advance(0)?;
        }
        job.advance(rows.len())?;
        Ok(best)
    }

    fn look_along(&self, lookers: &Lookers, best: &mut [Span]) {
        for &[(left, left_best), (right, right_best)] in lookers.runs.array_windows() {
            if left.class == right.class && left.region != right.region {
                self.measure([left, right], [lookers.row; 2], &mut best[left_best as usize]);
                self.measure([right, left], [lookers.row; 2], &mut best[right_best as usize]);
            }
        }
    }

    /// Looks at one more row, and drops the runs that need look no farther.
    fn look_across(&self, lookers: &mut Lookers, rows_away: usize, best: &mut [Span]) {
        let rows = [lookers.row, lookers.row.wrapping_add_signed(lookers.direction * rows_away as isize)];
        let Some(others) = self.rows.get(rows[1]) else { return lookers.runs.clear() };
        let least = self.metric.between_cells(At::new(0, 0), At::new(rows_away, 0));
        let mut first = 0;
        lookers.runs.retain(|&(run, index)| {
            let best = &mut best[index as usize];
            if least > best.length {
                return false;
            }
            first += count_before(&others[first..], run);
            let mut is_covered = false;
            for &other in &others[first.saturating_sub(1)..] {
                if other.region == run.region {
                    is_covered |= (other.start <= run.start) & (other.last >= run.last);
                } else if other.class == run.class {
                    self.measure([run, other], rows, best);
                }
                if run.is_before(other) {
                    break;
                }
            }
            !is_covered
        });
    }

    /// Of the shortest bridges between two runs, the leftmost has the least rank.
    #[inline(always)]
    fn measure(&self, [from, to]: [ClassRun; 2], rows: [usize; 2], best: &mut Span) {
        let col = from.start.max(to.start);
        let start = At { row: rows[0] as u32, col: col.min(from.last) };
        let end = At { row: rows[1] as u32, col: col.min(to.last) };
        let length = self.metric.between_cells(start, end);
        keep_better(best, Span { from: from.region, to: to.region, start, end, length });
    }
}

#[inline(always)]
fn keep_better(best: &mut Span, span: Span) {
    if span.length <= best.length && (best.to == 0 || by_rank(&span, best).is_lt()) {
        *best = span;
    }
}

/// How many of the sorted `others` come before `run`. Mostly they are very few, so the search starts small.
#[inline(always)]
fn count_before(others: &[ClassRun], run: ClassRun) -> usize {
    let mut end = 4;
    while others.get(end).is_some_and(|other| other.is_before(run)) {
        end *= 4;
    }
    others[..end.min(others.len())].partition_point(|other| other.is_before(run))
}
