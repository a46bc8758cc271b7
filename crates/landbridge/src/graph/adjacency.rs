//! The links at each node of a graph, without those that can never matter.
//!
//! A link is useless if two other nodes each offer a way around it, of two shorter links and no longer in
//! all. Whichever node or link is removed, one of those ways is left. Its own links may be useless too, but
//! they are shorter, so replacing them in turn comes to an end. On a map this leaves about four links a node,
//! however far they reach.

use bytemuck::Zeroable;

use crate::support::control::Control;
use crate::support::error::Result;
use crate::support::job::{Job, pieces};
use crate::support::memory;

/// A link between two nodes, which are numbered from 0.
#[derive(Clone, Copy)]
pub(super) struct Link {
    pub(super) ends: [u32; 2],
    pub(super) length: f64,
    /// Its index in the caller's list.
    pub(super) origin: u32,
}

/// A link as one of its ends sees it.
#[derive(Clone, Copy, Zeroable)]
pub(super) struct Arc {
    pub(super) length: f64,
    pub(super) head: u32,
    pub(super) link: u32,
}

pub(super) struct Adjacency {
    pub(super) links: Vec<Link>,
    /// Node `n` has `arcs[starts[n]..starts[n + 1]]`, shortest first.
    arcs: Vec<Arc>,
    starts: Vec<usize>,
}

impl Adjacency {
    pub(super) fn new(node_count: usize, links: Vec<Link>) -> Result<Self> {
        let mut starts = memory::zeroed::<usize>(node_count + 1)?;
        links.iter().flat_map(|link| link.ends).for_each(|node| starts[node as usize] += 1);
        (0..node_count).for_each(|node| starts[node + 1] += starts[node]);
        // Each cursor moves back from the end of its node's arcs to their start.
        let mut arcs = memory::zeroed::<Arc>(2 * links.len())?;
        for (link, &Link { ends: [a, b], length, .. }) in (0..).zip(&links) {
            for (tail, head) in [(a, b), (b, a)] {
                starts[tail as usize] -= 1;
                arcs[starts[tail as usize]] = Arc { length, head, link };
            }
        }
        for range in starts.windows(2) {
            arcs[range[0]..range[1]].sort_unstable_by_key(|arc| (arc.length.to_bits(), arc.link));
        }
        Ok(Self { links, arcs, starts })
    }

    pub(super) fn node_count(&self) -> usize {
        self.starts.len() - 1
    }

    #[inline(always)]
    pub(super) fn arcs(&self, node: u32) -> &[Arc] {
        &self.arcs[self.starts[node as usize]..self.starts[node as usize + 1]]
    }

    pub(super) fn without_useless_links(&self, control: &Control) -> Result<Self> {
        let job = Job::new(control, "sifting links", self.node_count());
        let kept = job.map_with(pieces(0..self.node_count(), 1024), Vec::new, |lengths_to, nodes| {
            job.advance(nodes.len())?;
            memory::reserve(lengths_to, self.node_count() - lengths_to.len())?;
            lengths_to.resize(self.node_count(), f64::INFINITY);
            let mut kept = Vec::new();
            for node in nodes {
                self.keep_useful(node as u32, lengths_to, &mut kept)?;
            }
            Ok(kept)
        })?;
        Self::new(self.node_count(), memory::concat(kept)?)
    }

    /// Judges the links whose other end has fewer arcs than `node`, since those are the arcs that are scanned.
    /// `lengths_to` is infinite everywhere, before and after.
    fn keep_useful(&self, node: u32, lengths_to: &mut [f64], kept: &mut Vec<Link>) -> Result<()> {
        let arcs = self.arcs(node);
        arcs.iter().rev().for_each(|arc| lengths_to[arc.head as usize] = arc.length);
        for arc in arcs.iter().filter(|arc| (self.arcs(arc.head).len(), arc.head) < (arcs.len(), node)) {
            let last_legs = self.arcs(arc.head).iter().take_while(|leg| leg.length < arc.length);
            let mut ways_around = last_legs.filter(|leg| {
                let first_leg = lengths_to[leg.head as usize];
                first_leg < arc.length && first_leg + leg.length <= arc.length
            });
            let is_useless =
                ways_around.next().is_some_and(|first| ways_around.any(|way| way.head != first.head));
            if !is_useless {
                memory::push(kept, self.links[arc.link as usize])?;
            }
        }
        arcs.iter().for_each(|arc| lengths_to[arc.head as usize] = f64::INFINITY);
        Ok(())
    }
}
