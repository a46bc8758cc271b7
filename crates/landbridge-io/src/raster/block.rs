//! Moving rectangles of cells between blocks. A block does not know its place, so each call is given it.

use std::borrow::Cow;
use std::hint::select_unpredictable;
use std::ops::Range;

use landbridge_support::memory::zeroed;

use crate::error::Result;
use crate::raster::values::{Block, Sample, SampleType, Values, each_type};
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

    /// Copies the cells of `other` that are not missing. It has the same type, and lies at a `part` of `place`.
    pub(crate) fn overlay(&mut self, place: &Window, other: &Block<'_>, part: &Window) -> Result<()> {
        fn select<T: Sample>(below: &mut [T], above: &[u8], is_clear: &[bool]) {
            for ((below, &above), &is_clear) in
                below.iter_mut().zip(bytemuck::cast_slice(above)).zip(is_clear)
            {
                *below = select_unpredictable(is_clear, *below, above);
            }
        }
        let Some(is_clear) = &other.missing else { return self.paste(place, other, part) };
        for (to, from) in place.spans(part).zip(part.spans(part)) {
            let above = other.slice(from.clone());
            each_type!(&mut self.values, below => select(&mut below.to_mut()[to.clone()], above.values.bytes(), &is_clear[from.clone()]));
            if let Some(missing) = &mut self.missing {
                missing.to_mut()[to]
                    .iter_mut()
                    .zip(&is_clear[from])
                    .for_each(|(below, above)| *below &= above);
            }
        }
        Ok(())
    }

    pub fn slice(&self, range: Range<usize>) -> Block<'_> {
        Block {
            values: each_type!(&self.values, values => wrap Cow::Borrowed(&values[range.clone()])),
            missing: self.missing.as_ref().map(|missing| Cow::Borrowed(&missing[range])),
        }
    }

    #[inline]
    pub fn is_missing(&self, index: usize) -> bool {
        self.missing.as_ref().is_some_and(|missing| missing[index])
    }

    pub fn add_missing(&mut self, more: Vec<bool>) {
        match &mut self.missing {
            Some(missing) => {
                missing.to_mut().iter_mut().zip(more).for_each(|(missing, more)| *missing |= more)
            }
            None => self.missing = Some(more.into()),
        }
    }
}
