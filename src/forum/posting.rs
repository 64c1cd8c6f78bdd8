//! Replying to the thread, and editing the daemon's own post.

use std::time::Duration;

use super::Fault;
use super::client::Forum;
use super::engine::ReplyRules;
use super::form::Form;
use super::http::Response;

#[derive(Debug, PartialEq)]
pub enum Sent {
    /// With the post's id, where the forum gives it.
    Posted(Option<String>),
    /// Saved, but hidden until a moderator approves it.
    Held,
}

/// A filled-in form. Until it is sent, nothing can have been posted.
pub struct Reply(Form);

impl Forum {
    /// `edit` names the post to change; with none, a new one is made.
    pub async fn prepare(&mut self, text: &str, edit: Option<&str>) -> Result<Reply, Fault> {
        let site = self.site().await?;
        let rules = &site.engine.reply;
        let template = if edit.is_some() { rules.edit_page.as_ref() } else { Some(&rules.page) };
        let template = template.ok_or_else(|| Fault::Refused("this forum's posts cannot be edited".into()))?;
        let page = self.get(&site.address(template, edit.unwrap_or_default())?).await?;
        let mut form = Form::find(&page, &rules.form)
            .ok_or_else(|| refusal(&page, rules, "the forum gives this account no form to post with"))?;
        rules.omit.iter().for_each(|name| form.remove(name));
        rules.fields.iter().for_each(|(name, value)| form.set(name, value));
        form.set(&rules.text, text);
        tokio::time::sleep(Duration::from_secs_f64(rules.wait)).await;
        Ok(Reply(form))
    }

    /// After any fault the post may exist all the same, so the caller looks for it before trying again.
    pub async fn send(&mut self, reply: Reply) -> Result<Sent, Fault> {
        let site = self.site().await?;
        classify(&self.http.submit(&reply.0).await?, &site.engine.reply)
    }
}

/// Most refusals come as a normal page.
pub(super) fn classify(answer: &Response, rules: &ReplyRules) -> Result<Sent, Fault> {
    match answer.redirect.as_ref().map(|target| rules.posted.find(target.as_str())) {
        Some(Some(id)) => Ok(Sent::Posted(Some(id))),
        Some(None) => Err(Fault::unavailable("the forum answered the post with a redirect that names no post")),
        None if rules.held.as_ref().is_some_and(|held| held.is_in(&answer.html)) => Ok(Sent::Held),
        None => Err(refusal(answer, rules, "the forum did not take the post")),
    }
}

fn refusal(page: &Response, rules: &ReplyRules, what: &str) -> Fault {
    Fault::Refused(match rules.error.text_in(&page.html) {
        Some(said) => format!("{what}. It says: {said}"),
        None => format!("{what} ({})", page.status),
    })
}
