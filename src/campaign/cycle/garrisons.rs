//! Sends the garrisons' battle sheets to whoever plays them.

use anyhow::Result;
use serde_json::json;

use crate::campaign::snapshot::Transaction;
use crate::report::player::BattleSheet;
use crate::stage::Phase;
use crate::store::records::{Label, Recipient};

pub fn send_sheets(tx: &Transaction, label: &Label, to: &Recipient) -> Result<()> {
    let is_open = tx.stage.phase == Phase::Battles && !tx.is_over();
    for battle in tx.game.battles.iter().filter(|battle| is_open && battle.garrison().is_some()) {
        let view = json!({ "b": BattleSheet::of(tx.world(), &tx.game, battle), "deadline": tx.stage.deadline });
        tx.outbox().write(&label.and("sheet").and(&battle.number), to.clone(), "garrison.txt", &view)?;
    }
    Ok(())
}
