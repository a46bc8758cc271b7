//! A map's own values as a PNG image, in the depth and with the palette that it was read with.

use std::io::Write;

use landbridge::Cell;
use landbridge_support::memory::zeroed;
use png::{BitDepth, ColorType};

use crate::error::{Error, Result};
use crate::raster::values::{SampleType, Values};
use crate::view::layer::Layer;
use crate::write::{Context, OutputFormat, Sink, Writer, check_has_cells};

pub(super) const FORMAT: OutputFormat =
    OutputFormat { marks_nodata: true, ..OutputFormat::new(&["png"], Writer::Layer(write)) };

/// A value, and whether it is nodata.
type Pixel = (u16, bool);

fn write(layer: &Layer<'_>, context: &Context<'_>, out: &mut Sink<'_>) -> Result<()> {
    check_has_cells(layer)?;
    // For each value, whether a cell that is data has it, and whether one that is nodata does.
    let mut uses = vec![[false; 2]; 1 << 16];
    for_each_row(layer, context, |row| {
        row.iter().for_each(|&(value, is_nodata)| uses[usize::from(value)][usize::from(is_nodata)] = true);
        Ok(())
    })?;
    uses.truncate(uses.iter().rposition(|&kinds| kinds != [false; 2]).map_or(0, |greatest| greatest + 1));
    let mut bits = depth(layer, uses.len() - 1)?;

    let mut encoder = png::Encoder::new(out, layer.cols as u32, layer.rows as u32);
    let palette = &layer.style.palette;
    let is_indexed = !palette.is_empty() && bits <= 8;
    let clear: Vec<_> =
        (0..=u16::MAX).zip(&uses).filter(|(_, kinds)| kinds[1]).map(|(value, _)| value).collect();
    // Without an alpha band, a value is clear everywhere or nowhere, and among greys only one can be.
    let needs_alpha = uses.contains(&[true; 2]) || !is_indexed && clear.len() > 1;
    if needs_alpha {
        encoder.set_color(ColorType::GrayscaleAlpha);
        bits = bits.max(8);
    } else if is_indexed {
        encoder.set_color(ColorType::Indexed);
        let mut colours = palette.clone();
        colours.resize(palette.len().clamp(uses.len(), 1 << bits), [0; 3]);
        encoder.set_palette(colours.into_flattened());
        if !clear.is_empty() {
            encoder.set_trns(uses.iter().map(|kinds| if kinds[1] { 0 } else { u8::MAX }).collect::<Vec<_>>());
        }
    } else if let [value] = clear[..] {
        encoder.set_trns(value.to_be_bytes().to_vec());
    }
    encoder.set_depth(BitDepth::from_u8(bits).expect("the depth is one of PNG's"));

    let mut writer = encoder.write_header().map_err(Error::data)?;
    let mut stream = writer.stream_writer().map_err(Error::data)?;
    for_each_row(layer, context, |row| {
        let alpha = |is_nodata| needs_alpha.then_some(if is_nodata { 0 } else { u16::MAX >> (16 - bits) });
        let samples = row.iter().flat_map(|&(value, is_nodata)| [value].into_iter().chain(alpha(is_nodata)));
        Ok(stream.write_all(&pack(&samples.collect::<Vec<_>>(), bits))?)
    })?;
    stream.finish().map_err(Error::data)?;
    writer.finish().map_err(Error::data)
}

/// The bits of each sample: those of the map's file, or else the fewer of 8 and 16 that hold its `greatest` value.
fn depth(layer: &Layer<'_>, greatest: usize) -> Result<u8> {
    match layer.style.bit_depth {
        Some(bits) if greatest >> bits != 0 => Err(Error::usage(format_args!(
            "the value {greatest} does not fit the {bits}-bit image, whose greatest is {}",
            (1 << bits) - 1
        ))),
        Some(bits) => Ok(bits),
        None if greatest > 255 || layer.sample_type == SampleType::Unsigned(2) => Ok(16),
        None => Ok(8),
    }
}

fn for_each_row(
    layer: &Layer<'_>,
    context: &Context<'_>,
    mut visit: impl FnMut(&[Pixel]) -> Result<()>,
) -> Result<()> {
    let mut pixels = zeroed::<Pixel>(layer.cols)?;
    layer.for_each_strip(layer.strip_rows(), context.control, |rows, bytes, _| {
        let values = Values::from_bytes(layer.sample_type, bytes.into());
        for (row, first) in rows.zip((0..).step_by(layer.cols)) {
            for (col, pixel) in pixels.iter_mut().enumerate() {
                let value = values.number(first + col).to_f64();
                if f64::from(value as u16) != value {
                    return Err(Error::usage(format_args!(
                        "a PNG image holds whole numbers from 0 to 65,535, and the map has {value}: write a .tif"
                    )));
                }
                let is_masked = layer.mask.as_ref().is_some_and(|mask| mask.get(row, col) == Some(Cell::Blocked));
                *pixel = (value as u16, is_masked || layer.nodata.is_some_and(|nodata| nodata.to_f64() == value));
            }
            visit(&pixels)?;
        }
        Ok(())
    })
}

/// A row as PNG stores it, with the high bits first.
fn pack(samples: &[u16], bits: u8) -> Vec<u8> {
    if bits == 16 {
        return samples.iter().flat_map(|sample| sample.to_be_bytes()).collect();
    }
    let byte = |samples: &[u16]| {
        samples.iter().zip(1..).map(|(&sample, place)| (sample as u8) << (8 - place * bits)).sum::<u8>()
    };
    samples.chunks(usize::from(8 / bits)).map(byte).collect()
}
