//! Turns what a channel brought into submissions.

use anyhow::{Result, ensure};

use super::Desk;
use crate::forum::{Post, Snapshot};
use crate::orders::blocks::{self, Block, Header, Reading};
use crate::orders::body::Body;
use crate::rules::state::PlayerId;
use crate::stage::Phase;
use crate::store::records::{Action, Channel, Sender, Submission, Time};

impl Desk<'_> {
    /// Takes in a whole read of the turn's pages. One that began after the deadline closes the stage.
    pub fn take_thread(&mut self, snapshot: &Snapshot, began: Time) -> Result<()> {
        let contacts = self.host.contacts()?;
        self.recognise_own_posts(&snapshot.posts)?;
        for post in &snapshot.posts {
            let counts_at = self.store.see_post(post, began)?;
            let Some(account) = post.author_id.as_ref().filter(|_| !self.store.is_own_post(&post.id).unwrap_or(false))
            else {
                continue;
            };
            let player = contacts
                .iter()
                .find(|contact| contact.account.as_ref() == Some(account))
                .map(|contact| contact.player.clone());
            let sender = Sender {
                player,
                gm: self.host.config.gm.account.as_ref() == Some(account),
                account: Some(account.clone()),
                name: post.author.clone(),
            };
            let reading = permitted(blocks::read(&post.body), &sender);
            self.take(Submission {
                id: 0,
                channel: Channel::Thread,
                source: post.id.clone(),
                sender,
                seen_at: began,
                counts_at,
                reading,
            })?;
        }
        for id in &snapshot.gone {
            self.store.lose_post(id)?;
            if let Some(earlier) = self.store.earlier_version(Channel::Thread, id, i64::MAX)? {
                self.take(Submission { seen_at: began, counts_at: began, reading: Reading::default(), ..earlier })?;
            }
        }
        self.store.set_note("last read", &began)?;
        if self.host.deadline()?.is_some_and(|deadline| began > deadline) {
            self.stage.closed = true;
            self.store.save_timing(&self.stage)?;
        }
        Ok(())
    }

    /// The first post to carry a reference is the daemon's: nobody could have known it before.
    fn recognise_own_posts(&self, posts: &[Post]) -> Result<()> {
        for mut posting in self.store.postings_without_post()? {
            if let Some(post) = posts.iter().find(|post| post.body.text().contains(&posting.reference)) {
                (posting.landed, posting.post) = (true, Some(post.id.clone()));
                self.store.save_posting(&posting)?;
            }
        }
        Ok(())
    }

    /// Logs a message, unless it says what its last version said.
    fn take(&self, new: Submission) -> Result<()> {
        let unchanged = match self.store.earlier_version(new.channel, &new.source, i64::MAX)? {
            Some(earlier) => earlier.reading == new.reading && earlier.sender.player == new.sender.player,
            None => new.reading.is_empty(),
        };
        if !unchanged {
            self.store.add_submission(&new)?;
        }
        Ok(())
    }

    /// Enters a player's block as a private one. Bare lines are taken for this turn's orders.
    pub fn submit(&mut self, id: PlayerId, text: &str, reason: &str) -> Result<i64> {
        let name = self.game[id].name.clone();
        let sender = Sender { player: Some(name.clone()), name: name.to_string(), ..Sender::default() };
        let mut reading = permitted(blocks::read(&Body::plain(text)), &sender);
        if reading.blocks.is_empty() {
            ensure!(!text.trim().is_empty(), "there is nothing to submit: the text is empty");
            let turn = self.stage.turn + u32::from(self.stage.phase == Phase::Battles);
            reading = blocks::read(&Body::plain(&format!("ORDERS {turn}\n{text}")));
            ensure!(
                reading.blocks.iter().any(|block| !block.lines.is_empty()),
                "the text holds no orders. If they are quoted with >, remove those marks"
            );
        }
        self.record(&Action::Noted, &format!("entered a block for {name}"), reason)?;
        self.enter(sender, reading)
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
fn permitted(mut reading: Reading, sender: &Sender) -> Reading {
    reading.blocks.retain(|block: &Block| match block.header {
        Header::Approve { .. } => sender.gm,
        Header::Roster => true,
        _ => sender.player.is_some(),
    });
    reading.warnings.retain(|_| sender.player.is_some());
    reading
}
