//! Every version of every post that has been seen, and the posts that the daemon has tried to make.
//!
//! All of it is about the thread that the campaign is in now.

use std::collections::BTreeMap;

use anyhow::Result;
use rusqlite::Row;

use super::columns::{At, Columns, Packed};
use super::connection::{Reader, Writer};
use super::records::{Posting, Thread};
use crate::orders::body::Body;
use crate::time::Time;

const CURRENT: &str = "(SELECT max(id) FROM threads)";

fn posting(row: &Row) -> rusqlite::Result<Posting> {
    Ok(Posting {
        reference: row.get("reference")?,
        sent_at: row.time("sent_at")?,
        landed: row.get("landed")?,
        post: row.get("post")?,
        text: row.packed("text")?,
        seen: row.get("seen")?,
    })
}

/// A post as it was last seen.
pub struct Version {
    pub body: Body,
    pub counts_at: Time,
    pub is_gone: bool,
}

impl Reader {
    /// Each account that has posted in the present thread, and its name, the latest last.
    pub fn posters(&self) -> Result<Vec<(String, String)>> {
        let sql = "SELECT author_id, author, max(counts_at) AS latest FROM posts
                   WHERE author_id NOT NULL AND thread = (SELECT max(id) FROM threads) GROUP BY author_id ORDER BY latest";
        self.all(sql, [], |row| Ok((row.get(0)?, row.get(1)?)))
    }

    /// Each account that has posted in the thread or written privately, and its nick.
    pub fn known_accounts(&self) -> Result<BTreeMap<String, String>> {
        let senders = self.senders_of_messages()?.into_iter().filter_map(|(_, one)| Some((one.account?, one.name)));
        Ok(senders.chain(self.posters()?).collect())
    }

    pub fn name_of_poster(&self, account: &str) -> Result<Option<String>> {
        let sql = "SELECT author FROM posts WHERE author_id = ? AND thread = (SELECT max(id) FROM threads)
                   ORDER BY counts_at DESC";
        self.one(sql, [account], |row| row.get(0))
    }

    pub fn thread(&self) -> Result<Thread> {
        let read = |row: &Row| Ok(Thread { number: row.get("id")?, identity: row.get("identity")? });
        Ok(self.one("SELECT * FROM threads ORDER BY id DESC", [], read)?.unwrap_or_default())
    }

    pub fn last_version(&self, post: &str) -> Result<Option<Version>> {
        let sql = format!(
            "SELECT body, v.counts_at, gone FROM post_versions v JOIN posts p ON (p.thread, p.id) = (v.thread, v.post)
             WHERE v.thread = {CURRENT} AND v.post = ? ORDER BY v.id DESC"
        );
        self.one(&sql, [post], |row| {
            Ok(Version { body: row.packed("body")?, counts_at: row.time("counts_at")?, is_gone: row.get("gone")? })
        })
    }

    /// The ids of the last few posts from up to `time`, the latest first.
    pub fn posts_until(&self, time: Time, count: u32) -> Result<Vec<String>> {
        let sql = format!(
            "SELECT id FROM posts WHERE thread = {CURRENT} AND NOT gone AND counts_at <= ?
             ORDER BY length(id) DESC, id DESC LIMIT ?"
        );
        self.all(&sql, (At(time), count), |row| row.get(0))
    }

    pub fn posts_since(&self, time: Time) -> Result<Vec<String>> {
        let sql = format!(
            "SELECT id FROM posts WHERE thread = {CURRENT} AND NOT gone AND counts_at > ? ORDER BY length(id), id"
        );
        self.all(&sql, [At(time)], |row| row.get(0))
    }

    pub fn posting(&self, reference: &str) -> Result<Option<Posting>> {
        self.one("SELECT * FROM postings WHERE reference = ?", [reference], posting)
    }

    /// Not yet found in the thread as everyone sees it, or found nowhere but taken on the GM's word.
    pub fn unconfirmed_postings(&self) -> Result<Vec<Posting>> {
        let sql =
            format!("SELECT * FROM postings WHERE thread = {CURRENT} AND (post IS NULL OR NOT seen) ORDER BY rowid");
        self.all(&sql, [], posting)
    }

    /// More than one, where the daemon's posts have been joined.
    pub fn postings_in(&self, post: &str) -> Result<Vec<Posting>> {
        self.all(
            &format!("SELECT * FROM postings WHERE thread = {CURRENT} AND post = ? ORDER BY rowid"),
            [post],
            posting,
        )
    }
}

impl Writer {
    pub fn add_thread(&self, identity: &str) -> Result<()> {
        self.run("INSERT INTO threads VALUES (NULL, ?)", [identity])
    }

    /// `author` is an account's id, if it has one, and its name.
    pub fn add_version(
        &self,
        post: &str,
        author: (Option<&str>, &str),
        body: &Body,
        seen_at: Time,
        counts_at: Time,
    ) -> Result<()> {
        let sql = format!("INSERT INTO posts VALUES ({CURRENT}, ?, ?, ?, ?, 0) ON CONFLICT DO UPDATE SET gone = 0");
        self.run(&sql, (post, author.0, author.1, At(counts_at)))?;
        let sql = format!("INSERT INTO post_versions VALUES (NULL, {CURRENT}, ?, ?, ?, ?)");
        self.run(&sql, (post, At(seen_at), At(counts_at), Packed(body)))
    }

    pub fn mark_gone(&self, post: &str) -> Result<()> {
        self.run(&format!("UPDATE posts SET gone = 1 WHERE thread = {CURRENT} AND id = ?"), [post])
    }

    pub fn save_posting(&self, posting: &Posting) -> Result<()> {
        let Posting { reference, sent_at, landed, post, text, seen } = posting;
        let sql = "INSERT INTO postings VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7)
                   ON CONFLICT DO UPDATE SET sent_at = ?2, landed = ?3, post = ?4, text = ?5, seen = ?6, thread = ?7";
        self.run(sql, (reference, At(*sent_at), landed, post, Packed(text), seen, self.thread()?.number))
    }
}
