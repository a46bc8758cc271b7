//! Text grids: rows of numbers separated by spaces, or a map in the style that it came in.

use std::io::Write;

use landbridge::Cell;

use crate::error::Result;
use crate::raster::number::Number;
use crate::raster::values::{Sample, Values, each_type};
use crate::view::layer::Layer;
use crate::write::{Context, OutputFormat, Writer, check_has_cells};

pub(super) const FORMAT: OutputFormat = OutputFormat {
    holds_symbols: true,
    ..OutputFormat::new(&["txt"], Writer::Layer(|layer, context, out| write(layer, context, out)))
};

pub fn write(layer: &Layer<'_>, context: &Context<'_>, out: &mut impl Write) -> Result<()> {
    let mut spelling = Spelling { separator: " ".into(), masked: None, nodata: None, nan: "nan" };
    if let Some(style) = layer.style.text.as_ref() {
        write!(out, "{}", style.header.text(layer.rows, layer.cols))?;
        spelling.separator = style.separator.map_or(String::new(), String::from);
    }
    // An answer has 0 where the map had no value, but in the map itself that would be a value.
    if layer.style.is_the_map && !layer.style.has_symbols {
        spelling.masked = Some("NA");
        // Text cannot declare a nodata value. A map that came as text did not either, and keeps its own.
        spelling.nodata = layer.nodata.filter(|_| layer.style.text.is_none());
    }
    write_rows(layer, &spelling, context, out)
}

/// How cells are written.
pub(super) struct Spelling<'a> {
    pub(super) separator: String,
    /// For a masked cell, in place of its value.
    pub(super) masked: Option<&'a str>,
    /// The cells of this value are written as masked ones.
    pub(super) nodata: Option<Number>,
    pub(super) nan: &'a str,
}

pub(super) fn write_rows(
    layer: &Layer<'_>,
    spelling: &Spelling<'_>,
    context: &Context<'_>,
    out: &mut impl Write,
) -> Result<()> {
    check_has_cells(layer)?;
    let mut cells = vec![Cell::Gap; layer.cols];
    layer.for_each_strip(layer.strip_rows(), context.control, |rows, bytes, _| {
        for (row, bytes) in rows.zip(bytes.chunks(layer.cols * layer.sample_type.size())) {
            if let Some(grid) = layer.mask.as_ref().filter(|_| spelling.masked.is_some()) {
                grid.read_rows(row, &mut cells)?;
            }
            let values = Values::from_bytes(layer.sample_type, bytes.into());
            let mut mask: Vec<_> = cells.iter().map(|&cell| cell == Cell::Blocked).collect();
            if spelling.nodata.is_some() {
                mask.iter_mut()
                    .zip(values.are_nodata(spelling.nodata)?)
                    .for_each(|(mask, more)| *mask |= more);
            }
            each_type!(&values, values => write_row(values, &mask, layer.style.has_symbols, spelling, out))?;
        }
        Ok(())
    })
}

fn write_row<T: Sample>(
    values: &[T],
    mask: &[bool],
    has_symbols: bool,
    spelling: &Spelling<'_>,
    out: &mut impl Write,
) -> Result<()> {
    let mut digits = itoa::Buffer::new();
    for (col, (value, &is_masked)) in (1..).zip(values.iter().zip(mask)) {
        match (value.number(), spelling.masked) {
            (_, Some(word)) if is_masked => out.write_all(word.as_bytes()),
            (Number::Int(code), _) if has_symbols => {
                write!(out, "{}", char::from_u32(code as u32).unwrap_or(char::REPLACEMENT_CHARACTER))
            }
            (Number::Int(whole @ 0..), _) => out.write_all(digits.format(whole as u64).as_bytes()),
            (number, _) if number.is_nan() => out.write_all(spelling.nan.as_bytes()),
            (number, _) => write!(out, "{number}"),
        }?;
        out.write_all(if col == values.len() { b"\n" } else { spelling.separator.as_bytes() })?;
    }
    Ok(())
}
