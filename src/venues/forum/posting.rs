//! Replying to the thread, and editing the daemon's own post.

use super::client::Forum;
use super::discourse;
use super::engine::FormRules;
use super::fault::Fault;
use super::form::{self, Form};
use super::response::Response;
use super::site::Site;
use super::words::{Sent, Words, place_picture};
use crate::i18n::phrase;

/// Ready to go. Until it is sent, nothing can have been posted.
pub enum Reply {
    Form { form: Box<Form>, editing: bool },
    Discourse(discourse::Request),
}

impl Forum {
    pub async fn prepare(&mut self, words: &Words<'_>) -> Result<Reply, Fault> {
        let site = self.site().await?;
        if site.engine.api.is_some() {
            return self.prepare_discourse(&site, words).await.map(Reply::Discourse);
        }
        let editing = words.edit.is_some();
        let rules = rules_of(&site, words.edit.is_some())?;
        let mut form = self.open_form(&site, rules, words.edit.unwrap_or_default()).await?;
        let attached = site.engine.picture.as_ref().zip(words.picture).filter(|(at, png)| form.attach(&at.field, png));
        let inline = attached.and_then(|(picture, _)| picture.inline.as_deref());
        form.set(&site.fill(&rules.text, ""), &place_picture(words.text, words.opening, inline));
        Ok(Reply::Form { form: Box::new(form), editing })
    }

    /// After any fault the post may exist all the same, so the caller looks for it before trying again.
    pub async fn send(&mut self, reply: Reply) -> Result<Sent, Fault> {
        let site = self.site().await?;
        match reply {
            Reply::Form { form, editing } => classify(&self.http.submit(&form).await?, rules_of(&site, editing)?),
            Reply::Discourse(request) => self.send_discourse(request).await,
        }
    }

    /// With everything filled in but the words.
    pub(super) async fn open_form(&mut self, site: &Site, rules: &FormRules, id: &str) -> Result<Form, Fault> {
        let page = self.get(&site.address(&rules.page, id)?).await?;
        let mut form = form_on(&page, rules)?;
        rules.omit.iter().for_each(|name| form.remove(&site.fill(name, id)));
        rules.fields.iter().for_each(|(name, value)| form.set(&site.fill(name, id), &site.fill(value, id)));
        form::wait_before_sending(rules.wait).await;
        Ok(form)
    }
}

fn rules_of(site: &Site, editing: bool) -> Result<&FormRules, Fault> {
    let rules = if editing { &site.engine.edit } else { &site.engine.reply };
    rules.as_ref().ok_or_else(|| Fault::Refused(phrase!("forum.cannot_write", editing)))
}

pub(super) fn form_on(page: &Response, rules: &FormRules) -> Result<Form, Fault> {
    if form::has_captcha(&page.html, &rules.form) {
        return Err(Fault::Refused(phrase!("forum.form_captcha")));
    }
    let refusal = || phrase!("forum.no_form", said = complaint(page, rules), status = page.status.as_u16());
    Form::find(page, &rules.form).ok_or_else(|| Fault::Refused(refusal()))
}

/// Most refusals come as a normal page.
pub(super) fn classify(answer: &Response, rules: &FormRules) -> Result<Sent, Fault> {
    match answer.leads_to().as_ref().map(url::Url::as_str) {
        Some(target) if rules.posted.0.is_match(target) => Ok(Sent::Posted(rules.posted.group(target))),
        Some(target) if rules.held.as_ref().is_some_and(|held| held.0.is_match(target)) => Ok(Sent::Held),
        Some(_) => Err(Fault::unavailable(phrase!("forum.unclear"))),
        None => Err(Fault::Refused(phrase!(
            "forum.not_taken",
            said = complaint(answer, rules),
            status = answer.status.as_u16()
        ))),
    }
}

fn complaint(page: &Response, rules: &FormRules) -> Option<String> {
    rules.error.as_ref()?.text_in(&page.html)
}
