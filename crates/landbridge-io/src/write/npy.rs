//! NumPy's `.npy` files, version 1.0.

use std::io::Write;

use crate::error::Result;
use crate::raster::values::SampleType;
use crate::view::layer::Layer;
use crate::write::{Context, OutputFormat, Sink, Writer};

pub(super) const FORMAT: OutputFormat =
    OutputFormat { holds_symbols: true, ..OutputFormat::new(&["npy"], Writer::Layer(write)) };

fn write(layer: &Layer<'_>, context: &Context<'_>, out: &mut Sink<'_>) -> Result<()> {
    let order = if cfg!(target_endian = "little") { '<' } else { '>' };
    let kind = match layer.sample_type {
        _ if layer.style.has_symbols => "U1".into(),
        SampleType::Bool => "b1".into(),
        SampleType::Unsigned(size) => format!("u{size}"),
        SampleType::Signed(size) => format!("i{size}"),
        SampleType::Float(size) => format!("f{size}"),
    };
    if layer.style.is_the_map && (layer.mask.is_some() || layer.nodata.is_some_and(|nodata| !nodata.is_nan()))
    {
        (context.warn)("a .npy file cannot say which cells are nodata: use .tif to keep that".into());
    }
    let (rows, cols) = (layer.rows, layer.cols);
    let header = format!("{{'descr': '{order}{kind}', 'fortran_order': False, 'shape': ({rows}, {cols}), }}");
    // With the 10 bytes before it, the header fills 128, which keeps the values aligned.
    out.write_all(b"\x93NUMPY\x01\x00\x76\x00")?;
    writeln!(out, "{header:117}")?;
    layer.for_each_strip(layer.strip_rows(), context.control, |_, bytes, _| Ok(out.write_all(bytes)?))
}
