//! Writing an answer to its outputs. This is the only place that creates files.

pub mod output;

use std::io::{BufWriter, Write};

use landbridge_io::error::Result;
use landbridge_io::message::{Warn, message};
use landbridge_io::write::{Context, Sink, Writer};

use crate::answer::Answer;
use crate::save::output::{Output, Staged};

/// Writes an answer to every output. No file appears or changes until all are complete.
pub fn save(answer: &Answer, outputs: &[Output], warn: Warn<'_>) -> Result<()> {
    let mut staged = Vec::new();
    for output in outputs {
        let warn = |note| warn(message![output.name(), ": ", note]);
        stage(answer, output, &mut staged, &warn).map_err(|error| error.in_file(output.name()))?;
    }
    staged.into_iter().try_for_each(Staged::commit)?;
    outputs.iter().for_each(|output| output.remove_companions(warn));
    Ok(())
}

fn stage(answer: &Answer, output: &Output, staged: &mut Vec<Staged>, warn: Warn<'_>) -> Result<()> {
    let position = &answer.landscape.position;
    output.check_position(position)?;
    staged.extend(output.stage_prj(position.crs.as_ref(), warn)?);
    staged.push(output.stage(|file| {
        let mut out = BufWriter::with_capacity(1 << 16, file);
        write_view(answer, output.format.writer, &mut out, warn)?;
        Ok(out.flush()?)
    })?);
    Ok(())
}

/// Hands a writer the view that it takes.
fn write_view(answer: &Answer, writer: Writer, out: &mut Sink<'_>, warn: Warn<'_>) -> Result<()> {
    let landscape = &answer.landscape;
    let context = Context { position: &landscape.position, control: &landscape.control, warn };
    match writer {
        Writer::Table(detail, write) => write(&answer.table(None, detail)?, &context, out),
        Writer::Layer(write) => {
            write(&answer.layer()?, &Context { position: &landscape.raster_position(), ..context }, out)
        }
        Writer::Figure(write) => write(&answer.figure()?, out),
    }
}
