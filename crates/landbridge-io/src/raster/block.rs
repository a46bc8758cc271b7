//! Moving rectangles of cells between blocks. A block does not know its place, so each call is given it.

use std::borrow::Cow;

use landbridge::internal::zeroed;

use crate::error::Result;
use crate::raster::values::{Block, SampleType, Values};
use crate::raster::window::Window;

impl Block<'_> {
    /// `len` cells of 0.
    pub fn zeros(sample_type: SampleType, len: usize) -> Result<Self> {
        Ok(Self { values: Values::zeros(sample_type, len)?, missing: None })
    }

    /// `len` cells that are all missing.
    pub fn empty(sample_type: SampleType, len: usize) -> Result<Self> {
        let mut block = Self::zeros(sample_type, len)?;
        block.missing_mut()?.fill(true);
        Ok(block)
    }

    /// Which cells are missing, to be changed.
    pub fn missing_mut(&mut self) -> Result<&mut [bool]> {
        Ok(match &mut self.missing {
            Some(missing) => missing,
            none => none.insert(Cow::Owned(zeroed(self.values.len())?)),
        }
        .to_mut())
    }

    /// A `part` of this block, which lies at `place`. Whole rows are borrowed.
    pub fn crop(&self, place: &Window, part: &Window) -> Result<Block<'_>> {
        if part.cols != place.cols {
            return self.copy_of(place, part);
        }
        let start = place.index(part.rows.start, part.cols.start);
        Ok(self.slice(start..start + part.len()))
    }

    /// A `part` of this block, which lies at `place`.
    pub fn copy_of(&self, place: &Window, part: &Window) -> Result<Block<'static>> {
        let mut copy = Block::zeros(self.values.sample_type(), part.len())?;
        copy.paste(part, self, place)?;
        Ok(copy)
    }

    /// Copies the cells that this block, at `place`, shares with another of the same type.
    pub fn paste(&mut self, place: &Window, other: &Block<'_>, other_place: &Window) -> Result<()> {
        let shared = place.intersection(other_place);
        for (to, from) in place.spans(&shared).zip(other_place.spans(&shared)) {
            self.values.copy_from(to.start, &other.values, from.clone());
            match (&other.missing, &mut self.missing) {
                (Some(missing), _) => self.missing_mut()?[to].copy_from_slice(&missing[from]),
                (None, Some(missing)) => missing.to_mut()[to].fill(false),
                (None, None) => {}
            }
        }
        Ok(())
    }
}
