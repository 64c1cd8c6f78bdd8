//! Taking back an army's joining, before it has been announced. Its application then waits again.

use super::outcome::{Failure, Refusal};
use crate::campaign::people::applications;
use crate::campaign::people::replies;
use crate::campaign::snapshot::Transaction;
use crate::report::notice::Notice;
use crate::rules::state::Player;
use crate::store::records::{Action, Entry, Label, Logged, Reason, Recipient};

/// `joining` is the line of the log that let the army in.
pub fn withdraw(tx: &Transaction, joining: i64, army: &Player, reason: &Reason) -> Result<(), Failure> {
    let log = tx.log()?;
    let id = tx.play(&tx.inputs()?).game.find_army(&army.army_id());
    let mut later = log.actions.iter().filter(|one| one.id > joining);
    // A change names an army by its place in the list, which would now be another's.
    let depends_on_it = |one: &&Logged| match &one.action {
        Action::Decree { decree, .. } => id.is_some() && decree.last_player() >= id,
        _ => false,
    };
    if let Some(one) = later.clone().rfind(depends_on_it) {
        return Err(Refusal::UndoFirst { number: one.id, entry: one.entry.clone() }.into());
    }
    tx.store.remove_contact(&army.army_id())?;
    tx.store.drop_letters_to(&Recipient::Player(army.army_id()))?;
    let Some(accepted @ Logged { action: Action::Application { submission, .. }, .. }) = later.next() else {
        return Ok(());
    };
    record_undo(tx, accepted, reason)?;
    if let Some(application) = applications::waiting(tx)?.iter().find(|one| one.receipt.number == *submission) {
        let words = tx.campaign.texts.say(
            application.language,
            "notice",
            &Notice::Withdrawn { nick: application.nick.clone() },
        );
        let label = Label::notice("withdrawn").and(joining);
        replies::reply(tx, application, &label, words.map_err(anyhow::Error::from)?)?;
    }
    Ok(())
}

pub fn record_undo(tx: &Transaction, Logged { id, entry, .. }: &Logged, reason: &Reason) -> anyhow::Result<i64> {
    tx.record(&Action::Undo { action: *id }, &Entry::Undone { number: *id, entry: entry.clone().into() }, reason)
}
