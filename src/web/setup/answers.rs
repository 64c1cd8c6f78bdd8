//! What the GM has answered so far, and the files that follow from it. It is kept on disk, but for the passwords, which
//! go straight into their own files.

use std::collections::BTreeMap;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::providers;
use crate::config::editing::Editing;
use crate::config::{self, Config};
use crate::files::source::Source;
use crate::files::{campaign, comments, generate, private, ruleset, values};
use crate::i18n::{Language, Phrase, phrase};
use crate::time::Time;
use crate::web::deadline_form;
use crate::web::fields::Fields;

const SAVED: &str = "setup.json";
pub const CONFIG: &str = "config.toml";

#[derive(Serialize, Deserialize)]
pub struct Answers {
    pub language: Language,
    /// As they were typed, whether or not they passed.
    pub typed: BTreeMap<String, String>,
    /// How many steps have passed their checks.
    pub passed: usize,
    /// The thread's last posts.
    pub posts: Vec<SeenPost>,
    /// Each account that has posted, and its name.
    pub posters: Vec<(String, String)>,
    pub has_messages: bool,
    pub seed: u64,
}

#[derive(Serialize, Deserialize)]
pub struct SeenPost {
    pub author: String,
    pub text: String,
}

impl Answers {
    pub fn load(dir: &Path, language: Language) -> Self {
        let saved = std::fs::read(dir.join(SAVED)).ok().and_then(|bytes| serde_json::from_slice(&bytes).ok());
        let usual = [("weekday", "5"), ("clock", "20:00"), ("weeks", "1"), ("zone", "UTC"), ("players", "4")];
        saved.unwrap_or_else(|| Self {
            language,
            typed: usual.map(|(name, value)| (name.into(), value.into())).into(),
            passed: 0,
            posts: Vec::new(),
            posters: Vec::new(),
            has_messages: false,
            seed: rand::random(),
        })
    }

    pub fn save(&self, dir: &Path) -> Result<(), Phrase> {
        private::write(&dir.join(SAVED), &serde_json::json!(self).to_string())
    }

    pub fn fields(&self) -> Fields {
        Fields(self.typed.clone().into_iter().collect())
    }

    /// With the answers to the first `steps` steps. For the rest it has the example's values.
    pub fn config(&self, dir: &Path, steps: usize, now: Time) -> Result<Source, Phrase> {
        let fields = self.fields();
        let example = comments::translated(&config::EXAMPLE.replace("# ruleset =", "ruleset ="), self.language);
        let mut config = Editing::of(Source::new(dir.join(CONFIG), &example))?;
        config.set("language", self.language.code());
        config.set("gm.commands", false);
        config.set("forum.thread", values::web_address(&fields.required("thread_address")?)?.as_str());
        if steps < 2 || fields.text("account_choice") == "by_hand" {
            config.remove("forum.username");
            config.remove("forum.password_file");
        } else {
            config.set("forum.username", fields.required("username")?);
        }
        if steps >= 3 {
            config.set("gm.account_id", fields.optional("gm").ok_or_else(|| phrase!("setup.not_chosen"))?);
        }
        if steps >= 4 {
            write_mail(&mut config, &fields)?;
        }
        if steps >= 5 {
            deadline_form::write(&mut config, &fields, now)?;
        }
        Ok(config.source())
    }

    pub fn campaign(&self, dir: &Path) -> Result<Source, Phrase> {
        let fields = self.fields();
        let players = fields.offered("players").ok().filter(|players| generate::PLAYERS.contains(players));
        let text = generate::campaign(
            &campaign::starter(self.language),
            players.ok_or_else(|| phrase!("form.garbled"))?,
            self.seed,
            false,
        )?;
        let mut file =
            Editing::of(Source::new(dir.join("campaign.toml"), &comments::translated(&text, self.language)))?;
        if let Some(name) = fields.optional("campaign_name") {
            file.set("name", values::name(&name)?.as_str());
        }
        Ok(file.source())
    }

    /// The config is written last, since it is what makes the folder a campaign's.
    pub fn write_files(&self, dir: &Path, steps: usize, port: Option<u16>, now: Time) -> Result<Config, Phrase> {
        let mut config = Editing::of(self.config(dir, steps, now)?)?;
        port.into_iter().for_each(|port| config.set("web.listen", format!("127.0.0.1:{port}")));
        let rules = Source::new(dir.join("rules.toml"), &comments::translated(ruleset::BUILT_IN, self.language));
        let parsed = Config::parse(&config.source())?;
        [self.campaign(dir)?, rules, config.source()].into_iter().try_for_each(|file| Editing::of(file)?.save())?;
        // One that is left over does no harm.
        let _ = std::fs::remove_file(dir.join(SAVED));
        Ok(parsed)
    }
}

fn write_mail(config: &mut Editing, fields: &Fields) -> Result<(), Phrase> {
    if fields.text("mail_choice") == "none" {
        config.remove("mail");
        config.remove("gm.email");
        return Ok(());
    }
    let address = values::email(&fields.required("mailbox")?)?;
    config.set("gm.email", values::email(&fields.required("gm_email")?)?);
    let (smtp, port, imap) = match (fields.optional("smtp_host"), providers::of(&address)) {
        (Some(host), _) => (host, fields.number("smtp_port")?.unwrap_or(587), fields.optional("imap_host")),
        (None, Some(provider)) => {
            let servers = provider.servers.ok_or_else(|| phrase!("setup.no_passwords", name = provider.name))?;
            (servers.smtp, servers.port.into(), Some(servers.imap))
        }
        (None, None) => return Err(phrase!("setup.unknown_provider", domain = providers::domain_of(&address))),
    };
    let login = fields.optional("mail_login").unwrap_or_else(|| address.clone());
    config.set("mail.from", address);
    for (section, host) in [("mail.smtp", smtp)].into_iter().chain(imap.map(|host| ("mail.imap", host))) {
        config.set(&format!("{section}.host"), host);
        config.set(&format!("{section}.username"), &login);
        config.set(&format!("{section}.password_file"), "mail-password");
    }
    config.set("mail.smtp.port", i64::from(port));
    Ok(())
}
