//! Going back: to an earlier stage of this campaign, or to a backup of it.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use serde::{Deserialize, Serialize};

use super::{Desk, Host, acknowledge, log};
use crate::forum::Post;
use crate::report::document::reference_in;
use crate::report::notice::Notice;
use crate::setup::campaign::Contact;
use crate::setup::config::Config;
use crate::stage::Phase;
use crate::store::records::{Action, Channel, Outgoing, Posting, Recipient, Stage, Time};
use crate::store::{Store, backup};

/// A restored campaign, until the GM resumes it.
#[derive(Serialize, Deserialize)]
struct Restored {
    /// The titles of the daemon's posts that this copy had not made. None until the thread has been read.
    later_posts: Option<Vec<String>>,
    /// What was sent privately since then could not be taken over from the replaced campaign.
    gap_since: Option<Time>,
}

/// What becomes of the messages that a restored campaign has waiting.
#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Unsent {
    Send,
    Drop,
}

/// What a restore set aside.
#[derive(Debug)]
pub struct Replaced {
    pub kept_in: Option<PathBuf>,
    /// The GM's corrections and rulings that are newer than the backup.
    pub lost_changes: Vec<String>,
}

/// Replaces the campaign with a backup, paused and with nothing going out.
pub fn restore(config: &Config, from: &Path, now: Time, running: bool) -> Result<Replaced> {
    ensure!(from.is_file(), "there is no file {}. The backups are in {}", from.display(), config.backups.display());
    std::fs::create_dir_all(&config.backups).with_context(|| format!("cannot make {}", config.backups.display()))?;
    let scratch = tempfile::tempdir_in(&config.backups)?;
    let copy = Store::from_backup(from, scratch.path())?;
    let key = copy.charter()?.context("that file holds no campaign")?.key;
    copy.set_note("paused", &now)?;
    copy.add_action(copy.timing()?.0, now, &Action::Noted, "restored from a backup", "")?;
    let kept = config.backups.join(format!("before-restore-{}.db", now.format("%Y%m%d-%H%M%S")));
    let existed = config.database.exists();
    if existed && let Err(damage) = backup::copy(&config.database, &kept) {
        ensure!(!running, "{damage:#}. Stop the daemon, and run this again");
        for ending in ["", "-wal", "-shm"] {
            let [from, to] = [&config.database, &kept].map(|path| format!("{}{ending}", path.display()));
            if Path::new(&from).exists() {
                std::fs::rename(&from, to).with_context(|| format!("cannot move {from} aside"))?;
            }
        }
    }
    let mut live = Store::open(&config.database, &config.backups)?;
    let is_another = live.charter()?.is_some_and(|charter| charter.key != key);
    ensure!(!is_another, "that is a backup of another campaign than {}. Check the config", config.database.display());
    let gap_since = match live.charter()? {
        Some(_) => take_over(&live, &copy, now).map(|()| None)?,
        None => copy.note("last read")?,
    };
    copy.set_note("restored", &Restored { later_posts: None, gap_since })?;
    let (known, mut lost) = (copy.all_actions()?, live.all_actions()?);
    lost.retain(|one| {
        one.action.shapes_the_result() && known.iter().all(|old| (old.at, &old.summary) != (one.at, &one.summary))
    });
    live.replace_with(&copy)?;
    let lost_changes = lost.iter().map(|one| one.describe(&config.rhythm.zone)).collect();
    Ok(Replaced { kept_in: existed.then_some(kept), lost_changes })
}

/// A restore undoes the game's progress, but not who the players are, nor what they have sent.
fn take_over(live: &Store, copy: &Store, now: Time) -> Result<()> {
    for name in ["bell", "console", "revocations", "rejected login", "claimed addresses", "contacts in the file"] {
        live.note::<serde_json::Value>(name)?.map_or(Ok(()), |value| copy.set_note(name, &value))?;
    }
    let (mut contacts, present): (Vec<Contact>, Vec<Contact>) =
        (copy.note("contacts")?.unwrap_or_default(), live.note("contacts")?.unwrap_or_default());
    for contact in &mut contacts {
        *contact = present.iter().find(|one| one.player == contact.player).unwrap_or(contact).clone();
    }
    copy.set_note("contacts", &contacts)?;
    let (cut, known) = (copy.cut()?, copy.actions_of_kind("replace", copy.cut()?)?);
    let mut renumbered = Vec::new();
    let later = live.recent_submissions(now, cut.submission, live.cut()?)?;
    for mut one in later.into_iter().filter(|one| one.id > cut.submission) {
        match one.channel {
            // These are named after their place in the log, which changes.
            Channel::Gm | Channel::Page => one.source = format!("before {now} {}", one.source),
            Channel::Mail | Channel::Message => {
                copy.keep_message(&one.source, &one.sender, one.seen_at, &Default::default())?;
            }
            Channel::Thread => {}
        }
        renumbered.push((one.id, copy.add_submission(&one)?));
        copy.leave_unanswered(&one.source)?;
    }
    for mut logged in live.actions_of_kind("replace", live.cut()?)? {
        if let Action::Replace { submission, .. } = &mut logged.action
            && known.iter().all(|old| old.at != logged.at)
        {
            *submission = renumbered.iter().rfind(|(old, _)| old <= submission).map_or(cut.submission, |&(_, new)| new);
            copy.add_action(copy.timing()?.0, logged.at, &logged.action, &logged.summary, &logged.reason)?;
        }
    }
    Ok(())
}

impl Host {
    fn restored(&self) -> Result<Option<Restored>> {
        Ok(self.store.note("restored")?.flatten())
    }

    pub fn is_restored(&self) -> Result<bool> {
        Ok(self.restored()?.is_some())
    }
}

impl Desk<'_> {
    /// The daemon's posts that are in the thread are noted as sent, so that none is made again.
    pub(super) fn compare_after_restore(&self, posts: &[Post]) -> Result<()> {
        let Some(restored) = self.host.restored()?.filter(|restored| restored.later_posts.is_none()) else {
            return Ok(());
        };
        let (senders, mut later_posts) = (self.senders()?, Vec::new());
        for post in posts.iter().filter(|post| senders(post).is_some_and(|sender| sender.player.is_none() || sender.gm))
        {
            let text = post.body.text();
            for reference in text.lines().filter_map(reference_in) {
                if self.store.posting(reference)?.is_none() {
                    let (reference, post, text) = (reference.to_owned(), Some(post.id.clone()), text.clone());
                    later_posts.push(text.lines().next().unwrap_or_default().to_owned());
                    self.store.save_posting(&Posting {
                        reference,
                        sent_at: self.now,
                        landed: true,
                        post,
                        text,
                        seen: true,
                    })?;
                }
            }
        }
        let notice = Notice::Restored { turn: self.stage.turn, later_posts: later_posts.clone() };
        self.notify(&format!("restored {}", self.now), Recipient::Gm, &notice)?;
        self.store.set_note("restored", &Restored { later_posts: Some(later_posts), ..restored })
    }

    /// Lets a restored campaign send again, once the GM has said what is to become of what waits.
    pub fn thaw(&self, unsent: Option<Unsent>) -> Result<()> {
        let Some(restored) = self.host.restored()? else { return Ok(()) };
        let later = restored.later_posts.context(
            "this restored campaign has yet to compare itself with the thread. Start the daemon, and try again in a minute",
        )?;
        let mut waiting = self.store.waiting()?;
        waiting.retain(|one| !one.label.starts_with("restored ") && !one.label.starts_with("trouble "));
        if unsent.is_none() && !(waiting.is_empty() && later.is_empty()) {
            let list = |items: Vec<String>| {
                if items.is_empty() { " none".into() } else { format!("\n  {}", items.join("\n  ")) }
            };
            bail!(
                "this campaign was restored from a backup, so some of what it would send may have gone out before.\nPosts in the thread that are newer than the backup:{}\nWaiting to be sent:{}\nResume with `--unsent send` or `--unsent drop`. If unsure, send: no post is made twice, though a mail may come again",
                list(later),
                list(waiting.iter().map(Outgoing::describe).collect())
            );
        }
        waiting.iter().filter(|_| unsent == Some(Unsent::Drop)).try_for_each(|one| self.store.cancel(&one.label))?;
        if let Some(since) = restored.gap_since {
            self.proclaim_now("send again", &Notice::SendAgain { since })?;
        }
        self.store.set_note("restored", &None::<Restored>)
    }

    /// The stage to go back to, and in plain words what that undoes.
    pub fn rollback_warning(&self, turn: u32, phase: Phase) -> Result<(Stage, String)> {
        let mut stages = self.store.standing_stages()?;
        stages.pop();
        let at = stages.iter().position(|&(_, of, open)| (of, open) == (turn, phase));
        let at = at.with_context(|| {
            format!("the {phase} of turn {turn} have not been published, so there is nothing to go back to")
        })?;
        let target = self.store.stage(stages[at].0)?.context("that stage is missing")?;
        let undone: Vec<String> =
            stages[at..].iter().map(|(_, turn, phase)| format!("turn {turn} ({phase})")).collect();
        let mut warning = format!(
            "This undoes the results of {}. Their posts and reports have gone out and cannot be taken back: the players know what those told them, scouting included. The {phase} of turn {turn} open again with new public dice, and what was sent for them stands.",
            undone.join(", ")
        );
        if phase == Phase::Orders {
            warning += " Orders for later turns must be sent again.";
        }
        for player in self.game.players.iter().filter(|player| target.game.find_player(&player.name).is_none()) {
            warning += &format!(" {} joined later, and may have to apply again.", player.name);
        }
        if self.is_over() {
            warning += " The key of the secret rolls has been published, so those can now be foreseen.";
        }
        Ok((target, warning))
    }

    /// Nothing is erased: the later stages are marked void, and a copy of the earlier one follows them.
    pub fn roll_back(&mut self, target: Stage, reason: &str) -> Result<()> {
        self.check_unpaused()?;
        self.back_up()?;
        if let Some(draft) = self.waiting_draft()? {
            self.discard(&draft, "rejected")?;
        }
        for stage in target.id..=self.stage.id {
            let labels = [format!("results {stage}"), format!("report {stage}"), acknowledge::label(stage)];
            labels.iter().try_for_each(|label| self.store.cancel(label))?;
        }
        let mut changes = log::actions(self.store, target.id, self.store.cut()?)?;
        changes.retain(|one| one.action.shapes_the_result());
        let (id, turn, phase) = (self.stage.id + 1, target.turn, target.phase);
        self.store.set_note("rolled back", &self.now)?;
        let (key, deadline) = (self.host.stage_key(id)?, self.next_deadline(phase)?);
        let notice =
            Notice::RolledBack { turn, phase, deadline, key_hash: key.commitment(), reason: reason.to_owned() };
        self.store.void_stages_from(target.id)?;
        self.store.add_stage(&Stage { id, key, deadline, opened_at: self.now, closed: false, ..target })?;
        self.reload()?;
        self.record(&Action::Noted, &format!("rolled back to the {phase} of turn {turn}"), reason)?;
        changes.iter().try_for_each(|one| self.record(&one.action, &one.summary, &one.reason).map(drop))?;
        self.reload()?;
        let (mut contacts, game) =
            (self.host.contacts()?, self.play(&self.log()?.inputs(self.world(), &self.game)).game);
        contacts.retain(|contact| game.find_player(&contact.player).is_some());
        self.store.set_note("contacts", &contacts)?;
        self.proclaim_now(&format!("rollback {id}"), &notice)?;
        self.answer_kept_orders()
    }
}
