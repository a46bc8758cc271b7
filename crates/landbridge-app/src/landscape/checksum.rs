//! A checksum of a map's values, which shows that a program has changed its array since it was labelled.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use landbridge::Control;
use landbridge_io::error::Result;
use landbridge_io::raster::Raster;
use landbridge_io::raster::values::Block;
use landbridge_io::raster::window::Window;

/// It is a sum over the windows that a raster is read in, so threads may add them in any order.
#[derive(Default)]
pub struct Checksum(AtomicU64);

impl Checksum {
    /// The checksum of an array that is read as one window, and masks no cell.
    pub fn of_bytes(bytes: &[u8]) -> u64 {
        crc32fast::hash(bytes).into()
    }

    pub(super) fn of(raster: &Raster<'_>, control: &Control) -> Result<u64> {
        let checksum = Self::default();
        raster.visit(control, |window, block| {
            checksum.add(window, block);
            Ok(())
        })?;
        Ok(checksum.finish())
    }

    pub(super) fn add(&self, window: &Window, block: &Block<'_>) {
        let mask =
            block.missing.as_deref().map_or(0, |missing| Self::of_bytes(bytemuck::cast_slice(missing)));
        // Each window has an odd factor of its own, so two that change places are seen too.
        let (row, col) = window.corner();
        let factor = (row as u64) << 32 | (col as u64) << 1 | 1;
        self.0.fetch_add((mask << 32 | Self::of_bytes(block.values.bytes())).wrapping_mul(factor), Relaxed);
    }

    pub(super) fn finish(self) -> u64 {
        self.0.into_inner()
    }
}
