//! Counting the cells of each region, without an image.

use std::ops::Range;

use crate::regions::Regions;
use crate::regions::breaks::Breaks;
use crate::regions::lanes::Lanes;
use landbridge_support::bits::count;
use landbridge_support::cell_count::CellCount;
use landbridge_support::error::Result;
use landbridge_support::job::{Job, pieces};
use landbridge_support::memory;
use landbridge_support::simd::Isa;

impl Regions {
    /// The cells of each region; region `n` is at index `n - 1`. They are counted on the first call.
    pub fn sizes(&self) -> Result<&[u64]> {
        Ok(&self.sizes_by_id()?[1..])
    }

    /// The sizes, indexed by region, with 0 for "no region".
    pub(crate) fn sizes_by_id(&self) -> Result<&[u64]> {
        if let Some(sizes) = self.sizes.get() {
            return Ok(sizes);
        }
        let sizes = self.count_sizes()?;
        Ok(self.sizes.get_or_init(|| sizes))
    }

    /// The same in a type that holds them. On a map of many small regions, narrow ones are quicker to count and to
    /// look up, since the time goes into the memory that they take.
    pub(crate) fn sizes_as<T: CellCount>(&self) -> Result<&[T]> {
        if size_of::<T>() == size_of::<u64>() {
            return Ok(bytemuck::cast_slice(self.sizes_by_id()?));
        }
        if let Some(sizes) = self.narrow_sizes.get() {
            return Ok(bytemuck::cast_slice(sizes));
        }
        let sizes = match self.sizes.get() {
            Some(wide) => memory::collect(wide.iter().map(|&size| size as u32)),
            None => self.count_sizes(),
        }?;
        Ok(bytemuck::cast_slice(self.narrow_sizes.get_or_init(|| sizes)))
    }

    pub(super) fn forget_sizes(&mut self) {
        self.sizes.take();
        self.narrow_sizes.take();
    }

    /// Counts the cells of each region anew, into a vector that the caller keeps. Region `n` is at index `n`.
    pub fn count_sizes<T: CellCount>(&self) -> Result<Vec<T>> {
        let slots = self.count() as usize + 1;
        let lane_count = self.lanes().covering(self.grid.rows());
        let strip = self.lanes().covering(self.strip_rows());
        // Each thread has a tally of its own, which is worth it only where runs outnumber regions.
        let threads =
            self.control().threads_for(lane_count.div_ceil(strip).min(self.labels.of_run.len() / slots));
        let job = Job::new(self.control(), "measuring", lane_count);
        let mut tallies = job.map(pieces(0..lane_count, lane_count.div_ceil(threads)), |share| {
            let mut tally = memory::zeroed(slots)?;
            for own in pieces(share, strip) {
                job.advance(own.len())?;
                self.lanes().run(
                    self.control().isa,
                    #[inline(always)]
                    |isa, lanes| self.tally(isa, lanes, own, &mut tally),
                )?;
            }
            Ok(tally)
        })?;
        let mut sizes = tallies.pop().unwrap_or_else(|| vec![T::from(0)]);
        const SLICE: usize = 1 << 18;
        job.map(sizes.chunks_mut(SLICE).enumerate(), |(index, sizes)| {
            for tally in &tallies {
                sizes
                    .iter_mut()
                    .zip(&tally[index * SLICE..])
                    .for_each(|(size, &cells)| *size = *size + cells);
            }
            job.advance(0)
        })?;
        Ok(sizes)
    }

    /// Adds the cells of some lanes to their regions' `sizes`.
    ///
    /// A word's land is first counted as the last run's. Each start then closes that run, which keeps all but the
    /// land from the start on. So a run's end need not be found, and a run may span any number of words.
    #[inline(always)]
    fn tally<T: CellCount>(
        &self,
        isa: Isa,
        lanes: Lanes<'_>,
        own: Range<usize>,
        sizes: &mut [T],
    ) -> Result<()> {
        let breaks = Breaks::new(isa, &self.labels, own.clone())?;
        let labels = &self.labels.of_run[..];
        let mut run = self.labels.runs_before[own.start];
        let mut open_cells = 0;
        let mut add = |region: u32, cells: usize| {
            sizes[region as usize] = sizes[region as usize] + T::narrow(cells as u64)
        };
        for lane in own {
            for word in lanes.words(lane) {
                let land_from = |bit: usize| count(word.top >> bit) + count(word.bottom >> bit);
                let followers = count(word.starts);
                open_cells += land_from(0);
                // A run that is followed by its own region need not be closed.
                if !breaks.is_unbroken(run, followers) {
                    let mut starts = word.starts;
                    for &region in &labels[run..][..followers] {
                        let later_cells = land_from(starts.trailing_zeros() as usize);
                        add(region, open_cells - later_cells);
                        open_cells = later_cells;
                        starts &= starts - 1;
                    }
                }
                run += followers;
            }
        }
        add(labels[run], open_cells);
        Ok(())
    }
}
