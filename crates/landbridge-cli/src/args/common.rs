//! The flags of every command that takes a map.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use clap::builder::{NonEmptyStringValueParser, PossibleValuesParser, TypedValueParser};
use clap::{Args, ValueHint};
use landbridge::Connectivity;
use landbridge_app::amount::{self, Area};
use landbridge_app::landscape::edits::Burn;
use landbridge_io::raster::format::Format;
use landbridge_io::vector::shapes::ShapeSource;

#[derive(Args)]
pub(crate) struct Common {
    #[command(flatten)]
    pub(crate) cells: CellArgs,
    #[command(flatten)]
    pub(crate) map: MapArgs,
    #[command(flatten)]
    pub(crate) edits: EditArgs,
    #[command(flatten)]
    pub(crate) output: OutputArgs,
}

#[derive(Args)]
#[command(next_help_heading = "Regions")]
pub(crate) struct CellArgs {
    /// The land: values such as 41,42,50..59, or symbols such as '.G' [default: all but 0]
    #[arg(long, value_name = "VALUES", allow_hyphen_values = true, value_parser = NonEmptyStringValueParser::new())]
    pub(crate) land: Option<String>,
    /// Only these values are gap; the rest that is not land is blocked
    #[arg(long, value_name = "VALUES", allow_hyphen_values = true, value_parser = NonEmptyStringValueParser::new())]
    pub(crate) gap: Option<String>,
    /// The values that may not be crossed or opened
    #[arg(long, value_name = "VALUES", allow_hyphen_values = true, value_parser = NonEmptyStringValueParser::new())]
    pub(crate) block: Option<String>,
    /// What nodata cells are
    #[arg(long, value_name = "KIND", default_value = "blocked", value_parser = ["blocked", "gap"])]
    pub(crate) nodata_as: String,
    /// Whether cells touch by their sides (4) or by their corners too (8)
    #[arg(short, long, value_name = "N", default_value = "4", value_parser = connectivity())]
    pub(crate) connectivity: Connectivity,
    /// Regions of fewer cells become gap
    #[arg(long, value_name = "N")]
    pub(crate) min_cells: Option<u64>,
    /// Regions of less area become gap: 5ha, 2km2, 900m2
    #[arg(long, value_name = "AREA")]
    pub(crate) min_area: Option<Area>,
    /// Take the regions from shapes, or from a raster of ids, in place of finding them
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub(crate) regions: Option<PathBuf>,
    /// The field that holds each feature's id or name [default: features are numbered from 1]
    #[arg(long, value_name = "FIELD", requires = "regions")]
    pub(crate) id: Option<String>,
}

#[derive(Args, Default)]
#[command(next_help_heading = "Regions")]
pub(crate) struct ByClass {
    /// Each land value forms its own regions
    #[arg(long)]
    pub(crate) by_class: bool,
}

#[derive(Args)]
#[command(next_help_heading = "Reading the map")]
pub(crate) struct MapArgs {
    /// A GeoTIFF, VRT, ESRI ASCII, PNG, PBM, PGM, .npy, Moving AI or text file; several tiles; or - for standard input
    #[arg(value_name = "MAP", required = true, value_hint = ValueHint::FilePath, help_heading = None)]
    pub(crate) paths: Vec<PathBuf>,
    /// Replaces the file's nodata value
    #[arg(long, value_name = "VALUE", allow_hyphen_values = true)]
    pub(crate) nodata: Option<String>,
    /// The band to read, from 1
    #[arg(long, value_name = "N")]
    pub(crate) band: Option<NonZeroUsize>,
    /// The size of a cell, as S or W,H, in metres or such as 5mm; replaces the file's
    #[arg(long, value_name = "SIZE", value_parser = cell_size)]
    pub(crate) cell_size: Option<[f64; 2]>,
    /// Settles the format: geotiff, vrt, asc, png, pnm, npy, movingai, text, numbers or symbols
    #[arg(long)]
    pub(crate) format: Option<Format>,
    /// Settles whether the first line of a text grid is a header
    #[arg(long, value_name = "ANSWER", value_parser = PossibleValuesParser::new(["yes", "no"]).map(|answer| answer == "yes"))]
    pub(crate) header: Option<bool>,
}

#[derive(Args)]
#[command(
    next_help_heading = "Editing the map (SHAPES is a GeoPackage or file.gpkg:LAYER, a shapefile, or GeoJSON)"
)]
pub(crate) struct EditArgs {
    /// Keep only the cells inside these polygons, or inside the box XMIN,YMIN,XMAX,YMAX
    #[arg(long, value_name = "SHAPES", allow_hyphen_values = true, value_hint = ValueHint::FilePath)]
    pub(crate) clip: Option<PathBuf>,
    /// Set the cells of shapes to a value before land is chosen; may be repeated, and later ones win
    #[arg(long, value_name = "SHAPES=VALUE", value_parser = burn, value_hint = ValueHint::FilePath)]
    pub(crate) burn: Vec<Burn>,
}

#[derive(Args)]
#[command(next_help_heading = "Output")]
pub(crate) struct OutputArgs {
    /// Write tables (.csv .gpkg .geojson), a raster (.tif .npy .asc .txt), a figure (.png) or a report (.html); - is standard output; may be repeated
    #[arg(short, long = "output", value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub(crate) outputs: Vec<PathBuf>,
    /// Replace output files that exist
    #[arg(long)]
    pub(crate) overwrite: bool,
    /// The table to write, such as regions or bridges [default: all in a .gpkg, else the main one]
    #[arg(long, value_name = "NAME")]
    pub(crate) table: Option<String>,
    /// Write the map afterwards: its own values, with this value or symbol in the answer's cells
    #[arg(long, value_name = "VALUE", allow_hyphen_values = true)]
    pub(crate) fill: Option<String>,
    /// Make GeoJSON lines follow their courses
    #[arg(long)]
    pub(crate) course: bool,
    /// Make a .png the map alone, with no title, legend, scale bar or numbers
    #[arg(long)]
    pub(crate) bare: bool,
    /// Draw the map and the answer in the terminal
    #[arg(long)]
    pub(crate) show: bool,
    /// Print one JSON object in place of the summary
    #[arg(long)]
    pub(crate) json: bool,
    /// The most threads to use [default: one for each core]
    #[arg(long, value_name = "N", help_heading = None)]
    pub(crate) threads: Option<NonZeroUsize>,
}

impl OutputArgs {
    /// Whether standard output gets the answer itself, and so nothing else.
    pub(crate) fn streams(&self) -> bool {
        self.outputs.iter().any(|path| is_standard_stream(path))
    }
}

pub(crate) fn is_standard_stream(path: &Path) -> bool {
    path == Path::new("-")
}

fn connectivity() -> impl TypedValueParser<Value = Connectivity> {
    PossibleValuesParser::new(["4", "8"])
        .map(|count| if count == "4" { Connectivity::Four } else { Connectivity::Eight })
}

/// The last `=` parts the two, unless it is itself the symbol to burn.
fn burn(text: &str) -> Result<Burn, &'static str> {
    let parts = text.strip_suffix("==").map(|path| (path, "=")).or_else(|| text.rsplit_once('='));
    match parts.filter(|(path, value)| !path.is_empty() && !value.is_empty()) {
        Some((path, value)) => Ok(Burn { shapes: ShapeSource::File(path.into()), value: value.into() }),
        None => Err("give the shapes and their value, such as road.gpkg=23"),
    }
}

fn cell_size(text: &str) -> Result<[f64; 2], String> {
    amount::cell_size(text).map_err(|error| error.to_string())
}
