//! The finest level, which is the grid itself and stores no indices.
//!
//! A sweep takes a row at a time. It first sums what the row gets from the rows above and below, which vectorises
//! along the row. Only the step from one cell to the next is left in sequence.

use std::ops::Range;

use crate::current::circuit::Circuit;
use crate::current::lanes::one_at_a_time;
use crate::current::multigrid::level::{BandView, Wiring};
use crate::current::multigrid::vector::Values;

impl Wiring for &Circuit {
    #[inline(always)]
    fn for_each_edge(&self, nodes: Range<usize>, mut visit: impl FnMut(usize, usize, f32)) {
        let backs = Circuit::backs(self.pitch);
        let planes = self.planes().map(|plane| &plane[nodes.clone()]);
        #[expect(clippy::needless_range_loop, reason = "a node indexes each of the planes")]
        for node in 0..nodes.len() {
            let sides = if node < self.pitch { 1 } else { 4 };
            for side in (0..sides).filter(|&side| planes[side][node] > 0.0) {
                visit(node, node - backs[side], planes[side][node]);
            }
        }
    }

    /// The grid keeps its edges to held cells, so nothing else leaks.
    fn leak(&self, _: usize) -> f32 {
        0.0
    }

    #[inline(always)]
    fn drive<const N: usize>(&self, nodes: Range<usize>, volts: &[Values<N>], amps: &mut [Values<N>]) {
        let rows = nodes.start / self.pitch..nodes.end / self.pitch;
        for (row, amps) in rows.clone().zip(amps.chunks_exact_mut(self.pitch)) {
            (amps[0], amps[self.pitch - 1]) = (Values::zero(), Values::zero());
            self.sum_around(row, (&rows, volts), amps, |conductance, own, other| (own - other) * conductance);
        }
    }

    #[inline(always)]
    fn descend<const N: usize>(
        &self,
        band: BandView<'_>,
        amps: &[Values<N>],
        volts: &mut [Values<N>],
        coarse_amps: &mut [Values<N>],
        _: &mut [Values<N>],
    ) {
        let (pitch, len) = (self.pitch, self.pitch - 2);
        let (first_row, rows) = (band.nodes.start / pitch, band.nodes.len() / pitch);
        let (zeros, mut sums) = (vec![Values::zero(); pitch], vec![Values::zero(); len]);
        for row in 0..=rows {
            let (done, rest) = volts.split_at_mut(row * pitch);
            let above = if row == 0 { &zeros } else { &done[(row - 1) * pitch..] };
            if row < rows {
                let inner = self.inner(row);
                let (amps, inverse) = (&amps[inner.clone()][..len], &band.inverse[inner][..len]);
                pull(self.upwards(first_row + row), above, &mut sums, |col, sum| {
                    (amps[col] + sum) * inverse[col]
                });
                let [west, _] = self.sideways(first_row + row);
                let (own, mut last) = (&mut rest[1..][..len], Values::zero());
                for col in 0..len {
                    last = sums[col] + last * (west[col] * inverse[col]);
                    own[col] = last;
                }
            }
            if row > 0 {
                let below = if row == rows { &zeros } else { &*rest };
                let ([_, east], next) = (self.sideways(first_row + row - 1), &above[2..][..len]);
                pull(self.downwards(first_row + row - 1), below, &mut sums, |col, sum| {
                    sum + next[col] * east[col]
                });
                for (&aggregate, &sum) in band.aggregate[self.inner(row - 1)].iter().zip(&sums) {
                    coarse_amps[aggregate as usize] += sum;
                }
            }
        }
    }

    #[inline(always)]
    fn ascend<const N: usize>(
        &self,
        band: BandView<'_>,
        coarse_volts: &[Values<N>],
        volts: &mut [Values<N>],
        _: &mut [Values<N>],
    ) {
        let (pitch, len) = (self.pitch, self.pitch - 2);
        let (first_row, rows) = (band.nodes.start / pitch, band.nodes.len() / pitch);
        let [zeros, mut corrections, mut corrections_above, mut earlier, mut sums] =
            std::array::from_fn(|_| vec![Values::zero(); pitch]);
        look_up(coarse_volts, &band.aggregate[(rows - 1) * pitch..], &mut corrections);
        for row in (0..rows).rev() {
            match row {
                0 => corrections_above.fill(Values::zero()),
                _ => look_up(coarse_volts, &band.aggregate[(row - 1) * pitch..], &mut corrections_above),
            }
            let (rest, done) = volts.split_at_mut((row + 1) * pitch);
            let below = if row + 1 == rows { &zeros } else { &*done };
            let (own, inverse) = (&mut rest[self.inner(row)][..len], &band.inverse[self.inner(row)][..len]);
            let [west, east] = self.sideways(first_row + row);
            let (earlier, sums, before) = (&mut earlier[..len], &mut sums[..len], &corrections[..len]);
            pull(self.upwards(first_row + row), &corrections_above, earlier, |col, sum| {
                sum + before[col] * west[col]
            });
            pull(self.downwards(first_row + row), below, sums, |col, sum| {
                own[col] + (earlier[col] + sum) * inverse[col]
            });
            let mut last = Values::zero();
            for col in (0..len).rev() {
                last = sums[col] + last * (east[col] * inverse[col]);
                own[col] = last;
            }
            std::mem::swap(&mut corrections, &mut corrections_above);
        }
    }
}

/// Sets `sums` to `finish(col, sum)`, where `sum` is what a cell gets from its three neighbours in the row `volts`.
#[inline(always)]
fn pull<const N: usize>(
    [west, middle, east]: [&[f32]; 3],
    volts: &[Values<N>],
    sums: &mut [Values<N>],
    finish: impl Fn(usize, Values<N>) -> Values<N>,
) {
    let len = west.len();
    let (middle, east, volts, sums) = (&middle[..len], &east[..len], &volts[..len + 2], &mut sums[..len]);
    for col in 0..len {
        one_at_a_time::<Values<N>>();
        sums[col] =
            finish(col, volts[col] * west[col] + volts[col + 1] * middle[col] + volts[col + 2] * east[col]);
    }
}

/// Gives each node the value of its aggregate.
#[inline(always)]
pub(super) fn look_up<const N: usize>(coarse: &[Values<N>], aggregate: &[u32], values: &mut [Values<N>]) {
    for (value, &aggregate) in values.iter_mut().zip(aggregate) {
        *value = coarse[aggregate as usize];
    }
}
