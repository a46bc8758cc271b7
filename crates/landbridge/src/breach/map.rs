//! The breach map: how large a region each gap cell would make.

use std::ops::Range;

use crate::grid::cell::Cell;
use crate::regions::Regions;
use crate::regions::neighbourhood::Rows;
use crate::regions::paint::fill_by_words;
use crate::regions::sole::SoleRegions;
use crate::support::cell_count::CellCount;
use crate::support::connectivity::Connectivity;
use crate::support::error::{Result, invalid};
use crate::support::job::{Job, pieces};
use crate::support::simd::{Isa, fetch_ahead};
use crate::support::{bits, memory};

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
        let sizes = self.sizes_by_id()?;
        self.fill_strips(first_row, out, |rows, out| {
            self.control().isa.run(
                #[inline(always)]
                |isa| {
                    let mut breach = Breach::new(isa, self, sizes, rows.clone())?;
                    fill_by_words(
                        rows,
                        out,
                        #[inline(always)]
                        |row, out| breach.fill_row(row, out),
                    )
                },
            )
        })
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
        let sizes = self.sizes_by_id()?;
        let job = Job::new(self.control(), "opening cells", self.grid.rows());
        let greatest = job.map(pieces(0..self.grid.rows(), self.strip_rows()), |rows| {
            job.advance(rows.len())?;
            let mut values = memory::zeroed::<[T; 64]>(self.grid.land.row_words())?;
            self.control().isa.run(
                #[inline(always)]
                |isa| {
                    let (mut breach, mut greatest) =
                        (Breach::new(isa, self, sizes, rows.clone())?, T::from(0));
                    for row in rows {
                        breach.fill_row(row, &mut values);
                        greatest = values
                            .as_flattened()
                            .iter()
                            .fold(greatest, |greatest, &value| greatest.max(value));
                    }
                    Ok(greatest)
                },
            )
        })?;
        Ok(greatest.into_iter().max().unwrap_or(T::from(0)))
    }
}

/// Fills consecutive rows. A word that touches one region at most is filled from its bits. Around the others,
/// each cell is painted with its region and that region's size, and neighbours are compared.
struct Breach<'a, T> {
    isa: Isa,
    regions: &'a Regions,
    size_of_region: &'a [u64],
    sole_regions: SoleRegions,
    labels: Rows<u32>,
    sizes: Rows<T>,
    wanted: Vec<bool>,
    scratch: Vec<u32>,
}

impl<'a, T: CellCount> Breach<'a, T> {
    #[inline(always)]
    fn new(isa: Isa, regions: &'a Regions, size_of_region: &'a [u64], rows: Range<usize>) -> Result<Self> {
        let (labels, sizes, sole_regions) =
            (Rows::new(regions)?, Rows::new(regions)?, SoleRegions::new(regions, rows.clone())?);
        let mut breach = Self {
            isa,
            regions,
            size_of_region,
            sole_regions,
            labels,
            sizes,
            wanted: Vec::new(),
            scratch: Vec::new(),
        };
        for row in [rows.start.wrapping_sub(1), rows.start] {
            breach.roll_in(row);
        }
        Ok(breach)
    }

    #[inline(always)]
    fn roll_in(&mut self, row: usize) {
        let Self { isa, regions, size_of_region, .. } = *self;
        let (labels, sizes) = (self.labels.roll(), self.sizes.roll());
        self.sole_regions.mark_near_several(row, &mut self.wanted);
        let wanted = self.wanted.iter().copied();
        if row >= regions.grid.rows() {
            labels.fill(0);
            sizes.fill(T::from(0));
        } else if self.wanted.contains(&true) {
            regions.paint_labels(isa, row, wanted.clone(), labels.as_chunks_mut().0);
            if size_of::<T>() == size_of::<u32>() {
                let size_of = |region: u32| size_of_region[region as usize] as u32;
                regions.paint_by_region(
                    isa,
                    row,
                    size_of,
                    wanted,
                    &mut self.scratch,
                    bytemuck::cast_slice_mut(sizes),
                );
            } else {
                sizes
                    .iter_mut()
                    .zip(labels)
                    .for_each(|(size, region)| *size = T::narrow(size_of_region[*region as usize]));
            }
        }
    }

    #[inline(always)]
    fn fill_row(&mut self, row: usize, out: &mut [[T; 64]]) {
        self.roll_in(row + 1);
        let sides = self.regions.land_sides(row);
        let words = self.regions.grid.gap_row(row).zip(self.sole_regions.row(row)).zip(out);
        for (index, ((gap, sole_region), out)) in words.enumerate() {
            fetch_ahead(out);
            if let Some(region) = sole_region {
                let [a, b, c, d] = sides.of_word(index);
                self.isa.add_to_ones(
                    gap,
                    a | b | c | d,
                    T::narrow(self.size_of_region[region as usize]),
                    out,
                );
                continue;
            }
            let (labels, sizes) = (self.labels.word(index), self.sizes.word(index));
            // Each connectivity gets a loop of its own.
            match self.regions.connectivity() {
                Connectivity::Four => self.isa.merge_sizes(labels, sizes, Connectivity::Four, out),
                Connectivity::Eight => self.isa.merge_sizes(labels, sizes, Connectivity::Eight, out),
            }
            for blocked in bits::ones(!(gap | sides.level[index])) {
                out[blocked] = T::from(0);
            }
        }
    }
}
