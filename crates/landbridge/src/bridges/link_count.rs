//! Refusing a question that has too many links, before it has taken long.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use landbridge_support::error::{Error, Result};

/// Some of so many regions, which must be at least 1, evenly spread.
pub(super) fn sample(region_count: u32) -> impl ExactSizeIterator<Item = u32> {
    const LEN: u32 = 16;
    (0..LEN).map(move |index| {
        1 + (u64::from(2 * index + 1) * u64::from(region_count) / u64::from(2 * LEN)) as u32
    })
}

/// The links that have been found so far, by any thread.
pub(super) struct LinkCount {
    limit: usize,
    found: AtomicUsize,
}

impl LinkCount {
    pub(super) fn new(limit: usize) -> Self {
        Self { limit, found: AtomicUsize::new(0) }
    }

    /// Counts `links` more, and fails once there are too many.
    pub(super) fn add(&self, links: usize) -> Result<()> {
        if self.found.fetch_add(links, Relaxed) + links > self.limit {
            Err(Error::TooManyLinks)
        } else {
            Ok(())
        }
    }

    /// Fails if a sample of the regions shows that there will be too many links.
    ///
    /// `count_links(region, enough)` counts that region's links, or some of them, and may stop at `enough`.
    /// That is the mean number which would pass the limit. Nearly all of the sample must have so many, so a
    /// few regions that border on all the rest cannot mislead it.
    pub(super) fn forecast(
        &self,
        region_count: u32,
        mut count_links: impl FnMut(u32, usize) -> Result<usize>,
    ) -> Result<()> {
        const EXCEPTIONS: usize = 2;
        let enough = 2 * self.limit / region_count.max(1) as usize + 1;
        if enough >= region_count as usize {
            return Ok(());
        }
        let mut sparse = 0;
        for region in sample(region_count) {
            sparse += usize::from(count_links(region, enough)? < enough);
            if sparse > EXCEPTIONS {
                return Ok(());
            }
        }
        Err(Error::TooManyLinks)
    }
}
