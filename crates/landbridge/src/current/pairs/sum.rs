//! Summing the currents of all pairs, without a pass over the map for each.
//!
//! Let `d[a]` be the voltage across an edge while one ampere flows from member `a` to the last. From `a` to `b` it is
//! `d[a] - d[b]`. Once the `k` values are sorted, the sum of `|d[a] - d[b]|` over all pairs is the sum of
//! `(2i - k + 1) d[i]`. A sorting network has no branches, so it sorts many edges of a row at once.

use std::ops::Range;

use landbridge_support::error::Result;
use landbridge_support::job::{Job, pieces};
use landbridge_support::memory;
use landbridge_support::simd::vectorised;

use crate::current::circuit::Circuit;
use crate::current::lanes::Lanes;
use crate::current::multigrid::Fields;
use crate::current::pairs::terminals::Terminals;

/// The edges that are sorted together. Rows are a multiple of it.
const TILE: usize = 8;
const BAND_ROWS: usize = 64;

pub(super) struct PairSum<'a, const N: usize> {
    pub(super) circuit: &'a Circuit,
    pub(super) batches: &'a [Fields<N>],
    pub(super) terminals: &'a Terminals,
    pub(super) members: usize,
}

impl<const N: usize> PairSum<'_, N> {
    /// For each node, half of all the current that crosses its edges.
    pub(super) fn currents(&self, job: &Job<'_>) -> Result<Vec<f32>> {
        let mut currents = memory::zeroed(self.circuit.len())?;
        let network = sorting_network(self.members);
        let bands =
            pieces(0..self.circuit.rows, BAND_ROWS).zip(currents.chunks_mut(BAND_ROWS * self.circuit.pitch));
        job.map(bands, |(rows, currents)| {
            vectorised(
                #[inline(always)]
                || self.sum_band(rows, &network, currents, job),
            )
        })?;
        Ok(currents)
    }

    #[inline(always)]
    fn sum_band(
        &self,
        rows: Range<usize>,
        network: &[[usize; 2]],
        currents: &mut [f32],
        job: &Job<'_>,
    ) -> Result<()> {
        let (circuit, pitch) = (self.circuit, self.circuit.pitch);
        // Each of these rows has a spare tile at both ends, so that a tile may be shifted by a column.
        let span = pitch + 2 * TILE;
        let (mut above, mut here) =
            (memory::zeroed(self.members * span)?, memory::zeroed(self.members * span)?);
        let (mut sums_above, mut sums_here) = (vec![0.0; span], vec![0.0; span]);
        let (mut drops, mut tile) =
            (vec![Lanes::zero(); self.members], vec![Lanes::zero(); self.batches.len() * N]);
        if rows.start > 0 {
            self.superpose(rows.start - 1, &mut tile, &mut above);
        }
        for row in rows.start..=rows.end {
            if row < circuit.rows {
                self.superpose(row, &mut tile, &mut here);
            }
            for (side, plane) in circuit.planes().into_iter().enumerate() {
                let (others, shift) = if side == 0 { (&here, 0) } else { (&above, side - 1) };
                for (index, &conductances) in
                    plane[row * pitch..][..pitch].as_chunks::<TILE>().0.iter().enumerate()
                {
                    if conductances == [0.0; TILE] {
                        continue;
                    }
                    let (own, other) = ((index + 1) * TILE, (index + 1) * TILE + shift - 1);
                    for (member, drop) in drops.iter_mut().enumerate() {
                        let volts =
                            tile_at(&here, member * span + own) - tile_at(others, member * span + other);
                        *drop = volts.map(|volts| volts as f32) * Lanes(conductances);
                    }
                    let half = sum_of_differences(&mut drops, network) * 0.5;
                    add_tile(&mut sums_here[own..], half);
                    add_tile(
                        if side == 0 { &mut sums_here[other..] } else { &mut sums_above[other..] },
                        half,
                    );
                }
            }
            if row > rows.start {
                currents[(row - 1 - rows.start) * pitch..][..pitch]
                    .copy_from_slice(&sums_above[TILE..][..pitch]);
            }
            sums_above.fill(0.0);
            (above, here, sums_above, sums_here) = (here, above, sums_here, sums_above);
            job.advance(usize::from(row > rows.start))?;
        }
        Ok(())
    }

    /// Combines the fields of a row into the voltages for one ampere from each member. The last member's stay 0.
    #[inline(always)]
    fn superpose(&self, row: usize, tile: &mut [Lanes<f64, TILE>], volts: &mut [f64]) {
        let (pitch, span) = (self.circuit.pitch, volts.len() / self.members);
        for col in (0..pitch).step_by(TILE) {
            for (fields, tile) in self.batches.iter().zip(tile.as_chunks_mut::<N>().0) {
                let nodes = &fields.volts[row * pitch + col..][..TILE];
                *tile = std::array::from_fn(|lane| Lanes(std::array::from_fn(|node| nodes[node].0[lane])));
            }
            for member in 0..self.members - 1 {
                let mut sum = Lanes::zero();
                for (&field, &factor) in tile.iter().zip(self.terminals.volts(member)) {
                    sum += field * factor;
                }
                volts[member * span + TILE + col..][..TILE].copy_from_slice(&sum.0);
            }
        }
    }
}

#[inline(always)]
fn tile_at(values: &[f64], start: usize) -> Lanes<f64, TILE> {
    bytemuck::cast_slice(&values[start..start + TILE])[0]
}

#[inline(always)]
fn add_tile(sums: &mut [f32], tile: Lanes<f32, TILE>) {
    bytemuck::cast_slice_mut::<_, Lanes<f32, TILE>>(&mut sums[..TILE])[0] += tile;
}

/// In each lane, the sum of the absolute differences of all pairs of values.
#[inline(always)]
fn sum_of_differences(values: &mut [Lanes<f32, TILE>], network: &[[usize; 2]]) -> Lanes<f32, TILE> {
    for &[low, high] in network {
        let (a, b) = (values[low], values[high]);
        values[low] = a.zip(b, |a, b| if a < b { a } else { b });
        values[high] = a.zip(b, |a, b| if a > b { a } else { b });
    }
    let (mut sum, last) = (Lanes::zero(), values.len() - 1);
    for low in 0..values.len() / 2 {
        sum += (values[last - low] - values[low]) * (last - 2 * low) as f32;
    }
    sum
}

/// The pairs of places that Batcher's odd-even merge sort puts in order, one after another.
fn sorting_network(len: usize) -> Vec<[usize; 2]> {
    let mut network = Vec::new();
    for sorted in (0..).map(|power| 1 << power).take_while(|&sorted| sorted < len) {
        for gap in std::iter::successors(Some(sorted), |&gap| (gap > 1).then_some(gap / 2)) {
            let lows = (gap % sorted..len).step_by(2 * gap).flat_map(|first| first..first + gap);
            let is_within_merge =
                |&low: &usize| low + gap < len && low / (2 * sorted) == (low + gap) / (2 * sorted);
            network.extend(lows.filter(is_within_merge).map(|low| [low, low + gap]));
        }
    }
    network
}
