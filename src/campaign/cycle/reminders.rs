//! One reminder before each deadline, to those who still owe orders or a battle's result.

use anyhow::Result;

use crate::campaign::snapshot::Transaction;
use crate::report::notice::Notice;
use crate::rules::battle::Role;
use crate::stage::Phase;
use crate::store::records::{Label, Stage};

pub fn remind(tx: &mut Transaction) -> Result<()> {
    // The end of a grace period is no deadline for the others, so it is the stage's own that counts.
    let Stage { deadline, opened_at, reminded_of, .. } = tx.stage;
    let from = deadline - tx.campaign.settings.rhythm.remind;
    // Nobody needs reminding of a deadline that was only just announced.
    let announced = tx.progress.deadline_moved_at.map_or(opened_at, |moved| moved.max(opened_at));
    let is_time = (from..deadline).contains(&tx.now) && announced < from && reminded_of != Some(deadline);
    if !is_time || tx.stage.closes_at(&tx.progress).is_none() {
        return Ok(());
    }
    tx.update_stage(|stage| stage.reminded_of = Some(deadline))?;
    let log = tx.log()?;
    let label = Label::notice("reminder").and(tx.stage.id).and(deadline);
    if tx.stage.phase == Phase::Orders {
        let orders = log.orders();
        let notice = Notice::OrdersReminder { turn: tx.stage.turn, deadline };
        let mut silent = tx.active_players().filter(|(_, army)| !orders.contains_key(army));
        return silent.try_for_each(|(id, army)| tx.outbox().notify(&label.and(army), tx.recipient(id), &notice));
    }
    for battle in &tx.game.battles {
        let dossier = log.dossier(tx.world(), &tx.game, battle);
        for role in Role::BOTH.into_iter().filter(|_| dossier.ruling().is_none()) {
            let id = battle.side(role).player;
            let notice = Notice::BattleReminder {
                number: battle.number.clone(),
                place: tx.campaign.map.name(battle.place),
                deadline,
                confirm: dossier.to_confirm(battle, role),
            };
            tx.outbox().notify(&label.and(&battle.number).and(&tx.game[id].name), tx.recipient(id), &notice)?;
        }
    }
    Ok(())
}
