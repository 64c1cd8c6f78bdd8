//! What every command is given: the common options, the GM's language, and the way to the campaign.

use std::cell::OnceCell;
use std::fmt;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use serde::Serialize;

use crate::campaign::Campaign;
use crate::config::Config;
use crate::config::speech::Speech;
use crate::daemon::presence;
use crate::files::source::{self, Source};
use crate::i18n::{Language, Phrase, phrase};
use crate::store::Store;

pub const CONFIG_VARIABLE: &str = "TURNWARDEN_CONFIG";
pub const USUAL_CONFIG: &str = "config.toml";

#[derive(clap::Args)]
pub struct Common {
    #[arg(long, global = true, value_name = "FILE", env = CONFIG_VARIABLE, default_value = USUAL_CONFIG)]
    config: PathBuf,
    #[arg(long, global = true)]
    json: bool,
    #[arg(long, global = true, value_name = "TEXT", default_value = "")]
    reason: String,
}

pub struct Context {
    pub config: PathBuf,
    pub json: bool,
    pub reason: String,
    speech: OnceCell<Speech>,
}

/// Wrong usage that shows only once the config has been read.
#[derive(Debug)]
pub struct Misuse(pub Phrase);

impl fmt::Display for Misuse {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl std::error::Error for Misuse {}

impl Context {
    pub fn new(Common { config, json, reason }: Common) -> Self {
        Self { config, json, reason, speech: OnceCell::new() }
    }

    pub fn speech(&self) -> &Speech {
        self.speech.get_or_init(|| Speech::of(&self.config))
    }

    /// For a command that makes a new campaign, to which the config in this folder is nothing.
    pub fn speak_only(&self, language: Language) {
        self.speech.get_or_init(|| Speech::built_in(language));
    }

    pub fn word(&self, phrase: Phrase) -> String {
        self.speech().word(&phrase)
    }

    pub fn say(&self, phrase: Phrase) -> Result<()> {
        say!("{}", self.word(phrase));
        Ok(())
    }

    pub fn language_named(&self, typed: &str) -> Result<Language, Misuse> {
        Language::find(typed, &self.speech().texts.languages()).map_err(Misuse)
    }

    pub fn config(&self) -> Result<Config, Phrase> {
        Config::load(&self.config)
    }

    pub fn campaign(&self) -> Result<Campaign> {
        let settings = self.config()?.settings;
        check_no_older_daemon_runs(&settings.database)?;
        Campaign::open(settings)
    }
}

/// Opening the database would convert it under that daemon.
pub fn check_no_older_daemon_runs(database: &Path) -> Result<()> {
    ensure!(!(presence::is_running(database) && Store::needs_converting(database)), phrase!("cli.older_daemon"));
    Ok(())
}

pub fn print_json(value: &impl Serialize) -> Result<()> {
    say!("{}", serde_json::to_string_pretty(value)?);
    Ok(())
}

/// With no file, or with `-`, standard input.
pub fn read_text(file: Option<&Path>) -> Result<Source, Phrase> {
    match file.filter(|path| *path != Path::new("-")) {
        Some(path) => Source::read(path),
        None => {
            let bytes = source::read_limited(std::io::stdin());
            Source::from_bytes(None, &bytes.map_err(|problem| phrase!("cli.cannot_read_input", problem))?)
        }
    }
}

pub fn block_on<T>(work: impl Future<Output = Result<T>>) -> Result<T> {
    tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(work)
}
