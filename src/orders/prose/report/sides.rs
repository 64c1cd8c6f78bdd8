//! Which unit on the sheet an item names, when both sides may have one of that name.

use super::Reader;
use super::clauses::Clause;
use super::items::{Fighter, Item, Sense, What};
use crate::orders::mistake::Mistake;
use crate::orders::prose::cues::Cue;
use crate::rules::battle::Role;

impl Reader {
    /// Whose losses are being told.
    pub(super) fn likely_side(&self) -> Option<Role> {
        self.last.side.or(self.section.and_then(|section| section.side))
    }

    /// A name that both sides have is settled by the other unit, or by whose losses are being told.
    pub(super) fn victim_and_killer(
        &self,
        clause: &Clause,
        victim: usize,
        killer: Option<usize>,
        is_active: bool,
    ) -> Result<(Fighter, Option<Fighter>), Mistake> {
        let Some(killer) = killer else {
            let doer =
                || clause.items.iter().find_map(Item::side).or(self.last.killer.as_ref().map(|killer| killer.role));
            let side = if is_active { doer().map(Role::other) } else { self.likely_side() };
            return Ok((self.fighter(clause, victim, side)?, None));
        };
        let sure_killer = self.fighter(clause, killer, None).ok();
        let side = sure_killer.map(|killer| killer.role.other()).or(self.likely_side().filter(|_| !is_active));
        let victim = self.fighter(clause, victim, side)?;
        let killer = self.fighter(clause, killer, Some(victim.role.other()))?;
        if killer.role == victim.role { Err(clause.unclear()) } else { Ok((victim, Some(killer))) }
    }

    pub(super) fn fighter(&self, clause: &Clause, at: usize, likely: Option<Role>) -> Result<Fighter, Mistake> {
        let What::Unit(mention) = &clause.items[at].what else { return Err(Mistake::NotAReportLine) };
        let owner =
            at.checked_sub(1).and_then(|before| clause.items[before].side()).filter(|_| !clause.has(Sense::Killed));
        // «Его байкеры уничтожены»
        let is_theirs =
            at == 1 && Cue::Possessive.is(clause.word(0)) && clause.is_uninflected(at) && !clause.has(Sense::Killed);
        let owner = owner.or(self.author.filter(|_| is_theirs).map(Role::other));
        let on_side = mention.best(|fighter| Some(fighter).filter(|fighter| Some(fighter.role) == owner.or(likely)));
        let found = if on_side.is_empty() { mention.best(Some) } else { on_side };
        match found[..] {
            [fighter] => Ok(fighter.clone()),
            [one, other] if one.role != other.role => Err(Mistake::OnBothSides {
                choices: found.iter().map(|one| format!("{} {}", self.players[one.role as usize], one.name)).collect(),
            }),
            _ => Err(Mistake::WhichName {
                typed: clause.text.typed(clause.items[at].words.clone()),
                choices: found.iter().map(|fighter| fighter.name.clone()).collect(),
            }),
        }
    }
}
