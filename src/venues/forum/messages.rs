//! The forum's private messages: reading the new ones, making room, and sending.

use super::client::Forum;
use super::engine::MessageRules;
use super::fault::Fault;
use super::form::Form;
use super::page::Page;
use super::paging::MAX_PAGES;
use super::response::Response;
use super::site::Site;
use super::words::{Words, place_picture};
use super::{posting, posts};
use crate::campaign::post::{Post, post_order};
use crate::i18n::phrase;
use crate::orders::subjects;

/// An inbox is trimmed to this many, which is under one page of every engine's list.
const KEPT: usize = 10;

#[derive(Default)]
pub struct Inbox {
    /// Oldest first.
    pub fresh: Vec<Post>,
    /// The ids on the first page, beyond the newest few.
    pub older: Vec<String>,
    /// Messages are being held back for want of room.
    pub is_full: bool,
}

fn rules_of(site: &Site) -> Result<&MessageRules, Fault> {
    site.engine.messages.as_ref().ok_or_else(|| Fault::Refused(phrase!("forum.no_messages")))
}

impl Forum {
    pub async fn read_messages(&mut self, is_known: impl Fn(&str) -> bool) -> Result<Inbox, Fault> {
        let site = self.site().await?;
        let rules = rules_of(&site)?;
        let release = |list: &Response| list.link(rules.release.as_ref()?.attribute_in(&list.html, "href")?);
        let mut list = self.get(&site.address(&rules.inbox, "")?).await?;
        if let Some(link) = release(&list) {
            self.get(&link).await?;
            list = self.get(&site.address(&rules.inbox, "")?).await?;
        }
        let listed = |list: &Response| {
            let mut ids = rules.listed.as_ref().map(|field| field.all_in(&list.html)).unwrap_or_default();
            ids.dedup();
            ids
        };
        let older = listed(&list).into_iter().skip(KEPT).filter(|_| rules.delete.is_some()).collect();
        let mut inbox = Inbox { fresh: Vec::new(), older, is_full: release(&list).is_some() };
        for pages_read in 1.. {
            if !rules.is_inbox.is_in(&list.html) {
                return Err(Fault::Refused(phrase!("forum.no_inbox", status = list.status.as_u16())));
            }
            let mut shown = if rules.page.is_none() { messages_on(&list, &site, rules) } else { Vec::new() };
            let mut caught_up = shown.iter().any(|message| is_known(&message.id));
            for id in listed(&list) {
                if !rules.conversations && is_known(&id) {
                    caught_up = true;
                    continue;
                }
                let messages = self.open(&site, rules, &id).await?;
                // Conversations are listed by their last word, so the rest have nothing new either.
                if rules.conversations && messages.iter().all(|message| is_known(&message.id)) {
                    caught_up = true;
                    break;
                }
                shown.extend(messages);
            }
            inbox.fresh.extend(shown.into_iter().filter(|message| !is_known(&message.id)));
            let next = rules.next.as_ref().and_then(|next| list.link(next.attribute_in(&list.html, "href")?));
            let Some(next) = next.filter(|next| !caught_up && *next != list.url) else { break };
            if pages_read >= MAX_PAGES {
                return Err(Fault::too_many_pages());
            }
            list = self.get(&next).await?;
        }
        inbox.fresh.sort_by(|one, other| post_order(&one.id).cmp(&post_order(&other.id)));
        inbox.fresh.dedup_by(|one, other| one.id == other.id);
        Ok(inbox)
    }

    async fn open(&mut self, site: &Site, rules: &MessageRules, id: &str) -> Result<Vec<Post>, Fault> {
        let address = site.address(rules.page.as_deref().unwrap_or_default(), id)?;
        if rules.conversations {
            let first = self.page(&address).await?;
            return self.walk(first, |page| page.next.clone()).await;
        }
        let page = self.get(&address).await?;
        // Earlier messages of the exchange may follow, and some engines give every message one id.
        let message = messages_on(&page, site, rules).into_iter().next().ok_or_else(|| Fault::no_posts(page.status))?;
        let subject = rules.subject.as_ref().and_then(|field| field.all_in(&page.html).into_iter().next());
        let subject = subject.unwrap_or_default();
        let body = subjects::with_confirmed_version(&subject, subjects::with_header(&subject, message.body));
        Ok(vec![Post { id: id.to_owned(), body, ..message }])
    }

    pub async fn delete_message(&mut self, id: &str) -> Result<(), Fault> {
        let site = self.site().await?;
        let rules = rules_of(&site)?;
        let (Some(template), Some(delete)) = (&rules.page, &rules.delete) else { return Ok(()) };
        let page = self.get(&site.address(template, id)?).await?;
        let link = delete.link.attribute_in(&page.html, "href").and_then(|href| page.link(href));
        let link = link.ok_or_else(|| Fault::Refused(phrase!("forum.may_not_delete")))?;
        for _ in 0..=u8::from(delete.twice) {
            // Its answer may lack the site's frame, which would look like a lapsed login.
            let question = self.http.get(&link).await?;
            if let Some(form) = delete.confirm.as_ref().and_then(|button| Form::of_button(&question, button)) {
                self.http.submit(&form).await?;
            }
        }
        Ok(())
    }

    /// `instead` takes the picture's place if that cannot be attached.
    pub async fn send_message(
        &mut self,
        account: &str,
        subject: &str,
        words: &Words<'_>,
        instead: Option<&str>,
    ) -> Result<(), Fault> {
        let site = self.site().await?;
        let rules = &rules_of(&site)?.send;
        let mut form = self.open_form(&site, rules, account).await?;
        rules.subject.iter().for_each(|field| form.set(field, subject));
        let attached = site.engine.picture.as_ref().zip(words.picture).filter(|(at, png)| form.attach(&at.field, png));
        let in_its_place = attached.map_or(instead, |(picture, _)| picture.inline.as_deref());
        form.set(&rules.text, &place_picture(words.text, words.opening, in_its_place));
        posting::classify(&self.http.submit(&form).await?, rules).map(drop)
    }
}

pub(super) fn messages_on(page: &Response, site: &Site, rules: &MessageRules) -> Vec<Post> {
    Page::of(posts::on_page(&page.html, rules.posts.as_ref().unwrap_or(&site.engine.posts))).posts
}
