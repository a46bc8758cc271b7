//! Shell completions and the man page, made from the flags.

use std::io::Write;

use clap::CommandFactory;
use clap_complete::Shell;
use clap_mangen::Man;
use landbridge_io::error::Result;

use crate::args::Cli;

pub(crate) fn completions(shell: Shell, out: &mut impl Write) -> Result<()> {
    // The generator panics if a write fails.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "landbridge", &mut script);
    Ok(out.write_all(&script)?)
}

/// One page, with a section for each command.
pub(crate) fn man_page(out: &mut impl Write) -> Result<()> {
    let mut command = Cli::command().disable_help_subcommand(true);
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
