//! Chains of cells within classes: the `Path`, `Ground` and `Cost` routes.
//!
//! Each region is settled by the first of three steps that can:
//!
//! 1. On the `Path` route, its nearest with nothing blocked is found as a line's is. No chain is shorter, so
//!    if that line is clear it is the answer.
//! 2. A search spreads from the region until it meets its own class. Most do within a few cells.
//! 3. Such a search holds 24 bytes a cell, so one that grows large gives up. The map is then flooded for that
//!    class alone, which holds far less.

use crate::bridges::by_class::{ClassMap, TASK_REGIONS};
use crate::bridges::flood::search::{Arrival, Search};
use crate::bridges::flood::straightest;
use crate::bridges::line::Detours;
use crate::bridges::span::Span;
use crate::grid::cell::{At, Cell};
use crate::regions::Regions;
use crate::regions::runs::Run;
use crate::terrain::Terrain;
use landbridge_support::error::Result;
use landbridge_support::job::Job;
use landbridge_support::memory;

/// Each region's nearest on the `Path` route, in the order of the regions.
pub(super) fn shortest(map: &ClassMap<'_>, terrain: &Terrain) -> Result<Vec<Span>> {
    let mut spans = map.nearest_over_anything()?;
    if !map.regions.grid.may_have_blocked() {
        return Ok(spans);
    }
    let job = Job::new(map.regions.control(), "drawing bridges", spans.len());
    let obstructed_among = |spans: &[Span]| {
        let mut regions = Vec::new();
        for span in spans {
            if straightest::clear_line(terrain, span)?.is_none() {
                regions.push(span.from);
            }
        }
        job.advance(spans.len())?;
        Ok(regions)
    };
    let mut is_pending = memory::zeroed(map.classes.len())?;
    job.map_in_order(spans.chunks(TASK_REGIONS), obstructed_among, |regions| {
        regions.into_iter().for_each(|region| is_pending[region as usize] = true);
        Result::<()>::Ok(())
    })?;
    spans.retain(|span| !is_pending[span.from as usize]);
    Chains { map, is_pending, spans, detours: None }.finish()
}

/// Each region's nearest on the `Ground` or the `Cost` route, in the order of the regions.
pub(super) fn cheapest(map: &ClassMap<'_>, detours: &mut Detours) -> Result<Vec<Span>> {
    let is_pending = memory::collect(map.classes.iter().map(|&class| map.has_several_regions(class)))?;
    Chains { map, is_pending, spans: Vec::new(), detours: Some(detours) }.finish()
}

struct Chains<'a> {
    map: &'a ClassMap<'a>,
    /// For each region, from 1, whether its nearest is still to be found.
    is_pending: Vec<bool>,
    spans: Vec<Span>,
    /// The cells of the bridges, unless they will be found again from their ends.
    detours: Option<&'a mut Detours>,
}

/// How the search from one region ends.
enum SearchEnd {
    /// The region's bridge, and its course from the end that is first in scan order.
    Bridge(Span, Vec<At>),
    NoBridge,
    GaveUp,
}

impl Chains<'_> {
    fn finish(mut self) -> Result<Vec<Span>> {
        // The land of a class that is searched alone is never crossed, so its costs need not be valid.
        if self.pending_classes()?.len() > 1 {
            self.search_around_each()?;
        }
        for class in self.pending_classes()? {
            self.flood(class)?;
        }
        self.spans.sort_unstable_by_key(|span| span.from);
        Ok(self.spans)
    }

    fn pending_classes(&self) -> Result<Vec<u32>> {
        let pending = self.map.classes.iter().zip(&self.is_pending).filter(|&(_, &is_pending)| is_pending);
        let mut classes = memory::gather(pending.map(|(&class, _)| class))?;
        classes.sort_unstable();
        classes.dedup();
        Ok(classes)
    }

    fn search_around_each(&mut self) -> Result<()> {
        let map = self.map;
        let mut runs = Vec::new();
        visit_runs(map.regions, |row, run| {
            if self.is_pending[run.region as usize] {
                memory::push(&mut runs, (row as u32, run))
            } else {
                Ok(())
            }
        })?;
        runs.sort_unstable_by_key(|&(row, run)| (run.region, row, run.start));
        let of_regions = memory::gather(runs.chunk_by(|a, b| a.1.region == b.1.region))?;

        let terrain = map.terrain()?;
        let job = Job::new(map.regions.control(), "finding bridges", of_regions.len());
        let search_some = |of_regions: &[&[(u32, Run)]]| {
            let mut search = Search::new(&terrain);
            let outcome = |runs: &&[(u32, Run)]| {
                job.advance(1)?;
                Ok((runs[0].1.region, search_around(map, &terrain, runs, &mut search, &job)?))
            };
            of_regions.iter().map(outcome).collect::<Result<Vec<_>>>()
        };
        job.map_in_order(of_regions.chunks(TASK_REGIONS), search_some, |outcomes| {
            outcomes.into_iter().try_for_each(|(region, outcome)| self.settle(&terrain, region, outcome))
        })
    }

    fn flood(&mut self, class: u32) -> Result<()> {
        let map = self.map;
        let mut grid = map.regions.grid.without_land()?;
        visit_runs(map.regions, |row, run| {
            if map.class_of(run.region) == class {
                grid.land.set(row, run.start as usize..run.end as usize);
            }
            Ok(())
        })?;
        let nearest = map.label(grid)?.nearest(map.options)?;
        for (index, &span) in nearest.spans().iter().enumerate() {
            let [from, to] = [span.start, span.end].map(|end| map.locator.region_at(end));
            if !std::mem::take(&mut self.is_pending[from as usize]) {
                continue;
            }
            memory::push(&mut self.spans, Span { from, to, ..span })?;
            if let Some(detours) = &mut self.detours {
                let courses = nearest.courses();
                detours.insert(&span, &courses.course(index, &span)?, &courses.cells(index, &span)?)?;
            }
        }
        Ok(())
    }

    fn settle(&mut self, terrain: &Terrain, region: u32, outcome: SearchEnd) -> Result<()> {
        self.is_pending[region as usize] = matches!(outcome, SearchEnd::GaveUp);
        let SearchEnd::Bridge(span, course) = outcome else { return Ok(()) };
        if let Some(detours) = &mut self.detours {
            let cell_at = |at| self.map.cell_for(self.map.class_of(region), at);
            detours.insert(
                &span,
                &course,
                &terrain.with_side_cells(span.ends(), course.clone(), cell_at)?,
            )?;
        }
        memory::push(&mut self.spans, span)
    }
}

/// Searches from the region that has these runs, each with its row.
fn search_around(
    map: &ClassMap<'_>,
    terrain: &Terrain,
    runs: &[(u32, Run)],
    search: &mut Search<'_>,
    job: &Job<'_>,
) -> Result<SearchEnd> {
    let grid = &map.regions.grid;
    // A flood then costs only a few dozen times the work that is given up.
    let most_cells = (grid.cells() as usize / 64).max(map.regions.strip_rows() * grid.cols() / 4);
    let mut reached: usize = runs.iter().map(|(_, run)| (run.end - run.start) as usize).sum();
    if reached > most_cells {
        return Ok(SearchEnd::GaveUp);
    }
    let mut sources = memory::with_capacity(reached)?;
    sources.extend(runs.iter().flat_map(|&(row, run)| (run.start..run.end).map(move |col| At { row, col })));

    let from = runs[0].1.region;
    let class = map.class_of(from);
    if let Some([start, end]) = corner_contact(map, terrain, &sources) {
        let to = map.locator.region_at(end);
        return Ok(SearchEnd::Bridge(Span { from, to, start, end, length: 0.0 }, Vec::new()));
    }
    // With no limit, a length that overflows must be found, to be refused.
    let limit =
        Some(map.options.greatest_length()).filter(|&limit| limit < f64::MAX).unwrap_or(f64::INFINITY);
    let mut best = None::<Arrival>;
    let admit = |arrival: Arrival| {
        reached += 1;
        let is_better = best.is_none_or(|best| (arrival.length, arrival.steps) < (best.length, best.steps));
        if reached > most_cells || arrival.length > limit || !is_better {
            return false;
        }
        if arrival.is_land && map.locator.region_at(arrival.at) != from {
            best = Some(arrival);
        }
        true
    };
    search.run_over(|at| map.cell_for(class, at), &sources, job, admit)?;
    if reached > most_cells {
        return Ok(SearchEnd::GaveUp);
    }
    let Some(Arrival { at: end, length, .. }) = best else { return Ok(SearchEnd::NoBridge) };
    let mut cells = end.walk(&memory::gather(search.steps_back(end))?)?;
    let start = cells.pop().expect("a chain starts from a source");
    if start < end {
        cells.reverse();
    }
    Ok(SearchEnd::Bridge(Span { from, to: map.locator.region_at(end), start, end, length }, cells))
}

/// A step from the `cells` of one region straight to another of its class, which only a corner can part from it.
fn corner_contact(map: &ClassMap<'_>, terrain: &Terrain, cells: &[At]) -> Option<[At; 2]> {
    let own = map.locator.region_at(cells[0]);
    let mut diagonals =
        cells.iter().flat_map(|&at| (4..terrain.steps()).map(move |step| [at, at.step(step)]));
    diagonals.find(|&step @ [_, to]| {
        map.cell_for(map.class_of(own), to) == Some(Cell::Land)
            && map.locator.region_at(to) != own
            && terrain.allows_between(step)
    })
}

fn visit_runs(regions: &Regions, mut visit: impl FnMut(usize, Run) -> Result<()>) -> Result<()> {
    let job = Job::new(regions.control(), "listing regions", regions.grid.rows());
    let mut runs = Vec::new();
    for row in 0..regions.grid.rows() {
        regions.list_runs(row, &mut runs);
        runs.drain(..).try_for_each(|run| visit(row, run))?;
        job.advance(1)?;
    }
    Ok(())
}
