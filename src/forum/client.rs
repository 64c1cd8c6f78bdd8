//! A session on one forum: which engine it runs, where its thread is, and staying logged in.

use std::time::Duration;

use secrecy::{ExposeSecret, SecretString};
use url::Url;

use super::engine::Engine;
use super::form::Form;
use super::http::{Http, Response};
use super::{Fault, page};
use crate::setup::config::ForumConfig;

pub struct Forum {
    pub(super) http: Http,
    config: ForumConfig,
    credentials: Option<(String, SecretString)>,
    site: Option<std::rc::Rc<Site>>,
    /// Why the login was rejected. While this is set, the password is not sent again.
    pub rejected: Option<String>,
}

/// What the first visit finds out.
pub struct Site {
    pub engine: Engine,
    /// The named parts of the thread's address.
    parts: Vec<(String, String)>,
}

impl Site {
    fn at(engine: &Engine, address: &str) -> Option<Self> {
        let captures = engine.thread.0.captures(address)?;
        let parts = engine
            .thread
            .0
            .capture_names()
            .flatten()
            .filter_map(|name| Some((name.to_owned(), captures.name(name)?.as_str().to_owned())));
        Some(Self { parts: parts.collect(), engine: engine.clone() })
    }

    pub(super) fn address(&self, template: &str, post: &str) -> Result<Url, Fault> {
        let filled = self
            .parts
            .iter()
            .fold(template.replace("{post}", post), |text, (name, value)| text.replace(&format!("{{{name}}}"), value));
        Url::parse(&filled).map_err(|_| Fault::Refused(format!("\"{filled}\" is not an address")))
    }

    /// False only if the address is plainly another thread's.
    pub(super) fn may_be_ours(&self, address: &str) -> bool {
        let thread = |site: &Self| site.parts.iter().find(|(name, _)| name == "thread").map(|(_, id)| id.clone());
        Self::at(&self.engine, address).is_none_or(|other| thread(&other) == thread(self))
    }
}

impl Forum {
    pub fn new(config: &ForumConfig) -> anyhow::Result<Self> {
        let fetch = |login: &crate::setup::config::Login| anyhow::Ok((login.username.clone(), login.password.fetch()?));
        let credentials = anyhow::Context::context(config.login.as_ref().map(fetch).transpose(), "[forum]")?;
        Ok(Self {
            http: Http::new(&config.thread, config.pause)?,
            config: config.clone(),
            credentials,
            site: None,
            rejected: None,
        })
    }

    pub fn on_each_request(&mut self, heartbeat: fn()) {
        self.http.heartbeat = heartbeat;
    }

    /// Tells one login from another without holding its password.
    pub fn login_tag(&self, tag: impl FnOnce(&str) -> String) -> Option<String> {
        let (name, password) = self.credentials.as_ref()?;
        Some(tag(&format!("login\n{name}\n{}", password.expose_secret())))
    }

    /// Known after the first visit.
    pub fn engine(&self) -> Option<&Engine> {
        self.site.as_ref().map(|site| &site.engine)
    }

    pub async fn site(&mut self) -> Result<std::rc::Rc<Site>, Fault> {
        if let Some(site) = &self.site {
            return Ok(site.clone());
        }
        let thread = self.config.thread.clone();
        let response = self.http.get(&thread).await?;
        let unknown = || {
            Fault::Refused(format!(
                "the page ({}) is not from a forum engine that turnwarden knows. Check `thread` in the config",
                response.status
            ))
        };
        let engine = self
            .config
            .engine
            .clone()
            .or_else(|| Engine::recognise(&response.html))
            .or_else(|| Engine::for_address(thread.as_str()))
            .ok_or_else(unknown)?;
        let canonical = page::read(&response.html, &engine).canonical.and_then(|link| thread.join(&link).ok());
        // The address may be that of one post; the page itself then names the thread.
        let addresses = [Some(thread), Some(response.url), canonical].into_iter().flatten();
        let site = addresses.filter_map(|address| Site::at(&engine, address.as_str())).next();
        let site = site.ok_or_else(|| {
            Fault::Refused(format!(
                "`thread` is not the address of a {} thread. Copy that of its first page",
                engine.name
            ))
        })?;
        Ok(self.site.insert(site.into()).clone())
    }

    /// A page as a member sees it. A lapsed login gives no error, only the guests' view.
    pub async fn get(&mut self, url: &Url) -> Result<Response, Fault> {
        let site = self.site().await?;
        let is_members = |response: &Response| site.engine.login.logged_in.is_in(&response.html);
        let response = self.http.get(url).await?;
        // An error page may lack the site's frame, and so the sign of a login.
        if self.credentials.is_none() || is_members(&response) || response.status == reqwest::StatusCode::NOT_FOUND {
            return Ok(response);
        }
        if response.status.is_client_error()
            && is_members(&self.http.get(&site.address(&site.engine.pages.first, "")?).await?)
        {
            return Ok(response);
        }
        self.log_in(&site).await?;
        let response = self.http.get(url).await?;
        if response.status.is_success() && !is_members(&response) {
            return Err(Fault::unavailable("the forum took the password, but still shows the guests' pages"));
        }
        Ok(response)
    }

    async fn log_in(&mut self, site: &Site) -> Result<(), Fault> {
        if let Some(why) = &self.rejected {
            return Err(Fault::Login(why.clone()));
        }
        let (rules, Some((username, password))) = (&site.engine.login, self.credentials.clone()) else { return Ok(()) };
        let address = self.config.login_url.clone().map_or_else(|| site.address(&rules.page, ""), Ok)?;
        let page = self.http.get(&address).await?;
        let has_captcha =
            |response: &Response| rules.captcha.as_ref().is_some_and(|captcha| captcha.is_in(&response.html));
        let Some(mut form) = Form::find(&page, &rules.form) else {
            return Err(Fault::unavailable(format!(
                "there is no login form at {} ({}). If it is elsewhere, set `login_url`",
                address.path(),
                page.status
            )));
        };
        if has_captcha(&page) {
            return Err(Fault::Login("the login page asks for a CAPTCHA".into()));
        }
        rules.fields.iter().for_each(|(name, value)| form.set(name, value));
        form.set(&rules.username, &username);
        form.set(&rules.password, password.expose_secret());
        tokio::time::sleep(Duration::from_secs_f64(rules.wait)).await;
        let answer = self.http.submit(&form).await?;
        if answer.redirect.is_some() || !(rules.form.is_in(&answer.html) || rules.error.is_in(&answer.html)) {
            tracing::info!("logged in to the forum");
            return Ok(());
        }
        let said = rules.error.text_in(&answer.html).unwrap_or_default().replace(password.expose_secret(), "...");
        let why = format!(
            "the forum {}. {said}",
            if has_captcha(&answer) { "asks for a CAPTCHA" } else { "rejected the login" }
        );
        Err(Fault::Login(self.rejected.insert(why.trim_end().to_owned()).clone()))
    }
}
