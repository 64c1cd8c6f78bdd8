//! When a stage closes: its deadline, grace for the late, an early end, and pauses.

use anyhow::{Result, ensure};

use super::{Desk, Host};
use crate::report::notice::Notice;
use crate::rules::name::Name;
use crate::stage::Phase;
use crate::store::records::{Action, Recipient, Stage, Submission, Time};

impl Host {
    /// When the stage is to close, if that is being waited for.
    pub fn deadline(&self) -> Result<Option<Time>> {
        let (stage, deadline, closed) = self.store.timing()?;
        let grace = self.store.note::<(i64, Time)>("grace")?.filter(|&(of, _)| of == stage);
        let running = !closed && !self.is_signing_up()? && !self.is_paused()?;
        Ok(running.then(|| grace.map_or(deadline, |(_, until)| until.max(deadline))))
    }

    fn paused_at(&self) -> Result<Option<Time>> {
        Ok(self.store.note("paused")?.flatten())
    }

    pub fn is_paused(&self) -> Result<bool> {
        Ok(self.paused_at()?.is_some())
    }

    /// Whether every way that orders come by has been read in full, in a read that began after `time`.
    fn is_read_since(&self, time: Time, now: Time) -> Result<bool> {
        let in_use = [true, self.abilities()?.messages, self.config.mail.imap.is_some()];
        let mut reads =
            ["last read", "messages read", "mailbox read"].into_iter().zip(in_use).filter(|&(_, used)| used);
        reads.try_fold(true, |all, (read, _)| {
            Ok(all && self.store.note::<Time>(read)?.is_some_and(|at| time < at && at <= now))
        })
    }
}

impl Desk<'_> {
    pub(super) fn keep_time(&mut self, fresh: &[Submission]) -> Result<()> {
        let Some(deadline) = self.host.deadline()? else { return Ok(()) };
        if self.host.is_read_since(deadline, self.now)? {
            return if self.grant_grace()? { Ok(()) } else { self.close() };
        } else if self.stage.phase != Phase::Orders
            || fresh.iter().all(|one| one.orders_for(self.stage.turn).next().is_none())
        {
            return Ok(());
        }
        let log = self.log()?;
        let orders = log.orders(i64::MAX);
        let all_ready =
            self.active_players().all(|(_, name)| orders.get(&name).is_some_and(|orders| orders.is_ready()));
        if log.grace().is_some_and(|(players, _)| players.iter().all(|player| orders.contains_key(player))) {
            self.end_grace()?;
        }
        if all_ready && self.host.config.rhythm.resolve_when_ready && self.stage.deadline > self.now {
            self.move_deadline(self.now, "everyone is ready")?;
        }
        Ok(())
    }

    /// The deadline that is running for one player, who is not to learn of another's grace.
    pub fn deadline_for(&self, id: crate::rules::state::PlayerId) -> Result<Option<Time>> {
        let log = self.log()?;
        let grace = log.grace().filter(|(players, _)| players.contains(&self.game[id].name));
        let own = grace.map_or(self.stage.deadline, |(_, until)| until.max(self.stage.deadline));
        Ok(self.host.deadline()?.map(|_| own).filter(|&own| own > self.now))
    }

    /// What is sent for the next turn counts from this time on.
    pub(super) fn next_orders_count_from(&self) -> Result<Time> {
        let Stage { phase, deadline, since, .. } = self.stage;
        Ok(if phase == Phase::Orders { self.first_closed()?.unwrap_or(deadline).min(deadline) } else { since })
    }

    fn first_closed(&self) -> Result<Option<Time>> {
        Ok(self
            .store
            .note::<(i64, Time)>("first closed")?
            .filter(|&(stage, _)| stage == self.stage.id)
            .map(|(_, time)| time))
    }

    fn close(&mut self) -> Result<()> {
        self.stage.closed = true;
        // Orders for the next turn are taken from now on, and stay good if the GM reopens this one.
        if self.first_closed()?.is_none() {
            self.store.set_note("first closed", &(self.stage.id, self.stage.deadline))?;
        }
        self.store.save_timing(&self.stage)
    }

    /// With `unread`, the stage closes on what has been read so far.
    pub fn resolve_now(&mut self, unread: bool, reason: &str) -> Result<()> {
        self.move_deadline(self.now, reason)?;
        if unread {
            self.record(&Action::Noted, "did not wait for a last read", reason)?;
            self.close()?;
        }
        Ok(())
    }

    /// Once in a stage, and not if the GM has closed it by hand.
    fn grant_grace(&self) -> Result<bool> {
        let (rhythm, log) = (&self.host.config.rhythm, self.log()?);
        let by_hand = self.store.note::<Time>("deadline moved")?.is_some_and(|moved| moved >= self.stage.deadline);
        if rhythm.grace.is_zero() || self.stage.phase != Phase::Orders || by_hand || log.grace().is_some() {
            return Ok(false);
        }
        let (orders, grants) = (log.orders(i64::MAX), self.store.actions_of_kind("grace", self.store.cut()?)?);
        let left = |name: &Name| {
            let used = grants
                .iter()
                .filter(|one| matches!(&one.action, Action::Grace { players, .. } if players.contains(name)));
            rhythm.grace_times.saturating_sub(used.count())
        };
        let silent = self.active_players().map(|(_, name)| name).filter(|name| !orders.contains_key(name));
        let (players, until) = (silent.filter(|name| left(name) > 0).collect::<Vec<_>>(), self.now + rhythm.grace);
        if players.is_empty() {
            return Ok(false);
        }
        let names: Vec<&str> = players.iter().map(Name::as_str).collect();
        self.record(
            &Action::Grace { players: players.clone(), until },
            &format!("grace for {}", names.join(", ")),
            "",
        )?;
        self.store.set_note("grace", &(self.stage.id, until))?;
        // Those whose orders came between the deadline and this read need no more time.
        let orders = self.log()?.orders(i64::MAX);
        let mut waited_for = false;
        for player in players {
            let label = format!("grace {} {player}", self.stage.id);
            if let Some(id) = self.game.find_player(&player).filter(|_| orders.contains_key(&player)) {
                self.write(&label, self.recipient(id), "receipt.txt", &self.receipt(&self.log()?, id, &[])?)?;
            } else {
                let notice = Notice::Grace { turn: self.stage.turn, until, left: left(&player) - 1 };
                self.notify(&label, Recipient::Player(player), &notice)?;
                waited_for = true;
            }
        }
        if !waited_for {
            self.end_grace()?;
        }
        Ok(true)
    }

    pub(super) fn end_grace(&self) -> Result<()> {
        if self.log()?.grace().is_some_and(|(_, until)| until > self.now) {
            self.record(&Action::Grace { players: Vec::new(), until: self.now }, "the grace is over", "")?;
            self.store.set_note("grace", &(self.stage.id, self.now))?;
        }
        Ok(())
    }

    pub(super) fn check_unpaused(&self) -> Result<()> {
        ensure!(!self.host.is_paused()?, "the campaign is paused. Go on with `turnwarden resume` first");
        Ok(())
    }

    /// Orders are still taken and answered, but no deadline runs and nothing is published.
    pub fn pause(&self, reason: &str) -> Result<()> {
        self.check_running()?;
        ensure!(!self.host.is_paused()?, "the campaign is paused already");
        self.store.set_note("paused", &self.now)?;
        let action = self.record(&Action::Noted, "paused the campaign", reason)?;
        self.proclaim_now(&format!("paused {action}"), &Notice::Paused { reason: reason.to_owned() })
    }

    /// The old deadline stays only if it leaves the players their minimum of time, or all that they had.
    pub fn resume(&mut self, reason: &str) -> Result<()> {
        let Some(paused_at) = self.host.paused_at()? else { anyhow::bail!("the campaign is not paused") };
        let is_open = !self.stage.closed && !self.host.is_signing_up()?;
        let owed = (self.stage.deadline - paused_at - chrono::TimeDelta::hours(1)).min(self.host.config.rhythm.minimum);
        if is_open && self.stage.deadline <= self.now + owed.max(chrono::TimeDelta::zero()) {
            self.stage.deadline = self.next_deadline(self.stage.phase)?;
            self.store.save_timing(&self.stage)?;
        }
        self.store.set_note("paused", &None::<Time>)?;
        self.store.set_note("resumed", &self.now)?;
        self.store.set_note("deadline moved", &self.now)?;
        let action = self.record(&Action::Noted, "resumed the campaign", reason)?;
        let (turn, phase, deadline) = (self.stage.turn, self.stage.phase, is_open.then_some(self.stage.deadline));
        self.proclaim_now(&format!("resumed {action}"), &Notice::Resumed { turn, phase, deadline })
    }
}
