//! The steps of [`super::Isa`] for any processor.

use super::REACH;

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
pub(super) fn spread(values: &[u32; REACH], starts: u64, land: u64, out: &mut [u32; 64]) {
    if land == 0 {
        return out.fill(0);
    }
    let mut run = 0;
    for (bit, cell) in out.iter_mut().enumerate() {
        run += (starts >> bit & 1) as usize;
        *cell = values[run] * (land >> bit & 1) as u32;
    }
}
