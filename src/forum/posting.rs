//! Replying to the thread, and editing the daemon's own post.

use super::client::Forum;
use super::engine::FormRules;
use super::form::{self, Form};
use super::http::Response;
use super::site::Site;
use super::{Fault, discourse};

#[derive(Debug, PartialEq)]
pub enum Sent {
    /// With the post's id, where the forum gives it.
    Posted(Option<String>),
    /// Saved, but hidden until a moderator approves it.
    Held,
}

#[derive(Default)]
pub struct Words<'a> {
    pub text: &'a str,
    /// The post to change; with none, a new one is made.
    pub edit: Option<&'a str>,
    /// A PNG. It is left out where the account may not attach one.
    pub picture: Option<&'a [u8]>,
}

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
        let (editing, rules) = (words.edit.is_some(), rules_of(&site, words.edit.is_some())?);
        let mut form = self.open_form(&site, rules, words.edit.unwrap_or_default()).await?;
        let attached = site.engine.picture.as_ref().zip(words.picture).filter(|(at, png)| form.attach(&at.field, png));
        let inline = attached.and_then(|(picture, _)| picture.inline.as_deref());
        form.set(&site.fill(&rules.text, ""), &under_the_title(words.text, inline));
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
        form::linger(rules.wait).await;
        Ok(form)
    }
}

fn rules_of(site: &Site, editing: bool) -> Result<&FormRules, Fault> {
    let (rules, verb) = if editing { (&site.engine.edit, "edit") } else { (&site.engine.reply, "reply") };
    rules.as_ref().ok_or_else(|| Fault::Refused(format!("turnwarden does not know how to {verb} on this forum")))
}

pub(super) fn under_the_title(text: &str, picture: Option<&str>) -> String {
    let (title, rest) = text.split_once('\n').unwrap_or((text, ""));
    picture.map_or_else(|| text.to_owned(), |picture| format!("{title}\n\n{picture}\n{rest}"))
}

pub(super) fn form_on(page: &Response, rules: &FormRules) -> Result<Form, Fault> {
    if form::has_captcha(&page.html, &rules.form) {
        return Err(Fault::Refused(
            "the form asks for a CAPTCHA, as some forums do until an account has a few posts".into(),
        ));
    }
    Form::find(page, &rules.form)
        .ok_or_else(|| refusal(page, rules, "the forum gives this account no form to write in"))
}

/// Most refusals come as a normal page.
pub(super) fn classify(answer: &Response, rules: &FormRules) -> Result<Sent, Fault> {
    match answer.leads_to().as_ref().map(url::Url::as_str) {
        Some(target) if rules.posted.0.is_match(target) => Ok(Sent::Posted(rules.posted.group(target))),
        Some(target) if rules.held.as_ref().is_some_and(|held| held.0.is_match(target)) => Ok(Sent::Held),
        Some(_) => Err(Fault::unavailable("the forum's answer does not say whether it took the text")),
        None => Err(refusal(answer, rules, "the forum did not take the text")),
    }
}

fn refusal(page: &Response, rules: &FormRules, what: &str) -> Fault {
    Fault::Refused(match rules.error.as_ref().and_then(|error| error.text_in(&page.html)) {
        Some(said) => format!("{what}. It says: {said}"),
        None => format!("{what} ({})", page.status),
    })
}
