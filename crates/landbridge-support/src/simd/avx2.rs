//! The steps of [`super::Isa`] with AVX2.

use std::arch::x86_64::*;

use bytemuck::{cast, cast_ref};

use crate::bits;
use crate::connectivity::Connectivity;
use crate::simd::REACH;
use crate::simd::surroundings::Surroundings;

/// Proof that the processor has AVX2, BMI1, BMI2, LZCNT and POPCNT: only `detect` makes one.
#[derive(Debug, Clone, Copy)]
pub struct Avx2(());

/// For each byte of a row, a value for each of its eight cells.
#[repr(align(32))]
struct Table([[u32; 8]; 256]);

macro_rules! table {
    (|$byte:ident, $cell:ident| $value:expr) => {{
        let (mut table, mut entry) = ([[0; 8]; 256], 0);
        while entry < 256 * 8 {
            let ($byte, $cell) = (entry / 8, entry % 8);
            table[$byte][$cell] = $value;
            entry += 1;
        }
        Table(table)
    }};
}

/// The ones after a byte's first bit, up to each cell. At most 7, so they can index a vector of eight.
static ONES_AFTER_FIRST: Table = table!(|byte, cell| (byte & ((2 << cell) - 2)).count_ones());
static LANE_MASKS: Table = table!(|byte, cell| if byte >> cell & 1 == 1 { u32::MAX } else { 0 });

impl Avx2 {
    pub(super) fn detect() -> Option<Self> {
        let present = is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("lzcnt")
            && is_x86_feature_detected!("popcnt");
        present.then_some(Self(()))
    }

    #[inline(always)]
    pub(super) fn run<R>(self, kernel: impl FnOnce() -> R) -> R {
        #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
        fn with_features<R>(kernel: impl FnOnce() -> R) -> R {
            kernel()
        }
        // SAFETY: `self` proves that the processor has these features.
        unsafe { with_features(kernel) }
    }

    #[inline(always)]
    pub(super) fn pack(self, cells: &[u8; 64]) -> [u64; 2] {
        let [left, right]: [__m256i; 2] = cast(*cast_ref::<_, [[u8; 32]; 2]>(cells));
        let join = |left: i32, right: i32| u64::from(left as u32) | u64::from(right as u32) << 32;
        // SAFETY: `self` proves AVX2, and no pointer is involved.
        unsafe {
            [
                join(
                    _mm256_movemask_epi8(_mm256_slli_epi16(left, 7)),
                    _mm256_movemask_epi8(_mm256_slli_epi16(right, 7)),
                ),
                join(
                    _mm256_movemask_epi8(_mm256_slli_epi16(left, 6)),
                    _mm256_movemask_epi8(_mm256_slli_epi16(right, 6)),
                ),
            ]
        }
    }

    #[inline(always)]
    pub(super) fn spread<const N: usize>(
        self,
        values: [&[u32; REACH]; N],
        starts: u64,
        land: u64,
        out: [&mut [u32; 64]; N],
    ) {
        for group in 0..8 {
            let run = bits::count(starts & bits::through(8 * group));
            let steps = cast(ONES_AFTER_FIRST.0[usize::from((starts >> (8 * group)) as u8)]);
            let mask = cast(LANE_MASKS.0[usize::from((land >> (8 * group)) as u8)]);
            for plane in 0..N {
                let nearby = eight(values[plane], run);
                // SAFETY: `self` proves AVX2, and no pointer is involved.
                let painted = unsafe { _mm256_and_si256(_mm256_permutevar8x32_epi32(nearby, steps), mask) };
                out[plane].as_chunks_mut::<8>().0[group] = cast(painted);
            }
        }
    }

    #[inline(always)]
    pub(super) fn merge_sizes(
        self,
        labels: Surroundings<'_, u32>,
        sizes: Surroundings<'_, u32>,
        connectivity: Connectivity,
        out: &mut [u32; 64],
    ) {
        for (group, out) in out.as_chunks_mut::<8>().0.iter_mut().enumerate() {
            let [a, b, c, d] = self.touched(labels, 8 * group, connectivity);
            let [size_a, size_b, size_c, size_d] = self.touched(sizes, 8 * group, connectivity);
            // SAFETY: `self` proves AVX2, and no pointer is involved.
            *out = unsafe {
                use {
                    _mm256_add_epi32 as add, _mm256_andnot_si256 as unless, _mm256_cmpeq_epi32 as same,
                    _mm256_or_si256 as or,
                };
                let first_two = add(size_a, unless(same(b, a), size_b));
                let third = unless(or(same(c, a), same(c, b)), size_c);
                let fourth = unless(or(or(same(d, a), same(d, b)), same(d, c)), size_d);
                let merged = add(add(first_two, _mm256_set1_epi32(1)), add(third, fourth));
                cast(_mm256_and_si256(
                    merged,
                    same(eight(labels.level, 8 * group + 1), _mm256_setzero_si256()),
                ))
            };
        }
    }

    #[inline(always)]
    pub(super) fn add_to_ones(self, ones: u64, added: u64, amount: u32, out: &mut [u32; 64]) {
        for (group, out) in out.as_chunks_mut::<8>().0.iter_mut().enumerate() {
            let [ones, added] =
                [ones, added].map(|word| cast(LANE_MASKS.0[usize::from((word >> (8 * group)) as u8)]));
            // SAFETY: `self` proves AVX2, and no pointer is involved.
            *out = unsafe {
                let sums = _mm256_add_epi32(
                    _mm256_set1_epi32(1),
                    _mm256_and_si256(added, _mm256_set1_epi32(amount as i32)),
                );
                cast(_mm256_and_si256(ones, sums))
            };
        }
    }

    /// [`Surroundings::touched`] for the eight cells from `bit` on.
    #[inline(always)]
    fn touched(self, around: Surroundings<'_, u32>, bit: usize, connectivity: Connectivity) -> [__m256i; 4] {
        let Surroundings { above, level, below } = around;
        let [up, right, down, left] =
            [eight(above, bit + 1), eight(level, bit + 2), eight(below, bit + 1), eight(level, bit)];
        match connectivity {
            Connectivity::Four => [up, right, down, left],
            // SAFETY: `self` proves AVX2, and no pointer is involved.
            Connectivity::Eight => unsafe {
                [
                    _mm256_or_si256(up, eight(above, bit + 2)),
                    _mm256_or_si256(right, eight(below, bit + 2)),
                    _mm256_or_si256(down, eight(below, bit)),
                    _mm256_or_si256(left, eight(above, bit)),
                ]
            },
        }
    }
}

#[inline(always)]
pub(super) fn prefetch(address: *const i8) {
    // SAFETY: every x86-64 processor has this instruction, and it is a hint that faults at no address.
    unsafe { _mm_prefetch(address, _MM_HINT_T1) }
}

#[inline(always)]
fn eight<const LEN: usize>(values: &[u32; LEN], first: usize) -> __m256i {
    bytemuck::pod_read_unaligned(bytemuck::cast_slice(&values[first..first + 8]))
}
