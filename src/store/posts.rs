//! Every version of every post that has been seen.

use anyhow::Result;

use super::records::Time;
use super::{Json, Store, json};
use crate::forum::{Post, Reach};
use crate::orders::body::Body;

const ANCHORS: u32 = 5;

impl Store {
    /// Keeps the post's text if it is new, and returns the time from which that text counts.
    pub fn see_post(&self, post: &Post, seen_at: Time) -> Result<Time> {
        let sql = "SELECT v.body, v.counts_at, p.gone FROM post_versions v JOIN posts p ON p.id = v.post WHERE v.post = ? ORDER BY v.id DESC";
        let counts_at =
            match self.one(sql, [&post.id], |row| Ok((json::<Body>(row, 0)?, row.get(1)?, row.get::<_, bool>(2)?)))? {
                Some((body, counts_at, false)) if body == post.body => return Ok(counts_at),
                // An edit has no time of its own that can be trusted.
                Some(_) => seen_at,
                None => post.time.map_or(seen_at, |time| time.min(seen_at)),
            };
        self.run(
            "INSERT INTO posts VALUES (?, ?, ?, ?, 0) ON CONFLICT DO UPDATE SET gone = 0",
            (&post.id, &post.author_id, &post.author, counts_at),
        )?;
        self.run(
            "INSERT INTO post_versions VALUES (NULL, ?, ?, ?, ?)",
            (&post.id, seen_at, counts_at, Json(&post.body)),
        )?;
        Ok(counts_at)
    }

    pub fn lose_post(&self, id: &str) -> Result<()> {
        self.run("UPDATE posts SET gone = 1 WHERE id = ?", [id]).map(drop)
    }

    /// The turn begins after the last post from before `since`, or failing that at the first post known.
    pub fn reach(&self, since: Time) -> Result<Reach> {
        let earlier =
            "SELECT id FROM posts WHERE NOT gone AND counts_at <= ? ORDER BY length(id) DESC, id DESC LIMIT ?";
        let mut anchors: Vec<String> = self.all(earlier, (since, ANCHORS), |row| row.get(0))?;
        let known: Vec<String> = self.all(
            "SELECT id FROM posts WHERE NOT gone AND counts_at > ? ORDER BY length(id), id",
            [since],
            |row| row.get(0),
        )?;
        if anchors.is_empty() {
            anchors.extend(known.iter().take(ANCHORS as usize).cloned());
        }
        Ok(Reach { anchors, known })
    }
}
