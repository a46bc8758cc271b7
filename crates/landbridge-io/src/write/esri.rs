//! ESRI ASCII grids: rows of numbers under a header.

use std::io::Write;

use crate::error::{Result, bail};
use crate::geo::Georeference;
use crate::raster::values::SampleType;
use crate::view::layer::Layer;
use crate::write::text::{Spelling, write_rows};
use crate::write::{Context, OutputFormat, Placement, Sink, Writer};

pub(super) const FORMAT: OutputFormat = OutputFormat {
    marks_nodata: true,
    placement: Placement::Prj,
    check_position,
    ..OutputFormat::new(&["asc"], Writer::Layer(write))
};

/// The format's own default, which no answer holds.
const USUAL_NODATA: &str = "-9999";

fn check_position(position: &Georeference) -> Result<()> {
    if position.transform.is_some_and(|transform| !transform.is_north_up()) {
        bail!("an ESRI ASCII grid cannot hold a rotated or flipped map: use .tif");
    }
    Ok(())
}

fn write(layer: &Layer<'_>, context: &Context<'_>, out: &mut Sink<'_>) -> Result<()> {
    let ([x, y], [width, height]) = match context.position.transform {
        Some(transform) => (transform.point(layer.rows as f64, 0.0), transform.cell_size()),
        None => ([0.0; 2], [1.0; 2]),
    };
    writeln!(out, "ncols {}\nnrows {}\nxllcorner {x}\nyllcorner {y}", layer.cols, layer.rows)?;
    // Few programs read `dx` and `dy`, so cells that differ only by rounding are square.
    if (width / height - 1.0).abs() < 1e-12 {
        writeln!(out, "cellsize {width}")
    } else {
        writeln!(out, "dx {width}\ndy {height}")
    }?;
    // Few programs read NaN here.
    let own_nodata = layer.nodata.filter(|nodata| !nodata.is_nan());
    let nodata = own_nodata.map_or(USUAL_NODATA.into(), |nodata| nodata.to_string());
    if layer.mask.is_some() || layer.nodata.is_some() || matches!(layer.sample_type, SampleType::Float(_)) {
        writeln!(out, "NODATA_value {nodata}")?;
    }
    let spelling = Spelling { separator: " ".into(), masked: Some(&nodata), nodata: None, nan: &nodata };
    write_rows(layer, &spelling, context, out)
}
