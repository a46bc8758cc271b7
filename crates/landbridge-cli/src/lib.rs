//! The `landbridge` command, as a function that the binary and the Python package both call.
//!
//! **This crate's Rust interface is internal** and may change in any release. The command line is promised.

mod args;
mod drawing;
mod escaping;
mod events;
mod explanation;
mod judge;
mod keys;
mod manual;
mod process;
mod progress;
mod quotation;
mod run;

use std::ffi::OsString;
use std::io::{self, Write};
use std::path::Path;

use clap::FromArgMatches;
use landbridge_app::options;
use landbridge_app::questions::Declaration;
use landbridge_io::error::{Error, ErrorKind, Result};

use crate::args::{MapFlags, Tool};
pub use crate::process::Allocator;

/// Runs the command, whose name is the first of `args`, and gives its exit status.
pub fn run(args: Vec<OsString>) -> u8 {
    if let Some(problem) = judge::plain_problem(&args) {
        return status_of(judge::solve(problem, Path::new("-"), false, &mut io::stdout().lock()));
    }
    let mut command = args::command();
    status_of(match command.try_get_matches_from_mut(&args) {
        Ok(matches) => execute(&command, &matches, &args, &mut io::stdout().lock()),
        Err(error) if error.use_stderr() && events::are_wanted() => {
            command.build();
            let chosen = args.get(1).and_then(|name| command.find_subcommand(name));
            Err(options::refusal(&error, chosen.unwrap_or(&command)))
        }
        Err(error) => {
            _ = error.print();
            return error.exit_code() as u8;
        }
    })
}

/// The exit status, after any failure has been told.
fn status_of(outcome: Result<()>) -> u8 {
    process::set_subject(None);
    let Err(error) = outcome else { return 0 };
    let status = match error.kind() {
        // Whoever closed the pipe has all that they want.
        ErrorKind::System(io::ErrorKind::BrokenPipe) => return 0,
        ErrorKind::Cancelled => return process::INTERRUPTED,
        ErrorKind::Usage => 2,
        ErrorKind::Data | ErrorKind::System(_) => 1,
    };
    progress::say("error", &error.message());
    status
}

fn execute(
    command: &clap::Command,
    all: &clap::ArgMatches,
    args: &[OsString],
    out: &mut impl Write,
) -> Result<()> {
    let Some((name, matches)) = all.subcommand() else { return Ok(()) };
    match Tool::from_arg_matches(all) {
        Ok(Tool::Judge { problem, file, show }) => judge::solve(problem, &file, show, out)?,
        Ok(Tool::Completions { shell }) => manual::completions(shell, out)?,
        Ok(Tool::Man) => manual::man_page(out)?,
        Ok(Tool::Describe) => manual::description(out)?,
        Err(_) => {
            command.find_subcommand(name).map_or(Ok(()), |command| args::refuse_hidden(command, matches))?;
            let mut flags = MapFlags::from_arg_matches(matches).map_err(Error::usage)?;
            flags.save.command = quotation::of(args);
            match Declaration::named(name) {
                Some(question) => {
                    run::answer(&mut *(question.from_matches)(matches).map_err(Error::usage)?, flags, out)?
                }
                None => run::info(flags, out)?,
            }
        }
    }
    Ok(out.flush()?)
}
