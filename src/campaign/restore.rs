//! Putting a backup back.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use serde::{Deserialize, Serialize};

use super::{Desk, Host, catch_up};
use crate::config::Config;
use crate::files::campaign::Contact;
use crate::report::notice::Notice;
use crate::store::records::{Action, Channel, Outgoing, Posting, Recipient, Time};
use crate::store::{Store, backup};
use crate::text::document::reference_in;
use crate::venues::forum::Post;

/// A restored campaign, until the GM resumes it.
#[derive(Serialize, Deserialize)]
struct Restored {
    /// The titles of the daemon's posts that this copy had not made. None until the thread has been read.
    later_posts: Option<Vec<String>>,
    /// What was sent privately since then could not be taken over from the replaced campaign.
    gap_since: Option<Time>,
    /// The last submission in the backup.
    last_known: i64,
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
    let last_known = copy.cut()?.submission;
    let gap_since = match live.charter()? {
        Some(_) => take_over(&live, &copy, now).map(|()| None)?,
        None => copy.note("last read")?,
    };
    copy.set_note("restored", &Restored { later_posts: None, gap_since, last_known })?;
    let (known, mut lost) = (copy.all_actions()?, live.all_actions()?);
    lost.retain(|one| {
        one.action.shapes_the_result() && known.iter().all(|old| (old.at, &old.summary) != (one.at, &one.summary))
    });
    let mut lost_changes: Vec<String> = lost.iter().map(|one| one.describe(&config.rhythm.zone)).collect();
    if let Some(at) = rollback_since(&live, &copy)? {
        let at = config.rhythm.zone.local(at).format("%F %R");
        lost_changes.push(format!("{at}  the rollback. Results posted after it will not come out the same"));
    }
    live.replace_with(&copy)?;
    Ok(Replaced { kept_in: existed.then_some(kept), lost_changes })
}

fn rollback_since(live: &Store, copy: &Store) -> Result<Option<Time>> {
    let earlier = copy.note("rolled back")?;
    Ok(live.note("rolled back")?.filter(|&at| Some(at) != earlier))
}

/// A restore undoes the game's progress, but not who the players are, what they have sent, or a change of rules.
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
        // These are named after their place in the log, which changes.
        if matches!(one.channel, Channel::Gm | Channel::Page) {
            one.source = format!("before {now} {}", one.source);
        }
        renumbered.push((one.id, copy.add_submission(&one)?));
        copy.leave_unanswered(&one.source)?;
    }
    copy.know_messages_of(live)?;
    for (turn, rules) in live.rulesets_after(copy.current_stage()?.turn)? {
        copy.set_rules_from(turn, &rules)?;
    }
    let renumber = |id: i64| renumbered.iter().rfind(|(old, _)| *old <= id).map_or(id.min(cut.submission), |one| one.1);
    for mut logged in live.actions_of_kind("replace", live.cut()?)? {
        if let Action::Replace { submission, .. } = &mut logged.action
            && known.iter().all(|old| old.at != logged.at)
        {
            *submission = renumber(*submission);
            copy.add_action(copy.timing()?.0, logged.at, &logged.action, &logged.summary, &logged.reason)?;
        }
    }
    if rollback_since(live, copy)?.is_some() { Ok(()) } else { catch_up::copy_course(live, copy, renumber) }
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
    pub fn thaw(&mut self, unsent: Option<Unsent>) -> Result<()> {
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
        self.infer_course(restored.last_known)?;
        self.time_as_before()?;
        self.store.set_note("restored", &None::<Restored>)
    }
}
