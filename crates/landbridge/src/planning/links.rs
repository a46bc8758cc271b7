//! The links among a map's parts, measured once for every choice of candidates.
//!
//! A link is measured as if its two ends were land and no other candidate were. It may then lead over a third
//! candidate that is later chosen, but the two links through that one are shorter in all. So the shortest ways in the
//! graph of any choice are those of the map with that choice made.

use landbridge_support::error::Result;
use landbridge_support::job::Job;
use landbridge_support::{memory, union_find};
use rustc_hash::FxHashMap;

use crate::bridges::flood::search::Search;
use crate::bridges::options::{BridgeOptions, Route};
use crate::graph::adjacency::Link;
use crate::graph::habitat::triples;
use crate::grid::Grid;
use crate::grid::cell::{At, Cell};
use crate::planning::parcel_graph::{Fate, LAND, link};
use crate::planning::parts::Parts;
use crate::regions::Regions;
use crate::regions::locator::Locator;
use crate::terrain::Terrain;

impl Parts<'_> {
    /// The links among the parts that are not rejected, with the joints as links of the length 0.
    pub(super) fn links(&self, fate: impl Fn(u32) -> Fate, bridges: &BridgeOptions) -> Result<Vec<Link>> {
        let owners = memory::collect(self.owners.iter().map(|&owner| Fate::of_owner(owner, &fate)))?;
        let mut links = Vec::new();
        // Joined land is searched from as one region, whose id is its first part's number from 1.
        let mut roots = union_find::singletons(owners.len())?;
        for &[a, b] in &self.joints {
            if let (Some(first), Some(second)) = (owners[a as usize], owners[b as usize]) {
                memory::push(&mut links, link(a, b, 0.0))?;
                if first == second {
                    union_find::union(&mut roots, a, b);
                }
            }
        }
        union_find::flatten(&mut roots);
        let all = self.regions(|part| owners[part].map_or(0, |_| roots[part] + 1))?;
        let land = || self.regions(|part| if owners[part] == Some(LAND) { roots[part] + 1 } else { 0 });
        match bridges.route {
            Route::Edge | Route::Euclidean => append(&mut links, &all, triples(&all.links(bridges)?))?,
            Route::Straight => {
                append(&mut links, &all, straight_links(&all, land()?.grid(), bridges)?.into_iter())?
            }
            Route::Path | Route::Ground | Route::Cost => {
                let land = land()?;
                append(&mut links, &land, triples(&land.links(bridges)?))?;
                let is_piece = |region| owners[part_of(&all, region) as usize] != Some(LAND);
                append(
                    &mut links,
                    &all,
                    flooded_links(&all, is_piece, &bridges.terrain(&land)?, bridges)?.into_iter(),
                )?;
            }
        }
        Ok(links)
    }
}

type Triple = (u32, u32, f64);

fn part_of(regions: &Regions, region: u32) -> u32 {
    regions.given_ids().map_or(region, |ids| ids[region as usize - 1]) - 1
}

fn append(
    links: &mut Vec<Link>,
    regions: &Regions,
    found: impl ExactSizeIterator<Item = Triple>,
) -> Result<()> {
    memory::extend(
        links,
        found.map(|(from, to, length)| link(part_of(regions, from), part_of(regions, to), length)),
    )
}

/// Calls `visit` with each land cell and its region.
fn visit_cells(regions: &Regions, mut visit: impl FnMut(u32, At) -> Result<()>) -> Result<()> {
    let job = Job::new(regions.control(), "finding links", regions.grid.rows());
    let mut runs = Vec::new();
    for row in 0..regions.grid.rows() {
        job.advance(1)?;
        regions.list_runs(row, &mut runs);
        for run in runs.drain(..) {
            (run.start..run.end).try_for_each(|col| visit(run.region, At::new(row, col as usize)))?;
        }
    }
    Ok(())
}

/// Floods from each piece among `all` the parts, over a `terrain` on which pieces are not land. The last step of a
/// link is taken here, since it enters its end as land.
fn flooded_links(
    all: &Regions,
    is_piece: impl Fn(u32) -> bool + Sync,
    terrain: &Terrain,
    bridges: &BridgeOptions,
) -> Result<Vec<Triple>> {
    let mut cells = memory::collect((0..all.count() + 1).map(|_| Vec::new()))?;
    visit_cells(
        all,
        |region, at| if is_piece(region) { memory::push(&mut cells[region as usize], at) } else { Ok(()) },
    )?;
    let pieces = memory::gather((1..=all.count()).filter(|&region| is_piece(region)))?;
    let (locator, max_length) = (Locator::new(all)?, bridges.greatest_length());
    let job = Job::new(all.control(), "finding links", pieces.len());
    let found = job.map_with(
        pieces.into_iter(),
        || Search::new(terrain),
        |search, piece| {
            job.advance(1)?;
            let sources = &cells[piece as usize];
            let cell_at =
                |at| if locator.region_at(at) == piece { Some(Cell::Land) } else { terrain.grid.at(at) };
            search.run_over(cell_at, sources, &job, |arrival| {
                !arrival.is_land && arrival.length <= max_length
            })?;

            let last_cost = |at| if terrain.counts_cells() { 0.0 } else { terrain.cost_at(at) };
            let reached =
                search.arrivals().map(|arrival| (arrival.at, arrival.length, last_cost(arrival.at)));
            let mut shortest = FxHashMap::<u32, f64>::default();
            for (at, length, cost) in sources.iter().map(|&at| (at, 0.0, 0.0)).chain(reached) {
                for step in 0..terrain.steps() {
                    let other = locator.region_at(at.step(step));
                    // Both of two pieces would find their link, so only the earlier keeps it.
                    if other != 0 && (other > piece || !is_piece(other)) && terrain.allows(at, step) {
                        let known = shortest.entry(other).or_insert(f64::INFINITY);
                        *known = known.min(length + terrain.half_steps(at.row)[step] * cost);
                    }
                }
            }
            let within = shortest.into_iter().filter(|&(_, length)| length <= max_length);
            memory::gather(within.map(|(other, length)| (piece, other, length)))
        },
    )?;
    memory::concat(found)
}

/// Walks down and to the right from `all` the parts, over the gap of a map on which pieces are not land.
fn straight_links(all: &Regions, ground: &Grid, bridges: &BridgeOptions) -> Result<Vec<Triple>> {
    const DOWN: usize = 1;
    const RIGHT: usize = 3;
    let (locator, max_length) = (Locator::new(all)?, bridges.greatest_length());
    let mut shortest = FxHashMap::<[u32; 2], f64>::default();
    visit_cells(all, |region, start| {
        for step in [DOWN, RIGHT] {
            let (mut at, mut length) = (start.step(step), 1.0);
            while length <= max_length && ground.at(at) == Some(Cell::Gap) && locator.region_at(at) != region
            {
                at = at.step(step);
                if let other @ 1.. = locator.region_at(at) {
                    memory::reserve_entry(&mut shortest)?;
                    let known = shortest.entry([region, other]).or_insert(length);
                    *known = known.min(length);
                }
                length += 1.0;
            }
        }
        Ok(())
    })?;
    memory::collect(shortest.into_iter().map(|([from, to], length)| (from, to, length)))
}
