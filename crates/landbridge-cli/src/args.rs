//! The command line: the questions as the app declares them, and the few commands and flags that only a terminal has.

use std::path::{Path, PathBuf};

use clap::parser::ValueSource;
use clap::{ArgMatches, Args, Command, Subcommand, ValueEnum};
use landbridge_app::landscape::request::MapRequest;
use landbridge_app::option;
use landbridge_app::options::setting_of;
use landbridge_app::questions::{Declaration, GIVEN, QUESTIONS, left_out};
use landbridge_app::save::SaveOptions;
use landbridge_io::error::{Error, Result};
use landbridge_io::message::{Mention, message};

const EXAMPLES: &str = "\
Which to pick:
  What does the map hold?               info, to choose the land; label, for its patches
  Which patches and links matter?       rank; with --within, how connected reserves are
  What would a road or a change cost?   compare
  What should be planted or protected?  prioritize, which also finds the best crossings of a road
  Where do animals move?                corridors; flow for pinch points
  How far apart are the patches?        nearest, links, network; bridge for the one narrowest gap
  Which cells would join land up?       join for all; restore within a budget; breach and plan for single cells

Examples:
  landbridge info cover.tif
  landbridge rank cover.tif --land 41..43 --dispersal 500m -o importance.gpkg -o report.html
  landbridge compare cover.tif --land 41..43 --dispersal 500m --burn road.gpkg=99 --block 99
  landbridge prioritize cover.tif --land 41..43 --dispersal 500m --only 81,82 --sites 2ha --budget 50ha
  landbridge flow resistance.tif --regions cores.shp --id name -o current.tif
  landbridge join cave.txt --land . --fill . -o -

Every cell is land, gap (which a bridge may cross) or blocked. Rows and columns count from 0.
Exit status: 0 for an answer, 1 for input or output that failed, 2 for wrong usage.";

const INFO: &str = "Describe a map and count its values, to help choose --land";

/// Only the chosen command's flags are built, since a judge's whole run takes milliseconds.
pub(crate) fn command() -> Command {
    let questions = QUESTIONS.iter().map(|question| (question.name, question.about));
    let on_maps = [("info", INFO)].into_iter().chain(questions);
    let on_maps = on_maps.map(|(name, about)| Command::new(name).about(about).defer(with_flags));
    Tool::augment_subcommands(Command::new("landbridge").subcommands(on_maps))
        .about("Connectivity of a grid map: which patches matter, what a change costs, and what to restore")
        .bin_name("landbridge")
        .version(env!("CARGO_PKG_VERSION"))
        .after_help(EXAMPLES)
        .max_term_width(110)
        .subcommand_required(true)
        .arg_required_else_help(true)
}

/// The flags that a command cannot use are hidden, so that one struct reads them for all, and [`refuse_hidden`]
/// can say why they are refused.
fn with_flags(command: Command) -> Command {
    let question = Declaration::named(command.get_name());
    let (augment, about, hidden): (fn(_) -> _, _, Vec<_>) = match question {
        Some(question) => (question.augment, question.about, left_out(question.takes).collect()),
        None => (|command| command, INFO, left_out(&[GIVEN]).chain([option!(table)]).collect()),
    };
    let command = MapFlags::augment_args(augment(command)).about(about).long_about(None);
    hidden.into_iter().fold(command, |command, setting| command.mut_arg(setting.0, |arg| arg.hide(true)))
}

pub(crate) fn refuse_hidden(command: &Command, matches: &ArgMatches) -> Result<()> {
    let is_given = |id| matches.value_source(id) == Some(ValueSource::CommandLine);
    match command.get_arguments().find(|arg| arg.is_hide_set() && is_given(arg.get_id().as_str())) {
        Some(arg) => {
            let name = Declaration::named(command.get_name()).map_or("info", |question| question.name);
            Err(Error::usage(message![Mention::Question(name), " does not take ", setting_of(arg)]))
        }
        None => Ok(()),
    }
}

#[derive(Args)]
pub(crate) struct MapFlags {
    #[command(flatten)]
    pub(crate) request: MapRequest,
    #[command(flatten)]
    pub(crate) save: SaveOptions,
    /// Draw the map and the answer in the terminal
    #[arg(long)]
    pub(crate) show: bool,
    /// Print one JSON object in place of the summary
    #[arg(long)]
    pub(crate) json: bool,
}

pub(crate) fn is_standard_stream(path: &Path) -> bool {
    path == Path::new("-")
}

// The commands that take no map.
#[derive(Subcommand)]
#[command(defer = true)]
pub(crate) enum Tool {
    /// Solve a Baekjoon problem from its input, in the judge's format
    #[command(after_help = "Example: landbridge judge 17472 input.txt --show")]
    Judge {
        /// The problem's number
        problem: Problem,
        /// The input; - is standard input
        #[arg(default_value = "-", value_hint = clap::ValueHint::FilePath)]
        file: PathBuf,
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
    /// Print the commands and their options as JSON, for programs that build on them
    Describe,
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
