//! From flags to an answer: check, read, label, ask, write, report.

use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};

use landbridge::Route;
use landbridge_io::{
    Answer, Choice, CostSource, Error, Info, Landscape, Output, OutputFormat, Question, Raster, ReadOptions,
    Result, Selection, Settings, Warn,
};

use crate::args::{Common, MapArgs, RouteArgs};
use crate::progress::Console;
use crate::{process, report};

#[derive(Clone, Copy)]
pub(crate) enum Ask<'a> {
    Label,
    Bridge(&'a RouteArgs),
    Nearest(&'a RouteArgs),
    Network(&'a RouteArgs),
    Breach,
    Plan(usize),
}

pub(crate) fn answer(args: &Common, by_class: bool, ask: Ask<'_>, out: &mut impl Write) -> Result<()> {
    let console = Console::new(args.output.threads);
    let warn = |note| console.warn(&note);
    let route = if let Ask::Bridge(route) | Ask::Nearest(route) | Ask::Network(route) = ask {
        Some(route)
    } else {
        None
    };
    let question = route.map_or(Ok(Question::default()), |route| checked_question(route, args, &warn))?;
    let outputs = checked_outputs(args, route, matches!(ask, Ask::Label))?;

    let raster = open(&args.map, &warn)?;
    outputs.iter().try_for_each(|output| output.check_place(&raster.georeference))?;
    let costs = route.map_or(Ok(None), |route| cost_source(route, &warn))?;
    let keep_nodata = outputs.iter().any(|output| output.format == OutputFormat::GeoTiff);
    let landscape = Landscape::new(
        raster,
        Settings { by_class, costs, keep_nodata, control: console.control(), ..settings(args) },
        &warn,
    )?;
    let answer = match ask {
        Ask::Label => Answer::Regions,
        Ask::Bridge(_) => landscape.bridge(&question)?,
        Ask::Nearest(_) => landscape.nearest(&question)?,
        Ask::Network(_) => landscape.network(&question)?,
        Ask::Breach => Answer::Breach,
        Ask::Plan(steps) => landscape.plan(steps)?,
    };
    landscape
        .doubt(!matches!(ask, Ask::Label) && !answer.is_euclidean())
        .into_iter()
        .map(Into::into)
        .for_each(warn);

    // All that can fail comes before the outputs, so that a failed run has changed no file.
    let text = if args.output.json {
        report::json(&landscape, &answer)?
    } else {
        report::summary(&name(&args.map), &landscape, &answer, &outputs)?
    };
    let drawing = deliver(args, &landscape, &answer, &outputs, &warn)?;
    drop(console);
    print(args, &drawing, &text, out)
}

pub(crate) fn info(args: &Common, out: &mut impl Write) -> Result<()> {
    let (map, console) = (&args.map, Console::new(args.output.threads));
    let warn = |note| console.warn(&note);
    let outputs = checked_outputs(args, None, true)?;
    if let Some(output) = outputs.iter().find(|output| output.format != OutputFormat::Png) {
        return Err(Error::usage("info writes only a picture, as .png").in_file(output.name()));
    }
    let mut raster = open(map, &warn)?;
    if map.band.is_none() {
        raster.choose_band(1)?;
    }
    let settings = Settings { control: console.control(), ..settings(args) };
    let info = Info::new(&raster, &settings.selection, map.cell_size, &settings.control, &warn)?;
    if map.band.is_none() && info.band_count > 1 {
        warn(
            format!(
                "{}: these are the values of band 1 of {}; --band chooses another",
                name(map),
                info.band_count
            )
            .into(),
        );
    }
    let mut drawing = String::new();
    if args.output.show || !outputs.is_empty() {
        let landscape = Landscape::new(raster, settings, &drop)?;
        landscape.doubt(false).into_iter().map(Into::into).for_each(warn);
        drawing = deliver(args, &landscape, &Answer::Regions, &outputs, &warn)?;
    }
    drop(console);
    let text = if args.output.json {
        report::info_json(&info)
    } else {
        report::info_summary(&name(map), &info, &outputs)
    };
    print(args, &drawing, &text, out)
}

/// Writes the outputs, and gives the drawing for `--show`.
fn deliver(
    args: &Common,
    landscape: &Landscape,
    answer: &Answer,
    outputs: &[Output],
    warn: Warn<'_>,
) -> Result<String> {
    let is_terminal = if args.output.json { io::stderr().is_terminal() } else { io::stdout().is_terminal() };
    let in_colour = is_terminal && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty());
    let drawing =
        if args.output.show { report::drawing(landscape, answer, in_colour)? } else { String::new() };
    if !outputs.is_empty() {
        process::while_writing(|| landbridge_io::save(landscape, answer, outputs, warn))?;
    }
    Ok(drawing)
}

/// With `--json`, standard output holds the one object and nothing else.
fn print(args: &Common, drawing: &str, text: &str, out: &mut impl Write) -> Result<()> {
    if args.output.json { write!(io::stderr(), "{drawing}") } else { write!(out, "{drawing}") }?;
    Ok(write!(out, "{text}")?)
}

fn is_standard_input(map: &MapArgs) -> bool {
    map.path == Path::new("-")
}

fn name(map: &MapArgs) -> String {
    if is_standard_input(map) { "standard input".into() } else { map.path.display().to_string() }
}

fn open(map: &MapArgs, warn: Warn<'_>) -> Result<Raster<'static>> {
    process::set_subject(&name(map));
    let options = ReadOptions { format: map.format, header: map.header, band: map.band.map(usize::from) };
    if is_standard_input(map) {
        Raster::from_reader(io::stdin().lock(), &name(map), &options, warn)
    } else {
        Raster::open(&map.path, &options, warn)
    }
}

fn settings(Common { cells, map, .. }: &Common) -> Settings<'static> {
    let choice = |values: &Option<String>| values.clone().map(Choice::Values);
    Settings {
        selection: Selection {
            land: choice(&cells.land),
            gap: choice(&cells.gap),
            block: choice(&cells.block),
            nodata: map.nodata.clone(),
            nodata_as_gap: cells.nodata_as == "gap",
        },
        connectivity: cells.connectivity,
        min_cells: cells.min_cells.unwrap_or(0),
        min_area: cells.min_area,
        cell_size: map.cell_size,
        ..Settings::default()
    }
}

fn checked_question(route: &RouteArgs, args: &Common, warn: Warn<'_>) -> Result<Question> {
    let question =
        Question { route: route.route, min_length: route.min_length, max_length: route.max_length };
    let has_costs = route.cost.is_some() || route.cost_map.is_some();
    question.check(has_costs)?;
    if has_costs && route.route != Route::Cost {
        return Err(Error::usage("--cost and --cost-map apply only to --route cost"));
    }
    if route.route == Route::Euclidean && (args.cells.block.is_some() || args.cells.gap.is_some()) {
        warn("euclidean bridges pass over blocked cells, so --block and --gap do not stop them: try --route path or cost".into());
    }
    Ok(question)
}

fn checked_outputs(args: &Common, route: Option<&RouteArgs>, is_regions: bool) -> Result<Vec<Output>> {
    let map = if is_standard_input(&args.map) { "/dev/stdin".into() } else { args.map.path.clone() };
    let cost_files =
        route.into_iter().flat_map(|route| [route.cost.as_ref().map(PathBuf::from), route.cost_map.clone()]);
    let files = cost_files.flatten().chain([map]);
    let inputs: Vec<_> =
        files.flat_map(|file| landbridge_io::side_files(&file).into_iter().chain([file])).collect();

    let mut outputs: Vec<Output> = Vec::new();
    for path in &args.output.outputs {
        let output = Output::new(path, args.output.overwrite, is_regions, &inputs)?;
        if outputs.iter().any(|other| other.is_same_as(&output)) {
            return Err(Error::usage("this output is named twice").in_file(output.name()));
        }
        outputs.push(output);
    }
    Ok(outputs)
}

fn cost_source(route: &RouteArgs, warn: Warn<'_>) -> Result<Option<CostSource<'static>>> {
    Ok(match (&route.cost, &route.cost_map) {
        (Some(table), _) if table.contains('=') && !Path::new(table).is_file() => {
            Some(CostSource::Table(table.clone()))
        }
        (Some(file), _) => Some(CostSource::TableFile(file.into())),
        (_, Some(file)) => {
            Some(CostSource::Map(Box::new(Raster::open(file, &ReadOptions::default(), warn)?)))
        }
        _ => None,
    })
}
