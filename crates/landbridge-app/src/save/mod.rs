//! Writing an answer to its outputs. This is the only place that creates output files.

mod beside;
mod digging;
mod fill;
mod in_use;
mod output;

use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use clap::{Args, ValueHint};
use landbridge_io::error::{Error, Result};
use landbridge_io::geo::Georeference;
use landbridge_io::message::{Mention, Warn, message, printable};
use landbridge_io::raster::Raster;
use landbridge_io::raster::value_set::Alphabet;
use landbridge_io::view::figure::Figure;
use landbridge_io::view::layer::Layer;
use landbridge_io::view::shape::Detail;
use landbridge_io::write::{Context, OutputFormat, Sink, Writer, csv, text};

use crate::answer::{Answer, Profile};
use crate::save::beside::SideChanges;
use crate::save::fill::Fill;
use crate::save::output::{Output, Staged};

#[derive(Args, Debug, Clone)]
#[command(next_help_heading = "Output")]
pub struct SaveOptions {
    /// Write tables (.csv .gpkg .geojson), a raster (.tif .npy .asc .txt), a figure (.png) or a report (.html); - is standard output; may be repeated
    #[arg(short, long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub output: Vec<PathBuf>,
    /// Replace output files that exist
    #[arg(long)]
    pub overwrite: bool,
    /// The table to write, such as regions or bridges [default: all in a .gpkg, else the main one]
    #[arg(long, value_name = "NAME")]
    pub table: Option<String>,
    /// Write the map afterwards: its own values, with this value or symbol in the answer's cells; a .png is then that image
    #[arg(long, value_name = "VALUE", allow_hyphen_values = true)]
    pub fill: Option<String>,
    /// Make a .png the map alone, with no title, legend, scale bar or numbers
    #[arg(long)]
    pub bare: bool,
    /// Head a figure or a report with this text
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    pub title: Option<String>,
    /// Whether a stream gets the filled map as text, or else the table as CSV.
    #[arg(skip)]
    pub to_stream: bool,
    /// What the user ran, for a report to quote.
    #[arg(skip)]
    pub command: String,
}

/// Outputs that were checked before the work.
pub struct Outputs {
    files: Vec<Output>,
    options: SaveOptions,
    /// The tables that a file of several gets.
    tables: Vec<&'static str>,
}

impl Outputs {
    /// Checks that each can be written, is none of the `inputs`, and suits the options and the question.
    pub fn new(options: SaveOptions, profile: &Profile, inputs: &[PathBuf]) -> Result<Self> {
        let mut files: Vec<Output> = Vec::new();
        for path in &options.output {
            let mut output = Output::new(path, options.overwrite, inputs)?;
            if options.fill.is_some() {
                output.format = output.format.for_the_map();
            }
            if files.iter().any(|other| other.is_same_as(&output)) {
                return Err(Error::usage("this output is named twice").in_file(output.name()));
            }
            files.push(output);
        }
        let is_chosen = |name: &&str| options.table.as_ref().is_none_or(|chosen| chosen == name);
        let tables = profile.tables.iter().copied().filter(is_chosen).collect();
        let outputs = Self { files, options, tables };
        outputs.check_options(profile)?;
        Ok(outputs)
    }

    fn check_options(&self, profile: &Profile) -> Result<()> {
        let SaveOptions { to_stream, table, fill, bare, .. } = &self.options;
        profile.table_named(table.as_deref())?;
        let has = |test: fn(&Writer) -> bool| self.files.iter().any(|file| test(&file.format.writer));
        let has_table = has(|writer| matches!(writer, Writer::Table(..) | Writer::Tables(_)));
        let has_layer = has(|writer| matches!(writer, Writer::Layer(_)));
        let cause = if fill.is_some() && !profile.opens_cells {
            message![
                option!(fill),
                " has nothing to set, since ",
                Mention::Question(profile.name),
                " opens no cells"
            ]
        } else if fill.is_some() && !has_layer && !to_stream {
            message![option!(fill), " applies only to a raster or text output, such as a .tif or .txt file"]
        } else if table.is_some() && !has_table && (!to_stream || fill.is_some()) {
            message![option!(table), " applies only to a .csv, .geojson or .gpkg output"]
        } else if *bare && !has(|writer| matches!(writer, Writer::Figure(_))) {
            message![option!(bare), " applies only to a figure: a .png output without ", option!(fill)]
        } else if self.options.title.is_some()
            && !has(|writer| matches!(writer, Writer::Figure(_) | Writer::Report(_)))
        {
            message![option!(title), " applies only to a .png or .html output"]
        } else {
            return Ok(());
        };
        Err(Error::usage(cause))
    }

    /// Checks that none of them is one of some further inputs.
    pub fn protect(&mut self, inputs: &[PathBuf]) -> Result<()> {
        self.files.iter_mut().try_for_each(|file| file.protect(inputs))
    }

    /// Checks that each can hold what the map has, and replaces none of its files.
    pub fn check_map(&mut self, map: &Raster<'_>) -> Result<()> {
        for file in &mut self.files {
            file.protect(&map.files)?;
            file.check_position(&map.georeference)?;
            file.check_layers(&self.tables)?;
        }
        self.options.fill.as_ref().map_or(Ok(()), |text| self.check_fill(text, map).map(drop))
    }

    fn check_fill(&self, text: &str, map: &Raster<'_>) -> Result<Fill> {
        let lacks_symbols =
            |file: &&Output| matches!(file.format.writer, Writer::Layer(_)) && !file.format.holds_symbols;
        if let Some(file) =
            self.files.iter().find(lacks_symbols).filter(|_| map.alphabet != Alphabet::Numbers)
        {
            return Err(Error::usage("a map of symbols is written as .txt or .npy").in_file(file.name()));
        }
        Fill::new(text, map)
    }

    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.options.output.iter().map(PathBuf::as_path)
    }

    /// Whether one of them tells nodata from other blocked cells.
    pub fn marks_nodata(&self) -> bool {
        self.files.iter().any(|file| file.format.marks_nodata)
    }

    /// Whether they are made from the map's values.
    pub fn need_values(&self) -> bool {
        self.options.fill.is_some()
    }

    /// Writes an answer to every file. None appears or changes until all are complete.
    pub fn save(&self, answer: &Answer, warn: Warn<'_>) -> Result<()> {
        let position = &answer.landscape.position;
        self.save_each(position, warn, |file, changes, staged| {
            let warn = |note| warn(message![file.name(), ": ", note]);
            staged.extend(file.stage_prj(position.crs.as_ref(), changes, &warn)?);
            let context = answer.context(&warn);
            staged.push(stage_buffered(file, |out| self.write_view(answer, file.format, &context, out))?);
            Ok(())
        })
    }

    /// Writes a figure that is of no answer. All the files are pictures.
    pub fn save_figure(&self, mut figure: Figure, warn: Warn<'_>) -> Result<()> {
        figure.title = self.options.title.as_deref().map_or(figure.title, printable);
        self.save_each(&Georeference::default(), warn, |file, _, staged| {
            if let Writer::Figure(write) = file.format.writer {
                staged.push(stage_buffered(file, |out| write(&figure, self.options.bare, out))?);
            }
            Ok(())
        })
    }

    fn save_each(
        &self,
        position: &Georeference,
        warn: Warn<'_>,
        stage: impl Fn(&Output, &SideChanges, &mut Vec<Staged>) -> Result<()>,
    ) -> Result<()> {
        let (mut staged, mut all_changes) = (Vec::new(), Vec::new());
        for file in &self.files {
            let changes = file.check_position(position)?;
            stage(file, &changes, &mut staged).map_err(|error| error.in_file(file.name()))?;
            all_changes.push(changes);
        }
        // The user may have added a layer during the work.
        self.files.iter().try_for_each(|file| file.check_layers(&self.tables))?;
        Staged::commit_all(staged)?;
        self.files.iter().zip(all_changes).for_each(|(file, changes)| file.remove_stale(changes, warn));
        Ok(())
    }

    /// Writes what [`SaveOptions::to_stream`] asks for.
    pub fn stream(&self, answer: &Answer, out: impl Write, warn: Warn<'_>) -> Result<()> {
        let context = answer.context(warn);
        let mut out = BufWriter::new(out);
        if self.options.fill.is_some() {
            self.with_layer(answer, false, |layer| text::write(layer, &context, &mut out))?;
        } else {
            csv::write(&answer.table(self.options.table.as_deref(), Detail::Columns)?, &context, &mut out)?;
        }
        Ok(out.flush()?)
    }

    /// Hands a writer the view that it takes.
    fn write_view(
        &self,
        answer: &Answer,
        format: OutputFormat,
        context: &Context<'_>,
        out: &mut Sink<'_>,
    ) -> Result<()> {
        let chosen = self.options.table.as_deref();
        match format.writer {
            Writer::Table(detail, write) => write(&answer.table(chosen, detail)?, context, out),
            Writer::Tables(write) => {
                let tables = self.tables.iter().map(|name| answer.table(Some(name), Detail::Courses));
                write(&mut tables.map(|table| answer.styled(table?)), context, out)
            }
            Writer::Layer(write) => {
                self.with_layer(answer, format.holds_scaling, |layer| write(layer, context, out))
            }
            Writer::Figure(write) => {
                write(&answer.figure(self.options.title.as_deref())?, self.options.bare, out)
            }
            Writer::Report(write) => {
                write(&answer.report(&self.options.command, self.options.title.as_deref())?, context, out)
            }
        }
    }

    /// Lends the answer's raster, or the filled map.
    fn with_layer(
        &self,
        answer: &Answer,
        holds_scaling: bool,
        write: impl FnOnce(&Layer<'_>) -> Result<()>,
    ) -> Result<()> {
        let Some(text) = &self.options.fill else { return write(&answer.layer()?) };
        let cells = answer.cells()?;
        answer.landscape.with_values(|map| {
            let fill = self.check_fill(text, map)?;
            digging::check(map, &cells, &answer.landscape)?;
            write(&fill.layer(map, &cells, holds_scaling, &answer.landscape)?)
        })
    }
}

fn stage_buffered(file: &Output, write: impl FnOnce(&mut Sink<'_>) -> Result<()>) -> Result<Staged> {
    file.stage(|stream| {
        let mut out = BufWriter::with_capacity(1 << 16, stream);
        write(&mut out)?;
        Ok(out.flush()?)
    })
}
