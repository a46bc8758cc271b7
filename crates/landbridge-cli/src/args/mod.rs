//! The flags. Their doc comments are the help text.

pub(crate) mod common;
mod connectivity;
mod restore;
pub(crate) mod route;

use clap::{Parser, Subcommand, ValueEnum};

use crate::args::common::{ByClass, Common};
use crate::args::connectivity::{CorridorArgs, RankArgs};
use crate::args::restore::{RestoreArgs, SearchArgs};
use crate::args::route::{CostArgs, RouteArgs};

const EXAMPLES: &str = "\
Which to pick:
  Begin with info, to choose the land, and label, for its patches.
  How far apart are they?     nearest, network, links; bridge for the one narrowest gap
  Which matter, and where?    rank, corridors
  What should be restored?    restore within a budget; join for all; breach and plan for single cells

Examples:
  landbridge info cover.tif
  landbridge rank cover.tif --land 41..43 -c 8 --dispersal 500m -o importance.gpkg -o importance.png
  landbridge corridors resistance.tif --regions cores.shp --id name --route cost -o corridors.gpkg
  landbridge restore cover.tif --land 41..43 -c 8 --budget 50ha -o report.html
  landbridge join cave.txt --land . --fill . -o -

Every cell is land, gap (which a bridge may cross) or blocked. Rows and columns count from 0.
Exit status: 0 for an answer, 1 for input or output that failed, 2 for wrong usage.";

/// Connectivity of a grid map: its patches, the ways between them, and what to restore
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
        costs: CostArgs,
        #[command(flatten)]
        common: Common,
    },
    /// Find each region's shortest bridge to another
    Nearest {
        #[command(flatten)]
        route: RouteArgs,
        #[command(flatten)]
        costs: CostArgs,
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
        costs: CostArgs,
        #[command(flatten)]
        common: Common,
    },
    /// Find the shortest bridge of every pair of regions
    Links {
        #[command(flatten)]
        route: RouteArgs,
        #[command(flatten)]
        costs: CostArgs,
        #[command(flatten)]
        common: Common,
    },
    /// Find how much each region and each link matters to connectivity, by PC or IIC
    Rank {
        #[command(flatten)]
        rank: RankArgs,
        #[command(flatten)]
        costs: CostArgs,
        #[command(flatten)]
        common: Common,
    },
    /// Find the band of nearly shortest ways around each bridge, and its narrowest place
    Corridors {
        #[command(flatten)]
        corridors: CorridorArgs,
        #[command(flatten)]
        costs: CostArgs,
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
    /// Choose the cells that make the largest region for a budget, with a proven bound
    #[command(after_help = "Example: landbridge restore cover.tif --land 41..43 --budget 50ha -o sites.gpkg")]
    Restore {
        #[command(flatten)]
        restore: RestoreArgs,
        #[command(flatten)]
        costs: CostArgs,
        #[command(flatten)]
        common: Common,
    },
    /// Choose the cheapest cells that join all regions, with a proven bound
    #[command(after_help = "Example: landbridge join cover.tif --land 41..43 --min-area 5ha -o sites.gpkg")]
    Join {
        #[command(flatten)]
        search: SearchArgs,
        #[command(flatten)]
        costs: CostArgs,
        #[command(flatten)]
        common: Common,
    },
    /// Solve a Baekjoon problem from its input, in the judge's format
    #[command(after_help = "Example: landbridge judge 17472 input.txt --show")]
    Judge {
        /// The problem's number
        problem: Problem,
        /// The input; - is standard input
        #[arg(default_value = "-", value_hint = clap::ValueHint::FilePath)]
        file: std::path::PathBuf,
        /// Draw the map and explain the answer, on standard error
        #[arg(long)]
        show: bool,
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
