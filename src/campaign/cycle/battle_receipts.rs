//! Where a battle's reporting stands, for its two sides and for the GM.

use anyhow::Result;

use crate::campaign::inputs::log::Log;
use crate::campaign::snapshot::{Snapshot, Transaction};
use crate::report::battle::{BattleReceipt, BattleState};
use crate::rules::battle::Battle;
use crate::rules::state::PlayerId;
use crate::stage::Phase;
use crate::store::records::{Label, Recipient, Submission};

pub const LAYOUT: &str = "battle-receipt.txt";

pub fn summary(snapshot: &Snapshot, log: &Log, battle: &Battle) -> BattleReceipt {
    let dossier = log.dossier(snapshot.world(), &snapshot.game, battle);
    BattleReceipt::of(snapshot.world(), battle, dossier.view(&snapshot.game, battle))
}

/// The author always hears. The other side hears of what counted, and the GM of a dispute.
pub fn answer(
    tx: &Transaction,
    log: &Log,
    author: PlayerId,
    battle: &Battle,
    submission: &Submission,
    label: &Label,
) -> Result<()> {
    let mut dossier = log.dossier_up_to(tx.world(), &tx.game, battle, Some(submission));
    let refusal = dossier.refusal.take().filter(|refusal| refusal.submission == submission.id);
    let receipt = |reader: Option<PlayerId>| BattleReceipt {
        deadline: (tx.stage.phase == Phase::Battles && !tx.stage.closed).then_some(tx.stage.deadline),
        author: (reader != Some(author)).then(|| tx.game[author].name.clone()),
        for_gm: reader.is_none(),
        confirm: reader.and_then(|reader| dossier.to_confirm(battle, battle.role_of(reader)?)),
        ..BattleReceipt::of(tx.world(), battle, dossier.view(&tx.game, battle))
    };
    if let Some(refusal) = refusal {
        let refused = BattleReceipt {
            mistakes: refusal.mistakes,
            faults: refusal.faults,
            stale_code: refusal.stale_code,
            ..receipt(Some(author))
        };
        return tx.outbox().write(label, tx.recipient(author), LAYOUT, &refused);
    }
    for id in [battle.attacker.player, battle.defender.player] {
        tx.outbox().write(&label.and(&tx.game[id].name), tx.recipient(id), LAYOUT, &receipt(Some(id)))?;
    }
    if dossier.state() == BattleState::Disputed {
        tx.outbox().write(&label.and("for the GM"), Recipient::Gm, LAYOUT, &receipt(None))?;
    }
    Ok(())
}
