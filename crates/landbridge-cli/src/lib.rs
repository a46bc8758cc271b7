//! The `landbridge` command, as a function that the binary and the Python package both call.
//!
//! **This crate's Rust interface is internal** and may change in any release. The command line is promised.

mod args;
mod command_line;
mod drawing;
mod explanation;
mod judge;
mod manual;
mod process;
mod progress;
mod request;
mod run;

use std::ffi::OsString;
use std::io::{self, Write};

use clap::Parser;
use landbridge_app::questions::breach::Breach;
use landbridge_app::questions::bridge::Bridge;
use landbridge_app::questions::corridors::Corridors;
use landbridge_app::questions::label::Label;
use landbridge_app::questions::links::Links;
use landbridge_app::questions::nearest::Nearest;
use landbridge_app::questions::network::Network;
use landbridge_app::questions::plan::Plan;
use landbridge_app::questions::rank::Rank;
use landbridge_app::spelling::Spelling;
use landbridge_io::error::{ErrorKind, Result};

use crate::args::{Cli, Command};
pub use crate::process::Allocator;
use crate::request::MapFlags;
use crate::run::answer;

/// Runs the command, whose name is the first of `args`, and gives its exit status.
pub fn run(args: Vec<OsString>) -> u8 {
    command_line::remember(&args);
    let cli = match Cli::try_parse_from(args) {
        Ok(cli) => cli,
        Err(error) => {
            _ = error.print();
            return error.exit_code() as u8;
        }
    };
    let Err(error) = execute(cli.command, &mut io::stdout().lock()) else { return 0 };
    let status = match error.kind() {
        // Whoever closed the pipe has all that they want.
        ErrorKind::System(io::ErrorKind::BrokenPipe) => return 0,
        ErrorKind::Cancelled => return process::INTERRUPTED,
        ErrorKind::Usage => 2,
        ErrorKind::Data | ErrorKind::System(_) => 1,
    };
    _ = writeln!(io::stderr(), "error: {}", Spelling::Flags.spell(&error.message()));
    status
}

fn execute(command: Command, out: &mut impl Write) -> Result<()> {
    match command {
        Command::Info { common } => run::info(&common.into(), out),
        Command::Label { common, by_class } => answer(&Label, &MapFlags { by_class, ..common.into() }, out),
        Command::Bridge { route, costs, common } => {
            answer(&Bridge(route.settings()), &MapFlags { costs, ..common.into() }, out)
        }
        Command::Nearest { route, costs, common, by_class } => {
            answer(&Nearest(route.settings()), &MapFlags { common, costs, by_class }, out)
        }
        Command::Network { route, costs, common } => {
            answer(&Network(route.settings()), &MapFlags { costs, ..common.into() }, out)
        }
        Command::Links { route, costs, common } => {
            answer(&Links(route.settings()), &MapFlags { costs, ..common.into() }, out)
        }
        Command::Rank { rank, costs, common } => {
            answer(&Rank::from(rank), &MapFlags { costs, ..common.into() }, out)
        }
        Command::Corridors { corridors, costs, common } => {
            answer(&Corridors::from(corridors), &MapFlags { costs, ..common.into() }, out)
        }
        Command::Breach { common } => answer(&Breach, &common.into(), out),
        Command::Plan { common, steps } => answer(&Plan { steps }, &common.into(), out),
        Command::Restore { restore, costs, common } => {
            answer(&restore.restore(), &MapFlags { costs, ..common.into() }, out)
        }
        Command::Join { search, costs, common } => {
            answer(&search.join(), &MapFlags { costs, ..common.into() }, out)
        }
        Command::Judge { problem, file, show } => judge::solve(problem, &file, show, out),
        Command::Completions { shell } => manual::completions(shell, out),
        Command::Man => manual::man_page(out),
    }?;
    Ok(out.flush()?)
}
