//! Those who take part beside the players and the GM, and what players tell of their armies.

use anyhow::Result;

use super::columns::{Columns, Json};
use super::connection::{Reader, Writer};
use super::records::{Member, Story};
use crate::rules::name::Name;
use crate::rules::state::ArmyId;

impl Reader {
    pub fn members(&self) -> Result<Vec<Member>> {
        self.all("SELECT member FROM members ORDER BY nick", [], |row| row.json("member"))
    }

    pub fn member(&self, nick: &Name) -> Result<Option<Member>> {
        self.one("SELECT member FROM members WHERE nick = ?", [nick.key()], |row| row.json("member"))
    }

    pub fn story_of(&self, army: &ArmyId) -> Result<Story> {
        let found = self.one("SELECT story FROM stories WHERE army = ?", [army.key()], |row| row.json("story"))?;
        Ok(found.unwrap_or_default())
    }
}

impl Writer {
    pub fn save_member(&self, member: &Member) -> Result<()> {
        self.run("INSERT OR REPLACE INTO members VALUES (?, ?)", (member.nick.key(), Json(member)))
    }

    pub fn remove_member(&self, nick: &Name) -> Result<()> {
        self.run("DELETE FROM members WHERE nick = ?", [nick.key()])
    }

    pub fn save_story(&self, army: &ArmyId, story: &Story) -> Result<()> {
        self.run("INSERT OR REPLACE INTO stories VALUES (?, ?)", (army.key(), Json(story)))
    }

    /// A restore lets nobody back in, and shows no story that has been taken back.
    pub(super) fn take_members_from(&self, other: &Reader) -> Result<()> {
        self.run("DELETE FROM members", [])?;
        other.members()?.iter().try_for_each(|member| self.save_member(member))?;
        let stories = other.all("SELECT army, story FROM stories", [], |row| <(String, String)>::try_from(row))?;
        stories.into_iter().try_for_each(|story| self.run("INSERT OR REPLACE INTO stories VALUES (?, ?)", story))
    }
}
