//! Every version of every post that has been seen, and the posts that the daemon has tried to make.

use anyhow::Result;
use rusqlite::Row;

use super::records::{Posting, Time};
use super::{Json, Store, json};
use crate::orders::body::Body;
use crate::venues::forum::{Post, Reach};

const ANCHORS: u32 = 5;

fn posting(row: &Row) -> rusqlite::Result<Posting> {
    Ok(Posting {
        reference: row.get(0)?,
        sent_at: row.get(1)?,
        landed: row.get(2)?,
        post: row.get(3)?,
        text: row.get(4)?,
        seen: row.get(5)?,
    })
}

/// Everything here is about the thread that the campaign is in now.
impl Store {
    /// Its number, from 1, and what [`crate::venues::forum::site::Site::identity`] gave for it.
    pub fn thread(&self) -> Result<(u32, String)> {
        let last =
            self.one("SELECT id, identity FROM threads ORDER BY id DESC", [], |row| Ok((row.get(0)?, row.get(1)?)))?;
        Ok(last.unwrap_or_default())
    }

    pub fn add_thread(&self, identity: &str) -> Result<()> {
        self.insert("INSERT INTO threads VALUES (NULL, ?)", [identity]).map(drop)
    }

    /// Keeps the post's text if it is new, and returns the time from which that text counts.
    pub fn see_post(&self, post: &Post, seen_at: Time) -> Result<Time> {
        let sql = "SELECT v.body, v.counts_at, p.gone FROM post_versions v JOIN posts p ON (p.thread, p.id) = (v.thread, v.post)
                   WHERE (v.thread, v.post) = (?, ?) ORDER BY v.id DESC";
        let thread = self.thread()?.0;
        let earlier = self.one(sql, (thread, &post.id), |row| Ok((json::<Body>(row, 0)?, row.get(1)?, row.get(2)?)))?;
        let counts_at = match earlier {
            Some((body, counts_at, false)) if body == post.body => return Ok(counts_at),
            // An edit has no time of its own that can be trusted.
            Some(_) => seen_at,
            None => post.time.map_or(seen_at, |time| time.min(seen_at)),
        };
        self.run(
            "INSERT INTO posts VALUES (?, ?, ?, ?, ?, 0) ON CONFLICT DO UPDATE SET gone = 0",
            (thread, &post.id, &post.author_id, &post.author, counts_at),
        )?;
        self.run(
            "INSERT INTO post_versions VALUES (NULL, ?, ?, ?, ?, ?)",
            (thread, &post.id, seen_at, counts_at, Json(&post.body)),
        )?;
        Ok(counts_at)
    }

    pub fn lose_post(&self, id: &str) -> Result<()> {
        self.run("UPDATE posts SET gone = 1 WHERE thread = ? AND id = ?", (self.thread()?.0, id)).map(drop)
    }

    /// The turn begins after the last post from before `since`, or failing that at the first post known.
    pub fn reach(&self, since: Time) -> Result<Reach> {
        let earlier = "SELECT id FROM posts WHERE thread = ? AND NOT gone AND counts_at <= ? ORDER BY length(id) DESC, id DESC LIMIT ?";
        let later = "SELECT id FROM posts WHERE thread = ? AND NOT gone AND counts_at > ? ORDER BY length(id), id";
        let thread = self.thread()?.0;
        let mut anchors: Vec<String> = self.all(earlier, (thread, since, ANCHORS), |row| row.get(0))?;
        let known: Vec<String> = self.all(later, (thread, since), |row| row.get(0))?;
        if anchors.is_empty() {
            anchors.extend(known.iter().take(ANCHORS as usize).cloned());
        }
        Ok(Reach { anchors, known })
    }

    pub fn posting(&self, reference: &str) -> Result<Option<Posting>> {
        self.one("SELECT * FROM postings WHERE reference = ?", [reference], posting)
    }

    /// Not yet found in the thread as everyone sees it, or found nowhere but taken on the GM's word.
    pub fn unconfirmed_postings(&self) -> Result<Vec<Posting>> {
        let sql = "SELECT * FROM postings WHERE thread = ? AND (post IS NULL OR NOT seen) ORDER BY rowid";
        self.all(sql, [self.thread()?.0], posting)
    }

    /// More than one, where the forum has joined the daemon's posts.
    pub fn postings_in(&self, post: &str) -> Result<Vec<Posting>> {
        self.all(
            "SELECT * FROM postings WHERE thread = ? AND post = ? ORDER BY rowid",
            (self.thread()?.0, post),
            posting,
        )
    }

    pub fn save_posting(&self, posting: &Posting) -> Result<()> {
        let Posting { reference, sent_at, landed, post, text, seen } = posting;
        let sql = "INSERT INTO postings VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7)
                   ON CONFLICT DO UPDATE SET sent_at = ?2, landed = ?3, post = ?4, text = ?5, seen = ?6, thread = ?7";
        self.run(sql, (reference, sent_at, landed, post, text, seen, self.thread()?.0)).map(drop)
    }
}
