//! Reading numbers from binary records that may be cut short.

use std::io;

use crate::error::{Error, Result};
use crate::vector::extent::Point;

/// What is left of a record.
pub(super) struct Bytes<'a> {
    pub(super) rest: &'a [u8],
    pub(super) is_big_endian: bool,
}

impl<'a> Bytes<'a> {
    pub(super) fn little_endian(rest: &'a [u8]) -> Self {
        Self { rest, is_big_endian: false }
    }

    pub(super) fn big_endian(rest: &'a [u8]) -> Self {
        Self { rest, is_big_endian: true }
    }

    pub(super) fn take(&mut self, len: usize) -> Result<&'a [u8]> {
        self.rest.split_off(..len).ok_or_else(|| Error::from(io::Error::from(io::ErrorKind::UnexpectedEof)))
    }

    pub(super) fn byte(&mut self) -> Result<u8> {
        Ok(self.take(1)?[0])
    }

    /// An unsigned number of `len` bytes.
    pub(super) fn unsigned(&mut self, len: usize) -> Result<usize> {
        let append = |number: usize, &byte: &u8| number << 8 | usize::from(byte);
        let bytes = self.take(len)?.iter();
        Ok(if self.is_big_endian { bytes.fold(0, append) } else { bytes.rev().fold(0, append) })
    }

    /// The x and y of `count` points that have so many coordinates each. A count that the record is too short
    /// for fails here, before any memory is set aside for it.
    pub(super) fn points(
        &mut self,
        count: usize,
        dimensions: usize,
    ) -> Result<impl ExactSizeIterator<Item = Point> + use<'a>> {
        let decode = if self.is_big_endian { f64::from_be_bytes } else { f64::from_le_bytes };
        let (coordinates, _) = self.take(count.saturating_mul(8 * dimensions))?.as_chunks();
        Ok(coordinates.chunks_exact(dimensions).map(move |point| [decode(point[0]), decode(point[1])]))
    }
}
