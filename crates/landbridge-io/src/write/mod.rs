//! One module for each format that can be written.

mod canvas;
mod csv;
mod date_line;
mod geojson;
mod geotiff;
mod layer;
mod npy;
mod output;
mod picture;
mod text;

use std::io::{BufWriter, Write};

pub use geojson::write_geojson;
use layer::{Layer, Pixel};
use output::Staged;
pub use output::{Output, OutputFormat};
pub use picture::picture;

use crate::error::{Error, Result};
use crate::message::Warn;
use crate::{Answer, Landscape, Table};

/// Writes an answer to every output. No file appears or changes until all are complete.
pub fn save(landscape: &Landscape, answer: &Answer, outputs: &[Output], warn: Warn<'_>) -> Result<()> {
    let mut staged = Vec::new();
    for output in outputs {
        let warn = |note| warn(crate::message::message![output.name(), ": ", note]);
        stage(landscape, answer, output, &mut staged, &warn).map_err(|error| error.in_file(output.name()))?;
    }
    staged.into_iter().try_for_each(Staged::commit)?;
    outputs.iter().for_each(|output| output.remove_companions(warn));
    Ok(())
}

fn stage(
    landscape: &Landscape,
    answer: &Answer,
    output: &Output,
    staged: &mut Vec<Staged>,
    warn: Warn<'_>,
) -> Result<()> {
    output.check_place(&landscape.georeference)?;
    if output.format == OutputFormat::Asc {
        staged.extend(output.stage_prj(landscape.georeference.crs.as_ref(), warn)?);
    }
    staged.push(output.stage(|file| {
        let mut out = BufWriter::with_capacity(1 << 16, file);
        match (output.format, answer) {
            (OutputFormat::Csv, _) => {
                csv::write(&Table::new(landscape, answer)?, &landscape.control, &mut out)
            }
            (OutputFormat::GeoJson, _) => write_geojson(landscape, answer, &mut out, warn),
            (OutputFormat::Png, _) => Ok(out.write_all(&picture(landscape, answer)?)?),
            (format, Answer::Regions) => write_raster(&Layer::labels(landscape), format, &mut out, warn),
            (format, Answer::Breach) if landscape.has_wide_counts() => {
                write_raster(&Layer::<u64>::breach(landscape)?, format, &mut out, warn)
            }
            (format, Answer::Breach) => {
                write_raster(&Layer::<u32>::breach(landscape)?, format, &mut out, warn)
            }
            (format, _) => write_raster(&Layer::marks(landscape, answer)?, format, &mut out, warn),
        }?;
        Ok(out.flush()?)
    })?);
    Ok(())
}

fn write_raster<T: Pixel>(
    layer: &Layer<'_, T>,
    format: OutputFormat,
    out: &mut (impl Write + std::io::Seek),
    warn: Warn<'_>,
) -> Result<()> {
    match format {
        OutputFormat::Npy => npy::write(layer, out),
        _ if layer.rows == 0 || layer.cols == 0 => {
            Err(Error::usage("a map with no cells can be saved as .npy, but not in this format"))
        }
        OutputFormat::GeoTiff => geotiff::write(layer, out, warn),
        OutputFormat::Asc => text::write_esri(layer, out),
        _ => text::write_rows(layer, out),
    }
}
