//! The GM's powers. Each is logged with its reason.

use anyhow::{Context, Result, anyhow, bail, ensure};

use super::Desk;
use crate::orders::battle;
use crate::report::notice::{BattleReceipt, Notice, Receipt};
use crate::rules::battle::{Battle, Ruling};
use crate::rules::decree::Decree;
use crate::rules::map::Place;
use crate::rules::name::Name;
use crate::rules::state::{Game, PlayerId};
use crate::stage::{self, Phase};
use crate::store::records::{Action, Logged, Submission, Time};

impl Desk<'_> {
    pub(super) fn record(&self, action: &Action, summary: &str, reason: &str) -> Result<i64> {
        self.store.add_action(self.stage.id, self.now, action, summary, reason)
    }

    pub(super) fn check_running(&self) -> Result<()> {
        ensure!(!self.is_over(), "the campaign is over");
        Ok(())
    }

    /// Throws the draft away and reopens the stage. Its dice stay the same.
    pub fn reject(&mut self, until: Option<Time>, reason: &str) -> Result<()> {
        let draft = self.waiting_draft()?.context("no draft is waiting, so there is nothing to reject")?;
        let until = until.map_or_else(|| self.next_deadline(self.stage.phase), Ok)?;
        ensure!(until > self.now, "that time has passed. Name a later one");
        self.record(&Action::Noted, &format!("rejected draft {}", draft.code), reason)?;
        self.move_deadline(until, reason)
    }

    /// A time that has come closes the stage at the next read. A later one reopens it, if it had closed.
    pub fn move_deadline(&mut self, to: Time, reason: &str) -> Result<()> {
        self.check_running()?;
        ensure!(
            !self.host.is_signing_up()?,
            "there is no deadline during the sign-up. Open the first turn with `turnwarden start`"
        );
        self.check_unpaused()?;
        let waiting = self.waiting_draft()?;
        ensure!(to > self.now || waiting.is_none(), "a draft is waiting already. Read it with `turnwarden draft`");
        let late: Vec<Submission> = self.log()?.late_changes().into_iter().cloned().collect();
        if let Some(draft) = &waiting {
            self.discard(draft, "rejected")?;
        }
        // A deadline that has passed stays where it was, lest late changes come to count.
        if to > self.now || self.stage.deadline > self.now {
            (self.stage.deadline, self.stage.closed) = (to.max(self.now), false);
        }
        if to <= self.now {
            self.end_grace()?;
        }
        self.store.save_timing(&self.stage)?;
        self.store.set_note("deadline moved", &self.now)?;
        let moved = format!("moved the deadline to {}", self.host.config.rhythm.zone.show(to));
        let action = self.record(&Action::Noted, if to > self.now { &moved } else { "closed the stage" }, reason)?;
        if to > self.now {
            let notice = Notice::DeadlineMoved {
                turn: self.stage.turn,
                phase: self.stage.phase,
                deadline: to,
                reopened: waiting.is_some(),
            };
            self.proclaim_now(&format!("deadline {action}"), &notice)?;
            for submission in &late {
                self.answer_accepted(&format!("receipt {} after {action}", submission.id), submission)?;
            }
        }
        Ok(())
    }

    pub fn accept_late(&mut self, id: i64, reason: &str) -> Result<()> {
        let log = self.log()?;
        let late = log.late_changes().into_iter().find(|one| one.id == id && self.stage.phase == Phase::Orders);
        let late =
            late.with_context(|| format!("there is no late change {id} in this turn. `turnwarden status` lists them"))?;
        let action = self.record(
            &Action::AcceptLate { submission: id },
            &format!("accepted a late change from {}", late.sender.name),
            reason,
        )?;
        self.answer_accepted(&format!("receipt {id} after {action}"), late)
    }

    /// The game that a change made now would be checked against: the draft's, if one is waiting.
    pub fn latest_game(&self) -> Result<Game> {
        Ok(self.waiting_draft()?.map_or_else(|| self.game.clone(), |draft| draft.content.game))
    }

    /// While a draft waits, a change is to its result; before that, to the state that the stage starts from.
    pub fn decree(&mut self, decree: Decree, summary: &str, reason: &str) -> Result<()> {
        self.check_running()?;
        let at_the_end = match decree {
            Decree::Award { .. } | Decree::Retire { .. } => true,
            Decree::Join { .. } => self.stage.phase == Phase::Battles,
            _ => false,
        };
        let after = at_the_end || self.waiting_draft()?.is_some();
        let mut inputs = self.log()?.inputs(self.world(), &self.game);
        let known = self.play(&inputs).objections;
        if after { &mut inputs.after } else { &mut inputs.before }.push(decree.clone());
        let objections = self.play(&inputs).objections;
        if objections.len() > known.len() {
            bail!(crate::i18n::Phrase::of(
                "objection",
                &objections.iter().find(|objection| !known.contains(objection)).or(objections.last())
            ));
        }
        self.amend(&Action::Decree { decree, after }, summary, reason)
    }

    /// Makes a change to the game, and sends a new receipt to each player whose orders now fare differently.
    fn amend(&mut self, action: &Action, summary: &str, reason: &str) -> Result<()> {
        let verdicts = |desk: &Self| -> Result<Vec<_>> {
            let inputs = desk.log()?.inputs(desk.world(), &desk.game);
            let judged =
                |(&id, standing)| (id, stage::rehearse(desk.world(), &desk.game, id, standing).account.verdicts);
            Ok(inputs.orders.iter().map(judged).collect())
        };
        let (before, number) = (verdicts(self)?, self.record(action, summary, reason)?);
        self.reload()?;
        for (id, _) in verdicts(self)?.into_iter().filter(|after| !before.contains(after)) {
            let receipt = Receipt { amended: true, ..self.receipt(&self.log()?, id, &[])? };
            self.write(
                &format!("receipt after {number} {}", self.game[id].name),
                self.recipient(id),
                "receipt.txt",
                &receipt,
            )?;
        }
        Ok(())
    }

    pub fn battle(&self, typed: &str) -> Result<&Battle> {
        battle::find(self.world(), &self.game, typed).ok_or_else(|| match self.game.battles.as_slice() {
            [] => anyhow!("no battle is open"),
            open => anyhow!(
                "there is no battle \"{typed}\". The open ones are: {}",
                open.iter().map(|battle| battle.number.as_str()).collect::<Vec<_>>().join(", ")
            ),
        })
    }

    pub fn dossier(&self, battle: &Battle) -> Result<super::dossier::Dossier> {
        Ok(self.log()?.dossier(self.world(), &self.game, battle, i64::MAX))
    }

    /// The GM's account of where a battle stands.
    pub fn battle_receipt(&self, battle: &Battle) -> Result<BattleReceipt> {
        Ok(BattleReceipt::of(self.world(), battle, self.dossier(battle)?.view(&self.game, battle)))
    }

    pub fn rule(&self, battle: &Battle, ruling: Ruling, summary: &str, reason: &str) -> Result<()> {
        ensure!(
            self.stage.phase == Phase::Battles,
            "battle {} was carried over. Rule on it once this turn's movement is published",
            battle.number
        );
        self.record(
            &Action::Rule { battle: battle.number.clone(), ruling },
            &format!("battle {}: {summary}", battle.number),
            reason,
        )
        .map(drop)
    }

    /// Where a group goes if it has to retreat in this aftermath.
    pub fn direct_retreat(&self, player: PlayerId, group: Name, place: Place, reason: &str) -> Result<()> {
        let fights = self.stage.phase == Phase::Battles
            && self.game.battles.iter().any(|battle| battle.involves(player, &group));
        ensure!(fights, "{} has no group \"{group}\" in a battle that is being settled", self.game[player].name);
        let summary = format!("{group} retreats to {}", self.host.map.name(place));
        self.record(&Action::Retreat { player, group, place }, &summary, reason).map(drop)
    }

    pub fn story(&self) -> Result<String> {
        Ok(self.log()?.story().to_owned())
    }

    pub fn tell_story(&self, text: String, reason: &str) -> Result<()> {
        self.check_running()?;
        self.record(&Action::Story { text }, "set the story of the results post", reason).map(drop)
    }

    /// The current stage's changes that can be taken back.
    pub fn undoable(&self) -> Result<Vec<Logged>> {
        let undoable = |logged: &Logged| match &logged.action {
            Action::Decree { decree, .. } => !matches!(decree, Decree::Join { .. }),
            Action::Rule { .. } | Action::Retreat { .. } | Action::AcceptLate { .. } | Action::Story { .. } => true,
            _ => false,
        };
        Ok(self.log()?.actions.into_iter().filter(undoable).collect())
    }

    pub fn undo(&mut self, id: i64, reason: &str) -> Result<()> {
        let logged = self.undoable()?.into_iter().find(|logged| logged.id == id);
        let logged = logged.with_context(|| {
            format!("action {id} is not a change to the current stage that can be undone. See `turnwarden log`")
        })?;
        self.amend(&Action::Undo { action: id }, &format!("undid action {id} ({})", logged.summary), reason)
    }

    /// A player's orders as they stand, if orders are being taken.
    pub fn standing_receipt(&self, id: PlayerId) -> Result<Option<Receipt>> {
        (self.stage.phase == Phase::Orders).then(|| self.receipt(&self.log()?, id, &[])).transpose()
    }
}
