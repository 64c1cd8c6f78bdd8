//! One reminder before each deadline, to those who still owe orders or a battle's result.

use anyhow::Result;

use super::Desk;
use crate::report::notice::Notice;
use crate::rules::battle::Role;
use crate::stage::Phase;
use crate::store::records::Recipient;

impl Desk<'_> {
    pub(super) fn remind(&self) -> Result<()> {
        // The end of a grace period is no deadline for the others.
        let Some(deadline) = self.host.deadline()?.map(|_| self.stage.deadline) else { return Ok(()) };
        let (from, occasion) = (deadline - self.host.config.rhythm.remind, format!("{} {deadline}", self.stage.id));
        // Nobody needs reminding of a deadline that was only just announced.
        let announced = self.store.note("deadline moved")?.unwrap_or(self.stage.opened_at).max(self.stage.opened_at);
        if !(from..deadline).contains(&self.now)
            || announced >= from
            || self.store.note("reminded")?.as_ref() == Some(&occasion)
        {
            return Ok(());
        }
        self.store.set_note("reminded", &occasion)?;
        let log = self.log()?;
        if self.stage.phase == Phase::Orders {
            let (orders, notice) = (log.orders(i64::MAX), Notice::OrdersReminder { turn: self.stage.turn, deadline });
            let mut silent = self.active_players().map(|(_, name)| name).filter(|name| !orders.contains_key(name));
            return silent.try_for_each(|name| {
                self.notify(&format!("reminder {occasion} {name}"), Recipient::Player(name), &notice)
            });
        }
        for battle in &self.game.battles {
            let dossier = log.dossier(self.world(), &self.game, battle, i64::MAX);
            for role in Role::BOTH.into_iter().filter(|_| dossier.ruling().is_none()) {
                let (name, number) = (self.game[battle.side(role).player].name.clone(), battle.number.clone());
                let label = format!("reminder {occasion} {number} {name}");
                let notice = Notice::BattleReminder {
                    number,
                    place: self.host.map.name(battle.place),
                    deadline,
                    confirm: dossier.to_confirm(battle, role),
                };
                self.notify(&label, Recipient::Player(name), &notice)?;
            }
        }
        Ok(())
    }
}
