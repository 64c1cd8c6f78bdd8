//! A password that the forum has rejected is not tried again, even after a restart.

use anyhow::Result;

use super::Host;
use crate::venues::forum::client::Forum;

impl Host {
    /// Why this very login was rejected before, if it was.
    pub fn rejected_login(&self, forum: &Forum) -> Result<Option<crate::i18n::Phrase>> {
        let noted: Option<(String, String)> = self.store.note("rejected login")?.flatten();
        Ok(noted
            .filter(|(tag, _)| self.login_tag(forum).as_ref() == Some(tag))
            .map(|(_, why)| crate::i18n::Phrase::verbatim(why)))
    }

    pub fn note_login(&self, forum: &Forum) -> Result<()> {
        self.store
            .set_note("rejected login", &self.login_tag(forum).zip(forum.rejected.as_ref().map(ToString::to_string)))
    }

    fn login_tag(&self, forum: &Forum) -> Option<String> {
        forum.login_tag(|login| self.tag(login, 16))
    }
}
