//! Sums of many threads' shares that are the same bytes in whatever order those arrive.
//!
//! Adding floats depends on their order, and adding integers does not. So a task adds floats among its own
//! sources, whose order is fixed, and hands the sums in as fixed-point numbers.

use std::sync::{Mutex, PoisonError};

use landbridge_support::error::Result;
use landbridge_support::memory;

/// The fixed-point number that stands for 1. No total is past 4, so none overflows.
const ONE: f64 = (1u128 << 125) as f64;

pub(super) struct Totals(Mutex<Vec<u128>>);

impl Totals {
    pub(super) fn new(len: usize) -> Result<Self> {
        Ok(Self(Mutex::new(memory::zeroed(len)?)))
    }

    /// Adds a task's sums, and leaves them at 0.
    pub(super) fn take(&self, subtotals: &mut Subtotals) {
        let mut totals = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        for &index in &subtotals.used[..std::mem::take(&mut subtotals.used_count)] {
            totals[index] += (std::mem::take(&mut subtotals.sums[index]) * ONE) as u128;
        }
    }

    pub(super) fn into_floats(self) -> Result<Vec<f64>> {
        let totals = self.0.into_inner().unwrap_or_else(PoisonError::into_inner);
        memory::collect(totals.into_iter().map(|total| total as f64 / ONE))
    }
}

/// One task's sums.
pub(super) struct Subtotals {
    sums: Vec<f64>,
    /// The first `used_count` are the indices of the sums that are not 0.
    used: Vec<usize>,
    used_count: usize,
}

impl Subtotals {
    pub(super) fn new(len: usize) -> Result<Self> {
        Ok(Self { sums: memory::zeroed(len)?, used: memory::zeroed(len + 1)?, used_count: 0 })
    }

    #[inline(always)]
    pub(super) fn add(&mut self, index: usize, value: f64) {
        self.used[self.used_count] = index;
        self.used_count += usize::from((self.sums[index] == 0.0) & (value > 0.0));
        self.sums[index] += value;
    }
}
