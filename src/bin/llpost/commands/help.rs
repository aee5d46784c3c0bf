//! The commands that describe llpost itself.

use clap::CommandFactory;
use clap_mangen::Man;
use llpost::{Pass, Pipeline};

use crate::args::Cli;
use crate::console::{BOLD, Failure};
use crate::output;

pub fn list_passes() -> Result<(), Failure> {
    let width = Pass::ALL.iter().map(|pass| pass.name().len()).max().unwrap_or(0);
    let lines = Pass::ALL
        .iter()
        .map(|pass| format!("{BOLD}{:width$}{BOLD:#}  {}\n", pass.name(), pass.summary()));
    output::print(&format!(
        "{}\ndefault = {}\n",
        lines.collect::<String>(),
        Pipeline::default()
    ))
}

pub fn completions(shell: clap_complete::Shell) -> Result<(), Failure> {
    // The generator panics if a write fails, so it gets a buffer.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "llpost", &mut script);
    output::write(None, |sink| sink.write_all(&script))
}

/// One page for all: the main job's sections, and then a section for each command.
pub fn manual() -> Result<(), Failure> {
    let mut cli = Cli::command().disable_help_subcommand(true);
    cli.build();
    output::write(None, |sink| {
        let page = Man::new(cli.clone());
        page.render_title(sink)?;
        page.render_name_section(sink)?;
        page.render_synopsis_section(sink)?;
        page.render_description_section(sink)?;
        page.render_options_section(sink)?;
        for command in cli.get_subcommands() {
            let (page, mut sections) = (Man::new(command.clone()), Vec::new());
            page.render_synopsis_section(&mut sections)?;
            page.render_description_section(&mut sections)?;
            page.render_options_section(&mut sections)?;
            let subsections = String::from_utf8_lossy(&sections).replace("\n.SH ", "\n.SS ");
            write!(
                sink,
                ".SH \"LLPOST {}\"\n{subsections}",
                command.get_name().to_uppercase()
            )?;
        }
        page.render_extra_section(sink)
    })
}
