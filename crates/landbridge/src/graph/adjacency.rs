//! The links at each node of a graph, without those that can never matter.
//!
//! A *way around* a link is two shorter links through one other node, no longer in all. A link with one is not
//! needed for any shortest path. A link with two, through different nodes, is not needed after any removal
//! either, since one of them is left. A way's own links may be dropped too, but they are shorter, so replacing
//! them in turn comes to an end. On a map this leaves three or four links a node, however far they reach.

use bytemuck::Zeroable;

use landbridge_support::control::Control;
use landbridge_support::error::Result;
use landbridge_support::job::{Job, pieces};
use landbridge_support::memory;

/// A link between two nodes, which are numbered from 0.
#[derive(Clone, Copy)]
pub(crate) struct Link {
    pub(crate) ends: [u32; 2],
    pub(crate) length: f64,
    /// The link's arcs know it by this number.
    pub(crate) id: u32,
}

/// A link as one of its ends sees it.
#[derive(Clone, Copy, Zeroable)]
pub(crate) struct Arc {
    pub(crate) length: f64,
    pub(crate) head: u32,
    pub(crate) link: u32,
}

pub(crate) struct Adjacency {
    /// Node `n` has `arcs[starts[n]..starts[n + 1]]`, shortest first.
    arcs: Vec<Arc>,
    starts: Vec<usize>,
}

impl Adjacency {
    pub(crate) fn new(node_count: usize, links: &[Link]) -> Result<Self> {
        let mut starts = memory::zeroed::<usize>(node_count + 1)?;
        links.iter().flat_map(|link| link.ends).for_each(|node| starts[node as usize] += 1);
        (0..node_count).for_each(|node| starts[node + 1] += starts[node]);
        // Each cursor moves back from the end of its node's arcs to their start.
        let mut arcs = memory::zeroed::<Arc>(2 * links.len())?;
        for &Link { ends: [a, b], length, id: link } in links {
            for (tail, head) in [(a, b), (b, a)] {
                starts[tail as usize] -= 1;
                arcs[starts[tail as usize]] = Arc { length, head, link };
            }
        }
        for range in starts.windows(2) {
            arcs[range[0]..range[1]].sort_unstable_by_key(|arc| (arc.length.to_bits(), arc.link));
        }
        Ok(Self { arcs, starts })
    }

    pub(crate) fn node_count(&self) -> usize {
        self.starts.len() - 1
    }

    pub(crate) fn link_count(&self) -> usize {
        self.arcs.len() / 2
    }

    #[inline(always)]
    pub(crate) fn arcs(&self, node: u32) -> &[Arc] {
        &self.arcs[self.starts[node as usize]..self.starts[node as usize + 1]]
    }

    /// The links that are needed while at most so many nodes or links are removed: 0 or 1.
    pub(crate) fn needed_links(&self, removals: usize, control: &Control) -> Result<Vec<Link>> {
        let job = Job::new(control, "sifting links", self.node_count());
        let kept = job.map_with(pieces(0..self.node_count(), 1024), Vec::new, |lengths_to, nodes| {
            job.advance(nodes.len())?;
            memory::reserve(lengths_to, self.node_count() - lengths_to.len())?;
            lengths_to.resize(self.node_count(), f64::INFINITY);
            let mut kept = Vec::new();
            for node in nodes {
                self.keep_needed(node as u32, removals, lengths_to, &mut kept)?;
            }
            Ok(kept)
        })?;
        memory::concat(kept)
    }

    /// Judges the links whose other end has fewer arcs than `node`, since that end's arcs are scanned for each.
    /// `lengths_to` is infinite everywhere, before and after.
    fn keep_needed(
        &self,
        node: u32,
        removals: usize,
        lengths_to: &mut [f64],
        kept: &mut Vec<Link>,
    ) -> Result<()> {
        let arcs = self.arcs(node);
        arcs.iter().rev().for_each(|arc| lengths_to[arc.head as usize] = arc.length);
        for arc in arcs.iter().filter(|arc| (self.arcs(arc.head).len(), arc.head) < (arcs.len(), node)) {
            let last_legs = self.arcs(arc.head).iter().take_while(|leg| leg.length < arc.length);
            let mut ways_around = last_legs.filter(|leg| {
                let first_leg = lengths_to[leg.head as usize];
                first_leg < arc.length && first_leg + leg.length <= arc.length
            });
            let is_needless = ways_around
                .next()
                .is_some_and(|first| removals == 0 || ways_around.any(|way| way.head != first.head));
            if !is_needless {
                memory::push(kept, Link { ends: [node, arc.head], length: arc.length, id: arc.link })?;
            }
        }
        arcs.iter().for_each(|arc| lengths_to[arc.head as usize] = f64::INFINITY);
        Ok(())
    }
}
