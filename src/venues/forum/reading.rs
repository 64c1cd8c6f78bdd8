//! Reads the part of the thread that the current turn needs.

use reqwest::StatusCode;
use std::collections::HashSet;
use url::Url;

use super::client::Forum;
use super::fault::Fault;
use super::page::{self, Page};
use super::paging::{IDLE_PAGES, MAX_PAGES, Reach};
use super::site::Site;
use crate::campaign::post::{Flaw, Post, post_order};
use crate::i18n::phrase;

pub struct Found {
    /// In the thread's order.
    pub posts: Vec<Post>,
    /// Not on their pages, nor at their own links.
    pub gone: Vec<String>,
}

fn newest(posts: &[Post]) -> Option<(usize, &str)> {
    posts.iter().map(|post| post_order(&post.id)).max()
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
            None => self.read_from_the_end(&site, reach, &wanted).await?,
        };
        let seen: HashSet<&String> = posts.iter().map(|post| &post.id).chain(&gone).collect();
        let missing: Vec<&String> = reach.known.iter().filter(|id| !seen.contains(id)).collect();
        if site.engine.pages.of_post.is_none() && !missing.is_empty() {
            // A deletion in mid-read moves a post to a page that has been passed.
            posts.extend(self.read_from_the_end(&site, reach, &wanted).await?);
        }
        for id in missing {
            posts.extend(self.page_of(id).await?.into_iter().flat_map(|page| page.posts).filter(|post| post.id == *id));
            gone.push(id.clone());
        }
        posts.sort_by(|one, other| post_order(&one.id).cmp(&post_order(&other.id)));
        posts.dedup_by(|one, other| one.id == other.id);
        gone.retain(|id| posts.binary_search_by(|post| post_order(&post.id).cmp(&post_order(id))).is_err());
        if posts.iter().all(|post| post.author_id.is_none())
            && posts.iter().any(|post| post.flaw == Some(Flaw::NoAuthor))
        {
            return Err(Fault::Unreadable(phrase!("forum.no_authors")));
        }
        Ok(Found { posts, gone })
    }

    async fn read_from_the_end(
        &mut self,
        site: &Site,
        reach: &Reach,
        wanted: &impl Fn(&Post) -> bool,
    ) -> Result<Vec<Post>, Fault> {
        if site.engine.api.is_some() {
            self.read_discourse(site, reach, wanted).await
        } else if site.newest_posts(0).is_some() {
            self.read_newest_first(site, reach, wanted).await
        } else {
            self.read_backwards(site, reach, wanted).await
        }
    }

    async fn read_backwards(
        &mut self,
        site: &Site,
        reach: &Reach,
        wanted: &impl Fn(&Post) -> bool,
    ) -> Result<Vec<Post>, Fault> {
        let mut page = self.page(&site.first_page()?).await?;
        if site.engine.pages.previous.is_none() {
            return self.walk(page, |page| page.next.clone()).await;
        }
        let mut has_left_the_first = false;
        for _ in 0..MAX_PAGES {
            let Some(next) = page.next.clone() else { break };
            let mut farther = self.page(page.last.as_ref().unwrap_or(&next)).await?;
            if newest(&farther.posts) <= newest(&page.posts) && page.last.as_ref().is_some_and(|last| *last != next) {
                farther = self.page(&next).await?;
            }
            if newest(&farther.posts) <= newest(&page.posts) {
                break;
            }
            (page, has_left_the_first) = (farther, true);
        }
        if has_left_the_first && page.previous.is_none() {
            // This theme has no way back.
            let first = self.page(&site.first_page()?).await?;
            return self.walk(first, |page| page.next.clone()).await;
        }
        let mut idle = 0;
        let onward = |page: &Page| {
            // The thread's first post may be repeated at the top of every page, so the top one tells nothing.
            let own = page.posts.get(1..).unwrap_or_default();
            idle = if !reach.anchors.is_empty() || page.posts.iter().any(wanted) { 0 } else { idle + 1 };
            page.previous.clone().filter(|_| idle < IDLE_PAGES && !own.iter().any(|post| reach.is_start(&post.id)))
        };
        self.walk(page, onward).await
    }

    async fn read_newest_first(
        &mut self,
        site: &Site,
        reach: &Reach,
        wanted: &impl Fn(&Post) -> bool,
    ) -> Result<Vec<Post>, Fault> {
        let mut posts: Vec<Post> = Vec::new();
        for _ in 0..MAX_PAGES {
            let older = self.newest_posts(site, posts.len()).await?;
            let oldest = |posts: &[Post]| posts.last().map(|post| post.id.clone());
            if older.is_empty() {
                return if posts.is_empty() { Err(Fault::no_posts(StatusCode::OK)) } else { Ok(posts) };
            } else if oldest(&older) == oldest(&posts) {
                return Err(Fault::unavailable(phrase!("forum.no_older_posts", count = posts.len())));
            }
            let is_far_enough = match reach.anchors.is_empty() {
                true => !older.iter().any(wanted),
                false => older.last().is_some_and(|post| reach.is_start(&post.id)),
            };
            posts.extend(older);
            if is_far_enough {
                return Ok(posts);
            }
        }
        Err(Fault::too_many_pages())
    }

    /// Newest first.
    async fn newest_posts(&mut self, site: &Site, skip: usize) -> Result<Vec<Post>, Fault> {
        let (Some(rules), Some(address)) = (&site.engine.json, site.newest_posts(skip)) else { return Ok(Vec::new()) };
        let response = self.get(&address?).await?;
        let Some(posts) = rules.posts_in(&response, &site.engine.posts).filter(|_| response.status.is_success()) else {
            let refused = |said: String| Fault::unavailable(phrase!("forum.api_refuses", said));
            return Err(rules.complaint(&response).map_or(Fault::no_posts(response.status), refused));
        };
        if !posts.is_sorted_by(|one, other| post_order(&one.id) >= post_order(&other.id)) {
            return Err(Fault::Unreadable(phrase!("forum.not_newest_first")));
        }
        Ok(Page::of(posts).checked()?.posts)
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
        Err(Fault::too_many_pages())
    }

    /// A page with no posts is a fault, never an empty thread.
    pub(super) async fn page(&mut self, url: &Url) -> Result<Page, Fault> {
        let site = self.site().await?;
        let response = self.get(url).await?;
        let page = page::read(&response, &site.engine).checked()?;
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
        let page = page::read(&response, &site.engine).checked()?;
        let says_so = site.engine.pages.no_such_post.as_ref().is_some_and(|sign| sign.is_in(&response.html));
        if matches!(response.status, StatusCode::NOT_FOUND | StatusCode::GONE | StatusCode::FORBIDDEN) {
            return Ok(None);
        } else if page.posts.is_empty() && says_so {
            // The same sort of page says that the whole forum is closed for repairs.
            return self.page(&site.first_page()?).await.map(|_| None);
        } else if page.posts.is_empty() {
            return Err(Fault::no_posts(response.status));
        }
        let ours = site.may_be_ours(page.canonical.as_ref().unwrap_or(&response.url));
        Ok((ours && page.posts.iter().any(|found| found.id == post)).then_some(page))
    }
}
