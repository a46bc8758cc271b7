//! The breach map: how large a region each gap cell would make.

use std::ops::Range;

use crate::control::{Job, pieces};
use crate::error::invalid;
use crate::regions::{Rows, Window};
use crate::simd::Isa;
use crate::{Cell, Connectivity, Regions, Result};

/// A type that a breach map can be written in: `u32` or `u64`.
pub trait CellCount: sealed::Count {}

impl CellCount for u32 {}
impl CellCount for u64 {}

mod sealed {
    use std::ops::{Add, BitOr};

    pub trait Count:
        bytemuck::Pod + Ord + Send + From<u8> + Add<Output = Self> + BitOr<Output = Self>
    {
        const MAX: u64;
        fn narrow(count: u64) -> Self;
    }

    impl Count for u32 {
        const MAX: u64 = u32::MAX as u64;
        fn narrow(count: u64) -> Self {
            count as u32
        }
    }

    impl Count for u64 {
        const MAX: u64 = u64::MAX;
        fn narrow(count: u64) -> Self {
            count
        }
    }
}

impl Regions {
    /// Fills `out`, whole rows from `first_row` on, with the breach map: for each gap cell, the size of the
    /// region that it would be part of if it alone became land. Land and blocked cells get 0.
    ///
    /// `u32` is refused on a map of 2³² cells or more.
    ///
    /// ```
    /// use landbridge::{LabelOptions, Regions};
    ///
    /// let map = "##.#
    ///            .x..";
    /// let mut breach = [0u32; 8];
    /// Regions::label(map.parse()?, &LabelOptions::new())?.fill_breach(0, &mut breach)?;
    /// assert_eq!(breach, [0, 0, 4, 0,
    ///                     3, 0, 1, 2]);
    /// # Ok::<(), landbridge::Error>(())
    /// ```
    pub fn fill_breach<T: CellCount>(&self, first_row: usize, out: &mut [T]) -> Result<()> {
        if self.grid.cells() > T::MAX {
            return invalid("the breach map of 2^32 cells or more needs 64-bit values");
        }
        let sizes = self.sizes_by_id()?;
        self.fill_strips(first_row, out, |rows, out| {
            let cols = self.grid.cols();
            let mut out_rows = out.chunks_mut(cols);
            self.visit_breach_rows(
                rows,
                sizes,
                #[inline(always)]
                |row: &BreachRow<'_, T>| {
                    let (whole_words, tail) = out_rows.next().unwrap_or_default().as_chunks_mut::<64>();
                    let (mut whole_words, mut last_word) = (whole_words.iter_mut(), [T::from(0); 64]);
                    for (index, gap) in self.grid.gap_row(row.row).enumerate() {
                        row.fill_word(index, gap, whole_words.next().unwrap_or(&mut last_word));
                    }
                    tail.copy_from_slice(&last_word[..tail.len()]);
                },
            )
        })
    }

    /// The greatest value of the breach map: the largest region that opening one cell can make.
    pub fn largest_if_opened(&self) -> Result<u64> {
        if self.grid.count(Cell::Land) < u64::from(u32::MAX) {
            self.greatest_breach::<u32>().map(u64::from)
        } else {
            self.greatest_breach::<u64>()
        }
    }

    fn greatest_breach<T: CellCount>(&self) -> Result<T> {
        let sizes = self.sizes_by_id()?;
        let job = Job::new(self.control(), "opening cells", self.grid.rows());
        let greatest = job.map(pieces(0..self.grid.rows(), self.strip_rows()), |rows| {
            job.advance(rows.len())?;
            let (mut greatest, mut word) = ([T::from(0); 64], [T::from(0); 64]);
            self.visit_breach_rows(
                rows,
                sizes,
                #[inline(always)]
                |row: &BreachRow<'_, T>| {
                    for (index, gap) in self.grid.gap_row(row.row).enumerate() {
                        row.fill_word(index, gap, &mut word);
                        for (greatest, value) in greatest.iter_mut().zip(word) {
                            *greatest = value.max(*greatest);
                        }
                    }
                },
            )?;
            Ok(greatest.into_iter().max())
        })?;
        Ok(greatest.into_iter().flatten().max().unwrap_or(T::from(0)))
    }

    #[inline(always)]
    fn visit_breach_rows<T: CellCount>(
        &self,
        rows: Range<usize>,
        sizes: &[u64],
        mut visit: impl FnMut(&BreachRow<'_, T>),
    ) -> Result<()> {
        let mut current = BreachRow {
            regions: self,
            row: 0,
            window: Window::new(self)?,
            sizes: Rows::new(self)?,
            scratch: Vec::new(),
        };
        self.control().isa.run(
            #[inline(always)]
            |isa| {
                // The first two turns only bring rows in.
                for turn in 0..rows.len() + 2 {
                    current.roll_in(isa, (rows.start + turn).wrapping_sub(1), sizes);
                    if turn >= 2 {
                        visit(&current);
                    }
                }
            },
        );
        Ok(())
    }
}

/// The region and its size, painted at every cell around one row.
struct BreachRow<'a, T> {
    regions: &'a Regions,
    row: usize,
    window: Window<'a>,
    sizes: Rows<T>,
    scratch: Vec<u32>,
}

impl<T: CellCount> BreachRow<'_, T> {
    #[inline(always)]
    fn roll_in(&mut self, isa: Isa, below: usize, sizes: &[u64]) {
        self.row = below.wrapping_sub(1);
        self.window.roll_in(isa, below);
        let painted = self.sizes.roll();
        if size_of::<T>() == size_of::<u32>() && below < self.regions.grid.rows() {
            let size_of_region = |region: u32| sizes[region as usize] as u32;
            let painted = bytemuck::cast_slice_mut(painted);
            self.regions.paint_by_region(isa, below, size_of_region, &mut self.scratch, painted);
        } else {
            for (size, &region) in painted.iter_mut().zip(self.window.labels.below()) {
                *size = T::narrow(sizes[region as usize]);
            }
        }
    }

    #[inline(always)]
    fn fill_word(&self, index: usize, gap: u64, out: &mut [T; 64]) {
        // Each connectivity gets a loop of its own, free of branches, for the compiler to vectorise.
        match self.regions.connectivity() {
            _ if gap == 0 => out.fill(T::from(0)),
            Connectivity::Four => self.sum_word(index, gap, Connectivity::Four, out),
            Connectivity::Eight => self.sum_word(index, gap, Connectivity::Eight, out),
        }
    }

    #[inline(always)]
    fn sum_word(&self, index: usize, gap: u64, connectivity: Connectivity, out: &mut [T; 64]) {
        let (labels, sizes) = (self.window.labels.word(index), self.sizes.word(index));
        let only_if = |condition: bool, value: T| if condition { value } else { T::from(0) };
        let mut sums = [T::from(0); 64];
        for (bit, sum) in sums.iter_mut().enumerate() {
            let [a, b, c, d] = labels.touched(bit, connectivity);
            let [size_a, size_b, size_c, size_d] = sizes.touched(bit, connectivity);
            *sum = T::from(1)
                + size_a
                + only_if(b != a, size_b)
                + only_if((c != a) & (c != b), size_c)
                + only_if((d != a) & (d != b) & (d != c), size_d);
        }
        for (half, gap) in [(0, gap as u32), (32, (gap >> 32) as u32)] {
            for bit in 0..32 {
                out[half + bit] = only_if(gap & 1 << bit != 0, sums[half + bit]);
            }
        }
    }
}
