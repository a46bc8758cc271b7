//! The steps of [`super::Isa`] for any processor.

use std::hint::select_unpredictable;

use crate::bits;
use crate::cell_count::CellCount;
use crate::connectivity::Connectivity;
use crate::simd::REACH;
use crate::simd::surroundings::Surroundings;

#[inline(always)]
pub(super) fn pack(cells: &[u8; 64]) -> [u64; 2] {
    const LOW_BITS: u64 = 0x0101_0101_0101_0101;
    // The product holds the low bit of byte n at bit 56 + n.
    const GATHER: u64 = 0x0102_0408_1020_4080;
    [0, 1].map(|plane| {
        cells.as_chunks::<8>().0.iter().rev().fold(0, |word, &eight| {
            word << 8 | (u64::from_le_bytes(eight) >> plane & LOW_BITS).wrapping_mul(GATHER) >> 56
        })
    })
}

#[inline(always)]
pub(super) fn mark_at_least(values: &[u32; 64], least: u32, step: u32) -> u64 {
    pack(&std::array::from_fn(|bit| u8::from(values[bit] >= least + bit as u32 * step)))[0]
}

#[inline(always)]
pub(super) fn count_on(mut count: u32, ones: u64, slots: &mut [u32]) {
    for bit in bits::ones(ones) {
        count += 1;
        slots[bit] = count;
    }
}

#[inline(always)]
pub(super) fn spread(values: &[u32; REACH], starts: u64, land: u64, out: &mut [u32; 64]) {
    let mut run = 0;
    for (bit, cell) in out.iter_mut().enumerate() {
        run += (starts >> bit & 1) as usize;
        *cell = values[run] * (land >> bit & 1) as u32;
    }
}

#[inline(always)]
pub(super) fn merge_sizes<T: CellCount>(
    labels: Surroundings<'_, u32>,
    sizes: Surroundings<'_, T>,
    connectivity: Connectivity,
    out: &mut [T; 64],
) {
    let unless = |condition: bool, size: T| select_unpredictable(condition, T::from(0), size);
    for (bit, out) in out.iter_mut().enumerate() {
        let [a, b, c, d] = labels.touched(bit, connectivity);
        let [size_a, size_b, size_c, size_d] = sizes.touched(bit, connectivity);
        let merged = T::from(1)
            + size_a
            + unless(b == a, size_b)
            + unless((c == a) | (c == b), size_c)
            + unless((d == a) | (d == b) | (d == c), size_d);
        *out = unless(labels.level[bit + 1] != 0, merged);
    }
}

#[inline(always)]
pub(super) fn add_to_ones<T: CellCount>(ones: u64, added: u64, amount: T, out: &mut [T; 64]) {
    let values = [T::from(0), T::from(1), T::from(0), T::from(1) + amount];
    for (bit, out) in out.iter_mut().enumerate() {
        *out = values[(ones >> bit & 1 | (added >> bit & 1) << 1) as usize];
    }
}
