//! The steps of [`super::Isa`] with AVX2.

use std::arch::x86_64::*;

use bytemuck::{cast, cast_ref};

use super::REACH;

/// Proof that the processor has AVX2, BMI1, BMI2, LZCNT and POPCNT: only `detect` makes one.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Avx2(());

/// For a byte of run starts, how many runs have started by each of its eight cells.
static RUNS_STARTED: [[u32; 8]; 256] = {
    let mut table = [[0; 8]; 256];
    let mut entry = 0;
    while entry < 256 * 8 {
        let (byte, cell) = (entry / 8, entry % 8);
        table[byte][cell] = (byte & ((2 << cell) - 1)).count_ones();
        entry += 1;
    }
    table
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
    pub(super) fn spread(self, values: &[u32; REACH], starts: u64, land: u64, out: &mut [u32; 64]) {
        let mut run = 0;
        for (group, out) in out.as_chunks_mut::<8>().0.iter_mut().enumerate() {
            let (starts, land) = ((starts >> (8 * group)) as u8, (land >> (8 * group)) as u8);
            // SAFETY: `self` proves AVX2. `run` counts bits of the earlier bytes, so it is at most 56, and
            // the eight values from there are within `REACH`.
            *out = unsafe {
                let nearby = _mm256_loadu_si256(values.as_ptr().add(run).cast());
                let painted = _mm256_permutevar8x32_epi32(nearby, cast(RUNS_STARTED[usize::from(starts)]));
                let lane_bits = _mm256_setr_epi32(1, 2, 4, 8, 16, 32, 64, 128);
                let is_land = _mm256_cmpeq_epi32(
                    _mm256_and_si256(_mm256_set1_epi32(land.into()), lane_bits),
                    lane_bits,
                );
                cast(_mm256_and_si256(painted, is_land))
            };
            run += starts.count_ones() as usize;
        }
    }
}
