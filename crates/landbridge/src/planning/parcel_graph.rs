//! A habitat graph in which some nodes exist only if their candidate is chosen.

use std::ops::Range;

use landbridge_support::error::Result;
use landbridge_support::{memory, union_find};

use crate::graph::adjacency::{Adjacency, Link};

/// The owner of the nodes that exist whatever is chosen. Any other owner is a candidate, numbered from 0.
pub(super) const LAND: u32 = u32::MAX;

/// What becomes of a candidate.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Fate {
    Chosen,
    Undecided,
    Rejected,
}

impl Fate {
    /// The fate of a candidate once the plan is settled.
    pub(super) fn chosen_if(is_chosen: bool) -> Self {
        if is_chosen { Self::Chosen } else { Self::Rejected }
    }

    /// The owner that a node has once its candidate has met its fate, or `None` if the node is gone.
    pub(super) fn of_owner(owner: u32, fate: impl Fn(u32) -> Self) -> Option<u32> {
        match if owner == LAND { Self::Chosen } else { fate(owner) } {
            Self::Chosen => Some(LAND),
            Self::Undecided => Some(owner),
            Self::Rejected => None,
        }
    }
}

/// The land comes first among the nodes, and then the *pieces* of each undecided candidate in turn. Lengths are
/// scaled so that a link's reach is `exp(-length)`.
pub(super) struct ParcelGraph {
    pub(super) weights: Vec<f64>,
    pub(super) owners: Vec<u32>,
    pub(super) land_count: usize,
    pub(super) links: Adjacency,
}

impl ParcelGraph {
    /// The graph of some nodes once their candidates have met their fates. Land that touches becomes one node.
    pub(super) fn new(
        weights: &[f64],
        owners: &[u32],
        mut links: Vec<Link>,
        fate: impl Fn(u32) -> Fate,
    ) -> Result<Self> {
        let owners = memory::collect(owners.iter().map(|&owner| Fate::of_owner(owner, &fate)))?;
        links.retain(|link| link.ends.iter().all(|&end| owners[end as usize].is_some()));
        let mut roots = union_find::singletons(owners.len())?;
        for &Link { ends: [a, b], length, .. } in &links {
            if length == 0.0 && owners[a as usize] == owners[b as usize] {
                union_find::union(&mut roots, a, b);
            }
        }
        union_find::flatten(&mut roots);

        let nodes = owners.iter().zip(&roots).zip(0..).filter(|&((_, &root), node)| root == node);
        let mut nodes = memory::gather(nodes.filter_map(|((&owner, _), node)| Some((owner?, node))))?;
        nodes.sort_unstable_by_key(|&(owner, node)| (owner.wrapping_add(1), node));
        let mut numbers = memory::zeroed::<u32>(owners.len())?;
        (0..).zip(&nodes).for_each(|(number, &(_, node))| numbers[node as usize] = number);
        let number_of = |node: u32| numbers[roots[node as usize] as usize];

        let mut merged = memory::zeroed::<f64>(nodes.len())?;
        for ((node, weight), _) in (0..).zip(weights).zip(&owners).filter(|(_, owner)| owner.is_some()) {
            merged[number_of(node) as usize] += weight;
        }
        links.iter_mut().for_each(|link| link.ends = link.ends.map(number_of));
        let owners = memory::collect(nodes.iter().map(|&(owner, _)| owner))?;
        Ok(Self {
            weights: merged,
            land_count: owners.partition_point(|&owner| owner == LAND),
            links: Adjacency::new(owners.len(), &needed_links(links, &owners)?)?,
            owners,
        })
    }

    /// The graph once more of its candidates have been decided.
    pub(super) fn with(&self, fate: impl Fn(u32) -> Fate) -> Result<Self> {
        let links = (0..self.owners.len() as u32).flat_map(|node| {
            let later = self.links.arcs(node).iter().filter(move |arc| arc.head > node);
            later.map(move |arc| link(node, arc.head, arc.length))
        });
        Self::new(&self.weights, &self.owners, memory::gather(links)?, fate)
    }

    /// The nodes of a candidate.
    pub(super) fn pieces_of(&self, candidate: u32) -> Range<usize> {
        let pieces = &self.owners[self.land_count..];
        let first_of = |candidate| self.land_count + pieces.partition_point(|&owner| owner < candidate);
        first_of(candidate)..first_of(candidate + 1)
    }

    /// The *ports* of some pieces: the land that they have links to, rising.
    pub(super) fn ports_of(&self, pieces: Range<usize>) -> Vec<u32> {
        let heads = pieces.flat_map(|piece| self.links.arcs(piece as u32)).map(|arc| arc.head);
        let mut ports: Vec<_> = heads.filter(|&head| (head as usize) < self.land_count).collect();
        ports.sort_unstable();
        ports.dedup();
        ports
    }
}

pub(super) fn link(from: u32, to: u32, length: f64) -> Link {
    Link { ends: [from, to], length, id: 0 }
}

/// The shortest link of each pair, unless it has a way around: two shorter links, no longer in all, through a node
/// that exists whenever the link's own ends do.
pub(super) fn needed_links(mut links: Vec<Link>, owners: &[u32]) -> Result<Vec<Link>> {
    links.retain(|link| link.ends[0] != link.ends[1]);
    links.iter_mut().for_each(|link| link.ends.sort_unstable());
    links.sort_unstable_by_key(|link| (link.ends, link.length.to_bits()));
    links.dedup_by_key(|link| link.ends);
    let graph = Adjacency::new(owners.len(), &links)?;
    links.clear();

    let mut lengths_to = memory::collect(owners.iter().map(|_| f64::INFINITY))?;
    for node in 0..owners.len() as u32 {
        let arcs = graph.arcs(node);
        arcs.iter().for_each(|arc| lengths_to[arc.head as usize] = arc.length);
        // A link is judged from the end with more arcs, since the other end's are scanned.
        for arc in arcs.iter().filter(|arc| (graph.arcs(arc.head).len(), arc.head) < (arcs.len(), node)) {
            let present = [LAND, owners[node as usize], owners[arc.head as usize]];
            let mut last_legs = graph.arcs(arc.head).iter().take_while(|leg| leg.length < arc.length);
            let has_way_around = last_legs.any(|leg| {
                let first_leg = lengths_to[leg.head as usize];
                first_leg < arc.length
                    && first_leg + leg.length <= arc.length
                    && present.contains(&owners[leg.head as usize])
            });
            if !has_way_around {
                links.push(link(node, arc.head, arc.length));
            }
        }
        arcs.iter().for_each(|arc| lengths_to[arc.head as usize] = f64::INFINITY);
    }
    links.shrink_to_fit();
    Ok(links)
}
