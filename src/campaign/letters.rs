//! What the forum lets the daemon do, and what follows from that for posts and letters.

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::{Desk, Host};
use crate::i18n::Language;
use crate::rules::name::Name;
use crate::store::records::{Action, Lane, Posting, Recipient};
use crate::text::document::Document;

/// As the daemon last found them.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Abilities {
    /// The inbox has been read at least once.
    pub messages: bool,
    pub by_hand: bool,
}

impl Host {
    pub fn abilities(&self) -> Result<Abilities> {
        Ok(self.store.note("abilities")?.unwrap_or_default())
    }

    pub fn note_abilities(&self, abilities: Abilities) -> Result<()> {
        self.store.set_note("abilities", &abilities)
    }

    pub fn can_reach(&self, player: &Name) -> Result<bool> {
        let contact = self.contact(player)?;
        Ok(contact.email.is_some() || (contact.account.is_some() && self.abilities()?.messages))
    }

    /// The key for a mail's subject, where replies are read.
    pub fn mail_key(&self, to: &Recipient) -> Result<Option<String>> {
        let has_key = self.config.mail.imap.is_some() && matches!(to, Recipient::Gm | Recipient::Player(_));
        has_key.then(|| Ok(self.secrets_of(to)?.mail_key)).transpose()
    }

    /// How its reader can answer. It is added as a letter leaves, so that no draft holds a key or a link.
    pub fn with_footer(&self, document: Document, to: &Recipient, language: Language, lane: Lane) -> Result<Document> {
        if !matches!(to, Recipient::Player(_)) {
            return Ok(document);
        }
        let (pass, messages) = (self.secrets_of(to)?.pass, self.abilities()?.messages);
        let facts = json!({
            "by_mail": lane == Lane::Mail,
            "account": self.config.forum.login.as_ref().filter(|_| messages).map(|login| &login.username),
            "link": self.config.web.public_url.as_ref().map(|url| format!("{url}p/{pass}/")),
            "key": self.mail_key(to)?.filter(|_| lane == Lane::Mail),
        });
        Ok(document.followed_by(&self.texts.render(language, "footer.player", &facts)?))
    }

    pub fn reference(&self, label: &str, part: usize) -> String {
        format!("tw{}", self.tag(&format!("post {label} {part}"), 5))
    }

    /// The last line of everything that the daemon sends.
    pub fn reference_line(&self, reference: &str, part: usize, parts: usize) -> Result<Document> {
        Ok(self.texts.render(
            self.config.language,
            "footer.post",
            &json!({ "reference": reference, "part": part, "parts": parts }),
        )?)
    }
}

impl Desk<'_> {
    pub(super) fn posts_to_paste(&self) -> Result<Vec<Posting>> {
        let by_hand = self.host.abilities()?.by_hand;
        Ok(self.store.unconfirmed_postings()?.into_iter().filter(|posting| by_hand && !posting.landed).collect())
    }

    /// Takes the GM's word that what was handed over is in the thread.
    pub fn confirm_pasted(&self, reason: &str) -> Result<()> {
        let postings = self.posts_to_paste()?;
        ensure!(
            !postings.is_empty(),
            "no post is waiting to be pasted. The daemon may have found it in the thread already"
        );
        for posting in postings {
            self.store.save_posting(&Posting { landed: true, seen: true, ..posting })?;
        }
        self.record(&Action::Noted, "posted by hand", reason)?;
        self.store.hurry(self.now)
    }
}
