//! The `Path` route in general: a breadth-first search from all regions at once.
//!
//! The cells of ring *k* are *k* steps from land. Two of them that meet make a bridge of 2*k* cells, and one
//! that meets ring *k* + 1 makes a bridge of 2*k* + 1, so bridges turn up in order of length and the search
//! ends as soon as the forest is complete.

use std::hint::select_unpredictable;

use crate::bridges::bridge::CellLists;
use crate::bridges::flood::{Claim, Flood, Meeting};
use crate::bridges::forest::Forest;
use crate::grid::cell::At;
use crate::regions::Regions;
use crate::support::connectivity::Connectivity;
use crate::support::error::Result;
use crate::support::job::Job;
use crate::support::{bits, memory};

/// Cells with their regions.
type Ring = Vec<(At, u32)>;

pub(in crate::bridges) fn grow(regions: &Regions, forest: &mut Forest) -> Result<CellLists> {
    let mut flood = Flood::new(&regions.grid, forest)?;
    match regions.connectivity() {
        Connectivity::Four => search::<4>(regions, &mut flood)?,
        Connectivity::Eight => search::<8>(regions, &mut flood)?,
    }
    Ok(flood.cells)
}

fn search<const STEPS: usize>(regions: &Regions, flood: &mut Flood<'_>) -> Result<()> {
    let (mut ring, mut next) = (first_ring::<STEPS>(regions, flood)?, Ring::new());
    let mut longer = Vec::new();
    let job = Job::new(regions.control(), "finding bridges", flood.gaps.count);
    for distance in 1u64.. {
        let length = 2.0 * distance as f64;
        if length > flood.forest.max_length || !has_two_groups(&ring, flood.forest) {
            break;
        }
        for cells in ring.chunks(1 << 14) {
            job.advance(cells.len())?;
            memory::reserve(&mut next, cells.len() * STEPS)?;
            regions.control().isa.run(
                #[inline(always)]
                |_| advance::<STEPS>(flood, cells, distance, &mut next, &mut longer),
            )?;
            if flood.forest.is_complete() {
                return Ok(());
            }
        }
        longer.drain(..).try_for_each(|meeting| flood.join(meeting, length + 1.0))?;
        std::mem::swap(&mut ring, &mut next);
        next.clear();
    }
    Ok(())
}

/// Claims the shore, and builds the bridges of one cell.
fn first_ring<const STEPS: usize>(regions: &Regions, flood: &mut Flood<'_>) -> Result<Ring> {
    let mut ring = Ring::new();
    flood.seed(
        regions,
        #[inline(always)]
        |flood, at, gap, around| {
            let touched: [u32; STEPS] = std::array::from_fn(|step| around.neighbour(at.col as usize, step));
            let step_back = steps_where(touched, |other| other != 0).trailing_zeros() as usize;
            let region = touched[step_back];
            flood.claims[gap] = Claim::new(region, step_back, true);
            for step in bits::ones(steps_where(touched, |other| (other != 0) & (other != region))) {
                flood.join(Meeting { cells: [at, at.step(step)], regions: [region, touched[step]] }, 1.0)?;
            }
            memory::push(&mut ring, (at, region))
        },
    )?;
    Ok(ring)
}

/// Claims the free neighbours of `cells` for the `next` ring. A claim's flag says that its ring is odd.
#[inline(always)]
fn advance<const STEPS: usize>(
    flood: &mut Flood<'_>,
    cells: &[(At, u32)],
    distance: u64,
    next: &mut Ring,
    longer: &mut Vec<Meeting>,
) -> Result<()> {
    let is_odd = distance % 2 == 1;
    for &(at, region) in cells {
        // All the neighbours are looked at before any is acted on, so that their cache misses overlap.
        let (mut gaps, mut owners) = ([0; STEPS], [0; STEPS]);
        for step in 0..STEPS {
            let is_gap;
            (is_gap, gaps[step]) = flood.gaps.probe(at.step(step));
            owners[step] = select_unpredictable(is_gap, flood.claims[gaps[step]].region, region);
        }
        for step in bits::ones(steps_where(owners, |owner| owner == 0)) {
            flood.claims[gaps[step]] = Claim::new(region, step ^ 1, !is_odd);
            next.push((at.step(step), region));
        }
        for step in bits::ones(steps_where(owners, |owner| (owner != 0) & (owner != region))) {
            if flood.forest.are_apart(region, owners[step]) {
                let meeting = Meeting { cells: [at, at.step(step)], regions: [region, owners[step]] };
                if flood.claims[gaps[step]].flag() == is_odd {
                    flood.join(meeting, 2.0 * distance as f64)?;
                } else {
                    memory::push(longer, meeting)?;
                }
            }
        }
    }
    Ok(())
}

/// A bit for each step whose region passes the test.
#[inline(always)]
fn steps_where<const STEPS: usize>(regions: [u32; STEPS], test: impl Fn(u32) -> bool) -> u64 {
    (0..STEPS).fold(0, |steps, step| steps | u64::from(test(regions[step])) << step)
}

/// Once a single group is left searching, nothing more can meet.
fn has_two_groups(ring: &Ring, forest: &mut Forest) -> bool {
    !forest.is_complete() && ring.iter().any(|&(_, region)| forest.are_apart(region, ring[0].1))
}
