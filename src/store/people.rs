//! How each player is known and reached.

use anyhow::Result;

use super::columns::{Columns, Json};
use super::connection::{Reader, Writer};
use super::records::{Claim, IdleRun};
use crate::files::campaign::Contact;
use crate::rules::state::ArmyId;

/// With no player, the GM is meant.
fn key(player: Option<&ArmyId>) -> &str {
    player.map_or("", ArmyId::key)
}

impl Reader {
    pub fn contacts(&self) -> Result<Vec<Contact>> {
        self.all("SELECT contact FROM contacts WHERE NOT in_file ORDER BY rowid", [], |row| row.json("contact"))
    }

    /// It is blank for a player of whom nothing is known.
    pub fn contact(&self, player: &ArmyId) -> Result<Contact> {
        let sql = "SELECT contact FROM contacts WHERE player = ? AND in_file = 0";
        let found = self.one(sql, [player.key()], |row| row.json("contact"))?;
        Ok(found.unwrap_or(Contact {
            player: player.clone(),
            account: None,
            email: None,
            language: None,
            writes_in: None,
            nick: None,
        }))
    }

    /// As the campaign file had them at the last start.
    pub fn contacts_in_file(&self) -> Result<Vec<Contact>> {
        self.all("SELECT contact FROM contacts WHERE in_file ORDER BY rowid", [], |row| row.json("contact"))
    }

    /// 0 until the holder's secrets are first revoked.
    pub fn salt(&self, holder: Option<&ArmyId>) -> Result<u64> {
        Ok(self.one("SELECT salt FROM salts WHERE holder = ?", [key(holder)], |row| row.json("salt"))?.unwrap_or(0))
    }

    /// The latest is last.
    pub fn claims_of(&self, account: &str) -> Result<Vec<Claim>> {
        self.all("SELECT claim FROM address_claims WHERE account = ? ORDER BY id", [account], |row| row.json("claim"))
    }

    /// Each account whose latest claim is of this address, in lower case.
    pub fn claimants_of(&self, email: &str) -> Result<Vec<(String, Claim)>> {
        let sql = "SELECT account, claim FROM address_claims WHERE lower(claim ->> 'email') = ?
                   AND id IN (SELECT max(id) FROM address_claims GROUP BY account) ORDER BY id";
        self.all(sql, [email], |row| Ok((row.get("account")?, row.json("claim")?)))
    }

    pub fn idle_run(&self, sender: Option<&ArmyId>) -> Result<IdleRun> {
        let found = self.one("SELECT run FROM idle_runs WHERE sender = ?", [key(sender)], |row| row.json("run"))?;
        Ok(found.unwrap_or_default())
    }
}

impl Writer {
    /// Any other player who had its account loses it.
    pub fn save_contact(&self, contact: &Contact) -> Result<()> {
        let sql = "UPDATE contacts SET contact = json_set(contact, '$.account', NULL)
                   WHERE NOT in_file AND contact ->> 'account' = ?";
        self.run(sql, [&contact.account])?;
        self.run("INSERT OR REPLACE INTO contacts VALUES (?, 0, ?)", (contact.player.key(), Json(contact)))
    }

    pub fn remove_contact(&self, player: &ArmyId) -> Result<()> {
        self.run("DELETE FROM contacts WHERE player = ? AND NOT in_file", [player.key()])
    }

    pub fn set_contacts_in_file(&self, contacts: &[Contact]) -> Result<()> {
        self.run("DELETE FROM contacts WHERE in_file", [])?;
        contacts
            .iter()
            .try_for_each(|one| self.run("INSERT INTO contacts VALUES (?, 1, ?)", (one.player.key(), Json(one))))
    }

    pub fn set_salt(&self, holder: Option<&ArmyId>, salt: u64) -> Result<()> {
        self.run("INSERT OR REPLACE INTO salts VALUES (?, ?)", (key(holder), Json(salt)))
    }

    pub fn add_claim(&self, account: &str, claim: &Claim) -> Result<()> {
        self.run("INSERT INTO address_claims VALUES (NULL, ?, ?)", (account, Json(claim)))
    }

    pub fn update_last_claim(&self, account: &str, claim: &Claim) -> Result<()> {
        let sql =
            "UPDATE address_claims SET claim = ? WHERE id = (SELECT max(id) FROM address_claims WHERE account = ?)";
        self.run(sql, (Json(claim), account))
    }

    pub fn save_idle_run(&self, sender: Option<&ArmyId>, run: &IdleRun) -> Result<()> {
        self.run("INSERT OR REPLACE INTO idle_runs VALUES (?, ?)", (key(sender), Json(run)))
    }

    /// A restore does not change who the players are, or bring a revoked link back.
    pub fn take_people_from(&self, other: &Reader) -> Result<()> {
        self.take_members_from(other)?;
        let own = self.contacts()?;
        let mut present = other.contacts()?;
        present.retain(|contact| own.iter().any(|one| one.player == contact.player));
        present.iter().try_for_each(|contact| self.save_contact(contact))?;
        self.set_contacts_in_file(&other.contacts_in_file()?)?;
        let pairs = |sql| other.all(sql, [], |row| <(String, String)>::try_from(row));
        // Those that only this one has are kept: the other may be the older, after a restore of the wrong backup.
        for salt in pairs("SELECT holder, salt FROM salts")? {
            self.run("INSERT OR REPLACE INTO salts VALUES (?, ?)", salt)?;
        }
        let claims = pairs("SELECT account, claim FROM address_claims ORDER BY id")?;
        for (account, _) in &claims {
            self.run("DELETE FROM address_claims WHERE account = ?", [account])?;
        }
        for claim in claims {
            self.run("INSERT INTO address_claims VALUES (NULL, ?, ?)", claim)?;
        }
        Ok(())
    }
}
