//! NumPy's `.npy` files, version 1.0.

use std::io::Write;

use super::layer::{Layer, Pixel};
use crate::error::Result;

pub(super) fn write<T: Pixel>(layer: &Layer<'_, T>, out: &mut impl Write) -> Result<()> {
    let order = if cfg!(target_endian = "little") { '<' } else { '>' };
    let (size, rows, cols) = (size_of::<T>(), layer.rows, layer.cols);
    let header =
        format!("{{'descr': '{order}u{size}', 'fortran_order': False, 'shape': ({rows}, {cols}), }}");
    // With the 10 bytes before it, the header fills 128, which keeps the values aligned.
    out.write_all(b"\x93NUMPY\x01\x00\x76\x00")?;
    writeln!(out, "{header:117}")?;
    layer.for_each_strip(|values| Ok(out.write_all(bytemuck::cast_slice(values))?))
}
