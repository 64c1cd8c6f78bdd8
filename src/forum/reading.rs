//! Reads the part of the thread that the current turn needs.

use std::collections::HashSet;

use reqwest::StatusCode;
use url::Url;

use super::client::Forum;
use super::page::{self, Page};
use super::{Fault, Post, post_order};

/// A turn longer than this is taken for a fault in the paging.
const MAX_PAGES: usize = 500;
/// With nothing to start from, the thread is read backwards until this many pages in a row hold nothing wanted.
const IDLE_PAGES: usize = 2;

/// Where to start, and what to account for.
#[derive(Default)]
pub struct Reach {
    /// Posts to start from, the best first. A later one is used if an earlier has been deleted.
    pub anchors: Vec<String>,
    /// Posts of this turn that were there last time.
    pub known: Vec<String>,
}

pub struct Snapshot {
    /// In the thread's order.
    pub posts: Vec<Post>,
    /// Not on their pages, nor at their own links.
    pub gone: Vec<String>,
}

impl Forum {
    pub async fn read(&mut self, reach: &Reach, wanted: impl Fn(&Post) -> bool) -> Result<Snapshot, Fault> {
        let (mut gone, mut start) = (Vec::new(), None);
        for anchor in &reach.anchors {
            start = self.page_of(anchor).await?;
            if start.is_some() {
                break;
            }
            gone.push(anchor.clone());
        }
        let mut posts = match start {
            Some(start) => self.walk(start, |page| page.next.clone()).await?,
            None => self.read_backwards(|post| wanted(post) || reach.known.contains(&post.id)).await?,
        };
        let seen: HashSet<String> = posts.iter().map(|post| post.id.clone()).chain(gone.iter().cloned()).collect();
        for missing in reach.known.iter().filter(|id| !seen.contains(*id)) {
            match self.page_of(missing).await? {
                Some((_, page)) => posts.extend(page.posts.into_iter().filter(|post| post.id == *missing)),
                None => gone.push(missing.clone()),
            }
        }
        posts.sort_by(|one, other| post_order(&one.id).cmp(&post_order(&other.id)));
        posts.dedup_by(|one, other| one.id == other.id);
        Ok(Snapshot { posts, gone })
    }

    async fn read_backwards(&mut self, wanted: impl Fn(&Post) -> bool) -> Result<Vec<Post>, Fault> {
        let site = self.site().await?;
        let (mut url, mut page) = self.page(&site.address(&site.engine.pages.first, "")?).await?;
        for _ in 0..MAX_PAGES {
            let Some(link) = page.next.clone().map(|next| page.last.clone().unwrap_or(next)) else { break };
            let (farther_url, farther) = self.page(&join(&url, &link)?).await?;
            if farther.posts == page.posts {
                break;
            }
            (url, page) = (farther_url, farther);
        }
        let mut idle = 0;
        let onward = |page: &Page| {
            idle = if page.posts.iter().any(&wanted) { 0 } else { idle + 1 };
            page.previous.clone().filter(|_| idle < IDLE_PAGES)
        };
        self.walk((url, page), onward).await
    }

    async fn walk(
        &mut self,
        (mut url, mut page): (Url, Page),
        mut onward: impl FnMut(&Page) -> Option<String>,
    ) -> Result<Vec<Post>, Fault> {
        let (mut posts, mut seen) = (Vec::new(), HashSet::new());
        for _ in 0..MAX_PAGES {
            let link = onward(&page);
            let before = posts.len();
            posts.extend(page.posts.into_iter().filter(|post| seen.insert(post.id.clone())));
            // Past the end, a forum serves its first or last page again.
            let Some(link) = link.filter(|_| posts.len() > before) else { return Ok(posts) };
            (url, page) = self.page(&join(&url, &link)?).await?;
        }
        Err(Fault::unavailable(format!("this turn runs to over {MAX_PAGES} pages")))
    }

    /// A page with no posts is a fault, never an empty thread.
    async fn page(&mut self, url: &Url) -> Result<(Url, Page), Fault> {
        let (status, url, page) = self.fetch(url).await?;
        if !status.is_success() || page.posts.is_empty() {
            return Err(no_posts(status));
        }
        Ok((url, page))
    }

    /// None if the post has been deleted, or moved to another thread.
    async fn page_of(&mut self, post: &str) -> Result<Option<(Url, Page)>, Fault> {
        let site = self.site().await?;
        let (status, url, page) = self.fetch(&site.address(&site.engine.pages.of_post, post)?).await?;
        if matches!(status, StatusCode::NOT_FOUND | StatusCode::GONE | StatusCode::FORBIDDEN) {
            return Ok(None);
        } else if page.posts.is_empty() {
            return Err(no_posts(status));
        }
        let ours = site.may_be_ours(page.canonical.as_deref().unwrap_or(url.as_str()));
        Ok((ours && page.posts.iter().any(|found| found.id == post)).then_some((url, page)))
    }

    async fn fetch(&mut self, url: &Url) -> Result<(StatusCode, Url, Page), Fault> {
        let site = self.site().await?;
        let response = self.get(url).await?;
        let page = page::read(&response.html, &site.engine);
        Ok((response.status, response.url, page))
    }
}

fn no_posts(status: StatusCode) -> Fault {
    Fault::unavailable(format!(
        "the thread's page ({status}) has no posts that can be read. It may be gone, closed to this account, or behind a check for robots"
    ))
}

fn join(base: &Url, link: &str) -> Result<Url, Fault> {
    base.join(link).map_err(|_| Fault::unavailable("a link to another page of the thread is broken"))
}
