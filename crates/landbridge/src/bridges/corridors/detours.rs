//! The cells of corridors, and their detours.
//!
//! A cell's shortest way between two regions is the sum of its distances from both. One search finds the
//! first distance, as far as the longest way that is allowed; it starts from the region with the shorter
//! coast, and serves all of that region's corridors. Then for each corridor a second search comes back from
//! the land that the first one reached. The shortest way back to a cell of the corridor lies wholly in the
//! corridor, so this search need enter no other cell.

use crate::bridges::corridors::neck::neck;
use crate::bridges::corridors::options::CorridorOptions;
use crate::bridges::corridors::{Corridor, area};
use crate::bridges::flood::coasts::Coasts;
use crate::bridges::flood::search::{Arrival, Search};
use crate::bridges::span::Span;
use crate::grid::cell::At;
use crate::grid::geometry::Geometry;
use crate::regions::Regions;
use crate::regions::locator::Locator;
use crate::terrain::Terrain;
use landbridge_support::error::{Error, Result};
use landbridge_support::job::Job;
use landbridge_support::memory;

/// Sums of the same steps in different orders may differ by this share.
const ROUNDING: f64 = 1e-10;

/// A bridge, turned so that its first search starts from `near`.
#[derive(Clone, Copy)]
struct Pair {
    near: u32,
    far: u32,
    index: usize,
    length: f64,
    longest_way: f64,
}

/// The corridor of each bridge.
pub(super) fn corridors(
    regions: &Regions,
    terrain: &Terrain,
    spans: &[Span],
    options: &CorridorOptions,
) -> Result<Vec<Corridor>> {
    let finder = Finder {
        terrain,
        coasts: Coasts::new(regions, terrain.moves)?,
        locator: Locator::new(regions)?,
        geometry: &regions.options.geometry,
        job: Job::new(regions.control(), "finding corridors", spans.len()),
    };
    let contacts = terrain.contacts(regions)?;
    let mut pairs = Vec::new();
    for (index, &Span { from, to, length, .. }) in spans.iter().enumerate() {
        let longest_way = options.longest_way(length) * (1.0 + ROUNDING);
        if longest_way.is_infinite() {
            return Err(Error::CostOverflow);
        }
        if contacts.binary_search_by_key(&[from, to], |&(pair, _)| pair).is_err() {
            let is_from_shorter = finder.coasts.of(from).len() <= finder.coasts.of(to).len();
            let (near, far) = if is_from_shorter { (from, to) } else { (to, from) };
            memory::push(&mut pairs, Pair { near, far, index, length, longest_way })?;
        }
    }
    pairs.sort_unstable_by_key(|pair| (pair.near, pair.far));
    let tasks: Vec<_> = pairs.chunk_by(|a, b| a.near == b.near).collect();
    let new_searches = || [Search::new(terrain), Search::new(terrain)];
    let found = finder
        .job
        .map_with(tasks.into_iter(), new_searches, |searches, pairs| finder.find(searches, pairs))?;

    let mut corridors = memory::collect(spans.iter().map(|_| Corridor::EMPTY))?;
    for (pair, corridor) in pairs.iter().zip(found.into_iter().flatten()) {
        corridors[pair.index] = corridor;
    }
    Ok(corridors)
}

struct Finder<'a> {
    terrain: &'a Terrain,
    coasts: Coasts,
    locator: Locator<'a>,
    geometry: &'a Geometry,
    job: Job<'a>,
}

impl Finder<'_> {
    /// The corridors of pairs that have the same `near` region.
    fn find(&self, [out, back]: &mut [Search<'_>; 2], pairs: &[Pair]) -> Result<Vec<Corridor>> {
        let limit = pairs.iter().map(|pair| pair.longest_way).fold(0.0, f64::max);
        out.run(self.coasts.of(pairs[0].near), &self.job, |arrival| arrival.length <= limit)?;
        let on_land = out.arrivals().filter(|arrival| arrival.is_land);
        let mut landings =
            memory::gather(on_land.map(|Arrival { at, .. }| (self.locator.region_at(at), at)))?;
        landings.sort_unstable();

        let corridors = pairs.iter().map(|pair| {
            self.job.advance(1)?;
            let first = landings.partition_point(|&(region, _)| region < pair.far);
            let last = landings.partition_point(|&(region, _)| region <= pair.far);
            let sources = memory::collect(landings[first..last].iter().map(|&(_, at)| at))?;
            self.corridor(out, back, &sources, pair)
        });
        corridors.collect()
    }

    fn corridor(
        &self,
        out: &Search<'_>,
        back: &mut Search<'_>,
        sources: &[At],
        pair: &Pair,
    ) -> Result<Corridor> {
        // Where lengths count cells, both searches count the cell at which they meet.
        let counted_twice = f64::from(self.terrain.counts_cells());
        let way =
            |at, length_back: f64| out.length_to(at).unwrap_or(f64::INFINITY) + length_back - counted_twice;
        back.run(sources, &self.job, |arrival| {
            !arrival.is_land && way(arrival.at, arrival.length) <= pair.longest_way
        })?;

        let mut found = memory::gather(back.arrivals().map(|Arrival { at, length, .. }| {
            let detour = way(at, length) - pair.length;
            (at, if detour > pair.length * ROUNDING { detour } else { 0.0 })
        }))?;
        found.sort_unstable_by_key(|&(at, _)| at);
        let cells = memory::collect(found.iter().map(|&(at, _)| at))?;
        let detours = memory::collect(found.into_iter().map(|(_, detour)| detour))?;

        let touches = |at: At| {
            let steps = (0..self.terrain.steps()).filter(|&step| self.terrain.allows(at, step));
            [pair.near, pair.far]
                .map(|region| steps.clone().any(|step| self.locator.region_at(at.step(step)) == region))
        };
        Ok(Corridor {
            neck: neck(&cells, self.terrain, touches, &self.job)?,
            area: area(self.geometry, &cells, |at| at.row),
            cells,
            detours,
        })
    }
}
