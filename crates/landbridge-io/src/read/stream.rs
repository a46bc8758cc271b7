//! A [`Source`] for formats that can only be decoded from the top down.

use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use crate::error::Result;
use crate::raster::Source;
use crate::raster::values::Block;
use crate::raster::window::Window;

pub(super) trait RowDecoder: Send {
    /// The next rows, as one block for each of `bands`.
    fn decode(&mut self, rows: Range<usize>, bands: Range<usize>) -> Result<Vec<Block<'static>>>;
}

/// Starts a new decoder each time the first row is asked for.
pub(super) struct Stream<D> {
    start: Box<dyn Fn() -> Result<D> + Send + Sync>,
    decoder: Mutex<Option<D>>,
}

impl<D> Stream<D> {
    pub(super) fn new(start: impl Fn() -> Result<D> + Send + Sync + 'static) -> Self {
        Self { start: Box::new(start), decoder: Mutex::new(None) }
    }
}

impl<D: RowDecoder> Source for Stream<D> {
    fn is_sequential(&self) -> bool {
        true
    }

    fn read(&self, window: &Window, bands: Range<usize>) -> Result<Vec<Block<'_>>> {
        match &mut *self.decoder.lock().unwrap_or_else(PoisonError::into_inner) {
            Some(decoder) if window.rows.start > 0 => decoder,
            slot => slot.insert((self.start)()?),
        }
        .decode(window.rows.clone(), bands)
    }
}

/// Appends `count` samples of 1, 2 or 4 bits, packed from the high end of each byte.
pub(super) fn unpack(packed: &[u8], bits: usize, count: usize, out: &mut Vec<u8>) {
    out.extend(
        (0..count).map(|index| packed[index * bits / 8] >> (8 - bits - index * bits % 8) & ((1 << bits) - 1)),
    );
}

/// Brings samples of `size` bytes into this machine's byte order.
pub(super) fn swap_bytes(bytes: &mut [u8], size: usize) {
    fn swap<const SIZE: usize>(bytes: &mut [u8]) {
        bytes.as_chunks_mut::<SIZE>().0.iter_mut().for_each(|sample| sample.reverse());
    }
    match size {
        2 => swap::<2>(bytes),
        4 => swap::<4>(bytes),
        8 => swap::<8>(bytes),
        _ => {}
    }
}
