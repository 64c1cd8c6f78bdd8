//! What has been spent today of each daily budget.

use anyhow::Result;

use super::connection::Writer;
use crate::time::Time;

impl Writer {
    /// Each purse is a name and its limit for a day. Nothing is spent unless all have room.
    pub fn spend(&self, purses: &[(&str, usize)], amount: usize, now: Time) -> Result<bool> {
        let day = now.strftime("%F").to_string();
        for (purse, limit) in purses {
            let sql = "SELECT amount FROM spending WHERE purse = ? AND day = ?";
            let spent: i64 = self.one(sql, (purse, &day), |row| row.get(0))?.unwrap_or(0);
            if spent as usize + amount > *limit {
                return Ok(false);
            }
        }
        let sql = "INSERT INTO spending VALUES (?1, ?2, ?3)
                   ON CONFLICT DO UPDATE SET amount = iif(day = ?2, amount, 0) + ?3, day = ?2";
        purses.iter().try_for_each(|(purse, _)| self.run(sql, (purse, &day, amount as i64)))?;
        Ok(true)
    }
}
