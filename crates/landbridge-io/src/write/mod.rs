//! One module for each format that can be written. A writer takes plain data and a stream, and creates no
//! output file itself.

pub mod csv;
mod esri;
pub mod existing_layers;
pub mod geojson;
mod geopackage;
mod geotiff;
mod image;
mod npy;
pub mod picture;
mod report;
pub mod text;
pub mod wkb;

use std::fs::File;
use std::io::BufWriter;
use std::path::Path;

use landbridge::Control;

use crate::error::{Error, Result};
use crate::geo::Georeference;
use crate::message::Warn;
use crate::view::figure::Figure;
use crate::view::layer::Layer;
use crate::view::report::Report;
use crate::view::shape::Detail;
use crate::view::table::Table;
use crate::view::table_style::TableStyle;

/// Every format, in the order in which messages list them.
const FORMATS: &[OutputFormat] = &[
    csv::FORMAT,
    geopackage::FORMAT,
    geojson::FORMAT,
    picture::FORMAT,
    report::FORMAT,
    geotiff::FORMAT,
    npy::FORMAT,
    esri::FORMAT,
    text::FORMAT,
];

/// What a writer needs beside its data.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub position: &'a Georeference,
    pub control: &'a Control,
    pub warn: Warn<'a>,
}

pub type Sink<'a> = BufWriter<&'a mut File>;

/// Tables with their styles, made one at a time.
pub type Tables<'a, 'b> = &'b mut dyn Iterator<Item = Result<(Table<'a>, TableStyle)>>;

/// The view of an answer that a format holds, with the function that writes it.
#[derive(Clone, Copy)]
pub enum Writer {
    /// One table, with at least so much geometry.
    Table(Detail, fn(&Table<'_>, &Context<'_>, &mut Sink<'_>) -> Result<()>),
    /// Any number of tables, with all their geometry.
    Tables(fn(Tables<'_, '_>, &Context<'_>, &mut Sink<'_>) -> Result<()>),
    Layer(fn(&Layer<'_>, &Context<'_>, &mut Sink<'_>) -> Result<()>),
    /// A figure, or if the flag is set, only its map.
    Figure(fn(&Figure, bool, &mut Sink<'_>) -> Result<()>),
    Report(fn(&Report, &Context<'_>, &mut Sink<'_>) -> Result<()>),
}

/// Where programs look for the position of a file.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Placement {
    /// They look at no other file.
    Alone,
    /// It holds its position, and they look for a world file and a `.prj` file where it has none.
    Within,
    /// It holds none, and they look for a world file.
    WorldFile,
    /// Its CRS is in a `.prj` file.
    Prj,
}

/// A format that can be written.
#[derive(Clone, Copy)]
pub struct OutputFormat {
    /// The usual one first.
    pub extensions: &'static [&'static str],
    pub writer: Writer,
    /// Whether it tells nodata from other cells, so that a layer needs its mask.
    pub marks_nodata: bool,
    /// Whether a layer in it may be of symbols.
    pub holds_symbols: bool,
    /// Whether a layer in it may have a scale and an offset.
    pub holds_scaling: bool,
    pub placement: Placement,
    /// Refuses a position that it cannot hold.
    pub check_position: fn(&Georeference) -> Result<()>,
}

impl OutputFormat {
    const fn new(extensions: &'static [&'static str], writer: Writer) -> Self {
        Self {
            extensions,
            writer,
            marks_nodata: false,
            holds_symbols: false,
            holds_scaling: false,
            placement: Placement::Alone,
            check_position: |_| Ok(()),
        }
    }

    /// The format of the same extension that holds a map's own values, where this one would be a figure.
    pub fn for_the_map(self) -> Self {
        if matches!(self.writer, Writer::Figure(_)) { image::FORMAT } else { self }
    }

    /// The format that a path's extension names.
    pub fn of(path: &Path) -> Result<Self> {
        let extension = path.extension().unwrap_or_default();
        let is_named =
            |format: &&Self| format.extensions.iter().any(|own| extension.eq_ignore_ascii_case(own));
        FORMATS.iter().find(is_named).copied().ok_or_else(|| {
            let known: Vec<_> = FORMATS.iter().map(|format| format.extensions[0]).collect();
            Error::usage(format_args!("the extension picks the format: use one of .{}", known.join(", .")))
        })
    }
}

fn check_has_cells(layer: &Layer<'_>) -> Result<()> {
    if layer.rows == 0 || layer.cols == 0 {
        return Err(Error::usage("a map with no cells can be saved as .npy, but not in this format"));
    }
    Ok(())
}
