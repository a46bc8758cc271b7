//! Bridges from one sweep down the map, which remembers only the last land in each column.
//!
//! The plain algorithm is Kruskal's: list every bridge, sort them by length, and take each that joins two
//! groups. The sweep lists few enough for that to be quick:
//!
//! - [`straight`] offers the runs of gap, in a row or a column, that have land at both ends. Those are all
//!   the bridges of the `Straight` route.
//! - [`corners`] adds the bent bridges that the `Path` route can need, with connectivity 4 and nothing
//!   blocked.
//! - [`kruskal`] sorts what is offered, and chooses.
//!
//! Threads sweep strips of rows, each from the [`columns`] as they are at its top. What they offer is taken
//! in the order of the strips, so it is just what one thread would offer.

mod candidates;
mod columns;
mod corners;
mod kruskal;
mod marked;
mod recent;
mod recent_lanes;
mod rows;
mod straight;
#[cfg(test)]
mod tests;

use std::cmp::Ordering;

use crate::bridges::forest::{Forest, Goal};
use crate::bridges::link_count::LinkCount;
use crate::bridges::link_list::LinkList;
use crate::bridges::options::BridgeOptions;
use crate::bridges::span::Span;
use crate::bridges::sweep::candidates::{Candidate, Lengths};
use crate::bridges::sweep::kruskal::Kruskal;
use crate::bridges::sweep::recent::Recent;
use crate::bridges::sweep::rows::{sweep_in_order, sweep_in_parallel};
use crate::regions::Regions;
use landbridge_support::error::Result;

/// Grows the forest of the `Straight` route.
pub(super) fn grow_straight(regions: &Regions, min_length: u64, forest: &mut Forest) -> Result<()> {
    grow::<false>(regions, Lengths::new(min_length, forest.max_length), forest)
}

/// Grows the forest of the `Path` route, with connectivity 4 and nothing blocked.
pub(super) fn grow_bent(regions: &Regions, forest: &mut Forest) -> Result<()> {
    grow::<true>(regions, Lengths::new(1, forest.max_length), forest)
}

fn grow<const BENDS: bool>(regions: &Regions, lengths: Lengths, forest: &mut Forest) -> Result<()> {
    if forest.goal == Goal::Shortest {
        if let Some(candidate) = shortest::<BENDS>(regions, lengths)? {
            forest.join(candidate.span());
        }
        return Ok(());
    }
    let mut kruskal = Kruskal::new(regions, forest, lengths);
    sweep_in_parallel::<BENDS>(regions, lengths, |candidates| kruskal.add(candidates))?;
    kruskal.finish()
}

/// The first of the shortest bridges. On most maps the first few rows have one that nothing can beat.
fn shortest<const BENDS: bool>(regions: &Regions, lengths: Lengths) -> Result<Option<Candidate>> {
    let mut shortest = None;
    sweep_in_order::<BENDS>(regions, lengths, |candidates, lengths| {
        if let Some(&candidate) = candidates.iter().min_by_key(|candidate| candidate.length) {
            shortest = Some(candidate);
            lengths.greatest = candidate.length - 1;
        }
        Ok(())
    })?;
    Ok(shortest)
}

/// The shortest `Straight` bridge of each pair of regions that has one.
pub(super) fn links(regions: &Regions, options: &BridgeOptions, count: &LinkCount) -> Result<Vec<Span>> {
    regions.refuse_given("the straight route")?;
    let lengths = Lengths::new(options.min_length.unwrap_or(1), options.greatest_length());
    let mut list = LinkList::new(count, by_length);
    let mut recent = Recent::default();
    sweep_in_parallel::<false>(regions, lengths, |candidates| {
        for span in candidates.iter().filter(|candidate| recent.improves(candidate)).map(Candidate::span) {
            list.add(&[if span.from < span.to { span } else { span.reversed() }])?;
        }
        Ok(())
    })?;
    list.finish()
}

/// Orders bridges by length, and then by ends, so that no two are equal.
fn by_length(a: &Span, b: &Span) -> Ordering {
    a.length.total_cmp(&b.length).then((a.start, a.end).cmp(&(b.start, b.end)))
}
