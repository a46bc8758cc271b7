//! The flags. Their doc comments are the help text.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::builder::{NonEmptyStringValueParser, PossibleValue, PossibleValuesParser, TypedValueParser};
use clap::{Args, Parser, Subcommand, ValueEnum, ValueHint};
use landbridge::{Connectivity, Route};
use landbridge_io::{Area, Format, Length, Question};

const EXAMPLES: &str = "\
Examples:
  landbridge info cover.tif
  landbridge label cover.tif --land 41..43 -c 8 -o patches.csv
  landbridge network cover.tif --land 41..43 --min-area 5ha --route euclidean -o links.geojson
  landbridge network cave.txt --land . --show

Every cell is land, gap (which a bridge may cross) or blocked. Rows and columns count from 0.
Exit status: 0 for an answer, 1 for input or output that failed, 2 for wrong usage.";

/// Regions, bridges and networks of a grid map, exactly
#[derive(Parser)]
#[command(name = "landbridge", bin_name = "landbridge", version, after_help = EXAMPLES, max_term_width = 110)]
pub(crate) struct Cli {
    #[command(subcommand)]
    pub(crate) command: Command,
}

// Only the chosen command's flags are built, since a judge's whole run takes milliseconds.
#[derive(Subcommand)]
#[command(defer = true)]
pub(crate) enum Command {
    /// Describe a map and count its values, to help choose --land
    Info {
        #[command(flatten)]
        common: Common,
    },
    /// Find the regions: the connected pieces of land
    Label {
        #[command(flatten)]
        common: Common,
        #[command(flatten)]
        by_class: ByClass,
    },
    /// Find the shortest bridge between any two regions
    Bridge {
        #[command(flatten)]
        route: RouteArgs,
        #[command(flatten)]
        common: Common,
    },
    /// Find each region's shortest bridge to another
    Nearest {
        #[command(flatten)]
        route: RouteArgs,
        #[command(flatten)]
        common: Common,
        #[command(flatten)]
        by_class: ByClass,
    },
    /// Find the bridges of least total length that join all regions
    Network {
        #[command(flatten)]
        route: RouteArgs,
        #[command(flatten)]
        common: Common,
    },
    /// Find how large a region each gap cell would make if it were opened
    Breach {
        #[command(flatten)]
        common: Common,
    },
    /// Choose cells to open, one after another, each joining the most land
    Plan {
        #[command(flatten)]
        common: Common,
        /// The most cells to open
        #[arg(long, value_name = "N", default_value_t = 10, help_heading = "Plan")]
        steps: usize,
    },
    /// Solve a Baekjoon problem from standard input, in the judge's format
    #[command(after_help = "Example: landbridge judge 2146 < input.txt")]
    Judge {
        /// The problem's number
        problem: Problem,
    },
    /// Print a completion script for a shell
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
    /// Print the man page
    Man,
}

#[derive(Clone, Copy, ValueEnum)]
pub(crate) enum Problem {
    /// The shortest bridge
    #[value(name = "2146")]
    ShortestBridge,
    /// The network of straight bridges
    #[value(name = "17472")]
    StraightNetwork,
    /// The breach map, modulo 10
    #[value(name = "16946")]
    Breach,
}

#[derive(Args)]
pub(crate) struct Common {
    #[command(flatten)]
    pub(crate) cells: CellArgs,
    #[command(flatten)]
    pub(crate) map: MapArgs,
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
}

#[derive(Args)]
#[command(next_help_heading = "Regions")]
pub(crate) struct ByClass {
    /// Each land value forms its own regions
    #[arg(long)]
    pub(crate) by_class: bool,
}

#[derive(Args)]
#[command(next_help_heading = "Reading the map")]
pub(crate) struct MapArgs {
    /// A GeoTIFF, ESRI ASCII, PNG, PBM, PGM, .npy, Moving AI or text file; - for standard input
    #[arg(value_name = "MAP", value_hint = ValueHint::FilePath, help_heading = None)]
    pub(crate) path: PathBuf,
    /// Replaces the file's nodata value
    #[arg(long, value_name = "VALUE", allow_hyphen_values = true)]
    pub(crate) nodata: Option<String>,
    /// The band to read, from 1
    #[arg(long, value_name = "N")]
    pub(crate) band: Option<NonZeroUsize>,
    /// The size of a cell in metres, as S or W,H; replaces the file's
    #[arg(long, value_name = "SIZE", value_parser = cell_size)]
    pub(crate) cell_size: Option<[f64; 2]>,
    /// Settles the format: geotiff, asc, png, pnm, npy, movingai, text, numbers or symbols
    #[arg(long)]
    pub(crate) format: Option<Format>,
    /// Settles whether the first line of a text grid is a header
    #[arg(long, value_name = "ANSWER", value_parser = PossibleValuesParser::new(["yes", "no"]).map(|answer| answer == "yes"))]
    pub(crate) header: Option<bool>,
}

#[derive(Args)]
#[command(next_help_heading = "Bridges")]
pub(crate) struct RouteArgs {
    /// What a bridge is
    #[arg(long, default_value = "path", value_parser = route())]
    pub(crate) route: Route,
    /// Bridges of fewer cells do not exist (straight only)
    #[arg(long, value_name = "N")]
    pub(crate) min_length: Option<u64>,
    /// Longer bridges do not exist: a number, or 500m or 2km for euclidean
    #[arg(long, value_name = "LENGTH")]
    pub(crate) max_length: Option<Length>,
    /// The cost of each value, as 21=5,22..24=50 or a two-column CSV file (cost only)
    #[arg(long, value_name = "TABLE", allow_hyphen_values = true, conflicts_with = "cost_map")]
    pub(crate) cost: Option<String>,
    /// A raster of costs, of the map's shape; its nodata blocks a cell (cost only)
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub(crate) cost_map: Option<PathBuf>,
}

#[derive(Args)]
#[command(next_help_heading = "Output")]
pub(crate) struct OutputArgs {
    /// Write a table (.csv), a raster (.tif .npy .asc .txt), .geojson or a picture (.png); may be repeated
    #[arg(short, long = "output", value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub(crate) outputs: Vec<PathBuf>,
    /// Replace output files that exist
    #[arg(long)]
    pub(crate) overwrite: bool,
    /// Draw the map and the answer in the terminal
    #[arg(long)]
    pub(crate) show: bool,
    /// Print one JSON object in place of the summary
    #[arg(long)]
    pub(crate) json: bool,
    /// The threads to use [default: all cores]
    #[arg(long, value_name = "N", help_heading = None)]
    pub(crate) threads: Option<NonZeroUsize>,
}

fn connectivity() -> impl TypedValueParser<Value = Connectivity> {
    PossibleValuesParser::new(["4", "8"])
        .map(|count| if count == "4" { Connectivity::Four } else { Connectivity::Eight })
}

fn route() -> impl TypedValueParser<Value = Route> {
    let routes = [
        ("path", "any chain of gap cells, measured in cells"),
        ("straight", "gap cells in one row or column, measured in cells"),
        ("euclidean", "a line at any angle over anything, measured on the ground"),
        ("cost", "the cheapest chain of gap cells, by --cost or --cost-map"),
    ];
    PossibleValuesParser::new(routes.map(|(name, help)| PossibleValue::new(name).help(help)))
        .try_map(|name| Question::parse_route(&name))
}

fn cell_size(text: &str) -> Result<[f64; 2], &'static str> {
    let side = |text: &str| {
        text.trim().trim_end_matches('m').parse().ok().filter(|side: &f64| (1e-30..1e30).contains(side))
    };
    let (width, height) = text.split_once(',').unwrap_or((text, text));
    side(width).zip(side(height)).map(Into::into).ok_or("give metres above 0, such as 30 or 10,40")
}
