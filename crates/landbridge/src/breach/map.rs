//! The breach map: how large a region each gap cell would make.

use std::ops::{ControlFlow, Range};

use crate::grid::cell::Cell;
use crate::regions::Regions;
use crate::regions::lanes::Lanes;
use crate::regions::neighbourhood::{LandSides, Rows};
use crate::regions::paint::{fill_by_words, padded};
use crate::regions::sole::SoleRegions;
use landbridge_support::cell_count::CellCount;
use landbridge_support::connectivity::Connectivity;
use landbridge_support::error::{Result, invalid};
use landbridge_support::job::{Job, pieces};
use landbridge_support::simd::{Isa, REACH, fetch_ahead, look_up};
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

    /// Lends `visit` the rows of a breach map in turn, until it breaks, with region `n` taken to have `sizes[n]` cells
    /// and `sizes[0]` being 0. It needs no memory for an image, and a caller that wants remainders can give remainders.
    #[doc(hidden)]
    pub fn visit_breach(
        &self,
        sizes: &[u32],
        visit: &mut dyn FnMut(&[u32]) -> ControlFlow<()>,
    ) -> Result<()> {
        self.refuse_given("the breach map")?;
        if sizes.len() != self.count() as usize + 1 || sizes[0] != 0 {
            return invalid("there must be a size for each region, after a 0");
        }
        let mut values = memory::zeroed(64 * self.grid.land.row_words())?;
        for rows in pieces(0..self.grid.rows(), self.strip_rows()) {
            let mut breach = Breach::new(self, sizes, rows.clone())?;
            for row in rows {
                breach.fill(row..row + 1, &mut values)?;
                if visit(&values[..self.grid.cols()]).is_break() {
                    return Ok(());
                }
            }
        }
        Ok(())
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
            Breach::new(regions, regions.sizes_as()?, rows.clone())?.fill(rows, out)
        }
        #[inline(never)]
        fn fill_64(regions: &Regions, rows: Range<usize>, out: &mut [u64]) -> Result<()> {
            Breach::new(regions, regions.sizes_as()?, rows.clone())?.fill(rows, out)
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
    /// The words of the newest lane that are painted.
    wanted: Vec<bool>,
    /// The size of the region of each of its runs, from index 1.
    run_sizes: Vec<u32>,
}

impl<'a, T: CellCount> Breach<'a, T> {
    fn new(regions: &'a Regions, size_of_region: &'a [T], rows: Range<usize>) -> Result<Self> {
        let sole_regions = regions.lanes().run_uncut(
            regions.control().isa,
            #[inline(always)]
            |isa, lanes| SoleRegions::new(isa, regions, lanes, rows.clone()),
        )?;
        let mut breach = Self {
            regions,
            size_of_region,
            sole_regions,
            labels: Rows::new(regions)?,
            sizes: Rows::new(regions)?,
            wanted: memory::zeroed(regions.grid.land.row_words() + 2)?,
            run_sizes: Vec::new(),
        };
        // An odd row paints the lane below it, and an even one finds all that it needs painted.
        if rows.start.is_multiple_of(2) {
            breach.paint(rows.start.wrapping_sub(2));
        }
        breach.paint(rows.start & !1);
        Ok(breach)
    }

    /// Fills the next `rows` of those that it was made for.
    fn fill(&mut self, rows: Range<usize>, out: &mut [T]) -> Result<()> {
        self.regions.lanes().run_uncut(
            self.regions.control().isa,
            #[inline(always)]
            |isa, lanes| {
                fill_by_words(
                    rows,
                    out,
                    #[inline(always)]
                    |row, out| self.fill_row(isa, lanes.connectivity, row, out),
                )
            },
        )
    }

    /// Paints what is needed of the lane that begins with `top_row`, which may be outside the map.
    #[inline(never)]
    fn paint(&mut self, top_row: usize) {
        self.regions.lanes().run_uncut(
            self.regions.control().isa,
            #[inline(always)]
            |isa, lanes| self.paint_lane(isa, lanes, top_row),
        )
    }

    #[inline(always)]
    fn paint_lane(&mut self, isa: Isa, lanes: Lanes<'_>, top_row: usize) {
        let Self { regions, size_of_region, .. } = *self;
        let (labels, sizes) = (self.labels.pair_mut(top_row), self.sizes.pair_mut(top_row));
        if top_row >= regions.grid.rows() {
            labels.into_iter().for_each(|row| row.fill([0; 64]));
            sizes.into_iter().for_each(|row| row.fill([T::from(0); 64]));
            return;
        }
        let lane = lanes.of_row(top_row);
        self.sole_regions.mark_near_several(lane, &mut self.wanted);
        if !self.wanted.contains(&true) {
            return;
        }
        if size_of::<T>() != size_of::<u32>() {
            for ((row, labels), sizes) in (top_row..).zip(labels).zip(sizes) {
                regions.paint_labels(isa, lanes, row, labels);
                for (size, &region) in sizes.as_flattened_mut().iter_mut().zip(labels.as_flattened()) {
                    *size = size_of_region[region as usize];
                }
            }
            return;
        }
        let run_labels = regions.labels.since_lane(lane);
        let run_count = regions.labels.runs_in(lane).len();
        self.run_sizes.resize(self.run_sizes.len().max(1 + run_count + REACH), 0);
        look_up(
            bytemuck::cast_slice(size_of_region),
            &run_labels[1..][..run_count],
            &mut self.run_sizes[1..],
        );

        let ([top_labels, bottom_labels], [top_sizes, bottom_sizes]) = (labels, sizes);
        let mut run = 0;
        for (index, (word, &is_wanted)) in lanes.words(lane).zip(&self.wanted).enumerate() {
            if is_wanted {
                let values = [padded(&run_labels[run..]), padded(&self.run_sizes[run..])];
                let labels = [&mut top_labels[index], &mut bottom_labels[index]];
                let sizes =
                    [bytemuck::cast_mut(&mut top_sizes[index]), bytemuck::cast_mut(&mut bottom_sizes[index])];
                isa.spread(values, word.starts, [word.top, word.bottom], [labels, sizes]);
            }
            run += bits::count(word.starts);
        }
    }

    #[inline(always)]
    fn fill_row(&mut self, isa: Isa, connectivity: Connectivity, row: usize, out: &mut [[T; 64]]) {
        if row % 2 == 1 {
            self.paint(row + 1);
        }
        let sides = LandSides::new(&self.regions.grid, row, connectivity);
        let labels = self.labels.around(row);
        let sizes = self.sizes.around(row);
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

#[cfg(test)]
mod tests {
    use std::ops::ControlFlow;

    use crate::grid::Grid;
    use crate::grid::cell::Cell;
    use crate::regions::Regions;
    use crate::regions::options::LabelOptions;
    use landbridge_support::control::Control;

    #[test]
    fn the_rows_that_are_visited_are_those_of_the_image() {
        let mut rng = fastrand::Rng::with_seed(16946);
        for (rows, cols) in [(1, 1), (7, 64), (12, 130)] {
            let cells: Vec<_> = (0..rows * cols).map(|_| Cell::land_if(rng.bool())).collect();
            let mut control = Control::new();
            control.forced_strip_rows = Some(5);
            let grid = Grid::from_slice(rows, cols, &cells, |cell| cell).unwrap();
            let regions = Regions::label(grid, &LabelOptions::new().control(control)).unwrap();
            let (mut image, mut visited) = (vec![9u32; rows * cols], Vec::new());
            regions.fill_breach(0, &mut image).unwrap();
            let mut visit = |row: &[u32]| {
                visited.extend_from_slice(row);
                ControlFlow::Continue(())
            };
            regions.visit_breach(&regions.count_sizes().unwrap(), &mut visit).unwrap();
            assert!(regions.visit_breach(&[], &mut visit).is_err());
            assert_eq!(visited, image);
        }
    }
}
