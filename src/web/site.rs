//! What every handler is given.

use std::collections::VecDeque;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, OnceLock};

use anyhow::Result;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};

use super::lanes::Lanes;
use super::page::Page;
use super::workbench::Workbench;
use crate::campaign::Campaign;
use crate::campaign::secrets::{self, Holder};
use crate::config::web::Domain;
use crate::daemon::alarm::{Alarm, Worker};
use crate::i18n::{Language, Texts, phrase};
use crate::report::picture::{Painter, Tabletop};
use crate::time::{Clock, Time};

pub type Web = Arc<Site>;

pub struct Site {
    pub campaign: Arc<Campaign>,
    /// The campaign's, but with advice that names buttons and not commands.
    pub texts: Arc<Texts>,
    pub clock: Clock,
    pub alarm: Arc<Alarm>,
    /// What the GM's last commands said, as HTML, each under a digest of its form. It is held while one is carried out.
    pub said: Mutex<VecDeque<(u32, String)>>,
    pub lanes: Lanes,
    /// Apart from the campaign's, so that no visitor holds up a mail.
    pub painter: Painter,
    pub tabletop: OnceLock<Tabletop>,
    pub workbench: Mutex<Option<Workbench>>,
    pub hosting: Hosting,
}

/// How the program that serves the pages is being run.
#[derive(Clone)]
pub enum Hosting {
    Demo,
    /// It reads its `config` again whenever it is told to `reload`.
    Real {
        config: PathBuf,
        reload: Arc<Reload>,
        domain: Option<Domain>,
    },
}

#[derive(Default)]
pub struct Reload {
    pub asked: tokio::sync::Notify,
    /// The program is finishing what it was sending.
    pub has_begun: AtomicBool,
}

impl Site {
    /// `root` is the way from the page up to the site's top.
    pub fn page(&self, language: Language, root: &'static str) -> Page<'_> {
        Page { campaign: &self.campaign, texts: &self.texts, language, root }
    }

    pub fn is_reloading(&self) -> bool {
        matches!(&self.hosting, Hosting::Real { reload, .. } if reload.has_begun.load(Ordering::SeqCst))
    }

    pub fn tabletop(&self) -> &Tabletop {
        self.tabletop.get_or_init(|| Tabletop::of(&self.campaign.map))
    }

    /// For a request that may be anybody's.
    pub async fn answer(
        self: Arc<Self>,
        respond: impl FnOnce(&Self, Time) -> Result<Response> + Send + 'static,
    ) -> Response {
        self.answer_for(None, respond).await
    }

    /// For a request that came by a player's link, whether or not the link is good.
    pub async fn answer_by_link(
        self: Arc<Self>,
        pass: String,
        respond: impl FnOnce(&Self, &str, Time) -> Result<Response> + Send + 'static,
    ) -> Response {
        let holder = self.campaign.store.read(|store| secrets::holder_of_pass(&self.campaign.keys, store, &pass));
        self.answer_for(holder.ok().flatten(), move |site, now| respond(site, &pass, now)).await
    }

    /// Each request gets a thread when its turn comes, and the time at which it had come in whole.
    pub async fn answer_for(
        self: Arc<Self>,
        holder: Option<Holder>,
        respond: impl FnOnce(&Self, Time) -> Result<Response> + Send + 'static,
    ) -> Response {
        let arrived = (self.clock)();
        let turn = self.lanes.enter(holder.as_ref()).await;
        let site = self.clone();
        let work = move || {
            let _turn = turn;
            respond(&site, arrived)
        };
        let answered = tokio::task::spawn_blocking(work).await;
        answered.map_err(Into::into).flatten().unwrap_or_else(|error: anyhow::Error| {
            // Not the address, which may hold a player's secret.
            tracing::error!("cannot make a page: {error:#}");
            let languages = self.texts.languages().into_iter();
            let sorry: Vec<String> =
                languages.map(|language| self.texts.word(language, &phrase!("page.failed"))).collect();
            (StatusCode::INTERNAL_SERVER_ERROR, sorry.join(" / ")).into_response()
        })
    }

    /// For a form that could not be acted on through no fault of its sender's. It blocks.
    pub fn raise_alarm(&self, error: &anyhow::Error) {
        tokio::runtime::Handle::current().block_on(self.alarm.raise(Worker::Pages, error));
    }

    /// After a form has been acted on: the daemon is woken, to send whatever came of it.
    pub fn note_a_change(&self) {
        if let Err(error) = self.alarm.clear(Worker::Pages) {
            tracing::error!("cannot note that the pages work again: {error:#}");
        }
        crate::daemon::presence::ring(&self.campaign.store);
    }
}
