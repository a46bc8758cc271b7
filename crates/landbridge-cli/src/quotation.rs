//! The command as a report quotes it.
//!
//! A report is made to be mailed, so files lose their folders. `--threads` is left out too, since it changes no
//! byte of any output.

use std::ffi::OsString;
use std::path::{Path, is_separator};

/// `args` begin with the command's name.
pub(crate) fn of(args: &[OsString]) -> String {
    let mut words = vec!["landbridge".into()];
    let mut args = args.iter().skip(1).map(|arg| arg.to_string_lossy());
    while let Some(arg) = args.next() {
        if arg == "--threads" {
            args.next();
        } else if !arg.starts_with("--threads=") {
            let (flag, value) = arg.split_at(flag_length(&arg));
            words.push(quoted(&format!("{flag}{}", without_folder(value)), cfg!(windows)));
        }
    }
    words.join(" ")
}

/// The length of the flag in an argument that holds its value too: `--output=a.csv` or `-oa.csv`.
fn flag_length(arg: &str) -> usize {
    if arg.starts_with("--") {
        arg.find('=').map_or(arg.len(), |place| place + 1)
    } else {
        ["-o=", "-o"].into_iter().find(|flag| arg.starts_with(flag)).map_or(0, str::len)
    }
}

/// Only a folder that exists is cut off, since a title, a layer or a map's symbol may hold a slash too.
fn without_folder(value: &str) -> &str {
    let is_folder = |folder: &str| folder.contains(char::is_alphanumeric) && Path::new(folder).is_dir();
    let mut ends =
        value.trim_end_matches(is_separator).rmatch_indices(is_separator).map(|(place, _)| place + 1);
    ends.find(|&end| is_folder(&value[..end])).map_or(value, |end| &value[end..])
}

/// A word as the system's shell takes it. On Windows a backslash is an ordinary character.
fn quoted(word: &str, is_windows: bool) -> String {
    let is_plain = |character: char| character.is_alphanumeric() || "-_.:\\/".contains(character);
    match is_windows {
        true if !word.is_empty() && word.chars().all(is_plain) => word.into(),
        true => format!("\"{}\"", word.replace('"', "\"\"")),
        false => shlex::try_quote(word).unwrap_or_default().into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn windows_keeps_its_backslashes_single() {
        let words = [r"*\a.tif", r"x\b.tif", "41,42", "say \"a\"", ""].map(|word| quoted(word, true));
        assert_eq!(words, [r#""*\a.tif""#, r"x\b.tif", r#""41,42""#, r#""say ""a""""#, r#""""#]);
    }
}
