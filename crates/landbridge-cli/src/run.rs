//! One run on a map: check, read, label, ask, write, report.

use std::io::{self, Write};
use std::sync::Arc;

use landbridge_app::answer::{self, Answer, Question};
use landbridge_app::info::Info;
use landbridge_app::landscape::build::Keep;
use landbridge_app::landscape::request::OpenMap;
use landbridge_app::option;
use landbridge_app::questions::label::Label;
use landbridge_app::save::Outputs;
use landbridge_app::spelling::Spelling;
use landbridge_io::error::{Error, Result};
use landbridge_io::message::{Message, message};
use landbridge_io::write::{OutputFormat, Writer};

use crate::args::{MapFlags, is_standard_stream};
use crate::drawing::{drawing, wants_colour};
use crate::escaping::Escaping;
use crate::progress::Console;
use crate::{events, process};

pub(crate) fn answer(question: &mut dyn Question, mut flags: MapFlags, out: &mut impl Write) -> Result<()> {
    let console = Console::new();
    let warn = |note| console.warn(&note);
    let (has_costs, profile) = (flags.request.costs.are_given(), question.profile());
    answer::check(question, has_costs, flags.request.regions.regions.is_some())?;
    if has_costs && !profile.uses_costs {
        let route = option!(route).set_to("cost");
        return Err(Error::usage(message![
            option!(cost),
            " and ",
            option!(cost_map),
            " apply only to ",
            route
        ]));
    }
    let second = question.split_request(&mut flags.request)?;
    let (map, mut outputs) = open(&mut flags, question, &console)?;
    let reads_costs = profile.uses_costs && (has_costs || flags.request.regions.regions.is_some());
    let keep = Keep {
        raster: reads_costs || profile.needs_values || outputs.need_values(),
        nodata: profile.needs_nodata || outputs.marks_nodata(),
    };
    if let Some(request) = second {
        let second = request.open(console.control(), &warn)?;
        outputs.protect(&second.inputs)?;
        question.set_second_map(Arc::new(second.label(keep, &warn)?));
    }
    let landscape = map.label(keep, &warn)?;
    let answer = Answer::to(question, Arc::new(landscape), &warn)?;

    // All that can fail comes before the outputs, so that a failed run has changed no file.
    let text = if flags.json { format!("{}\n", answer.facts()?) } else { page(answer.summary()?, &outputs) };
    let drawing = show(&flags, &answer)?;
    if events::are_wanted() {
        let is_raster =
            |path| OutputFormat::of(path).is_ok_and(|format| matches!(format.writer, Writer::Layer(_)));
        events::layers(answer.stack(outputs.paths().any(is_raster))?);
        events::summary(&answer.summary()?);
    }
    if outputs.paths().next().is_some() {
        process::while_writing(|| outputs.save(&answer, &warn))?;
    }
    if flags.save.to_stream {
        outputs.stream(&answer, Escaping::new(&mut *out), &warn)?;
    }
    drop(console);
    print(&flags, &drawing, &text, out)
}

pub(crate) fn info(mut flags: MapFlags, out: &mut impl Write) -> Result<()> {
    let console = Console::new();
    let warn = |note| console.warn(&note);
    for path in &flags.save.output {
        if !OutputFormat::of(path).is_ok_and(|format| matches!(format.writer, Writer::Figure(_))) {
            return Err(Error::usage("info writes only a picture, as .png").in_file(path.display()));
        }
    }
    let (mut map, outputs) = open(&mut flags, &Label, &console)?;
    if flags.request.source.band.is_none() && map.raster.band_count > 1 {
        let (name, count) = (&map.raster.name, map.raster.band_count);
        warn(message![
            "{name}: these are the values of band 1 of {count}; ",
            option!(band),
            " chooses another"
        ]);
        map.raster.choose_band(1)?;
        flags.request.source.replace_nodata(&mut map.raster)?;
    }
    // Labelling gives the same warnings, and more.
    let info = Info::new(&map, if flags.show { &drop } else { &warn })?;
    let figure = (!flags.save.output.is_empty()).then(|| info.figure(&map));
    let figure = figure.transpose().map_err(|error| error.in_file(&map.raster.name))?;
    let mut drawing = String::new();
    if flags.show {
        let landscape = map.label(Keep { raster: false, nodata: false }, &warn)?;
        drawing = show(&flags, &Answer::to(&Label, Arc::new(landscape), &warn)?)?;
    }
    if let Some(figure) = figure {
        process::while_writing(|| outputs.save_figure(figure, &warn))?;
    }
    drop(console);
    if events::are_wanted() {
        events::summary(&info.summary());
    }
    let text = if flags.json { format!("{}\n", info.facts()) } else { page(info.summary(), &outputs) };
    print(&flags, &drawing, &text, out)
}

/// Outputs are checked before the map is opened, which may take long, and again once all its files are known.
fn open(flags: &mut MapFlags, question: &dyn Question, console: &Console) -> Result<(OpenMap, Outputs)> {
    let MapFlags { request, save, json, .. } = flags;
    save.to_stream = save.output.extract_if(.., |path| is_standard_stream(path)).count() > 0;
    if save.to_stream && *json {
        return Err(Error::usage("-o - and --json would both go to standard output: leave one of them out"));
    }
    let (profile, inputs) = (&question.profile(), question.inputs());
    Outputs::new(save.clone(), profile, &[request.source.paths(), inputs.clone()].concat())?;
    let subject = request.source.map[0].path().filter(|path| !is_standard_stream(path));
    process::set_subject(Some(&subject.map_or("standard input".into(), |path| path.to_string_lossy())));
    let map = request.open(console.control(), &|note| console.warn(&note))?;
    let mut outputs = Outputs::new(save.clone(), profile, &[map.inputs.clone(), inputs].concat())?;
    outputs.check_map(&map.raster)?;
    Ok((map, outputs))
}

/// A summary's lines, and then the files that were written.
fn page(lines: Vec<Message>, outputs: &Outputs) -> String {
    let written = outputs.paths().map(|path| message!["Wrote ", path.display()]);
    lines.into_iter().chain(written).map(|line| Spelling::Flags.spell(&line) + "\n").collect()
}

/// The drawing for `--show`, or nothing.
fn show(flags: &MapFlags, answer: &Answer) -> Result<String> {
    let in_colour = if flags.json || flags.save.to_stream {
        wants_colour(io::stderr())
    } else {
        wants_colour(io::stdout())
    };
    if flags.show { drawing(answer, in_colour) } else { Ok(String::new()) }
}

/// Where standard output is for a program, what is for people goes to standard error.
fn print(flags: &MapFlags, drawing: &str, text: &str, out: &mut impl Write) -> Result<()> {
    if flags.save.to_stream {
        write!(io::stderr(), "{drawing}{text}")?;
    } else if flags.json {
        write!(io::stderr(), "{drawing}")?;
        write!(Escaping::new(out), "{text}")?;
    } else {
        write!(out, "{drawing}{text}")?;
    }
    Ok(())
}
