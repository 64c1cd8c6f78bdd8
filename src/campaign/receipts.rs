//! Answers what players sent. A receipt is made from what its player knows, with no dice.

use std::collections::BTreeMap;

use anyhow::Result;
use std::collections::HashMap;

use super::Desk;
use super::log::Log;
use crate::orders::blocks::{Block, Header, Warning};
use crate::orders::sheet::Standing;
use crate::orders::{MAX_LINES, battle};
use crate::report::lines::OrdersView;
use crate::report::notice::{BattleReceipt, BattleState, Notice, Receipt};
use crate::rules::battle::Battle;
use crate::rules::name::Name;
use crate::rules::order::Order;
use crate::rules::state::PlayerId;
use crate::stage::{self, Judged, Phase};
use crate::store::records::{Channel, Recipient, Submission};

impl Desk<'_> {
    pub(super) fn log(&self) -> Result<Log<'_>> {
        let mut log = Log::read(self.store, &self.stage, self.cut()?)?;
        log.open_ended = !self.stage.closed && self.host.is_paused()?;
        Ok(log)
    }

    pub(super) fn answer(&self, fresh: &[Submission]) -> Result<()> {
        if fresh.is_empty() {
            return Ok(());
        }
        let log = self.log()?;
        // However many messages a player sent between two polls, one receipt shows where their orders stand.
        let mut changed: BTreeMap<PlayerId, Vec<&Submission>> = BTreeMap::new();
        for submission in fresh {
            let earlier = self.store.earlier_version(submission.channel, &submission.source, submission.id)?;
            let Some(id) = submission.sender.player.as_ref().and_then(|name| self.game.find_player(name)) else {
                self.answer_applicant(submission)?;
                continue;
            };
            // Posts from before the daemon's time, or from an earlier turn, get no scolding.
            let began = if self.stage.id > 1 { self.stage.since } else { self.stage.opened_at };
            let is_news = submission.counts_at + chrono::TimeDelta::days(1) >= began;
            let is_new =
                |block: &&Block| earlier.as_ref().is_none_or(|earlier| !earlier.reading.blocks.contains(block));
            for (index, block) in submission.reading.blocks.iter().filter(is_new).enumerate().filter(|_| is_news) {
                self.answer_block(&log, id, submission, block, &format!("answer {}.{index}", submission.id))?;
            }
            for warning in submission
                .reading
                .warnings
                .iter()
                .filter(|warning| is_news && self.is_worth_telling(&log, submission, warning))
            {
                let notice = Notice::NotRead { warning: warning.clone(), turn: self.turn_to_order() };
                self.notify(&format!("warning {}", submission.id), self.recipient(id), &notice)?;
            }
            let before = earlier
                .iter()
                .filter(|earlier| earlier.sender.player == submission.sender.player)
                .flat_map(|earlier| earlier.orders_for(self.stage.turn));
            if self.stage.phase == Phase::Orders
                && !submission.orders_for(self.stage.turn).eq(before)
                && log.is_current(submission)
            {
                if log.is_in_time(submission) {
                    changed.entry(id).or_default().push(submission);
                } else {
                    self.answer_late(id, submission)?;
                }
            }
        }
        if !self.host.is_signing_up()? {
            for (id, submissions) in changed {
                let last = submissions[submissions.len() - 1];
                self.write(
                    &format!("receipt {}", last.id),
                    self.recipient(id),
                    "receipt.txt",
                    &self.receipt(&log, id, &submissions)?,
                )?;
            }
        }
        Ok(())
    }

    pub(super) fn recipient(&self, id: PlayerId) -> Recipient {
        Recipient::Player(self.game[id].name.clone())
    }

    /// Quoting a rival's orders is ordinary, so it is remarked on only to a player who has none of their own.
    pub(super) fn is_worth_telling(&self, log: &Log, submission: &Submission, warning: &Warning) -> bool {
        let has_orders = || {
            log.counting(i64::MAX).iter().any(|one| {
                one.sender.player == submission.sender.player
                    && !one.is_private()
                    && one.orders_for(self.stage.turn).next().is_some()
            })
        };
        match warning {
            Warning::OnlyQuoted { turn } => *turn == self.turn_to_order() && !has_orders(),
            _ => true,
        }
    }

    fn answer_block(&self, log: &Log, id: PlayerId, submission: &Submission, block: &Block, label: &str) -> Result<()> {
        let (expected, ordering) =
            (self.turn_to_order(), self.stage.phase == Phase::Orders && !self.host.is_signing_up()?);
        let is_early = self.is_yet_to_replay(&block.header)?;
        let notice = match &block.header {
            Header::Orders { turn, .. } if ordering && *turn == self.stage.turn => return Ok(()),
            Header::Orders { turn, .. } if *turn == expected || is_early => Notice::Kept { turn: *turn },
            Header::Battle { .. } if is_early => return Ok(()),
            Header::Orders { turn, .. } => Notice::WrongTurn { turn: *turn, expected },
            Header::Check { turn } if ordering && *turn == self.stage.turn => {
                return self.write(
                    label,
                    self.recipient(id),
                    "receipt.txt",
                    &self.dry_run(id, &Standing { public: Vec::new(), private: block.lines.clone() })?,
                );
            }
            Header::Check { turn } => Notice::CannotCheck { turn: *turn },
            Header::Battle { battle: typed } => {
                match battle::find(self.world(), &self.game, typed).filter(|found| found.role_of(id).is_some()) {
                    Some(found) => return self.answer_battle(log, id, found, submission, label),
                    None => {
                        let battles = self
                            .game
                            .battles
                            .iter()
                            .filter(|open| open.role_of(id).is_some())
                            .map(|open| open.number.clone())
                            .collect();
                        Notice::NoSuchBattle { typed: typed.clone(), battles }
                    }
                }
            }
            Header::Roster => Notice::AlreadyPlaying,
            Header::Approve { .. } => return Ok(()),
        };
        self.notify(label, self.recipient(id), &notice)
    }

    fn answer_late(&self, id: PlayerId, submission: &Submission) -> Result<()> {
        let (turn, player) = (self.stage.turn, self.game[id].name.clone());
        let lines = submission.orders_for(turn).flat_map(|block| block.lines.clone()).collect();
        self.notify(
            &format!("late {}", submission.id),
            self.recipient(id),
            &Notice::Late { turn, deadline: self.stage.deadline },
        )?;
        // Before the first draft the GM needs no separate word: the draft lists it.
        if self.store.count_drafts(self.stage.id)? > 0 {
            self.notify(
                &format!("late {} for the GM", submission.id),
                Recipient::Gm,
                &Notice::LateChange { player, turn, submission: submission.id, lines },
            )?;
        }
        Ok(())
    }

    /// Orders that came before their turn opened, or that a reopening has let in, get their receipt now.
    pub(super) fn answer_kept_orders(&self) -> Result<()> {
        let log = self.log()?;
        let orders = log.orders(i64::MAX);
        for (id, name) in
            self.active_players().filter(|(_, name)| self.stage.phase == Phase::Orders && orders.contains_key(name))
        {
            self.write(
                &format!("receipt at opening {} {name}", self.stage.id),
                self.recipient(id),
                "receipt.txt",
                &self.receipt(&log, id, &[])?,
            )?;
        }
        Ok(())
    }

    pub(super) fn answer_accepted(&self, label: &str, submission: &Submission) -> Result<()> {
        let Some(id) = submission.sender.player.as_ref().and_then(|name| self.game.find_player(name)) else {
            return Ok(());
        };
        self.write(label, self.recipient(id), "receipt.txt", &self.receipt(&self.log()?, id, &[])?)
    }

    /// Where a player's orders stand after the `fresh` submissions.
    pub(super) fn receipt(&self, log: &Log, id: PlayerId, fresh: &[&Submission]) -> Result<Receipt> {
        let (name, turn) = (&self.game[id].name, self.stage.turn);
        let standing = log.orders(i64::MAX).remove(name).unwrap_or_default();
        let earlier = fresh.first().and_then(|first| log.orders(first.id).remove(name)).unwrap_or_default();
        let mut kept: HashMap<&str, usize> = HashMap::new();
        standing.lines().for_each(|line| *kept.entry(line).or_default() += 1);
        let is_dropped =
            |line: &&String| kept.get_mut(line.as_str()).filter(|count| **count > 0).map(|count| *count -= 1).is_none();
        let dropped: Vec<String> = earlier.lines().filter(is_dropped).take(MAX_LINES).cloned().collect();
        let lines_of =
            |one: &Submission| one.orders_for(turn).flat_map(|block| block.lines.clone()).collect::<Vec<_>>();
        let last = fresh.last();
        Ok(Receipt {
            withdrawn: !dropped.is_empty() && last.is_some_and(|last| last.orders_for(turn).next().is_none()),
            superseded: last.is_some_and(|last| lines_of(last).iter().any(|line| !kept.contains_key(line.as_str()))),
            by_gm: last.is_some_and(|last| last.channel == Channel::Gm),
            dropped,
            ..self.judged_receipt(id, &stage::rehearse(self.world(), &self.game, id, &standing))?
        })
    }

    pub(super) fn dry_run(&self, id: PlayerId, standing: &Standing) -> Result<Receipt> {
        Ok(Receipt {
            dry_run: true,
            ..self.judged_receipt(id, &stage::rehearse(self.world(), &self.game, id, standing))?
        })
    }

    fn judged_receipt(&self, id: PlayerId, judged: &Judged) -> Result<Receipt> {
        let hidden = |order: &Order| match order {
            Order::Form { group, kind } => (!kind.is_visible()).then(|| group.clone()),
            Order::Move { group, .. }
            | Order::Hold { group: Some(group) }
            | Order::Recruit { group, .. }
            | Order::Transfer { group, .. } => {
                self.game[id].group(group).filter(|group| !group.kind.is_visible()).map(|group| group.name.clone())
            }
            _ => None,
        };
        let mut exposed: Vec<Name> = judged
            .lines
            .iter()
            .filter(|line| !line.private)
            .filter_map(|line| hidden(line.reading.as_ref().ok()?))
            .collect();
        exposed.sort();
        exposed.dedup();
        let (player, orders) = (self.game[id].name.clone(), OrdersView::of(judged));
        Ok(Receipt {
            player,
            turn: self.stage.turn,
            deadline: self.deadline_for(id)?,
            amended: false,
            dry_run: false,
            withdrawn: false,
            superseded: false,
            by_gm: false,
            dropped: Vec::new(),
            exposed,
            orders,
        })
    }

    /// The author always hears; the other side hears of what counted; the GM hears of a dispute.
    fn answer_battle(
        &self,
        log: &Log,
        author: PlayerId,
        battle: &Battle,
        submission: &Submission,
        label: &str,
    ) -> Result<()> {
        let mut dossier = log.dossier(self.world(), &self.game, battle, submission.id + 1);
        let refusal = dossier.refusal.take().filter(|refusal| refusal.submission == submission.id);
        let receipt = |reader: Option<PlayerId>| BattleReceipt {
            deadline: (self.stage.phase == Phase::Battles && !self.stage.closed).then_some(self.stage.deadline),
            author: (reader != Some(author)).then(|| self.game[author].name.clone()),
            for_gm: reader.is_none(),
            confirm: reader.and_then(|reader| dossier.to_confirm(battle, battle.role_of(reader)?)),
            ..BattleReceipt::of(self.world(), battle, dossier.view(&self.game, battle))
        };
        if let Some(refusal) = refusal {
            let refused = BattleReceipt {
                mistakes: refusal.mistakes,
                faults: refusal.faults,
                stale_code: refusal.stale_code,
                ..receipt(Some(author))
            };
            return self.write(label, self.recipient(author), "battle-receipt.txt", &refused);
        }
        for id in [battle.attacker.player, battle.defender.player] {
            self.write(
                &format!("{label} {}", self.game[id].name),
                self.recipient(id),
                "battle-receipt.txt",
                &receipt(Some(id)),
            )?;
        }
        if dossier.state() == BattleState::Disputed {
            self.write(&format!("{label} for the GM"), Recipient::Gm, "battle-receipt.txt", &receipt(None))?;
        }
        Ok(())
    }
}
