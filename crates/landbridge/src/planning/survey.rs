//! The graphs of a map's parts.
//!
//! The links between candidates grow with the square of their number, and a candidate's own score needs none of
//! them. So many candidates are taken in batches, each spread over the whole map, and the search gets only as many of
//! the links between them as it can use.

use landbridge_support::error::Result;
use landbridge_support::job::Job;
use landbridge_support::memory;

use crate::bridges::options::BridgeOptions;
use crate::graph::adjacency::Link;
use crate::planning::gains::losses;
use crate::planning::options::Limits;
use crate::planning::parcel_graph::{Fate, LAND, ParcelGraph, needed_links};
use crate::planning::parts::Parts;

pub(super) struct Survey<'a> {
    pub(super) parts: Parts<'a>,
    pub(super) candidate_count: usize,
    pub(super) bridges: &'a BridgeOptions,
    pub(super) max_length: f64,
    /// The logarithm of a reach falls at this rate with length.
    pub(super) decay: f64,
    pub(super) limits: Limits,
}

/// Which links between two candidates a graph is to hold.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum CrossLinks {
    Unneeded,
    Shortest,
    All,
}

impl Survey<'_> {
    /// The graph in which the `candidates`, which rise, are undecided and the others rejected; and whether it has
    /// all the links between them.
    pub(super) fn graph_of(&self, candidates: &[u32], wanted: CrossLinks) -> Result<(ParcelGraph, bool)> {
        let owners = &self.parts.owners;
        let batches =
            if wanted == CrossLinks::All { vec![candidates.to_vec()] } else { self.batches(candidates) };
        let is_cross = |link: &Link| {
            let [a, b] = link.ends.map(|end| owners[end as usize]);
            a != b && a.max(b) != LAND
        };
        let (mut links, mut cross_count) = (Vec::new(), 0);
        for batch in &batches {
            let mut found = self.links(undecided(batch, |_| Fate::Rejected), self.max_length)?;
            if batches.len() > 1 {
                // A batch holds its share of the candidates, and the square of that share of their pairs.
                cross_count += batches.len() * found.iter().filter(|link| is_cross(link)).count();
                found.retain(|link| !is_cross(link));
                found = needed_links(found, owners)?;
            }
            links = memory::concat(vec![found, links])?;
        }
        let fate = undecided(candidates, |_| Fate::Rejected);
        let mut has_all_links = batches.len() == 1;
        if !has_all_links && wanted == CrossLinks::Shortest {
            let share = (self.limits.search_links / cross_count as f64).sqrt().min(1.0);
            // With no greatest length, the count says nothing of how short the links must be.
            let length =
                if share < 1.0 { share * self.max_length.min(10.0 / self.decay) } else { self.max_length };
            memory::append(&mut links, &needed_links(self.links(&fate, length)?, owners)?)?;
            has_all_links = share == 1.0;
        }
        Ok((ParcelGraph::new(&self.parts.weights, owners, links, fate)?, has_all_links))
    }

    /// The numerator with the candidates `chosen`, which rise, and what it loses without each, by candidate.
    pub(super) fn losses_of(&self, chosen: &[u32]) -> Result<(f64, Vec<f64>)> {
        let control = self.parts.map.control();
        let (mut numerator, mut all_losses) = (None, memory::zeroed(self.candidate_count)?);
        for batch in self.batches(chosen) {
            let fate = undecided(&batch, |other| Fate::chosen_if(chosen.binary_search(&other).is_ok()));
            let links = self.links(&fate, self.max_length)?;
            let graph = ParcelGraph::new(&self.parts.weights, &self.parts.owners, links, fate)?;
            let whole = match numerator {
                Some(whole) => whole,
                None => *numerator.insert(graph.numerator_with(&batch, control)?),
            };
            let job = Job::new(control, "scoring candidates", batch.len());
            for (&candidate, loss) in batch.iter().zip(losses(&graph, &batch, whole, &job)?) {
                all_losses[candidate as usize] = loss;
            }
        }
        Ok((numerator.unwrap_or(0.0), all_losses))
    }

    /// Deals the candidates into one batch or more. The land's own links are found again for each, so a batch has
    /// at least as many pieces as the map has regions.
    fn batches(&self, candidates: &[u32]) -> Vec<Vec<u32>> {
        let pieces = self.parts.owners.iter().filter(|owner| candidates.binary_search(owner).is_ok()).count();
        let size = self.limits.batch_pieces.max(self.parts.map.count() as usize);
        let count = pieces.div_ceil(size).min(candidates.len()).max(1);
        (0..count).map(|first| candidates.iter().copied().skip(first).step_by(count).collect()).collect()
    }

    fn links(&self, fate: impl Fn(u32) -> Fate, max_length: f64) -> Result<Vec<Link>> {
        let mut links = self.parts.links(fate, &self.bridges.clone().max_length(max_length))?;
        links.iter_mut().for_each(|link| link.length *= self.decay);
        Ok(links)
    }
}

/// The fates with which `candidates`, which rise, are undecided.
fn undecided(candidates: &[u32], others: impl Fn(u32) -> Fate) -> impl Fn(u32) -> Fate {
    move |candidate| {
        candidates.binary_search(&candidate).map_or_else(|_| others(candidate), |_| Fate::Undecided)
    }
}
