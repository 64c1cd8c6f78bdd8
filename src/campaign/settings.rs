//! What the campaign needs to know of the config.

use std::path::PathBuf;

use url::Url;

use crate::i18n::{Globals, Language, Overrides, Texts};
use crate::time::{Schedule, Span, Zone};

#[derive(Clone)]
pub struct Settings {
    pub campaign_file: PathBuf,
    pub ruleset_file: Option<PathBuf>,
    pub database: PathBuf,
    pub backups: PathBuf,
    pub overrides: Overrides,
    /// Of the posts, and of anyone who has no other.
    pub language: Language,
    pub private_orders: bool,
    pub pictures: bool,
    pub gm: Gm,
    pub rhythm: Rhythm,
    pub thread: Url,
    /// The name of the daemon's own account, for players to write to.
    pub account_name: Option<String>,
    /// Letters to the campaign's address are read.
    pub reads_replies: bool,
    /// Of the web pages. It ends in a slash.
    pub public_url: Option<Url>,
}

#[derive(Clone)]
pub struct Gm {
    pub account: Option<String>,
    /// None in a campaign that sends no letters, where everyone is written to at their account.
    pub email: Option<String>,
    pub language: Language,
    /// If not, their letters tell only what to do in the console.
    pub uses_commands: bool,
}

#[derive(Clone)]
pub struct Rhythm {
    pub zone: Zone,
    pub orders: Schedule,
    pub battles: Schedule,
    pub minimum: Span,
    pub remind: Span,
    /// Each of these three is off at zero.
    pub grace: Span,
    pub remind_of_draft: Span,
    pub approve_after: Span,
    pub grace_times: usize,
    pub resolve_when_ready: bool,
}

impl Settings {
    pub fn sends_letters(&self) -> bool {
        self.gm.email.is_some()
    }

    /// The wording, which knows what ways this campaign gives its players.
    pub fn texts(&self, campaign: &str) -> Texts {
        let globals = Globals {
            campaign: campaign.to_owned(),
            zone: self.rhythm.zone.clone(),
            private_orders: self.private_orders,
            reads_replies: self.reads_replies,
            knows_gms_account: self.gm.account.is_some(),
            public_url: self.public_url.as_ref().map(Url::to_string).unwrap_or_default(),
            hides_commands: !self.gm.uses_commands,
            ..Globals::default()
        };
        Texts::new(globals, self.overrides.clone())
    }
}
