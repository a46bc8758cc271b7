//! The choice of instruction set, and the few steps that the compiler cannot vectorise by itself.
//! Everything else is ordinary code that [`Isa::run`] compiles twice.

#[cfg(target_arch = "x86_64")]
#[allow(unsafe_code)]
mod avx2;
mod portable;
pub mod surroundings;

use crate::cell_count::CellCount;
use crate::connectivity::Connectivity;
use crate::simd::surroundings::Surroundings;

/// How many values [`Isa::spread`] may look at, from the one that it starts with.
pub const REACH: usize = 72;

/// Asks the cache for the memory that lies a page after `items`, for a loop that will soon come to it. The
/// processor's own guesses stop at the end of each page.
#[inline(always)]
pub fn fetch_ahead<T>(items: &[T]) {
    #[cfg(target_arch = "x86_64")]
    for line in (0..size_of_val(items)).step_by(64) {
        avx2::prefetch(items.as_ptr().wrapping_byte_add(4096 + line).cast());
    }
    _ = items;
}

/// Runs `kernel`, which must be `#[inline(always)]`, compiled for the best instruction set.
#[inline(always)]
pub fn vectorised<R>(kernel: impl FnOnce() -> R) -> R {
    Isa::default().run(
        #[inline(always)]
        |_| kernel(),
    )
}

/// Sets bit `n` of the row `marks` to `test(a[n], b[n])`, and to 0 past the end of the shorter slice.
#[inline(always)]
pub fn mark_pairs<T>(isa: Isa, a: &[T], b: &[T], test: impl Fn(&T, &T) -> bool, marks: &mut [u64]) {
    let len = a.len().min(b.len());
    let (a_words, a_rest) = a[..len].as_chunks::<64>();
    let (b_words, b_rest) = b[..len].as_chunks::<64>();
    let (word_marks, rest_marks) = marks.split_at_mut(a_words.len());
    for ((a, b), marks) in a_words.iter().zip(b_words).zip(word_marks) {
        fetch_ahead(a);
        let mut results = [0; 64];
        for bit in 0..64 {
            results[bit] = u8::from(test(&a[bit], &b[bit]));
        }
        *marks = isa.pack(&results)[0];
    }
    rest_marks.fill(0);
    if let Some(marks) = rest_marks.first_mut() {
        *marks = a_rest.iter().zip(b_rest).rev().fold(0, |word, (a, b)| word << 1 | u64::from(test(a, b)));
    }
}

/// Sets `out[n]` to `table[indices[n]]`, where the indices mostly rise. The compiler would not unroll the plain loop.
#[inline(always)]
pub fn look_up(table: &[u32], indices: &[u32], out: &mut [u32]) {
    let (eights, rest) = indices.as_chunks::<8>();
    for (indices, out) in eights.iter().zip(out.as_chunks_mut::<8>().0) {
        fetch_ahead(&table[indices[0] as usize..][..1]);
        for (out, &index) in out.iter_mut().zip(indices) {
            *out = table[index as usize];
        }
    }
    for (out, &index) in out[8 * eights.len()..].iter_mut().zip(rest) {
        *out = table[index as usize];
    }
}

/// An instruction set that this processor has. The default is the best one.
#[derive(Debug, Clone, Copy)]
pub enum Isa {
    Portable,
    #[cfg(target_arch = "x86_64")]
    Avx2(avx2::Avx2),
}

impl Default for Isa {
    fn default() -> Self {
        #[cfg(target_arch = "x86_64")]
        if let Some(avx2) = avx2::Avx2::detect() {
            return Self::Avx2(avx2);
        }
        Self::Portable
    }
}

impl Isa {
    /// Runs `kernel` compiled for this instruction set. That reaches only what is inlined into it, which is
    /// why kernels and their helpers are `#[inline(always)]`.
    #[inline(always)]
    pub fn run<R>(self, kernel: impl FnOnce(Self) -> R) -> R {
        match self {
            Self::Portable => kernel(Self::Portable),
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(avx2) => avx2.run(
                #[inline(always)]
                || kernel(Self::Avx2(avx2)),
            ),
        }
    }

    /// Gathers bit 0 of each byte into one word, and bit 1 into another.
    #[inline(always)]
    pub fn pack(self, cells: &[u8; 64]) -> [u64; 2] {
        match self {
            Self::Portable => portable::pack(cells),
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(avx2) => avx2.pack(cells),
        }
    }

    /// Sets bit `n` if `words[n]` is not 0.
    #[inline(always)]
    pub fn mark_nonzero(self, words: &[u64; 64]) -> u64 {
        match self {
            Self::Portable => portable::pack(&words.map(|word| u8::from(word != 0)))[0],
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(avx2) => avx2.mark_nonzero(words),
        }
    }

    /// Sets bit `n` if `values[n]` is at least `least + n * step`. The two must differ by less than 2³¹.
    #[inline(always)]
    pub fn mark_at_least(self, values: &[u32; 64], least: u32, step: u32) -> u64 {
        match self {
            Self::Portable => portable::mark_at_least(values, least, step),
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(avx2) => avx2.mark_at_least(values, least, step),
        }
    }

    /// Gives the slots of the set bits the numbers after `count`, from the left, and leaves the others as they are.
    #[inline(always)]
    pub fn count_on(self, count: u32, ones: u64, slots: &mut [u32]) {
        match self {
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(avx2)
                if ones.count_ones() > 4
                    && let Some(slots) = slots.first_chunk_mut() =>
            {
                avx2.count_on(count, ones, slots)
            }
            _ => portable::count_on(count, ones, slots),
        }
    }

    /// In each of `N` planes, gives each land cell of some rows that share their runs the value of its run, and the
    /// other cells 0. A plane's first value belongs to the run that was last started before this word.
    #[inline(always)]
    pub fn spread<const N: usize, const ROWS: usize>(
        self,
        values: [&[u32; REACH]; N],
        starts: u64,
        land: [u64; ROWS],
        out: [[&mut [u32; 64]; ROWS]; N],
    ) {
        let (mut any, mut all) = (0, !starts);
        land.iter().for_each(|land| (any, all) = (any | land, all & land));
        match self {
            _ if any == 0 || all == u64::MAX => {
                for plane in 0..N {
                    (0..ROWS).for_each(|row| self.fill(values[plane][0] & any as u32, out[plane][row]));
                }
            }
            Self::Portable => {
                for plane in 0..N {
                    (0..ROWS)
                        .for_each(|row| portable::spread(values[plane], starts, land[row], out[plane][row]));
                }
            }
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(avx2) => avx2.spread(values, starts, land, out),
        }
    }

    #[inline(always)]
    fn fill(self, value: u32, out: &mut [u32; 64]) {
        match self {
            Self::Portable => out.fill(value),
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(avx2) => avx2.fill(value, out),
        }
    }

    /// Gives the cells of `ones` 1, plus `amount` where they are in `added` too, and the other cells 0.
    #[inline(always)]
    pub fn add_to_ones<T: CellCount>(self, ones: u64, added: u64, amount: T, out: &mut [T; 64]) {
        match self {
            _ if ones == 0 => out.fill(T::from(0)),
            _ if ones == u64::MAX && added == 0 => out.fill(T::from(1)),
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(avx2) if size_of::<T>() == size_of::<u32>() => {
                avx2.add_to_ones(ones, added, bytemuck::cast(amount), bytemuck::cast_mut(out))
            }
            _ => portable::add_to_ones(ones, added, amount, out),
        }
    }

    /// Gives each cell that is not land 1 plus the sizes of the distinct regions that it touches, and land 0.
    #[inline(always)]
    pub fn merge_sizes<T: CellCount>(
        self,
        labels: Surroundings<'_, u32>,
        sizes: Surroundings<'_, T>,
        connectivity: Connectivity,
        out: &mut [T; 64],
    ) {
        match self {
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(avx2) if size_of::<T>() == size_of::<u32>() => {
                let [above, level, below] = [sizes.above, sizes.level, sizes.below].map(bytemuck::cast_ref);
                avx2.merge_sizes(
                    labels,
                    Surroundings { above, level, below },
                    connectivity,
                    bytemuck::cast_mut(out),
                );
            }
            _ => portable::merge_sizes(labels, sizes, connectivity, out),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_instruction_set_matches_the_definitions() {
        let mut rng = fastrand::Rng::with_seed(1);
        for round in 0..2000 {
            let cells: [u8; 64] = std::array::from_fn(|_| rng.u8(..3));
            let values: [u32; REACH] = std::array::from_fn(|_| rng.u32(..));
            let starts = if round == 0 { u64::MAX } else { rng.u64(..) };
            let land = rng.u64(..);
            let packed = [1, 2].map(|kind| (0..64).map(|i| u64::from(cells[i] == kind) << i).sum::<u64>());
            let run_at = |i| (0..=i).filter(|bit| starts >> bit & 1 == 1).count();
            let spread: [u32; 64] =
                std::array::from_fn(|i| if land >> i & 1 == 1 { values[run_at(i)] } else { 0 });
            for isa in [Isa::Portable, Isa::default()] {
                let mut out = [1; 64];
                isa.spread([&values], starts, [land], [[&mut out]]);
                assert_eq!((isa.pack(&cells), out), (packed, spread), "{isa:?}");
            }
        }
    }

    #[test]
    fn every_instruction_set_marks_and_counts_alike() {
        let mut rng = fastrand::Rng::with_seed(2);
        for _ in 0..2000 {
            let (least, step) = (rng.choice([0, 100, (1 << 31) - 200]).unwrap(), rng.u32(..2));
            let values: [u32; 64] = std::array::from_fn(|_| rng.u32(least.max(20) - 20..least + 80));
            let at_least: u64 = (0..64).map(|n| u64::from(values[n] >= least + n as u32 * step) << n).sum();
            let len = rng.choice([30, 64]).unwrap();
            let ones = rng.u64(..) >> rng.u32(64 - len as u32..64);
            let mut counted = values;
            (least + 1..).zip(crate::bits::ones(ones)).for_each(|(number, bit)| counted[bit] = number);
            let words = std::array::from_fn(|n| (ones >> n & 1) << rng.u32(..64));
            for isa in [Isa::Portable, Isa::default()] {
                assert_eq!(isa.mark_nonzero(&words), ones, "{isa:?}");
                let mut slots = values;
                isa.count_on(least, ones, &mut slots[..len]);
                assert_eq!((isa.mark_at_least(&values, least, step), slots), (at_least, counted), "{isa:?}");
            }
        }
    }
}
