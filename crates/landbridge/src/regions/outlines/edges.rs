//! The second pass of tracing: linking the sides of pieces into rings.
//!
//! A ring turns at every corner, so it is known from its *edges*, the stretches that run along a row line, each
//! with the edge that follows. The piece is on the left: a ring goes down the left side of a run and up its right
//! side. Going down the map, each run of the last row remembers its two loose ends, and hands them on to the runs
//! of its piece that it touches below. Those form chains, and every edge is at a chain's end or in one of its bays:
//!
//! ```text
//! above   ##########..####.
//!         >>   >>>  <<    <      the edges on the line between, and their directions
//! below   ..###...#########
//! ```
//!
//! Where a piece meets itself at a corner, the two runs count as touching. The ring then stays beside one gap, and
//! does not cross over to the gap on the other side of the corner, which gets a ring of its own. So no ring passes a
//! point twice. Two different pieces that meet at a corner have separate rings anyway.

use crate::grid::cell::At;
use crate::regions::outlines::pieces::RunSource;
use crate::regions::runs::{Run, touching_runs};
use landbridge_support::connectivity::Connectivity;
use landbridge_support::error::Result;
use landbridge_support::job::Job;
use landbridge_support::memory;

/// No edge: the link is not made yet, or the edge has been taken.
const NONE: u32 = u32::MAX;

#[derive(Clone, Copy)]
struct Edge {
    /// The corner at which it ends. It begins in the column in which the edge before it ends.
    end: At,
    next: u32,
}

/// An edge that may be the first of its ring in scan order. Every ring has at least one.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct RingStart {
    pub(super) piece: u32,
    pub(super) edge: u32,
}

/// The loose ends at the two sides of a run.
#[derive(Clone, Copy)]
struct Sides {
    /// The edge that leads into the left side.
    before_left: u32,
    /// The edge that the right side leads into.
    after_right: u32,
    /// Whether a chain has dealt with both.
    is_handed_on: bool,
}

impl Sides {
    const UNKNOWN: Self = Self { before_left: NONE, after_right: NONE, is_handed_on: false };
}

/// The runs of a row, with their pieces in place of their regions.
#[derive(Default)]
struct Row {
    runs: Vec<Run>,
    sides: Vec<Sides>,
}

/// The edges of all rings.
#[derive(Default)]
pub(super) struct Edges {
    edges: Vec<Edge>,
    starts: Vec<RingStart>,
}

impl Edges {
    pub(super) fn link(
        source: &RunSource<impl Iterator<Item = usize> + Clone, impl Fn(usize, &mut Vec<Run>)>,
        piece_of_run: &[u32],
        job: &Job<'_>,
    ) -> Result<Self> {
        let mut edges = Self::default();
        let mut pieces = piece_of_run.iter();
        let mut above = Row::default();
        let mut below = Row::default();
        let mut pairs = Vec::new();
        for row in source.rows.clone() {
            below.runs.clear();
            (source.list_runs)(row, &mut below.runs);
            below.runs.iter_mut().zip(&mut pieces).for_each(|(run, &piece)| run.region = piece);
            below.sides.clear();
            below.sides.resize(below.runs.len(), Sides::UNKNOWN);
            pairs.clear();
            touching_runs(&above.runs, &below.runs, Connectivity::Eight)
                .filter(|&(upper, lower)| above.runs[upper].region == below.runs[lower].region)
                .for_each(|pair| pairs.push(pair));

            let most = above.runs.len() + below.runs.len();
            memory::reserve(&mut edges.edges, most)?;
            memory::reserve(&mut edges.starts, most)?;
            // Two pieces cannot both meet themselves at one corner, so no chain is interrupted by another.
            for chain in pairs.chunk_by(|a, b| a.0 == b.0 || a.1 == b.1) {
                edges.link_chain(row as u32, chain, &above, &mut below);
                chain.iter().for_each(|&(upper, _)| above.sides[upper].is_handed_on = true);
            }
            edges.link_lone_runs(row as u32, &above, &mut below);
            std::mem::swap(&mut above, &mut below);
            job.advance(1)?;
        }
        Ok(edges)
    }

    /// Hands the loose ends of a chain's upper runs to its lower ones. Each pair of the chain, as indices of an
    /// upper and a lower run, shares a run with the next.
    fn link_chain(&mut self, row: u32, chain: &[(usize, usize)], above: &Row, below: &mut Row) {
        let (upper, lower) = chain[0];
        let mut before_left = above.sides[upper].before_left;
        if above.runs[upper].start != below.runs[lower].start {
            before_left = self.add_after(before_left, row, below.runs[lower].start, NONE);
        }
        below.sides[lower].before_left = before_left;

        for (&(left_upper, left_lower), &(upper, lower)) in chain.iter().zip(&chain[1..]) {
            if upper == left_upper {
                // A bay opens below: up one lower run, east, and down the next. It may close into a hole.
                let edge = self.add_start(below.runs[lower].region, row, below.runs[lower].start);
                below.sides[left_lower].after_right = edge;
                below.sides[lower].before_left = edge;
            } else {
                // A bay ends: down one upper run, west, and up the one before.
                let next = above.sides[left_upper].after_right;
                self.add_after(above.sides[upper].before_left, row, above.runs[left_upper].end, next);
            }
        }

        let (upper, lower) = chain[chain.len() - 1];
        let mut after_right = above.sides[upper].after_right;
        if above.runs[upper].end != below.runs[lower].end {
            after_right = self.add(row, above.runs[upper].end, after_right);
        }
        below.sides[lower].after_right = after_right;
    }

    /// Closes the upper runs that are in no chain with a bottom edge, and opens such lower ones with a top edge.
    fn link_lone_runs(&mut self, row: u32, above: &Row, below: &mut Row) {
        for (run, sides) in above.runs.iter().zip(&above.sides) {
            if !sides.is_handed_on {
                self.add_after(sides.before_left, row, run.end, sides.after_right);
            }
        }
        for (run, sides) in below.runs.iter().zip(&mut below.sides) {
            if sides.before_left == NONE {
                let edge = self.add_start(run.region, row, run.start);
                sides.before_left = edge;
                sides.after_right = edge;
            }
        }
    }

    fn add(&mut self, row: u32, col: u32, next: u32) -> u32 {
        self.edges.push(Edge { end: At { row, col }, next });
        self.edges.len() as u32 - 1
    }

    fn add_after(&mut self, previous: u32, row: u32, col: u32, next: u32) -> u32 {
        let edge = self.add(row, col, next);
        self.edges[previous as usize].next = edge;
        edge
    }

    /// Adds an edge whose ends both lead downwards, as those of the highest edge of a ring do.
    fn add_start(&mut self, piece: u32, row: u32, col: u32) -> u32 {
        let edge = self.add(row, col, NONE);
        self.starts.push(RingStart { piece, edge });
        edge
    }

    pub(super) fn len(&self) -> usize {
        self.edges.len()
    }

    pub(super) fn take_starts(&mut self) -> Vec<RingStart> {
        std::mem::take(&mut self.starts)
    }

    /// Appends the ends of the edges of the ring through `edge`, unless it has been taken, and says if it did.
    pub(super) fn take_ring(&mut self, mut edge: u32, corners: &mut Vec<At>) -> bool {
        let earlier = corners.len();
        while let Edge { end, next } = &mut self.edges[edge as usize]
            && *next != NONE
        {
            corners.push(*end);
            edge = std::mem::replace(next, NONE);
        }
        corners.len() > earlier
    }
}
