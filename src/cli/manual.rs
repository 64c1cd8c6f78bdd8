use std::io::Write;

use anyhow::Result;
use clap::CommandFactory;
use clap_mangen::Man;

use super::Cli;

pub fn completions(shell: clap_complete::Shell) -> Result<()> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "turnwarden", &mut script);
    Ok(std::io::stdout().write_all(&script)?)
}

/// One page, with every command's own help in it.
pub fn man_page() -> Result<()> {
    let (mut command, out) = (Cli::command().disable_help_subcommand(true), &mut std::io::stdout());
    let mut commands: Vec<(String, clap::Command)> = Vec::new();
    for one in command.get_subcommands() {
        commands.push((format!("turnwarden {}", one.get_name()), one.clone()));
    }
    command.build();
    let page = Man::new(command);
    for section in
        [Man::render_title, Man::render_name_section, Man::render_synopsis_section, Man::render_options_section]
    {
        section(&page, out)?;
    }
    say!(".SH COMMANDS");
    for (name, one) in commands {
        let help = one.bin_name(&name).disable_help_flag(true).disable_help_subcommand(true).render_help().to_string();
        say!(
            ".SS {name}\n.nf\n\\&{}\n.fi",
            help.trim().replace('\\', "\\e").replace('-', "\\-").replace('\n', "\n\\&")
        );
    }
    say!(".SH SEE ALSO\nThe manual is in /usr/share/doc/turnwarden.");
    Ok(())
}
