use std::io::Write;

use anyhow::Result;
use clap::Command;
use clap_mangen::Man;

use super::context::Context;
use super::help;
use crate::i18n::phrase;

pub fn completions(context: &Context, program: Command, shell: clap_complete::Shell) -> Result<()> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut help::localised(program, context.speech()), "turnwarden", &mut script);
    Ok(std::io::stdout().write_all(&script)?)
}

/// One page, with every command's own help in it.
pub fn man_page(context: &Context, program: Command) -> Result<()> {
    let command = help::localised(program.disable_help_subcommand(true), context.speech());
    let page = Man::new(command.clone());
    for section in [Man::render_title, Man::render_name_section, Man::render_synopsis_section] {
        section(&page, &mut std::io::stdout())?;
    }
    say!(".SH {}", context.word(phrase!("heading.commands")).to_uppercase());
    for one in command.get_subcommands() {
        let help = help::translate_usage(&one.clone().render_help().to_string(), context.speech());
        let escaped = help.trim().replace('\\', "\\e").replace('-', "\\-").replace('\n', "\n\\&");
        say!(".SS turnwarden {}\n.nf\n\\&{escaped}\n.fi", one.get_name());
    }
    say!(".SH {}\n{}", context.word(phrase!("heading.see_also")), context.word(phrase!("cli.manual_is_in")));
    Ok(())
}
