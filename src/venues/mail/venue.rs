//! Mail as a venue: letters to addresses, and the replies that come to the campaign's own.

use std::collections::HashSet;

use anyhow::anyhow;
use async_trait::async_trait;
use serde_json::json;

use super::mailbox::{Batch, Mailbox};
use super::outgoing::{Mail, Mailer, Undelivered};
use super::settings::MailConfig;
use crate::campaign::outbox::parcel::{Destination, Parcel, reference_line};
use crate::campaign::venue::{Abilities, Arrivals, Delivery, Outage, Service, Setback, Venue};
use crate::campaign::{Campaign, secrets};
use crate::i18n::{Phrase, phrase};
use crate::report::trouble::Topic;
use crate::store::records::{Channel, Outgoing, Recipient};
use crate::time::{Clock, Span};

const PICTURE_BYTES: usize = 400 << 10;
/// Leaves room for the key.
const SUBJECT_CHARS: usize = 170;
const SLUG_CHARS: usize = 60;
/// Yandex bans a sender for a day, and begins the day again at each try.
const HOURS_AFTER_A_BAN: [i64; 3] = [1, 4, 25];

/// Sending and receiving go to different servers, so each is a venue of its own, and neither can hold up the other.
pub enum MailVenue {
    Sending { mailer: Mailer, bans: Bans },
    Receiving { mailbox: Mailbox, poll: Span },
}

/// What the server has refused on the sender's account.
#[derive(Default)]
pub struct Bans {
    /// Since a mail last went.
    in_a_row: usize,
    /// The mails, by their place in the outbox.
    refused: HashSet<i64>,
}

impl Bans {
    /// Other mail has gone since this one was refused, so it is its words that the server dislikes.
    fn is_the_mails_own(&self, mail: i64) -> bool {
        self.in_a_row == 0 && self.refused.contains(&mail)
    }

    fn setback(&mut self, mail: i64, said: String) -> Setback {
        self.refused.insert(mail);
        let hours = HOURS_AFTER_A_BAN[self.in_a_row.min(HOURS_AFTER_A_BAN.len() - 1)];
        self.in_a_row += 1;
        let detail = phrase!("mail.sender_refused", said, hours);
        Setback::Venue(Outage {
            topic: Topic::Mail,
            detail,
            is_lasting: true,
            retry_after: Some(Span::from_hours(hours)),
        })
    }
}

impl MailVenue {
    pub fn sending(config: &MailConfig) -> Result<Self, Phrase> {
        Ok(Self::Sending { mailer: Mailer::new(config)?, bans: Bans::default() })
    }

    /// None if the config names no mailbox.
    pub fn receiving(config: &MailConfig, poll: Span) -> Result<Option<Self>, Phrase> {
        config.imap.as_ref().map(|server| Ok(Self::Receiving { mailbox: Mailbox::new(server)?, poll })).transpose()
    }
}

#[async_trait(?Send)]
impl Venue for MailVenue {
    fn abilities(&self) -> Abilities {
        let service = |topics| vec![Service { channel: Channel::Address, topics }];
        match self {
            Self::Sending { .. } => Abilities { reads: Vec::new(), sends: service(&[Topic::Mail]), poll: Span::ZERO },
            Self::Receiving { poll, .. } => {
                Abilities { reads: service(&[Topic::Mailbox]), sends: Vec::new(), poll: *poll }
            }
        }
    }

    async fn fetch(&mut self, channel: Channel, campaign: &Campaign) -> Result<Arrivals, Setback> {
        let Self::Receiving { mailbox, .. } = self else { return Ok(Arrivals::NotOffered(channel)) };
        let (state, founded, everyone) = campaign.store.read(|store| {
            anyhow::Ok((store.channel(channel)?, store.founded_at()?, secrets::of_everyone(&campaign.keys, store)?))
        })?;
        // With no bookmark the mailbox is read from its start, and what has been taken in is known again.
        let cursor = serde_json::from_value(state.bookmark).unwrap_or_default();
        let batch = mailbox.fetch(cursor, &everyone, founded).await;
        let Batch { letters, cursor, extent } = batch.map_err(|detail| Setback::passing(Topic::Mailbox, detail))?;
        Ok(Arrivals::Letters { fresh: letters, unreadable: cursor.unreadable(), extent, bookmark: json!(cursor) })
    }

    async fn deliver(&mut self, parcel: &Parcel, campaign: &Campaign, _: &Clock) -> Result<Delivery, Setback> {
        let (Self::Sending { mailer, bans }, Destination::Address { name, email }) = (self, &parcel.to) else {
            return Err(anyhow!("mail was given a message that it does not carry").into());
        };
        let Outgoing { id, ref message, .. } = parcel.outgoing;
        // Anyone can give an address, so a refusal of mail to it must not stop all other mail.
        let is_to_a_stranger = matches!(message.reader, Some((Recipient::Address { .. }, _)));
        match mailer.send(&compose(parcel, name.as_deref(), email, campaign)?).await {
            Ok(()) => {
                tracing::info!(label = parcel.outgoing.label.text, "mailed");
                bans.in_a_row = 0;
                Ok(Delivery::Done)
            }
            Err(Undelivered::Sender(said)) if !is_to_a_stranger && !bans.is_the_mails_own(id) => {
                Err(bans.setback(id, said))
            }
            Err(refusal @ (Undelivered::Address(_) | Undelivered::Sender(_))) if name.is_some() => {
                Err(Setback::Recipient(refusal.into()))
            }
            Err(undelivered) => Err(Setback::passing(Topic::Mail, undelivered.into())),
        }
    }
}

/// The GM has no `name`.
fn compose(parcel: &Parcel, name: Option<&str>, address: &str, campaign: &Campaign) -> anyhow::Result<Mail> {
    let Parcel { outgoing, document, language, reply_key, .. } = parcel;
    let words = format!("{} {}", name.unwrap_or("gm"), outgoing.label.kind).to_lowercase();
    let slug: String = words.chars().take(SLUG_CHARS).map(|c| if c.is_alphanumeric() { c } else { '-' }).collect();
    let mut subject: String = format!("[{}] {}", campaign.name, document.title()).chars().take(SUBJECT_CHARS).collect();
    subject.extend(reply_key.iter().map(|key| format!(" [{key}]")));
    let last_line = reference_line(campaign, &campaign.keys.reference(&outgoing.label, 0), 1, 1)?;
    Ok(Mail {
        attachment: parcel.attachment.clone(),
        // A restored campaign can use a label again for other words, and readers hide a second mail with one id.
        id: campaign.keys.tag(&format!("letter {}\n{}", outgoing.label.text, document.plain()), 16),
        // It uses numbers again too, so the time keeps a new file from replacing an earlier one.
        file_name: format!("{}-{:05}-{slug}", outgoing.queued_at.strftime("%Y%m%d-%H%M%S"), outgoing.id),
        date: outgoing.queued_at,
        name: name.map(str::to_owned),
        address: address.to_owned(),
        reply_to: campaign.settings.gm.email.clone().filter(|_| name.is_some() && reply_key.is_none()),
        subject,
        language: *language,
        document: parcel.with_footer().followed_by(&last_line),
        picture: campaign.png(parcel.picture.as_ref(), *language, PICTURE_BYTES),
    })
}
