//! Approving a draft: the new state, and everything that goes out, in one transaction.

use anyhow::{Context, Result, ensure};
use serde_json::json;

use super::{Desk, acknowledge};
use crate::orders::blocks::Header;
use crate::report::notice::{Caution, Notice, Topic};
use crate::rules::name::{Name, fold_lookalikes};
use crate::store::backup;
use crate::store::records::{Action, Channel, Edition, Message, Recipient, Stage, Submission};

/// The GM is told separately of a player who has missed this many turns in a row.
const ABSENT_TURNS: u32 = 2;

impl Desk<'_> {
    pub(super) fn take_approvals(&mut self, fresh: &[Submission]) -> Result<()> {
        for submission in fresh {
            for block in &submission.reading.blocks {
                let Header::Approve { turn, code } = &block.header else { continue };
                let paused = self.host.is_paused()?;
                let waiting = self.waiting_draft()?.filter(|_| !paused).map(|draft| (self.stage.turn, draft.code));
                if waiting == Some((*turn, code.clone())) {
                    let way = match submission.channel {
                        Channel::Mail => "by mail",
                        Channel::Message => "by a forum message",
                        _ => "by a post",
                    };
                    self.approve(code, way)?;
                } else if !self.store.was_approved(code)?
                    && submission.counts_at >= self.stage.since
                    && !self.host.is_restored()?
                {
                    let notice = Notice::ApprovalRefused { typed: code.clone(), waiting };
                    self.notify(&format!("approval {}", submission.id), Recipient::Gm, &notice)?;
                }
            }
        }
        Ok(())
    }

    /// A code works once.
    pub fn approve(&mut self, typed: &str, reason: &str) -> Result<()> {
        let code = fold_lookalikes(typed).to_uppercase();
        ensure!(!self.store.was_approved(&code)?, "draft {code} has been approved already, and is published once only");
        self.check_unpaused()?;
        self.refresh_draft()?;
        let draft = self.waiting_draft()?.context("no draft is waiting. `turnwarden status` shows the deadline")?;
        ensure!(
            draft.code == code,
            "{code} is not the code of the waiting draft, which may have changed. Read it with `turnwarden draft`"
        );
        self.back_up()?;
        let (mut content, old) = (draft.content, self.stage.clone());
        let reports = std::mem::take(&mut content.reports);
        content.cut.later = self.cut()?.later;
        self.store.mark_approved(draft.id, &content)?;
        self.record(&Action::Noted, &format!("approved draft {code}"), reason)?;
        let phase = old.phase.next(&content.game);
        self.store.add_stage(&Stage {
            id: old.id + 1,
            turn: content.game.turn,
            phase,
            opened_at: self.now,
            since: self.next_orders_count_from()?,
            deadline: self.next_deadline(phase)?,
            closed: content.game.winner.is_some(),
            key: content.next_key,
            game: content.game,
        })?;
        self.reload()?;
        self.catch_up()?;
        self.store.cancel(&acknowledge::label(old.id))?;
        self.store.cancel(&format!("draft {}", draft.id))?;
        // A restored campaign knows its old post by this, if the results are the same.
        let digest = self.host.tag(&json!([&content.post.document, &content.post.chart]).to_string(), 8);
        self.publish(old.id, None, &format!("results {} {digest}", old.id), &content.post)?;
        for (name, report) in &reports {
            self.publish(old.id, Some(name), &format!("report {} {name}", old.id), report)?;
        }
        for (player, turns) in content.note.absentees().filter(|&(_, turns)| turns == ABSENT_TURNS) {
            let notice = Notice::Absent { player: player.clone(), turns };
            self.notify(&format!("absent {} {player}", old.id), Recipient::Gm, &notice)?;
        }
        tracing::info!(turn = old.turn, phase = %old.phase, "approved");
        if self.stage.closed { Ok(()) } else { self.answer_kept_orders() }
    }

    /// A campaign that cannot be copied is still worth going on with, so the GM is only told.
    pub(super) fn back_up(&self) -> Result<()> {
        let (config, stage) = (&self.host.config, &self.stage);
        let name = format!("{}-turn-{}-{}", self.now.format("%Y%m%d-%H%M%S%.3f"), stage.turn, stage.phase);
        match backup::automatic(&config.database, &config.backups, &name) {
            Ok(()) => self.host.clear_trouble(self.now, Topic::Backup),
            Err(error) => self.host.report_trouble(self.now, Topic::Backup, &format!("{error:#}"), true),
        }
    }

    /// Fills in the current deadline, files the edition under `stage`, and sends it to its reader or to the thread.
    pub(super) fn publish(&self, stage: i64, reader: Option<&Name>, label: &str, edition: &Edition) -> Result<()> {
        let dated = Edition { document: self.dated(edition)?, ..edition.clone() };
        self.store.add_edition(stage, reader, &dated)?;
        match reader {
            Some(name) => self.send_edition(label, name, dated),
            None => self.post(label, dated.document, Some(dated.chart)),
        }
    }

    pub(super) fn dated(&self, edition: &Edition) -> Result<crate::text::document::Document> {
        Ok(edition.document.with_deadline(&self.host.texts.when(edition.language, Some(self.stage.deadline))))
    }

    pub(super) fn send_edition(&self, label: &str, reader: &Name, edition: Edition) -> Result<()> {
        let (Edition { language, document, chart, .. }, to) = (edition, Recipient::Player(reader.clone()));
        self.store.queue(label, &Message::Letter { to, language, document, chart: Some(chart) }, self.now)
    }

    /// The stage whose results are the latest to stand, or 0.
    pub(super) fn last_published(&self) -> Result<i64> {
        Ok(self.store.standing_stages()?.iter().rev().nth(1).map_or(0, |&(id, ..)| id))
    }

    /// Reminds the GM of a draft left waiting and, where the config allows it, publishes one in the end.
    pub(super) fn hasten_approval(&mut self) -> Result<()> {
        let Some(draft) = self.waiting_draft()?.filter(|_| self.host.is_paused().is_ok_and(|paused| !paused)) else {
            return Ok(());
        };
        let (rhythm, label) = (&self.host.config.rhythm, format!("draft {}", draft.id));
        let since = self.store.note("resumed")?.unwrap_or(draft.made_at).max(draft.made_at);
        let after = |wait: chrono::TimeDelta| (!wait.is_zero()).then(|| since + wait);
        let unsettled = draft.content.note.cautions.iter().any(|caution| matches!(caution, Caution::Unsettled { .. }));
        let automatic = after(rhythm.approve_after).filter(|_| !unsettled);
        if automatic.is_some_and(|time| time <= self.now) && self.store.waiting()?.iter().all(|one| one.label != label)
        {
            return self.approve(&draft.code, "by time-out");
        } else if after(rhythm.remind_of_draft).is_some_and(|time| time <= self.now) {
            let notice = Notice::DraftWaiting { turn: self.stage.turn, code: draft.code, automatic };
            self.notify(&format!("{label} is waiting"), Recipient::Gm, &notice)?;
        }
        Ok(())
    }
}
