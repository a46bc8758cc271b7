//! The `landbridge` command, as a function that the binary and the Python package both call.
//!
//! **This crate's Rust interface is internal** and may change in any release. The command line is promised.

mod args;
mod judge;
mod manual;
mod process;
mod progress;
mod question;
mod report;
mod spelling;

use std::ffi::OsString;
use std::io::{self, Write};

use args::{Cli, Command};
use clap::Parser;
use landbridge_io::{ErrorKind, Result};
pub use process::Allocator;

/// Runs the command, whose name is the first of `args`, and gives its exit status.
pub fn run(args: Vec<OsString>) -> u8 {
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
    _ = writeln!(io::stderr(), "error: {}", spelling::spelt(&error.message()));
    status
}

fn execute(command: Command, out: &mut impl Write) -> Result<()> {
    use question::{Ask, answer};
    match command {
        Command::Label { common, by_class } => answer(&common, by_class.by_class, Ask::Label, out),
        Command::Bridge { common, route } => answer(&common, false, Ask::Bridge(&route), out),
        Command::Nearest { common, route, by_class } => {
            answer(&common, by_class.by_class, Ask::Nearest(&route), out)
        }
        Command::Network { common, route } => answer(&common, false, Ask::Network(&route), out),
        Command::Breach { common } => answer(&common, false, Ask::Breach, out),
        Command::Plan { common, steps } => answer(&common, false, Ask::Plan(steps), out),
        Command::Info { common } => question::info(&common, out),
        Command::Judge { problem } => judge::solve(problem, io::stdin().lock(), out),
        Command::Completions { shell } => manual::completions(shell, out),
        Command::Man => manual::man_page(out),
    }?;
    Ok(out.flush()?)
}
