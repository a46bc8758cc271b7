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

impl Table {
    /// The values for one of a word's eight groups of cells.
    #[inline(always)]
    fn of(&self, word: u64, group: usize) -> __m256i {
        cast(self.0[usize::from((word >> (8 * group)) as u8)])
    }
}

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

/// They are one static, so that a loop needs only one register for them.
struct Tables {
    /// The ones after a byte's first bit, up to each cell. At most 7, so they can index a vector of eight.
    ones_after_first: Table,
    /// The ones of a byte up to each cell.
    ones_through: Table,
    masks: Table,
}

static TABLES: Tables = Tables {
    ones_after_first: table!(|byte, cell| (byte & ((2 << cell) - 2)).count_ones()),
    ones_through: table!(|byte, cell| (byte & ((2 << cell) - 1)).count_ones()),
    masks: table!(|byte, cell| if byte >> cell & 1 == 1 { u32::MAX } else { 0 }),
};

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
    pub(super) fn mark_nonzero(self, words: &[u64; 64]) -> u64 {
        let mut zeros = 0;
        for (group, &four) in words.as_chunks::<4>().0.iter().enumerate() {
            // SAFETY: `self` proves AVX2, and no pointer is involved.
            let signs =
                unsafe { _mm256_movemask_pd(cast(_mm256_cmpeq_epi64(cast(four), _mm256_setzero_si256()))) };
            zeros |= (signs as u64) << (4 * group);
        }
        !zeros
    }

    #[inline(always)]
    pub(super) fn mark_at_least(self, values: &[u32; 64], least: u32, step: u32) -> u64 {
        let bounds: __m256i = cast([0, 1, 2, 3, 4, 5, 6, 7].map(|cell| least + cell * step));
        let mut below = 0;
        for group in 0..8 {
            // SAFETY: `self` proves AVX2, and no pointer is involved.
            let signs = unsafe {
                let bounds = _mm256_add_epi32(bounds, _mm256_set1_epi32((8 * group as u32 * step) as i32));
                _mm256_movemask_ps(cast(_mm256_sub_epi32(eight(values, 8 * group), bounds)))
            };
            below |= (signs as u64) << (8 * group);
        }
        !below
    }

    #[inline(always)]
    pub(super) fn count_on(self, count: u32, ones: u64, slots: &mut [u32; 64]) {
        // SAFETY: `self` proves AVX2, and no pointer is involved.
        unsafe {
            let mut count = _mm256_set1_epi32(count as i32);
            for (group, slots) in slots.as_chunks_mut::<8>().0.iter_mut().enumerate() {
                let steps = TABLES.ones_through.of(ones, group);
                let numbers = _mm256_add_epi32(count, steps);
                *slots = cast(_mm256_blendv_epi8(cast(*slots), numbers, TABLES.masks.of(ones, group)));
                count = _mm256_add_epi32(count, _mm256_set1_epi32(cast::<_, [i32; 8]>(steps)[7]));
            }
        }
    }

    #[inline(always)]
    pub(super) fn fill(self, value: u32, out: &mut [u32; 64]) {
        // SAFETY: `self` proves AVX2, and no pointer is involved.
        let eight = unsafe { _mm256_set1_epi32(value as i32) };
        out.as_chunks_mut::<8>().0.iter_mut().for_each(|out| *out = cast(eight));
    }

    #[inline(always)]
    pub(super) fn spread<const N: usize, const ROWS: usize>(
        self,
        values: [&[u32; REACH]; N],
        starts: u64,
        land: [u64; ROWS],
        out: [[&mut [u32; 64]; ROWS]; N],
    ) {
        for group in 0..8 {
            let run = bits::count(starts & bits::through(8 * group));
            let steps = TABLES.ones_after_first.of(starts, group);
            for plane in 0..N {
                // SAFETY: `self` proves AVX2, and no pointer is involved.
                let of_run = unsafe { _mm256_permutevar8x32_epi32(eight(values[plane], run), steps) };
                for row in 0..ROWS {
                    // SAFETY: as above.
                    let painted = unsafe { _mm256_and_si256(of_run, TABLES.masks.of(land[row], group)) };
                    out[plane][row].as_chunks_mut::<8>().0[group] = cast(painted);
                }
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
            let (ones, added) = (TABLES.masks.of(ones, group), TABLES.masks.of(added, group));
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
