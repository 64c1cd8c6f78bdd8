//! Putting a backup back, and letting the restored campaign go on.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use crate::campaign::cycle::catch_up;
use crate::campaign::people::contacts::Authors;
use crate::campaign::post::Post;
use crate::campaign::settings::Settings;
use crate::campaign::snapshot::Transaction;
use crate::files::source;
use crate::i18n::{Phrase, phrase};
use crate::report::notice::Notice;
use crate::store::records::{
    Action, Channel, Charter, Entry, Kind, Label, Logged, Posting, Progress, Reason, Recipient, Restored,
};
use crate::store::{Reader, Store, Writer, backup, explain};
use crate::text::document::reference_in;
use crate::time::Time;

/// What a restore set aside.
#[derive(Debug)]
pub struct Replaced {
    pub kept_in: Option<PathBuf>,
    /// The GM's corrections, rulings and rollback that are newer than the backup.
    pub lost_changes: Vec<Phrase>,
}

/// Replaces the campaign with a backup, paused and with nothing going out.
pub fn restore(settings: &Settings, from: &Path, now: Time, is_running: bool) -> Result<Replaced> {
    let Settings { database, backups, .. } = settings;
    ensure!(from.is_file(), phrase!("database.no_such_backup", path = from, folder = backups));
    let scratch = std::fs::create_dir_all(backups).and_then(|()| tempfile::tempdir_in(backups));
    let scratch = scratch.map_err(|error| source::cannot_write(backups, error))?;
    let copy = Store::from_backup(from, scratch.path())?;
    let no_campaign = || phrase!("database.not_a_backup", path = from, problem = phrase!("database.empty"));
    let Charter { keys, map, .. } = copy.read(Reader::charter)?.ok_or_else(no_campaign)?;
    let kept_in = keep(settings, now, is_running)?;
    let lost_changes = Store::open(database, backups)?.write(|live| {
        let charter = live.charter()?;
        let is_another = charter.as_ref().is_some_and(|charter| charter.keys.dice != keys.dice);
        ensure!(!is_another, phrase!("database.another_campaign", path = database));
        match &charter {
            Some(live) if live.map.has_the_shape_of(&map) => copy.write(|copy| copy.set_map(&live.map))?,
            _ => ensure!(!is_running, phrase!("database.stop_first", problem = phrase!("database.another_map"))),
        }
        let lost_changes = copy.write(|copy| prepare(copy, charter.map(|_| &**live), now))?;
        copy.read(|copy| live.replace_with(copy))?;
        Ok(lost_changes)
    })?;
    Ok(Replaced { kept_in, lost_changes })
}

/// Sets aside what a restore replaces. A database that is damaged is moved as it is, and not named as a backup.
fn keep(Settings { database, backups, .. }: &Settings, now: Time, is_running: bool) -> Result<Option<PathBuf>> {
    if Store::is_blank(database) {
        ensure!(!is_running, phrase!("database.stop_first", problem = phrase!("database.removed", path = database)));
        return Ok(None);
    }
    let kept = backups.join(format!("before-restore-{}.db", now.strftime("%Y%m%d-%H%M%S")));
    let Err(damage) = backup::copy(database, &kept) else { return Ok(Some(kept)) };
    ensure!(!is_running, phrase!("database.stop_first", problem = explain(&damage)));
    let kept = kept.with_extension("damaged");
    for ending in ["", "-wal", "-shm"] {
        let [from, to] = [database, &kept].map(|path| PathBuf::from(format!("{}{ending}", path.display())));
        if from.exists() {
            std::fs::rename(&from, &to).map_err(|error| source::cannot_write(&to, error))?;
        }
    }
    Ok(Some(kept))
}

/// `live` is None where the replaced campaign is lost. Returns the GM's changes that are lost with the restore.
fn prepare(copy: &Writer, live: Option<&Reader>, now: Time) -> Result<Vec<Phrase>> {
    copy.add_action(copy.current_stage()?.id, now, &Action::Noted, &Entry::Restored, &Reason::NONE)?;
    let gap_since = copy.channel(Channel::Thread)?.read_at.filter(|_| live.is_none());
    let restored = Restored { later_posts: None, gap_since, last_known: copy.cut()?.submission };
    copy.save_progress(&Progress { paused_at: Some(now), restored: Some(restored), ..copy.progress()? })?;
    let Some(live) = live else { return Ok(Vec::new()) };
    let rollback = live.progress()?.rolled_back_at;
    let rollback = if rollback == copy.progress()?.rolled_back_at { None } else { rollback };
    take_over(live, copy, now, rollback.is_some())?;
    let known = copy.all_actions()?;
    let is_lost = |one: &&Logged| {
        one.action.shapes_the_result() && known.iter().all(|old| (old.at, &old.entry) != (one.at, &one.entry))
    };
    let mut lost: Vec<Phrase> = live.all_actions()?.iter().filter(is_lost).map(Logged::line).collect();
    lost.extend(rollback.map(|at| phrase!("cli.lost_rollback", at)));
    Ok(lost)
}

/// A restore undoes the game's progress, but not who the players are, what they have sent, or a change of rules.
fn take_over(live: &Reader, copy: &Writer, now: Time, was_rolled_back: bool) -> Result<()> {
    copy.take_daemon_from(live)?;
    copy.take_people_from(live)?;
    copy.take_messages_from(live)?;
    copy.take_tickets_from(live)?;
    let stage = copy.current_stage()?;
    for (turn, rules) in live.rulesets_after(stage.turn)? {
        copy.set_rules_from(turn, &rules)?;
    }
    let cut = copy.cut()?;
    let mut renumbered = Vec::new();
    for mut one in live.submissions_after(cut.submission)? {
        // These are named after their place in the log, which changes.
        if matches!(one.channel, Channel::Gm | Channel::Page) {
            one.source = format!("before {now} {}", one.source);
        }
        renumbered.push((one.id, copy.add_submission(&one)?));
        copy.leave_unanswered(&one.source)?;
    }
    let renumber = |id: i64| renumbered.iter().rfind(|(old, _)| *old <= id).map_or(id.min(cut.submission), |one| one.1);
    let known = copy.replacements(cut)?;
    for mut logged in live.replacements(live.cut()?)? {
        if let Action::Replace { submission, .. } = &mut logged.action
            && known.iter().all(|old| old.at != logged.at)
        {
            *submission = renumber(*submission);
            copy.add_action(stage.id, logged.at, &logged.action, &logged.entry, &logged.reason)?;
        }
    }
    if was_rolled_back { Ok(()) } else { catch_up::copy_course(live, copy, renumber) }
}

/// The daemon's posts that are in the thread are noted as sent, so that none is made again.
pub fn compare_with_thread(tx: &mut Transaction, posts: &[Post]) -> Result<()> {
    let Some(restored) = tx.progress.restored.clone().filter(|restored| restored.later_posts.is_none()) else {
        return Ok(());
    };
    let authors = Authors::known_to(tx)?;
    let mut later_posts = Vec::new();
    for post in posts.iter().filter(|post| authors.of(post).is_some_and(|author| author.player.is_none() || author.gm))
    {
        let text = post.body.text();
        for reference in text.lines().filter_map(reference_in) {
            if tx.store.posting(reference)?.is_none() {
                later_posts.push(text.lines().next().unwrap_or_default().to_owned());
                tx.store.save_posting(&Posting {
                    reference: reference.to_owned(),
                    sent_at: tx.now,
                    landed: true,
                    post: Some(post.id.clone()),
                    text: text.clone(),
                    seen: true,
                })?;
            }
        }
    }
    let notice = Notice::Restored { turn: tx.stage.turn, later_posts: later_posts.clone() };
    tx.outbox().notify(&Label::new(Kind::Restored, tx.now), Recipient::Gm, &notice)?;
    tx.update_progress(|progress| progress.restored = Some(Restored { later_posts: Some(later_posts), ..restored }))
}

/// Lets a restored campaign send again.
pub fn finish(tx: &mut Transaction, restored: &Restored) -> Result<()> {
    if let Some(since) = restored.gap_since {
        tx.proclaim("send again", &Notice::SendAgain { since })?;
    }
    catch_up::infer_course(tx, restored.last_known)?;
    catch_up::time_as_before(tx)?;
    tx.update_progress(|progress| progress.restored = None)
}
