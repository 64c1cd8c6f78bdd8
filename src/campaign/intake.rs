//! Turns what a channel brought into submissions.

use anyhow::{Result, ensure};

use super::Desk;
use crate::orders::blocks::{self, Block, Header, Reading, Warning};
use crate::orders::body::Body;
use crate::report::notice::{Notice, Topic};
use crate::rules::state::PlayerId;
use crate::store::records::{Action, Channel, Recipient, Sender, Stage, Submission, Time};
use crate::venues::forum::{Post, Snapshot};

/// From one player or account.
pub const MAX_SUBMISSIONS_AN_HOUR: u32 = 60;

impl Desk<'_> {
    /// Notes which thread is being read. If the campaign was in another, what was posted there still stands.
    pub fn settle_in(&self, identity: &str) -> Result<()> {
        let (number, known) = self.store.thread()?;
        if known == identity {
            return Ok(());
        }
        self.store.add_thread(identity)?;
        if number == 0 {
            return Ok(());
        }
        let (Stage { turn, phase, .. }, thread) = (&self.stage, self.host.config.forum.thread.to_string());
        let (deadline, last_read) = (self.host.deadline()?, self.store.note("last read")?);
        self.proclaim(
            &format!("moved {number}"),
            &Notice::Moved { turn: *turn, phase: *phase, deadline, thread, last_read },
        )
    }

    /// Takes in a whole read of the turn's pages.
    pub fn take_thread(&mut self, snapshot: &Snapshot, began: Time) -> Result<()> {
        let thread = self.store.thread()?.0;
        let source = |post: &str| format!("{thread}/{post}");
        self.recognise_own_posts(&snapshot.posts, began)?;
        self.compare_after_restore(&snapshot.posts)?;
        self.replace_leaked_secrets(&snapshot.posts)?;
        let senders = self.senders()?;
        for post in &snapshot.posts {
            let counts_at = self.store.see_post(post, began)?;
            let Some(sender) =
                senders(post).filter(|_| self.store.postings_in(&post.id).is_ok_and(|own| own.is_empty()))
            else {
                continue;
            };
            self.confirm_address(&sender, &post.body)?;
            let mut reading = permitted(blocks::read(&post.body), &sender);
            let count = reading.blocks.len();
            if self.host.config.private_orders {
                reading.blocks.retain(|block| !matches!(block.header, Header::Orders { .. }));
                reading.warnings.retain(|warning| !matches!(warning, Warning::OnlyQuoted { .. }));
            }
            reading.warnings.extend((reading.blocks.len() < count).then_some(Warning::MustBePrivate));
            let (channel, source) = (Channel::Thread, source(&post.id));
            self.take(Submission { id: 0, channel, source, sender, seen_at: began, counts_at, reading })?;
        }
        for id in &snapshot.gone {
            self.store.lose_post(id)?;
            let earlier = self.store.earlier_version(Channel::Thread, &source(id), i64::MAX)?;
            if let Some(earlier) = earlier.filter(|earlier| !earlier.reading.is_empty()) {
                self.store.add_submission(&Submission {
                    seen_at: began,
                    counts_at: began,
                    reading: Reading::default(),
                    ..earlier
                })?;
            }
        }
        self.store.set_note("last read", &began)
    }

    /// Tells who wrote a post or a message. A guest is nobody.
    pub(super) fn senders(&self) -> Result<impl Fn(&Post) -> Option<Sender>> {
        let contacts = self.host.contacts()?;
        Ok(move |post: &Post| {
            let account = post.author_id.as_ref()?;
            let contact = contacts.iter().find(|contact| contact.account.as_ref() == Some(account));
            Some(Sender {
                player: contact.map(|contact| contact.player.clone()),
                gm: self.host.config.gm.account.as_ref() == Some(account),
                account: Some(account.clone()),
                name: post.author.clone(),
            })
        })
    }

    /// The first post to carry a reference is the daemon's: nobody could have known it before.
    fn recognise_own_posts(&self, posts: &[Post], began: Time) -> Result<()> {
        let mut hidden = false;
        for mut posting in self.store.unconfirmed_postings()? {
            if let Some(post) = posts.iter().find(|post| post.body.text().contains(&posting.reference)) {
                (posting.landed, posting.seen, posting.post) = (true, !post.unapproved, Some(post.id.clone()));
                self.store.save_posting(&posting)?;
            }
            hidden |= posting.landed && !posting.seen && (self.stage.opened_at..began).contains(&posting.sent_at);
        }
        match hidden {
            true => self.host.report_trouble(
                self.now,
                Topic::Held,
                "a post that the forum took is not in the thread",
                false,
            ),
            false => self.host.clear_trouble(self.now, Topic::Held),
        }
    }

    /// Logs a message, unless it says what its last version said. False if its sender is over the limit.
    pub(super) fn take(&self, new: Submission) -> Result<bool> {
        let unchanged = match self.store.earlier_version(new.channel, &new.source, i64::MAX)? {
            // What a player posted stands when they change accounts, and the old account can no longer alter it.
            Some(earlier)
                if earlier.sender.player.is_some() && new.sender.player.is_none() && new.reading.is_empty() =>
            {
                true
            }
            Some(earlier) => earlier.reading == new.reading && earlier.sender.player == new.sender.player,
            None => new.reading.is_empty(),
        };
        if unchanged {
            return Ok(true);
        }
        let since = self.stage.opened_at.max(self.now - chrono::TimeDelta::hours(1));
        let count = self.store.count_submissions(&new.sender, since)?;
        if count < MAX_SUBMISSIONS_AN_HOUR || new.sender.gm {
            return self.store.add_submission(&new).map(|_| true);
        }
        if let Some(player) = new.sender.player {
            let label = format!("too many {} {player}", self.now.format("%F %H"));
            self.notify(&label, Recipient::Player(player), &Notice::TooMany { limit: MAX_SUBMISSIONS_AN_HOUR })?;
        }
        Ok(false)
    }

    /// Enters a player's block as a private one. Bare lines are taken for this turn's orders.
    pub fn submit(&mut self, id: PlayerId, text: &str, reason: &str) -> Result<i64> {
        let (sender, reading) = self.typed_for(id, self.first_unplayed_turn(), text)?;
        self.record(&Action::Noted, &format!("entered a block for {}", sender.name), reason)?;
        self.enter(sender, reading)
    }

    /// Reads a text that is known to be meant as a player's block, or with no header as orders for `turn`.
    pub fn typed_for(&self, id: PlayerId, turn: u32, text: &str) -> Result<(Sender, Reading)> {
        let name = self.game[id].name.clone();
        let sender = Sender { player: Some(name.clone()), name: name.to_string(), ..Sender::default() };
        let mut reading = permitted(blocks::read(&Body::plain(text)), &sender);
        if reading.blocks.is_empty() {
            ensure!(!text.trim().is_empty(), "there is nothing to submit: the text is empty");
            reading = permitted(blocks::read(&Body::plain(&format!("ORDERS {turn}\n{text}"))), &sender);
            ensure!(
                reading.blocks.iter().any(|block| !block.lines.is_empty()),
                "the text holds no orders. If they are quoted with >, remove those marks"
            );
        }
        Ok((sender, reading))
    }

    pub(super) fn enter(&self, sender: Sender, reading: Reading) -> Result<i64> {
        let source = format!("entered {}", self.store.cut()?.submission + 1);
        self.store.add_submission(&Submission {
            id: 0,
            channel: Channel::Gm,
            source,
            sender,
            seen_at: self.now,
            counts_at: self.now,
            reading,
        })
    }
}

/// Only what this sender may say. Anyone with an account may apply.
pub(super) fn permitted(mut reading: Reading, sender: &Sender) -> Reading {
    reading.blocks.retain(|block: &Block| match block.header {
        Header::Approve { .. } => sender.gm,
        Header::Roster => true,
        _ => sender.player.is_some(),
    });
    reading.warnings.retain(|_| sender.player.is_some());
    reading
}
