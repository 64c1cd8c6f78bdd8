//! How each channel is faring, the troubles that hold, and what is known of the running daemon.

use anyhow::Result;

use super::columns::{At, Columns, Json};
use super::connection::{Reader, Writer};
use super::records::{Channel, ChannelState, RejectedLogin, Trouble};
use crate::time::Time;

impl Reader {
    pub fn channel(&self, channel: Channel) -> Result<ChannelState> {
        let state = self.one("SELECT * FROM channels WHERE channel = ?", [Json(channel)], |row| {
            Ok(ChannelState {
                in_use: row.get("in_use")?,
                by_hand: row.get("by_hand")?,
                read_at: row.optional_time("read_at")?,
                bookmark: row.json("bookmark")?,
            })
        });
        Ok(state?.unwrap_or_default())
    }

    pub fn troubles(&self) -> Result<Vec<Trouble>> {
        self.all("SELECT * FROM troubles ORDER BY topic, player", [], |row| {
            Ok(Trouble {
                topic: row.json("topic")?,
                player: row.json("player")?,
                since: row.time("since")?,
                detail: row.json("detail")?,
                told: row.get("told")?,
            })
        })
    }

    /// The port on which the daemon that ran last could be woken.
    pub fn bell(&self) -> Result<Option<u16>> {
        self.only("SELECT bell FROM daemon", [], |row| row.get(0))
    }

    /// The address at which it served the web pages.
    pub fn console(&self) -> Result<Option<String>> {
        self.only("SELECT console FROM daemon", [], |row| row.get(0))
    }

    pub fn read_asked_at(&self) -> Result<Option<Time>> {
        self.only("SELECT read_asked_at FROM daemon", [], |row| row.optional_time("read_asked_at"))
    }

    pub fn logouts(&self) -> Result<i64> {
        self.only("SELECT logouts FROM daemon", [], |row| row.get(0))
    }

    pub fn rejected_login(&self) -> Result<Option<RejectedLogin>> {
        self.only("SELECT rejected_login FROM daemon", [], |row| row.json("rejected_login"))
    }
}

impl Writer {
    pub fn save_channel(&self, channel: Channel, state: &ChannelState) -> Result<()> {
        let ChannelState { in_use, by_hand, read_at, bookmark } = state;
        let values = (Json(channel), in_use, by_hand, read_at.map(At), Json(bookmark));
        self.run("INSERT OR REPLACE INTO channels VALUES (?, ?, ?, ?, ?)", values)
    }

    pub fn save_trouble(&self, Trouble { topic, player, since, detail, told }: &Trouble) -> Result<()> {
        let values = (Json(topic), Json(player), At(*since), Json(detail), told);
        self.run("INSERT OR REPLACE INTO troubles VALUES (?, ?, ?, ?, ?)", values)
    }

    pub fn remove_trouble(&self, trouble: &Trouble) -> Result<()> {
        self.run("DELETE FROM troubles WHERE topic = ? AND player = ?", (Json(trouble.topic), Json(&trouble.player)))
    }

    pub fn set_bell(&self, port: Option<u16>) -> Result<()> {
        self.run("UPDATE daemon SET bell = ?", [port])
    }

    pub fn set_console(&self, address: Option<&str>) -> Result<()> {
        self.run("UPDATE daemon SET console = ?", [address])
    }

    pub fn set_rejected_login(&self, login: Option<&RejectedLogin>) -> Result<()> {
        self.run("UPDATE daemon SET rejected_login = ?", [login.map(Json)])
    }

    pub fn ask_for_a_read(&self, now: Time) -> Result<()> {
        self.run("UPDATE daemon SET read_asked_at = ?", [At(now)])
    }

    pub fn set_logouts(&self, count: i64) -> Result<()> {
        self.run("UPDATE daemon SET logouts = ?", [count])
    }

    /// A restore does not change which program is running, or what it has found out.
    pub fn take_daemon_from(&self, other: &Reader) -> Result<()> {
        self.set_bell(other.bell()?)?;
        self.set_logouts(other.logouts()?)?;
        self.set_console(other.console()?.as_deref())?;
        self.set_rejected_login(other.rejected_login()?.as_ref())
    }
}
