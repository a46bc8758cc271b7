//! Giving the regions of one chunk the numbers that they have in a larger map.

use crate::regions::Regions;
use landbridge_support::error::{Result, invalid};
use landbridge_support::memory;

impl Regions {
    /// Makes the regions of a chunk parts of a larger map's, for painting only: region `n` takes the number
    /// `numbers[n]`. A breach map also needs the `sizes` of the new numbers; labels do not.
    pub fn renumber(&mut self, numbers: &[u32], sizes: &[u64]) -> Result<()> {
        if numbers.len() != self.count() as usize + 1 {
            return invalid("there must be a number for 0 and for each region");
        }
        let runs = self.labels.run_count();
        self.labels.of_run[1..][..runs].iter_mut().for_each(|run| *run = numbers[*run as usize]);
        self.forget_sizes();
        self.sizes = memory::collect(sizes.iter().copied())?.into();
        Ok(())
    }
}
