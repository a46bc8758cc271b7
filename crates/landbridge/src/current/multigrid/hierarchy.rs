//! Building the levels. Each is the one before with the nodes of every aggregate soldered together.

use std::ops::Range;

use landbridge_support::control::Control;
use landbridge_support::error::Result;
use landbridge_support::job::{Job, pieces};
use landbridge_support::memory;

use crate::current::circuit::Circuit;
use crate::current::multigrid::aggregate::{Neighbours, aggregate_band};
use crate::current::multigrid::graph::{Graph, Node};
use crate::current::multigrid::level::{Band, GROUND, Level, Seam, Wiring};

/// A band of this many nodes is worth a thread.
const BAND_NODES: usize = 1 << 16;
/// With fewer rows in a band, too many edges would be seams.
const LEAST_BAND_ROWS: usize = 64;

/// The grid and the levels below it. The last has nothing but ground.
pub(in crate::current) struct Hierarchy<'a> {
    pub(super) finest: Level<&'a Circuit>,
    pub(super) coarser: Vec<Level<Graph>>,
}

impl<'a> Hierarchy<'a> {
    /// `held` are the nodes whose voltages are given. Every other node must be joined to one of them, or to none.
    pub(in crate::current) fn new(
        circuit: &'a Circuit,
        held: impl Iterator<Item = Range<usize>>,
        control: &Control,
    ) -> Result<Self> {
        let job = &Job::new(control, "preparing the circuit", 1);
        let mut finest = finest_level(circuit, held, control)?;
        let mut coarser = vec![coarsen(&mut finest, job)?];
        while let Some(last) =
            coarser.last_mut().filter(|last| last.inverse.iter().any(|&inverse| inverse > 0.0))
        {
            let next = coarsen(last, job)?;
            coarser.push(next);
        }
        Ok(Self { finest, coarser })
    }
}

fn finest_level<'a>(
    circuit: &'a Circuit,
    held: impl Iterator<Item = Range<usize>>,
    control: &Control,
) -> Result<Level<&'a Circuit>> {
    let pitch = circuit.pitch;
    let mut inverse: Vec<f32> = memory::zeroed(circuit.len())?;
    let nothing = vec![(); circuit.len()];
    for (row, sums) in inverse.chunks_exact_mut(pitch).enumerate() {
        circuit.sum_around(row, (&(0..circuit.rows), &nothing), sums, |conductance, (), ()| conductance);
        sums.iter_mut().for_each(invert);
    }
    held.for_each(|nodes| inverse[nodes].fill(0.0));

    let band_rows =
        control.forced_strip_rows.unwrap_or((BAND_NODES / pitch).max(LEAST_BAND_ROWS).next_multiple_of(2));
    let bands: Vec<_> =
        pieces(0..circuit.len(), band_rows * pitch).map(|nodes| Band { nodes, aggregates: 0..0 }).collect();
    let mut seams = Vec::new();
    for node in bands[1..].iter().flat_map(|band| circuit.inner(band.nodes.start / pitch)) {
        for (side, plane) in circuit.north.iter().enumerate().filter(|(_, plane)| plane[node] > 0.0) {
            memory::push(&mut seams, seam(node, node + side - pitch - 1, plane[node]))?;
        }
    }
    Ok(Level { wiring: circuit, inverse, bands, seams, aggregate: Vec::new() })
}

fn invert(sum: &mut f32) {
    *sum = if *sum > 0.0 { 1.0 / *sum } else { 0.0 };
}

fn seam(a: usize, b: usize, conductance: f32) -> Seam {
    Seam { ends: [a as u32, b as u32], aggregates: [GROUND; 2], conductance }
}

/// Gives a level its aggregates, and makes the next level of them.
fn coarsen<W: Wiring>(level: &mut Level<W>, job: &Job<'_>) -> Result<Level<Graph>> {
    let mut aggregate = memory::zeroed(level.len())?;
    let counts = job.map(level.bands.iter().zip(level.split(&mut aggregate)), |(band, aggregate)| {
        job.advance(0)?;
        aggregate_band(level, band, aggregate)
    })?;
    level.aggregate = aggregate;
    let mut len = 0;
    for (band, count) in level.bands.iter_mut().zip(counts) {
        band.aggregates = len..len + count.next_multiple_of(8);
        len = band.aggregates.end;
    }

    // Bands merge, at least in twos, so that a seam does not keep aggregates apart for long.
    let merged = (BAND_NODES * level.bands.len() / len).max(2);
    let bands: Vec<_> = (level.bands.chunks(merged))
        .map(|parts| Band {
            nodes: parts[0].aggregates.start..parts[parts.len() - 1].aggregates.end,
            aggregates: 0..0,
        })
        .collect();
    let mut nodes: Vec<Node> = memory::zeroed(len)?;
    let mut inner_seams = vec![Vec::new(); bands.len()];
    let mut seams = Vec::new();
    for fine in &mut level.seams {
        let ends = fine.ends.map(|end| end as usize);
        let homes = ends.map(|end| level.bands.partition_point(|band| band.nodes.end <= end));
        let [a, b] =
            [0, 1].map(|end| level.bands[homes[end]].aggregates.start + level.aggregate[ends[end]] as usize);
        fine.aggregates = [a as u32, b as u32];
        match ends.map(|end| level.aggregate[end] == GROUND) {
            [false, false] if a == b => {}
            [false, false] if homes[0] / merged == homes[1] / merged => {
                memory::push(&mut inner_seams[homes[0] / merged], seam(a, b, fine.conductance))?;
            }
            [false, false] => memory::push(&mut seams, seam(a.max(b), a.min(b), fine.conductance))?,
            [false, true] => nodes[a].leak += fine.conductance,
            [true, false] => nodes[b].leak += fine.conductance,
            [true, true] => {}
        }
    }
    seams.sort_by_key(|seam| seam.ends);
    seams.dedup_by(|next, kept| {
        let is_parallel = next.ends == kept.ends;
        kept.conductance += if is_parallel { next.conductance } else { 0.0 };
        is_parallel
    });

    let mut coarse =
        Level { wiring: Graph(Vec::new()), inverse: Vec::new(), bands, seams, aggregate: Vec::new() };
    let mut sums = memory::zeroed(len)?;
    let parts = level
        .bands
        .chunks(merged)
        .zip(inner_seams)
        .zip(coarse.split(&mut nodes).zip(coarse.split(&mut sums)));
    for overflow in
        job.map(parts, |((parts, seams), (nodes, sums))| solder(level, parts, &seams, nodes, sums))?
    {
        memory::append(&mut coarse.seams, &overflow)?;
    }
    for seam in &coarse.seams {
        seam.ends.iter().for_each(|&end| sums[end as usize] += seam.conductance);
    }
    sums.iter_mut().for_each(invert);
    (coarse.wiring, coarse.inverse) = (Graph(nodes), sums);
    Ok(coarse)
}

/// Wires the `nodes` of one coarse band, which are the aggregates of the bands `parts`, and sums the conductances of
/// each. It gives the edges that the nodes have no room for.
fn solder<W: Wiring>(
    level: &Level<W>,
    parts: &[Band],
    seams: &[Seam],
    nodes: &mut [Node],
    sums: &mut [f32],
) -> Result<Vec<Seam>> {
    let first = parts[0].aggregates.start;
    let mut edges = memory::with_capacity(12 * nodes.len())?;
    for part in parts {
        let (aggregate, offset) =
            (&level.aggregate[part.nodes.clone()], (part.aggregates.start - first) as u32);
        level.wiring.for_each_edge(part.nodes.clone(), |later, earlier, conductance| {
            let (a, b) = (aggregate[later].max(aggregate[earlier]), aggregate[later].min(aggregate[earlier]));
            if b == GROUND {
                nodes[(offset + a) as usize].leak += conductance;
            } else if a != b {
                edges.push((offset + a, offset + b, conductance));
            }
        });
        for (node, &aggregate) in part.nodes.clone().zip(aggregate) {
            nodes[(offset + aggregate) as usize].leak += level.wiring.leak(node);
        }
        nodes[(offset + GROUND) as usize].leak = 0.0;
    }
    for &Seam { ends: [a, b], conductance, .. } in seams {
        edges.push((a.max(b) - first as u32, a.min(b) - first as u32, conductance));
    }

    let earlier = Neighbours::sort(nodes.len(), &edges)?;
    let (mut overflow, mut distinct) = (Vec::new(), Vec::<(u32, f32)>::new());
    for (index, node) in nodes.iter_mut().enumerate() {
        for &(other, conductance) in earlier.of(index) {
            match distinct.iter_mut().find(|edge| edge.0 == other) {
                Some(edge) => edge.1 += conductance,
                None => distinct.push((other, conductance)),
            }
        }
        if distinct.len() > 4 {
            distinct.sort_by(|a, b| b.1.total_cmp(&a.1));
        }
        sums[index] += node.leak;
        for (other, conductance) in distinct.drain(..) {
            if node.connect(index - other as usize, conductance) {
                sums[index] += conductance;
                sums[other as usize] += conductance;
            } else {
                memory::push(&mut overflow, seam(first + index, first + other as usize, conductance))?;
            }
        }
    }
    Ok(overflow)
}
