//! An answer as a raster, painted a few rows at a time.

use std::borrow::Cow;
use std::ops::Range;

use bytemuck::Pod;
use landbridge::{Control, Grid};
use landbridge_support::job::{Job, pieces};
use landbridge_support::memory::zeroed;

use crate::error::Result;
use crate::raster::number::Number;
use crate::raster::scaling::Scaling;
use crate::raster::style::TextStyle;
use crate::raster::values::{SampleType, Values, each_type};
use crate::raster::window::WINDOW_CELLS;

/// A type that answers are painted in.
pub trait Pixel: Pod {
    const TYPE: SampleType;
}

impl Pixel for u8 {
    const TYPE: SampleType = SampleType::Unsigned(1);
}

impl Pixel for u32 {
    const TYPE: SampleType = SampleType::Unsigned(4);
}

impl Pixel for u64 {
    const TYPE: SampleType = SampleType::Unsigned(8);
}

/// Its nodata is NaN.
impl Pixel for f32 {
    const TYPE: SampleType = SampleType::Float(4);
}

/// Fills whole rows, from a first row on, with values in this machine's byte order.
type Paint<'a> = Box<dyn Fn(usize, &mut [u8]) -> Result<()> + Send + Sync + 'a>;

pub struct Layer<'a> {
    pub rows: usize,
    pub cols: usize,
    pub sample_type: SampleType,
    /// The cells that are blocked in this grid are nodata, whatever their values.
    pub mask: Option<Cow<'a, Grid>>,
    /// The value that stands for no value.
    pub nodata: Option<Number>,
    pub style: Style,
    paint: Paint<'a>,
}

/// How a map was stored, for a layer that is that map with changes.
#[derive(Default)]
pub struct Style {
    /// Whether it is such a layer.
    pub is_the_map: bool,
    /// Whether its values are the codes of characters, in 32 bits.
    pub has_symbols: bool,
    /// The red, green and blue of each value from 0.
    pub palette: Vec<[u8; 3]>,
    /// The bits of each value, if the map was an image that has fewer than its type.
    pub bit_depth: Option<u8>,
    pub text: Option<TextStyle>,
    /// What turns its numbers into the map's values, in a format that can say so.
    pub scaling: Option<Scaling>,
}

impl<'a> Layer<'a> {
    /// `paint(first_row, out)` fills whole rows.
    pub fn new<T: Pixel>(
        shape: (usize, usize),
        paint: impl Fn(usize, &mut [T]) -> Result<()> + Send + Sync + 'a,
    ) -> Self {
        let layer = Self::of_bytes(shape, T::TYPE, move |row, out| paint(row, bytemuck::cast_slice_mut(out)));
        Self { nodata: matches!(T::TYPE, SampleType::Float(_)).then_some(Number::Float(f64::NAN)), ..layer }
    }

    /// The same, for a type that is known only at run time.
    pub fn of_bytes(
        (rows, cols): (usize, usize),
        sample_type: SampleType,
        paint: impl Fn(usize, &mut [u8]) -> Result<()> + Send + Sync + 'a,
    ) -> Self {
        Self {
            rows,
            cols,
            sample_type,
            mask: None,
            nodata: None,
            style: Style::default(),
            paint: Box::new(paint),
        }
    }

    /// Fills whole rows, from `first_row` on. `out` must be aligned for the layer's type.
    pub fn paint(&self, first_row: usize, out: &mut [u8]) -> Result<()> {
        if out.is_empty() { Ok(()) } else { (self.paint)(first_row, out) }
    }

    /// The whole raster.
    pub fn values(&self) -> Result<Values<'static>> {
        let mut values = Values::zeros(self.sample_type, self.rows * self.cols)?;
        each_type!(&mut values, values => self.paint(0, bytemuck::cast_slice_mut(values.to_mut())))?;
        Ok(values)
    }

    /// The rows of a strip that is worth painting at once.
    pub fn strip_rows(&self) -> usize {
        4 * WINDOW_CELLS / self.cols.max(1)
    }

    /// Paints strips of `strip_rows` rows from the top down, and lends each one's bytes to `visit`.
    pub fn for_each_strip(
        &self,
        strip_rows: usize,
        control: &Control,
        mut visit: impl FnMut(Range<usize>, &[u8], &Job<'_>) -> Result<()>,
    ) -> Result<()> {
        let job = Job::new(control, "writing", self.rows);
        let row_bytes = self.cols * self.sample_type.size();
        // Words are aligned for every type.
        let mut words = zeroed::<u64>((strip_rows.clamp(1, self.rows.max(1)) * row_bytes).div_ceil(8))?;
        for rows in pieces(0..self.rows, strip_rows) {
            let bytes = &mut bytemuck::cast_slice_mut(&mut words)[..rows.len() * row_bytes];
            self.paint(rows.start, bytes)?;
            visit(rows.clone(), bytes, &job)?;
            job.advance(rows.len())?;
        }
        Ok(())
    }
}
