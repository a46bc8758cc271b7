//! A [`Source`] for formats that can only be decoded from the top down.
//!
//! It serves any rectangle. Rows above it are decoded and dropped, and to go back up it starts again. The rows
//! of a narrow window are kept, since the windows beside it usually come next.

use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use landbridge_support::job::pieces;

use crate::error::Result;
use crate::raster::source::Source;
use crate::raster::values::Block;
use crate::raster::window::{WINDOW_CELLS, Window};

pub(crate) trait RowDecoder: Send {
    /// The next rows, as one block for each of `bands`.
    fn decode(&mut self, rows: Range<usize>, bands: Range<usize>) -> Result<Vec<Block<'static>>>;
}

pub(crate) struct Stream<D> {
    cols: usize,
    start: Box<dyn Fn() -> Result<D> + Send + Sync>,
    state: Mutex<State<D>>,
}

struct State<D> {
    /// With the row that it gives next.
    decoder: Option<(D, usize)>,
    kept: Option<DecodedRows>,
}

struct DecodedRows {
    window: Window,
    bands: Range<usize>,
    blocks: Vec<Block<'static>>,
}

impl<D: RowDecoder> Stream<D> {
    /// `start` makes a decoder that stands at the first row.
    pub(crate) fn new(cols: usize, start: impl Fn() -> Result<D> + Send + Sync + 'static) -> Self {
        Self { cols, start: Box::new(start), state: Mutex::new(State { decoder: None, kept: None }) }
    }

    fn decode(&self, state: &mut State<D>, rows: Range<usize>, bands: Range<usize>) -> Result<DecodedRows> {
        // It is put back only if all goes well, so that a decoder that has failed is not used again.
        let (mut decoder, next_row) = match state.decoder.take() {
            Some((decoder, next_row)) if next_row <= rows.start => (decoder, next_row),
            _ => ((self.start)()?, 0),
        };
        for skipped in pieces(next_row..rows.start, WINDOW_CELLS / self.cols) {
            decoder.decode(skipped, bands.clone())?;
        }
        let blocks = decoder.decode(rows.clone(), bands.clone())?;
        state.decoder = Some((decoder, rows.end));
        Ok(DecodedRows { window: Window { rows, cols: 0..self.cols }, bands, blocks })
    }
}

impl<D: RowDecoder> Source for Stream<D> {
    fn read(&self, window: &Window, bands: Range<usize>) -> Result<Vec<Block<'_>>> {
        let state = &mut *self.state.lock().unwrap_or_else(PoisonError::into_inner);
        let decoded = match state.kept.take().filter(|kept| kept.bands == bands && kept.window.holds(window))
        {
            Some(kept) => kept,
            None => self.decode(state, window.rows.clone(), bands)?,
        };
        if decoded.window == *window {
            return Ok(decoded.blocks);
        }
        let kept = state.kept.insert(decoded);
        kept.blocks.iter().map(|block| block.copy_of(&kept.window, window)).collect()
    }

    fn is_sequential(&self) -> bool {
        true
    }
}
