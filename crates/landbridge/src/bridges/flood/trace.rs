//! The cells of links, found when they are first asked for.
//!
//! A search for each link would repeat most of the work of the region's other links. So the search that found
//! them all is run again, and each is followed back from its far end. It arrives at the same start, because a
//! search's choice among equal chains does not depend on how far it goes. The steps are kept, a byte each.
//! On the `Path` route the way back is the [`straightest`], and a link whose line is clear needs no search.

use std::sync::{Arc, OnceLock};

use crate::bridges::flood::coasts::Coasts;
use crate::bridges::flood::search::Search;
use crate::bridges::flood::straightest;
use crate::bridges::span::Span;
use crate::grid::cell::At;
use crate::terrain::Terrain;
use landbridge_support::control::Control;
use landbridge_support::error::{Result, invalid};
use landbridge_support::job::Job;
use landbridge_support::memory;

pub(in crate::bridges) struct Tracer {
    pub(in crate::bridges) terrain: Terrain,
    coasts: Coasts,
    /// The links, in the order of their pairs.
    pub(in crate::bridges) spans: Arc<Vec<Span>>,
    /// The region that no search starts from. Any other link was found from its lower-numbered region.
    last: u32,
    /// The links that were found from region `n` are at index `n - 1`.
    courses: Vec<OnceLock<TracedLinks>>,
}

/// The links that were found from one region.
#[derive(Default)]
struct TracedLinks {
    /// Each link's index among the spans, in rising order, and the end of its steps.
    ends: Vec<(usize, usize)>,
    /// The steps of each link, from its far end to each of its gap cells in turn.
    steps: Vec<u8>,
}

impl Tracer {
    pub(super) fn new(terrain: Terrain, coasts: Coasts, spans: Arc<Vec<Span>>, last: u32) -> Result<Self> {
        let courses = memory::collect((0..coasts.region_count()).map(|_| OnceLock::new()))?;
        Ok(Self { terrain, coasts, spans, last, courses })
    }

    /// The gap cells of a link, from the end that is first in scan order.
    pub(in crate::bridges) fn course(&self, index: usize) -> Result<Vec<At>> {
        let span = self.as_found(index);
        if let Some(cells) = self.direct_course(&span)? {
            return Ok(cells);
        }
        let unwatched = Control::new();
        let job = Job::new(&unwatched, "tracing bridges", 0);
        let TracedLinks { ends, steps } =
            self.courses_from(span.from, &mut Search::new(&self.terrain), &job)?;
        let place = ends.partition_point(|&(other, _)| other < index);
        let steps = &steps[place.checked_sub(1).map_or(0, |before| ends[before].1)..ends[place].1];
        let mut cells = span.end.walk(steps)?;
        if span.start < span.end {
            cells.reverse();
        }
        Ok(cells)
    }

    /// Does every search now, in parallel.
    pub(in crate::bridges) fn trace_all(&self, control: &Control) -> Result<()> {
        let job = Job::new(control, "tracing bridges", self.courses.len());
        let regions = 1..self.coasts.region_count() + 1;
        let trace = |search: &mut Search<'_>, region| {
            job.advance(1)?;
            self.courses_from(region, search, &job).map(drop)
        };
        job.map_with(regions, || Search::new(&self.terrain), trace).map(drop)
    }

    /// A link, from the region whose search found it.
    fn as_found(&self, index: usize) -> Span {
        let span = self.spans[index];
        if span.from == self.last { span.reversed() } else { span }
    }

    /// The indices of the links that were found from `region`, in rising order.
    fn found_from(&self, region: u32) -> impl Iterator<Item = usize> {
        let first_from = |region: u32| self.spans.partition_point(|span| span.from < region);
        let own = if region == self.last { 0..0 } else { first_from(region)..first_from(region + 1) };
        let turned = self.spans.binary_search_by_key(&(self.last, region), |span| (span.from, span.to));
        turned.into_iter().chain(own)
    }

    fn courses_from(&self, region: u32, search: &mut Search<'_>, job: &Job<'_>) -> Result<&TracedLinks> {
        let slot = &self.courses[region as usize - 1];
        if let Some(courses) = slot.get() {
            return Ok(courses);
        }
        let mut searched = Vec::new();
        for index in self.found_from(region) {
            if self.direct_course(&self.spans[index])?.is_none() {
                searched.push(index);
            }
        }
        if let Some(limit) = searched.iter().map(|&index| self.spans[index].length).reduce(f64::max) {
            search.run(self.coasts.of(region), job, |arrival| arrival.length <= limit)?;
        }
        let mut links = TracedLinks::default();
        for index in searched {
            memory::append(&mut links.steps, &self.steps_back(search, &self.as_found(index))?)?;
            memory::push(&mut links.ends, (index, links.steps.len()))?;
        }
        Ok(slot.get_or_init(|| links))
    }

    /// The gap cells of a link, if they are known without a search.
    fn direct_course(&self, span: &Span) -> Result<Option<Vec<At>>> {
        if self.terrain.counts_cells() {
            return straightest::clear_line(&self.terrain, span);
        }
        let is_neighbour = (0..self.terrain.steps()).any(|step| span.start.step(step) == span.end);
        Ok((is_neighbour && self.terrain.allows_between(span.ends())).then(Vec::new))
    }

    /// The steps from a link's end to each of its gap cells in turn, after the search from its start.
    fn steps_back(&self, search: &Search<'_>, span: &Span) -> Result<Vec<u8>> {
        if self.terrain.counts_cells() {
            return straightest::steps_back(&self.terrain, search, span);
        }
        let mut steps = memory::gather(search.steps_back(span.end))?;
        if steps.iter().fold(span.end, |at, &step| at.step(usize::from(step))) != span.start {
            return invalid("the costs have changed since the link was found");
        }
        // The last step is onto land.
        steps.pop();
        Ok(steps)
    }
}
