//! Values that lie plainly in memory or in a file, as NumPy lays them out.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::ops::Range;

use crate::error::{Result, bail};
use crate::message::quoted;
use crate::raster::Raster;
use crate::raster::format::Format;
use crate::raster::source::Source;
use crate::raster::value_set::Alphabet;
use crate::raster::values::{Block, SampleType, Values, each_type};
use crate::raster::window::{WINDOW_CELLS, Window};
use crate::read::check_claim;
use crate::read::input::Input;
pub use crate::read::input::SharedBytes;
use crate::read::samples::swap_bytes;

/// How an array's bytes are to be read.
#[derive(Debug, Clone)]
pub struct ArrayLayout {
    /// Its rows and columns.
    pub shape: (usize, usize),
    /// NumPy's description of its type, such as `<f4`. Strings of one character are symbols.
    pub dtype: String,
    /// Whether it is stored column by column.
    pub fortran_order: bool,
}

impl Raster<'static> {
    /// Shares an array's bytes. `mask` has a byte for each cell, in scan order: not 0 for nodata.
    pub fn from_array(
        name: &str,
        bytes: SharedBytes,
        layout: &ArrayLayout,
        mask: Option<SharedBytes>,
    ) -> Result<Self> {
        let mut raster = open(Input::Held(bytes), 0, layout, mask)?;
        raster.name = name.into();
        Ok(raster)
    }
}

pub(super) fn open(
    input: Input,
    offset: u64,
    layout: &ArrayLayout,
    mask: Option<SharedBytes>,
) -> Result<Raster<'static>> {
    let (rows, cols) = layout.shape;
    let (order, kind) = layout.dtype.split_at_checked(1).unwrap_or_default();
    let size = kind.get(1..).and_then(|size| size.parse().ok()).unwrap_or(0);
    let sample_type = match kind.as_bytes() {
        b"b1" => SampleType::Bool,
        b"U1" => SampleType::Unsigned(4),
        b"S1" | [b'u', ..] => SampleType::Unsigned(size),
        [b'i', ..] => SampleType::Signed(size),
        [b'f', ..] => SampleType::Float(size),
        _ => SampleType::Float(0),
    };
    if !sample_type.is_supported() {
        bail!("the array's type {} is not bool, integer or float of up to 64 bits", quoted(&layout.dtype));
    }
    let bytes = (rows as u128 * cols as u128).saturating_mul(sample_type.size() as u128);
    check_claim(layout.shape, bytes, input.len().saturating_sub(offset))?;
    if mask.as_ref().is_some_and(|mask| (**mask).as_ref().len() != rows * cols) {
        bail!("the mask is not of the array's shape");
    }
    let is_swapped =
        sample_type.size() > 1 && order == if cfg!(target_endian = "little") { ">" } else { "<" };
    let source = Raw { input, offset, layout: layout.clone(), sample_type, is_swapped, mask };
    let mut raster = Raster::new(Format::Npy, layout.shape, sample_type, source)?;
    if matches!(kind, "U1" | "S1") {
        let mut codes = BTreeSet::new();
        for window in raster.windows_in(0..rows) {
            let values = raster.read(&window)?.values;
            (0..values.len()).for_each(|index| _ = codes.insert(values.key(index) as u32));
        }
        raster.alphabet = Alphabet::Symbols(codes.into_iter().filter_map(char::from_u32).collect());
    }
    Ok(raster)
}

struct Raw {
    input: Input,
    offset: u64,
    layout: ArrayLayout,
    sample_type: SampleType,
    is_swapped: bool,
    mask: Option<SharedBytes>,
}

impl Raw {
    /// The cells `within` each of some stored lines, which are rows or columns of `line_len` cells.
    fn read_lines(&self, lines: &Range<usize>, within: &Range<usize>, line_len: usize) -> Result<Values<'_>> {
        let size = self.sample_type.size();
        let read = |line: usize, cells: usize| {
            self.input.read_at(self.offset + ((line * line_len + within.start) * size) as u64, cells * size)
        };
        let mut bytes = if within.len() == line_len || lines.len() == 1 {
            read(lines.start, lines.len() * within.len())?
        } else {
            Cow::Owned(
                lines.clone().map(|line| read(line, within.len())).collect::<Result<Vec<_>>>()?.concat(),
            )
        };
        if self.is_swapped {
            swap_bytes(bytes.to_mut(), size);
        }
        Ok(Values::from_bytes(self.sample_type, bytes))
    }
}

impl Source for Raw {
    fn window_shape(&self, cols: usize) -> (usize, usize) {
        if self.layout.fortran_order { (4096, 128) } else { (WINDOW_CELLS / cols.max(1), WINDOW_CELLS) }
    }

    fn read(&self, window: &Window, _: Range<usize>) -> Result<Vec<Block<'_>>> {
        let (rows, cols) = self.layout.shape;
        let values = if self.layout.fortran_order {
            let columns = self.read_lines(&window.cols, &window.rows, rows)?;
            each_type!(&columns, columns => wrap transposed(columns, window.rows.len()).into())
        } else {
            self.read_lines(&window.rows, &window.cols, cols)?
        };
        let missing = self.mask.as_deref().map(AsRef::as_ref).map(|mask| {
            let mut missing = Vec::with_capacity(window.len());
            for row in window.rows.clone() {
                missing.extend(mask[row * cols..][window.cols.clone()].iter().map(|&byte| byte != 0));
            }
            missing.into()
        });
        Ok(vec![Block { values, missing }])
    }
}

fn transposed<T: Copy>(columns: &[T], rows: usize) -> Vec<T> {
    // A few columns at a time: many, a power of two apart, would push each other out of the cache.
    const BATCH: usize = 8;
    let (mut cells, cols) = (columns.to_vec(), columns.len() / rows);
    for (batch, columns) in columns.chunks(BATCH * rows).enumerate() {
        for (row, cells) in cells.chunks_mut(cols).enumerate() {
            for (cell, column) in cells[BATCH * batch..].iter_mut().zip(columns.chunks(rows)) {
                *cell = column[row];
            }
        }
    }
    cells
}
