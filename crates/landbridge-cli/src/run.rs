//! One run on a map: check, read, label, ask, write, report.

use std::io::{self, Write};
use std::sync::{Arc, Mutex};

use landbridge_app::answer::{self, Answer, Question};
use landbridge_app::info::Info;
use landbridge_app::landscape::Landscape;
use landbridge_app::option;
use landbridge_app::questions::label::Label;
use landbridge_app::save::Outputs;
use landbridge_app::spelling::Spelling;
use landbridge_io::error::{Error, Result};
use landbridge_io::message::{Message, message};
use landbridge_io::write::{OutputFormat, Writer};

use crate::args::common::OutputArgs;
use crate::drawing::{drawing, wants_colour};
use crate::process;
use crate::progress::Console;
use crate::request::{MapFlags, Request};

pub(crate) fn answer(question: &dyn Question, flags: &MapFlags, out: &mut impl Write) -> Result<()> {
    let wanted = &flags.common.output;
    let console = Console::new(wanted.threads);
    let warn = |note| console.warn(&note);
    answer::check(question, flags.has_costs(), flags.common.cells.regions.is_some())?;
    let profile = question.profile();
    let Request { mut raster, settings, outputs } = Request::new(flags, &profile, console.control(), &warn)?;
    let mut landscape = Landscape::new(&mut raster, settings, &warn)?;
    // A raster that was read whole may be the largest thing in memory, so it stays only where it is needed.
    if let Some(raster) = (profile.uses_costs || outputs.need_values()).then_some(raster) {
        landscape.keep_values(Mutex::new(raster));
    }
    let answer = Answer::to(question, Arc::new(landscape), &warn)?;

    // All that can fail comes before the outputs, so that a failed run has changed no file.
    let text = if wanted.json { format!("{}\n", answer.facts()?) } else { page(answer.summary()?, &outputs) };
    let drawing = show(wanted, &answer)?;
    if outputs.paths().next().is_some() {
        process::while_writing(|| outputs.save(&answer, &warn))?;
    }
    if wanted.streams() {
        outputs.stream(&answer, &mut *out, &warn)?;
    }
    drop(console);
    print(wanted, &drawing, &text, out)
}

pub(crate) fn info(flags: &MapFlags, out: &mut impl Write) -> Result<()> {
    let wanted = &flags.common.output;
    let console = Console::new(wanted.threads);
    let warn = |note| console.warn(&note);
    for path in &wanted.outputs {
        if !OutputFormat::of(path).is_ok_and(|format| matches!(format.writer, Writer::Figure(_))) {
            return Err(Error::usage("info writes only a picture, as .png").in_file(path.display()));
        }
    }
    let Request { mut raster, settings, outputs } =
        Request::new(flags, &Label.profile(), console.control(), &warn)?;
    if flags.common.map.band.is_none() && raster.band_count > 1 {
        let (name, count) = (&raster.name, raster.band_count);
        warn(message![
            "{name}: these are the values of band 1 of {count}; ",
            option!(band),
            " chooses another"
        ]);
        raster.choose_band(1)?;
    }
    // Labelling gives the same warnings, and more.
    let info = Info::new(&raster, &settings, if wanted.show { &drop } else { &warn })?;
    let figure = (!wanted.outputs.is_empty()).then(|| info.figure(&raster, &settings));
    let figure = figure.transpose().map_err(|error| error.in_file(&raster.name))?;
    let mut drawing = String::new();
    if wanted.show {
        let landscape = Landscape::new(&mut raster, settings, &warn)?;
        drawing = show(wanted, &Answer::to(&Label, Arc::new(landscape), &warn)?)?;
    }
    if let Some(figure) = figure {
        process::while_writing(|| outputs.save_figure(&figure))?;
    }
    drop(console);
    let text = if wanted.json { format!("{}\n", info.facts()) } else { page(info.summary(), &outputs) };
    print(wanted, &drawing, &text, out)
}

/// A summary's lines, and then the files that were written.
fn page(lines: Vec<Message>, outputs: &Outputs) -> String {
    let written = outputs.paths().map(|path| message!["Wrote ", path.display()]);
    lines.into_iter().chain(written).map(|line| Spelling::Flags.spell(&line) + "\n").collect()
}

/// The drawing for `--show`, or nothing.
fn show(wanted: &OutputArgs, answer: &Answer) -> Result<String> {
    let in_colour =
        if wanted.json || wanted.streams() { wants_colour(io::stderr()) } else { wants_colour(io::stdout()) };
    if wanted.show { drawing(answer, in_colour) } else { Ok(String::new()) }
}

/// Where standard output is for a program, what is for people goes to standard error.
fn print(wanted: &OutputArgs, drawing: &str, text: &str, out: &mut impl Write) -> Result<()> {
    if wanted.streams() {
        write!(io::stderr(), "{drawing}{text}")?;
    } else if wanted.json {
        write!(io::stderr(), "{drawing}")?;
        write!(out, "{text}")?;
    } else {
        write!(out, "{drawing}{text}")?;
    }
    Ok(())
}
