//! Reads the part of the thread that the current turn needs.

use reqwest::StatusCode;
use std::collections::HashSet;
use url::Url;

use super::client::Forum;
use super::fault::Fault;
use super::page::{self, Page};
use super::paging::{IDLE_PAGES, MAX_PAGES, Reach};
use crate::campaign::post::{Post, post_order};
use crate::i18n::phrase;

pub struct Found {
    /// In the thread's order.
    pub posts: Vec<Post>,
    /// Not on their pages, nor at their own links.
    pub gone: Vec<String>,
}

impl Forum {
    pub async fn read(&mut self, reach: &Reach, wanted: impl Fn(&Post) -> bool) -> Result<Found, Fault> {
        let site = self.site().await?;
        let mut gone = Vec::new();
        let mut start = None;
        for anchor in reach.anchors.iter().filter(|_| site.engine.pages.of_post.is_some()) {
            start = self.page_of(anchor).await?;
            if start.is_some() {
                break;
            }
            gone.push(anchor.clone());
        }
        let mut posts = match start {
            Some(start) => self.walk(start, |page| page.next.clone()).await?,
            None if site.engine.api.is_some() => self.read_discourse(&site, reach, wanted).await?,
            None => self.read_backwards(reach, wanted).await?,
        };
        let seen: HashSet<String> = posts.iter().map(|post| post.id.clone()).chain(gone.iter().cloned()).collect();
        for missing in reach.known.iter().filter(|id| !seen.contains(*id)) {
            match self.page_of(missing).await? {
                Some(page) => posts.extend(page.posts.into_iter().filter(|post| post.id == *missing)),
                None => gone.push(missing.clone()),
            }
        }
        posts.sort_by(|one, other| post_order(&one.id).cmp(&post_order(&other.id)));
        posts.dedup_by(|one, other| one.id == other.id);
        Ok(Found { posts, gone })
    }

    async fn read_backwards(&mut self, reach: &Reach, wanted: impl Fn(&Post) -> bool) -> Result<Vec<Post>, Fault> {
        let site = self.site().await?;
        let mut page = self.page(&site.first_page()?).await?;
        if site.engine.pages.previous.is_none() {
            return self.walk(page, |page| page.next.clone()).await;
        }
        for _ in 0..MAX_PAGES {
            let Some(link) = page.next.as_ref().map(|next| page.last.as_ref().unwrap_or(next)) else { break };
            let farther = self.page(link).await?;
            if farther.posts.last().map(|post| post_order(&post.id))
                <= page.posts.last().map(|post| post_order(&post.id))
            {
                break;
            }
            page = farther;
        }
        let mut idle = 0;
        let onward = |page: &Page| {
            idle = if !reach.anchors.is_empty() || page.posts.iter().any(&wanted) { 0 } else { idle + 1 };
            page.previous
                .clone()
                .filter(|_| idle < IDLE_PAGES && !page.posts.iter().any(|post| reach.is_start(&post.id)))
        };
        self.walk(page, onward).await
    }

    pub(super) async fn walk(
        &mut self,
        mut page: Page,
        mut onward: impl FnMut(&Page) -> Option<Url>,
    ) -> Result<Vec<Post>, Fault> {
        let mut posts = Vec::new();
        let mut seen = HashSet::new();
        for _ in 0..MAX_PAGES {
            let link = onward(&page);
            let before = posts.len();
            posts.extend(page.posts.into_iter().filter(|post| seen.insert(post.id.clone())));
            // Past the end, a forum serves its first or last page again.
            let Some(link) = link.filter(|_| posts.len() > before) else { return Ok(posts) };
            page = self.page(&link).await?;
        }
        Err(Fault::unavailable(phrase!("forum.too_many_pages", limit = MAX_PAGES)))
    }

    /// A page with no posts is a fault, never an empty thread.
    pub(super) async fn page(&mut self, url: &Url) -> Result<Page, Fault> {
        let site = self.site().await?;
        let response = self.get(url).await?;
        let page = page::read(&response, &site.engine);
        if !response.status.is_success() || page.posts.is_empty() {
            return Err(Fault::no_posts(response.status));
        }
        Ok(page)
    }

    /// None if the post has been deleted or moved to another thread, or if the engine has no links to posts.
    async fn page_of(&mut self, post: &str) -> Result<Option<Page>, Fault> {
        let site = self.site().await?;
        let Some(template) = &site.engine.pages.of_post else { return Ok(None) };
        let response = self.get(&site.address(template, post)?).await?;
        let page = page::read(&response, &site.engine);
        if matches!(response.status, StatusCode::NOT_FOUND | StatusCode::GONE | StatusCode::FORBIDDEN) {
            return Ok(None);
        } else if page.posts.is_empty() {
            return Err(Fault::no_posts(response.status));
        }
        let ours = site.may_be_ours(page.canonical.as_ref().unwrap_or(&response.url));
        Ok((ours && page.posts.iter().any(|found| found.id == post)).then_some(page))
    }
}
