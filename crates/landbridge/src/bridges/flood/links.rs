//! The links of the `Path`, `Ground` and `Cost` routes: one bounded search from each region, in parallel.
//!
//! Both regions of a pair would find their link, so only the earlier one keeps it. The region with the
//! longest coast counts as the last of all, which spares the largest search.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::bridges::flood::coasts::Coasts;
use crate::bridges::flood::search::{Arrival, Search};
use crate::bridges::flood::trace::Tracer;
use crate::bridges::link_count::{LinkCount, sample};
use crate::bridges::span::Span;
use crate::grid::cell::Cell;
use crate::regions::Regions;
use crate::regions::locator::Locator;
use crate::terrain::Terrain;
use landbridge_support::error::Result;
use landbridge_support::job::{Job, SHORT_SECONDS};
use landbridge_support::memory;

/// One core's searches reach about so many cells in a second.
const CELLS_PER_SECOND: f64 = 1.2e7;
/// A sample ends once it has reached so many cells.
const SAMPLE_CELLS: usize = 4_000_000;

/// The shortest bridge of each pair that has one of at most `max_length`, in the order of the pairs.
pub(in crate::bridges) fn links(
    regions: &Regions,
    terrain: Terrain,
    max_length: f64,
    count: &LinkCount,
) -> Result<Tracer> {
    let region_count = regions.count();
    let finder = LinkFinder::new(regions, &terrain, max_length, count)?;

    // Nothing is shorter than the bridge of two regions that touch.
    let contacts = terrain.contacts(regions)?;
    let touch =
        |a: u32, b: u32| contacts.binary_search_by_key(&[a.min(b), a.max(b)], |&(pair, _)| pair).is_ok();
    count.add(contacts.len())?;

    let last = (1..=region_count).max_by_key(|&region| finder.coasts.of(region).len()).unwrap_or(0);
    let sources = 1..region_count + 1;
    let new_search = || Search::new(&terrain);
    let mut found = finder.job.map_with(sources, new_search, |search, region| {
        finder.job.advance(1)?;
        if region == last {
            return Ok(Vec::new());
        }
        let later_count = (region_count - region) as usize + usize::from(last < region);
        let mut nearest =
            finder.nearest(search, region, later_count, |other| other > region || other == last)?;
        nearest.retain(|&other, _| !touch(region, other));
        count.add(nearest.len())?;
        memory::collect(nearest.into_iter().map(|(other, arrival)| {
            let start = search.steps_back(arrival.at).fold(arrival.at, |at, step| at.step(usize::from(step)));
            let span = Span { from: region, to: other, start, end: arrival.at, length: arrival.length };
            if region < other { span } else { span.reversed() }
        }))
    })?;
    let touching =
        contacts.iter().map(|&([from, to], [start, end])| Span { from, to, start, end, length: 0.0 });
    found.push(memory::collect(touching)?);
    let mut spans = memory::concat(found)?;
    spans.sort_unstable_by_key(|span| (span.from, span.to));
    Tracer::new(terrain, finder.coasts, Arc::new(spans), last)
}

/// About how long [`links`] would take one core, from the searches of a few regions.
pub(in crate::bridges) fn seconds(
    regions: &Regions,
    terrain: &Terrain,
    max_length: f64,
    count: &LinkCount,
) -> Result<f64> {
    let seconds_for = |cells: f64| f64::from(regions.count()) * cells / CELLS_PER_SECOND;
    let gap_cells = regions.grid.count(Cell::Gap) as f64;
    if seconds_for(gap_cells) < SHORT_SECONDS {
        return Ok(seconds_for(gap_cells));
    }
    let finder = LinkFinder::new(regions, terrain, max_length, count)?;
    let mut search = Search::new(terrain);
    let (mut cells, mut searches) = (0.0, 0.0);
    for region in sample(regions.count()) {
        let mut reached = 0;
        search.run(finder.coasts.of(region), &finder.job, |arrival| {
            let is_admitted = arrival.length <= finder.max_length && reached < SAMPLE_CELLS;
            reached += usize::from(is_admitted);
            is_admitted
        })?;
        // A search that is cut short might have covered the map.
        cells += if reached < SAMPLE_CELLS { reached as f64 } else { gap_cells.max(reached as f64) };
        searches += 1.0;
        if cells >= SAMPLE_CELLS as f64 {
            break;
        }
    }
    Ok(seconds_for(cells / searches))
}

struct LinkFinder<'a> {
    coasts: Coasts,
    locator: Locator<'a>,
    max_length: f64,
    job: Job<'a>,
}

impl<'a> LinkFinder<'a> {
    /// Fails if a sample shows that there will be too many links.
    fn new(regions: &'a Regions, terrain: &Terrain, max_length: f64, count: &LinkCount) -> Result<Self> {
        let finder = Self {
            coasts: Coasts::new(regions, terrain.moves)?,
            locator: Locator::new(regions)?,
            // With no limit, a length that overflows must be found, to be refused.
            max_length: if max_length == f64::MAX { f64::INFINITY } else { max_length },
            job: Job::new(regions.control(), "finding links", regions.count() as usize),
        };
        count.forecast(regions.count(), |region, enough| {
            Ok(finder.nearest(&mut Search::new(terrain), region, enough, |other| other != region)?.len())
        })?;
        Ok(finder)
    }

    /// The best arrival at each wanted region within reach. Once `enough` regions have been met, the search
    /// goes no farther than the farthest of them.
    fn nearest(
        &self,
        search: &mut Search<'_>,
        region: u32,
        enough: usize,
        is_wanted: impl Fn(u32) -> bool,
    ) -> Result<FxHashMap<u32, Arrival>> {
        let mut best = FxHashMap::<u32, Arrival>::default();
        let mut limit = self.max_length;
        search.run(
            self.coasts.of(region),
            &self.job,
            #[inline(always)]
            |arrival| {
                if arrival.length > limit || !arrival.is_land {
                    return arrival.length <= limit;
                }
                let other = self.locator.region_at(arrival.at);
                if !is_wanted(other) {
                    return false;
                }
                let known = best.get(&other).map(|known| (known.length, known.steps));
                let is_better = known.is_none_or(|known| (arrival.length, arrival.steps) < known);
                if is_better && best.insert(other, arrival).is_none() && best.len() == enough {
                    limit = best.values().fold(0.0, |farthest, arrival| arrival.length.max(farthest));
                }
                is_better
            },
        )?;
        Ok(best)
    }
}
