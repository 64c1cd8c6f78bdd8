//! A message with all that a venue needs to deliver it.

use anyhow::Result;
use serde_json::json;

use crate::campaign::secrets::{self, Holder};
use crate::campaign::state::Campaign;
use crate::i18n::{Language, phrase};
use crate::report::draft::draft_heading;
use crate::report::notice::{Footer, Notice};
use crate::report::picture::Picture;
use crate::store::Reader;
use crate::store::records::{Channel, Content, Edition, Kind, Label, Message, Outgoing, Recipient};
use crate::text::document::Document;
use crate::time::Time;

#[derive(Clone, PartialEq)]
pub enum Destination {
    Thread,
    Account(String),
    /// The GM's has no name.
    Address {
        name: Option<String>,
        email: String,
    },
}

impl Destination {
    pub fn channel(&self) -> Channel {
        match self {
            Self::Thread => Channel::Thread,
            Self::Account(_) => Channel::Account,
            Self::Address { .. } => Channel::Address,
        }
    }
}

pub struct Parcel {
    pub outgoing: Outgoing,
    pub to: Destination,
    pub language: Language,
    pub document: Document,
    /// How a player can answer. It is made as the letter leaves, so that no draft holds a key or a link.
    pub footer: Option<Document>,
    pub picture: Option<Picture>,
    /// A draft in full, with every report.
    pub attachment: Option<Document>,
    /// It must come back in a reply. None where replies are not read.
    pub reply_key: Option<String>,
}

impl Parcel {
    pub fn of(campaign: &Campaign, store: &Reader, outgoing: Outgoing, to: Destination) -> Result<Self> {
        let reader = outgoing.message.reader.clone();
        let language = reader.as_ref().map_or(campaign.settings.language, |(_, language)| *language);
        let mut attachment = None;
        let (document, picture) = match &outgoing.message.content {
            Content::Words { document, picture_of } => {
                (document.clone(), picture_of.map(|id| store.edition(id)).transpose()?.map(|edition| edition.picture))
            }
            Content::Edition { id, .. } => {
                store.edition(*id).map(|edition| (edition.document, Some(edition.picture)))?
            }
            Content::Draft { id, note } => {
                let editions = store.editions_of(*id)?;
                attachment = Some(whole_draft(campaign, note.clone(), &editions, language)?);
                (
                    short_draft(campaign, note, &editions, language, &to)?,
                    editions.first().map(|post| post.picture.clone()),
                )
            }
        };
        let holder = match reader {
            Some((Recipient::Gm, _)) => Some(Holder::Gm),
            Some((Recipient::Player(name), _)) => Some(Holder::Player(name)),
            Some((Recipient::Member(nick), _)) => store.member(&nick)?.map(Holder::Member),
            _ => None,
        };
        let is_to_a_gm = holder.as_ref().is_some_and(Holder::is_gm);
        let secrets = holder.map(|holder| secrets::of(&campaign.keys, store, holder)).transpose()?;
        let settings = &campaign.settings;
        let is_by_address = to.channel() == Channel::Address;
        let reply_key =
            secrets.as_ref().filter(|_| is_by_address && settings.reads_replies).map(|own| own.reply_key.clone());
        let has_messages = store.channel(Channel::Account)?.in_use;
        let is_welcome = outgoing.label.kind == Kind::Welcome;
        let footer = secrets.filter(|own| !own.holder.is_gm() || is_welcome).map(|own| {
            if own.holder.is_gm() {
                return campaign.texts.render(language, "footer.second_gm", &json!({ "password": own.pass }));
            }
            let account = settings.account_name.as_deref().filter(|_| has_messages);
            let site = settings.public_url.as_ref().filter(|_| own.holder.player().is_some());
            let link = site.map(|url| format!("{url}p/{}/", own.pass));
            campaign.texts.render(
                language,
                if own.holder.player().is_some() { "footer.player" } else { "footer.keeper" },
                &Footer { is_by_address, account, link, key: reply_key.as_deref() },
            )
        });
        let footer = if is_to_a_gm && !is_welcome {
            way_to_the_console(campaign, store, &document, language)?
        } else {
            footer.transpose()?
        };
        Ok(Self { outgoing, to, language, document, footer, picture, attachment, reply_key })
    }

    /// An alert for the GM that bypasses the outbox, which is no use while the database takes no writes.
    pub fn unqueued(campaign: &Campaign, label: Label, notice: &Notice, now: Time) -> Result<Self> {
        let language = campaign.settings.gm.language;
        let document = campaign.texts.say(language, "notice", notice)?;
        let message = Message { reader: Some((Recipient::Gm, language)), content: document.clone().into() };
        let channel = Channel::Address;
        Ok(Self {
            outgoing: Outgoing { id: 0, label, channel, message, queued_at: now, tries: 0, error: None, parts_sent: 0 },
            to: Destination::Address { name: None, email: campaign.settings.gm.email.clone().unwrap_or_default() },
            language,
            document,
            footer: None,
            picture: None,
            attachment: None,
            reply_key: None,
        })
    }

    pub fn with_footer(&self) -> Document {
        self.footer.iter().fold(self.document.clone(), Document::followed_by)
    }
}

/// Under every letter to a GM who uses no commands, and for another under one that names a command.
fn way_to_the_console(
    campaign: &Campaign,
    store: &Reader,
    letter: &Document,
    language: Language,
) -> Result<Option<Document>> {
    let address = campaign.settings.public_url.as_ref().map(ToString::to_string).or(store.console()?);
    let address = address.filter(|_| !campaign.settings.gm.uses_commands || letter.source().contains("`turnwarden "));
    Ok(address.map(|address| campaign.texts.document(language, &phrase!("footer.console", address))).transpose()?)
}

/// The last line of everything that the daemon sends.
pub fn reference_line(campaign: &Campaign, reference: &str, part: usize, parts: usize) -> Result<Document> {
    let facts = json!({ "reference": reference, "part": part, "parts": parts });
    Ok(campaign.texts.render(campaign.settings.language, "footer.post", &facts)?)
}

/// As it stands in a draft, before there is a next deadline.
pub fn undated(campaign: &Campaign, edition: &Edition) -> Document {
    edition.document.with_deadline(&campaign.texts.when(edition.language, None))
}

/// The covering note and the post, without their rolls.
fn short_draft(
    campaign: &Campaign,
    note: &Document,
    editions: &[Edition],
    language: Language,
    to: &Destination,
) -> Result<Document> {
    let word = |phrase| campaign.texts.document(language, &phrase);
    let post = editions.first().map(|post| undated(campaign, post).unfolded()).unwrap_or_default();
    Ok(note.unfolded().followed_by(&word(draft_heading(None))?).followed_by(&post).followed_by(&word(
        if to.channel() == Channel::Address {
            phrase!("footer.draft_attached")
        } else {
            phrase!("footer.draft_in_console")
        },
    )?))
}

/// The covering note, then the post and every report as they will go out.
pub fn whole_draft(campaign: &Campaign, note: Document, editions: &[Edition], language: Language) -> Result<Document> {
    editions.iter().try_fold(note, |whole, edition| {
        let heading = campaign.texts.document(language, &draft_heading(edition.picture.readers_name()))?;
        Ok(whole.followed_by(&heading).followed_by(&undated(campaign, edition)))
    })
}
