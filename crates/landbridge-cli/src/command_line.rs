//! The command as it was typed, for a report to quote.

use std::ffi::OsString;
use std::sync::OnceLock;

static ARGS: OnceLock<Vec<OsString>> = OnceLock::new();

/// `args` begin with the command's name.
pub(crate) fn remember(args: &[OsString]) {
    ARGS.get_or_init(|| args.to_vec());
}

/// As a shell would take it. It leaves out `--threads`, which changes no byte of any output.
pub(crate) fn text() -> String {
    let mut text = String::from("landbridge");
    let mut args = ARGS.get().into_iter().flatten().skip(1).map(|arg| arg.to_string_lossy());
    while let Some(arg) = args.next() {
        if arg == "--threads" {
            args.next();
        } else if !arg.starts_with("--threads=") {
            text += " ";
            text += &shlex::try_quote(&arg).unwrap_or_default();
        }
    }
    text
}
