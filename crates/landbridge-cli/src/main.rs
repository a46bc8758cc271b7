//! The `landbridge` command.

use std::process::ExitCode;

#[global_allocator]
static ALLOCATOR: landbridge_cli::Allocator = landbridge_cli::Allocator;

fn main() -> ExitCode {
    landbridge_cli::run(std::env::args_os().collect()).into()
}
