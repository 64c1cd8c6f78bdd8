//! A session on one forum: finding out which engine it runs, and staying logged in.

use std::sync::Arc;

use secrecy::{ExposeSecret, SecretString};
use url::Url;

use super::engine::{Engine, LoginRules};
use super::fault::Fault;
use super::form::{self, Form};
use super::http::Http;
use super::response::Response;
use super::settings::ForumConfig;
use super::site::Site;
use super::{page, recognition};
use crate::campaign::Campaign;
use crate::i18n::{Phrase, phrase};
use crate::store::records::RejectedLogin;
use crate::time::{Span, Time};
use crate::venues::login::Login;

pub struct Forum {
    pub(super) http: Http,
    pub(super) config: ForumConfig,
    pub(super) credentials: Option<(String, SecretString)>,
    site: Option<Arc<Site>>,
    /// Why the login was rejected. While this is set, the password is not sent again.
    pub(super) rejected: Option<Phrase>,
    /// The last new post or message, from which the forum's flood interval counts.
    pub(super) last_sent: Time,
}

impl Forum {
    pub fn new(config: &ForumConfig) -> Result<Self, Phrase> {
        let fetch = |login: &Login| login.password.fetch().map(|password| (login.username.clone(), password));
        let credentials = config.login.as_ref().map(fetch).transpose().map_err(|problem| problem.at("[forum]"))?;
        Ok(Self {
            http: Http::new(&config.thread, config.pause, config.proxy.as_ref())?,
            config: config.clone(),
            credentials,
            site: None,
            rejected: None,
            last_sent: Time::UNIX_EPOCH,
        })
    }

    fn login_tag(&self, campaign: &Campaign) -> Option<String> {
        let (name, password) = self.credentials.as_ref()?;
        Some(campaign.keys.tag(&format!("login\n{name}\n{}", password.expose_secret()), 16))
    }

    /// A password that the forum has rejected is not tried again, even after a restart.
    pub fn recall_rejection(&mut self, campaign: &Campaign) -> anyhow::Result<()> {
        let noted = campaign.store.read(|store| store.rejected_login())?;
        self.rejected =
            noted.filter(|login| Some(&login.tag) == self.login_tag(campaign).as_ref()).map(|login| login.why);
        Ok(())
    }

    /// Stores that this login was rejected, or that it was not.
    pub fn note_rejection(&self, campaign: &Campaign) -> anyhow::Result<()> {
        let login = self.login_tag(campaign).zip(self.rejected.clone()).map(|(tag, why)| RejectedLogin { tag, why });
        campaign.store.write(|store| store.set_rejected_login(login.as_ref()))
    }

    pub(super) fn flood_interval(&self) -> Span {
        let usual = self.engine().map_or(0, |engine| engine.flood_seconds);
        Span::from_secs(self.config.flood_seconds.unwrap_or(usual).into())
    }

    pub(super) fn post_limit(&self) -> usize {
        self.config.max_post_chars.or(self.engine().map(|engine| engine.max_post_chars)).unwrap_or(0)
    }

    /// Known after the first visit.
    pub fn engine(&self) -> Option<&Engine> {
        self.site.as_ref().map(|site| &site.engine)
    }

    /// If not, the GM pastes the posts in.
    pub fn may_post(&self) -> bool {
        !self.config.post_by_hand && self.credentials.is_some() && self.engine().is_some_and(Engine::can_post)
    }

    /// An account that is not to post is likely the GM's own, whose messages are not the daemon's to read.
    pub fn has_messages(&self) -> bool {
        self.config.messages && self.may_post() && self.engine().is_some_and(|engine| engine.messages.is_some())
    }

    pub async fn site(&mut self) -> Result<Arc<Site>, Fault> {
        if let Some(site) = &self.site {
            return Ok(site.clone());
        }
        let thread = self.config.thread.clone();
        let response = self.http.get(&thread).await?;
        let unknown = || Fault::Refused(phrase!("forum.unknown_engine", status = response.status.as_u16()));
        let engine = (self.config.engine.clone())
            .or_else(|| recognition::of_page(&response))
            .or_else(|| recognition::of_address(thread.as_str()))
            .ok_or_else(unknown)?;
        // The address may be that of one post; the page itself then names the thread.
        let addresses = [Some(thread), Some(response.url.clone()), page::read(&response, &engine).canonical];
        let site = addresses
            .iter()
            .flatten()
            .find_map(|address| Site::at(&engine, address))
            .ok_or_else(|| Fault::Refused(phrase!("forum.not_a_thread", engine = engine.name)))?;
        Ok(self.site.insert(site.into()).clone())
    }

    /// A page as a member sees it. A lapsed login gives no error, only the guests' view.
    pub async fn get(&mut self, url: &Url) -> Result<Response, Fault> {
        let site = self.site().await?;
        let response = self.http.get(url).await?;
        let Some(rules) = site.engine.login.as_ref().filter(|_| self.credentials.is_some()) else {
            return Ok(response);
        };
        let is_members = |response: &Response| rules.logged_in.is_in(&response.html);
        // An error page may lack the site's frame, and so the sign of a login.
        if is_members(&response)
            || (response.status.is_client_error() && is_members(&self.http.get(&site.first_page()?).await?))
        {
            return Ok(response);
        }
        self.log_in(&site, rules, &response).await?;
        let response = self.http.get(url).await?;
        if response.status.is_success() && !is_members(&response) {
            // Some forums turn a login down with a redirect, as to a password reminder or a second step.
            return Err(self.reject(phrase!("forum.still_a_guest")));
        }
        Ok(response)
    }

    /// The login to send, unless it has been rejected before.
    pub(super) fn login(&self) -> Result<(String, SecretString), Fault> {
        let why = || Fault::Login(self.rejected.clone().unwrap_or_else(|| phrase!("forum.no_username")));
        self.credentials.clone().filter(|_| self.rejected.is_none()).ok_or_else(why)
    }

    pub(super) fn reject(&mut self, why: Phrase) -> Fault {
        Fault::Login(self.rejected.insert(why).clone())
    }

    /// A forum may repeat the password in what it says of a login.
    pub(super) fn without_password(&self, said: Option<String>) -> Option<String> {
        let (_, password) = self.credentials.as_ref()?;
        Some(said?.replace(password.expose_secret(), "..."))
    }

    /// `guests` is the page that showed that the daemon is not logged in.
    async fn log_in(&mut self, site: &Site, rules: &LoginRules, guests: &Response) -> Result<(), Fault> {
        let (username, password) = self.login()?;
        let linked = || guests.link(rules.link.as_ref()?.attribute_in(&guests.html, "href")?);
        let address =
            self.config.login_url.clone().or_else(linked).map_or_else(|| site.address(&rules.page, ""), Ok)?;
        let page = self.http.get(&address).await?;
        let Some(mut form) = Form::find(&page, &rules.form) else {
            return Err(Fault::unavailable(phrase!(
                "forum.no_login_form",
                path = address.path(),
                status = page.status.as_u16()
            )));
        };
        if has_captcha(&page, rules) {
            return Err(Fault::Login(phrase!("forum.login_captcha", said = "")));
        }
        rules.fields.iter().for_each(|(name, value)| form.set(name, value));
        form.set(&rules.username, &username);
        form.set(&rules.password, password.expose_secret());
        form::wait_before_sending(rules.wait).await;
        let answer = self.http.submit(&form).await?;
        if let Some(why) = login_refusal(&answer, rules, |said| self.without_password(said)) {
            return Err(self.reject(why));
        }
        tracing::info!("logged in to the forum");
        Ok(())
    }
}

fn has_captcha(page: &Response, rules: &LoginRules) -> bool {
    rules.captcha.as_ref().is_some_and(|captcha| captcha.is_in(&page.html))
        || form::has_captcha(&page.html, &rules.form)
}

/// `censor` is applied to what the forum says.
pub(super) fn login_refusal(
    answer: &Response,
    rules: &LoginRules,
    censor: impl FnOnce(Option<String>) -> Option<String>,
) -> Option<Phrase> {
    let said = censor(rules.error.as_ref().and_then(|error| error.text_in(&answer.html)));
    let is_refused = answer.leads_to().is_none() && (said.is_some() || rules.form.is_in(&answer.html));
    is_refused.then(|| match has_captcha(answer, rules) {
        true => phrase!("forum.login_captcha", said),
        false => phrase!("forum.login_rejected", said),
    })
}
