//! Rows of numbers separated by spaces.

use std::io::Write;

use crate::error::Result;
use crate::raster::number::Number;
use crate::raster::values::{Sample, Values, each_type};
use crate::view::layer::Layer;
use crate::write::{Context, OutputFormat, Writer, check_has_cells};

pub const FORMAT: OutputFormat =
    OutputFormat::new(&["txt"], Writer::Layer(|layer, context, out| write(layer, context, out)));

pub fn write(layer: &Layer<'_>, context: &Context<'_>, out: &mut impl Write) -> Result<()> {
    check_has_cells(layer)?;
    layer.for_each_strip(layer.strip_rows(), context.control, |_, bytes, _| {
        let values = Values::from_bytes(layer.sample_type, bytes.into());
        each_type!(&values, values => values.chunks(layer.cols).try_for_each(|row| write_row(row, out)))
    })
}

fn write_row<T: Sample>(row: &[T], out: &mut impl Write) -> Result<()> {
    let mut digits = itoa::Buffer::new();
    for (col, value) in (1..).zip(row) {
        match value.number() {
            Number::Int(whole) if whole >= 0 => out.write_all(digits.format(whole as u64).as_bytes()),
            number => write!(out, "{number}"),
        }?;
        out.write_all(if col == row.len() { b"\n" } else { b" " })?;
    }
    Ok(())
}
