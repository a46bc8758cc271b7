//! The breach map: how large a region each gap cell would make.

use std::ops::Range;

use crate::grid::cell::Cell;
use crate::regions::Regions;
use crate::regions::lanes::Lanes;
use crate::regions::neighbourhood::{LandSides, Rows};
use crate::regions::paint::fill_by_words;
use crate::regions::sole::SoleRegions;
use landbridge_support::cell_count::CellCount;
use landbridge_support::connectivity::Connectivity;
use landbridge_support::error::{Result, invalid};
use landbridge_support::job::{Job, pieces};
use landbridge_support::simd::{Isa, fetch_ahead};
use landbridge_support::{bits, memory};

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
        self.refuse_given("the breach map")?;
        if self.grid.cells() > T::MAX {
            return invalid("the breach map of 2^32 cells or more needs 64-bit values");
        }
        // Counted once, before the threads ask for them.
        self.sizes_as::<T>()?;
        self.fill_strips(first_row, out, |rows, out| self.fill_breach_strip(rows, out))
    }

    /// The greatest value of the breach map: the largest region that opening one cell can make.
    pub fn largest_if_opened(&self) -> Result<u64> {
        self.refuse_given("the breach map")?;
        if self.grid.count(Cell::Land) < u64::from(u32::MAX) {
            self.greatest_breach::<u32>().map(u64::from)
        } else {
            self.greatest_breach::<u64>()
        }
    }

    fn greatest_breach<T: CellCount>(&self) -> Result<T> {
        self.sizes_as::<T>()?;
        let job = Job::new(self.control(), "opening cells", self.grid.rows());
        let strip_rows = self.strip_rows().min(self.grid.rows());
        let strips = pieces(0..self.grid.rows(), strip_rows);
        let greatest = job.map_with(strips, Vec::new, |values: &mut Vec<T>, rows| {
            job.advance(rows.len())?;
            if values.is_empty() {
                *values = memory::zeroed(strip_rows * self.grid.cols())?;
            }
            let values = &mut values[..rows.len() * self.grid.cols()];
            self.fill_breach_strip(rows, values)?;
            Ok(self.control().isa.run(
                #[inline(always)]
                |_| values.iter().fold(T::from(0), |greatest, &value| greatest.max(value)),
            ))
        })?;
        Ok(greatest.into_iter().max().unwrap_or(T::from(0)))
    }

    /// The kernel is large, so it is reached through functions that are not generic, which are compiled only once.
    fn fill_breach_strip<T: CellCount>(&self, rows: Range<usize>, out: &mut [T]) -> Result<()> {
        #[inline(never)]
        fn fill_32(regions: &Regions, rows: Range<usize>, out: &mut [u32]) -> Result<()> {
            Breach::fill(regions, rows, out)
        }
        #[inline(never)]
        fn fill_64(regions: &Regions, rows: Range<usize>, out: &mut [u64]) -> Result<()> {
            Breach::fill(regions, rows, out)
        }
        if size_of::<T>() == size_of::<u32>() {
            fill_32(self, rows, bytemuck::cast_slice_mut(out))
        } else {
            fill_64(self, rows, bytemuck::cast_slice_mut(out))
        }
    }
}

/// Fills consecutive rows. A word that touches one region at most is filled from its bits. Around the others,
/// each cell is painted with its region and that region's size, and neighbours are compared.
struct Breach<'a, T> {
    regions: &'a Regions,
    size_of_region: &'a [T],
    sole_regions: SoleRegions,
    labels: Rows<u32>,
    sizes: Rows<T>,
    /// The words of the newest row that are painted.
    wanted: Vec<bool>,
    /// The size of the region of each of its runs.
    run_sizes: Vec<u32>,
}

impl<'a, T: CellCount> Breach<'a, T> {
    fn fill(regions: &'a Regions, rows: Range<usize>, out: &mut [T]) -> Result<()> {
        regions.lanes().run_uncut(
            regions.control().isa,
            #[inline(always)]
            |isa, lanes| {
                let mut breach = Self::new(isa, regions, lanes, rows.clone())?;
                fill_by_words(
                    rows,
                    out,
                    #[inline(always)]
                    |row, out| breach.fill_row(isa, lanes, row, out),
                )
            },
        )
    }

    #[inline(always)]
    fn new(isa: Isa, regions: &'a Regions, lanes: Lanes<'_>, rows: Range<usize>) -> Result<Self> {
        let mut breach = Self {
            regions,
            size_of_region: regions.sizes_as()?,
            sole_regions: SoleRegions::new(isa, regions, lanes, rows.clone())?,
            labels: Rows::new(regions)?,
            sizes: Rows::new(regions)?,
            wanted: memory::zeroed(regions.grid.land.row_words() + 2)?,
            run_sizes: Vec::new(),
        };
        for row in [rows.start.wrapping_sub(1), rows.start] {
            breach.roll_in(isa, lanes, row);
        }
        Ok(breach)
    }

    /// Paints what is needed of `row`, which may be outside the map, as the row below.
    #[inline(always)]
    fn roll_in(&mut self, isa: Isa, lanes: Lanes<'_>, row: usize) {
        let Self { regions, size_of_region, .. } = *self;
        let labels = self.labels.roll();
        let sizes = self.sizes.roll();
        if row >= regions.grid.rows() {
            labels.fill(0);
            sizes.fill(T::from(0));
            return;
        }
        self.sole_regions.mark_near_several(row, &mut self.wanted);
        if !self.wanted.contains(&true) {
            return;
        }
        if size_of::<T>() == size_of::<u32>() {
            regions.look_up_runs(
                lanes,
                row,
                |region| bytemuck::cast(size_of_region[region as usize]),
                &mut self.run_sizes,
            );
            let out = [labels.as_chunks_mut().0, bytemuck::cast_slice_mut(sizes)];
            regions.paint_labels_and_values(isa, lanes, row, &self.run_sizes, &self.wanted, out);
        } else {
            regions.paint_labels(isa, lanes, row, labels.as_chunks_mut().0);
            for (size, &region) in sizes.iter_mut().zip(&*labels) {
                *size = size_of_region[region as usize];
            }
        }
    }

    #[inline(always)]
    fn fill_row(&mut self, isa: Isa, lanes: Lanes<'_>, row: usize, out: &mut [[T; 64]]) {
        self.roll_in(isa, lanes, row + 1);
        // Found regions' lanes are paired under connectivity 8, and that is known when this is compiled.
        let connectivity = if lanes.is_paired() { Connectivity::Eight } else { Connectivity::Four };
        let sides = LandSides::new(&self.regions.grid, row, connectivity);
        let labels = self.labels.words();
        let sizes = self.sizes.words();
        let words = self.regions.grid.gap_row(row).zip(self.sole_regions.row(row)).zip(out);
        for (index, ((gap, sole_region), out)) in words.enumerate() {
            fetch_ahead(out);
            if let Some(region) = sole_region {
                let [a, b, c, d] = sides.of_word(index);
                isa.add_to_ones(gap, a | b | c | d, self.size_of_region[region as usize], out);
            } else {
                isa.merge_sizes(labels(index), sizes(index), connectivity, out);
                for blocked in bits::ones(!(gap | sides.level[index])) {
                    out[blocked] = T::from(0);
                }
            }
        }
    }
}
