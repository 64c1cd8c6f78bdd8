//! Help, and complaints about wrong usage, in the GM's language. clap's own are in English only.

use std::error::Error as _;
use std::ffi::OsString;
use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::error::{ContextKind, ContextValue, ErrorKind};
use clap::{Arg, Command};

use super::context::{CONFIG_VARIABLE, USUAL_CONFIG};
use crate::config::speech::Speech;
use crate::i18n::{Phrase, phrase};

pub const WRONG_USAGE: u8 = 2;

/// For a command line that asks for help or the version, or that is wrong.
pub fn answer(command: Command) -> ExitCode {
    let speech = Speech::of(&config_among(std::env::args_os().collect()));
    let Err(error) = localised(command, &speech).try_get_matches() else { return ExitCode::from(WRONG_USAGE) };
    let text = match error.kind() {
        ErrorKind::DisplayHelp | ErrorKind::DisplayVersion | ErrorKind::DisplayHelpOnMissingArgumentOrSubcommand => {
            error.render().to_string()
        }
        _ => complaint(&error, &speech),
    };
    let text = translate_usage(text.trim_end(), &speech);
    if error.use_stderr() {
        let _ = writeln!(std::io::stderr(), "{text}");
        return ExitCode::from(WRONG_USAGE);
    }
    let _ = writeln!(std::io::stdout(), "{text}");
    ExitCode::SUCCESS
}

/// clap gives up at the first mistake, which may come before `--config`.
fn config_among(words: Vec<OsString>) -> PathBuf {
    let apart = words.iter().skip_while(|word| *word != "--config").nth(1).cloned();
    let joined = words.iter().find_map(|word| Some(word.to_str()?.strip_prefix("--config=")?.into()));
    apart.or(joined).or_else(|| std::env::var_os(CONFIG_VARIABLE)).unwrap_or(USUAL_CONFIG.into()).into()
}

/// These two are beyond clap's settings.
pub fn translate_usage(text: &str, speech: &Speech) -> String {
    text.replace("Usage:", &speech.word(&phrase!("heading.usage")))
        .replace("[OPTIONS]", &format!("[{}]", speech.word(&phrase!("placeholder.options"))))
}

pub fn localised(mut command: Command, speech: &Speech) -> Command {
    // This adds --help, --version and `help`, which need wording too.
    command.build();
    describe(command, "turnwarden", speech).after_help(speech.word(&phrase!("heading.new_here")))
}

/// `key` is the command's words with underscores, as in `set_no_unit`.
fn describe(command: Command, key: &str, speech: &Speech) -> Command {
    let command = command.about(speech.word(&Phrase::named(&format!("help.{key}")))).long_about(None);
    if key == "help" {
        return command;
    }
    command
        .subcommand_help_heading(speech.word(&phrase!("heading.commands")))
        .subcommand_value_name(speech.word(&phrase!("placeholder.command")))
        .mut_args(|argument| describe_argument(argument, key, speech))
        .mut_subcommands(|inner| {
            let name = inner.get_name().replace('-', "_");
            let inner_key = if key == "turnwarden" || name == "help" { name } else { format!("{key}_{name}") };
            describe(inner, &inner_key, speech)
        })
}

/// Its help is the command's own phrase for it, or else the one that all arguments of its name share.
fn describe_argument(argument: Arg, command: &str, speech: &Speech) -> Arg {
    let id = argument.get_id();
    let phrases = [format!("argument.{command}_{id}"), format!("argument.{id}")].map(|name| Phrase::named(&name));
    let help = phrases.iter().find(|phrase| speech.texts.has(phrase)).map(|phrase| speech.word(phrase));
    let heading = match () {
        () if argument.is_global_set() => phrase!("heading.common_options"),
        () if argument.is_positional() => phrase!("heading.arguments"),
        () => phrase!("heading.options"),
    };
    let argument = argument.help(help.unwrap_or_default()).long_help(None).help_heading(speech.word(&heading));
    // Under a heading of ours, clap would sort those that are known by their place by their names.
    let argument = match argument.get_index() {
        Some(place) => argument.display_order(place),
        None => argument.hide_env(true),
    };
    match argument.get_value_names().and_then(<[_]>::first).filter(|_| argument.get_action().takes_values()) {
        Some(name) => {
            let name = speech.word(&Phrase::named(&format!("placeholder.{}", name.to_lowercase())));
            argument.value_name(name).hide_default_value(true).hide_possible_values(true)
        }
        None => argument,
    }
}

fn complaint(error: &clap::Error, speech: &Speech) -> String {
    let fact = |kind| error.get(kind).map(ContextValue::to_string).filter(|text| !text.is_empty());
    let argument = fact(ContextKind::InvalidArg);
    let typed = fact(ContextKind::InvalidValue);
    let problem = match error.kind() {
        ErrorKind::InvalidSubcommand => {
            // The likeliest is last.
            let meant =
                fact(ContextKind::SuggestedSubcommand).and_then(|all| Some(all.rsplit(", ").next()?.to_owned()));
            phrase!("misuse.no_such_command", typed = fact(ContextKind::InvalidSubcommand), meant)
        }
        ErrorKind::UnknownArgument => phrase!("misuse.unexpected", argument, meant = fact(ContextKind::SuggestedArg)),
        ErrorKind::MissingRequiredArgument => phrase!("misuse.missing", argument),
        ErrorKind::MissingSubcommand => phrase!("misuse.no_command"),
        ErrorKind::ArgumentConflict => {
            let other = fact(ContextKind::PriorArg).filter(|other| Some(other) != argument.as_ref());
            phrase!("misuse.conflict", argument, other)
        }
        ErrorKind::InvalidValue if typed.is_none() => phrase!("misuse.no_value", argument),
        ErrorKind::InvalidValue => {
            let advice = phrase!("misuse.one_of", words = [fact(ContextKind::ValidValue)]);
            phrase!("misuse.wrong_value", argument, typed, advice)
        }
        ErrorKind::ValueValidation => {
            // Every argument but a plain number has a reader of ours.
            let own = error.source().and_then(|cause| cause.downcast_ref::<Phrase>()).cloned();
            phrase!("misuse.wrong_value", argument, typed, advice = own.unwrap_or(phrase!("misuse.number")))
        }
        ErrorKind::TooManyValues => phrase!("misuse.takes_no_value", argument),
        _ => phrase!("misuse.unreadable"),
    };
    let first = speech.word(&phrase!("cli.error", problem));
    let last = speech.word(&phrase!("misuse.see_help"));
    [Some(first), fact(ContextKind::Usage), Some(last)].into_iter().flatten().collect::<Vec<_>>().join("\n\n")
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    use super::super::commands::Cli;
    use super::*;
    use crate::i18n::Language;

    fn every_help(command: &mut Command, speech: &Speech) -> String {
        let own = translate_usage(&command.render_help().to_string(), speech);
        let inner = command.get_subcommands_mut().filter(|inner| inner.get_name() != "help");
        own + &inner.map(|inner| every_help(inner, speech)).collect::<String>()
    }

    #[test]
    fn all_help_is_worded_and_the_russian_has_none_of_claps_english() {
        let speech = Speech::built_in(Language::RUSSIAN);
        let help = every_help(&mut localised(Cli::command(), &speech), &speech);
        for stray in ["help.", "placeholder.", "Usage", "OPTIONS", "COMMAND", "Print", "default", "possible", " the "] {
            assert_eq!(help.lines().find(|line| line.contains(stray)), None);
        }
    }
}
