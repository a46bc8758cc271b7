//! Shell completions, the man page and the description for programs, all made from the flags.

use std::io::Write;

use clap::builder::PossibleValue;
use clap::{Arg, ArgAction};
use clap_complete::Shell;
use clap_mangen::Man;
use landbridge_io::error::Result;
use serde_json::{Value, json};

use crate::{args, keys};

/// Each command's name, purpose, options and JSON keys. An option's `name` is that of its field.
pub(crate) fn description(out: &mut impl Write) -> Result<()> {
    let mut all = args::command().disable_help_subcommand(true);
    all.build();
    let commands = all.get_subcommands().map(|command| {
        let options = command.get_arguments().filter(|arg| !arg.is_hide_set() && arg.get_id() != "help");
        json!({
            "name": command.get_name(),
            "about": command.get_about().map(ToString::to_string),
            "options": options.map(described).collect::<Value>(),
            "keys": keys::of(command.get_name()),
        })
    });
    Ok(writeln!(out, "{}", json!({"version": all.get_version(), "commands": commands.collect::<Value>()}))?)
}

fn described(arg: &Arg) -> Value {
    let takes_value = arg.get_action().takes_values();
    let choices = arg.get_possible_values().into_iter().filter(|_| takes_value);
    let help_of =
        |choice: PossibleValue| Some((choice.get_name().to_owned(), choice.get_help()?.to_string()));
    json!({
        "name": arg.get_id().as_str(),
        "flag": arg.get_long().map(|long| format!("--{long}")),
        "help": arg.get_help().map(ToString::to_string),
        "heading": arg.get_help_heading(),
        "value": arg.get_value_names().filter(|_| takes_value).map(|names| names[0].as_str()),
        "choices": choices.clone().map(|choice| choice.get_name().to_owned()).collect::<Value>(),
        "choice_help": choices.filter_map(help_of).collect::<Value>(),
        "default": arg.get_default_values().first().filter(|_| takes_value).map(|text| text.to_string_lossy()),
        "required": arg.is_required_set(),
        "repeats": matches!(arg.get_action(), ArgAction::Append),
    })
}

pub(crate) fn completions(shell: Shell, out: &mut impl Write) -> Result<()> {
    // The generator panics if a write fails.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut args::command(), "landbridge", &mut script);
    Ok(out.write_all(&script)?)
}

/// One page, with a section for each command.
pub(crate) fn man_page(out: &mut impl Write) -> Result<()> {
    let mut command = args::command().disable_help_subcommand(true);
    command.build();
    let page = Man::new(command.clone());
    page.render_title(out)?;
    page.render_name_section(out)?;
    page.render_synopsis_section(out)?;
    for command in command.get_subcommands() {
        let (page, mut section) = (Man::new(command.clone()), Vec::new());
        page.render_description_section(&mut section)?;
        writeln!(section, ".PP\n{}", command.clone().render_usage())?;
        page.render_options_section(&mut section)?;
        let section =
            String::from_utf8_lossy(&section).replace(".SH DESCRIPTION\n", "").replace(".SH ", ".SS ");
        write!(out, ".SH \"LANDBRIDGE {}\"\n{section}", command.get_name().to_uppercase())?;
    }
    let mut notes = Vec::new();
    page.render_extra_section(&mut notes)?;
    Ok(write!(out, "{}", String::from_utf8_lossy(&notes).replace(".SH EXTRA", ".SH NOTES"))?)
}
