//! Going back to an earlier stage, to play it anew.

use anyhow::{Context, Result};

use super::{Desk, acknowledge, log};
use crate::report::notice::Notice;
use crate::stage::Phase;
use crate::store::records::{Action, Stage};

impl Desk<'_> {
    /// The first turn whose orders going back would void, if any could have been sent yet.
    fn voided_turn(&self, target: &Stage) -> Option<u32> {
        Some(target.turn + 1 + u32::from(target.phase == Phase::Battles)).filter(|&turn| turn <= self.turn_to_order())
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
        if let Some(voided) = self.voided_turn(&target) {
            warning += &format!(" Orders for turn {voided} and later must be sent again.");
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
        let (key_hash, voided_turn) = (key.commitment(), self.voided_turn(&target));
        let notice = Notice::RolledBack { turn, phase, deadline, key_hash, voided_turn, reason: reason.to_owned() };
        self.stop_catching_up()?;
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
