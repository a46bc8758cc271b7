//! Counting the cells of each value.

use std::collections::HashMap;

use landbridge_io::raster::nodata::Nodata;
use landbridge_io::raster::number::Number;

use landbridge_io::raster::values::{Block, Sample};

/// More values than this are not listed.
pub(super) const MOST_VALUES: usize = 1000;

#[derive(Default)]
pub(super) struct Tally {
    /// By [`Sample::key`]. Counting stops once there are too many.
    pub(super) cells: HashMap<u64, u64>,
    pub(super) nodata_cells: u64,
    pub(super) range: Option<(Number, Number)>,
}

impl Tally {
    pub(super) fn of<T: Sample>(values: &[T], block: &Block<'_>, nodata: Option<Number>) -> Self {
        let (mut tally, mut range, mut start) = (Self::default(), None, 0);
        let nodata = Nodata::among(values, nodata);
        // Bytes are counted in an array, which is much quicker on noisy maps.
        let mut byte_cells = [0; 256];
        for run in values.chunk_by(|a, b| a == b) {
            let (value, cells) = (run[0], start..start + run.len());
            start = cells.end;

            let masked = block
                .missing
                .as_ref()
                .map_or(0, |missing| missing[cells].iter().filter(|&&is_missing| is_missing).count());
            let valid = if nodata.holds(value) { 0 } else { run.len() - masked };
            tally.nodata_cells += (run.len() - valid) as u64;
            if valid > 0 {
                range = Some(widened(range, value, value));
                match byte_cells.get_mut(value.key() as usize) {
                    Some(cells) => *cells += valid as u64,
                    None => tally.count(value.key(), valid as u64),
                }
            }
        }
        (0..)
            .zip(byte_cells)
            .filter(|&(_, cells)| cells > 0)
            .for_each(|(key, cells)| tally.count(key, cells));
        tally.range =
            range.map(|(min, max)| (T::from_key(min.key()).number(), T::from_key(max.key()).number()));
        tally
    }

    fn count(&mut self, key: u64, cells: u64) {
        if self.cells.len() <= MOST_VALUES {
            *self.cells.entry(key).or_default() += cells;
        }
    }

    pub(super) fn add(&mut self, other: Self) {
        other.cells.into_iter().for_each(|(key, cells)| self.count(key, cells));
        self.nodata_cells += other.nodata_cells;
        self.range = other.range.map(|(min, max)| widened(self.range, min, max)).or(self.range);
    }
}

fn widened<T: PartialOrd + Copy>(range: Option<(T, T)>, low: T, high: T) -> (T, T) {
    range.map_or((low, high), |(min, max)| {
        (if low < min { low } else { min }, if high > max { high } else { max })
    })
}
